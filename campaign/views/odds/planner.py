"""The party against the coming weeks."""

from collections import defaultdict
from collections.abc import Iterable
from math import ceil

from django.http import HttpResponse

from campaign.views.play.page import Visit, table_page
from campaign.views.play.teachers import with_downtime
from rules.downtime import running_plans
from rules.engine.describe_changes import plan_in_words
from rules.odds.outlook import outlook
from rules.state.game import Game
from rules.state.records import Plan, Pool

SPANS = (4, 6, 12, 26, 52)
USUAL_SPAN, COLUMNS, ROWS_A_PAGE = 12, 13, 20


@table_page()
def planner(visit: Visit) -> HttpResponse:
    game, viewer, page = (
        with_downtime(visit),
        visit.view.viewer,
        visit.number("page", 1),
    )
    planned: dict[str, list[Plan | None]] = defaultdict(list)
    for plan in running_plans.in_order(game, game.plans.values()):
        planned[plan.character].append(plan)
    party = sorted(
        (each for each in game.party() if each.id in visit.view.readable),
        key=viewer.plays,
        reverse=True,
    )
    lines = [(each, plan) for each in party for plan in planned.get(each.id, [None])]
    shown = lines[(page - 1) * ROWS_A_PAGE : page * ROWS_A_PAGE]
    weeks = visit.number("weeks", 0, SPANS[-1]) or span_for(
        game, (plan for _, plan in shown if plan)
    )
    step = ceil(weeks / COLUMNS)
    return visit.render(
        "odds/planner.html",
        rows=[
            (
                each,
                plan,
                plan and plan_in_words(game, plan),
                plan and outlook(game, plan, weeks),
            )
            for each, plan in shown
        ],
        columns=[*range(step, weeks, step), weeks],
        weeks=weeks,
        spans=SPANS,
        page=page,
        more=len(lines) > page * ROWS_A_PAGE,
    )


def span_for(game: Game, planned: Iterable[Plan]) -> int:
    """Long enough for a whole lesson of each plan."""
    fresh = (
        Pool(plan.character, plan.skill, game.pool(plan.character, plan.skill).level)
        for plan in planned
    )
    needed = max([USUAL_SPAN, *(1 + game.rules.bank_ahead(pool)[0] for pool in fresh)])
    return next((span for span in SPANS if span >= needed), SPANS[-1])
