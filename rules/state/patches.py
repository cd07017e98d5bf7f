"""What an action did to a record, as the ledger keeps it: only the changed fields."""

from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any, NamedTuple

from rules.state.game import Game
from rules.state.records import RECORDS, Change, Record

Fields = dict[str, Any]


def _field_names(kind: type[Record]) -> list[str]:
    return [field.name for field in fields(kind)]


FIELD_NAMES = {record_type: _field_names(kind) for record_type, kind in RECORDS.items()}


class Patch(NamedTuple):
    """The fields of one record that changed, before and after.

    None is a record that does not exist. The other side then has every field.
    """

    record_type: str
    id: str
    before: Fields | None
    after: Fields | None

    def reversed(self) -> "Patch":
        return Patch(self.record_type, self.id, self.after, self.before)

    def applied_to(self, record: Record | None) -> Record | None:
        if self.after is None:
            return None
        if record is None:
            return RECORDS[self.record_type](**self.after)
        return replace(record, **self.after)

    def fits(self, record: Record | None) -> bool:
        """Return whether the record is as this patch found it."""
        if record is None or self.before is None:
            return record is None and self.before is None
        for name, value in self.before.items():
            if getattr(record, name) != value:
                return False
        return True


def patch_of(change: Change) -> Patch:
    record_type, id, before, after = change
    if before is None or after is None:
        return Patch(record_type, id, _fields_of(before), _fields_of(after))
    was: Fields = {}
    now: Fields = {}
    for name in FIELD_NAMES[record_type]:
        if getattr(before, name) != getattr(after, name):
            was[name] = getattr(before, name)
            now[name] = getattr(after, name)
    return Patch(record_type, id, was, now)


def _fields_of(record: Record | None) -> Fields | None:
    if record is None:
        return None
    return {name: getattr(record, name) for name in FIELD_NAMES[record.record_type]}


def apply_patches(game: Game, patches: Iterable[Patch]) -> None:
    for patch in patches:
        before = game.record(patch.record_type, patch.id)
        after = patch.applied_to(before)
        game.apply([Change(patch.record_type, patch.id, before, after)])
