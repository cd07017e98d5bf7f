"""Plans under way: what a teacher or a source can still do, and how plans move on."""

from bisect import bisect
from collections.abc import Iterable
from dataclasses import replace
from random import Random
from typing import NamedTuple

from rules.basics.recording_dice import RecordingDice
from rules.basics.wording import key
from rules.engine.context import ActionContext
from rules.engine.describe_downtime import plan_in_words
from rules.state.game import Game
from rules.state.records import Character, Plan, Pool, Source


def teacher_problem(game: Game, teacher: Character, pool: Pool) -> str:
    """Why this teacher is no use to a student with this pool."""
    if not teacher.active:
        return f"{teacher.name} is {teacher.status}."
    level = game.pool(teacher.id, pool.skill).level
    student = game.characters[pool.character]
    return game.rules.teacher_problem(teacher, level, student, pool)


def source_problem(game: Game, source: Source, pool: Pool) -> str:
    """Why this source is no use to a student with this pool."""
    if not game.rules.has_sources:
        return "Nothing is learned from sources under these rules."
    if source.retired:
        return f"{source.name} is retired."
    if source.skill != pool.skill:
        return f"{source.name} is about another {game.rules.words.skill}."
    return game.rules.study_problem(pool)


def teaches_up_to(game: Game, teacher: Character, pool: Pool) -> int:
    """The first level at which this teacher is no more use to the student."""

    def outgrown_at(level: int) -> bool:
        return bool(teacher_problem(game, teacher, pool.but(level=level)))

    # Once outgrown, a teacher stays so, which allows a binary search.
    ahead = range(pool.level, game.rules.levels[-1])
    return pool.level + bisect(ahead, False, key=outgrown_at)


def in_order(game: Game, plans: Iterable[Plan]) -> list[Plan]:
    """The plans by their student's name, then their skill's."""

    def names(plan: Plan) -> tuple[str, str]:
        student = game.characters[plan.character]
        skill = game.skills[plan.skill]
        return key(student.name), key(skill.name)

    return sorted(plans, key=names)


def review(context: ActionContext, plan: Plan) -> bool:
    """Drop what can teach no more, and start the follow-up when it is due.

    True if the plan ended.
    """
    used_up = spent(context.game, plan)
    if used_up is None:
        return False
    what_is_left, why = used_up
    return _move_on(context, what_is_left, why)


def spent(game: Game, plan: Plan, pool: Pool | None = None) -> tuple[Plan, str] | None:
    """If a teacher or a source has no more to give: the plan without them, and why.

    `pool` is the student's as it will be, if the question is about a later week.
    """
    if pool is None:
        pool = game.pool(plan.character, plan.skill)
    if plan.until is not None and pool.level >= plan.until:
        why = f"Reached {game.rules.words.level} {plan.until}."
        return replace(plan, teacher="", source=""), why

    problems = []
    if plan.teacher:
        problem = teacher_problem(game, game.characters[plan.teacher], pool)
        if problem:
            plan = replace(plan, teacher="")
            problems.append(problem)
    if plan.source:
        problem = source_problem(game, game.sources[plan.source], pool)
        if problem:
            plan = replace(plan, source="")
            if problem not in problems:
                problems.append(problem)
    if not problems:
        return None
    return plan, " ".join(problems)


def of_use(game: Game, plan: Plan, pool: Pool | None = None) -> Plan:
    """Return the plan without whatever is spent. That may leave it with nothing."""
    if used_up := spent(game, plan, pool):
        plan, _ = used_up
    return plan


class Lapse(NamedTuple):
    """Why the next week will change a plan before it rolls, and what will be left."""

    why: str
    plan: Plan | None


def lapses(game: Game, plans: Iterable[Plan]) -> dict[str, Lapse]:
    """The plans that the next week will change before it rolls, by id.

    Plans are reviewed only as a week begins and ends, but levels change in between.
    """
    found = {}
    for plan in list(plans):
        if game.characters[plan.character].npc:
            continue
        used_up = spent(game, plan)
        if used_up is None:
            continue
        _, why = used_up
        savepoint = game.savepoint()
        review(ActionContext(game, RecordingDice(Random(0))), plan)
        found[plan.id] = Lapse(why, game.plans.get(plan.id))
        game.rewind(savepoint)
    return found


def lose(context: ActionContext, plan: Plan, lost: str, why: str) -> None:
    """Take one teacher or source out of a plan, and out of its follow-up."""
    if plan.teacher == lost:
        plan = replace(plan, teacher="")
    if plan.source == lost:
        plan = replace(plan, source="")
    if plan.then_teacher == lost:
        plan = replace(plan, then_teacher="")
    if plan.then_source == lost:
        plan = replace(plan, then_source="")
    _move_on(context, plan, why)


def _move_on(context: ActionContext, plan: Plan, why: str) -> bool:
    """Go on with what is left of a plan, or else its follow-up. True if it ended."""
    game = context.game
    if not (plan.teacher or plan.source):
        plan = replace(plan, teacher=plan.then_teacher, source=plan.then_source)
        plan = replace(plan, until=None, then_teacher="", then_source="")
    if not (plan.teacher or plan.source):
        game.drop(plan)
        text = f"{why} The plan ends."
        if plan.turns > 1:
            text += " Whoever took turns with it can now stop taking turns."
        tell(context, plan, text)
        return True
    game.put(plan)
    tell(context, plan, f"{why} The plan is now {plan_in_words(game, plan)}.")
    return review(context, plan)


def tell(context: ActionContext, plan: Plan, text: str) -> None:
    """Write an entry about a plan. An NPC's is secret."""
    student = context.game.characters[plan.character]
    skill = context.game.skills[plan.skill]
    context.note("plan", text, student, skill, secret=student.npc)
