"""Actions and their entries as JSON."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from campaign.api.questions import Dice
from campaign.selectors import ActionReport
from rules.engine.entries import Entry

# These tell of many checks, or of other actions' checks, so they have no one outcome.
WITHOUT_AN_OUTCOME = ("group_check", "pass_time", "end_scenario")
FATES = ["standing", "undone", "corrected", "withdrawn"]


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
    grade: Annotated[
        str | None,
        Field(
            description="That check’s grade of success, where the rules have grades."
        ),
    ]
    entries: list[Line]


class Report(Receipt):
    fate: Annotated[str, Field(examples=FATES)]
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
    if "weeks_left" in entry.facts:
        return str(entry.facts["weeks_left"])
    return None


def _grade(entries: Iterable[Entry]) -> str | None:
    for entry in entries:
        if entry.kind == "check" and "grade" in entry.facts:
            return str(entry.facts["grade"])
        if entry.kind == "check":
            break
    return None


def receipt_of(report: ActionReport) -> Receipt:
    """Returns only what never changes, so a repeated request gets the same bytes."""
    outcome = report.outcome
    if report.kind in WITHOUT_AN_OUTCOME:
        outcome = None
    return Receipt(
        id=report.id,
        kind=report.kind,
        title=report.title,
        week=report.week,
        outcome=outcome,
        grade=_grade(report.entries) if outcome else None,
        entries=lines_of(report.entries),
    )


def report_of(report: ActionReport) -> Report:
    return {
        **receipt_of(report),
        "fate": report.fate,
        "secret": report.secret,
        "actor": report.actor,
        "created": report.created,
    }
