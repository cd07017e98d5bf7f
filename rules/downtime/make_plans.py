"""Making a downtime plan, and ending one."""

from dataclasses import replace
from typing import Any

from rules.basics.refusals import Forbidden, Refusal
from rules.downtime import capacity, turns
from rules.downtime.agenda import weeks_that_differ
from rules.downtime.running_plans import (
    in_order,
    source_problem,
    teacher_problem,
    tell,
)
from rules.engine.actions import EndPlan, SetPlan
from rules.engine.context import ActionContext
from rules.engine.describe_downtime import plan_in_words
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game
from rules.state.records import Character, Plan, Pool, Skill, Source


def set_plan(context: ActionContext, action: SetPlan) -> None:
    game = context.game
    refuse_without_teachers(game)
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
    for field, means in chosen.items():
        if not isinstance(means, Character):
            continue
        if problem := ruleset_of(game).plan_problem(context, student, means):
            raise Refusal(problem, field)
    context.usable_skill(action.skill)
    ids: dict[str, Any] = {field: means.id for field, means in chosen.items()}
    plan = Plan(student.id, skill.id, until=action.until, **ids)
    earlier = game.plans.get(plan.id)
    if earlier is None:
        capacity.refuse_if_no_time(game, student, "skill")
    if not action.every_week:
        plan = turns.kept_from(earlier, plan)
    plan = _find_its_places(context, action, plan, earlier)
    if earlier and plan.turns == 1:
        turns.reclaim(context, earlier)

    tell(context, plan, f"Plan: {plan_in_words(game, plan)}.")
    make_sources_known(context, plan)
    if action.make_known:
        _make_known(context, plan.teacher, plan.then_teacher)
    title = f"{student.name} plans to learn {skill.name}"
    context.title = title_for(context, student, title)


def _find_its_places(
    context: ActionContext, action: SetPlan, plan: Plan, earlier: Plan | None
) -> Plan:
    """Give the plan a place in every week, and return it as it then is."""
    game = context.game
    student = plan.character
    before = game.with_only(game.records()) if action.take_turns else None
    weeks = weeks_that_differ(game)
    held = {student: capacity.claims_of(game, student, weeks)}
    game.put(plan)
    clash = capacity.take_places(context, {student: weeks}, held, action, for_good=True)
    if clash and action.take_turns and before:
        turns.share(context, clash, action.take_turns, earlier)
        clash = _clash_after_sharing(game, before)
    if clash:
        sharing = [] if action.take_turns else turns.remedies_for(game, clash)
        raise capacity.no_place(context, clash, action, clash.field, sharing)
    return game.plans[plan.id]


def _clash_after_sharing(game: Game, before: Game) -> capacity.Clash | None:
    """New turns move plans into other weeks, where something else may be full."""
    weeks = weeks_that_differ(game)
    holders = capacity.Holders(game)
    for plan in in_order(game, game.plans.values()):
        if plan == before.plans.get(plan.id):
            continue
        held = capacity.claims_of(before, plan.character, weeks)
        for clash in capacity.clashes(holders, plan.character, weeks, held):
            return clash
    return None


def _refuse_what_only_the_gm_may_do(context: ActionContext, action: SetPlan) -> None:
    if context.viewer.gm:
        return
    capacity.refuse_players_making_room(context, action)
    if action.take_turns:
        raise Forbidden("Only the GM can make room with a teacher or a source.")
    if action.make_known:
        raise Forbidden("Only the GM can make a teacher known.")


def title_for(context: ActionContext, student: Character, title: str) -> str:
    """The title names the plan only if all who can read it may know of the plan.

    Whoever reads any of the entries reads the title.
    """
    if student.npc or not context.game.rules.options.party_sheets:
        for entry in context.entries:
            if entry.character != student.id and not entry.secret:
                return "Plans change"
    return title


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
    refuse_without_teachers(game)
    student = context.own(action.character)
    skill = game.named(Skill, action.skill)
    plan = skill and game.plan(student.id, skill.id)
    if not (skill and plan):
        raise Refusal(f"{student.name} has no plan for {action.skill}.", "skill")
    game.drop(plan)
    tell(context, plan, "The plan ends.")
    turns.reclaim(context, plan)
    title = f"{student.name} ends the plan for {skill.name}"
    context.title = title_for(context, student, title)


def refuse_without_teachers(game: Game) -> None:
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
        chosen["teacher"] = teacher_called(context, name, "teacher", student, pool)
    if name := action.source:
        chosen["source"] = source_called(context, name, "source", pool)
    if name := action.then_teacher:
        chosen["then_teacher"] = teacher_called(
            context, name, "then_teacher", student, later
        )
    if name := action.then_source:
        chosen["then_source"] = source_called(context, name, "then_source", later)
    return chosen


def teacher_called(
    context: ActionContext, name: str, field: str, student: Character, pool: Pool
) -> Character:
    game = context.game
    teacher = context.in_play(name, field)
    if teacher.id == student.id:
        raise Refusal(f"{student.name} cannot be their own teacher.", field)
    open_sheet = context.viewer.reads(game, teacher)
    if not (open_sheet or already_uses(game, pool, teacher.id)):
        closed = f"{teacher.name}’s sheet is closed to you."
        raise Refusal(f"{closed} Ask the GM to arrange these lessons.", field)
    if problem := teacher_problem(game, teacher, pool):
        raise Refusal(problem, field)
    return teacher


def source_called(context: ActionContext, name: str, field: str, pool: Pool) -> Source:
    source = context.source(name, field)
    if problem := source_problem(context.game, source, pool):
        raise Refusal(problem, field)
    return source


def already_uses(game: Game, pool: Pool, means: str) -> bool:
    """Whether the student has this teacher or source for the skill in any week."""
    plans = game.every_plan_of(pool.character)
    return any(plan.skill == pool.skill and plan.uses(means) for plan in plans)
