"""Odds for a form that is still being filled in. Each answers with a little HTML, or nothing until it can."""

from contextlib import suppress
from typing import Any, NamedTuple

from django.http import HttpResponse

from campaign.views.table.forms import Form
from campaign.views.table.page import Visit, table_page
from rules import plans
from rules.actions import Check, SetPlan
from rules.fields import read
from rules.game import Game
from rules.odds.branching import BranchingDice
from rules.odds.checks import CheckOdds, check_odds
from rules.odds.outlook import outlook
from rules.odds.scenario import Closing
from rules.refusals import Refusal
from rules.requests import requested_check
from rules.scene import Scene
from rules.sheets import REQUEST, Character, Skill

GROUP_SHOWN = 12
PLAN_WEEKS = 12


class Variant(NamedTuple):
    """A check with so much declared, such as a Clutch."""

    label: str
    spent: int
    chosen: bool
    odds: CheckOdds


def form_values(visit: Visit, kind: str = "") -> dict[str, Any]:
    """`kind` stands for the button that is not yet pressed. Dice are left out, since they may be half typed."""
    query = visit.request.GET.copy()
    query["kind"] = kind
    for name in [name for name in query if name in ("as", "dice") or (name.startswith("group:") and "dice" in name)]:
        del query[name]
    return Form.posted(query).values


@table_page(acts=False)
def check(visit: Visit) -> HttpResponse:
    game = visit.table.game
    try:
        values = form_values(visit, "check")
        checks = _requested(game, values) if "pending" in values else _typed(game, values)
    except Refusal:
        return HttpResponse()
    asked = ((game.named(Character, each.character), _variants(visit, each)) for each in checks[:GROUP_SHOWN])
    if not (rollers := [(character, variants) for character, variants in asked if variants]):
        return HttpResponse()
    return visit.render("odds/check.html", rollers=rollers, others=len(checks) - GROUP_SHOWN, closing=Closing(game))


def _typed(game: Game, values: dict[str, Any]) -> list[Check]:
    group = values.get("checks")
    return [read(game.rules.Check, each) for each in (group if type(group) is list else [values])]


def _requested(game: Game, values: dict[str, Any]) -> list[Check]:
    """A player's game holds a request's check only if its target is shown."""
    request = game.pending.get(str(values["pending"]))
    if not (request and request.kind == REQUEST and (asked := requested_check(game, request))):
        return []
    declared = {name: values[name] for name in game.rules.declared if name in values}
    return [read(game.rules.Check, asked.model_dump(exclude_unset=True) | declared)]


def _variants(visit: Visit, check: Check) -> list[Variant]:
    """The check as it stands; and, where a player may declare something, both without it and with it."""
    game = visit.table.game
    checks = [("", 0, check)]
    for tally in (each for each in game.rules.character_tallies if each.name in game.rules.declared):
        some = getattr(check, tally.name) or 1
        labels = {0: f"No {tally.label}", some: f"With {some} {tally.label}"}
        checks = [(label, spent, check.model_copy(update={tally.name: spent})) for spent, label in labels.items()]
    variants = []
    for label, spent, each in checks:
        with suppress(Refusal):
            chosen = each.model_dump() == check.model_dump()
            variants.append(Variant(label, spent, chosen, check_odds(game, each, visit.table.viewer)))
    return variants


@table_page(acts=False)
def plan(visit: Visit) -> HttpResponse:
    game = visit.table.game
    scene, mark = Scene(game, BranchingDice()), game.mark()
    try:
        # Room is made here because a clash is for the real form to raise, with its ways out.
        action = read(SetPlan, form_values(visit, "plan") | {"add_place": True})
        student, skill = game.named(Character, action.character), game.named(Skill, action.skill)
        if not (student and skill and student.id in visit.table.readable):
            return HttpResponse()
        for other in [each for each in game.plans.values() if each.character == student.id]:
            game.drop(other)
        plans.set_plan(scene, action)
        planned = game.plans[game.pool(student.id, skill.id).id]
        return visit.render("odds/plan.html", outlook=outlook(game, planned, PLAN_WEEKS))
    except Refusal:
        return HttpResponse()
    finally:
        game.rewind(mark)
