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
from rules.engine.change_options import read_options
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
    sample, fields = rules.sample, rules.Check.model_fields
    labels = {tally.name: tally.label for tally in rules.character_tallies}
    controls = [
        Control(
            f"check:{name}",
            f"{labels[name]} on a roll" if name in labels else name.capitalize(),
            usual,
        )._replace(
            choices=get_args(fields[name].annotation) if isinstance(usual, str) else ()
        )
        for name, usual in sample.check.items()
    ]
    controls += [
        Control(f"attributes:{name}", name, usual)
        for name, usual in sample.attributes.items()
    ]
    return controls + [
        Control(f"tallies:{name}", labels[name], usual)
        for name, usual in sample.tallies.items()
    ]


def _options(game: Game, typed: Mapping[str, str], side: str) -> dict[str, Any]:
    changed = {
        name: typed[f"{side}:{name}"] or None for name in lab_options(ruleset_of(game))
    }
    try:
        return read_options(ruleset_of(game), game.options | changed)
    except BadInput as bad:
        raise BadInput(
            {name.replace("options", side, 1): why for name, why in bad.errors.items()}
        ) from None


def _bears(about: About, typed: Mapping[str, str]) -> bool:
    """An option of one preset is no use unless a side has that preset."""
    return not about.presets or any(
        typed[f"{side}:preset"] in about.presets for side in SIDES
    )


@table_page(gm_only=True)
def lab(visit: Visit) -> HttpResponse:
    game = visit.view.game
    about, saved, controls = (
        lab_options(ruleset_of(game)),
        option_values(game),
        _controls(ruleset_of(game)),
    )
    usual = {
        f"{side}:{name}": saved[f"options:{name}"] for side in SIDES for name in about
    }
    usual |= {"checks": "1", "scenarios": "20", "start": ""} | {
        each.name: str(each.usual) for each in controls
    }
    typed = {
        name: visit.request.GET.get(name, value).strip()
        for name, value in usual.items()
    }
    comparison, errors, options = None, {}, {}
    try:
        options = {side: _options(game, typed, side) for side in SIDES}
        values = form_values(visit)
        experiment = read(
            Experiment,
            {name: values[name] for name in Experiment.model_fields if name in values},
        )
        comparison = Comparison(ruleset_of(game), ruleset_of(game).original, experiment)
        sides = (
            {"A and B": options["a"]}
            if options["a"] == options["b"]
            else {"A": options["a"], "B": options["b"]}
        )
        for name, tried in sides.items():
            comparison.add(name, tried)
    except Refusal as refusal:
        comparison, errors = None, refusal.errors or {"": refusal.message}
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
    """For the rules form: what it would do if it were saved as it stands."""
    game = visit.view.game
    now = game.options
    try:
        changed = form_values(visit).get("options")
        after = read_options(
            ruleset_of(game), now | (changed if isinstance(changed, dict) else {})
        )
    except Refusal:
        return HttpResponse()
    moved = {
        name: after[name]
        for name in lab_options(ruleset_of(game))
        if after[name] != getattr(game.rules.options, name)
    }
    if not moved:
        return HttpResponse()
    comparison = Comparison(
        ruleset_of(game), ruleset_of(game).original, Experiment(checks=3)
    )
    comparison.add("Now", now)
    comparison.add("After", after)
    query = {
        f"b:{name}": "" if value is None else str(value).lower()
        for name, value in moved.items()
    }
    return visit.render(
        "odds/option_effect.html",
        comparison=comparison,
        query=urlencode(query | {"checks": "3"}),
        warnings=ruleset_of(game).under(after).warnings(game, ruleset_of(game)),
    )
