"""Arithmetic on chances. Nothing here knows a rule."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from heapq import heapify, heappop, heappush
from sys import float_info
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)

# Less likely than this, a state is let go. All that is lost over 520 weeks stays far below 1e-9.
NEGLIGIBLE = 1e-18
ROUNDING = 1e-12


class TooLarge(Exception):
    """A question has used up its allowance of work."""


class Effort:
    """Counts the times that a rule is played, cached or not, so that a question always gets the same answer."""

    def __init__(self, allowance: float = float("inf")) -> None:
        self.left = allowance

    def spend(self, paths: int) -> None:
        self.left -= paths
        if self.left < 0:
            raise TooLarge


def advance(
    now: Mapping[T, float], step: Callable[[T], Mapping[U, float]]
) -> dict[U, float]:
    then: dict[U, float] = {}
    for state, chance in now.items():
        if chance > NEGLIGIBLE:
            for next_one, share in step(state).items():
                then[next_one] = then.get(next_one, 0.0) + chance * share
    return then


class Walk(Generic[T]):
    """Chances, week by week, where a step may take several. A state holds until its step ends."""

    def __init__(
        self,
        start: T,
        step: Callable[[T], Mapping[T, float]],
        takes: Callable[[T], int],
    ) -> None:
        self.week, self._step, self._takes = 0, step, cache(takes)
        # By the week in which their steps end.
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
        return advance(dict.fromkeys(self._due, 1.0), self._due.__getitem__)


def after(
    weeks: int,
    start: T,
    step: Callable[[T], Mapping[T, float]],
    takes: Callable[[T], int],
) -> dict[T, float]:
    """A long walk. States are numbered first, since a number is far quicker to look up."""
    states, numbers = [start], {start: 0}

    def number(state: T) -> int:
        if state not in numbers:
            numbers[state] = len(states)
            states.append(state)
        return numbers[state]

    walk = Walk(
        0,
        cache(lambda index: by(step(states[index]), number)),
        lambda index: takes(states[index]),
    )
    for _ in range(weeks):
        walk.pass_week()
    return by(walk.standing(), states.__getitem__)


def by(chances: Mapping[T, float], read: Callable[[T], U]) -> dict[U, float]:
    merged: dict[U, float] = {}
    for state, chance in chances.items():
        value = read(state)
        merged[value] = merged.get(value, 0.0) + chance
    return merged


def chance_that(chances: Mapping[T, float], holds: Callable[[T], object]) -> float:
    return tidy(sum(chance for state, chance in chances.items() if holds(state)))


def tidy(chance: float) -> float:
    """A certainty that was added up from its parts is still a certainty."""
    return 1.0 if chance > 1 - ROUNDING else float(chance)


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
    return next(
        (index for index, chance in enumerate(running) if chance >= share - ROUNDING),
        None,
    )


def solve(rows: Sequence[Mapping[int, float]], costs: Sequence[float]) -> list[float]:
    """The expected cost from each row until a negative place is reached. Quick when rows lead only to near ones.

    This is Gaussian elimination from the last row up. It never subtracts, so a way out as rare as 1e-50 is not lost.
    """
    reduced: dict[int, tuple[dict[int, float], float]] = {}
    for index in reversed(range(len(rows))):
        row, cost = dict(rows[index]), costs[index]
        later = [-other for other in row if other > index]
        heapify(later)
        while later:
            other = -heappop(later)
            share, (its_row, its_cost) = row.pop(other), reduced[other]
            cost += share * its_cost
            for next_one, chance in its_row.items():
                if next_one > index and next_one not in row:
                    heappush(later, -next_one)
                row[next_one] = row.get(next_one, 0.0) + share * chance
        row.pop(index, None)
        leaves = sum(row.values()) or float_info.min
        reduced[index] = (
            {other: chance / leaves for other, chance in row.items()},
            cost / leaves,
        )
    values: list[float] = []
    for index in range(len(rows)):
        row, cost = reduced[index]
        values.append(
            cost
            + sum(chance * values[other] for other, chance in row.items() if other >= 0)
        )
    return values
