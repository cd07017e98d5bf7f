"""Actions and their entries as JSON."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from campaign.api.questions import Dice
from campaign.selectors import ActionReport
from rules.engine.entries import Entry

# These tell of many checks, or of other actions' checks, so no one outcome is theirs.
WITHOUT_AN_OUTCOME = ("group_check", "pass_time", "end_scenario")


class Line(TypedDict):
    """One line of an action's account. Names are as they were at the time."""

    kind: str
    week: int
    character: str | None
    character_id: str | None
    skill: str | None
    text: Annotated[str, Field(description="What came of it, or why nothing did.")]
    working: Annotated[str, Field(description="The sum, in words.")]
    dice: Dice
    outcome: Annotated[
        str | None,
        Field(description="For the `stop` that heads a run cut short, the weeks left."),
    ]
    level_before: int | None
    level_after: int | None
    secret: bool
    headline: Annotated[bool, Field(description="Whether the log shows it.")]


class Receipt(TypedDict):
    id: str
    kind: str
    title: str
    week: Annotated[int, Field(description="The week in which it was taken.")]
    outcome: Annotated[
        str | None,
        Field(description="A single check’s, once it has one that the caller may see."),
    ]
    entries: list[Line]


class Report(Receipt):
    fate: Annotated[
        str, Field(examples=["standing", "undone", "corrected", "withdrawn"])
    ]
    secret: bool
    actor: str
    created: datetime


def lines_of(entries: Iterable[Entry]) -> list[Line]:
    return [
        {
            "kind": entry.kind,
            "week": entry.week,
            "character": entry.who or None,
            "character_id": entry.character or None,
            "skill": entry.subject or None,
            "text": entry.text,
            "working": entry.working,
            "dice": entry.dice,
            "outcome": entry.outcome or _weeks_left(entry),
            "level_before": entry.level_before,
            "level_after": entry.level_after,
            "secret": entry.secret,
            "headline": entry.headline,
        }
        for entry in entries
    ]


def _weeks_left(entry: Entry) -> str | None:
    return str(entry.facts["weeks_left"]) if "weeks_left" in entry.facts else None


def receipt_of(told: ActionReport) -> Receipt:
    """Holds nothing that changes later, so that a repeated request gets the same bytes."""
    outcome = None if told.kind in WITHOUT_AN_OUTCOME else told.outcome
    return Receipt(
        id=told.id,
        kind=told.kind,
        title=told.title,
        week=told.week,
        outcome=outcome,
        entries=lines_of(told.entries),
    )


def report_of(told: ActionReport) -> Report:
    return {
        **receipt_of(told),
        "fate": told.fate,
        "secret": told.secret,
        "actor": told.actor,
        "created": told.created,
    }
