"""Teachers and sources."""

from collections import defaultdict

from django.http import Http404, HttpResponse

from campaign.views.play import sheets
from campaign.views.play.page import Visit, table_page
from rules.downtime import running_plans
from rules.downtime.capacity import places
from rules.engine.stale_edits import source_values
from rules.state.game import Game, by_name

ROWS_A_PAGE = 50


def with_downtime(visit: Visit) -> Game:
    """The game, for a page that exists only where there are teachers."""
    game = visit.view.game
    if not game.rules.has_teachers:
        raise Http404
    return game


@table_page()
def library(visit: Visit) -> HttpResponse:
    game, number = with_downtime(visit), visit.number("page", 1)
    students: dict[str, list[str]] = defaultdict(list)
    for plan in running_plans.in_order(game, game.plans.values()):
        for id in set(plan.means):
            students[id].append(game.characters[plan.character].name)
    people = (
        each for each in game.characters.values() if each.npc or each.id in students
    )
    teachers = sorted(by_name(people), key=lambda each: (not each.active, not each.npc))
    sources = sorted(by_name(game.sources.values()), key=lambda each: each.retired)
    rows = slice((number - 1) * ROWS_A_PAGE, number * ROWS_A_PAGE)
    return visit.render(
        "play/teachers.html",
        teachers=[(each, sheets.lines_of(game, each)) for each in teachers[rows]],
        sources=sources[rows],
        page=number,
        more=rows.stop < max(len(teachers), len(sources)),
        students=students,
        places=places,
        skills=sheets.skill_names(game),
    )


@table_page(gm_only=True)
def edit_source(visit: Visit, id: str) -> HttpResponse:
    game = with_downtime(visit)
    if id not in game.sources:
        raise Http404
    if visit.done:
        visit.mention_plans()
        return visit.go("library")
    values = source_values(game, game.sources[id])
    return visit.render(
        "play/edit_source.html", values=values, skills=sheets.skill_names(game)
    )
