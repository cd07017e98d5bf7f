"""The party against the coming weeks."""

from collections import defaultdict
from collections.abc import Iterable
from math import ceil

from django.http import HttpResponse

from campaign.views.play.page import Visit, table_page
from campaign.views.play.teachers import with_downtime
from rules.downtime import running_plans
from rules.engine.describe_downtime import plan_in_words
from rules.odds.outlook import outlook
from rules.state.game import Game
from rules.state.records import Character, Plan, Pool

SPANS = (4, 6, 12, 26, 52)
USUAL_SPAN = 12
COLUMNS = 13
ROWS_A_PAGE = 20


@table_page()
def planner(visit: Visit) -> HttpResponse:
    game = with_downtime(visit)
    page = visit.page_number()
    lines = _lines(visit)
    shown = lines[(page - 1) * ROWS_A_PAGE : page * ROWS_A_PAGE]
    weeks = visit.number("weeks", 0, SPANS[-1])
    if not weeks:
        weeks = span_for(game, (plan for _, plan in shown if plan))
    rows: list[tuple[object, ...]] = []
    for member, plan in shown:
        if plan:
            how = plan_in_words(game, plan)
            rows.append((member, plan, how, outlook(game, plan, weeks)))
        else:
            rows.append((member, None, None, None))
    step = ceil(weeks / COLUMNS)
    return visit.render(
        "odds/planner.html",
        rows=rows,
        columns=[*range(step, weeks, step), weeks],
        weeks=weeks,
        spans=SPANS,
        page=page,
        more=len(lines) > page * ROWS_A_PAGE,
    )


def _lines(visit: Visit) -> list[tuple[Character, Plan | None]]:
    """Return a line for each plan, and for each character who has none.

    The viewer's own characters come first.
    """
    game = visit.view.game
    planned: dict[str, list[Plan | None]] = defaultdict(list)
    for running in running_plans.in_order(game, game.plans.values()):
        planned[running.character].append(running)
    party = visit.readable_party()
    party.sort(key=visit.view.viewer.plays, reverse=True)
    lines = []
    for member in party:
        for plan in planned.get(member.id, [None]):
            lines.append((member, plan))
    return lines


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
