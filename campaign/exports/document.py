"""The whole campaign as one JSON document, written an action at a time."""

from collections.abc import Iterator
from dataclasses import fields
from operator import attrgetter
from typing import Any

from pydantic_core import to_json

from campaign.exports.story import Story
from campaign.models import Action
from rules.entries import Entry
from rules.gauges import Gauge
from rules.sheets import RECORDS, Calendar

FORMAT = "sennight-campaign"
VERSION = 2
WHOLE, PLAYERS = "whole", "player"
USUAL: dict[str, Any] = {field.name: field.default for field in fields(Entry)}
_values = attrgetter(*USUAL)


def write_document(story: Story, gauge: Gauge) -> Iterator[bytes]:
    table = story.table
    game = table.game
    # Sorted, because the order of the database's rows could show that something secret had been written.
    records = sorted((each for each in game.records() if not isinstance(each, Calendar)), key=lambda each: each.id)
    campaign = {
        "name": table.campaign.name,
        "ruleset": table.campaign.ruleset,
        "view": WHOLE if table.gm else PLAYERS,
        "week": game.week,
        "scenario": game.calendar.scenario,
        "options": game.calendar.options,
    } | {name: [each for each in records if each.table == name] for name in RECORDS if name != Calendar.table}
    yield to_json({"format": FORMAT, "version": VERSION, "campaign": campaign})[:-1] + b',"history":['
    for place, (row, entries) in enumerate(story.told(gauge)):
        yield (b",\n" if place else b"\n") + to_json(_action(row, entries, whole=table.gm))
    yield b"\n]}\n"


def _action(row: Action, entries: list[Entry], *, whole: bool) -> dict[str, Any]:
    """Places count secret actions too, so a player gets none, nor anything else that undo works from."""
    told = {
        "id": row.ref,
        "kind": row.kind,
        "title": row.title,
        "week": row.week,
        "by": row.actor_name,
        "at": row.created,
        "fate": row.fate,
        "entries": [_entry(entry, whole=whole) for entry in entries],
    }
    ledger = ("place", "secret", "struck_by", "born_of", "request", "tape", "changes")
    return told | {name: getattr(row, name) for name in (ledger if whole else ())}


def _entry(entry: Entry, *, whole: bool) -> dict[str, Any]:
    """Only what is not as usual."""
    said = zip(USUAL.items(), _values(entry), strict=True)
    unusual = {name: value for (name, usual), value in said if value != usual}
    if not whole:
        unusual.pop("headline", None)
    return unusual
