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

from campaign.ledger.bookkeeping import Fate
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
    """Returns the actions that undo can take back, in the order played."""
    rows = campaign.actions.filter(fate=Fate.STANDING)
    return rows.exclude(kind__in=REVERSALS).order_by("position")


def last_undone(campaign: Campaign) -> Action | None:
    """Returns what redo would put back, unless something was played after the undo."""
    columns = ("campaign", "position", "kind", "actor", "ref", "title")
    newest_first = campaign.actions.order_by("-position").only(*columns)
    without_redos = newest_first.exclude(kind=REDO)
    latest = without_redos.exclude(kind=UNDO, fate=Fate.UNDONE).first()
    if latest is None or latest.kind != UNDO:
        return None
    # An imported undo has no actor. What it took back was never checked.
    if latest.actor_id is None:
        return None
    return newest_first.filter(struck_by=latest.position, fate=Fate.UNDONE).first()


def find(campaign: Campaign, id: str) -> Action:
    """Returns the standing action with this id, or refuses."""
    # Asked for any order, SQLite would walk the whole story in it.
    for row in standing(campaign).filter(ref=id).order_by():
        return row
    raise Refusal(
        "That action is not in the story. "
        "Only an action that still stands can be corrected.",
        "action",
    )


def asker_of(campaign: Campaign, question: str) -> Action | None:
    """Returns the action that left a question open.

    It comes just before the one that settled it, or nearly.
    """
    mentions = standing(campaign).filter(changes__icontains=question)
    return mentions.exclude(kind="decide").only("ref", "title").last()


def story_from(campaign: Campaign, first: Action) -> list[Action]:
    """Returns an action and everything that a correction of it would replay."""
    later = standing(campaign).filter(position__gt=first.position)
    later = later.exclude(kind__in=CORRECTIONS)
    if later.count() >= limits.CORRECTION_REACH:
        raise Refusal(
            f"A correction reaches back {limits.CORRECTION_REACH:,} actions. "
            "Use an award or an edit instead."
        )
    lines = Entry.objects.filter(action__in=later).count()
    limits.keep_within(lines, limits.REPLAYED_ENTRIES, "lines of history to replay")
    return [first, *later]


def accounts(lines: QuerySet[Entry]) -> dict[int, list[entries.Entry]]:
    """Returns the entries in order, by their action's primary key."""
    columns: list[Any] = list(ENTRY_FIELDS)
    # As text, so that dice which come up again are parsed only once.
    columns[columns.index("dice")] = Cast("dice", TextField())
    found: dict[int, list[entries.Entry]] = defaultdict(list)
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
    """Returns each row as it was played, with its headlines or with every line.

    A row that was read without its tape gets none, since undo needs no dice.
    """
    lines = Entry.objects.filter(action__in=rows)
    if not every_line:
        lines = lines.filter(headline=True)
    by_action = accounts(lines)
    return [_played(row, by_action[row.pk]) for row in rows]


def _played(row: Action, account: list[entries.Entry]) -> Played:
    tape: Tape = []
    if "tape" not in row.get_deferred_fields():
        tape = read_tape(row.tape)
    return Played(
        id=row.ref,
        kind=row.kind,
        week=row.week,
        title=row.title,
        request=row.request,
        entries=account,
        tape=tape,
        changes=read_changes(row.changes),
        secret=row.secret,
        names=row.names,
    )


def as_rolled(campaign: Campaign, game: Game, id: str) -> actions.Action:
    """Returns a standing action with the dice that it had typed in."""
    [played] = as_played([find(campaign, id)])
    return corrections.as_rolled(game, played)


def read_tape(stored: list[Any]) -> Tape:
    return [
        (Label(*label), Throw(tuple(map(tuple, dice)), outcome))
        for label, (dice, outcome) in stored
    ]


def read_changes(stored: list[Any]) -> list[Patch]:
    return list(starmap(Patch, stored))


def discrepancies(campaign: Campaign) -> Iterator[str]:
    """Adds up every standing change, and says where the sheets hold something else."""
    expected: dict[tuple[str, str], Record | None] = {}
    rows = standing(campaign).values_list("title", "changes")
    for title, stored in rows.iterator(chunk_size=200):
        for patch in read_changes(stored):
            address = (patch.record_type, patch.id)
            record = expected.get(address)
            if not patch.fits(record):
                found = f"“{title}” found {patch.before}"
                yield f"{found}, where the ledger had left {record}."
            if record or patch.before is None:
                expected[address] = patch.applied_to(record)
    try:
        game = load_game(campaign)
    except ValidationError as unreadable:
        yield f"The sheets cannot be read: {unreadable}"
        return
    actual = {(record.record_type, record.id): record for record in game.records()}
    for address in sorted(expected.keys() | actual.keys()):
        held = actual.get(address)
        given = expected.get(address)
        if held != given:
            yield f"The sheets hold {held}, where the ledger gives {given}."
