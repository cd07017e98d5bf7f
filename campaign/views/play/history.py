"""The whole history, and the filter that narrows it."""

from itertools import groupby
from urllib.parse import urlencode

from django.http import HttpResponse

from campaign import selectors
from campaign.selectors import HistoryFilter
from campaign.views.play.page import Visit, table_page
from rules.basics import limits
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game, by_name
from rules.state.records import Character, Skill

KINDS = {
    "checks": (
        "Checks",
        "check group_check answer request_roll reveal discard dismiss",
    ),
    "time": ("Time passing", "pass_time"),
    "scenarios": ("Ends of scenarios", "end_scenario roll_owed"),
    "decisions": ("Rulings and choices", "decide"),
    "plans": ("Plans", "plan end_plan"),
    "edits": ("Awards and edits", "award edit_character edit_skill edit_source"),
    "additions": ("Additions", "add_character add_skill add_source import"),
    "options": ("Changes of rules", "set_options"),
    "corrections": ("Undos and corrections", "undo redo correct regrade"),
}
NOTHING = "none"


def filter_of(visit: Visit) -> tuple[HistoryFilter, dict[str, str]]:
    """The filter asked for, by names as people type them, and those fields for carrying to another page."""
    game, query = visit.view.game, visit.request.GET
    asked = {
        name: typed
        for name in HistoryFilter._fields
        if (typed := query.get(name, "").strip()[: limits.NAME_LENGTH])
    }
    character, skill = (
        game.named(Character, asked.get("character", "")),
        game.named(Skill, asked.get("skill", "")),
    )
    history_filter = HistoryFilter(
        character.id if character else NOTHING if "character" in asked else "",
        skill.id if skill else NOTHING if "skill" in asked else "",
        visit.number("week", limits.LAST_WEEK + 1, limits.LAST_WEEK + 1)
        if "week" in asked
        else None,
        _kinds(game, asked["kind"]) if "kind" in asked else "",
    )
    return history_filter, asked


def _kinds(game: Game, group: str) -> str:
    _, kinds = KINDS.get(group, ("", NOTHING))
    if group == "decisions":
        return " ".join([kinds, *ruleset_of(game).own_kinds])
    return kinds


@table_page()
def history(visit: Visit) -> HttpResponse:
    view, page = visit.view, visit.number("page", 1)
    game, (history_filter, asked) = view.game, filter_of(visit)
    kinds = {name: label for name, (label, _) in KINDS.items()}
    if not game.rules.has_teachers:
        del kinds["plans"]
    if not game.rules.has_scenarios:
        del kinds["scenarios"]
    story = selectors.history(view, history_filter, page)
    return visit.render(
        "play/history.html",
        story=story,
        weeks=groupby(story.items, lambda told: told.week),
        page=page,
        asked=asked,
        query=urlencode(asked),
        kinds=kinds,
        names=[
            each.name for each in by_name(game.characters[id] for id in view.readable)
        ],
        skills=[each.name for each in by_name(game.skills.values())],
    )
