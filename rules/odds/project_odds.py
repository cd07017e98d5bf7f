"""How a project is likely to go."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from rules.basics.refusals import Refusal
from rules.downtime.projects import weeks_work
from rules.odds.branching import every_way
from rules.odds.chances import Effort, TooLarge, Walk, by, chance_that, quantile
from rules.odds.course import Course, course_about
from rules.odds.links import Undertaking
from rules.odds.outlook import ALLOWANCE
from rules.state.game import Game
from rules.state.records import Project


class Progress(NamedTuple):
    """The end of a week: the median progress, and the chance of being finished."""

    progress: int
    chance_done: float


def weekly_chance(game: Game, project: Project) -> float:
    """The chance that a week's work adds anything."""
    try:
        endings = every_way(game, lambda context: weeks_work(context, project).points)
    except Refusal:
        return 0.0
    return chance_that(endings.chances, bool)


def project_outlook(game: Game, project: Project, weeks: int) -> list[Progress]:
    """Fewer weeks than were asked for, if they can go too many ways to follow."""
    if project.done:
        return [Progress(project.progress, 1.0)] * weeks
    course = course_about(game, project.character, weeks, Undertaking(project.id))
    return _project_outlook(course, project.needed, weeks)


@lru_cache(maxsize=512)
def _project_outlook(course: Course, needed: int, weeks: int) -> list[Progress]:
    steps = course.steps(Effort(ALLOWANCE))
    walk = Walk(course.start, steps.step, steps.takes)
    found = []
    with suppress(TooLarge):
        for _ in range(weeks):
            walk.pass_week()
            progress = by(walk.standing(), lambda state: state.progress[0])
            chance_done = chance_that(progress, lambda points: points >= needed)
            found.append(Progress(quantile(progress, 0.5), chance_done))
    return found
