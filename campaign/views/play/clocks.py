"""The two clocks' own screens: a week with real dice, and the end of a scenario."""

from django.http import Http404, HttpResponse

from campaign.views.play import sheets
from campaign.views.play.award_fields import award_choices
from campaign.views.play.page import Visit, table_page
from rules.basics import limits
from rules.checks.secret import held_results
from rules.downtime.upcoming_rolls import (
    any_project_rolls,
    coming_week,
    owed_at_the_end,
)
from rules.state.game import Game, by_name
from rules.state.records import OWED, Pending, skills_owed

# Past this many rolls nobody types dice, and the form would be too large to send.
ROLLS_TO_TYPE = 1_000


@table_page(gm_only=True)
def week(visit: Visit) -> HttpResponse:
    game = visit.view.game
    # This comes first, since the week may have finished the last project.
    if visit.done and visit.done.kind == "pass_time":
        return visit.go("report", visit.done.id)
    if not (game.rules.has_teachers or any_project_rolls(game)):
        raise Http404
    rolls, without_dice = coming_week(game)
    return visit.render(
        "play/week.html",
        rolls=rolls[:ROLLS_TO_TYPE],
        without_dice=without_dice[:ROLLS_TO_TYPE],
        questions=_blocking(visit),
    )


@table_page(gm_only=True)
def scenario(visit: Visit) -> HttpResponse:
    game = visit.view.game
    if not game.rules.has_scenarios:
        raise Http404
    if visit.done and visit.done.kind == "end_scenario":
        return visit.go("report", visit.done.id)
    # The address says which scenario, so that a second tab or the Back button cannot
    # end the next one by mistake.
    meant = visit.number("number", 0, limits.LAST_SCENARIO)
    current = game.calendar.scenario
    if not 0 < meant <= current:
        return visit.go("scenario", query=f"number={current}")
    if meant < current:
        return visit.render("play/scenario_over.html", owing=_still_to_roll(game))
    # Counted first, since working out what is owed releases them.
    held = len(held_results(game))
    owed = []
    rolls_to_type = 0
    for id, rolls in owed_at_the_end(game).items():
        owed.append((game.characters[id], rolls))
        rolls_to_type += len(skills_owed(rolls)) or 1
    return visit.render(
        "play/scenario.html",
        owed=owed,
        typeable=rolls_to_type <= ROLLS_TO_TYPE,
        held=held,
        choices=award_choices(game),
        skills=sheets.skill_names(game),
        questions=_blocking(visit),
    )


def _still_to_roll(game: Game) -> list[str]:
    """Return the names of those who have rolls left from a scenario."""
    ids = set()
    for pending in game.pending.values():
        if pending.kind == OWED or pending.facts.get("closing"):
            ids.add(pending.character)
    return sheets.names_of(by_name(game.characters[id] for id in ids))


def _blocking(visit: Visit) -> list[Pending]:
    return [question for question in sheets.open_questions(visit) if question.blocks]
