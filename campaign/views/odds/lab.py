"""The rules lab: two sets of options, tried on the same sample."""

from collections.abc import Mapping
from typing import Any, NamedTuple, get_args
from urllib.parse import urlencode

from django.http import HttpResponse

from campaign.views.odds.comparison import Comparison, Experiment
from campaign.views.odds.drafts import form_values
from campaign.views.play.page import Visit, table_page
from rules.basics.fields import read
from rules.basics.refusals import BadInput, Refusal
from rules.engine.change_options import options_after, read_options
from rules.engine.ruleset import AnyRuleset, ruleset_of
from rules.engine.stale_edits import option_values
from rules.odds.lab import lab_options
from rules.state.game import Game
from rules.state.options import About

SIDES = ("a", "b")


class Control(NamedTuple):
    """A part of the sample that the GM may change."""

    name: str
    label: str
    usual: int | str
    choices: tuple[str, ...] = ()


def _controls(rules: AnyRuleset) -> list[Control]:
    sample = rules.sample
    labels = {tally.name: tally.label for tally in rules.character_tallies}
    controls = []
    for name, usual in sample.check.items():
        label = name.capitalize()
        if name in labels:
            label = f"{labels[name]} on a roll"
        choices = ()
        if isinstance(usual, str):
            choices = get_args(rules.Check.model_fields[name].annotation)
        controls.append(Control(f"check:{name}", label, usual, choices))
    for name, usual in sample.attributes.items():
        controls.append(Control(f"attributes:{name}", name, usual))
    for name, usual in sample.tallies.items():
        controls.append(Control(f"tallies:{name}", labels[name], usual))
    return controls


def _typed(
    visit: Visit, saved: Mapping[str, str], controls: list[Control]
) -> dict[str, str]:
    """Return each field of the lab's form, as typed or else at its usual value."""
    tried = lab_options(ruleset_of(visit.view.game))
    fields = {}
    for side in SIDES:
        for name in tried:
            fields[f"{side}:{name}"] = saved[f"options:{name}"]
    fields |= {"checks": "1", "scenarios": "20", "start": ""}
    for control in controls:
        fields[control.name] = str(control.usual)
    query = visit.request.GET
    return {name: query.get(name, usual).strip() for name, usual in fields.items()}


def _options(game: Game, typed: Mapping[str, str], side: str) -> dict[str, Any]:
    """Return the campaign's options, with one side's changes."""
    ruleset = ruleset_of(game)
    changed = {name: typed[f"{side}:{name}"] or None for name in lab_options(ruleset)}
    try:
        return read_options(ruleset, game.options | changed)
    except BadInput as bad:
        errors = {}
        for name, why in bad.errors.items():
            errors[name.replace("options", side, 1)] = why
        raise BadInput(errors) from None


def _bears(about: About, typed: Mapping[str, str]) -> bool:
    """Say whether an option matters. One for a preset needs a side with that preset."""
    if not about.presets:
        return True
    return any(typed[f"{side}:preset"] in about.presets for side in SIDES)


def _compare(visit: Visit, options: dict[str, dict[str, Any]]) -> Comparison:
    ruleset = ruleset_of(visit.view.game)
    values = form_values(visit)
    asked = {name: values[name] for name in Experiment.model_fields if name in values}
    comparison = Comparison(ruleset, ruleset.original, read(Experiment, asked))
    if options["a"] == options["b"]:
        comparison.add("A and B", options["a"])
    else:
        comparison.add("A", options["a"])
        comparison.add("B", options["b"])
    return comparison


@table_page(gm_only=True)
def lab(visit: Visit) -> HttpResponse:
    game = visit.view.game
    about = lab_options(ruleset_of(game))
    saved = option_values(game)
    controls = _controls(ruleset_of(game))
    typed = _typed(visit, saved, controls)
    options = {}
    comparison = None
    errors = {}
    try:
        options = {side: _options(game, typed, side) for side in SIDES}
        comparison = _compare(visit, options)
    except Refusal as refusal:
        errors = refusal.errors or {"": refusal.message}
    return visit.render(
        "odds/lab.html",
        about=about,
        shown=[name for name in about if errors or _bears(about[name], typed)],
        saved=saved,
        typed=typed,
        errors=errors,
        controls=controls,
        options=options,
        comparison=comparison,
    )


@table_page(gm_only=True, acts=False)
def option_effect(visit: Visit) -> HttpResponse:
    """Show what the rules form would do if it were saved as it stands."""
    game = visit.view.game
    ruleset = ruleset_of(game)
    now = game.options
    try:
        changed = form_values(visit).get("options")
        if not isinstance(changed, dict):
            changed = {}
        after = options_after(game, changed)
    except Refusal:
        return HttpResponse()
    side_b = {}
    for name in lab_options(ruleset):
        if after[name] != getattr(game.rules.options, name):
            side_b[f"b:{name}"] = _in_a_query(after[name])
    if not side_b:
        return HttpResponse()
    comparison = Comparison(ruleset, ruleset.original, Experiment(checks=3))
    comparison.add("Now", now)
    comparison.add("After", after)
    return visit.render(
        "odds/option_effect.html",
        comparison=comparison,
        query=urlencode(side_b | {"checks": "3"}),
        warnings=ruleset.under(after).warnings(game, ruleset),
    )


def _in_a_query(value: object) -> str:
    if value is None:
        return ""
    return str(value).lower()
