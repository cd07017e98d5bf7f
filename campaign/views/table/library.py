"""Teachers and sources, and choosing among them for a plan."""

from collections import defaultdict
from typing import NamedTuple

from django.http import Http404, HttpResponse

from campaign.views.table import sheets
from campaign.views.table.page import Visit, table_page
from rules import plans
from rules.edits import source_values
from rules.game import Game, by_name
from rules.places import places
from rules.sheets import Character, Plan, Skill, Source

ROWS_A_PAGE = 50
OFFERS_A_SKILL = 4


class Offer(NamedTuple):
    """Who and what could help one character with one skill."""

    skill: Skill
    plan: Plan | None
    teachers: list[Character]
    sources: list[Source]


def _downtime(visit: Visit) -> Game:
    game = visit.table.game
    if not game.rules.has_teachers:
        raise Http404
    return game


@table_page()
def library(visit: Visit) -> HttpResponse:
    game, number = _downtime(visit), visit.number("page", 1)
    students: dict[str, list[str]] = defaultdict(list)
    for plan in plans.in_order(game, game.plans.values()):
        for id in set(plan.means):
            students[id].append(game.characters[plan.character].name)
    people = (each for each in game.characters.values() if each.npc or each.id in students)
    teachers = sorted(by_name(people), key=lambda each: (not each.active, not each.npc))
    sources = sorted(by_name(game.sources.values()), key=lambda each: each.retired)
    rows = slice((number - 1) * ROWS_A_PAGE, number * ROWS_A_PAGE)
    return visit.render(
        "table/library.html",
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
    game = _downtime(visit)
    if id not in game.sources:
        raise Http404
    if visit.done:
        return visit.go("library")
    values = source_values(game, game.sources[id])
    return visit.render("table/edit_source.html", values=values, skills=sheets.skill_names(game))


@table_page()
def plan(visit: Visit, id: str) -> HttpResponse:
    game, student = _downtime(visit), visit.own_character(id)
    offers = offers_for(visit, student)
    return visit.render(
        "table/plan.html",
        character=student,
        current=sheets.plans_by_character(game)[id],
        offers=offers,
        shown=OFFERS_A_SKILL,
        teachers={offer.skill.name: [each.name for each in offer.teachers] for offer in offers},
        sources={offer.skill.name: [each.name for each in offer.sources] for offer in offers},
    )


def offers_for(visit: Visit, student: Character) -> list[Offer]:
    """Skills with a source or an NPC to teach them come first: that is what the GM has put in the party's way."""
    game = visit.table.game
    teachers: dict[str, list[Character]] = defaultdict(list)
    for teacher in by_name(each for each in game.characters.values() if each.id != student.id):
        for subject in game.sheet(teacher.id):
            if not plans.teacher_problem(game, teacher, game.pool(student.id, subject)):
                teachers[subject].append(teacher)
    sources: dict[str, list[Source]] = defaultdict(list)
    for source in by_name(game.sources.values()):
        if not plans.source_problem(game, source, game.pool(student.id, source.skill)):
            sources[source.skill].append(source)
    offers = []
    for skill in by_name(game.skills[id] for id in teachers.keys() | sources.keys() if not game.skills[id].retired):
        best = sorted(teachers[skill.id], key=lambda each: (not each.npc, -game.pool(each.id, skill.id).level))
        offers.append(Offer(skill, game.plan(student.id, skill.id), best, sources[skill.id]))
    return sorted(offers, key=lambda offer: not (offer.sources or offer.teachers[0].npc))
