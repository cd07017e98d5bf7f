"""A plan, a step at a time.

A step is any weeks that only bank time, and the week that follows them.
"""

from functools import lru_cache
from typing import NamedTuple

from rules.basics.wording import key
from rules.odds.branching import Endings, every_way
from rules.odds.chances import Effort, chance_that
from rules.odds.sandbox import Sandbox
from rules.odds.states import NO_PLAN, State

# In weeks: how far to look for a plan's next attempt.
LOOK_AHEAD = 104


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

    def __init__(self, sandbox: Sandbox, effort: Effort | None = None) -> None:
        self.sandbox = sandbox
        self.effort = effort or Effort()
        self._endings: dict[State, Endings[State]] = {}

    def endings(self, state: State) -> Endings[State]:
        endings = self._endings.get(state)
        if endings is None:
            endings = _step(self.sandbox, state)
            self.effort.spend(endings.paths)
            self._endings[state] = endings
        return endings

    def step(self, state: State) -> dict[State, float]:
        return self.endings(state).chances

    def takes(self, state: State) -> int:
        """The weeks in the step from this state."""
        banked, _ = self.sandbox.banked_ahead(state)
        return banked + 1

    def attempt(self, state: State) -> Attempt:
        """The next attempt, after any weeks that only bank time or sit out."""
        student = key(self.sandbox.student.name)
        week = self.takes(state)
        while week <= LOOK_AHEAD:
            endings = self.endings(state)
            chance = chance_that(endings.chances, state.is_behind)
            if chance or student in endings.rollers or state.stage == NO_PLAN:
                return Attempt(week, chance)
            # Only a classmate's dice can give such a week more than one ending.
            state = max(endings.chances, key=endings.chances.__getitem__)
            week += self.takes(state)
        return Attempt(None, 0.0)


@lru_cache(maxsize=16_000)
def _step(sandbox: Sandbox, state: State) -> Endings[State]:
    if state.stage == NO_PLAN:
        return Endings({state: 1.0})
    with sandbox.in_state(state, bank_ahead=True) as game:
        return every_way(game, sandbox.pass_week)
