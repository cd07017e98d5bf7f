"""Making a downtime plan, and ending one."""

from dataclasses import replace

from rules.basics.refusals import Forbidden, Refusal
from rules.downtime.capacity import displaced, find_room, keep_to_own_capacity
from rules.downtime.running_plans import (
    in_order,
    lose,
    source_problem,
    teacher_problem,
    tell,
)
from rules.engine.actions import EndPlan, SetPlan
from rules.engine.context import ActionContext
from rules.engine.describe_changes import plan_in_words
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game
from rules.state.records import Character, Plan, Pool, Skill, Source


def set_plan(context: ActionContext, action: SetPlan) -> None:
    game = context.game
    _refuse_without_downtime(game)
    student = context.own(action.character)
    if (action.displace or action.add_place) and not context.viewer.gm:
        raise Forbidden("Only the GM can make room with a teacher or a source.")
    if action.make_known and not context.viewer.gm:
        raise Forbidden("Only the GM can make a teacher known.")
    if not (action.teacher or action.source):
        raise Refusal("A plan needs a teacher, a source or both.", "teacher")
    skill = context.skill(action.skill)
    pool = game.pool(student.id, skill.id)
    if action.until is not None and action.until <= pool.level:
        raise Refusal(
            f"{student.name} is already at {game.rules.words.level} {pool.level}.",
            "until",
        )
    later = pool if action.until is None else Pool(student.id, skill.id, action.until)
    means: dict[str, Character | Source | None] = {
        "teacher": _teacher(context, action, "teacher", student, pool),
        "source": _source(context, action, "source", pool),
        "then_teacher": _teacher(context, action, "then_teacher", student, later),
        "then_source": _source(context, action, "then_source", later),
    }
    context.usable_skill(action.skill)
    chosen = {field: each for field, each in means.items() if each}
    plan = Plan(
        student.id,
        skill.id,
        until=action.until,
        **{field: each.id for field, each in chosen.items()},
    )
    keep_to_own_capacity(context, student, plan)
    for field, each in chosen.items():
        _take_place(context, action, field, each, plan)
    game.put(plan)
    context.title = f"{student.name} plans to learn {skill.name}"
    tell(context, plan, f"Plan: {plan_in_words(game, plan)}.")
    make_sources_known(context, plan)
    if action.make_known:
        _make_known(context, plan.teacher, plan.then_teacher)
    # Whoever reads any of the entries reads the title, and they may not be allowed to know of this plan.
    closed = student.npc or not game.rules.options.party_sheets
    if closed and any(
        entry.character != student.id and not entry.secret for entry in context.entries
    ):
        context.title = "Plans change"


def make_sources_known(context: ActionContext, plan: Plan) -> None:
    """A player character's books are no secret. A hidden teacher shows only what the lessons rest on."""
    if not context.game.characters[plan.character].npc:
        _make_known(context, plan.source, plan.then_source)


def _make_known(context: ActionContext, *ids: str) -> None:
    game = context.game
    for id in filter(None, ids):
        means = game.means(id)
        if not means.known:
            game.put(replace(means, known=True))
            context.note("known", f"The party now knows of {means.name}.")


def end_plan(context: ActionContext, action: EndPlan) -> None:
    game = context.game
    _refuse_without_downtime(game)
    student = context.own(action.character)
    skill = game.named(Skill, action.skill)
    plan = skill and game.plan(student.id, skill.id)
    if not (skill and plan):
        raise Refusal(f"{student.name} has no plan for {action.skill}.", "skill")
    game.drop(plan)
    context.title = f"{student.name} ends the plan for {skill.name}"
    tell(context, plan, "The plan ends.")


def _refuse_without_downtime(game: Game) -> None:
    if not game.rules.has_teachers:
        raise Refusal(f"{game.rules.title} has no teachers, sources or plans.")


def _teacher(
    context: ActionContext, action: SetPlan, field: str, student: Character, pool: Pool
) -> Character | None:
    if not (name := getattr(action, field)):
        return None
    teacher = context.in_play(name, field)
    if teacher.id == student.id:
        raise Refusal(f"{student.name} cannot be their own teacher.", field)
    if not context.viewer.reads(context.game, teacher) and not _current(
        context.game, pool
    ).uses(teacher.id):
        raise Refusal(
            f"{teacher.name}’s sheet is closed to you. Ask the GM to arrange these lessons.",
            field,
        )
    if problem := teacher_problem(context.game, teacher, pool) or ruleset_of(
        context.game
    ).plan_problem(context, student, teacher):
        raise Refusal(problem, field)
    return teacher


def _current(game: Game, pool: Pool) -> Plan:
    return game.plan(pool.character, pool.skill) or Plan(pool.character, pool.skill)


def _source(
    context: ActionContext, action: SetPlan, field: str, pool: Pool
) -> Source | None:
    if not (name := getattr(action, field)):
        return None
    source = context.source(name, field)
    if problem := source_problem(context.game, source, pool):
        raise Refusal(problem, field)
    return source


def _take_place(
    context: ActionContext,
    action: SetPlan,
    field: str,
    means: Character | Source,
    plan: Plan,
) -> None:
    """A follow-up holds its place from the start, so that a long run never stops for a clash."""
    game = context.game
    means = game.means(means.id)
    if _current(game, game.pool(plan.character, plan.skill)).uses(means.id):
        # A place that is held is kept, even if there are fewer now.
        return
    holders = in_order(
        game,
        (
            each
            for each in game.plans.values()
            if each.uses(means.id) and each.id != plan.id
        ),
    )
    for holder in displaced(game, action, means, holders):
        holders.remove(holder)
        lose(
            context,
            holder,
            means.id,
            f"The place with {means.name} goes to somebody else.",
        )
    find_room(context, action, field, means, holders)
