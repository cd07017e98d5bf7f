"""Arithmetic on chances. Nothing here knows a rule."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from heapq import heapify, heappop, heappush
from math import inf
from sys import float_info
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)

# A state less likely than this is dropped. The loss in 520 weeks is far below 1e-9.
NEGLIGIBLE = 1e-18
ROUNDING = 1e-12


class TooLarge(Exception):
    """A question has used up its allowance of work."""


class Effort:
    """Counts the times that a rule is played.

    Remembered plays count too, so that a question always gets the same answer.
    """

    def __init__(self, allowance: float = inf) -> None:
        self.left = allowance

    def spend(self, paths: float) -> None:
        self.left -= paths
        if self.left < 0:
            raise TooLarge


def advance(
    now: Mapping[T, float], step: Callable[[T], Mapping[U, float]]
) -> dict[U, float]:
    """The chance of each state one step later."""
    then: dict[U, float] = {}
    for state, chance in now.items():
        if chance > NEGLIGIBLE:
            for next_one, share in step(state).items():
                then[next_one] = then.get(next_one, 0.0) + chance * share
    return then


class Walk(Generic[T]):
    """Chances week by week, where a step may take several weeks.

    A state holds until its step ends.
    """

    def __init__(
        self,
        start: T,
        step: Callable[[T], Mapping[T, float]],
        takes: Callable[[T], int],
    ) -> None:
        self.week = 0
        self._step = step
        self._takes = cache(takes)
        # The states, by the week in which their steps end.
        self._due = {takes(start): {start: 1.0}}

    @property
    def about_to_move(self) -> dict[T, float]:
        return self._due.get(self.week + 1, {})

    def pass_week(self) -> dict[T, float]:
        """Returns the states that were entered."""
        self.week += 1
        entered = advance(self._due.pop(self.week, {}), self._step)
        for state, chance in entered.items():
            due = self._due.setdefault(self.week + self._takes(state), {})
            due[state] = due.get(state, 0.0) + chance
        return entered

    def standing(self) -> dict[T, float]:
        """The chance of being in each state now."""
        now: dict[T, float] = {}
        for due in self._due.values():
            for state, chance in due.items():
                now[state] = now.get(state, 0.0) + chance
        return now


def after(
    weeks: int,
    start: T,
    step: Callable[[T], Mapping[T, float]],
    takes: Callable[[T], int],
) -> dict[T, float]:
    """The chances at the end of a long walk."""
    # A number is far quicker to look up than a state.
    states = [start]
    numbers = {start: 0}

    def number(state: T) -> int:
        if state not in numbers:
            numbers[state] = len(states)
            states.append(state)
        return numbers[state]

    @cache
    def numbered_step(index: int) -> dict[int, float]:
        return by(step(states[index]), number)

    walk = Walk(0, numbered_step, lambda index: takes(states[index]))
    for _ in range(weeks):
        walk.pass_week()
    return by(walk.standing(), states.__getitem__)


def by(chances: Mapping[T, float], read: Callable[[T], U]) -> dict[U, float]:
    """The chance of each value that `read` gives."""
    merged: dict[U, float] = {}
    for state, chance in chances.items():
        value = read(state)
        merged[value] = merged.get(value, 0.0) + chance
    return merged


def chance_that(chances: Mapping[T, float], holds: Callable[[T], object]) -> float:
    return tidy(sum(chance for state, chance in chances.items() if holds(state)))


def tidy(chance: float) -> float:
    """A certainty that was added up from its parts is still a certainty."""
    if chance > 1 - ROUNDING:
        return 1.0
    return float(chance)


def quantile(chances: Mapping[int, float], share: float) -> int:
    so_far = 0.0
    for value in sorted(chances):
        so_far += chances[value]
        if so_far >= share - ROUNDING:
            return value
    return max(chances)


def mean(chances: Mapping[int, float]) -> float:
    return sum(value * chance for value, chance in chances.items())


def first_to_reach(running: Iterable[float], share: float) -> int | None:
    for index, chance in enumerate(running):
        if chance >= share - ROUNDING:
            return index
    return None


def solve(rows: Sequence[Mapping[int, float]], costs: Sequence[float]) -> list[float]:
    """The expected cost from each row until a negative index is reached.

    This is Gaussian elimination from the last row up, and is quick when rows lead only
    to near ones. It never subtracts, so a way out as rare as 1e-50 is not lost.
    """
    reduced: dict[int, tuple[dict[int, float], float]] = {}
    for index in reversed(range(len(rows))):
        reduced[index] = _reduce(index, dict(rows[index]), costs[index], reduced)
    values: list[float] = []
    for index in range(len(rows)):
        row, cost = reduced[index]
        values.append(cost + expected(row, values))
    return values


def expected(row: Mapping[int, float], values: Sequence[float]) -> float:
    """The mean value of where a row leads. A negative index is worth nothing."""
    return sum(chance * values[index] for index, chance in row.items() if index >= 0)


def _reduce(
    index: int,
    row: dict[int, float],
    cost: float,
    reduced: Mapping[int, tuple[dict[int, float], float]],
) -> tuple[dict[int, float], float]:
    """The row and its cost, rewritten to lead only to earlier rows."""
    # Negated, so that the heap gives the last row first.
    later = [-other for other in row if other > index]
    heapify(later)
    while later:
        other = -heappop(later)
        share = row.pop(other)
        its_row, its_cost = reduced[other]
        cost += share * its_cost
        for next_one, chance in its_row.items():
            if next_one > index and next_one not in row:
                heappush(later, -next_one)
            row[next_one] = row.get(next_one, 0.0) + share * chance
    row.pop(index, None)
    leaves = sum(row.values()) or float_info.min
    return {other: chance / leaves for other, chance in row.items()}, cost / leaves
