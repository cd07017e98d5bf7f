"""Line charts for templates/odds/chart.html.

They are laid out in per cent of the plot, so that they can be drawn at any width.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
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
        """Return the last value at or before x."""
        xs = list(self.points)
        index = bisect_right(xs, x)
        if index == 0:
            return None
        return self.points[xs[index - 1]]


def round_step(span: float, most: int, smallest: float = 1) -> float:
    """Return 1, 2 or 5 times a power of ten, so that `most` steps cover the span."""
    power = -2
    while True:
        for digit in (1, 2, 5):
            step = digit * 10.0**power
            if step >= smallest and span <= step * most:
                return step
        power += 1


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
    def _last_x(self) -> int:
        return max(max(line.points) for line in self.lines if line.points)

    @cached_property
    def _xs(self) -> tuple[int, int]:
        """Return the ends of the x axis, which are at least 1 apart."""
        first = min(min(line.points) for line in self.lines if line.points)
        return first, max(self._last_x, first + 1)

    @cached_property
    def _ys(self) -> list[float]:
        """Return the values that are marked on the y axis, from the lowest."""
        values: list[float] = []
        for line in self.lines:
            values.extend(line.points.values())
            for ends in line.band.values():
                values.extend(ends)
        high = max(values)
        if self.chances:
            low = 0.0
            step = round_step(high, 5, smallest=0.01)
        else:
            low = min(values)
            step = round_step(high - low, 5)
        first = floor(low / step)
        last = max(first + 1, ceil(round(high / step, 6)))
        return [step * index for index in range(first, last + 1)]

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

    def _y_label(self, y: float) -> str:
        if self.chances:
            return f"{y:.0%}"
        return f"{y:.0f}".replace("-", "−")

    def nudge(self, index: int) -> float:
        """Return how far to shift a line, since stepped lines often run together."""
        if not self.stepped:
            return 0
        middle = (len(self.lines) - 1) / 2
        return APART * (index - middle)

    def x_ticks(self) -> list[tuple[float, str]]:
        most = 7 if self._xs[1] < 1000 else 4
        return [(self._x(x), self.x_label(x)) for x in self._round_xs(most)]

    def y_ticks(self) -> list[tuple[float, str]]:
        return [(self._y(y), self._y_label(y)) for y in self._ys]

    def path(self, line: Series) -> str:
        """Return a line as an SVG path."""
        moves: list[str] = []
        for x, y in line.points.items():
            across = self._x(x)
            down = self._y(y)
            if not moves:
                moves.append(f"M{across} {down}")
            elif self.stepped:
                moves.append(f"H{across}V{down}")
            else:
                moves.append(f"L{across} {down}")
        return "".join(moves)

    def outline(self, line: Series) -> str:
        """Return the corners of a line's band, for an SVG polygon."""
        lower = []
        upper = []
        for x, (low, high) in line.band.items():
            lower.append(f"{self._x(x)},{self._y(low)}")
            upper.append(f"{self._x(x)},{self._y(high)}")
        return " ".join([*lower, *reversed(upper)])

    def table_xs(self) -> list[int]:
        """Return the rows of the chart's table: both ends, and round numbers."""
        between = [x for x in self._round_xs(TABLE_ROWS) if x < self._last_x]
        return sorted({self._xs[0], *between, self._last_x})
