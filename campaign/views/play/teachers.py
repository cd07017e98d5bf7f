"""Teachers and sources."""

from collections import defaultdict
from typing import NamedTuple

from django.http import Http404, HttpResponse

from campaign.views.play import sheets, standard_skills
from campaign.views.play.page import Visit, table_page
from rules.downtime import running_plans
from rules.downtime.agenda import every_week_is_alike, is_away
from rules.downtime.capacity import Holders, places
from rules.engine.stale_edits import source_values
from rules.state.game import Game, by_name

ROWS_A_PAGE = 50


class Students(NamedTuple):
    # A name for each place that is held this week.
    now: list[str]
    # Those who have a place only in other weeks.
    later: list[str]


def with_downtime(visit: Visit) -> Game:
    """Return the game, for a page that exists only where there are teachers."""
    game = visit.view.game
    if not game.rules.has_teachers:
        raise Http404
    return game


@table_page()
def library(visit: Visit) -> HttpResponse:
    game = with_downtime(visit)
    students = _students(game)
    teachers = []
    for character in by_name(game.characters.values()):
        if character.npc or character.id in students:
            teachers.append(character)
    teachers.sort(key=lambda teacher: (not teacher.active, not teacher.npc))
    sources = by_name(game.sources.values())
    sources.sort(key=lambda source: source.retired)
    page = visit.page_number()
    rows = slice((page - 1) * ROWS_A_PAGE, page * ROWS_A_PAGE)
    shown = [(teacher, sheets.lines_of(game, teacher)) for teacher in teachers[rows]]
    return visit.render(
        "play/teachers.html",
        teachers=shown,
        sources=sources[rows],
        page=page,
        more=rows.stop < max(len(teachers), len(sources)),
        students=students,
        places=places,
        is_away=is_away,
        skills=standard_skills.names_for_a_sheet(game),
    )


def _students(game: Game) -> dict[str, Students]:
    """Return who learns from each teacher or source, by its id."""
    users: dict[str, list[str]] = defaultdict(list)
    for plan in running_plans.in_order(game, game.every_plan()):
        for id in set(plan.means) - {""}:
            users[id].append(game.characters[plan.character].name)
    if every_week_is_alike(game):
        return {id: Students(names, []) for id, names in users.items()}
    holders = Holders(game)
    students = {}
    for id, names in users.items():
        held_by = holders.of(id, game.week)
        now = [game.characters[plan.character].name for plan in held_by]
        later = [name for name in dict.fromkeys(names) if name not in now]
        students[id] = Students(now, later)
    return students


@table_page(gm_only=True)
def edit_source(visit: Visit, id: str) -> HttpResponse:
    game = with_downtime(visit)
    if id not in game.sources:
        raise Http404
    if visit.done:
        visit.mention_plans()
        return visit.go("library")
    return visit.render(
        "play/edit_source.html",
        source=game.sources[id],
        values=source_values(game, game.sources[id]),
        skills=standard_skills.names_for_a_sheet(game),
    )
