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
        ruleset, asked = self.ruleset, self.experiment
        sample = ruleset.under(options).sample
        changed: dict[str, Any] = {
            part: {
                key: getattr(asked, part).get(key, usual)
                for key, usual in getattr(sample, part).items()
            }
            for part in ("check", "attributes", "tallies")
        }
        if asked.start is not None:
            if asked.start not in ruleset.levels:
                raise Refusal(
                    f"There is no {ruleset.words.level} of {asked.start} in these rules.",
                    "start",
                )
            changed["start"] = asked.start
        try:
            self.sides[name] = try_options(
                ruleset, options, changed, asked.checks, asked.scenarios
            )
        except Refusal as refusal:
            raise BadInput(
                {f"check:{key}": why for key, why in refusal.errors.items()}
            ) from None

    @property
    def levels(self) -> list[int]:
        return sorted({level for side in self.sides.values() for level in side.rows})

    def _values(self, column: str) -> list[dict[int, Any]]:
        return [
            {level: getattr(row, column) for level, row in side.rows.items()}
            for side in self.sides.values()
        ]

    def columns(self, *, differing: bool = False) -> list[str]:
        """Those that have something to say. With one way to improve, the overall chance would only repeat it."""
        shown = [
            column
            for column in Row._fields
            if any(any(side.values()) for side in self._values(column))
        ]
        if "overall" in shown and not {"from_checks", "at_the_end"} <= set(shown):
            shown.remove("overall")
        return [
            column
            for column in shown
            if not (differing and _alike(*self._values(column)))
        ]

    @property
    def by_xp(self) -> bool:
        """Whether a gain is a point towards a level, and not the level itself."""
        return any(tally.name == "xp" for tally in self.rules.pool_tallies)

    @property
    def cut_short(self) -> bool:
        return any(
            len(side.growth) <= self.experiment.scenarios
            for side in self.sides.values()
        )

    @property
    def growth_title(self) -> str:
        labels = {tally.name: tally.label for tally in self.rules.character_tallies}
        reward = self.rules.sample.reward
        return (
            f"{labels[reward]} earned"
            if reward
            else self.rules.words.level.capitalize()
        )

    def chance_chart(self) -> Chart:
        lines = [
            Series(name, values)
            for name, values in zip(self.sides, self._values("overall"), strict=True)
        ]
        level = self.rules.words.level.capitalize()
        title = f"Chance to {'earn XP' if self.by_xp else 'improve'} in one scenario"
        return Chart(title, level, lines, chances=True, legend=len(lines) > 1)

    def growth_chart(self) -> Chart:
        lines = [
            Series(
                name,
                dict(enumerate(each.mean for each in growth)),
                dict(enumerate(each[1:] for each in growth)),
            )
            for name, (_, growth) in self.sides.items()
        ]
        return Chart(
            f"{self.growth_title}: the average, and the 80% range",
            "Scenarios",
            lines,
            legend=len(lines) > 1,
        )


def _alike(one: Mapping[int, float | None], other: Mapping[int, float | None]) -> bool:
    first, second = (
        {level: value and round(value, 9) for level, value in each.items()}
        for each in (one, other)
    )
    return first == second
