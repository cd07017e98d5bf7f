"""Levels over game time: one character's, and the party's side by side."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.http import HttpResponse

from campaign import selectors
from campaign.views.odds.charts import Chart, Line
from campaign.views.table.page import Visit, table_page
from rules.entries import Entry
from rules.game import by_name

LINES_A_CHART = 6
USUAL_WEEKS = 104
# Entries that write a sheet down. A skill that first appears in one was brought along, not learned.
SETTING_UP = ("edit", "import")


class Climb(NamedTuple):
    """One skill's level at the end of each week in which it moved. Its first point is where it started."""

    points: dict[int, float]
    start: int
    now: int

    @property
    def gained(self) -> int:
        return self.now - self.start


def climb(changes: list[Entry], now: int, since: int, this_week: int) -> Climb:
    start = (changes[0].level_before or 0) if changes else now
    if changes and not start and changes[0].kind in SETTING_UP:
        since, start, changes = changes[0].week - 1, changes[0].level_after or 0, changes[1:]
    moves = {entry.week: entry.level_after or 0 for entry in changes}
    return Climb(dict(sorted(({since: start} | moves | {this_week: now}).items())), start, now)


def _since(visit: Visit) -> int:
    """The week at whose end the chart starts: two years ago, unless the whole campaign is asked for."""
    return 0 if "whole" in visit.request.GET else max(0, visit.table.game.week - USUAL_WEEKS)


def _climbs(visit: Visit, characters: list[str], skill: str = "") -> dict[str, dict[str, Climb]]:
    game, since = visit.table.game, _since(visit)
    narrowed = {"character__in": characters, "week__gt": since} | ({"skill": skill} if skill else {})
    changes: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in selectors.changes_of_level(visit.table, **narrowed):
        changes[entry.character, entry.skill].append(entry)
    return {
        who: {
            id: climb(changes[who, id], pool.level, since, game.week)
            for id, pool in game.sheet(who).items()
            if skill in ("", id)
        }
        for who in characters
    }


def _gained(climbs: Iterable[Climb], since: int, this_week: int) -> dict[int, float]:
    moves: dict[int, float] = defaultdict(float, {since: 0, this_week: 0})
    for each in climbs:
        before: float = each.start
        for week, level in each.points.items():
            moves[week] += level - before
            before = level
    total = 0.0
    return {week: (total := total + moves[week]) for week in sorted(moves)}


@table_page()
def character(visit: Visit, id: str) -> HttpResponse:
    game, student, page = visit.table.game, visit.character(id), visit.number("page", 1)
    climbs = _climbs(visit, [id])[id]
    skills = sorted(by_name(game.skills[each] for each in climbs), key=lambda skill: -climbs[skill.id].gained)
    # Among sixty skills, flat lines would bury the few that have moved.
    charted = [skill for skill in skills if len(set(climbs[skill.id].points.values())) > 1] or skills
    shown = charted[(page - 1) * LINES_A_CHART : page * LINES_A_CHART]
    lines = [Line(skill.name, climbs[skill.id].points) for skill in shown]
    title = f"{game.rules.words.level.capitalize()} at the end of each week"
    return visit.render(
        "odds/character_progress.html",
        character=student,
        chart=Chart(title, "Week", lines, stepped=True) if lines else None,
        climbs=[(skill, climbs[skill.id]) for skill in skills],
        since=_since(visit),
        page=page,
        more=len(charted) > page * LINES_A_CHART,
    )


@table_page()
def party(visit: Visit) -> HttpResponse:
    game, page = visit.table.game, visit.number("page", 1)
    skill = game.skills.get(visit.request.GET.get("skill", ""))
    everyone = [each for each in game.party() if each.id in visit.table.readable]
    compared = [each for each in everyone if not skill or skill.id in game.sheet(each.id)]
    shown = compared[(page - 1) * LINES_A_CHART : page * LINES_A_CHART]
    climbs, since = _climbs(visit, [each.id for each in shown], skill.id if skill else ""), _since(visit)
    lines = [
        Line(
            each.name,
            climbs[each.id][skill.id].points if skill else _gained(climbs[each.id].values(), since, game.week),
        )
        for each in shown
    ]
    words = game.rules.words
    title = f"{skill.name}, at the end of each week" if skill else f"Rise in {words.level}, over all {words.skills}"
    return visit.render(
        "odds/party_progress.html",
        chart=Chart(title, "Week", lines, stepped=True) if lines else None,
        climbs=[(each, climbs[each.id]) for each in shown],
        skill=skill,
        skills=by_name(game.skills[id] for id in {id for each in everyone for id in game.sheet(each.id)}),
        since=_since(visit),
        page=page,
        more=len(compared) > page * LINES_A_CHART,
    )
