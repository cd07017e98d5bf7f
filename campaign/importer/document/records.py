"""A document's records, and its changes to them, held to what the rules could have made."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError, to_json

from campaign.exports.document import LISTED_TABLES
from campaign.hosting.bodies import holds_nul
from campaign.importer.document import schema
from campaign.importer.document.json_stream import Unreadable
from campaign.importer.sheets.cells import quoted
from rules.basics.refusals import Refusal
from rules.engine.change_options import read_options
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game
from rules.state.invariants import record_problem, refuse_unsound
from rules.state.patches import FIELD_NAMES, Patch
from rules.state.records import (
    RECORDS,
    Calendar,
    Character,
    ChosenOptions,
    Record,
    Source,
)
from rules.systems import RULESETS

BYTES_FOR_A_VALUE = 32


@contextmanager
def within(where: str) -> Iterator[None]:
    """Adds to a refusal the part of the document that it is about."""
    try:
        yield
    except Unreadable:
        raise
    except Refusal as refusal:
        raise Refusal(
            f"That document is not sound. In {where}: {refusal.message}"
        ) from None
    except ValidationError as failure:
        error = failure.errors()[0]
        field = ":".join(map(str, error["loc"]))
        raise Refusal(
            f"That document is not sound. In {where}: {quoted(field)}: {error['msg']}."
        ) from None


def storable_size(piece: Any) -> int:
    """About how much memory it takes. Refuses what a database could not keep."""
    try:
        written = to_json(piece)
    except PydanticSerializationError:
        raise Refusal("It holds broken text, or is nested too deeply.") from None
    if holds_nul(written):
        raise Refusal("It holds a NUL character.")
    values = written.count(b",") + written.count(b"[") + written.count(b"{")
    return len(written) + values * BYTES_FOR_A_VALUE


@cache
def _reader(record_type: str) -> TypeAdapter[Record]:
    return TypeAdapter(RECORDS[record_type])


def game_of(head: schema.Head) -> Game:
    if head.ruleset not in RULESETS:
        raise Refusal(f"There is no ruleset called {quoted(head.ruleset)} here.")
    ruleset = RULESETS[head.ruleset]
    records: list[Record] = [
        Calendar(head.week, head.scenario),
        ChosenOptions(read_options(ruleset, head.options)),
    ]
    for record_type in LISTED_TABLES:
        records += map(
            _reader(record_type).validate_python, getattr(head, record_type) or ()
        )
    game = Game(ruleset, records)
    if len(records) != sum(1 for _ in game.records()):
        raise Refusal("Two records have one id.")
    refuse_unsound(game)
    return game


def refuse_odd_changes(game: Game, patches: list[Patch]) -> None:
    """What can be told without the records that they change. An option that came later is given its default."""
    addresses = {(patch.record_type, patch.id) for patch in patches}
    if len(addresses) < len(patches) or any(
        record_type not in RECORDS for record_type, _ in addresses
    ):
        raise Refusal(
            "It changes a record twice, or a kind of record that does not exist."
        )
    for record_type, _, before, after in patches:
        sides = [side for side in (before, after) if side is not None]
        if (
            before == after
            or sides[0].keys() != sides[-1].keys()
            or not sides[0].keys() <= set(FIELD_NAMES[record_type])
        ):
            raise Refusal(
                "One of its changes changes nothing, or names a field that the record does not have."
            )
        for side in sides:
            if record_type == ChosenOptions.record_type:
                side["values"] = read_options(ruleset_of(game), side.get("values", {}))


def patched(game: Game, patch: Patch, record: Record | None) -> Record | None:
    if patch.after is None:
        return None
    with within("the history"):
        fields = (
            {name: getattr(record, name) for name in FIELD_NAMES[patch.record_type]}
            if record
            else {}
        )
        after = unchecked = _reader(patch.record_type).validate_python(
            fields | patch.after
        )
        if isinstance(after, Character | Source) and "notes" not in patch.after:
            # They have been checked already, and can take a hundred times as long as the rest.
            unchecked = replace(after, notes="")
        if problem := record_problem(game, unchecked):
            raise Refusal(problem)
        if after.id != patch.id or not patch.reversed().fits(after):
            raise Refusal(
                "A change is filed under another id, or is not as the rules would write it."
            )
    return after
