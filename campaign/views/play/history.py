"""The whole history, and the filter that narrows it."""

from itertools import groupby
from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse

from campaign import selectors
from campaign.selectors import HistoryFilter
from campaign.views.play import sheets
from campaign.views.play.page import Visit, table_page
from rules.basics import limits
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game, by_name
from rules.state.records import Character, Skill

CHECKS = "check group_check answer push spend_luck request_roll reveal discard dismiss"
# Each group's label, and the kinds of action in it.
KINDS = {
    "checks": ("Checks", CHECKS),
    "time": ("Time passing", "pass_time"),
    "scenarios": ("Ends of scenarios", "end_scenario roll_owed"),
    "decisions": ("Rulings and choices", "decide"),
    "plans": ("Plans", "plan end_plan"),
    "edits": ("Awards and edits", "award edit_character edit_skill edit_source"),
    "additions": ("Additions", "add_character add_skill add_source import"),
    "options": ("Changes of rules", "set_options"),
    "corrections": ("Undos and corrections", "undo redo correct regrade"),
}
# What the filter looks for when a name is unknown, so that nothing matches.
NOTHING = "none"


def filter_of(visit: Visit) -> tuple[HistoryFilter, dict[str, str]]:
    """Return the filter that the query asks for, and its fields as they were typed."""
    game = visit.view.game
    asked = {}
    for name in HistoryFilter._fields:
        typed = visit.request.GET.get(name, "").strip()
        if typed:
            asked[name] = typed[: limits.NAME_LENGTH]

    wanted: dict[str, Any] = {}
    if "character" in asked:
        wanted["character"] = _id_of(game.named(Character, asked["character"]))
    if "skill" in asked:
        wanted["skill"] = _id_of(game.named(Skill, asked["skill"]))
    if "week" in asked:
        never = limits.LAST_WEEK + 1
        wanted["week"] = visit.number("week", default=never, most=never)
    if "kind" in asked:
        wanted["kind"] = _kinds(game, asked["kind"])
    return HistoryFilter(**wanted), asked


def _id_of(record: Character | Skill | None) -> str:
    if record is None:
        return NOTHING
    return record.id


def _kinds(game: Game, group: str) -> str:
    _, kinds = KINDS.get(group, ("", NOTHING))
    if group == "decisions":
        return " ".join([kinds, *ruleset_of(game).own_kinds])
    return kinds


@table_page()
def history(visit: Visit) -> HttpResponse:
    view = visit.view
    game = view.game
    page = visit.page_number()
    history_filter, asked = filter_of(visit)
    kinds = {name: label for name, (label, _) in KINDS.items()}
    if not game.rules.has_teachers:
        del kinds["plans"]
    if not game.rules.has_scenarios:
        del kinds["scenarios"]
    story = selectors.history(view, history_filter, page)
    characters = by_name(game.characters[id] for id in view.readable)
    return visit.render(
        "play/history.html",
        story=story,
        weeks=groupby(story.items, lambda report: report.week),
        page=page,
        asked=asked,
        query=urlencode(asked),
        kinds=kinds,
        names=sheets.names_of(characters),
        skills=sheets.names_of(by_name(game.skills.values())),
    )
