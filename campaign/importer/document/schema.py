"""What each part of an exported campaign must look like. It is input like any other.

An entry's members and the calendar's come from their dataclasses, with their defaults.
Only the limits on their values are given here.
"""

import dataclasses
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    AwareDatetime,
    Field,
    StrictInt,
    create_model,
    model_validator,
)

from campaign import models
from campaign.importer.document.format import LISTED_TYPES
from rules.basics import limits
from rules.basics.fields import Model, Name
from rules.engine.entries import Entry
from rules.state.records import Calendar

LAST_POSITION = 10**9
# A line's text can quote several names and a reason.
LONGEST_TEXT = 100_000

Ref = Annotated[str, Field(pattern=r"^[0-9a-z]{1,16}$")]
MaybeRef = Annotated[str, Field(pattern=r"^[0-9a-z]{0,16}$")]
Position = Annotated[StrictInt, Field(ge=1, le=LAST_POSITION)]
Week = Annotated[StrictInt, Field(ge=1, le=limits.LAST_WEEK)]
Number = Annotated[StrictInt, Field(ge=-(10**6), le=10**6)]
# The largest number among a line's facts is a counter's value.
FactNumber = Annotated[
    StrictInt, Field(ge=-limits.COUNTER_VALUE, le=limits.COUNTER_VALUE)
]
Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
FactName = Annotated[str, Field(max_length=limits.NAME_LENGTH)]
Outcome = Annotated[str, Field(pattern=r"^[a-z_0-9]{0,30}$")]
Pips = Annotated[StrictInt, Field(ge=1, le=limits.LARGEST_DIE)]
Dice = Annotated[tuple[tuple[Pips, Pips], ...], Field(max_length=limits.DICE_IN_A_ROLL)]
Stored = dict[str, Any]
StoredThrow = tuple[tuple[Week, Text, Text, Text], tuple[Dice, Outcome]]
StoredChange = tuple[str, str, Stored | None, Stored | None]
Named = Literal["characters", "skills", "sources", "counters", "projects"]
Names = dict[Named, dict[Ref, Name]]

# A field that is in neither of these has `_usual_limits`.
ENTRY_LIMITS = {
    "kind": Annotated[str, Field(pattern=r"^[a-z_]{1,20}$")],
    "week": Week,
    "character": MaybeRef,
    "skill": MaybeRef,
    "dice": Dice,
    "outcome": Outcome,
    "facts": Annotated[dict[FactName, bool | FactNumber | Text], Field(max_length=20)],
}
CALENDAR_LIMITS = {
    "week": Week,
    "scenario": Annotated[StrictInt, Field(ge=1, le=limits.LAST_SCENARIO)],
}


def _members(shape: Any, model: Any, given: dict[str, Any]) -> dict[str, Any]:
    """Returns a dataclass's fields as `create_model` takes them, each with limits."""
    members = {}
    for field in dataclasses.fields(shape):
        annotation = given.get(field.name) or _usual_limits(field, model)
        members[field.name] = (annotation, field)
    return members


def _usual_limits(field: dataclasses.Field[Any], model: Any) -> Any:
    """Returns the field's type, held to what its column can store."""
    if field.type is bool:
        return bool
    if field.type is str:
        longest = model._meta.get_field(field.name).max_length or LONGEST_TEXT
        return Annotated[str, Field(max_length=longest)]
    if field.type == int | None:
        return Number | None
    raise TypeError(f"The field “{field.name}” needs limits in {__name__}.")


class Head(Model):
    """The members of "campaign" that are neither the calendar's nor a list."""

    name: Name
    ruleset: str
    view: Literal["whole"]
    options: Stored


# A document from before a record type existed has no list of it.
_lists: dict[str, Any] = dict.fromkeys(LISTED_TYPES, (list[Stored] | None, None))
_calendar = _members(Calendar, models.Campaign, CALENDAR_LIMITS)
StoredCampaign = create_model("StoredCampaign", __base__=Head, **_calendar, **_lists)

if TYPE_CHECKING:
    # It has the same attributes, which mypy cannot see through `create_model`.
    StoredEntry = Entry
else:
    _entry = _members(Entry, models.Entry, ENTRY_LIMITS)
    StoredEntry = create_model("StoredEntry", __base__=Model, **_entry)


class Lists(Model):
    """An action's lists, or any stretch of them."""

    entries: list[StoredEntry] = Field(default_factory=list)
    tape: list[StoredThrow] = Field(default_factory=list)
    changes: list[StoredChange] = Field(default_factory=list)

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        throws = [line.dice for line in self.entries]
        throws += [dice for _, (dice, _) in self.tape]
        for dice in throws:
            for sides, face in dice:
                if face > sides:
                    raise ValueError("A die shows a face that it does not have.")
        for line in self.entries:
            if (line.level_before is None) != (line.level_after is None):
                raise ValueError("A line gives only one end of a change of level.")
        return self


def _in_our_era(moment: datetime) -> datetime:
    if not 1970 < moment.year < 9999:
        raise ValueError("This is not a time at which anybody played.")
    return moment.astimezone(UTC)


class StoredAction(Model):
    """The rest of an action."""

    id: Ref
    kind: Annotated[str, Field(max_length=30)]
    title: Text
    week: Week
    by: Annotated[str, Field(max_length=150)]
    at: Annotated[AwareDatetime, AfterValidator(_in_our_era)]
    fate: models.Action.Fate
    position: Position
    secret: bool
    struck_by: Position | None = None
    born_of: Position | None = None
    request: Stored
    names: Names = Field(default_factory=dict)

    def columns(self) -> dict[str, Any]:
        """Returns its row's columns, except the JSON, which has more checks to pass."""
        return {
            "ref": self.id,
            "kind": self.kind,
            "title": self.title,
            "week": self.week,
            "actor_name": self.by,
            "created": self.at,
            "fate": self.fate,
            "position": self.position,
            "secret": self.secret,
            "struck_by": self.struck_by,
            "born_of": self.born_of,
        }

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        stands = self.fate == models.Action.Fate.STANDING
        if stands != (self.struck_by is None):
            raise ValueError("It must either stand or name what struck it.")
        return self
