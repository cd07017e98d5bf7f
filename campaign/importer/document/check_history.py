"""Undoing an imported history all the way to its beginning, to see that every step can be taken.

Undo and corrections trust the ledger. They can reach only the states that are passed through here.
"""

from collections import Counter
from collections.abc import Callable, Iterable

from campaign.importer.document.scratch_history import Address, Effects, Step, Steps
from rules.basics.refusals import Refusal
from rules.basics.wording import key
from rules.history.undo import CORRECTIONS, REDO, REVERSALS, UNDO
from rules.services import BEGIN
from rules.state.invariants import references
from rules.state.patches import Patch
from rules.state.records import (
    Calendar,
    Change,
    Character,
    ChosenOptions,
    Record,
    Skill,
    Source,
)

# Applies a patch from a file to a record, and refuses a result that the rules could not have made.
Apply = Callable[[Patch, Record | None], Record | None]
FROM_THE_START = {
    (Calendar.record_type, Calendar.id),
    (ChosenOptions.record_type, ChosenOptions.id),
}


class State:
    """The records, with enough counting that a step costs only as much as it changes."""

    def __init__(self, records: Iterable[Record], apply: Apply) -> None:
        self.apply = apply
        self.records: dict[Address, Record] = {}
        self.needed: Counter[Address] = Counter()
        self.claimed: Counter[Address] = Counter()
        for record in records:
            self.records[record.record_type, record.id] = record
            self._count(record, 1)

    def _count(self, record: Record | None, by: int) -> None:
        for address in references(record) if record else ():
            self.needed[address] += by
        for claim in _claims(record):
            self.claimed[claim] += by

    def move(self, step: Step, effects: Effects, *, back: bool) -> None:
        patches = (
            [patch.reversed() for patch in effects.changes] if back else effects.changes
        )
        if back and not all(address in self.records for address in effects.mentions):
            raise step.refusal("it tells of a character or skill that was not there")
        changes = []
        for patch in patches:
            record_type, id = patch.record_type, patch.id
            before = self.records.pop((record_type, id), None)
            if not patch.fits(before):
                raise step.refusal(
                    "its changes do not match the sheets and the actions around it"
                )
            after = self.apply(patch, before)
            changes.append(Change(record_type, id, before, after))
            self._count(before, -1)
            self._count(after, 1)
            if after:
                self.records[record_type, id] = after
        for record_type, id, _, after in changes:
            wanted = (
                references(after)
                if after
                else [(record_type, id)]
                if self.needed[record_type, id]
                else []
            )
            if not all(address in self.records for address in wanted):
                raise step.refusal(
                    "something there names a character, skill or source that is missing"
                )
            if any(self.claimed[claim] > 1 for claim in _claims(after)):
                raise step.refusal("two things there have one name")
        if step.kind != BEGIN and not all(
            address in self.records for address in FROM_THE_START
        ):
            raise step.refusal("it is before the campaign began")


def _claims(record: Record | None) -> tuple[Address, ...]:
    """What no two records may share. A plan finds its teacher or source by the id alone."""
    if isinstance(record, Character | Skill | Source):
        return (record.record_type, key(record.name)), ("id", record.id)
    return ()


def unwind(records: Iterable[Record], steps: Steps, apply: Apply) -> None:
    """Follows `campaign.ledger.revise.undo` and `campaign.ledger.write.undo`."""
    for step in steps.struck_or_replayed():
        _refuse_false_origin(step, steps)
    for step in steps.standing():
        if step.kind not in (*REVERSALS, *CORRECTIONS):
            steps.push(step)
    state = State(records, apply)
    corrections = (
        step for step in steps.standing(newest_first=True) if step.kind in CORRECTIONS
    )
    correction = next(corrections, None)
    while latest := steps.latest():
        if correction and correction.position >= latest.position:
            _undo_correction(state, steps, correction)
            correction = next(corrections, None)
            continue
        effects = steps.effects_of(latest)
        steps.remove(latest)
        is_the_first = steps.latest() is None
        if latest.born_of is not None or (latest.kind == BEGIN) != is_the_first:
            raise latest.refusal("it is out of its position")
        if is_the_first and (
            correction or {change[:2] for change in effects.changes} != FROM_THE_START
        ):
            raise latest.refusal("a campaign begins with its options and nothing else")
        state.move(latest, effects, back=True)
    if state.records:
        raise Refusal(
            "The history does not add up: the sheets hold things that no action made."
        )


def _undo_correction(state: State, steps: Steps, correction: Step) -> None:
    """What it replayed leaves the story, and what it struck returns."""
    while (latest := steps.latest()) and latest.born_of == correction.position:
        steps.remove(latest)
        state.move(latest, steps.effects_of(latest), back=True)
    for step in steps.struck_by(correction.position):
        steps.push(step)
        state.move(step, steps.effects_of(step), back=False)


def _refuse_false_origin(step: Step, steps: Steps) -> None:
    """Whatever made it or struck it must be a later action, of a kind that can."""
    about_history = step.kind in (*REVERSALS, *CORRECTIONS)
    if step.born_of is not None and (
        about_history
        or step.position >= step.born_of
        or steps.kind_at(step.born_of) not in CORRECTIONS
    ):
        raise step.refusal("no later correction made it")
    if step.struck_by is not None:
        strikers = (
            (REDO,)
            if step.kind == UNDO
            else (UNDO,)
            if about_history
            else (UNDO, *CORRECTIONS)
        )
        if (
            step.kind == BEGIN
            or step.position >= step.struck_by
            or steps.kind_at(step.struck_by) not in strikers
        ):
            raise step.refusal("no later undo or correction struck it")
