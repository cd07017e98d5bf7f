"""One action's full report: a run of weeks, the end of a scenario, or anything else."""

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
from rules.engine.actions import DOWNTIME
from rules.engine.entries import Entry
from rules.engine.ruleset import ruleset_of
from rules.history.spans import EVERY_WEEK, Span

LINES_A_REPORT = 300
SETTLING = ("decide", "roll_owed")
SUMMED_UP = ("pass_time", "end_scenario", "roll_owed")


@table_page()
def report(visit: Visit, id: str) -> HttpResponse:
    view, page, done = visit.view, visit.number("page", 1), visit.done
    if done and done.kind == "pass_time":
        return visit.go("report", done.id)
    if done and done.kind == "undo":
        messages.success(visit.request, done.entries[0].text)
        return visit.go("dashboard")
    history_filter, asked = filter_of(visit)
    told = selectors.report(
        view,
        id,
        history_filter,
        slice((page - 1) * LINES_A_REPORT, page * LINES_A_REPORT + 1),
    )
    if told is None:
        raise Http404
    entries = told.entries[:LINES_A_REPORT]
    log = selectors.log(view) if view.gm else Log()
    settled = _settled_since(view, log, id)
    summary = _summary(view, told, history_filter, settled=bool(settled))
    return visit.render(
        "play/report.html",
        told=told,
        entries=entries if asked else _without_waiting(entries),
        settled=settled,
        risen=_risen(summary),
        advanced=[
            line
            for line in summary.lines
            if line.outcome == "success" and not line.skill
        ],
        ended_plans=summary.ended_plans,
        more=len(told.entries) > LINES_A_REPORT,
        page=page,
        query=urlencode(asked),
        undoable=log[0] if log and (log[0].id == id or settled) else None,
        weeks_left=log.weeks_left
        if log.weeks_left and selectors.is_latest_run(view, id)
        else 0,
        questions=sheets.open_questions(visit)
        if told.kind in ("pass_time", "end_scenario")
        else [],
    )


def _settled_since(view: CampaignView, log: Log, id: str) -> list[Entry]:
    """The rulings and rolls that this action left open, while they are all that has been played since."""
    if not log or log[0].kind not in SETTLING:
        return []
    later = selectors.from_action_on(view, id).exclude(ref=id)
    if later.exclude(kind__in=SETTLING).exists():
        return []
    return spans.of_actions(view, later).lines


def _summary(
    view: CampaignView,
    told: ActionReport,
    history_filter: HistoryFilter,
    *,
    settled: bool,
) -> Span:
    """What the whole action did to the sheets, with what was settled since."""
    if told.kind not in SUMMED_UP or told.fate != selectors.Fate.STANDING:
        return Span(ruleset_of(view.game))
    actions = (
        selectors.from_action_on(view, told.id)
        if settled
        else view.campaign.actions.filter(ref=told.id)
    )
    own_success = Q(skill="", outcome="success")
    news = MOVED_A_LEVEL | Q(kind="plan") | own_success
    weeks = (
        range(history_filter.week, history_filter.week + 1)
        if history_filter.week
        else EVERY_WEEK
    )
    return spans.of_actions(
        view, actions, news & Q(**history_filter.on_entries()), weeks
    )


def _without_waiting(entries: list[Entry]) -> list[Entry]:
    """Of the weeks in which a plan only banks time, the last says it all."""
    last = {
        (entry.character, entry.skill): entry
        for entry in entries
        if entry.kind in DOWNTIME
    }
    return [
        entry
        for entry in entries
        if entry.kind not in DOWNTIME
        or entry.dice
        or last[entry.character, entry.skill] is entry
        or entry.level_before != entry.level_after
    ]


def _risen(summary: Span) -> list[tuple[str, str, int | None]]:
    """Each skill that ends higher than it began, and where it ends. One that the filter leaves out has no steps."""
    risen = []
    for level in summary.levels():
        if level.rose and (steps := level.moves[-1].steps):
            risen.append((steps[-1].who, steps[-1].subject, level.end))
    return sorted(
        risen, key=lambda rise: (alphabetical(rise[0]), alphabetical(rise[1]))
    )
