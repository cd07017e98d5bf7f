"""Spending Improvement Points on an ability, a named number or a level."""

from dataclasses import replace
from typing import Literal, NamedTuple

from pydantic import Field, SerializationInfo, field_serializer

from rules.basics import limits
from rules.basics.fields import Count, Name
from rules.basics.refusals import Refusal, Stale
from rules.basics.wording import count
from rules.engine.actions import Action
from rules.engine.context import ActionContext
from rules.engine.describe_changes import tell_differences
from rules.engine.names import CharacterName, renamed
from rules.state.records import Character, Skill
from rules.systems.chimera.options import TOP_LEVEL, ChimeraOptions


class Spend(Action):
    kind: Literal["spend"] = "spend"
    for_players = True
    gains_come_from = "points spent"
    character: CharacterName
    on: Literal["skill", "attribute", "level"]
    name: Name | None = None
    price: Count | None = Field(
        default=None,
        exclude=True,
        description="Refuses it with a 409 at any other price.",
    )

    @field_serializer("name")
    def _write_name(self, name: str | None, info: SerializationInfo) -> str | None:
        if name and self.on == "skill":
            return renamed(Skill.record_type, name, info)
        return name


class Purchase(NamedTuple):
    what: str
    price: int
    # The character with what they bought, before they pay.
    buyer: Character
    warning: str = ""


def levelled_up(character: Character, levels: int = 1) -> Character:
    """A new level resets Clutch to that level."""
    level = character["level"] + levels
    return character.but(level=level, clutch=level)


def spend(context: ActionContext, action: Spend) -> None:
    game = context.game
    character = context.own(action.character)
    savepoint = game.savepoint()
    what, price, buyer, warning = _buy(context, action, character)

    points = character["points"]
    if action.price not in (None, price):
        costs = f"{what} costs {character.name} {price} IP, not {action.price}"
        raise Stale(f"{costs}. Nothing was bought.", "name")
    if price > points:
        message = f"That costs {price} IP, and {character.name} has {points}."
        raise Refusal(message, "on")
    game.put(buyer.but(points=points - price))

    context.title = f"{character.name} buys {what}"
    because = f"Bought {what} for {price} IP{warning}"
    tell_differences(context, game.changes(savepoint), "spend", because=because)


def _buy(context: ActionContext, action: Spend, character: Character) -> Purchase:
    options: ChimeraOptions = context.game.rules.options
    if action.on == "level":
        return _buy_level(options, character)
    if not action.name:
        raise Refusal("Name what the point goes on.", "name")
    if action.on == "skill":
        return _buy_ability(context, options, character, action.name)
    return _buy_named_number(context, options, character, action.name)


def _buy_ability(
    context: ActionContext, options: ChimeraOptions, character: Character, name: str
) -> Purchase:
    game = context.game
    skill = context.usable_skill(name, field="name")
    pool = game.pool(character.id, skill.id)
    price = options.price_new_ability
    if pool.id in game.pools:
        price = options.price_ability
    game.put(pool.but(level=pool.level + 1))
    return Purchase(f"+1 {skill.name}", price, character)


def _buy_named_number(
    context: ActionContext, options: ChimeraOptions, character: Character, name: str
) -> Purchase:
    name = context.attribute(name)
    attributes = dict(character.attributes)
    attributes[name] = attributes.get(name, 0) + 1
    most = limits.ATTRIBUTES_ON_A_SHEET
    limits.keep_within(len(attributes), most, "named numbers on a sheet", "name")
    buyer = replace(character, attributes=attributes)
    return Purchase(f"+1 {name}", options.price_attribute, buyer)


def _buy_level(options: ChimeraOptions, character: Character) -> Purchase:
    level = character["level"] + 1
    limits.keep_within(level, TOP_LEVEL, "levels", "on")
    warning = ""
    if character["clutch"]:
        warning = f"; {count(character['clutch'], 'unused Clutch Situation')} lost"
    buyer = levelled_up(character)
    return Purchase(f"level {level}", options.price_level, buyer, warning)
