"""Scheduling particular weeks, and choosing what to do between turns."""

from collections.abc import Sequence
from dataclasses import replace

from rules.basics import limits
from rules.basics.refusals import Refusal, blaming
from rules.basics.wording import count, listing, runs_of
from rules.downtime import bookings, capacity, make_plans
from rules.downtime.agenda import weeks_that_differ
from rules.downtime.projects import project_called
from rules.downtime.running_plans import tell
from rules.engine.actions import (
    AskedTask,
    MakingRoom,
    Schedule,
    ScheduleMany,
    Weeks,
    WhileWaiting,
)
from rules.engine.context import ActionContext
from rules.engine.describe_downtime import plan_in_words, week_in_words
from rules.state.game import Game, by_name
from rules.state.records import Character, Skill, Task

# A title with more characters than this counts its people, and then its weeks.
SHORT_TITLE = 60


def schedule(context: ActionContext, action: Schedule) -> None:
    _schedule(context, [action], action)
    context.title = _title(context, [action])


def schedule_many(context: ActionContext, action: ScheduleMany) -> None:
    _schedule(context, action.schedules, action)
    context.title = _title(context, action.schedules)


def _title(context: ActionContext, lines: Sequence[Weeks]) -> str:
    """Say who and which weeks, unless somebody could read it who may not know that."""
    game = context.game
    ids = {context.own(line.character).id for line in lines}
    people = by_name(game.characters[id] for id in ids)
    weeks: set[int] = set()
    for line in lines:
        weeks.update(line.weeks)
    when = runs_of(game.words.week, weeks)
    how_many = count(len(weeks), game.words.week)

    if len(people) == 1:
        (student,) = people
        title = f"{student.name} plans {when}"
        if len(title) > 2 * limits.NAME_LENGTH:
            title = f"{student.name} plans {how_many}"
        return make_plans.title_for(context, student, title)

    all_in_the_party = all(person.known and not person.npc for person in people)
    if not (all_in_the_party and game.rules.options.party_sheets):
        return f"The coming {game.words.weeks} are planned"
    names = listing(person.name for person in people)
    for who in (names, f"{len(people)} people"):
        title = f"{who} plan {when}"
        if len(title) <= SHORT_TITLE:
            return title
    return f"{len(people)} people plan {how_many}"


def _schedule(context: ActionContext, lines: Sequence[Weeks], room: MakingRoom) -> None:
    game = context.game
    capacity.refuse_players_making_room(context, room)
    what = f"scheduled {game.words.weeks}"
    total = sum(len(line.weeks) for line in lines)
    limits.keep_within(total, limits.SCHEDULED_WEEKS, what, "weeks")
    weeks_of: dict[str, set[int]] = {}
    for line in lines:
        _refuse_out_of_reach(game, line.weeks)
        student = context.own(line.character)
        weeks_of.setdefault(student.id, set()).update(line.weeks)
    held = {id: capacity.claims_of(game, id, weeks) for id, weeks in weeks_of.items()}

    for line in lines:
        _book(context, context.own(line.character), line)
    total = sum(len(booking.weeks) for booking in game.bookings.values())
    limits.keep_within(total, limits.SCHEDULED_WEEKS, what, "weeks")
    changed = {id: sorted(weeks) for id, weeks in weeks_of.items()}
    if clash := capacity.take_places(context, changed, held, room, for_good=False):
        raise capacity.no_place(context, clash, room, "weeks")


def _refuse_out_of_reach(game: Game, weeks: list[int]) -> None:
    words = game.words
    if min(weeks) < game.week:
        passed = f"{words.Week} {min(weeks)} has passed"
        raise Refusal(f"{passed}. It is now {words.week} {game.week}.", "weeks")
    last = game.week + limits.WEEKS_AHEAD - 1
    if max(weeks) > last:
        reach = f"A schedule reaches {count(limits.WEEKS_AHEAD, words.week)} ahead"
        raise Refusal(f"{reach}, to {words.week} {last}.", "weeks")


def _book(context: ActionContext, student: Character, line: Weeks) -> None:
    game = context.game
    if line.plans is None:
        bookings.unbook(game, student.id, line.weeks)
        what = "back to the standing plans"
    else:
        tasks = _tasks(context, student, line.plans)
        away = not (tasks or line.idle)
        bookings.book(game, student.id, line.weeks, tasks, away=away)
        what = week_in_words(game, tasks, away=away)
    weeks = runs_of(game.words.week, line.weeks)
    text = f"{weeks[0].upper()}{weeks[1:]}: {what}."
    context.note("schedule", text, student, secret=student.npc)


def _tasks(
    context: ActionContext, student: Character, asked: list[AskedTask]
) -> list[Task]:
    most = context.game.rules.capacity.plans_per_character
    if len(asked) > most:
        a_week = context.game.words.a_week
        message = f"{student.name} has time for {count(most, 'plan')} in {a_week}."
        raise Refusal(message, "plans")
    tasks = []
    for index, each in enumerate(asked):
        with blaming(f"plans:{index}", "skill"):
            tasks.append(_task(context, student, each))
    if len({task.skill or task.project for task in tasks}) < len(tasks):
        message = "Name each thing once. One plan can have both a teacher and a source."
        raise Refusal(message, "plans")
    return tasks


def _task(context: ActionContext, student: Character, asked: AskedTask) -> Task:
    game = context.game
    if asked.project:
        if asked.skill or asked.teacher or asked.source:
            raise Refusal("A project takes no skill, teacher or source.", "project")
        project = project_called(game, student, asked.project, "project")
        if project.done:
            raise Refusal(f"{project.name} is finished.", "project")
        return Task(project=project.id)

    make_plans.refuse_without_teachers(game)
    if not asked.skill:
        raise Refusal(f"Name a {game.rules.words.skill} or a project.", "skill")
    if not (asked.teacher or asked.source):
        raise Refusal("A plan needs a teacher, a source or both.", "teacher")
    pool = game.pool(student.id, context.skill(asked.skill).id)
    if asked.until is not None and asked.until <= pool.level:
        level = f"{game.rules.words.level} {pool.level}"
        raise Refusal(f"{student.name} is already at {level}.", "until")
    task = Task(pool.skill, until=asked.until)
    if name := asked.teacher:
        teacher = make_plans.teacher_called(context, name, "teacher", student, pool)
        task = task._replace(teacher=teacher.id)
    if name := asked.source:
        source = make_plans.source_called(context, name, "source", pool)
        task = task._replace(source=source.id)
    context.usable_skill(asked.skill)
    make_plans.make_sources_known(context, task.as_plan_of(student.id))
    return task


def while_waiting(context: ActionContext, action: WhileWaiting) -> None:
    game = context.game
    student = context.own(action.character)
    capacity.refuse_players_making_room(context, action)
    skill = game.named(Skill, action.skill)
    plan = skill and game.plan(student.id, skill.id)
    if not plan or plan.turns == 1:
        raise Refusal(f"{student.name} is not taking turns at {action.skill}.", "skill")
    weeks = weeks_that_differ(game)
    held = {student.id: capacity.claims_of(game, student.id, weeks)}
    waiting = {}
    if action.plan:
        with blaming("plan", "skill"):
            waiting = _task(context, student, action.plan).stored()
    plan = replace(plan, waiting=waiting)
    game.put(plan)
    changed = {student.id: weeks}
    if clash := capacity.take_places(context, changed, held, action, for_good=True):
        raise capacity.no_place(context, clash, action, f"plan:{clash.field}")
    tell(context, plan, f"Plan: {plan_in_words(game, plan)}.")
    title = f"{student.name} plans the {context.game.words.weeks} between turns"
    context.title = make_plans.title_for(context, student, title)
