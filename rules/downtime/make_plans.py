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
    _refuse_what_only_the_gm_may_do(context, action)
    if not (action.teacher or action.source):
        raise Refusal("A plan needs a teacher, a source or both.", "teacher")
    skill = context.skill(action.skill)
    pool = game.pool(student.id, skill.id)
    if action.until is not None and action.until <= pool.level:
        level = f"{game.rules.words.level} {pool.level}"
        raise Refusal(f"{student.name} is already at {level}.", "until")

    chosen = _chosen_means(context, action, student, pool)
    context.usable_skill(action.skill)
    ids = {field: means.id for field, means in chosen.items()}
    plan = Plan(student.id, skill.id, until=action.until, **ids)
    keep_to_own_capacity(context, student, plan)
    for field, means in chosen.items():
        _take_place(context, action, field, means, plan)
    game.put(plan)

    tell(context, plan, f"Plan: {plan_in_words(game, plan)}.")
    make_sources_known(context, plan)
    if action.make_known:
        _make_known(context, plan.teacher, plan.then_teacher)
    context.title = _title(context, student, skill)


def _refuse_what_only_the_gm_may_do(context: ActionContext, action: SetPlan) -> None:
    if context.viewer.gm:
        return
    if action.displace or action.add_place:
        raise Forbidden("Only the GM can make room with a teacher or a source.")
    if action.make_known:
        raise Forbidden("Only the GM can make a teacher known.")


def _title(context: ActionContext, student: Character, skill: Skill) -> str:
    """The title names the plan only if all who can read it may know of the plan.

    Whoever reads any of the entries reads the title.
    """
    if student.npc or not context.game.rules.options.party_sheets:
        for entry in context.entries:
            if entry.character != student.id and not entry.secret:
                return "Plans change"
    return f"{student.name} plans to learn {skill.name}"


def make_sources_known(context: ActionContext, plan: Plan) -> None:
    """Make a player character's sources known. Their teacher can stay hidden."""
    if not context.game.characters[plan.character].npc:
        _make_known(context, plan.source, plan.then_source)


def _make_known(context: ActionContext, *ids: str) -> None:
    game = context.game
    for id in ids:
        if not id:
            continue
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


def _chosen_means(
    context: ActionContext, action: SetPlan, student: Character, pool: Pool
) -> dict[str, Character | Source]:
    """The teachers and sources that the action names, by field, if each is of use."""
    # A follow-up is judged at the level where it starts.
    later = pool
    if action.until is not None:
        later = Pool(pool.character, pool.skill, action.until)
    chosen: dict[str, Character | Source] = {}
    if name := action.teacher:
        chosen["teacher"] = _teacher(context, name, "teacher", student, pool)
    if name := action.source:
        chosen["source"] = _source(context, name, "source", pool)
    if name := action.then_teacher:
        chosen["then_teacher"] = _teacher(context, name, "then_teacher", student, later)
    if name := action.then_source:
        chosen["then_source"] = _source(context, name, "then_source", later)
    return chosen


def _teacher(
    context: ActionContext, name: str, field: str, student: Character, pool: Pool
) -> Character:
    game = context.game
    teacher = context.in_play(name, field)
    if teacher.id == student.id:
        raise Refusal(f"{student.name} cannot be their own teacher.", field)
    open_sheet = context.viewer.reads(game, teacher)
    if not (open_sheet or _already_uses(game, pool.id, teacher.id)):
        closed = f"{teacher.name}’s sheet is closed to you."
        raise Refusal(f"{closed} Ask the GM to arrange these lessons.", field)
    if problem := teacher_problem(game, teacher, pool):
        raise Refusal(problem, field)
    if problem := ruleset_of(game).plan_problem(context, student, teacher):
        raise Refusal(problem, field)
    return teacher


def _source(context: ActionContext, name: str, field: str, pool: Pool) -> Source:
    source = context.source(name, field)
    if problem := source_problem(context.game, source, pool):
        raise Refusal(problem, field)
    return source


def _already_uses(game: Game, plan_id: str, means_id: str) -> bool:
    """Whether the plan that is being replaced, if any, has this teacher or source."""
    current = game.plans.get(plan_id)
    return current is not None and current.uses(means_id)


def _take_place(
    context: ActionContext,
    action: SetPlan,
    field: str,
    means: Character | Source,
    plan: Plan,
) -> None:
    """Find the plan a place with a teacher or a source, or refuse.

    A follow-up holds its place from the start, so a long run never stops for a clash.
    """
    game = context.game
    means = game.means(means.id)
    if _already_uses(game, plan.id, means.id):
        # A place that is held is kept, even if there are fewer now.
        return
    holders = [other for other in game.plans.values() if other.uses(means.id)]
    holders = in_order(game, holders)
    why = f"The place with {means.name} goes to somebody else."
    for holder in displaced(game, action, means, holders):
        holders.remove(holder)
        lose(context, holder, means.id, why)
    find_room(context, action, field, means, holders)
