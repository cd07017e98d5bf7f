"""Actions that make a check, ask for one, or settle what one left open."""

from typing import Annotated, ClassVar, Generic, Literal, Self, TypeVar

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from rules.basics import limits
from rules.basics.fields import ExtraDice, Face, Faces, Id, Model, Name, Whole, Word
from rules.basics.wording import key
from rules.engine.actions.base import Action, GoverningAttribute, Rolled
from rules.engine.names import CharacterName, SkillName

BonusOrPenalty = Annotated[
    ExtraDice,
    Field(description="Bonus dice or boons if positive, penalty dice or banes if not."),
]


class Opponent(Model):
    """Another character, with the same skill unless one is named, or a bare score."""

    character: CharacterName | None = None
    skill: SkillName | None = None
    attribute: GoverningAttribute = None
    score: Whole | None = None
    modifier: Whole = 0
    extra_dice: BonusOrPenalty = 0
    die: Face | None = None
    dice: Faces = []

    @property
    def faces(self) -> list[int]:
        if self.die is None:
            return self.dice
        return [self.die, *self.dice]


class Check(Action):
    """`skill` can also name an attribute or a counter, if those can be rolled."""

    kind: Literal["check"] = "check"
    character: CharacterName
    skill: SkillName
    attribute: GoverningAttribute = None
    modifier: Whole = 0
    extra_dice: BonusOrPenalty = 0
    dice: Faces = []
    outcome: Word | None = None
    secret: bool = False
    # The fields that say how the roll went, which a request for a roll cannot know.
    after_the_dice: ClassVar[tuple[str, ...]] = ("dice", "outcome")

    @property
    def rival(self) -> Opponent | None:
        return None

    @property
    def about_the_skill(self) -> dict[str, int]:
        """Tallies for the skill, if this check is its first use."""
        return {}

    def with_dice(self, rolled: Rolled) -> Self:
        faces = faces_for(rolled, "check", self.character)
        if self.secret:
            # Its further dice are kept for when it is revealed.
            faces = _with_further_dice(faces, self.dice)
        return self.model_copy(update={"dice": faces})


class OpposableCheck(Check):
    opponent: Opponent | None = None

    @property
    def rival(self) -> Opponent | None:
        return self.opponent

    def with_dice(self, rolled: Rolled) -> Self:
        check = super().with_dice(rolled)
        faces = faces_for(rolled, "opponent", self.character)
        if not (self.opponent and faces):
            return check
        if self.secret:
            faces = _with_further_dice(faces, self.opponent.faces)
        opponent = self.opponent.model_copy(update={"die": None, "dice": faces})
        return check.model_copy(update={"opponent": opponent})


def faces_for(rolled: Rolled, purpose: str, character: str | None = None) -> list[int]:
    """Return the faces of the first roll for this purpose, by anyone unless named."""
    for label, faces in rolled.items():
        if label.purpose != purpose:
            continue
        if character is None or label.character == key(character):
            return faces
    return []


def _with_further_dice(rolled: list[int], typed: list[int]) -> list[int]:
    """Return the faces that were rolled, then any typed ones not yet used."""
    return rolled + typed[len(rolled) :]


C = TypeVar("C", bound=Check)


class GroupCheck(Action, Generic[C]):
    kind: Literal["group_check"] = "group_check"
    checks: Annotated[list[C], Field(min_length=1, max_length=limits.CHECKS_IN_A_GROUP)]

    def with_dice(self, rolled: Rolled) -> Self:
        checks = [check.with_dice(rolled) for check in self.checks]
        return self.model_copy(update={"checks": checks})


class AskForRolls(Action, Generic[C]):
    kind: Literal["request_roll"] = "request_roll"
    checks: Annotated[list[C], Field(min_length=1, max_length=limits.CHECKS_IN_A_GROUP)]
    hidden_target: bool = False


class Answer(Action):
    """Makes a requested roll.

    A ruleset adds the fields of its check that are the player's to declare.
    """

    kind: Literal["answer"] = "answer"
    for_players = True
    pending: Id
    dice: Faces = []
    outcome: Word | None = Field(default=None, description="The GM’s alone to give.")

    def with_dice(self, rolled: Rolled) -> Self:
        # Against a hidden target, further dice are kept for when it is revealed.
        faces = _with_further_dice(faces_for(rolled, "check"), self.dice)
        return self.model_copy(update={"dice": faces})


class SecondTry(Action):
    for_players = True
    action: Id
    character: CharacterName | None = Field(
        default=None, description="Whose check, if several rolled together."
    )


class Push(SecondTry):
    """Rolls a failed check again, once."""

    kind: Literal["push"] = "push"
    dice: Faces = []
    condition: Name | None = Field(
        default=None, description="The price of the push, where the game asks one."
    )
    outcome: Word | None = Field(default=None, description="The GM’s alone to give.")

    def with_dice(self, rolled: Rolled) -> Self:
        return self.model_copy(update={"dice": faces_for(rolled, "check")})


class SpendLuck(SecondTry):
    """Spends what a failed check needs to succeed."""

    kind: Literal["spend_luck"] = "spend_luck"


class Dismiss(Action):
    """Drops a requested or owed roll, or an award that is yet to be placed."""

    kind: Literal["dismiss"] = "dismiss"
    pending: Id


class LetGo(Action):
    action: Id
    character: CharacterName | None = Field(
        default=None, description="Only this character’s part of the check."
    )


class Reveal(LetGo):
    kind: Literal["reveal"] = "reveal"


class Discard(LetGo):
    kind: Literal["discard"] = "discard"


def _a_choice(value: object, read: ValidatorFunctionWrapHandler) -> object:
    try:
        return read(value)
    except ValidationError:
        message = "Give “succeed” or “fail” for a tie, or the face of the die to keep."
        raise ValueError(message) from None


class Decide(Action):
    kind: Literal["decide"] = "decide"
    for_players = True
    pending: Id
    choice: Annotated[
        Literal["succeed", "fail"] | Face,
        Field(union_mode="left_to_right"),
        WrapValidator(_a_choice),
    ]
    remember: bool = False
    outcome: Word | None = Field(
        default=None, description="Regrades the kept die. The GM’s alone to give."
    )
