"""A plan, a step at a time. A step is any weeks that only bank time, and the week that follows them."""

from functools import lru_cache
from typing import NamedTuple

from rules.odds.branching import Ways, every_way
from rules.odds.chances import Effort, chance_that
from rules.odds.sandbox import Sandbox
from rules.odds.states import NO_PLAN, State

# In weeks: how far to look for a plan's next attempt.
LOOK_AHEAD = 104


class Attempt(NamedTuple):
    """A plan's next try at a gain: the week of the plan in which it comes, and its chance."""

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
    """The steps of a setting that one question has asked about."""

    def __init__(self, sandbox: Sandbox, effort: Effort | None = None) -> None:
        self.sandbox, self.effort = sandbox, effort or Effort()
        self._ways: dict[State, Ways[State]] = {}

    def ways(self, state: State) -> Ways[State]:
        if (ways := self._ways.get(state)) is None:
            ways = (
                Ways({state: 1.0}, 1, False, 0)
                if state.stage == NO_PLAN
                else _step(self.sandbox, state)
            )
            self.effort.spend(ways.paths)
            self._ways[state] = ways
        return ways

    def step(self, state: State) -> dict[State, float]:
        return self.ways(state).chances

    def takes(self, state: State) -> int:
        """The weeks in the step from this state."""
        return 1 + self.sandbox.rules.bank_ahead(self.sandbox.pool(state))[0]

    def attempt(self, state: State) -> Attempt:
        """Passes over the weeks that only bank time or sit out."""
        week = 0
        while (week := week + self.takes(state)) <= LOOK_AHEAD:
            ways = self.ways(state)
            chance = chance_that(ways.chances, state.is_behind)
            if chance or ways.rolled or state.stage == NO_PLAN:
                return Attempt(week, chance)
            (state,) = ways.chances
        return Attempt(None, 0.0)


@lru_cache(maxsize=16_000)
def _step(sandbox: Sandbox, state: State) -> Ways[State]:
    with sandbox.in_state(state, bank_ahead=True) as game:
        return every_way(game, sandbox.pass_week)
