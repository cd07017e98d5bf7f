"""Levels over game time: one character's, and the party's side by side."""

from django.http import HttpResponse

from campaign.views.odds.charts import Chart, Series
from campaign.views.odds.climbs import Climbs, gained_in_all
from campaign.views.play.page import Visit, table_page
from rules.state.game import by_name

LINES_A_CHART = 6
USUAL_WEEKS = 104


def _since(visit: Visit) -> int:
    """The week at whose end the chart starts: two years ago, unless the whole campaign is asked for."""
    return (
        0
        if "whole" in visit.request.GET
        else max(0, visit.view.game.week - USUAL_WEEKS)
    )


def _chart(title: str, lines: list[Series], *, legend: bool = True) -> Chart | None:
    return (
        Chart(title, "Week", lines, stepped=True, legend=legend, origin="Start")
        if lines
        else None
    )


@table_page()
def character(visit: Visit, id: str) -> HttpResponse:
    view, student, page, since = (
        visit.view,
        visit.character(id),
        visit.number("page", 1),
        _since(visit),
    )
    game, history = view.game, Climbs(view, [id], since)
    climbs = history.in_skills()[id]
    # Among sixty skills, flat lines would bury the few that have moved.
    moved = by_name(
        game.skills[skill] for skill, climb in climbs.items() if climb.moved
    )
    moved.sort(key=lambda skill: -climbs[skill.id].gained)
    lines = [Series(skill.name, climbs[skill.id].points) for skill in moved]
    own_level = [
        Series("Level", climb.points) for climb in history.in_own_level().values()
    ]
    words = game.rules.words
    return visit.render(
        "odds/character_progress.html",
        character=student,
        own_level=_chart(f"{student.name}’s level", own_level, legend=False),
        chart=_chart(
            f"{words.level.capitalize()} in each {words.skill} that has moved",
            lines[(page - 1) * LINES_A_CHART : page * LINES_A_CHART],
        ),
        climbs=[(skill, climbs[skill.id]) for skill in moved],
        unmoved=len(climbs) - len(moved),
        since=since,
        page=page,
        more=len(lines) > page * LINES_A_CHART,
    )


@table_page()
def party(visit: Visit) -> HttpResponse:
    view, page, since = visit.view, visit.number("page", 1), _since(visit)
    game, words = view.game, view.game.rules.words
    skill = game.skills.get(visit.request.GET.get("skill", ""))
    everyone = [each for each in game.party() if each.id in view.readable]
    compared = [
        each for each in everyone if not skill or skill.id in game.sheet(each.id)
    ]
    shown = {
        each.id: each
        for each in compared[(page - 1) * LINES_A_CHART : page * LINES_A_CHART]
    }
    history = Climbs(view, list(shown), since)
    climbs = history.in_skills(skill.id if skill else "")
    own_levels = {} if skill else history.in_own_level()
    gained = (
        "Levels gained" if words.level == "level" else f"Points of {words.level} gained"
    )
    if skill:
        title, points = (
            f"{words.level.capitalize()} in {skill.name}",
            {id: climbs[id][skill.id].points for id in shown},
        )
    else:
        title = f"{gained}, all {words.skills} together"
        points = {
            id: gained_in_all(climbs[id].values(), since, game.week) for id in shown
        }
    return visit.render(
        "odds/party_progress.html",
        own_levels=_chart(
            "Each character’s level",
            [Series(shown[id].name, each.points) for id, each in own_levels.items()],
        ),
        chart=_chart(
            title, [Series(each.name, points[id]) for id, each in shown.items()]
        ),
        climbs=[(each, climbs[id], own_levels.get(id)) for id, each in shown.items()],
        skill=skill,
        skills=by_name(
            game.skills[id]
            for id in {id for each in everyone for id in game.sheet(each.id)}
        ),
        since=since,
        page=page,
        more=len(compared) > page * LINES_A_CHART,
    )
