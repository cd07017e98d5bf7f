"""The ledger read back as plain values, for undo, corrections and verification."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import lru_cache
from itertools import starmap
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from pydantic import ValidationError
from pydantic_core import from_json

from campaign.ledger.state import load_game
from campaign.models import Action, Campaign, Entry
from rules.basics import limits
from rules.basics.dice import Die, Label, Tape, Throw
from rules.basics.refusals import Refusal
from rules.engine import actions, entries
from rules.engine.entries import Played
from rules.history import corrections
from rules.history.undo import CORRECTIONS, REDO, REVERSALS, UNDO
from rules.state.game import Game
from rules.state.patches import Patch
from rules.state.records import Record

ENTRY_FIELDS = [field.name for field in fields(entries.Entry)]


def standing(campaign: Campaign) -> QuerySet[Action]:
    """What undo can take back, in the order played."""
    return (
        campaign.actions.filter(fate=Action.Fate.STANDING)
        .exclude(kind__in=REVERSALS)
        .order_by("position")
    )


def last_undone(campaign: Campaign) -> Action | None:
    """What redo would put back: nothing, once anything has been played after the latest undo that stands."""
    newest_first = campaign.actions.order_by("-position").only(
        "campaign", "position", "kind", "actor", "ref", "title"
    )
    latest = (
        newest_first.exclude(kind=REDO)
        .exclude(kind=UNDO, fate=Action.Fate.UNDONE)
        .first()
    )
    # An imported undo has no actor. What it took back was never checked against the sheets.
    if latest is None or latest.kind != UNDO or latest.actor_id is None:
        return None
    return newest_first.filter(
        struck_by=latest.position, fate=Action.Fate.UNDONE
    ).first()


def find(campaign: Campaign, id: str) -> Action:
    # Asked for any order, SQLite would walk the whole story in it.
    for row in standing(campaign).filter(ref=id).order_by():
        return row
    raise Refusal(
        "That action is not in the story. Only an action that still stands can be corrected.",
        "action",
    )


def asker_of(campaign: Campaign, question: str) -> Action | None:
    """The action that left a question open. It comes just before the one that settled it, or nearly."""
    return (
        standing(campaign)
        .filter(changes__icontains=question)
        .exclude(kind="decide")
        .only("ref", "title")
        .last()
    )


def story_from(campaign: Campaign, first: Action) -> list[Action]:
    """An action and everything that a correction of it would replay."""
    later = (
        standing(campaign)
        .filter(position__gt=first.position)
        .exclude(kind__in=CORRECTIONS)
    )
    if later.count() >= limits.CORRECTION_REACH:
        raise Refusal(
            f"A correction reaches back {limits.CORRECTION_REACH:,} actions. Use an award or an edit instead."
        )
    lines = Entry.objects.filter(action__in=later).count()
    limits.keep_within(lines, limits.REPLAYED_ENTRIES, "lines of history to replay")
    return [first, *later]


def accounts(lines: QuerySet[Entry]) -> dict[int, list[entries.Entry]]:
    """In order, by their action's key."""
    found: dict[int, list[entries.Entry]] = defaultdict(list)
    columns = [
        Cast(name, TextField()) if name == "dice" else name for name in ENTRY_FIELDS
    ]
    # Ordered by its key alone, PostgreSQL would go through every campaign's entries.
    for row in lines.order_by("action", "pk").values_list("action", *columns):
        entry = entries.Entry(*row[1:])
        entry.dice = _dice(entry.dice)
        found[row[0]].append(entry)
    return found


@lru_cache(maxsize=4096)
def _dice(stored: str) -> tuple[Die, ...]:
    return tuple(map(tuple, from_json(stored)))


def as_played(rows: Sequence[Action], *, every_line: bool = False) -> list[Played]:
    """Undo needs only the headlines. It needs no dice either, and a row that was read without its tape gets none."""
    lines = Entry.objects.filter(action__in=rows)
    told = accounts(lines if every_line else lines.filter(headline=True))
    return [
        Played(
            row.ref,
            row.kind,
            row.week,
            row.title,
            row.request,
            told[row.pk],
            [] if "tape" in row.get_deferred_fields() else read_tape(row.tape),
            read_changes(row.changes),
            row.secret,
            row.names,
        )
        for row in rows
    ]


def as_rolled(campaign: Campaign, game: Game, id: str) -> actions.Action:
    return corrections.as_rolled(game, as_played([find(campaign, id)])[0])


def read_tape(stored: list[Any]) -> Tape:
    return [
        (Label(*label), Throw(tuple(map(tuple, dice)), outcome))
        for label, (dice, outcome) in stored
    ]


def read_changes(stored: list[Any]) -> list[Patch]:
    return list(starmap(Patch, stored))


def discrepancies(campaign: Campaign) -> Iterator[str]:
    """Add up every standing change from the beginning, and say where the result is not what the sheets hold."""
    expected: dict[tuple[str, str], Record | None] = {}
    for title, stored in (
        standing(campaign).values_list("title", "changes").iterator(chunk_size=200)
    ):
        for patch in read_changes(stored):
            record = expected.get((patch.record_type, patch.id))
            if not patch.fits(record):
                yield f"“{title}” found {patch.before}, where the ledger had left {record}."
            if record or patch.before is None:
                expected[patch.record_type, patch.id] = patch.applied_to(record)
    try:
        game = load_game(campaign)
    except ValidationError as unreadable:
        yield f"The sheets cannot be read: {unreadable}"
        return
    held = {(record.record_type, record.id): record for record in game.records()}
    for address in sorted(expected.keys() | held.keys()):
        if expected.get(address) != held.get(address):
            yield f"The sheets hold {held.get(address)}, where the ledger gives {expected.get(address)}."
