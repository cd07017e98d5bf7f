"""Taking out of a schedule whatever is certain to bring nothing by its week."""

from contextlib import suppress
from functools import lru_cache

from rules.downtime import running_plans
from rules.odds.chances import Effort, TooLarge, Walk
from rules.odds.course import Course, course_of
from rules.odds.links import Thread
from rules.proposals.booking import Weeks
from rules.state.game import Game
from rules.state.records import Pool, Task


def without_waste(game: Game, booked: Weeks, weeks: range, allowance: int) -> Weeks:
    """`game` has these weeks booked. Those too far off to follow are left alone."""
    threads: set[tuple[str, str]] = set()
    for character, own in booked.items():
        for tasks in own.values():
            threads.update((character, task.skill) for task in tasks if task.skill)
    ahead: dict[tuple[str, str, int], list[Pool]] = {}
    for character, skill in threads:
        course = course_of(game, Thread(character, skill), len(weeks))
        possible = _pools_ahead(course, len(weeks), allowance // len(threads))
        for week, pools in zip(weeks, possible, strict=False):
            ahead[character, skill, week] = pools

    kept: Weeks = {character: {} for character in booked}
    for character, own in booked.items():
        for week, tasks in own.items():
            kept[character][week] = []
            for task in tasks:
                pools = ahead.get((character, task.skill, week), [])
                if left := _of_any_use(game, character, task, pools):
                    kept[character][week].append(left)
    return kept


@lru_cache(maxsize=64)
def _pools_ahead(course: Course, weeks: int, allowance: int) -> list[list[Pool]]:
    """Return each way that the pool can stand as each week begins, as far as known."""
    steps = course.steps(Effort(allowance))
    walk = Walk(course.start, steps.step, steps.takes)
    ahead = [[course.sandbox.pool(course.start)]]
    with suppress(TooLarge):
        while len(ahead) < weeks:
            walk.pass_week()
            ahead.append([course.sandbox.pool(state) for state in walk.standing()])
    return ahead


def _of_any_use(
    game: Game, character: str, task: Task, pools: list[Pool]
) -> Task | None:
    """Return the part of the task that is of use to at least one of the pools."""
    if not pools:
        return task
    plan = task.as_plan_of(character)
    teacher = source = ""
    for pool in pools:
        left = running_plans.of_use(game, plan, pool)
        teacher = teacher or left.teacher
        source = source or left.source
        if (teacher, source) == (task.teacher, task.source):
            break
    if not (teacher or source):
        return None
    return task._replace(teacher=teacher, source=source)
