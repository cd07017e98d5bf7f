"""The Advancement Roll: as a scenario ends, a d20 for Improvement Points."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from rules.basics import limits
from rules.basics.dice import Between
from rules.basics.fields import TYPED_NUMBER, Count
from rules.basics.wording import number, term
from rules.engine.actions import ClosingDice
from rules.engine.context import ActionContext
from rules.state.game import Game
from rules.state.pending import Facts
from rules.state.records import Character
from rules.systems.chimera.checks import all_dice, spend_clutch
from rules.systems.chimera.options import TOP_LEVEL


class AdvancementDice(ClosingDice):
    clutch: Annotated[int, Field(ge=0, le=TOP_LEVEL), TYPED_NUMBER] = 0


class OwedAdvancement(Facts):
    bonus: Count
    open_keys = frozenset({"bonus"})


def advancement_target(character: Character, bonus: int) -> int:
    return character["adcost"] + character["level"] - bonus


def advancement_sum(character: Character, bonus: int) -> str:
    """The target, and what it is made of."""
    made_of = f"{character['adcost']} AdCost + {character['level']} level"
    made_of += term(-bonus, "bonus")
    return f"{number(advancement_target(character, bonus))} ({made_of})"


def set_bonus_aside(game: Game, character: Character) -> dict[str, Any]:
    """Take the whole bonus off the sheet: it is used up, win or lose."""
    game.put(character.but(bonus=0))
    return {"bonus": character["bonus"]}


def roll_to_advance(
    context: ActionContext,
    character: Character,
    bonus: int,
    dice: Sequence[AdvancementDice],
) -> None:
    """A d20 at or above the target earns IP equal to the level."""
    game = context.game
    clutch = sum(line.clutch for line in dice)
    spend_clutch(game, character, clutch, "dice")
    character = game.characters[character.id]

    roll = Between(20, advancement_target(character, bonus), 20)
    label = context.label(character, None, "closing")
    context.dice.refuse_beyond(label, roll.sides * (1 + clutch))
    throws = context.dice.offer(label, roll, 1 + clutch)
    # Here a lower die is never the better one, so there is nothing to ask.
    best = max(throws, key=lambda throw: throw.face)

    text = "No IP this time."
    if best.outcome == "success":
        gained = min(character["level"], limits.NUMBER - character["points"])
        game.put(character.but(points=character["points"] + gained))
        text = f"Gains {gained} IP."
    needing = advancement_sum(character, bonus)
    context.note(
        "advancement",
        text,
        character,
        dice=all_dice(throws),
        working=f"Advancement Roll: {best.face}, needing {needing}",
        outcome=best.outcome,
    )
