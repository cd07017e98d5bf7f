"""The options that rulesets share, and how an option is described on the rules page."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any

from pydantic import Field
from pydantic.fields import FieldInfo

from rules.basics.fields import Model, Name, Positive
from rules.basics.wording import number


@dataclass(frozen=True)
class About:
    """How the rules page describes an option."""

    title: str
    help: str
    # Whether the game's author is silent on it, so that the default is ours.
    house: bool = False
    choices: Mapping[str, str] | None = None
    unset: str = "none"
    # The presets under which it has any effect, if not all.
    presets: tuple[str, ...] = ()

    def in_words(self, value: Any) -> str:
        if value is None:
            return self.unset
        if isinstance(value, bool):
            return "on" if value else "off"
        if isinstance(value, int):
            return number(value)
        if self.choices:
            return self.choices[value]
        return str(value)


class Options(Model):
    party_sheets: Annotated[
        bool,
        About(
            "Players see the party’s sheets",
            "When off, each player sees only their own sheets and history.",
        ),
    ] = True
    player_dice: Annotated[
        bool,
        About(
            "Players may type their own dice",
            "When off, the app rolls for any player who is asked.",
        ),
    ] = True
    turn: Annotated[Name, About("A turn is called", "Such as day or season.")] = "week"
    # The latest start still leaves room for the last week before the year 9999.
    start_date: Annotated[
        Annotated[date, Field(le=date(8000, 1, 1))] | None,
        About(
            "Date of week 1",
            "Shows a calendar date beside each week number.",
            unset="no calendar",
        ),
    ] = None

    @classmethod
    def about(cls) -> dict[str, About]:
        """Return each option's description, by the option's name."""
        return {name: _about(field) for name, field in cls.model_fields.items()}


def _about(field: FieldInfo) -> About:
    return next(note for note in field.metadata if isinstance(note, About))


class CapacityOptions(Options):
    plans_per_character: Annotated[
        Positive,
        About(
            "Plans per character",
            "How many skills one character can work on at a time.",
            house=True,
        ),
    ] = 2
    teacher_places: Annotated[
        Positive,
        About(
            "Students per teacher",
            "Each subject counts. A teacher’s own page can differ.",
            house=True,
        ),
    ] = 3
    source_places: Annotated[
        Positive,
        About("Readers per source", "A source’s own page can differ.", house=True),
    ] = 2
