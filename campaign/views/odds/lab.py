"""The rules lab: two sets of options, tried on the same sample."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple, get_args
from urllib.parse import urlencode

from django.http import HttpResponse
from pydantic import Field

from campaign.views.odds.charts import Chart, Line
from campaign.views.odds.fragments import form_values
from campaign.views.table.page import Visit, table_page
from rules.edits import option_values
from rules.fields import TYPED_NUMBER, Count, Model, Whole, read
from rules.game import Game
from rules.house_rules import read_options
from rules.odds.lab import MOST_CHECKS, MOST_SCENARIOS, Findings, Row, lab_options, try_options
from rules.refusals import BadInput, Refusal
from rules.ruleset import AnyRuleset

SIDES = ("a", "b")


class Experiment(Model):
    checks: Annotated[int, Field(ge=1, le=MOST_CHECKS), TYPED_NUMBER] = 1
    scenarios: Annotated[int, Field(ge=1, le=MOST_SCENARIOS), TYPED_NUMBER] = 20
    start: Whole | None = None
    check: dict[str, str] = {}
    attributes: dict[str, Whole] = {}
    tallies: dict[str, Count] = {}


class Control(NamedTuple):
    """A part of the sample that the GM may change."""

    name: str
    label: str
    usual: int | str
    choices: tuple[str, ...] = ()


@dataclass
class Comparison:
    rules: AnyRuleset
    experiment: Experiment
    sides: dict[str, Findings] = field(default_factory=dict)

    def add(self, name: str, options: dict[str, Any]) -> None:
        ruleset, asked = type(self.rules), self.experiment
        sample = ruleset(ruleset.Options.model_validate(options)).sample
        changed: dict[str, Any] = {
            part: {key: getattr(asked, part).get(key, usual) for key, usual in getattr(sample, part).items()}
            for part in ("check", "attributes", "tallies")
        }
        if asked.start is not None:
            if asked.start not in ruleset.levels:
                raise Refusal(f"There is no {ruleset.words.level} of {asked.start} in these rules.", "start")
            changed["start"] = asked.start
        try:
            self.sides[name] = try_options(ruleset, options, changed, asked.checks, asked.scenarios)
        except Refusal as refusal:
            raise BadInput({f"check:{key}": why for key, why in refusal.errors.items()}) from None

    @property
    def levels(self) -> list[int]:
        return sorted({level for side in self.sides.values() for level in side.rows})

    def _values(self, column: str) -> list[dict[int, Any]]:
        return [{level: getattr(row, column) for level, row in side.rows.items()} for side in self.sides.values()]

    def columns(self, *, differing: bool = False) -> list[str]:
        """Those that have something to say. With one way to improve, the overall chance would only repeat it."""
        shown = [column for column in Row._fields if any(any(side.values()) for side in self._values(column))]
        if "overall" in shown and not {"from_checks", "at_the_end"} <= set(shown):
            shown.remove("overall")
        return [column for column in shown if not (differing and _alike(*self._values(column)))]

    @property
    def cut_short(self) -> bool:
        return any(len(side.growth) <= self.experiment.scenarios for side in self.sides.values())

    @property
    def growth_title(self) -> str:
        labels = {tally.name: tally.label for tally in self.rules.character_tallies}
        reward = self.rules.sample.reward
        return f"{labels[reward]} earned" if reward else self.rules.words.level.capitalize()

    def chance_chart(self) -> Chart:
        lines = [Line(name, values) for name, values in zip(self.sides, self._values("overall"), strict=True)]
        return Chart("Chance to improve in one scenario", self.rules.words.level.capitalize(), lines, chances=True)

    def growth_chart(self) -> Chart:
        lines = [
            Line(name, dict(enumerate(each.mean for each in growth)), dict(enumerate(each[1:] for each in growth)))
            for name, (_, growth) in self.sides.items()
        ]
        return Chart(f"{self.growth_title}: the average, and the 80% range", "Scenarios", lines)


def _alike(one: Mapping[int, float | None], other: Mapping[int, float | None]) -> bool:
    first, second = ({level: value and round(value, 9) for level, value in each.items()} for each in (one, other))
    return first == second


def _controls(rules: AnyRuleset) -> list[Control]:
    sample, fields = rules.sample, rules.Check.model_fields
    labels = {tally.name: tally.label for tally in rules.character_tallies}
    controls = [
        Control(f"check:{name}", f"{labels[name]} on a roll" if name in labels else name.capitalize(), usual)._replace(
            choices=get_args(fields[name].annotation) if isinstance(usual, str) else ()
        )
        for name, usual in sample.check.items()
    ]
    controls += [Control(f"attributes:{name}", name, usual) for name, usual in sample.attributes.items()]
    return controls + [Control(f"tallies:{name}", labels[name], usual) for name, usual in sample.tallies.items()]


def _options(game: Game, typed: Mapping[str, str], side: str) -> dict[str, Any]:
    changed = {name: typed[f"{side}:{name}"] or None for name in lab_options(game.ruleset)}
    try:
        return read_options(game.ruleset, game.calendar.options | changed)
    except BadInput as bad:
        raise BadInput({name.replace("options", side, 1): why for name, why in bad.errors.items()}) from None


@table_page(gm_only=True)
def lab(visit: Visit) -> HttpResponse:
    game = visit.table.game
    about, saved, controls = lab_options(game.ruleset), option_values(game), _controls(game.rules)
    usual = {f"{side}:{name}": saved[f"options:{name}"] for side in SIDES for name in about}
    usual |= {"checks": "1", "scenarios": "20", "start": ""} | {each.name: str(each.usual) for each in controls}
    typed = {name: visit.request.GET.get(name, value).strip() for name, value in usual.items()}
    comparison, errors, options = None, {}, {}
    try:
        options = {side: _options(game, typed, side) for side in SIDES}
        values = form_values(visit)
        experiment = read(Experiment, {name: values[name] for name in Experiment.model_fields if name in values})
        comparison = Comparison(game.rules, experiment)
        for side in SIDES:
            comparison.add(side.upper(), options[side])
    except Refusal as refusal:
        comparison, errors = None, refusal.errors or {"": refusal.message}
    return visit.render(
        "odds/lab.html",
        about=about,
        saved=saved,
        typed=typed,
        errors=errors,
        controls=controls,
        options=options,
        comparison=comparison,
    )


@table_page(gm_only=True, acts=False)
def option_effect(visit: Visit) -> HttpResponse:
    """For the rules form: what it would do if it were saved as it stands."""
    game = visit.table.game
    now = game.calendar.options
    try:
        changed = form_values(visit).get("options")
        after = read_options(game.ruleset, now | (changed if isinstance(changed, dict) else {}))
    except Refusal:
        return HttpResponse()
    moved = {
        name: after[name] for name in lab_options(game.ruleset) if after[name] != getattr(game.rules.options, name)
    }
    if not moved:
        return HttpResponse()
    comparison = Comparison(game.rules, Experiment(checks=3))
    comparison.add("Now", now)
    comparison.add("After", after)
    query = {f"b:{name}": "" if value is None else str(value).lower() for name, value in moved.items()}
    return visit.render("odds/option_effect.html", comparison=comparison, query=urlencode(query | {"checks": "3"}))
