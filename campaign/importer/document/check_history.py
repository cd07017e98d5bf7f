"""Undoes an imported history to its beginning, to see that every step can be taken.

Undo and corrections trust the ledger. They can reach only the states that are passed
through here.
"""

from collections import Counter
from collections.abc import Callable, Iterable

from campaign.importer.document.scratch_history import (
    MISPLACED,
    Address,
    Step,
    Steps,
)
from campaign.ledger import bookkeeping
from rules.basics.refusals import Refusal
from rules.basics.wording import key
from rules.history.undo import CORRECTIONS
from rules.services import BEGIN
from rules.state.game import NamedRecord
from rules.state.patches import Patch
from rules.state.records import (
    Calendar,
    ChosenOptions,
    Project,
    Record,
)
from rules.state.references import references

# Applies a patch from a file, and refuses a result that the rules could not have made.
Apply = Callable[[Patch, Record | None], Record | None]
FROM_THE_START = {
    (Calendar.record_type, Calendar.id),
    (ChosenOptions.record_type, ChosenOptions.id),
}
MISFIT = "its changes do not match the sheets and the actions around it"
MISSING = "something there names a character, skill or source that is missing"
UNACCOUNTED = "The history does not add up: the sheets hold things that no action made."


class State:
    """The records, with counts that make a step cost only as much as it changes."""

    def __init__(self, records: Iterable[Record], apply: Apply) -> None:
        self.apply = apply
        self.records: dict[Address, Record] = {}
        # How many records refer to each address, and how many have each name or id.
        self.needed: Counter[Address] = Counter()
        self.claimed: Counter[Address] = Counter()
        for record in records:
            self.records[record.record_type, record.id] = record
            self._count(record, 1)

    def holds(self, addresses: Iterable[Address]) -> bool:
        return all(address in self.records for address in addresses)

    def move(self, step: Step, patches: list[Patch]) -> None:
        """Applies a step's patches, and refuses a state that play could not reach."""
        results = [self._patch(step, patch) for patch in patches]
        for patch, record in zip(patches, results, strict=True):
            if record is not None:
                self._refuse_ill_fitting(step, record)
            elif self.needed[patch.record_type, patch.id]:
                raise step.refusal(MISSING)
        if step.kind != BEGIN and not self.holds(FROM_THE_START):
            raise step.refusal("it is before the campaign began")

    def _patch(self, step: Step, patch: Patch) -> Record | None:
        address = (patch.record_type, patch.id)
        before = self.records.pop(address, None)
        if not patch.fits(before):
            raise step.refusal(MISFIT)
        after = self.apply(patch, before)
        if before is not None:
            self._count(before, -1)
        if after is not None:
            self._count(after, 1)
            self.records[address] = after
        return after

    def _refuse_ill_fitting(self, step: Step, record: Record) -> None:
        if not self.holds(references(record)):
            raise step.refusal(MISSING)
        for claim in _claims(record):
            if self.claimed[claim] > 1:
                raise step.refusal("two things there have one name")

    def _count(self, record: Record, by: int) -> None:
        for address in references(record):
            self.needed[address] += by
        for claim in _claims(record):
            self.claimed[claim] += by


def _claims(record: Record) -> tuple[Address, ...]:
    """Returns what no other record may share with this one."""
    if isinstance(record, NamedRecord):
        # A plan finds its teacher or source by the id alone.
        return (record.record_type, key(record.name)), ("id", record.id)
    if isinstance(record, Project):
        return ((record.record_type, f"{record.character} {key(record.name)}"),)
    return ()


def unwind(records: Iterable[Record], steps: Steps, apply: Apply) -> None:
    """Undoes every standing step, newest first, and refuses if any cannot be."""
    for step in steps.struck_or_replayed():
        _refuse_false_origin(step, steps)
    for step in steps.standing():
        if step.kind not in bookkeeping.ABOUT_HISTORY:
            steps.push(step)
    state = State(records, apply)
    corrections = steps.standing_of_kinds(CORRECTIONS)
    correction = next(corrections, None)
    while latest := steps.latest():
        if correction and correction.position >= latest.position:
            _undo(correction, state, steps)
            correction = next(corrections, None)
        else:
            _refuse_misplaced(latest, steps, follows_a_correction=bool(correction))
            _undo(latest, state, steps)
    if state.records:
        raise Refusal(UNACCOUNTED)


def _undo(latest: Step, state: State, steps: Steps) -> None:
    swap = bookkeeping.undoing(latest, steps)
    for step in swap.leaving:
        steps.pop(step)
        effects = steps.effects_of(step)
        if not state.holds(effects.mentions):
            raise step.refusal("it tells of a character or skill that was not there")
        state.move(step, [patch.reversed() for patch in effects.changes])
    for step in swap.returning:
        steps.push(step)
        state.move(step, steps.effects_of(step).changes)


def _refuse_misplaced(step: Step, steps: Steps, *, follows_a_correction: bool) -> None:
    """Refuses a replay whose correction is gone, or a beginning that is not first."""
    is_first = steps.is_first(step)
    if step.born_of is not None or (step.kind == BEGIN) != is_first:
        raise step.refusal(MISPLACED)
    if is_first:
        patches = steps.effects_of(step).changes
        made = {(patch.record_type, patch.id) for patch in patches}
        if follows_a_correction or made != FROM_THE_START:
            raise step.refusal("a campaign begins with its options and nothing else")


def _refuse_false_origin(step: Step, steps: Steps) -> None:
    """Refuses a step that was made or struck by anything but a later one that can."""
    if step.born_of is not None:
        makers = bookkeeping.can_be_born_of(step.kind)
        if step.born_of <= step.position or steps.kind_at(step.born_of) not in makers:
            raise step.refusal("no later correction made it")
    if step.struck_by is not None:
        strikers = bookkeeping.can_be_struck_by(step.kind)
        striker = steps.kind_at(step.struck_by)
        if step.struck_by <= step.position or striker not in strikers:
            raise step.refusal("no later undo or correction struck it")
