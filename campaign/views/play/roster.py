"""The GM's pages for adding and editing characters, skills and counters."""

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse

from campaign.views.play import sheets, standard_skills
from campaign.views.play.page import Visit, table_page
from rules.editing.names import usual_field
from rules.engine.stale_edits import character_values, counter_values, skill_values
from rules.state.game import Game, by_name
from rules.state.records import Character, Skill

ROWS_A_PAGE = 100


@table_page(gm_only=True)
def characters(visit: Visit) -> HttpResponse:
    game = visit.view.game
    everyone = by_name(game.characters.values())
    everyone.sort(key=lambda character: (not character.active, character.npc))
    return visit.render(
        "play/characters.html",
        page=Paginator(everyone, ROWS_A_PAGE).get_page(visit.page_number()),
        skills=standard_skills.names_for_a_sheet(game),
        untrained=standard_skills.untrained(game),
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
        values=_starting_values(game, character),
        lines=sheets.lines_of(game, character),
        skills=standard_skills.names_for_a_sheet(game),
        untrained=standard_skills.untrained(game, character),
    )


def _starting_values(game: Game, character: Character) -> dict[str, str]:
    """Return what the form starts from. An empty box can go stale like any other."""
    boxes = [f"attributes:{name}" for name in game.attributes()]
    boxes += [f"counters:{counter.name}" for counter in game.counters_on_offer()]
    for line in standard_skills.untrained(game, character):
        boxes.append(f"skills:{line.skill.name}")
    return dict.fromkeys(boxes, "") | character_values(game, character)


@table_page(gm_only=True)
def skills(visit: Visit) -> HttpResponse:
    game = visit.view.game
    skills = by_name(game.skills.values())
    skills.sort(key=lambda skill: skill.retired)
    page = Paginator(skills, ROWS_A_PAGE).get_page(visit.page_number())
    visit.mention_plans()
    return visit.render(
        "play/skills.html",
        page=page,
        misfiled=_misfiled(game, skills),
        unused=standard_skills.unused_names(game),
    )


def _misfiled(game: Game, skills: list[Skill]) -> list[tuple[Skill, str]]:
    """Return each skill in use that should be a "counter" or an "attribute"."""
    found = []
    for skill in skills:
        field = usual_field(game.rules, skill.name)
        if field != "skills" and not skill.retired:
            found.append((skill, field.removesuffix("s")))
    return found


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


@table_page(gm_only=True)
def counters(visit: Visit) -> HttpResponse:
    on_offer = visit.view.game.counters_on_offer()
    rows = [(counter, counter_values(counter)) for counter in on_offer]
    return visit.render("play/edit_counters.html", rows=rows)
