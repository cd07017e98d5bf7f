"""The classes and field types that all actions build on."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Self

from pydantic import Field

from rules.basics import limits
from rules.basics.dice import Label
from rules.basics.fields import ONE_TO_A_LINE, PRINTABLE, Model, Name
from rules.engine.names import CharacterName

# The faces that each of an action's rolls showed.
Rolled = Mapping[Label, list[int]]
CharacterNames = Annotated[
    list[CharacterName], Field(max_length=limits.CHARACTERS), ONE_TO_A_LINE
]
Printable = Annotated[str, PRINTABLE]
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
        """Return the same action with these faces typed in."""
        return self

    def moved(self, weeks: int) -> Self:
        """Return the same action, taken this many weeks later."""
        return self


class Edit(Action):
    """Changes only the fields given.

    `was` is what the asker saw, and refuses the edit if that has since changed.
    """

    was: dict[Printable, Printable] = Field(default={}, exclude=True)
