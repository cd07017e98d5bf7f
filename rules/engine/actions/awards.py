"""Actions that add to a sheet's numbers in play."""

from typing import Annotated, Literal, Self

from pydantic import Field

from rules.basics import limits
from rules.basics.amounts import Amount
from rules.basics.fields import (
    ONE_TO_A_LINE,
    TYPED_FACES,
    Face,
    Id,
    Model,
    Name,
    Reason,
    Whole,
    Word,
)
from rules.engine.actions.base import Action, CharacterNames, GoverningAttribute, Rolled
from rules.engine.actions.checks import faces_for
from rules.engine.names import CharacterName, CounterName, SkillName

# The purpose of the dice for an amount.
AMOUNT = "amount"
MOST_DICE = Field(max_length=limits.DICE_IN_AN_AMOUNT * limits.CHARACTERS)
# For several characters, each one's dice in turn.
AmountDice = Annotated[list[Face], MOST_DICE, TYPED_FACES]


class Award(Action):
    """Adds to a skill's `level` or tally, or, without a skill, to one of the
    character's own tallies.
    """

    kind: Literal["award"] = "award"
    gains_come_from = "the GM’s award"
    character: CharacterName
    skill: SkillName | None = None
    attribute: GoverningAttribute = None
    what: Word
    amount: Whole = 1
    reason: Annotated[Reason, Field(min_length=1)]


class Adjust(Action):
    """Moves a counter by a number or by dice. Each character rolls their own."""

    kind: Literal["adjust"] = "adjust"
    for_players = True
    character: CharacterName | None = None
    characters: CharacterNames = []
    counter: CounterName
    amount: Amount
    dice: AmountDice = []
    reason: Reason = ""

    def with_dice(self, rolled: Rolled) -> Self:
        return self.model_copy(update={"dice": faces_for(rolled, AMOUNT)})


class SetCondition(Action):
    kind: Literal["set_condition"] = "set_condition"
    for_players = True
    character: CharacterName
    condition: Name
    present: bool = True


class PartyAward(Model):
    """As for `award_party`."""

    characters: CharacterNames | None = None
    what: Word | None = None
    counter: CounterName | None = None
    skill: SkillName | None = None
    attribute: GoverningAttribute = None
    amount: Amount = 1
    dice: AmountDice = []
    reason: Reason = ""


class AwardParty(PartyAward, Action):
    """The same award for several characters, or with none named for the party.

    It is of a `counter`, or of `what` as for `award`. If that belongs to a skill and no
    `skill` is named, each player places it.
    """

    kind: Literal["award_party"] = "award_party"
    gains_come_from = "the GM’s award"

    def with_dice(self, rolled: Rolled) -> Self:
        return self.model_copy(update={"dice": faces_for(rolled, AMOUNT)})


class Place(Action):
    """Puts an award on skills, one point for each time that a skill is named."""

    kind: Literal["place"] = "place"
    for_players = True
    gains_come_from = "the GM’s award"
    pending: Id
    skills: Annotated[
        list[SkillName], Field(max_length=limits.POINTS_TO_PLACE), ONE_TO_A_LINE
    ] = []
    give_up_the_rest: bool = False
