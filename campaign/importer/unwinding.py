"""Undoing an imported history all the way to its beginning, in memory, to see that every step can be taken.

Undo and corrections trust the ledger. They can reach only the states that are passed through here.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rules.history import CORRECTIONS, REDO, REVERSALS, UNDO
from rules.patches import Patch
from rules.refusals import Refusal
from rules.services import BEGIN
from rules.sheets import Calendar, Change, Character, Record, Skill, Source
from rules.soundness import references
from rules.words import key

Address = tuple[str, str]
# Applies a patch from a file to a record, and refuses a result that the rules could not have made.
Apply = Callable[[Patch, Record | None], Record | None]


class Step(NamedTuple):
    """What undo needs to know of an action. `mentions` are the characters and skills that its lines are about."""

    id: str
    kind: str
    place: int
    struck_by: int | None
    born_of: int | None
    changes: list[Patch]
    mentions: frozenset[Address]

    def refusal(self, why: str) -> Refusal:
        return Refusal(f"The history does not add up at action {self.id}: {why}.")


class State:
    """The records, with enough counting that a step costs only as much as it changes."""

    def __init__(self, records: Iterable[Record], apply: Apply) -> None:
        self.apply = apply
        self.records: dict[Address, Record] = {}
        self.needed: Counter[Address] = Counter()
        self.claimed: Counter[Address] = Counter()
        for record in records:
            self.records[record.table, record.id] = record
            self._count(record, 1)

    def _count(self, record: Record | None, by: int) -> None:
        for address in references(record) if record else ():
            self.needed[address] += by
        for claim in _claims(record):
            self.claimed[claim] += by

    def move(self, step: Step, *, back: bool) -> None:
        patches = [patch.reversed() for patch in step.changes] if back else step.changes
        if back and not all(address in self.records for address in step.mentions):
            raise step.refusal("it tells of a character or skill that was not there")
        changes = []
        for patch in patches:
            table, id = patch.table, patch.id
            before = self.records.pop((table, id), None)
            if not patch.fits(before):
                raise step.refusal("its changes do not match the sheets and the actions around it")
            after = self.apply(patch, before)
            changes.append(Change(table, id, before, after))
            self._count(before, -1)
            self._count(after, 1)
            if after:
                self.records[table, id] = after
        for table, id, _, after in changes:
            wanted = references(after) if after else [(table, id)] if self.needed[table, id] else []
            if not all(address in self.records for address in wanted):
                raise step.refusal("something there names a character, skill or source that is missing")
            if any(self.claimed[claim] > 1 for claim in _claims(after)):
                raise step.refusal("two things there have one name")
        if step.kind != BEGIN and (Calendar.table, Calendar.id) not in self.records:
            raise step.refusal("it is before the campaign began")


def _claims(record: Record | None) -> tuple[Address, ...]:
    """What no two records may share. A plan finds its teacher or source by the id alone."""
    if isinstance(record, Character | Skill | Source):
        return (record.table, key(record.name)), ("id", record.id)
    return ()


def unwind(records: Iterable[Record], steps: Sequence[Step], apply: Apply) -> None:
    """Follows `campaign.mending.undo` and `campaign.ledger.undo`."""
    state, struck = State(records, apply), _by_striker(steps)
    standing = sorted((step for step in struck[None] if step.kind not in REVERSALS), key=lambda step: step.place)
    corrections = [step for step in standing if step.kind in CORRECTIONS]
    story: dict[str, Step] = {}
    _tell(state, story, [step for step in standing if step.kind not in CORRECTIONS], already=True)
    while story:
        latest = next(reversed(story.values()))
        if corrections and corrections[-1].place >= latest.place:
            correction = corrections.pop()
            while story and next(reversed(story.values())).born_of == correction.place:
                state.move(story.popitem()[1], back=True)
            _tell(state, story, sorted(struck[correction.place], key=lambda step: step.place), already=False)
            continue
        if latest.born_of is not None or (latest.kind == BEGIN) != (len(story) == 1):
            raise latest.refusal("it is out of its place")
        if latest.kind == BEGIN and (corrections or [change.table for change in latest.changes] != [Calendar.table]):
            raise latest.refusal("a campaign begins with its options and nothing else")
        state.move(story.popitem()[1], back=True)
    if state.records:
        raise Refusal("The history does not add up: the sheets hold things that no action made.")


def _tell(state: State, story: dict[str, Step], steps: list[Step], *, already: bool) -> None:
    """Put actions at the end of the story. `already` says that the state has their changes."""
    for step in steps:
        if step.id in story or (story and step.place <= next(reversed(story.values())).place):
            raise step.refusal("another action has its id or its place")
        story[step.id] = step
        if not already:
            state.move(step, back=False)


def _by_striker(steps: Sequence[Step]) -> dict[int | None, list[Step]]:
    kinds = {step.place: step.kind for step in steps if step.born_of is None}
    struck: dict[int | None, list[Step]] = defaultdict(list)
    firsts = Counter(step.place for step in steps if step.born_of is None)
    for step in steps:
        about_history = step.kind in (*REVERSALS, *CORRECTIONS)
        if step.born_of is None and firsts[step.place] > 1:
            raise step.refusal("another action has its place")
        if step.born_of is not None and (
            about_history or step.place >= step.born_of or kinds.get(step.born_of) not in CORRECTIONS
        ):
            raise step.refusal("no later correction made it")
        if step.struck_by is not None:
            strikers = (REDO,) if step.kind == UNDO else (UNDO,) if about_history else (UNDO, *CORRECTIONS)
            if step.kind == BEGIN or step.place >= step.struck_by or kinds.get(step.struck_by) not in strikers:
                raise step.refusal("no later undo or correction struck it")
        if about_history and step.changes:
            raise step.refusal("an undo or a correction has no changes of its own")
        struck[step.struck_by].append(step)
    return struck
