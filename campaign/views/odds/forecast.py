"""How do I get there? Worked out from the game as the viewer sees it, so nothing hidden can bend the answer."""

from typing import Any

from django.http import HttpResponse

from campaign.views.odds.charts import Chart, Series
from campaign.views.play.page import Visit, table_page
from rules.basics.fields import Model, Whole, read
from rules.basics.refusals import Refusal
from rules.odds.offers import plan_fields, would_refuse
from rules.odds.routes import Route, fastest_route, follow_plan
from rules.odds.states import NO_PLAN, Stage
from rules.state.game import Game, by_name
from rules.state.records import Character, Skill


class Goal(Model):
    goal: Whole


@table_page()
def forecast(visit: Visit, id: str) -> HttpResponse:
    game, student, query = visit.view.game, visit.character(id), visit.request.GET
    skill, typed = (
        game.skills.get(query.get("skill", "")),
        query.get("goal", "").strip(),
    )
    context: dict[str, Any] = {"route": None, "problem": ""}
    if skill and game.rules.has_teachers:
        try:
            context |= _answer(
                visit, student, skill, _goal(game, student, skill, typed)
            )
        except Refusal as refusal:
            context["problem"] = refusal.errors.get("goal", refusal.message)
    skills = by_name(each for each in game.skills.values() if not each.retired)
    return visit.render(
        "odds/forecast.html",
        character=student,
        skill=skill,
        skills=sorted(skills, key=lambda each: each.id not in game.sheet(id)),
        typed=typed,
        **context,
    )


def _goal(game: Game, student: Character, skill: Skill, typed: str) -> int:
    level, top, word = (
        game.pool(student.id, skill.id).level,
        game.rules.levels[-1],
        game.rules.words.level,
    )
    if student.npc:
        raise Refusal("NPCs do not advance by themselves.")
    if not student.active:
        raise Refusal(f"{student.name} is {student.status} and takes no part.")
    if skill.retired:
        raise Refusal(f"{skill.name} is retired.")
    goal = read(Goal, {"goal": typed or level + 1}).goal
    if goal <= level:
        raise Refusal(
            f"{student.name} is already at {word} {level}. Choose a higher goal."
        )
    if goal > top:
        raise Refusal(f"Never: no {word} goes above {top:,}.")
    return goal


def _answer(
    visit: Visit, student: Character, skill: Skill, goal: int
) -> dict[str, Any]:
    game = visit.view.game
    route, planned = (
        fastest_route(game, student, skill, goal),
        Stage.of(game.plan(student.id, skill.id)),
    )
    is_the_plan = route.is_followed_by(planned)
    differs = planned != NO_PLAN and route.journey and not is_the_plan
    as_planned = (
        follow_plan(game, student, skill, planned, route.goal) if differs else None
    )
    if as_planned and as_planned.goal < route.goal:
        as_planned = None
    as_fast = bool(as_planned and as_planned.is_as_good_as(route))
    adoptable = (
        route.journey
        and route.legs
        and visit.view.viewer.plays(student)
        and not (is_the_plan or as_fast)
    )
    adopt = plan_fields(game, student, skill, route.as_a_plan) if adoptable else None
    return {
        "goal": goal,
        "level": game.pool(student.id, skill.id).level,
        "route": route,
        "planned": planned.in_words(game),
        "is_the_plan": is_the_plan,
        "as_fast": as_fast,
        "as_planned": as_planned,
        "adopt": adopt,
        "refusal": adopt and would_refuse(game, visit.view.viewer, adopt),
        "chart": _chart(game, route, None if as_fast else as_planned),
    }


def _chart(game: Game, route: Route, as_planned: Route | None) -> Chart | None:
    """None where there is no chance to draw."""
    if not route.journey or route.journey.certain:
        return None
    fastest = route.journey.by_week
    curves = {"Chance": fastest}
    if as_planned and as_planned.journey:
        # A far slower plan would squeeze the fastest into a corner.
        curves = {
            "Fastest route": fastest,
            "Current plan": as_planned.journey.by_week[: 2 * len(fastest)],
        }
    lines = [Series(name, dict(enumerate(by_week))) for name, by_week in curves.items()]
    title = f"Chance of having reached {game.rules.words.level} {route.goal}"
    return Chart(
        title,
        "Weeks from now",
        lines,
        chances=True,
        legend=len(lines) > 1,
        origin="Now",
    )
