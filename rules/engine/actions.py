"""What can be asked for. Pages, the API, the importer and the demos all build these.

A ruleset extends `Check` and may add actions of its own. Its tallies join the character and skill actions as
fields: see `rules.catalogue`.
"""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Generic, Literal, Self, TypeVar, get_args

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from rules.basics import limits
from rules.basics.dice import Label
from rules.basics.fields import (
    ONE_TO_A_LINE,
    PRINTABLE,
    TYPED_NUMBER,
    Count,
    Face,
    Faces,
    Id,
    Model,
    Name,
    Notes,
    Reason,
    WeekNumber,
    Whole,
    Word,
)
from rules.basics.wording import key
from rules.engine.names import CharacterName, SkillName, SourceName
from rules.state.records import Status

Rolled = Mapping[Label, list[int]]
Attributes = Annotated[
    dict[Name, Whole | None], Field(max_length=limits.ATTRIBUTES_ON_A_SHEET)
]
Levels = Annotated[
    dict[SkillName, Whole | None], Field(max_length=limits.SKILLS_ON_A_SHEET)
]
CharacterNames = Annotated[
    list[CharacterName], Field(max_length=limits.CHARACTERS), ONE_TO_A_LINE
]
GoverningAttribute = Annotated[
    Name | None, Field(description="Governs the skill, if it is new to the campaign.")
]


class Action(Model):
    kind: str
    # Players may ask for it, for their own characters.
    for_players: ClassVar[bool] = False
    # What a recap says that a gain came from, if not from practice or training.
    gains_come_from: ClassVar[str] = ""

    def with_dice(self, rolled: Rolled) -> Self:
        """The same action with these faces typed in."""
        return self

    def moved(self, weeks: int) -> Self:
        """The same action, taken this many weeks later."""
        return self


class Edit(Action):
    """Changes only the fields given. `was` is what the asker saw, and refuses the edit if that has since changed."""

    was: dict[Annotated[str, PRINTABLE], Annotated[str, PRINTABLE]] = Field(
        default={}, exclude=True
    )


class AddSkill(Action):
    kind: Literal["add_skill"] = "add_skill"
    name: SkillName
    attribute: Name | None = None


class EditSkill(Edit):
    kind: Literal["edit_skill"] = "edit_skill"
    skill: SkillName
    name: Name | None = None
    attribute: Name | None = None
    retired: bool | None = None


class Sheet(Model):
    """The fields of a character. A null attribute or skill takes it off the sheet."""

    npc: bool | None = None
    known: bool | None = None
    status: Status | None = None
    students: Count | None = None
    notes: Notes | None = None
    attributes: Attributes | None = None
    skills: Levels | None = None
    governs: Annotated[
        dict[SkillName, Name], Field(max_length=limits.SKILLS_ON_A_SHEET)
    ] = Field(
        default={},
        description="The attribute for each of these skills that is new to the campaign.",
    )


class AddCharacter(Sheet, Action):
    kind: Literal["add_character"] = "add_character"
    name: CharacterName


class EditCharacter(Sheet, Edit):
    kind: Literal["edit_character"] = "edit_character"
    gains_come_from = "the GM’s edit"
    character: CharacterName
    name: Name | None = None
    reason: Reason = ""


class Award(Action):
    """Adds to a skill's `level` or tally, or, without a skill, to one of the character's own tallies."""

    kind: Literal["award"] = "award"
    gains_come_from = "the GM’s award"
    character: CharacterName
    skill: SkillName | None = None
    attribute: GoverningAttribute = None
    what: Word
    amount: Whole = 1
    reason: Annotated[Reason, Field(min_length=1)]


class SourceFields(Model):
    min_level: Count | None = None
    max_level: Count | None = None
    obscurity: Whole | None = None
    readers: Count | None = None
    known: bool | None = None
    retired: bool | None = None
    notes: Notes | None = None


class AddSource(SourceFields, Action):
    kind: Literal["add_source"] = "add_source"
    name: SourceName
    skill: SkillName
    attribute: GoverningAttribute = None


class EditSource(SourceFields, Edit):
    kind: Literal["edit_source"] = "edit_source"
    source: SourceName
    name: Name | None = None
    skill: SkillName | None = None
    attribute: GoverningAttribute = None


class SetOptions(Edit):
    kind: Literal["set_options"] = "set_options"
    options: dict[str, Any] = {}


class SetPlan(Action):
    """`displace` takes places from those characters, and `add_place` makes one more; both are the GM's."""

    kind: Literal["plan"] = "plan"
    for_players = True
    character: CharacterName
    skill: SkillName
    teacher: CharacterName | None = None
    source: SourceName | None = None
    until: Count | None = None
    then_teacher: CharacterName | None = None
    then_source: SourceName | None = None
    displace: CharacterNames = []
    add_place: bool = False
    make_known: bool = Field(
        default=False,
        description="Shows the players a hidden teacher’s whole sheet. The GM’s.",
    )


class EndPlan(Action):
    kind: Literal["end_plan"] = "end_plan"
    for_players = True
    character: CharacterName
    skill: SkillName


class Opponent(Model):
    """Another character, with the same skill unless one is named, or a bare score."""

    character: CharacterName | None = None
    skill: SkillName | None = None
    attribute: GoverningAttribute = None
    score: Whole | None = None
    modifier: Whole = 0
    die: Face | None = None
    dice: Faces = []

    @property
    def faces(self) -> list[int]:
        return self.dice if self.die is None else [self.die, *self.dice]


class Check(Action):
    kind: Literal["check"] = "check"
    character: CharacterName
    skill: SkillName
    attribute: GoverningAttribute = None
    modifier: Whole = 0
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
            faces = faces + self.dice[len(faces) :]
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
            faces = faces + self.opponent.faces[len(faces) :]
        return check.model_copy(
            update={
                "opponent": self.opponent.model_copy(
                    update={"die": None, "dice": faces}
                )
            }
        )


def faces_for(rolled: Rolled, purpose: str, character: str | None = None) -> list[int]:
    for label, faces in rolled.items():
        if label.purpose == purpose and (
            character is None or label.character == key(character)
        ):
            return faces
    return []


C = TypeVar("C", bound=Check)


class GroupCheck(Action, Generic[C]):
    kind: Literal["group_check"] = "group_check"
    checks: Annotated[list[C], Field(min_length=1, max_length=limits.CHECKS_IN_A_GROUP)]

    def with_dice(self, rolled: Rolled) -> Self:
        return self.model_copy(
            update={"checks": [check.with_dice(rolled) for check in self.checks]}
        )


class AskForRolls(Action, Generic[C]):
    kind: Literal["request_roll"] = "request_roll"
    checks: Annotated[list[C], Field(min_length=1, max_length=limits.CHECKS_IN_A_GROUP)]
    hidden_target: bool = False


class Answer(Action):
    """Makes a requested roll. A ruleset adds the fields of its check that are the player's to declare."""

    kind: Literal["answer"] = "answer"
    for_players = True
    pending: Id
    dice: Faces = []
    outcome: Word | None = Field(default=None, description="The GM’s alone to give.")

    def with_dice(self, rolled: Rolled) -> Self:
        faces = faces_for(rolled, "check")
        # Against a hidden target, further dice are kept for when it is revealed.
        return self.model_copy(update={"dice": faces + self.dice[len(faces) :]})


class Dismiss(Action):
    """Drops a requested or owed roll."""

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
        raise ValueError(
            "Give “succeed” or “fail” for a tie, or the face of the die to keep."
        ) from None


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


DOWNTIME: dict[str, Literal["lesson", "study"]] = {"lesson": "lesson", "study": "study"}


class WeekDice(Model):
    week: WeekNumber
    character: CharacterName
    skill: SkillName
    roll: Literal["lesson", "study"]
    faces: Faces = []


class PassTime(Action):
    kind: Literal["pass_time"] = "pass_time"
    weeks: Annotated[int, Field(ge=1, le=limits.WEEKS_IN_A_RUN), TYPED_NUMBER] = 1
    from_week: Annotated[int, TYPED_NUMBER] | None = Field(default=None, exclude=True)
    stop_early: bool = True
    anyway: bool = Field(
        default=False,
        exclude=True,
        description="On a page: though somebody’s plan has run out.",
    )
    dice: Annotated[
        list[WeekDice], Field(max_length=2 * limits.PLAN_WEEKS_IN_A_RUN)
    ] = []

    def with_dice(self, rolled: Rolled) -> Self:
        dice = [
            WeekDice.model_construct(
                week=week,
                character=who,
                skill=skill,
                roll=DOWNTIME[purpose],
                faces=faces,
            )
            for (week, who, skill, purpose), faces in rolled.items()
            if purpose in DOWNTIME
        ]
        return self.model_copy(update={"dice": dice})

    def moved(self, weeks: int) -> Self:
        dice = [
            each.model_copy(update={"week": each.week + weeks})
            for each in self.dice
            if each.week + weeks > 0
        ]
        return self.model_copy(update={"dice": dice})


class ClosingDice(Model):
    """Faces for one of the rolls that close a scenario. A ruleset adds whatever is declared before it."""

    character: CharacterName
    skill: SkillName | None = None
    faces: Faces = []

    def declared(self) -> list[str]:
        """The ruleset's own fields in which something has been declared."""
        return [
            name
            for name, value in self
            if value and name not in ClosingDice.model_fields
        ]


D = TypeVar("D", bound=ClosingDice)


class Closing(Action, Generic[D]):
    dice: Annotated[list[D], Field(max_length=limits.LISTED_SKILLS)] = []

    def with_dice(self, rolled: Rolled) -> Self:
        (line_model,) = get_args(type(self).model_fields["dice"].annotation)
        lines = {
            (key(each.character), key(each.skill or "")): each for each in self.dice
        }
        for (_, character, skill, purpose), faces in rolled.items():
            if purpose == "closing":
                blank = line_model.model_construct(
                    character=character, skill=skill or None
                )
                lines[character, skill] = lines.get(
                    (character, skill), blank
                ).model_copy(update={"faces": faces})
        return self.model_copy(update={"dice": list(lines.values())})


class EndScenario(Closing[D], Generic[D]):
    """Characters named in `wait` keep their rolls for later."""

    kind: Literal["end_scenario"] = "end_scenario"
    wait: CharacterNames = []
    from_scenario: Annotated[int, TYPED_NUMBER] | None = Field(
        default=None,
        exclude=True,
        description="Refuses the action with a 409 unless this is the current scenario.",
    )


class RollOwed(Closing[D], Generic[D]):
    kind: Literal["roll_owed"] = "roll_owed"
    for_players = True
    pending: Id


class Undo(Action):
    kind: Literal["undo"] = "undo"
    action: Id | None = None


class Redo(Action):
    """Puts back what the latest undo took, with the dice that it had, if nothing else has been played since."""

    kind: Literal["redo"] = "redo"
    action: Id | None = None


class Correct(Action):
    """`drop` withdraws later actions that would no longer be legal. `revision` is the one that was previewed."""

    kind: Literal["correct"] = "correct"
    action: Id
    replacement: dict[str, Any] | None
    later_outcomes: Literal["keep", "recompute"] = "keep"
    drop: Annotated[list[Id], Field(max_length=limits.CORRECTION_REACH)] = []
    revision: int | None = None
    real_dice: bool = Field(
        default=False,
        description="Refuses a retyped roll that has a die too many or too few.",
    )


class Regrade(Action):
    """A correction that keeps a check's dice and gives it another outcome."""

    kind: Literal["regrade"] = "regrade"
    action: Id
    outcome: Word
    character: CharacterName | None = None
