"""Levels over game time: one character's, and the party's side by side."""

from django.http import HttpResponse

from campaign.views.odds.charts import Chart, Series
from campaign.views.odds.climbs import Climbs, gained_in_all
from campaign.views.play.page import Visit, table_page
from rules.state.game import Game, by_name
from rules.state.records import Skill

LINES_A_CHART = 6
USUAL_WEEKS = 104


def _since(visit: Visit) -> int:
    """Return the week at whose end the chart starts: as a rule, two years ago."""
    if "whole" in visit.request.GET:
        return 0
    return max(0, visit.view.game.week - USUAL_WEEKS)


def _chart(
    game: Game, title: str, lines: list[Series], *, legend: bool = True
) -> Chart | None:
    if not lines:
        return None
    week = game.words.Week
    return Chart(title, week, lines, stepped=True, legend=legend, origin="Start")


def _lines_on(page: int) -> slice:
    return slice((page - 1) * LINES_A_CHART, page * LINES_A_CHART)


@table_page()
def character(visit: Visit, id: str) -> HttpResponse:
    game = visit.view.game
    words = game.rules.words
    student = visit.character(id)
    page = visit.page_number()
    since = _since(visit)
    history = Climbs(visit.view, [id], since)
    climbs = history.in_skills()[id]
    # Among sixty skills, flat lines would bury the few that have moved.
    moved = by_name(game.skills[skill] for skill in climbs if climbs[skill].moved)
    moved.sort(key=lambda skill: -climbs[skill.id].gained)
    lines = [Series(skill.name, climbs[skill.id].points) for skill in moved]
    title = f"{words.level.capitalize()} in each {words.skill} that has moved"
    own_level = []
    if climb := history.in_own_level().get(id):
        own_level.append(Series("Level", climb.points))
    return visit.render(
        "odds/character_progress.html",
        character=student,
        own_level=_chart(game, f"{student.name}’s level", own_level, legend=False),
        chart=_chart(game, title, lines[_lines_on(page)]),
        climbs=[(skill, climbs[skill.id]) for skill in moved],
        unmoved=len(climbs) - len(moved),
        since=since,
        page=page,
        more=len(lines) > page * LINES_A_CHART,
    )


@table_page()
def party(visit: Visit) -> HttpResponse:
    """Compare the party in one skill, or in all of their skills together."""
    game = visit.view.game
    page = visit.page_number()
    since = _since(visit)
    skill = game.skills.get(visit.request.GET.get("skill", ""))
    compared = []
    on_a_sheet: set[str] = set()
    for member in visit.readable_party():
        sheet = game.sheet(member.id)
        on_a_sheet.update(sheet)
        if not skill or skill.id in sheet:
            compared.append(member)
    shown = compared[_lines_on(page)]

    history = Climbs(visit.view, [member.id for member in shown], since)
    if skill:
        climbs = history.in_skills(skill.id)
        own_levels = {}
    else:
        climbs = history.in_skills()
        own_levels = history.in_own_level()
    lines = []
    own_lines = []
    rows = []
    for member in shown:
        theirs = climbs[member.id]
        if skill:
            points = theirs[skill.id].points
        else:
            points = gained_in_all(theirs.values(), since, game.week)
        lines.append(Series(member.name, points))
        own_level = own_levels.get(member.id)
        if own_level:
            own_lines.append(Series(member.name, own_level.points))
        rows.append((member, theirs, own_level))
    return visit.render(
        "odds/party_progress.html",
        own_levels=_chart(game, "Each character’s level", own_lines),
        chart=_chart(game, _party_title(game, skill), lines),
        climbs=rows,
        skill=skill,
        skills=by_name(game.skills[id] for id in on_a_sheet),
        since=since,
        page=page,
        more=len(compared) > page * LINES_A_CHART,
    )


def _party_title(game: Game, skill: Skill | None) -> str:
    words = game.rules.words
    if skill:
        return f"{words.level.capitalize()} in {skill.name}"
    if words.level == "level":
        return f"Levels gained, all {words.skills} together"
    return f"Points of {words.level} gained, all {words.skills} together"
