"""The fastest route to a level, and how a character's own plan compares.

It is worked out from the game as the viewer sees it, so nothing hidden can show in it.
"""

from typing import Any

from django.http import HttpResponse

from campaign.views.odds.charts import Chart, Series
from campaign.views.odds.plan import with_records
from campaign.views.play.page import Visit, table_page
from rules.basics.fields import Model, Whole, read
from rules.basics.refusals import Refusal
from rules.engine.describe_downtime import plan_in_words
from rules.odds.course import runs_as_usual
from rules.odds.offers import plan_fields, would_refuse
from rules.odds.routes import Route, fastest_route, follow_plan
from rules.odds.states import Stage
from rules.state.game import Game, by_name
from rules.state.records import Character, Skill


class Goal(Model):
    goal: Whole


@table_page()
def forecast(visit: Visit, id: str) -> HttpResponse:
    game = visit.view.game
    student = visit.character(id)
    skill = game.skills.get(visit.request.GET.get("skill", ""))
    typed = visit.request.GET.get("goal", "").strip()
    context: dict[str, Any] = {"route": None, "problem": ""}
    if skill and game.rules.has_teachers:
        try:
            goal = _goal(game, student, skill, typed)
            context |= _answer(visit, student, skill, goal)
        except Refusal as refusal:
            context["problem"] = refusal.errors.get("goal", refusal.message)
    sheet = game.sheet(id)
    skills = by_name(other for other in game.skills.values() if not other.retired)
    skills.sort(key=lambda other: other.id not in sheet)
    return visit.render(
        "odds/forecast.html",
        character=student,
        skill=skill,
        skills=skills,
        typed=typed,
        **context,
    )


def _goal(game: Game, student: Character, skill: Skill, typed: str) -> int:
    """Return the level that was typed, or else the next one."""
    level = game.pool(student.id, skill.id).level
    top = game.rules.levels[-1]
    word = game.rules.words.level
    if student.npc:
        raise Refusal("NPCs do not advance by themselves.")
    if not student.active:
        raise Refusal(f"{student.name} is {student.status} and takes no part.")
    if skill.retired:
        raise Refusal(f"{skill.name} is retired.")
    goal = read(Goal, {"goal": typed or level + 1}).goal
    if goal <= level:
        already = f"{student.name} is already at {word} {level}."
        raise Refusal(f"{already} Choose a higher goal.")
    if goal > top:
        raise Refusal(f"Never: no {word} goes above {top:,}.")
    return goal


def _answer(
    visit: Visit, student: Character, skill: Skill, goal: int
) -> dict[str, Any]:
    game = visit.view.game
    viewer = visit.view.viewer
    route = fastest_route(game, student, skill, goal)
    planned = Stage.of(game.plan(student.id, skill.id))
    # Turns, scheduled weeks or an empty purse can slow a plan that has the best steps.
    has_its_steps = route.is_followed_by(planned)
    is_the_plan = has_its_steps and runs_as_usual(game, student, skill)

    as_planned = None
    is_learning = any(plan.skill == skill.id for plan in game.every_plan_of(student.id))
    if is_learning and route.journey and not is_the_plan:
        as_planned = follow_plan(game, student, skill, route.goal)
    if as_planned and as_planned.goal < route.goal:
        as_planned = None
    as_fast = bool(as_planned and as_planned.is_as_good_as(route))

    adopt = None
    refusal = None
    is_better = route.journey and route.legs and not has_its_steps and not as_fast
    if is_better and viewer.plays(student):
        fields = plan_fields(game, student, skill, route.as_a_plan)
        refusal = would_refuse(game, viewer, fields)
        adopt = with_records(game, fields)
    return {
        "goal": goal,
        "level": game.pool(student.id, skill.id).level,
        "route": route,
        "planned": _planned_in_words(game, student, skill),
        "is_the_plan": is_the_plan,
        "as_fast": as_fast,
        "as_planned": as_planned,
        "adopt": adopt,
        "refusal": refusal,
        "chart": _chart(game, route, None if as_fast else as_planned),
    }


def _planned_in_words(game: Game, student: Character, skill: Skill) -> str:
    parts = []
    if plan := game.plan(student.id, skill.id):
        parts.append(plan_in_words(game, plan))
    if game.bookings_of(student.id):
        parts.append("whatever is scheduled")
    return ", with ".join(parts)


def _chart(game: Game, route: Route, as_planned: Route | None) -> Chart | None:
    """Return the chance of arriving by each week, unless nothing is left to chance."""
    if not route.journey or route.journey.certain:
        return None
    fastest = route.journey.by_week
    curves = {"Chance": fastest}
    if as_planned and as_planned.journey:
        # A far slower plan would squeeze the fastest into a corner.
        current = as_planned.journey.by_week[: 2 * len(fastest)]
        curves = {"Fastest route": fastest, "Current plan": current}
    lines = [Series(name, dict(enumerate(by_week))) for name, by_week in curves.items()]
    return Chart(
        title=f"Chance of having reached {game.rules.words.level} {route.goal}",
        x_title=f"{game.words.Weeks} from now",
        lines=lines,
        chances=True,
        legend=len(lines) > 1,
        origin="Now",
    )
