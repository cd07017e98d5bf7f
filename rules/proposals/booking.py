"""From the goals' choices to each person's weeks, and the action that books them."""

from typing import Any

from rules.downtime import running_plans
from rules.downtime.agenda import agenda_of, is_away, standing_projects
from rules.proposals.improve import Schedule
from rules.proposals.room import Room
from rules.proposals.tracks import Track
from rules.state.game import Game
from rules.state.records import Pool, Task

# By character and then week, what they do. A week away is left out.
Weeks = dict[str, dict[int, list[Task]]]


def weeks_of(game: Game, schedule: Schedule, room: Room, weeks: range) -> Weeks:
    """Return the work on the goals, and what else they do now if there is room."""
    found: Weeks = {}
    # The character, the week and the subject, wherever a goal is still being followed.
    pursued: set[tuple[str, int, str]] = set()
    # By character and skill, the least that a goal leaves them with once it is reached.
    at_goal: dict[tuple[str, str], Pool] = {}
    for track, choices in schedule.items():
        character = track.goal.character
        own = found.setdefault(character, {})
        if skill := track.goal.skill:
            pool = game.pool(character, skill)
            at_goal[character, skill] = pool.but(level=track.goal.level)
        points = track.points(choices)
        for week, choice, point in zip(weeks, choices, points, strict=False):
            if is_away(game, character, week):
                continue
            tasks = own.setdefault(week, [])
            if choice:
                tasks.append(_as_booked(game, track, track.tasks[choice]))
            if choice or point.chances or track.goal.project:
                pursued.add((character, week, track.goal.subject))

    for week in weeks:
        for character, own in found.items():
            for task in _present_tasks(game, character, week, at_goal):
                if (character, week, task.skill or task.project) in pursued:
                    continue
                need = room.need(character, task, week)
                if need and room.fits(need):
                    room.take(need)
                    own[week].append(task)
    return found


def _as_booked(game: Game, track: Track, task: Task) -> Task:
    """Learning goes on past the goal, unless that has a cost or a plan said to stop."""
    goal = track.goal
    if goal.project:
        return task
    has_a_fee = any(game.means(id).fee for id in (task.teacher, task.source) if id)
    plan = game.plan(goal.character, goal.skill)
    was_to_stop = plan is not None and plan.until is not None
    if has_a_fee or was_to_stop or track.chain.can_fall:
        return task._replace(until=goal.level)
    return task


def _present_tasks(
    game: Game, character: str, week: int, at_goal: dict[tuple[str, str], Pool]
) -> list[Task]:
    """What they would do in this week as things stand, if it could be scheduled."""
    agenda = agenda_of(game, character, week)
    tasks = []
    for planned in agenda.plans:
        plan = running_plans.of_use(game, planned)
        plan = running_plans.of_use(game, plan, at_goal.get((character, plan.skill)))
        if plan.teacher or plan.source:
            tasks.append(plan.task)
    return tasks + [Task(project=project.id) for project in agenda.projects]


def action_for(game: Game, weeks: Weeks) -> dict[str, Any] | None:
    """Return the fields of the `schedule_many` that books these weeks, if any."""
    schedules = []
    for character, own in weeks.items():
        alike: dict[tuple[Task, ...], list[int]] = {}
        for week, tasks in own.items():
            alike.setdefault(tuple(sorted(tasks, key=str)), []).append(week)
        for work, numbers in alike.items():
            line = {"character": game.characters[character].name, "weeks": numbers}
            schedules.append(line | _what_they_do(game, character, work))
    if not schedules:
        return None
    return {"kind": "schedule_many", "schedules": schedules}


def _what_they_do(game: Game, character: str, work: tuple[Task, ...]) -> dict[str, Any]:
    if work:
        return {"plans": [_by_name(game, task) for task in work]}
    if game.plans_of(character) or standing_projects(game, character):
        return {"plans": [], "idle": True}
    return {"plans": None}


def _by_name(game: Game, task: Task) -> dict[str, Any]:
    if task.project:
        return {"project": game.projects[task.project].name}
    fields = task.stored() | {"skill": game.skills[task.skill].name}
    for half in ("teacher", "source"):
        if half in fields:
            fields[half] = game.means(fields[half]).name
    return fields
