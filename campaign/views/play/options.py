"""The page of a campaign's rules and their options, and its preview of dates."""

from django.http import HttpResponse

from campaign import selectors
from campaign.views.play.forms import Form
from campaign.views.play.page import Visit, table_page
from rules.basics.refusals import Refusal
from rules.calendars.choosing import OWN, OWN_LABELS, OWN_TITLE
from rules.engine import change_time
from rules.engine.change_options import options_after
from rules.engine.ruleset import ruleset_of
from rules.engine.stale_edits import option_values
from rules.state.options import CALENDAR_TITLES, TIME_OPTIONS, CapacityOptions

# The start has one box, which takes a date in any calendar.
ABOUT_TIME = ("turn", "turn_days", "calendar", "start_day")
WEEKS_PREVIEWED = 5


@table_page()
def rules(visit: Visit) -> HttpResponse:
    game = visit.view.game
    played = ruleset_of(game).game
    every = game.rules.about_options
    of_the_game = {}
    of_capacity = {}
    for name, about in every.items():
        if name == "source_places" and not game.rules.has_sources:
            continue
        if name not in CapacityOptions.model_fields:
            of_the_game[name] = about
        elif name not in TIME_OPTIONS:
            of_capacity[name] = about
    return visit.render(
        "play/rules.html",
        sections={played.title: of_the_game, "At the table": of_capacity},
        about_time={name: every[name] for name in ABOUT_TIME},
        calendars=CALENDAR_TITLES | {OWN: OWN_TITLE},
        own_labels=OWN_LABELS,
        values=option_values(game),
        usual=game.rules.Options(**played.options),
        changes=selectors.changes_of_options(visit.view),
    )


@table_page(gm_only=True, acts=False)
def calendar_preview(visit: Visit) -> HttpResponse:
    """Show the dates that the rules form would give if it were saved as it stands."""
    game = visit.view.game
    try:
        changed = Form.posted(visit.request.GET).values.get("options")
        if not isinstance(changed, dict):
            changed = {}
        about_time = {}
        for name, value in changed.items():
            if name.partition(":")[0] in TIME_OPTIONS:
                about_time[name] = value
        after = game.rules.under(options_after(game, about_time))
    except Refusal as refusal:
        problems = list(refusal.errors.values()) or [refusal.message]
        return visit.render("play/calendar_preview.html", problems=problems, after=None)
    return visit.render(
        "play/calendar_preview.html",
        problems=list(change_time.warnings(game.rules, after)),
        after=after,
        coming=range(game.week, game.week + WEEKS_PREVIEWED),
    )
