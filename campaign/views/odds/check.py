"""The odds under a check form, and under a requested roll."""

from contextlib import suppress
from typing import Any, NamedTuple

from django.http import HttpResponse

from campaign.views.odds.drafts import form_values
from campaign.views.play.page import Visit, table_page
from rules.basics.fields import read
from rules.basics.refusals import Refusal
from rules.checks.requested import requested_check
from rules.engine.actions import Check
from rules.engine.ruleset import ruleset_of
from rules.odds.checks import CheckOdds, check_odds
from rules.state.game import Game
from rules.state.records import REQUEST, Character

GROUP_SHOWN = 12


class Variant(NamedTuple):
    """A check with so much declared, such as a Clutch."""

    label: str
    spent: int
    chosen: bool
    odds: CheckOdds


@table_page(acts=False)
def check(visit: Visit) -> HttpResponse:
    game = visit.view.game
    try:
        values = form_values(visit, "check")
        checks = (
            _requested(game, values) if "pending" in values else _typed(game, values)
        )
    except Refusal:
        return HttpResponse()
    asked = (
        (game.named(Character, each.character), _variants(visit, each))
        for each in checks[:GROUP_SHOWN]
    )
    if not (
        rollers := [(character, variants) for character, variants in asked if variants]
    ):
        return HttpResponse()
    return visit.render(
        "odds/check.html", rollers=rollers, others=len(checks) - GROUP_SHOWN
    )


def _typed(game: Game, values: dict[str, Any]) -> list[Check]:
    group = values.get("checks")
    return [
        read(ruleset_of(game).Check, each)
        for each in (group if type(group) is list else [values])
    ]


def _requested(game: Game, values: dict[str, Any]) -> list[Check]:
    """A player's game holds a request's check only if its target is shown."""
    request = game.pending.get(str(values["pending"]))
    if not (
        request
        and request.kind == REQUEST
        and (asked := requested_check(game, request))
    ):
        return []
    declared = {
        name: values[name] for name in ruleset_of(game).declared if name in values
    }
    return [
        read(ruleset_of(game).Check, asked.model_dump(exclude_unset=True) | declared)
    ]


def _variants(visit: Visit, check: Check) -> list[Variant]:
    """The check as it stands; and, where a player may declare something, both without it and with it."""
    game = visit.view.game
    checks = [("", 0, check)]
    for tally in (
        each
        for each in game.rules.character_tallies
        if each.name in ruleset_of(game).declared
    ):
        some = getattr(check, tally.name) or 1
        labels = {0: f"No {tally.label}", some: f"With {some} {tally.label}"}
        checks = [
            (label, spent, check.model_copy(update={tally.name: spent}))
            for spent, label in labels.items()
        ]
    variants = []
    for label, spent, each in checks:
        with suppress(Refusal):
            chosen = each.model_dump() == check.model_dump()
            variants.append(
                Variant(label, spent, chosen, check_odds(game, each, visit.view.viewer))
            )
    # A roll with nothing to reach, such as damage, has no odds to speak of.
    return [each for each in variants if each.odds.outcomes]
