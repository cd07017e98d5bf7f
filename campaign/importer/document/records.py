"""A document's records, and its changes to them, held to what the rules could make."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import MISSING, replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError, to_json

from campaign.hosting.bodies import holds_nul
from campaign.importer.document import schema
from campaign.importer.document.format import LISTED_TYPES, defaults_of
from campaign.importer.document.json_stream import Unreadable
from campaign.importer.sheets.cells import quoted
from campaign.ledger.state import CALENDAR_FIELDS
from rules.basics.refusals import Refusal
from rules.engine.change_options import read_options
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game
from rules.state.invariants import record_problem, refuse_unsound
from rules.state.patches import FIELD_NAMES, Patch
from rules.state.records import RECORDS, Calendar, ChosenOptions, Record
from rules.systems import RULESETS

BYTES_FOR_A_VALUE = 32
DEFAULTS = {record_type: defaults_of(shape) for record_type, shape in RECORDS.items()}


@contextmanager
def within(where: str) -> Iterator[None]:
    """Adds to a refusal the part of the document that it is about."""
    opening = f"That document is not sound. In {where}"
    try:
        yield
    except Unreadable:
        raise
    except Refusal as refusal:
        raise Refusal(f"{opening}: {refusal.message}") from None
    except ValidationError as failure:
        error = failure.errors()[0]
        field = ":".join(map(str, error["loc"]))
        raise Refusal(f"{opening}: {quoted(field)}: {error['msg']}.") from None


def storable_size(piece: Any) -> int:
    """Returns about how much memory it takes. Refuses what a database cannot keep."""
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
    """Returns the game in a `schema.StoredCampaign`, or refuses an unsound one."""
    if head.ruleset not in RULESETS:
        raise Refusal(f"There is no ruleset called {quoted(head.ruleset)} here.")
    ruleset = RULESETS[head.ruleset]
    calendar = Calendar(*[getattr(head, name) for name in CALENDAR_FIELDS])
    options = ChosenOptions(read_options(ruleset, head.options))
    records: list[Record] = [calendar, options]
    for record_type in LISTED_TYPES:
        listed = getattr(head, record_type) or ()
        records += map(_reader(record_type).validate_python, listed)
    game = Game(ruleset, records)
    if len(records) != len(list(game.records())):
        raise Refusal("Two records have one id.")
    refuse_unsound(game)
    return game


def refuse_odd_changes(game: Game, patches: list[Patch]) -> None:
    """Refuses what can be seen to be wrong without the records that they change.

    An option or a field that came later than the document is given its default.
    """
    _refuse_odd_addresses(patches)
    for record_type, _, before, after in patches:
        sides = [side for side in (before, after) if side is not None]
        if before == after or not _have_known_fields(record_type, sides):
            raise Refusal(
                "One of its changes changes nothing, "
                "or names a field that the record does not have."
            )
        if record_type == ChosenOptions.record_type:
            for side in sides:
                side["values"] = read_options(ruleset_of(game), side.get("values", {}))
        if len(sides) == 1:
            _complete(record_type, sides[0])


def _complete(record_type: str, fields: dict[str, Any]) -> None:
    """Fills in a record that a change makes or removes, so all of it is checked."""
    for name, default in DEFAULTS[record_type].items():
        if fields.setdefault(name, default) is MISSING:
            raise Refusal(f"One of its changes gives a record no {quoted(name)}.")


def _refuse_odd_addresses(patches: list[Patch]) -> None:
    seen = set()
    for record_type, id, _, _ in patches:
        if (record_type, id) in seen or record_type not in RECORDS:
            raise Refusal(
                "It changes a record twice, or a kind of record that does not exist."
            )
        seen.add((record_type, id))


def _have_known_fields(record_type: str, sides: list[dict[str, Any]]) -> bool:
    """Returns whether a change's sides name the same fields, all of them real."""
    names = sides[0].keys()
    return names == sides[-1].keys() and names <= set(FIELD_NAMES[record_type])


def patched(game: Game, patch: Patch, record: Record | None) -> Record | None:
    """Returns the record after a patch, or refuses what the rules could not make."""
    if patch.after is None:
        return None
    names = FIELD_NAMES[patch.record_type]
    fields = {}
    if record is not None:
        fields = {name: getattr(record, name) for name in names}
    with within("the history"):
        after = _reader(patch.record_type).validate_python(fields | patch.after)
        unchecked: Any = after
        if "notes" in names and "notes" not in patch.after:
            # They are checked already, and can take 100 times as long as the rest.
            unchecked = replace(unchecked, notes="")
        if problem := record_problem(game, unchecked):
            raise Refusal(problem)
        if after.id != patch.id or not patch.reversed().fits(after):
            raise Refusal(
                "A change is filed under another id, "
                "or is not as the rules would write it."
            )
    return after
