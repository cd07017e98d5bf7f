"""One action's full report: a run of weeks, the end of a scenario, or anything else."""

from itertools import takewhile
from urllib.parse import urlencode

from django.contrib import messages
from django.http import Http404, HttpResponse

from campaign import selectors
from campaign.views.table import sheets
from campaign.views.table.history import sieve_of
from campaign.views.table.page import Visit, table_page
from rules.actions import DOWNTIME
from rules.entries import Entry

LINES_A_REPORT = 300
SETTLING = ("decide", "roll_owed")


@table_page()
def report(visit: Visit, id: str) -> HttpResponse:
    table, page, done = visit.table, visit.number("page", 1), visit.done
    if done and done.kind == "pass_time":
        return visit.go("report", done.id)
    if done and done.kind == "undo":
        messages.success(visit.request, done.entries[0].text)
        return visit.go("dashboard")
    sieve, asked = sieve_of(visit)
    told = selectors.report(table, id, sieve, slice((page - 1) * LINES_A_REPORT, page * LINES_A_REPORT + 1))
    if told is None:
        raise Http404
    entries, log = told.entries[:LINES_A_REPORT], selectors.log(table) if table.gm else []
    latest_run = next((each.id for each in log if each.kind == "pass_time"), None)
    settled = [entry for each in _settled_since(log, id) for entry in each.entries][::-1]
    return visit.render(
        "table/report.html",
        told=told,
        entries=entries if asked else _without_waiting(entries),
        settled=settled,
        risen=_risen(entries + settled),
        more=len(told.entries) > LINES_A_REPORT,
        page=page,
        query=urlencode(asked),
        undoable=log[0] if log and (log[0].id == id or (settled and log[0].kind in SETTLING)) else None,
        weeks_left=weeks_left(log, table.game.week) if latest_run == id else 0,
        questions=sheets.open_questions(visit) if told.kind in ("pass_time", "end_scenario") else [],
    )


def weeks_left(log: list[selectors.Told], now: int) -> int:
    """What remains of the latest run that stopped early. Weeks passed since, as with real dice, count towards it."""
    stopped_in = now
    for run in (told for told in log if told.kind == "pass_time"):
        if run.entries[0].kind == "stop":
            return max(0, stopped_in + int(run.entries[0].outcome) - now)
        stopped_in = run.week
    return 0


def _settled_since(log: list[selectors.Told], id: str) -> list[selectors.Told]:
    """The rulings and rolls that this action left open, while they are all that has been played since."""
    since = list(takewhile(lambda each: each.kind in SETTLING and each.id != id, log))
    return since if [each.id for each in log[len(since) :][:1]] == [id] else []


def _without_waiting(entries: list[Entry]) -> list[Entry]:
    """Of the weeks in which a plan only banks time, the last says it all."""
    last = {(entry.character, entry.skill): entry for entry in entries if entry.kind in DOWNTIME}
    return [
        entry
        for entry in entries
        if entry.kind not in DOWNTIME
        or entry.dice
        or last[entry.character, entry.skill] is entry
        or entry.level_before != entry.level_after
    ]


def _risen(entries: list[Entry]) -> list[tuple[str, str, int]]:
    """Each skill that ends these entries higher than it began them, and where it ends."""
    first: dict[tuple[str, str], int] = {}
    last: dict[tuple[str, str], int] = {}
    for entry in entries:
        if entry.level_before is not None and entry.level_after is not None:
            first.setdefault((entry.who, entry.subject), entry.level_before)
            last[entry.who, entry.subject] = entry.level_after
    return sorted((*whose, level) for whose, level in last.items() if level > first[whose])
