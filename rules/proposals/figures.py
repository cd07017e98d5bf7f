"""What the forecasts say of a goal, as the weeks are planned and scheduled."""

from functools import lru_cache
from random import Random
from typing import NamedTuple

from rules.basics.recording_dice import RecordingDice
from rules.odds.chances import Effort, TooLarge, Walk, chance_that, first_to_reach
from rules.odds.course import Course, course_about, course_of
from rules.odds.forecast import RUNS
from rules.odds.links import Thread, Undertaking
from rules.odds.states import State
from rules.proposals.goals import Goal
from rules.state.game import Game


class Figures(NamedTuple):
    # The chance of having reached the goal as each week ends.
    chances: tuple[float, ...]
    first_week: int
    # From a few seeded runs, because the weeks can go too many ways to follow.
    estimated: bool = False

    @property
    def chance(self) -> float:
        return self.chances[-1]

    @property
    def likely_week(self) -> int | None:
        """The first week by whose end it is as likely reached as not."""
        index = first_to_reach(self.chances, 0.5)
        if index is None:
            return None
        return self.first_week + index

    @property
    def weeks_short(self) -> float:
        """The expected number of weeks that end short of the goal."""
        return sum(1 - chance for chance in self.chances)


class Forecast(NamedTuple):
    """The question of when a level, or so much progress on a project, is reached."""

    course: Course
    needed: int
    is_a_project: bool
    weeks: range

    @classmethod
    def of(cls, game: Game, goal: Goal, weeks: range) -> "Forecast":
        if goal.project:
            about = Undertaking(goal.project)
            course = course_about(game, goal.character, len(weeks), about)
            return cls(course, game.projects[goal.project].needed, True, weeks)
        course = course_of(game, Thread(goal.character, goal.skill), len(weeks))
        return cls(course, goal.level, False, weeks)

    def has_reached(self, state: State) -> bool:
        if self.is_a_project:
            return state.progress[0] >= self.needed
        return state.level >= self.needed


@lru_cache(maxsize=512)
def exactly(forecast: Forecast, allowance: int, *, can_fall: bool) -> Figures | None:
    """Return None if that would take more than so many plays of a week."""
    steps = forecast.course.steps(Effort(allowance))

    def step(state: State) -> dict[State, float]:
        # What follows the goal can go very many ways, and matters only if it is lost.
        if forecast.has_reached(state) and not can_fall:
            return {state: 1.0}
        return steps.step(state)

    walk = Walk(forecast.course.start, step, steps.takes)
    chances = []
    try:
        for _ in forecast.weeks:
            walk.pass_week()
            chances.append(chance_that(walk.standing(), forecast.has_reached))
    except TooLarge:
        return None
    return Figures(tuple(chances), forecast.weeks.start)


@lru_cache(maxsize=512)
def roughly(forecast: Forecast) -> Figures:
    taken = [_weeks_taken(forecast, seed) for seed in range(RUNS)]
    chances = []
    for passed in range(1, len(forecast.weeks) + 1):
        chances.append(sum(weeks <= passed for weeks in taken) / RUNS)
    return Figures(tuple(chances), forecast.weeks.start, estimated=True)


def _weeks_taken(forecast: Forecast, seed: int) -> int:
    """Return how long one run takes, or one more week than there are."""
    weeks = len(forecast.weeks)
    played = forecast.course.played_once(RecordingDice(Random(seed)), weeks)
    for passed, week in enumerate(played, start=1):
        if forecast.has_reached(week.state):
            return passed
    return weeks + 1
