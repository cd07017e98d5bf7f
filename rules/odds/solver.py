"""The weeks to a goal: every state on the way, and the quickest choice in each."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import chain, count
from operator import mul
from typing import NamedTuple

from rules.basics import limits
from rules.odds.chances import (
    NEGLIGIBLE,
    TooLarge,
    Walk,
    by,
    expected,
    first_to_reach,
    solve,
    tidy,
)
from rules.odds.plan_steps import PlanSteps
from rules.odds.states import Stage, State

Moves = Callable[[State], Mapping[Stage, Mapping[State, float]]]
Row = Mapping[int, float]

# The cost in weeks of never arriving. It puts the surest way before the quickest.
NEVER = 1e9
ARRIVED, STUCK = -1, -2
# Any more weeks than this are given as this.
LONGEST = 1e6
# A few rounds settle any real question. With a vast number of weeks, rounding could
# keep two choices swapping for ever.
MOST_ROUNDS = 30


class Journey(NamedTuple):
    """The way to a goal. The weeks and their 80% range suppose that it is reached.

    `low` or `high` is None if it lies beyond the chart.
    """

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
    """States in rising order of level, and where each choice can lead in a step."""

    start: State
    goal: int
    moves: dict[State, Mapping[Stage, Mapping[State, float]]]
    # The weeks in a state's step, whatever is chosen.
    takes: Callable[[State], int]

    @classmethod
    def towards(
        cls, goal: int, start: State, moves: Moves, takes: Callable[[State], int]
    ) -> "Map":
        """Map every state below the goal.

        Lower levels come first. So if the allowance runs out, the map is still whole
        as far as a nearer goal.
        """
        found = cls(start, goal, {}, takes)
        order = count()
        waiting = [(start.level, start.xp, next(order), start)]
        seen = {start}
        while waiting:
            level, _, _, state = heappop(waiting)
            if level >= goal:
                break
            try:
                found.moves[state] = moves(state)
            except TooLarge:
                found.goal = max(level, start.level)
                break
            for after in chain.from_iterable(found.moves[state].values()):
                if after not in seen:
                    seen.add(after)
                    heappush(waiting, (after.level, after.xp, next(order), after))
        return found

    @classmethod
    def along(cls, steps: PlanSteps, start: State, goal: int) -> "Map":
        """The map of one plan, with no choice to make."""

        def moves(state: State) -> dict[Stage, dict[State, float]]:
            return {start.stage: steps.step(state)}

        return cls.towards(goal, start, moves, steps.takes)

    @property
    def highest(self) -> int:
        return max((state.level for state in self.moves), default=self.start.level)


class Solved:
    """The least expected weeks from each state that can reach the goal.

    They are found by policy iteration. States go by their index in `states`.
    """

    def __init__(self, found: Map) -> None:
        way_on = _ways_on(found)
        self.states = sorted(way_on, key=_in_order_of_play)
        indexes = {state: index for index, state in enumerate(self.states)}

        def index_of(state: State) -> int:
            if state.level >= found.goal:
                return ARRIVED
            return indexes.get(state, STUCK)

        self.start = index_of(found.start)
        self.rows: list[dict[Stage, Row]] = []
        for state in self.states:
            moves = found.moves[state]
            self.rows.append({stage: by(moves[stage], index_of) for stage in moves})
        self.takes = list(map(found.takes, self.states))
        self.choices = [way_on[state] for state in self.states]
        self._improve_the_choices()

    def _improve_the_choices(self) -> None:
        every_index = range(len(self.states))
        for _ in range(MOST_ROUNDS):
            rows = self.chosen
            self.weeks = solve(rows, list(map(self._cost, every_index, rows)))
            better = list(map(self._best, every_index))
            if better == self.choices:
                return
            self.choices = better

    @property
    def chosen(self) -> list[Row]:
        return [self.rows[index][choice] for index, choice in enumerate(self.choices)]

    def _cost(self, index: int, row: Row) -> float:
        return self.takes[index] + NEVER * row.get(STUCK, 0.0)

    def regret(self, index: int, stage: Stage) -> float:
        """The weeks lost by making this choice for one step."""
        row = self.rows[index].get(stage)
        if row is None:
            return NEVER
        lost = self._cost(index, row) + expected(row, self.weeks) - self.weeks[index]
        rounding = 1e-11 * (1 + self.weeks[index])
        if abs(lost) <= rounding:
            return 0.0
        return lost

    def _best(self, index: int) -> Stage:
        if len(self.rows[index]) == 1:
            return self.choices[index]
        # The present choice comes first, so that it wins a tie.
        stages = [self.choices[index], *self.rows[index]]
        return min(stages, key=lambda stage: self.regret(index, stage))

    def journey(self) -> Journey | None:
        """None if the goal cannot be reached."""
        if self.start == STUCK:
            return None
        if self.start == ARRIVED:
            return Journey(1.0, 0.0, 0, 0, [1.0])
        rows = self.chosen
        arrives = solve(rows, [row.get(ARRIVED, 0.0) for row in rows])
        if not any(STUCK in row for row in rows):
            # It is certain, even by a way too unlikely for a float to hold.
            arrives = [1.0] * len(rows)
        chance = arrives[self.start]
        if not chance > NEGLIGIBLE:
            return None
        weeks = solve(rows, list(map(mul, self.takes, arrives)))[self.start] / chance
        if not weeks < LONGEST:
            weeks = LONGEST
        by_week = self._arrivals_by_week(rows, chance)
        of_those_who_arrive = [arrived / chance for arrived in by_week]
        low = first_to_reach(of_those_who_arrive, 0.1)
        high = first_to_reach(of_those_who_arrive, 0.9)
        return Journey(tidy(chance), weeks, low, high, by_week)

    def _arrivals_by_week(self, rows: list[Row], chance: float) -> list[float]:
        steps: dict[int, Row] = {ARRIVED: {}, STUCK: {}, **dict(enumerate(rows))}
        takes = {ARRIVED: 1, STUCK: 1, **dict(enumerate(self.takes))}
        walk = Walk(self.start, steps.__getitem__, takes.__getitem__)
        by_week = [0.0]
        while len(by_week) <= limits.WEEKS_IN_A_RUN and by_week[-1] < 0.99 * chance:
            arriving = walk.pass_week().get(ARRIVED, 0.0)
            by_week.append(tidy(by_week[-1] + arriving))
        return by_week


def _in_order_of_play(state: State) -> tuple[int, int, int, int]:
    return state.level, state.xp, -sum(state.purses), state.beat


def _ways_on(found: Map) -> dict[State, Stage]:
    """For each state that can reach the goal, a choice that may bring it nearer."""
    # None stands for every state at the goal.
    leading_to: dict[State | None, list[tuple[State, Stage]]] = defaultdict(list)
    for state, moves in found.moves.items():
        if state.level >= found.goal:
            continue
        for stage, chances in moves.items():
            for after in chances:
                if after.level >= found.goal:
                    leading_to[None].append((state, stage))
                else:
                    leading_to[after].append((state, stage))
    way_on: dict[State, Stage] = {}
    nearest_first: list[State | None] = [None]
    for reached in nearest_first:
        for state, stage in leading_to[reached]:
            if state not in way_on:
                way_on[state] = stage
                nearest_first.append(state)
    return way_on
