"""The planner: the party, or its teachers and sources, against the coming weeks."""

from collections.abc import Iterable

from django.http import HttpResponse

from campaign.views.planner import people, places
from campaign.views.play import sheets
from campaign.views.play.page import Visit, table_page
from campaign.views.successors import vacancies
from rules.basics import limits
from rules.downtime.capacity import Holders
from rules.state.game import Game
from rules.state.records import Plan, Pool

SPANS = (4, 6, 12, 26, 52)
USUAL_SPAN = 12
ROWS_A_PAGE = 12


@table_page()
def planner(visit: Visit) -> HttpResponse:
    game = visit.view.game
    if visit.done and visit.done.kind == "pass_time":
        return visit.go("report", visit.done.id)
    page = visit.page_number()
    on_this_page = slice((page - 1) * ROWS_A_PAGE, page * ROWS_A_PAGE)
    party = visit.readable_party()
    party.sort(key=visit.view.viewer.plays, reverse=True)
    plans = []
    for member in party[on_this_page]:
        plans += game.plans_of(member.id)
    span = visit.number("weeks", 0, SPANS[-1]) or span_for(game, plans)
    weeks = _weeks_shown(visit, span)

    by_teacher = game.rules.has_teachers and visit.request.GET.get("by") == "teacher"
    rows: list[people.Row] | list[places.Row]
    query: dict[str, object] = {"weeks": span, "from": weeks.start}
    if by_teacher:
        query["by"] = "teacher"
        listed = places.teachers_and_sources(game)
        rows = places.rows_for(game, listed[on_this_page], weeks)
        more = len(listed) > on_this_page.stop
    else:
        holders = Holders(game)
        members = party[on_this_page]
        rows = [people.row_for(game, member, weeks, holders) for member in members]
        more = len(party) > on_this_page.stop
    return visit.render(
        "planner/planner.html",
        by_teacher=by_teacher,
        rows=rows,
        weeks=weeks,
        spans=SPANS,
        query=query,
        can_go_later=weeks.stop < game.week + limits.WEEKS_AHEAD,
        page=page,
        more=more,
        questions=[each for each in sheets.open_questions(visit) if each.blocks],
        vacancies=vacancies(visit.view, game.characters.values()),
    )


def _weeks_shown(visit: Visit, span: int) -> range:
    """Return `span` weeks from the one asked for, within the reach of a schedule."""
    now = visit.view.game.week
    latest_start = now + limits.WEEKS_AHEAD - span
    first = max(now, visit.number("from", now, latest_start))
    return range(first, first + span)


def span_for(game: Game, planned: Iterable[Plan]) -> int:
    """Return the shortest span of weeks that holds a whole lesson of each plan."""
    needed = USUAL_SPAN
    for plan in planned:
        level = game.pool(plan.character, plan.skill).level
        fresh = Pool(plan.character, plan.skill, level)
        needed = max(needed, 1 + game.rules.bank_ahead(fresh)[0])
    for span in SPANS:
        if span >= needed:
            return span
    return SPANS[-1]
