"""The weeks between a student and a goal: a map of every state on the way, and the quickest choice in each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from operator import mul
from typing import NamedTuple

from rules.basics import limits
from rules.odds.chances import NEGLIGIBLE, TooLarge, Walk, first_to_reach, solve, tidy
from rules.odds.plan_steps import PlanSteps
from rules.odds.states import Stage, State

Moves = Callable[[State], Mapping[Stage, Mapping[State, float]]]
Row = Mapping[int, float]

# The cost, in weeks, of never arriving: so the surest way comes first, and the quickest of those.
NEVER = 1e9
ARRIVED, STUCK = -1, -2
# Any more weeks than this are given as this.
LONGEST = 1e6
# A few rounds settle any real question. The limit is for weeks so many that rounding could keep choices swapping.
MOST_ROUNDS = 30


class Journey(NamedTuple):
    """`weeks`, and the 80% range from `low` to `high`, suppose that the goal is reached. None is beyond the chart."""

    chance: float
    weeks: float
    low: int | None
    high: int | None
    # The chance of having arrived after 0, 1, 2… weeks.
    by_week: list[float]

    @property
    def endless(self) -> bool:
        return self.weeks == LONGEST

    @property
    def certain(self) -> bool:
        """Whether it is sure to end in one particular week."""
        return set(self.by_week) <= {0, 1} and self.by_week[-1] == 1


@dataclass
class Map:
    """States in rising order of level, and for each the chances of where each choice leads in a step."""

    start: State
    goal: int
    moves: dict[State, Mapping[Stage, Mapping[State, float]]]
    # The weeks in a state's step, whatever is chosen.
    takes: Callable[[State], int]

    @classmethod
    def towards(
        cls, goal: int, start: State, moves: Moves, takes: Callable[[State], int]
    ) -> "Map":
        """Lower levels are mapped first, so when the allowance runs out the map is whole as far as a nearer goal."""
        found = cls(start, goal, {}, takes)
        order = count()
        waiting, seen = [(start.level, start.xp, next(order), start)], {start}
        while waiting and waiting[0][0] < goal:
            state = heappop(waiting)[-1]
            try:
                found.moves[state] = moves(state)
            except TooLarge:
                found.goal = max(state.level, start.level)
                break
            for after in (
                after for chances in found.moves[state].values() for after in chances
            ):
                if after not in seen:
                    seen.add(after)
                    heappush(waiting, (after.level, after.xp, next(order), after))
        return found

    @classmethod
    def along(cls, course: PlanSteps, start: State, goal: int) -> "Map":
        """With no choice to make."""
        return cls.towards(
            goal, start, lambda state: {start.stage: course.step(state)}, course.takes
        )

    @property
    def highest(self) -> int:
        return max((state.level for state in self.moves), default=self.start.level)


class Solved:
    """The least expected weeks from every state that can reach the goal, by policy iteration."""

    def __init__(self, found: Map) -> None:
        way_on = _ways_on(found)
        self.states = sorted(way_on, key=lambda state: (state.level, state.xp))
        indexes = {state: index for index, state in enumerate(self.states)}

        def row(chances: Mapping[State, float]) -> Row:
            merged: dict[int, float] = {}
            for after, chance in chances.items():
                index = (
                    ARRIVED if after.level >= found.goal else indexes.get(after, STUCK)
                )
                merged[index] = merged.get(index, 0.0) + chance
            return merged

        self.start = (
            ARRIVED if found.start.level >= found.goal else indexes.get(found.start)
        )
        self.rows = [
            {stage: row(chances) for stage, chances in found.moves[each].items()}
            for each in self.states
        ]
        self.takes = [found.takes(state) for state in self.states]
        self.choices = [way_on[state] for state in self.states]
        for _ in range(MOST_ROUNDS):
            rows = self.chosen
            self.weeks = solve(
                rows, [self._cost(index, row) for index, row in enumerate(rows)]
            )
            better = [self._best(index) for index in range(len(self.states))]
            if better == self.choices:
                break
            self.choices = better

    @property
    def chosen(self) -> list[Row]:
        return [
            rows[choice] for rows, choice in zip(self.rows, self.choices, strict=True)
        ]

    def _cost(self, index: int, row: Row) -> float:
        return self.takes[index] + NEVER * row.get(STUCK, 0.0)

    def regret(self, index: int, stage: Stage) -> float:
        """The weeks lost by making this choice for one step. Differences within rounding are none."""
        if (row := self.rows[index].get(stage)) is None:
            return NEVER
        ahead = sum(
            chance * self.weeks[other] for other, chance in row.items() if other >= 0
        )
        lost = self._cost(index, row) + ahead - self.weeks[index]
        return lost if abs(lost) > 1e-11 * (1 + self.weeks[index]) else 0.0

    def _best(self, index: int) -> Stage:
        if len(self.rows[index]) == 1:
            return self.choices[index]
        return min(
            [self.choices[index], *self.rows[index]],
            key=lambda stage: self.regret(index, stage),
        )

    def journey(self) -> Journey | None:
        if self.start is None:
            return None
        if self.start == ARRIVED:
            return Journey(1.0, 0.0, 0, 0, [1.0])
        rows = self.chosen
        arrives = solve(rows, [row.get(ARRIVED, 0.0) for row in rows])
        if not arrives[self.start] > NEGLIGIBLE:
            return None
        chance = arrives[self.start] if any(STUCK in row for row in rows) else 1.0
        weeks = (
            solve(rows, list(map(mul, self.takes, arrives)))[self.start]
            / arrives[self.start]
        )
        walk = Walk(
            self.start,
            lambda at: rows[at] if at >= 0 else {},
            lambda at: self.takes[at] if at >= 0 else 1,
        )
        by_week = [0.0]
        while len(by_week) <= limits.WEEKS_IN_A_RUN and by_week[-1] < 0.99 * chance:
            by_week.append(tidy(by_week[-1] + walk.pass_week().get(ARRIVED, 0.0)))
        low, high = (
            first_to_reach((each / chance for each in by_week), share)
            for share in (0.1, 0.9)
        )
        return Journey(
            tidy(chance), weeks if weeks < LONGEST else LONGEST, low, high, by_week
        )


def _ways_on(found: Map) -> dict[State, Stage]:
    """For each state that can reach the goal, a choice that may bring it nearer."""
    leading_to: dict[State | None, list[tuple[State, Stage]]] = {}
    for state, moves in found.moves.items():
        for stage, chances in moves.items() if state.level < found.goal else ():
            for after in chances:
                leading_to.setdefault(
                    None if after.level >= found.goal else after, []
                ).append((state, stage))
    way_on: dict[State, Stage] = {}
    nearest: list[State | None] = [None]
    for reached in nearest:
        for state, stage in leading_to.get(reached, ()):
            if state not in way_on:
                way_on[state] = stage
                nearest.append(state)
    return way_on
