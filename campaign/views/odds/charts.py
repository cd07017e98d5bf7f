"""Line charts, laid out in per cent of the plot so that templates/odds/chart.html can draw them at any width."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from math import ceil, floor

TABLE_ROWS = 26
# In pixels: a line's width, and a hair.
APART = 3


@dataclass
class Series:
    name: str
    # In rising order of x.
    points: Mapping[int, float]
    # A range about the line, at the same x.
    band: Mapping[int, tuple[int, int]] = field(default_factory=dict)

    def at(self, x: int) -> float | None:
        """The last value at or before x."""
        xs = list(self.points)
        index = bisect_right(xs, x)
        return self.points[xs[index - 1]] if index else None


def round_step(span: float, most: int, smallest: float = 1) -> float:
    """1, 2 or 5 times a power of ten, such that the span takes no more than `most` of them."""
    steps = (digit * 10.0**power for power in count(-2) for digit in (1, 2, 5))
    return next(step for step in steps if step >= smallest and span <= step * most)


@dataclass
class Chart:
    title: str
    x_title: str
    lines: Sequence[Series]
    # Values are chances, drawn from 0%.
    chances: bool = False
    # A value holds until the next one.
    stepped: bool = False
    legend: bool = True
    # What to call an x of 0, where there is no such week.
    origin: str = "0"

    @cached_property
    def _xs(self) -> tuple[int, int]:
        xs = [x for line in self.lines for x in line.points]
        return min(xs), max(*xs, min(xs) + 1)

    @cached_property
    def _ys(self) -> list[float]:
        values = [y for line in self.lines for y in line.points.values()]
        values += [
            y for line in self.lines for ends in line.band.values() for y in ends
        ]
        low, high = 0 if self.chances else min(values), max(values)
        step = round_step(high - low, 5, 0.01 if self.chances else 1)
        first = floor(low / step)
        return [
            step * each
            for each in range(first, max(first + 1, ceil(round(high / step, 6))) + 1)
        ]

    def _x(self, x: float) -> float:
        return round(100 * (x - self._xs[0]) / (self._xs[1] - self._xs[0]), 2)

    def _y(self, y: float) -> float:
        return round(100 * (self._ys[-1] - y) / (self._ys[-1] - self._ys[0]), 2)

    def _round_xs(self, most: int) -> range:
        low, high = self._xs
        step = int(round_step(high - low, most))
        return range(ceil(low / step) * step, high + 1, step)

    def x_label(self, x: int) -> str:
        return str(x or self.origin)

    def nudge(self, index: int) -> float:
        """Stepped lines often run together, so each is drawn a little to one side."""
        return APART * (index - (len(self.lines) - 1) / 2) if self.stepped else 0

    def x_ticks(self) -> list[tuple[float, str]]:
        return [
            (self._x(x), self.x_label(x))
            for x in self._round_xs(7 if self._xs[1] < 1000 else 4)
        ]

    def y_ticks(self) -> list[tuple[float, str]]:
        return [
            (self._y(y), f"{y:.0%}" if self.chances else f"{y:.0f}".replace("-", "−"))
            for y in self._ys
        ]

    def path(self, line: Series) -> str:
        first, *rest = ((self._x(x), self._y(y)) for x, y in line.points.items())
        return "M{} {}".format(*first) + "".join(
            f"H{x}V{y}" if self.stepped else f"L{x} {y}" for x, y in rest
        )

    def outline(self, line: Series) -> str:
        lower, upper = (
            [f"{self._x(x)},{self._y(ends[end])}" for x, ends in line.band.items()]
            for end in (0, 1)
        )
        return " ".join([*lower, *reversed(upper)])

    def table_xs(self) -> list[int]:
        last = max(x for line in self.lines for x in line.points)
        return sorted(
            {self._xs[0], *(x for x in self._round_xs(TABLE_ROWS) if x < last), last}
        )
