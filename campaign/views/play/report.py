"""One action's full report, such as a run of weeks or the end of a scenario."""

from urllib.parse import urlencode

from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpResponse

from campaign import selectors, spans
from campaign.access import CampaignView
from campaign.models.ledger import MOVED_A_LEVEL
from campaign.selectors import ActionReport, HistoryFilter, Log
from campaign.views.play import sheets
from campaign.views.play.history import filter_of
from campaign.views.play.page import Visit, table_page
from rules.basics.wording import alphabetical
from rules.downtime.projects import PROJECT
from rules.engine.counters import COUNTER
from rules.engine.entries import Entry
from rules.engine.ruleset import ruleset_of
from rules.history.spans import EVERY_WEEK, Span

LINES_A_REPORT = 300
SETTLING = ("decide", "place", "roll_owed")
TRAINING = ("lesson", "study")
SUMMED_UP = ("pass_time", "end_scenario", "roll_owed")


@table_page()
def report(visit: Visit, id: str) -> HttpResponse:
    view = visit.view
    done = visit.done
    if done and done.kind == "pass_time":
        return visit.go("report", done.id)
    if done and done.kind == "undo":
        messages.success(visit.request, done.entries[0].text)
        return visit.go("dashboard")

    page = visit.page_number()
    history_filter, asked = filter_of(visit)
    # One line more than is shown says whether there is another page.
    lines = slice((page - 1) * LINES_A_REPORT, page * LINES_A_REPORT + 1)
    report = selectors.report(view, id, history_filter, lines)
    if report is None:
        raise Http404
    entries = report.entries[:LINES_A_REPORT]
    if not asked:
        entries = _without_waiting(entries)

    log = selectors.log(view) if view.gm else Log()
    settled = _settled_since(view, log, id)
    summary = _summary(view, report, history_filter, settled=bool(settled))
    undoable = None
    if log and (log[0].id == id or settled):
        undoable = log[0]
    weeks_left = 0
    if log.weeks_left and selectors.is_latest_run(view, id):
        weeks_left = log.weeks_left
    questions = []
    if report.kind in ("pass_time", "end_scenario"):
        questions = sheets.open_questions(visit)
    return visit.render(
        "play/report.html",
        report=report,
        entries=entries,
        settled=settled,
        risen=_risen(summary),
        advanced=_own_successes(summary),
        counted=_counted(summary),
        ended_plans=summary.ended_plans,
        unpaid=_unpaid(summary),
        finished=[line for line in summary.lines if "finished" in line.facts],
        more=len(report.entries) > LINES_A_REPORT,
        page=page,
        query=urlencode(asked),
        undoable=undoable,
        weeks_left=weeks_left,
        questions=questions,
    )


def _settled_since(view: CampaignView, log: Log, id: str) -> list[Entry]:
    """Return the rulings and rolls that followed an action, if nothing else has."""
    if not log or log[0].kind not in SETTLING:
        return []
    later = selectors.from_action_on(view, id).exclude(ref=id)
    if later.exclude(kind__in=SETTLING).exists():
        return []
    return spans.of_actions(view, later).lines


def _summary(
    view: CampaignView,
    report: ActionReport,
    history_filter: HistoryFilter,
    *,
    settled: bool,
) -> Span:
    """Return what the whole action did to the sheets, with what was settled since."""
    if report.kind not in SUMMED_UP or report.fate != selectors.Fate.STANDING:
        return Span(ruleset_of(view.game))
    if settled:
        actions = selectors.from_action_on(view, report.id)
    else:
        actions = view.campaign.actions.filter(ref=report.id)
    own_success = Q(skill="", outcome="success")
    news = MOVED_A_LEVEL | Q(kind__in=("plan", "unpaid", COUNTER)) | own_success
    news |= Q(kind=PROJECT, facts__has_key="finished")
    wanted = news & history_filter.on_entries()
    weeks = EVERY_WEEK
    if history_filter.week:
        weeks = range(history_filter.week, history_filter.week + 1)
    return spans.of_actions(view, actions, wanted, weeks)


def _without_waiting(entries: list[Entry]) -> list[Entry]:
    """Leave out the weeks in which a plan only banks time, except each plan's last."""
    last_weeks = {}
    for entry in entries:
        if entry.kind in TRAINING:
            last_weeks[entry.character, entry.skill] = entry
    kept = []
    for entry in entries:
        moved = entry.level_before != entry.level_after
        only_waits = entry.kind in TRAINING and not entry.dice and not moved
        if not only_waits or last_weeks[entry.character, entry.skill] is entry:
            kept.append(entry)
    return kept


def _own_successes(summary: Span) -> list[Entry]:
    """Return the successful rolls that were for a character, not for a skill."""
    successes = []
    for line in summary.lines:
        # A project has no skill either, nor has a check of an attribute or a counter.
        is_own = not line.skill and line.kind not in ("check", PROJECT)
        if is_own and line.outcome == "success":
            successes.append(line)
    return successes


def _unpaid(summary: Span) -> list[Entry]:
    """Return each different line about a fee that could not be paid."""
    lines: dict[tuple[str, str], Entry] = {}
    for line in summary.lines:
        if line.kind == "unpaid":
            lines.setdefault((line.character, line.text), line)
    return list(lines.values())[:LINES_A_REPORT]


def _risen(summary: Span) -> list[tuple[str, str, int | None]]:
    """Return the character, skill and last level of each skill that ends higher."""
    risen = []
    for level in summary.levels():
        # A skill that the filter leaves out has no steps.
        if level.rose and level.moves[-1].steps:
            last_step = level.moves[-1].steps[-1]
            risen.append((last_step.who, last_step.subject, level.end))
    risen.sort(key=lambda rise: (alphabetical(rise[0]), alphabetical(rise[1])))
    return risen


def _counted(summary: Span) -> list[tuple[str, str, int, int]]:
    """Return the character, counter and first and last value of each net change."""
    changes = []
    for counters in summary.counters.values():
        for counter in counters.values():
            if counter.end is not None and counter.end != counter.start:
                last = counter.moves[-1].steps[-1]
                changes.append((last.who, last.subject, counter.start, counter.end))
    changes.sort(key=lambda change: (alphabetical(change[0]), alphabetical(change[1])))
    return changes
