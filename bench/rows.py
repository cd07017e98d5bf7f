"""Figures, their targets, and the Markdown that they are printed as."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple


class Row(NamedTuple):
    """One figure. `target` is a ceiling, unless `at_least`. `detail` gives what a ratio was made from."""

    what: str
    value: float
    unit: str = ""
    target: float | None = None
    at_least: bool = False
    detail: str = ""

    @property
    def gap(self) -> float:
        """Above 1 is a miss."""
        if self.target is None:
            return 0
        if self.target == 0:
            return self.value and 1 + self.value
        return self.target / self.value if self.at_least else self.value / self.target

    def cell(self) -> str:
        figure = with_unit(self.value, self.unit)
        return (f"**{figure}**" if self.gap > 1 else figure) + (
            f" ({self.detail})" if self.detail else ""
        )

    def goal(self) -> str:
        return (
            ""
            if self.target is None
            else f"{'≥' if self.at_least else '≤'} {with_unit(self.target, self.unit)}"
        )


def with_unit(value: float, unit: str) -> str:
    figure = (
        f"{value:,.0f}"
        if value >= 100
        else f"{value:.3g}"
        if value >= 1
        else f"{value:.2g}"
    )
    return f"{figure}{unit}" if unit in ("×", "") else f"{figure} {unit}"


def duration(seconds: float) -> str:
    return with_unit(seconds, "s") if seconds >= 1 else with_unit(seconds * 1000, "ms")


def table(by_database: Mapping[str, Sequence[Row]]) -> str:
    """A column for each database, and the worst gap first. Rows without a target follow in their own order."""
    found: dict[str, dict[str, Row]] = {}
    for database, rows in by_database.items():
        for row in rows:
            found.setdefault(row.what, {})[database] = row
    lines = [
        _line(["what", "target", *by_database]),
        "|---" * (2 + len(by_database)) + "|",
    ]
    for what, cells in sorted(
        found.items(), key=lambda item: -max(row.gap for row in item[1].values())
    ):
        goal = next(iter(cells.values())).goal()
        lines.append(
            _line(
                [
                    what,
                    goal,
                    *(
                        cells[name].cell() if name in cells else ""
                        for name in by_database
                    ),
                ]
            )
        )
    return "\n".join(lines)


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
