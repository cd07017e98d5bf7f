"""The odds under a check form, and under a requested roll."""

from typing import Any, NamedTuple

from django.http import HttpResponse

from campaign.views.odds.drafts import form_values
from campaign.views.play.page import Visit, table_page
from rules.basics.fields import read
from rules.basics.refusals import Refusal
from rules.checks.requested import requested_check
from rules.engine.actions import Check
from rules.engine.ruleset import ruleset_of
from rules.odds.checks import CheckOdds, check_odds, dice_needed
from rules.state.game import Game
from rules.state.records import REQUEST, Character

GROUP_SHOWN = 12


class Variant(NamedTuple):
    """A check with some amount declared for it, such as points spent."""

    label: str
    spent: int
    chosen: bool
    odds: CheckOdds


@table_page(acts=False)
def check(visit: Visit) -> HttpResponse:
    game = visit.view.game
    try:
        values = form_values(visit, "check")
        if "pending" in values:
            checks = _requested(game, values)
        else:
            checks = _typed(game, values)
    except Refusal:
        return HttpResponse()
    rollers = []
    for asked in checks[:GROUP_SHOWN]:
        variants = _variants(visit, asked)
        if variants:
            rollers.append((game.named(Character, asked.character), variants))
    if not rollers:
        return HttpResponse()
    # A request's card says which dice to roll, with or without its odds.
    dice = ""
    if len(checks) == 1 and "pending" not in values:
        dice = dice_needed(game, checks[0])
    others = len(checks) - GROUP_SHOWN
    return visit.render("odds/check.html", rollers=rollers, others=others, dice=dice)


def _typed(game: Game, values: dict[str, Any]) -> list[Check]:
    """Return the form's check, or one for each member of its group."""
    group = values.get("checks")
    if not isinstance(group, list):
        group = [values]
    return [read(ruleset_of(game).Check, fields) for fields in group]


def _requested(game: Game, values: dict[str, Any]) -> list[Check]:
    """Return a request's check, which a player's game holds if its target is shown."""
    request = game.pending.get(str(values["pending"]))
    if not request or request.kind != REQUEST:
        return []
    asked = requested_check(game, request)
    if not asked:
        return []
    ruleset = ruleset_of(game)
    fields = asked.model_dump(exclude_unset=True)
    for name in ruleset.declared:
        if name in values:
            fields[name] = values[name]
    return [read(ruleset.Check, fields)]


def _alternatives(game: Game, check: Check) -> list[tuple[str, int, Check]]:
    """Return the check, both without and with whatever a player may declare.

    Each comes with its label and the amount spent.
    """
    alternatives = [("", 0, check)]
    for tally in game.rules.character_tallies:
        if tally.name not in ruleset_of(game).declared:
            continue
        some = getattr(check, tally.name) or 1
        without = check.model_copy(update={tally.name: 0})
        with_some = check.model_copy(update={tally.name: some})
        alternatives = [
            (f"No {tally.label}", 0, without),
            (f"With {some} {tally.label}", some, with_some),
        ]
    return alternatives


def _variants(visit: Visit, check: Check) -> list[Variant]:
    game = visit.view.game
    variants = []
    for label, spent, alternative in _alternatives(game, check):
        try:
            odds = check_odds(game, alternative, visit.view.viewer)
        except Refusal:
            continue
        # A roll with nothing to reach, such as damage, has no odds to speak of.
        if odds.outcomes:
            chosen = alternative.model_dump() == check.model_dump()
            variants.append(Variant(label, spent, chosen, odds))
    return variants
