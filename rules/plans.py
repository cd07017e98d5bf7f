"""Downtime plans: making one, and how it moves on or ends by itself."""

from collections.abc import Iterable
from dataclasses import replace

from rules.actions import EndPlan, SetPlan
from rules.differences import plan_in_words
from rules.game import Game
from rules.places import displaced, find_room, keep_to_own_capacity
from rules.refusals import Forbidden, Refusal
from rules.scene import Scene
from rules.sheets import Character, Plan, Pool, Skill, Source
from rules.words import key


def set_plan(scene: Scene, action: SetPlan) -> None:
    game = scene.game
    _refuse_without_downtime(game)
    student = scene.own(action.character)
    if (action.displace or action.add_place) and not scene.viewer.gm:
        raise Forbidden("Only the GM can make room with a teacher or a source.")
    if not (action.teacher or action.source):
        raise Refusal("A plan needs a teacher, a source or both.", "teacher")
    skill = scene.skill(action.skill)
    pool = game.pool(student.id, skill.id)
    if action.until is not None and action.until <= pool.level:
        raise Refusal(f"{student.name} is already at {game.rules.words.level} {pool.level}.", "until")
    later = pool if action.until is None else Pool(student.id, skill.id, action.until)
    means: dict[str, Character | Source | None] = {
        "teacher": _teacher(scene, action, "teacher", student, pool),
        "source": _source(scene, action, "source", pool),
        "then_teacher": _teacher(scene, action, "then_teacher", student, later),
        "then_source": _source(scene, action, "then_source", later),
    }
    scene.usable_skill(action.skill)
    chosen = {field: each for field, each in means.items() if each}
    plan = Plan(student.id, skill.id, until=action.until, **{field: each.id for field, each in chosen.items()})
    keep_to_own_capacity(scene, student, plan)
    for field, each in chosen.items():
        _take_place(scene, action, field, each, plan)
    game.put(plan)
    scene.title = f"{student.name}'s plan for {skill.name}"
    _note(scene, plan, f"Plan: {plan_in_words(game, plan)}.")
    make_means_known(scene, plan)
    # Whoever reads any of the entries reads the title, and they may not be allowed to know of this plan.
    closed = student.npc or not game.rules.options.party_sheets
    if closed and any(entry.character != student.id and not entry.secret for entry in scene.entries):
        scene.title = "Plans change"


def make_means_known(scene: Scene, plan: Plan) -> None:
    """A player character's teachers and sources are no secret."""
    game = scene.game
    if game.characters[plan.character].npc:
        return
    for id in dict.fromkeys(plan.means):
        means = game.characters.get(id) or game.sources.get(id)
        if means and not means.known:
            game.put(replace(means, known=True))
            scene.note("known", f"The party now knows of {means.name}.")


def end_plan(scene: Scene, action: EndPlan) -> None:
    game = scene.game
    _refuse_without_downtime(game)
    student = scene.own(action.character)
    skill = game.named(Skill, action.skill)
    plan = skill and game.plan(student.id, skill.id)
    if not (skill and plan):
        raise Refusal(f"{student.name} has no plan for {action.skill}.", "skill")
    game.drop(plan)
    scene.title = f"{student.name} ends the plan for {skill.name}"
    _note(scene, plan, "The plan ends.")


def _refuse_without_downtime(game: Game) -> None:
    if not game.rules.has_teachers:
        raise Refusal(f"{game.rules.title} has no teachers, sources or plans.")


def _teacher(scene: Scene, action: SetPlan, field: str, student: Character, pool: Pool) -> Character | None:
    if not (name := getattr(action, field)):
        return None
    teacher = scene.in_play(name, field)
    if teacher.id == student.id:
        raise Refusal(f"{student.name} cannot be their own teacher.", field)
    if not scene.viewer.reads(scene.game, teacher) and not _current(scene.game, pool).uses(teacher.id):
        raise Refusal(f"{teacher.name}'s sheet is closed to you. Ask the GM to arrange these lessons.", field)
    if problem := teacher_problem(scene.game, teacher, pool) or scene.game.rules.plan_problem(scene, student, teacher):
        raise Refusal(problem, field)
    return teacher


def _current(game: Game, pool: Pool) -> Plan:
    return game.plan(pool.character, pool.skill) or Plan(pool.character, pool.skill)


def _source(scene: Scene, action: SetPlan, field: str, pool: Pool) -> Source | None:
    if not (name := getattr(action, field)):
        return None
    source = scene.source(name, field)
    if problem := source_problem(scene.game, source, pool):
        raise Refusal(problem, field)
    return source


def teacher_problem(game: Game, teacher: Character, pool: Pool) -> str:
    """Why this teacher is no use to a student with this pool."""
    if not teacher.active:
        return f"{teacher.name} is {teacher.status}."
    level = game.pool(teacher.id, pool.skill).level
    return game.rules.teacher_problem(teacher, level, game.characters[pool.character], pool)


def source_problem(game: Game, source: Source, pool: Pool) -> str:
    if not game.rules.has_sources:
        return "Nothing is learned from sources under these rules."
    if source.retired:
        return f"{source.name} is retired."
    if source.skill != pool.skill:
        return f"{source.name} is about another {game.rules.words.skill}."
    return game.rules.study_problem(pool)


def _take_place(scene: Scene, action: SetPlan, field: str, means: Character | Source, plan: Plan) -> None:
    """A follow-up holds its place from the start, so that a long run never stops for a clash."""
    game = scene.game
    means = game.characters.get(means.id) or game.sources[means.id]
    holders = in_order(game, (each for each in game.plans.values() if each.uses(means.id) and each.id != plan.id))
    for holder in displaced(game, action, means, holders):
        holders.remove(holder)
        _lose(scene, holder, means.id, f"The place with {means.name} goes to somebody else.")
    find_room(scene, action, field, means, holders)


def in_order(game: Game, plans: Iterable[Plan]) -> list[Plan]:
    return sorted(
        plans, key=lambda plan: (key(game.characters[plan.character].name), key(game.skills[plan.skill].name))
    )


def review(scene: Scene, plan: Plan) -> bool:
    """Let go of what can teach no more, and start the follow-up when it is due. True if the plan ended."""
    game = scene.game
    pool = game.pool(plan.character, plan.skill)
    if plan.until is not None and pool.level >= plan.until:
        reached = f"Reached {game.rules.words.level} {plan.until}."
        return _move_on(scene, replace(plan, teacher="", source=""), reached)
    problems = {}
    if plan.teacher and (problem := teacher_problem(game, game.characters[plan.teacher], pool)):
        problems[plan.teacher] = problem
    if plan.source and (problem := source_problem(game, game.sources[plan.source], pool)):
        problems[plan.source] = problem
    if not problems:
        return False
    teacher, source = ("" if id in problems else id for id in (plan.teacher, plan.source))
    return _move_on(scene, replace(plan, teacher=teacher, source=source), " ".join(dict.fromkeys(problems.values())))


def withdraw(scene: Scene, id: str, why: str) -> None:
    """A character, skill or source leaves play, and with it every plan that needs it."""
    game = scene.game
    needing = (plan for plan in game.plans.values() if id in (plan.character, plan.skill) or plan.uses(id))
    for plan in in_order(game, needing):
        if id in (plan.character, plan.skill):
            game.drop(plan)
            _note(scene, plan, f"{why} The plan ends.")
        else:
            _lose(scene, plan, id, why)


def _lose(scene: Scene, plan: Plan, lost: str, why: str) -> None:
    teacher, source, then_teacher, then_source = ("" if id == lost else id for id in plan.means)
    _move_on(scene, Plan(plan.character, plan.skill, teacher, source, plan.until, then_teacher, then_source), why)


def _move_on(scene: Scene, plan: Plan, why: str) -> bool:
    game = scene.game
    if not (plan.teacher or plan.source):
        plan = Plan(plan.character, plan.skill, plan.then_teacher, plan.then_source)
    if not (plan.teacher or plan.source):
        game.drop(plan)
        _note(scene, plan, f"{why} The plan ends.")
        return True
    game.put(plan)
    _note(scene, plan, f"{why} The plan is now {plan_in_words(game, plan)}.")
    return review(scene, plan)


def _note(scene: Scene, plan: Plan, text: str) -> None:
    student = scene.game.characters[plan.character]
    scene.note("plan", text, student, scene.game.skills[plan.skill], secret=student.npc)
