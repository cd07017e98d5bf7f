"""The GM's pages for adding and editing characters and skills."""

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse

from campaign.views.play import sheets
from campaign.views.play.page import Visit, table_page
from rules.engine.stale_edits import character_values, skill_values
from rules.state.game import by_name

ROWS_A_PAGE = 100


@table_page(gm_only=True)
def characters(visit: Visit) -> HttpResponse:
    game = visit.view.game
    everyone = by_name(game.characters.values())
    everyone.sort(key=lambda character: (not character.active, character.npc))
    return visit.render(
        "play/characters.html",
        page=Paginator(everyone, ROWS_A_PAGE).get_page(visit.page_number()),
        skills=sheets.skill_names(game),
    )


@table_page(gm_only=True)
def edit_character(visit: Visit, id: str) -> HttpResponse:
    if visit.done and visit.done.kind in ("edit_character", "award"):
        visit.mention_plans()
        return visit.go("character", id)
    game = visit.view.game
    character = visit.character(id)
    return visit.render(
        "play/edit_character.html",
        character=character,
        values=character_values(game, character),
        lines=sheets.lines_of(game, character),
        skills=sheets.skill_names(game),
    )


@table_page(gm_only=True)
def skills(visit: Visit) -> HttpResponse:
    skills = by_name(visit.view.game.skills.values())
    skills.sort(key=lambda skill: skill.retired)
    page = Paginator(skills, ROWS_A_PAGE).get_page(visit.page_number())
    return visit.render("play/skills.html", page=page)


@table_page(gm_only=True)
def edit_skill(visit: Visit, id: str) -> HttpResponse:
    game = visit.view.game
    if id not in game.skills:
        raise Http404
    if visit.done:
        visit.mention_plans()
        return visit.go("skills")
    return visit.render(
        "play/edit_skill.html",
        skill=game.skills[id],
        values=skill_values(game, game.skills[id]),
    )
