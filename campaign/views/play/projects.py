"""Starting a project, and one project's own page."""

from django.http import Http404, HttpResponse

from campaign.views.play import sheets
from campaign.views.play.award_fields import award_choices
from campaign.views.play.page import Visit, table_page
from rules.downtime.fees import why_unpaid
from rules.engine.stale_edits import project_values
from rules.odds.project_odds import weekly_chance


@table_page(gm_only=True)
def new_project(visit: Visit, id: str) -> HttpResponse:
    game = visit.view.game
    character = visit.character(id)
    if visit.done and visit.request.GET.get("then") == "planner":
        return visit.go("planner")
    if visit.done:
        return visit.go("character", id)
    # Nobody is there to place an award in the middle of a run.
    awards = {}
    for thing, label in award_choices(game).things.items():
        if not thing.startswith("place:"):
            awards[thing] = label
    return visit.render(
        "play/new_project.html",
        character=character,
        awards=awards,
        skills=sheets.skill_names(game),
        to_roll=sheets.names_to_roll(game),
    )


@table_page()
def project(visit: Visit, id: str, project_id: str) -> HttpResponse:
    game = visit.view.game
    character = visit.character(id)
    if visit.done and visit.done.kind == "end_project":
        return visit.go("character", id)
    project = game.projects.get(project_id)
    if project is None or project.character != id:
        raise Http404
    return visit.render(
        "play/project.html",
        character=character,
        own=character.active and visit.view.viewer.plays(character),
        project=project,
        values=project_values(game, project),
        chance=weekly_chance(game, project),
        unpaid="" if project.done else why_unpaid(game, id, project),
    )
