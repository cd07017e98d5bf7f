"""Figures, their targets, and the Markdown that they are printed as."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple


class Row(NamedTuple):
    """One figure.

    `target` is a ceiling, unless `at_least`. `detail` gives what a ratio was made from.
    """

    what: str
    value: float
    unit: str = ""
    target: float | None = None
    at_least: bool = False
    detail: str = ""

    @property
    def gap(self) -> float:
        """How the figure compares with its target. Above 1 is a miss."""
        if self.target is None:
            return 0
        if self.target == 0:
            return self.value and 1 + self.value
        if self.at_least:
            return self.target / self.value
        return self.value / self.target

    def cell(self) -> str:
        text = with_unit(self.value, self.unit)
        if self.gap > 1:
            text = f"**{text}**"
        if self.detail:
            text += f" ({self.detail})"
        return text

    def goal(self) -> str:
        if self.target is None:
            return ""
        sign = "≥" if self.at_least else "≤"
        return f"{sign} {with_unit(self.target, self.unit)}"


def with_unit(value: float, unit: str) -> str:
    if value >= 100:
        figure = f"{value:,.0f}"
    elif value >= 1:
        figure = f"{value:.3g}"
    else:
        figure = f"{value:.2g}"
    if unit in ("×", ""):
        return f"{figure}{unit}"
    return f"{figure} {unit}"


def duration(seconds: float) -> str:
    if seconds >= 1:
        return with_unit(seconds, "s")
    return with_unit(seconds * 1000, "ms")


def table(by_database: Mapping[str, Sequence[Row]]) -> str:
    """Return a table with a column for each database, and the worst gap first.

    Rows without a target follow in their own order.
    """
    found: dict[str, dict[str, Row]] = {}
    for database, rows in by_database.items():
        for row in rows:
            found.setdefault(row.what, {})[database] = row
    lines = [
        _line(["what", "target", *by_database]),
        "|---" * (2 + len(by_database)) + "|",
    ]
    for measured in sorted(found.values(), key=_worst_gap, reverse=True):
        first = next(iter(measured.values()))
        cells = dict.fromkeys(by_database, "")
        for database, row in measured.items():
            cells[database] = row.cell()
        lines.append(_line([first.what, first.goal(), *cells.values()]))
    return "\n".join(lines)


def _worst_gap(measured: Mapping[str, Row]) -> float:
    return max(row.gap for row in measured.values())


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
