"""Downtime plans under way: what a teacher or a source can still do, and how a plan moves on or ends by itself."""

from bisect import bisect
from collections.abc import Iterable
from dataclasses import replace
from random import Random
from typing import NamedTuple

from rules.basics.recording_dice import RecordingDice
from rules.basics.wording import key
from rules.engine.context import ActionContext
from rules.engine.describe_changes import plan_in_words
from rules.state.game import Game
from rules.state.records import Character, Plan, Pool, Source


def teacher_problem(game: Game, teacher: Character, pool: Pool) -> str:
    """Why this teacher is no use to a student with this pool."""
    if not teacher.active:
        return f"{teacher.name} is {teacher.status}."
    level = game.pool(teacher.id, pool.skill).level
    return game.rules.teacher_problem(
        teacher, level, game.characters[pool.character], pool
    )


def source_problem(game: Game, source: Source, pool: Pool) -> str:
    if not game.rules.has_sources:
        return "Nothing is learned from sources under these rules."
    if source.retired:
        return f"{source.name} is retired."
    if source.skill != pool.skill:
        return f"{source.name} is about another {game.rules.words.skill}."
    return game.rules.study_problem(pool)


def teaches_up_to(game: Game, teacher: Character, pool: Pool) -> int:
    """The first level at which this teacher is no more use to the student."""
    ahead = range(pool.level, game.rules.levels[-1])
    return pool.level + bisect(
        ahead,
        False,
        key=lambda level: bool(teacher_problem(game, teacher, pool.but(level=level))),
    )


def in_order(game: Game, plans: Iterable[Plan]) -> list[Plan]:
    return sorted(
        plans,
        key=lambda plan: (
            key(game.characters[plan.character].name),
            key(game.skills[plan.skill].name),
        ),
    )


def review(context: ActionContext, plan: Plan) -> bool:
    """Let go of what can teach no more, and start the follow-up when it is due. True if the plan ended."""
    spent = _spent(context.game, plan)
    return spent is not None and _move_on(context, *spent)


def _spent(game: Game, plan: Plan) -> tuple[Plan, str] | None:
    """If a teacher or a source has no more to give: the plan without them, and why."""
    pool = game.pool(plan.character, plan.skill)
    if plan.until is not None and pool.level >= plan.until:
        return replace(
            plan, teacher="", source=""
        ), f"Reached {game.rules.words.level} {plan.until}."
    problems = {}
    if plan.teacher and (
        problem := teacher_problem(game, game.characters[plan.teacher], pool)
    ):
        problems[plan.teacher] = problem
    if plan.source and (
        problem := source_problem(game, game.sources[plan.source], pool)
    ):
        problems[plan.source] = problem
    if not problems:
        return None
    teacher, source = (
        "" if id in problems else id for id in (plan.teacher, plan.source)
    )
    return replace(plan, teacher=teacher, source=source), " ".join(
        dict.fromkeys(problems.values())
    )


class Lapse(NamedTuple):
    """A plan that the next week will change before it rolls: why, and what is left of it."""

    why: str
    plan: Plan | None


def lapses(game: Game, plans: Iterable[Plan]) -> dict[str, Lapse]:
    """By plan id. Plans are reviewed only as a week begins and ends, and a level can change in between."""
    found = {}
    for plan in list(plans):
        if not game.characters[plan.character].npc and (spent := _spent(game, plan)):
            savepoint = game.savepoint()
            review(ActionContext(game, RecordingDice(Random(0))), plan)
            found[plan.id] = Lapse(spent[1], game.plans.get(plan.id))
            game.rewind(savepoint)
    return found


def withdraw(context: ActionContext, id: str, why: str) -> None:
    """A character, skill or source leaves play, and with it every plan that needs it."""
    game = context.game
    needing = (
        plan
        for plan in game.plans.values()
        if id in (plan.character, plan.skill) or plan.uses(id)
    )
    for plan in in_order(game, needing):
        if id in (plan.character, plan.skill):
            game.drop(plan)
            tell(context, plan, f"{why} The plan ends.")
        else:
            lose(context, plan, id, why)


def lose(context: ActionContext, plan: Plan, lost: str, why: str) -> None:
    teacher, source, then_teacher, then_source = (
        "" if id == lost else id for id in plan.means
    )
    _move_on(
        context,
        Plan(
            plan.character,
            plan.skill,
            teacher,
            source,
            plan.until,
            then_teacher,
            then_source,
        ),
        why,
    )


def _move_on(context: ActionContext, plan: Plan, why: str) -> bool:
    game = context.game
    if not (plan.teacher or plan.source):
        plan = Plan(plan.character, plan.skill, plan.then_teacher, plan.then_source)
    if not (plan.teacher or plan.source):
        game.drop(plan)
        tell(context, plan, f"{why} The plan ends.")
        return True
    game.put(plan)
    tell(context, plan, f"{why} The plan is now {plan_in_words(game, plan)}.")
    return review(context, plan)


def tell(context: ActionContext, plan: Plan, text: str) -> None:
    student = context.game.characters[plan.character]
    context.note(
        "plan", text, student, context.game.skills[plan.skill], secret=student.npc
    )
