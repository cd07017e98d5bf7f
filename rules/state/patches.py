"""What an action did to a record, as the ledger keeps it: only the fields that changed."""

from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any, NamedTuple

from rules.state.game import Game
from rules.state.records import RECORDS, Change, Record

Fields = dict[str, Any]
FIELD_NAMES = {
    record_type: [field.name for field in fields(kind)]
    for record_type, kind in RECORDS.items()
}


class Patch(NamedTuple):
    """None is a record that does not exist. The other side of such a patch has every field."""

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
        """Whether the record is as this patch found it."""
        if record is None or self.before is None:
            return record is None and self.before is None
        return all(
            getattr(record, name) == value for name, value in self.before.items()
        )


def patch_of(change: Change) -> Patch:
    record_type, id, before, after = change
    names = FIELD_NAMES[record_type]
    if before and after:
        names = [
            name for name in names if getattr(before, name) != getattr(after, name)
        ]
    return Patch(record_type, id, _fields_of(before, names), _fields_of(after, names))


def _fields_of(record: Record | None, names: list[str]) -> Fields | None:
    if record is None:
        return None
    return {name: getattr(record, name) for name in names}


def apply_patches(game: Game, patches: Iterable[Patch]) -> None:
    for patch in patches:
        record = game.record(patch.record_type, patch.id)
        game.apply(
            [Change(patch.record_type, patch.id, record, patch.applied_to(record))]
        )
