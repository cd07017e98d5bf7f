"""The whole history, and the filter that narrows it."""

from itertools import groupby
from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse

from campaign import history_pages
from campaign.selectors import HistoryFilter
from campaign.views.play import sheets
from campaign.views.play.page import Visit, table_page
from rules.basics import limits
from rules.catalogue import catalogue
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game, by_name
from rules.state.records import Character

CHECKS = "check group_check answer request_roll push spend_luck reveal discard dismiss"
AWARDS = "award award_party place"
EDITS = "edit_character edit_skill convert_skill edit_counter edit_source"
ADDITIONS = "add_character add_skill add_counter add_source import"
# Each group's label, and the kinds of action in it. Any other kind is a choice.
KINDS = {
    "checks": ("Checks", CHECKS),
    "time": ("Time passing", "pass_time"),
    "scenarios": ("Ends of scenarios", "end_scenario roll_owed"),
    "decisions": ("Rulings and choices", "decide"),
    "plans": ("Plans", "plan end_plan while_waiting schedule schedule_many"),
    "projects": ("Projects", "start_project edit_project end_project"),
    "counters": ("Counters and conditions", "adjust set_condition"),
    "edits": ("Awards and edits", f"{AWARDS} {EDITS}"),
    "additions": ("Additions", ADDITIONS),
    "options": ("Changes of rules", "set_options"),
    "corrections": ("Undos and corrections", "undo redo correct regrade"),
}
FIELDS = ("character", "skill", "week", "kind")
# What the filter looks for when a name is unknown, so that nothing matches.
NOTHING = "none"


def filter_of(visit: Visit) -> tuple[HistoryFilter, dict[str, str]]:
    """Return the filter that the query asks for, and its fields as they were typed."""
    game = visit.view.game
    asked = {}
    for name in FIELDS:
        typed = visit.request.GET.get(name, "").strip()
        if typed:
            asked[name] = typed[: limits.NAME_LENGTH]

    wanted: dict[str, Any] = {}
    if "character" in asked:
        wanted["character"] = _id_of(game.named(Character, asked["character"]))
    if "week" in asked:
        never = limits.LAST_WEEK + 1
        wanted["week"] = visit.number("week", default=never, most=never)
    if "kind" in asked:
        wanted["kind"] = _kinds(game, asked["kind"])
    history_filter = HistoryFilter(**wanted)
    if "skill" in asked:
        nothing = history_filter._replace(skill=NOTHING)
        history_filter = history_filter.about(game, asked["skill"]) or nothing
    return history_filter, asked


def _id_of(record: Character | None) -> str:
    if record is None:
        return NOTHING
    return record.id


def _kinds(game: Game, group: str) -> str:
    _, kinds = KINDS.get(group, ("", NOTHING))
    if group != "decisions":
        return kinds
    others = set(catalogue(ruleset_of(game)))
    for _, grouped in KINDS.values():
        others.difference_update(grouped.split())
    return " ".join([kinds, *sorted(others)])


def _subjects(game: Game) -> list[str]:
    """Return the names that the history can be narrowed to."""
    names = sheets.names_of(by_name(game.skills.values()))
    names += [counter.name for counter in by_name(game.counters.values())]
    if game.rules.rolls_attributes:
        names += game.attributes()
    return list(dict.fromkeys(names))


@table_page()
def history(visit: Visit) -> HttpResponse:
    view = visit.view
    game = view.game
    page = visit.page_number()
    history_filter, asked = filter_of(visit)
    kinds = {name: label for name, (label, _) in KINDS.items()}
    if not (game.rules.has_teachers or game.projects):
        del kinds["plans"]
    if not game.projects:
        del kinds["projects"]
    if not game.rules.has_scenarios:
        del kinds["scenarios"]
    if not (game.counters or game.rules.conditions):
        del kinds["counters"]
    story = history_pages.history(view, history_filter, page)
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
        skills=_subjects(game),
    )
