"""The whole history, and one action's full report."""

from itertools import groupby
from urllib.parse import urlencode

from django.http import Http404, HttpResponse

from campaign import selectors
from campaign.selectors import Sieve
from campaign.views.table import sheets
from campaign.views.table.dashboard import weeks_left
from campaign.views.table.page import Visit, table_page
from rules import limits
from rules.entries import Entry
from rules.game import by_name
from rules.sheets import Character, Skill

LINES_A_REPORT = 300
KINDS = {
    "checks": ("Checks", "check group_check answer request_roll reveal discard dismiss"),
    "time": ("Time passing", "pass_time"),
    "scenarios": ("Ends of scenarios", "end_scenario roll_owed"),
    "decisions": ("Rulings and choices", "decide spend"),
    "plans": ("Plans", "plan end_plan"),
    "edits": ("Awards and edits", "award edit_character edit_skill edit_source"),
    "additions": ("Additions", "add_character add_skill add_source import"),
    "options": ("Changes of rules", "set_options"),
    "corrections": ("Undos and corrections", "undo redo correct regrade"),
}
NOTHING = "none"


def _sieve(visit: Visit) -> tuple[Sieve, dict[str, str]]:
    """The filter asked for, by names as people type them, and those fields for carrying to another page."""
    game, query = visit.table.game, visit.request.GET
    asked = {name: typed for name in Sieve._fields if (typed := query.get(name, "").strip()[: limits.NAME_LENGTH])}
    character, skill = game.named(Character, asked.get("character", "")), game.named(Skill, asked.get("skill", ""))
    sieve = Sieve(
        character.id if character else NOTHING if "character" in asked else "",
        skill.id if skill else NOTHING if "skill" in asked else "",
        visit.number("week", limits.LAST_WEEK + 1, limits.LAST_WEEK + 1) if "week" in asked else None,
        KINDS.get(asked["kind"], ("", NOTHING))[1] if "kind" in asked else "",
    )
    return sieve, asked


@table_page()
def history(visit: Visit) -> HttpResponse:
    table, page = visit.table, visit.number("page", 1)
    game, (sieve, asked) = table.game, _sieve(visit)
    kinds = {name: label for name, (label, _) in KINDS.items()}
    if not game.rules.has_teachers:
        del kinds["plans"]
    if not game.rules.has_scenarios:
        del kinds["scenarios"]
    story = selectors.history(table, sieve, page)
    return visit.render(
        "table/history.html",
        story=story,
        weeks=groupby(story.items, lambda told: told.week),
        page=page,
        asked=asked,
        query=urlencode(asked),
        kinds=kinds,
        names=[each.name for each in by_name(game.characters[id] for id in table.readable)],
        skills=[each.name for each in by_name(game.skills.values())],
    )


@table_page()
def report(visit: Visit, id: str) -> HttpResponse:
    table, page, done = visit.table, visit.number("page", 1), visit.done
    if done and done.kind == "pass_time":
        return visit.go("report", done.id)
    if done and done.kind == "undo":
        return visit.go("dashboard")
    sieve, asked = _sieve(visit)
    lines = slice((page - 1) * LINES_A_REPORT, page * LINES_A_REPORT + 1)
    told = selectors.report(table, id, sieve, lines)
    if told is None:
        raise Http404
    log = selectors.log(table) if table.gm else []
    latest_run = next((each.id for each in log if each.kind == "pass_time"), None)
    return visit.render(
        "table/report.html",
        told=told,
        entries=told.entries[:LINES_A_REPORT],
        risen=_risen(told.entries[:LINES_A_REPORT]),
        more=len(told.entries) > LINES_A_REPORT,
        page=page,
        query=urlencode(asked),
        undoable=bool(log) and log[0].id == id,
        weeks_left=weeks_left(log) if latest_run == id else 0,
        questions=sheets.open_questions(visit) if told.kind in ("pass_time", "end_scenario") else [],
    )


def _risen(entries: list[Entry]) -> list[tuple[str, str, int]]:
    """Each skill that ends these entries higher than it began them, and where it ends."""
    first: dict[tuple[str, str], int] = {}
    last: dict[tuple[str, str], int] = {}
    for entry in entries:
        if entry.level_before is not None and entry.level_after is not None:
            first.setdefault((entry.who, entry.subject), entry.level_before)
            last[entry.who, entry.subject] = entry.level_after
    return sorted((*whose, level) for whose, level in last.items() if level > first[whose])
