"""Sets of options tried on one sample, arranged for the lab's table and charts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field

from campaign.views.odds.charts import Chart, Series
from rules.basics.fields import TYPED_NUMBER, Count, Model, Whole
from rules.basics.refusals import BadInput, Refusal
from rules.engine.ruleset import AnyRuleset
from rules.odds.lab import MOST_CHECKS, MOST_SCENARIOS, Findings, Row, try_options

# A figure for each level.
Column = Mapping[int, float | None]


class Experiment(Model):
    checks: Annotated[int, Field(ge=1, le=MOST_CHECKS), TYPED_NUMBER] = 1
    scenarios: Annotated[int, Field(ge=1, le=MOST_SCENARIOS), TYPED_NUMBER] = 20
    start: Whole | None = None
    check: dict[str, str] = {}
    attributes: dict[str, Whole] = {}
    tallies: dict[str, Count] = {}


@dataclass
class Comparison:
    rules: AnyRuleset
    ruleset: AnyRuleset
    experiment: Experiment
    sides: dict[str, Findings] = field(default_factory=dict)

    def add(self, name: str, options: dict[str, Any]) -> None:
        """Try one more set of options."""
        asked = self.experiment
        changed = self._changes_to_the_sample(options)
        try:
            self.sides[name] = try_options(
                self.ruleset, options, changed, asked.checks, asked.scenarios
            )
        except Refusal as refusal:
            errors = {f"check:{key}": why for key, why in refusal.errors.items()}
            raise BadInput(errors) from None

    def _changes_to_the_sample(self, options: dict[str, Any]) -> dict[str, Any]:
        sample = self.ruleset.under(options).sample
        changed: dict[str, Any] = {}
        for part in ("check", "attributes", "tallies"):
            usual = getattr(sample, part)
            asked = getattr(self.experiment, part)
            changed[part] = {key: asked.get(key, usual[key]) for key in usual}
        start = self.experiment.start
        if start is not None:
            if start not in self.ruleset.levels:
                word = self.ruleset.words.level
                raise Refusal(f"There is no {word} of {start} in these rules.", "start")
            changed["start"] = start
        return changed

    @property
    def levels(self) -> list[int]:
        levels: set[int] = set()
        for side in self.sides.values():
            levels.update(side.rows)
        return sorted(levels)

    def _values(self, column: str) -> list[dict[int, Any]]:
        """Return one column of each side, by level."""
        return [_column_of(side, column) for side in self.sides.values()]

    def columns(self, *, differing: bool = False) -> list[str]:
        """Return the columns that have something to say."""
        shown = []
        for column in Row._fields:
            if any(any(side.values()) for side in self._values(column)):
                shown.append(column)
        # With only one way to improve, the overall chance would repeat it.
        both_ways = "from_checks" in shown and "at_the_end" in shown
        if "overall" in shown and not both_ways:
            shown.remove("overall")
        if differing:
            return [column for column in shown if not _alike(*self._values(column))]
        return shown

    @property
    def by_xp(self) -> bool:
        """Say whether a gain is a point towards a level, and not the level itself."""
        return any(tally.name == "xp" for tally in self.rules.pool_tallies)

    @property
    def cut_short(self) -> bool:
        scenarios = self.experiment.scenarios
        return any(len(side.growth) <= scenarios for side in self.sides.values())

    @property
    def growth_title(self) -> str:
        reward = self.rules.sample.reward
        if not reward:
            return self.rules.words.level.capitalize()
        labels = {tally.name: tally.label for tally in self.rules.character_tallies}
        return f"{labels[reward]} earned"

    def chance_chart(self) -> Chart:
        lines = []
        for name, side in self.sides.items():
            lines.append(Series(name, _column_of(side, "overall")))
        level = self.rules.words.level.capitalize()
        title = "Chance to improve in one scenario"
        if self.by_xp:
            title = "Chance to earn XP in one scenario"
        return Chart(title, level, lines, chances=True, legend=len(lines) > 1)

    def growth_chart(self) -> Chart:
        lines = []
        for name, side in self.sides.items():
            means = {}
            band = {}
            for scenario, (mean, low, high) in enumerate(side.growth):
                means[scenario] = mean
                band[scenario] = (low, high)
            lines.append(Series(name, means, band))
        title = f"{self.growth_title}: the average, and the 80% range"
        return Chart(title, "Scenarios", lines, legend=len(lines) > 1)


def _column_of(side: Findings, column: str) -> dict[int, Any]:
    return {level: getattr(row, column) for level, row in side.rows.items()}


def _alike(one: Column, other: Column) -> bool:
    return _rounded(one) == _rounded(other)


def _rounded(column: Column) -> Column:
    return {level: value and round(value, 9) for level, value in column.items()}
