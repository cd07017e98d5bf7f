"""The whole campaign as one JSON document, written a little at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from operator import attrgetter
from typing import Any

from pydantic_core import from_json, to_json

from campaign.access import CampaignView
from campaign.batches import batches
from campaign.exports.story import Chapter, Story
from campaign.importer.document.format import (
    FORMAT,
    LISTED_TYPES,
    PLAYERS,
    VERSION,
    WHOLE,
    defaults_of,
)
from rules.basics.progress_bars import ProgressBar
from rules.engine.entries import Entry

ITEMS_AT_A_TIME = 200
LETTERS_AT_A_TIME = 2**17
ENTRY_DEFAULTS = defaults_of(Entry)
_entry_values = attrgetter(*ENTRY_DEFAULTS)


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
    """Returns an object without its closing brace, so that more members can follow."""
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
        **asdict(game.calendar),
        "options": game.options,
    }
    yield _opened(about)
    # Sorted, because the rows' order could show that something secret was written.
    records = sorted(game.records(), key=attrgetter("id"))
    for record_type in LISTED_TYPES:
        listed = [record for record in records if record.record_type == record_type]
        yield from _list_member(record_type, listed)
    yield b"}"


def _action(chapter: Chapter, *, whole: bool) -> Iterator[bytes]:
    """Yields one action.

    Positions count secret actions too, so a player gets none of them, nor anything
    else that undo works from.
    """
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
        about["position"] = chapter.position
        about["secret"] = chapter.secret
        about["struck_by"] = chapter.struck_by
        about["born_of"] = chapter.born_of
        # SQLite keeps these with their accents escaped, at up to six times the length.
        about["request"] = from_json(chapter.request)
        about["names"] = from_json(chapter.names)
    yield _opened(about)
    entries = (_entry(entry, whole=whole) for entry in chapter.entries)
    yield from _list_member("entries", entries)
    if whole:
        yield from _stored_member("tape", chapter.tape)
        yield from _stored_member("changes", chapter.changes)
    yield b"}"


def _entry(entry: Entry, *, whole: bool) -> dict[str, Any]:
    """Returns the fields of an entry that differ from their defaults."""
    pairs = zip(ENTRY_DEFAULTS.items(), _entry_values(entry), strict=True)
    unusual = {name: value for (name, default), value in pairs if value != default}
    if not whole:
        unusual.pop("headline", None)
    return unusual
