"""How do I get there? Worked out from the game as the viewer sees it, so nothing hidden can bend the answer."""

from typing import Any

from django.http import HttpResponse

from campaign.views.odds.charts import Chart, Line
from campaign.views.odds.planner import stage_in_words
from campaign.views.table.page import Visit, table_page
from rules.fields import Model, Whole, read
from rules.game import Game, by_name
from rules.odds.routes import Route, fastest_route, follow_plan
from rules.odds.scenario import Closing
from rules.odds.states import Stage
from rules.refusals import Refusal
from rules.sheets import Character, Skill


class Goal(Model):
    goal: Whole


@table_page()
def forecast(visit: Visit, id: str) -> HttpResponse:
    game, student, query = visit.table.game, visit.character(id), visit.request.GET
    skill, typed = game.skills.get(query.get("skill", "")), query.get("goal", "").strip()
    context: dict[str, Any] = {"route": None, "problem": ""}
    if skill and game.rules.has_teachers:
        try:
            context |= _answer(game, student, skill, _goal(game, student, skill, typed))
        except Refusal as refusal:
            context["problem"] = refusal.errors.get("goal", refusal.message)
    skills = by_name(each for each in game.skills.values() if not each.retired)
    return visit.render(
        "odds/forecast.html",
        character=student,
        skill=skill,
        skills=sorted(skills, key=lambda each: each.id not in game.sheet(id)),
        typed=typed,
        closing=Closing(game),
        **context,
    )


def _goal(game: Game, student: Character, skill: Skill, typed: str) -> int:
    level, top, word = game.pool(student.id, skill.id).level, game.rules.levels[-1], game.rules.words.level
    if student.npc:
        raise Refusal("NPCs do not advance by themselves.")
    if not student.active:
        raise Refusal(f"{student.name} is {student.status} and takes no part.")
    if skill.retired:
        raise Refusal(f"{skill.name} is retired.")
    goal = read(Goal, {"goal": typed or level + 1}).goal
    if goal <= level:
        raise Refusal(f"{student.name} is already at {word} {level}. Choose a higher goal.")
    if goal > top:
        raise Refusal(f"Never: no {word} goes above {top:,}.")
    return goal


def _answer(game: Game, student: Character, skill: Skill, goal: int) -> dict[str, Any]:
    route, plan = fastest_route(game, student, skill, goal), game.plan(student.id, skill.id)
    is_the_plan = bool(plan) and route.as_a_plan == Stage.of(plan) and len(route.legs) <= 2
    differs = plan and route.journey and not is_the_plan
    as_planned = follow_plan(game, student, skill, Stage.of(plan), route.goal) if differs else None
    if as_planned and as_planned.goal < route.goal:
        as_planned = None
    return {
        "goal": goal,
        "level": game.pool(student.id, skill.id).level,
        "route": route,
        "legs": [(leg, stage_in_words(game, leg.stage)) for leg in route.legs],
        "planned": stage_in_words(game, Stage.of(plan)),
        "is_the_plan": is_the_plan,
        "as_planned": as_planned,
        "chart": _chart(game, {"Fastest route": route, "Current plan": as_planned}, route.goal),
    }


def _chart(game: Game, routes: dict[str, Route | None], goal: int) -> Chart | None:
    curves = {
        name: route.journey.by_week for name, route in routes.items() if route and route.journey and route.journey.weeks
    }
    if not curves:
        return None
    # A far slower plan would squeeze the fastest into a corner.
    fastest = len(next(iter(curves.values())))
    lines = [Line(name, dict(enumerate(by_week[: 2 * fastest]))) for name, by_week in curves.items()]
    return Chart(f"Chance of having reached {game.rules.words.level} {goal}", "Weeks from now", lines, chances=True)
