"""What each part of an exported campaign must look like. A document is input like any other."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, AwareDatetime, Field, StrictInt, model_validator

from campaign.models import Action
from rules.basics import limits
from rules.basics.fields import Model, Name

LAST_PLACE = 10**9
# A line's text can quote several names and a reason.
LONGEST_TEXT = 100_000

Ref = Annotated[str, Field(pattern=r"^[0-9a-z]{1,16}$")]
MaybeRef = Annotated[str, Field(pattern=r"^[0-9a-z]{0,16}$")]
Position = Annotated[StrictInt, Field(ge=1, le=LAST_PLACE)]
Week = Annotated[StrictInt, Field(ge=1, le=limits.LAST_WEEK)]
Level = Annotated[StrictInt, Field(ge=-(10**6), le=10**6)]
Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
Called = Annotated[str, Field(max_length=limits.NAME_LENGTH)]
Outcome = Annotated[str, Field(pattern=r"^[a-z_0-9]{0,30}$")]
Pips = Annotated[StrictInt, Field(ge=1, le=limits.LARGEST_DIE)]
Dice = Annotated[tuple[tuple[Pips, Pips], ...], Field(max_length=limits.DICE_IN_A_ROLL)]
Stored = dict[str, Any]


def _in_our_era(moment: datetime) -> datetime:
    if not 1970 < moment.year < 9999:
        raise ValueError("This is not a time at which anybody played.")
    return moment.astimezone(UTC)


class Head(Model):
    name: Name
    ruleset: str
    view: Literal["whole"]
    week: Week
    scenario: Annotated[StrictInt, Field(ge=1, le=limits.LAST_SCENARIO)] = 1
    options: Stored
    characters: list[Stored] | None = None
    skills: list[Stored] | None = None
    pools: list[Stored] | None = None
    sources: list[Stored] | None = None
    plans: list[Stored] | None = None
    pending: list[Stored] | None = None


class StoredEntry(Model):
    """The fields of `rules.engine.entries.Entry`."""

    kind: Annotated[str, Field(pattern=r"^[a-z_]{1,20}$")]
    week: Week
    text: Text
    character: MaybeRef = ""
    skill: MaybeRef = ""
    who: Called = ""
    subject: Called = ""
    means: Called = ""
    dice: Dice = ()
    working: Text = ""
    outcome: Outcome = ""
    level_before: Level | None = None
    level_after: Level | None = None
    secret: bool = False
    headline: bool = True
    facts: Annotated[dict[Called, bool | Level | Text], Field(max_length=20)] = Field(
        default_factory=dict
    )


class Lists(Model):
    """An action's lists, or any stretch of them."""

    entries: list[StoredEntry] = Field(default_factory=list)
    tape: list[tuple[tuple[Week, Text, Text, Text], tuple[Dice, Outcome]]] = Field(
        default_factory=list
    )
    changes: list[tuple[str, str, Stored | None, Stored | None]] = Field(
        default_factory=list
    )

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        thrown = (
            *(line.dice for line in self.entries),
            *(dice for _, (dice, _) in self.tape),
        )
        if any(face > sides for dice in thrown for sides, face in dice):
            raise ValueError("A die shows a face that it does not have.")
        if any(
            (line.level_before is None) != (line.level_after is None)
            for line in self.entries
        ):
            raise ValueError("A line gives only one end of a change of level.")
        return self


class StoredAction(Model):
    """The rest of an action."""

    id: Ref
    kind: Annotated[str, Field(max_length=30)]
    title: Text
    week: Week
    by: Annotated[str, Field(max_length=150)]
    at: Annotated[AwareDatetime, AfterValidator(_in_our_era)]
    fate: Action.Fate
    position: Position
    secret: bool
    struck_by: Position | None = None
    born_of: Position | None = None
    request: Stored
    names: dict[Literal["characters", "skills", "sources"], dict[Ref, Name]] = Field(
        default_factory=dict
    )

    def columns(self) -> dict[str, Any]:
        """For its row, all but the request, which has further checks to pass."""
        same = (
            "kind",
            "title",
            "week",
            "position",
            "secret",
            "fate",
            "struck_by",
            "born_of",
        )
        renamed = {"ref": self.id, "actor_name": self.by, "created": self.at}
        return renamed | {name: getattr(self, name) for name in same}

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        if (self.fate == Action.Fate.STANDING) != (self.struck_by is None):
            raise ValueError("It must either stand or name what struck it.")
        return self
