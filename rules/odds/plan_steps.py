"""A plan, a step at a time.

A step is any weeks that only bank time, and the week that follows them.
"""

from functools import lru_cache
from operator import add, sub
from typing import NamedTuple

from rules.basics.wording import key
from rules.odds.branching import Endings, every_way
from rules.odds.chances import Effort, chance_that
from rules.odds.sandbox import Sandbox
from rules.odds.states import NO_PLAN, State
from rules.odds.timetable import USUAL_WEEKS, Duty, Timetable

# In weeks: how far to look for a plan's next attempt.
LOOK_AHEAD = 104
# The share of a play that it costs to use one again for another week.
REUSE = 0.1


class Attempt(NamedTuple):
    """A plan's next try at a gain: the week of the plan that has it, and its chance."""

    # None if it is further off than LOOK_AHEAD.
    week: int | None
    chance: float

    @property
    def pace(self) -> float:
        return self.chance / (self.week or 1)

    @property
    def hopeless(self) -> bool:
        return bool(self.week and not self.chance)


class PlanSteps:
    """The steps in one sandbox that one question has asked about."""

    def __init__(
        self,
        sandbox: Sandbox,
        effort: Effort | None = None,
        timetable: Timetable = USUAL_WEEKS,
        unscheduled: Sandbox | None = None,
    ) -> None:
        self.sandbox = sandbox
        self._unscheduled = unscheduled or sandbox
        self.effort = effort or Effort()
        self.timetable = timetable
        self._endings: dict[tuple[State, Duty | None], Endings[State]] = {}

    def endings(self, state: State) -> Endings[State]:
        if not (self.timetable.duties or state.purses):
            return self._played(state, None)
        # One play serves every week with this duty, and every purse that is ample.
        purses = tuple(map(_enough, state.purses, self.sandbox.purses.values()))
        spare = tuple(map(sub, state.purses, purses))
        played = self._played(state.at(0, purses), self.timetable.duty(state.beat))
        self.effort.spend(REUSE)
        beat = self.timetable.after(state.beat)
        chances = {}
        for after, chance in played.chances.items():
            chances[after.at(beat, tuple(map(add, after.purses, spare)))] = chance
        return played._replace(chances=chances)

    def _played(self, state: State, duty: Duty | None) -> Endings[State]:
        endings = self._endings.get((state, duty))
        if endings is None:
            sandbox = self._unscheduled
            if duty and duty.booked:
                sandbox = self.sandbox
            endings = _step(sandbox, state, duty)
            self.effort.spend(endings.paths)
            self._endings[state, duty] = endings
        return endings

    def step(self, state: State) -> dict[State, float]:
        return self.endings(state).chances

    def takes(self, state: State) -> int:
        """The weeks in the step from this state."""
        if self.timetable.duty(state.beat):
            return 1
        banked, _ = self.sandbox.banked_ahead(state)
        return banked + 1

    def attempt(self, state: State) -> Attempt:
        """The next attempt, after any weeks that only bank time or sit out."""
        own = key(self.sandbox.student.name), key(self.sandbox.skill.name)
        week = self.takes(state)
        while week <= LOOK_AHEAD:
            endings = self.endings(state)
            chance = chance_that(endings.chances, state.is_behind)
            is_over = _is_over(self.sandbox, state, self.timetable.duty(state.beat))
            if chance or own in endings.rolled_for or is_over:
                return Attempt(week, chance)
            # Only other people's dice can give such a week more than one ending.
            state = max(endings.chances, key=endings.chances.__getitem__)
            week += self.takes(state)
        return Attempt(None, 0.0)


def _enough(purse: int, ample: int | None) -> int:
    if ample is None:
        return purse
    return min(purse, ample)


def _is_over(sandbox: Sandbox, state: State, duty: Duty | None) -> bool:
    return state.stage == NO_PLAN and duty is None and not sandbox.projects


@lru_cache(maxsize=16_000)
def _step(sandbox: Sandbox, state: State, duty: Duty | None) -> Endings[State]:
    if _is_over(sandbox, state, duty):
        return Endings({state: 1.0})
    with sandbox.in_state(state, bank_ahead=duty is None) as game:
        sandbox.take_up(game, duty)
        return every_way(game, sandbox.pass_week)
