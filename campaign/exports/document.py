"""The whole campaign as one JSON document, written a little at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from operator import attrgetter
from typing import Any

from pydantic_core import from_json, to_json

from campaign.access import CampaignView
from campaign.batches import batches
from campaign.exports.story import Chapter, Story
from rules.basics.progress_bars import ProgressBar
from rules.engine.entries import Entry
from rules.state.records import RECORDS, Calendar, ChosenOptions

FORMAT = "sennight-campaign"
VERSION = 2
WHOLE, PLAYERS = "whole", "player"
LISTED_TABLES = [
    name
    for name in RECORDS
    if name not in (Calendar.record_type, ChosenOptions.record_type)
]
ITEMS_AT_A_TIME = 200
LETTERS_AT_A_TIME = 2**17
USUAL: dict[str, Any] = {field.name: field.default for field in fields(Entry)} | {
    "facts": {}
}
_values = attrgetter(*USUAL)


def write_document(story: Story, progress_bar: ProgressBar) -> Iterator[bytes]:
    yield _opened({"format": FORMAT, "version": VERSION}) + b',"campaign":'
    yield from _campaign(story.view)
    yield b',"history":['
    separator = b"\n"
    for chapter in story.chapters(progress_bar):
        yield separator
        yield from _action(chapter, whole=story.whole)
        separator = b",\n"
    yield b"\n]}\n"


def _opened(members: dict[str, Any]) -> bytes:
    """An object without its closing brace, so that more members can follow."""
    return to_json(members)[:-1]


def _list_member(name: str, items: Iterable[Any]) -> Iterator[bytes]:
    yield f',"{name}":['.encode()
    separator = b""
    for batch in batches(items, ITEMS_AT_A_TIME):
        yield separator + to_json(batch)[1:-1]
        separator = b","
    yield b"]"


def _stored_member(name: str, stored: str) -> Iterator[bytes]:
    yield f',"{name}":'.encode()
    for start in range(0, len(stored), LETTERS_AT_A_TIME):
        yield stored[start : start + LETTERS_AT_A_TIME].encode()


def _campaign(view: CampaignView) -> Iterator[bytes]:
    game = view.game
    about = {
        "name": view.campaign.name,
        "ruleset": view.campaign.ruleset,
        "view": WHOLE if view.gm else PLAYERS,
        "week": game.week,
        "scenario": game.calendar.scenario,
        "options": game.options,
    }
    yield _opened(about)
    # Sorted, because the order of the database's rows could show that something secret had been written.
    records = sorted(game.records(), key=attrgetter("id"))
    for name in LISTED_TABLES:
        yield from _list_member(
            name, [each for each in records if each.record_type == name]
        )
    yield b"}"


def _action(chapter: Chapter, *, whole: bool) -> Iterator[bytes]:
    """Positions count secret actions too, so a player gets none, nor anything else that undo works from."""
    about = {
        "id": chapter.ref,
        "kind": chapter.kind,
        "title": chapter.title,
        "week": chapter.week,
        "by": chapter.actor_name,
        "at": chapter.created,
        "fate": chapter.fate,
    }
    if whole:
        about |= {
            name: getattr(chapter, name)
            for name in ("position", "secret", "struck_by", "born_of")
        }
        # SQLite keeps these with their accents escaped, at up to six times the length.
        about |= {
            "request": from_json(chapter.request),
            "names": from_json(chapter.names),
        }
    yield _opened(about)
    yield from _list_member(
        "entries", (_entry(entry, whole=whole) for entry in chapter.entries)
    )
    if whole:
        yield from _stored_member("tape", chapter.tape)
        yield from _stored_member("changes", chapter.changes)
    yield b"}"


def _entry(entry: Entry, *, whole: bool) -> dict[str, Any]:
    """Only what is not as usual."""
    said = zip(USUAL.items(), _values(entry), strict=True)
    unusual = {name: value for (name, usual), value in said if value != usual}
    if not whole:
        unusual.pop("headline", None)
    return unusual
