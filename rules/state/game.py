"""One campaign's state in memory, with a journal of what has changed since loading."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any, Self, TypeVar

from rules.basics.ids import derive_id
from rules.basics.wording import alphabetical, key
from rules.calendars.timeline import Timeline
from rules.state.records import (
    RECORDS,
    Booking,
    Calendar,
    Change,
    Character,
    ChosenOptions,
    Counter,
    Pending,
    Plan,
    Pool,
    Project,
    Record,
    SecondChance,
    Skill,
    Source,
    pair,
)
from rules.state.sheet_rules import AnySheetRules
from rules.state.words import Words

Named = TypeVar("Named", Character, Skill, Source, Counter)
NamedRecord = Character | Skill | Source | Counter
NO_SKILLS: dict[str, Pool] = {}
NOTHING: dict[str, Any] = {}


class Game:
    """Read through the attributes; write only through `put`, `drop` and `apply`."""

    week: int

    def __init__(self, rules: AnySheetRules, records: Iterable[Record] = ()) -> None:
        self.rules = rules
        self._records: dict[str, dict[str, Any]] = {name: {} for name in RECORDS}
        self.characters: dict[str, Character] = self._records["characters"]
        self.skills: dict[str, Skill] = self._records["skills"]
        self.pools: dict[str, Pool] = self._records["pools"]
        self.sources: dict[str, Source] = self._records["sources"]
        self.plans: dict[str, Plan] = self._records["plans"]
        self.pending: dict[str, Pending] = self._records["pending"]
        self.counters: dict[str, Counter] = self._records["counters"]
        self.second_chances: dict[str, SecondChance] = self._records["second_chances"]
        self.bookings: dict[str, Booking] = self._records["bookings"]
        self.projects: dict[str, Project] = self._records["projects"]
        # Plans, bookings and projects by record type and character id, and then by id.
        self._owned: dict[tuple[str, str], dict[str, Any]] = {}
        # Pools by character id, and then by skill id.
        self._sheets: dict[str, dict[str, Pool]] = {}
        # Each record that has a name, by record type and the `key` of their name.
        self._names: dict[tuple[str, str], Any] = {}
        # For each write: the record type, the id, and the record that was there.
        self._journal: list[tuple[str, str, Record | None]] = []
        for record in records:
            self._store(record.record_type, record.id, record)

    @property
    def calendar(self) -> Calendar:
        calendar: Calendar = self._records["calendar"][Calendar.id]
        return calendar

    @property
    def options(self) -> dict[str, Any]:
        chosen: ChosenOptions = self._records["options"][ChosenOptions.id]
        return chosen.values

    @property
    def words(self) -> Words:
        return self.rules.words

    def with_only(self, records: Iterable[Record]) -> Self:
        """Return a game with the same week and options that holds only the records."""
        kept = [self.calendar, ChosenOptions(self.options), *records]
        return type(self)(self.rules, kept)

    def records(self) -> Iterator[Record]:
        for by_id in self._records.values():
            yield from by_id.values()

    def record(self, record_type: str, id: str) -> Record | None:
        found: Record | None = self._records[record_type].get(id)
        return found

    def named(self, kind: type[Named], name: str) -> Named | None:
        found: Named | None = self._names.get((kind.record_type, key(name)))
        return found

    def named_in(self, record_type: str, name: str) -> NamedRecord | None:
        found: NamedRecord | None = self._names.get((record_type, key(name)))
        return found

    def sheet(self, character: str) -> dict[str, Pool]:
        """Return a character's listed skills, by skill id."""
        return self._sheets.get(character, NO_SKILLS)

    def pool(self, character: str, skill: str) -> Pool:
        """Return a character's pool. An unlisted skill is at its base, usually 0."""
        if listed := self.sheet(character).get(skill):
            return listed
        if skill not in self.skills:
            return Pool(character, skill)
        base = self.rules.base_level(self.characters.get(character), self.skills[skill])
        return Pool(character, skill, base)

    def subject_of(self, record: Pending | SecondChance) -> Skill | None:
        """Return what is rolled. An attribute or a counter is a skill with no id."""
        if record.skill:
            return self.skills[record.skill]
        if record.subject:
            return self.stand_in(record.character, record.subject)
        return None

    def stand_in(self, character: str, name: str) -> Skill:
        """Return an attribute or a counter as a skill. An attribute governs itself."""
        if name in self.characters[character].attributes:
            return Skill("", name, attribute=name)
        return Skill("", name)

    def counter(self, name: str) -> Counter | None:
        """Return a counter that the rules know by this name, even if it is renamed."""
        return self.named(Counter, name) or self.counters.get(counter_id(name))

    def counters_on_offer(self) -> list[Counter]:
        """Return the ruleset's counters, then those that the campaign has added.

        One of the ruleset's that nobody has had yet has no id.
        """
        standard = []
        for counter in self.rules.counters:
            standard.append(self.counter(counter.name) or counter)
        added = [each for each in self.counters.values() if each not in standard]
        return standard + by_name(added)

    def counters_of(self, character: Character) -> list[tuple[Counter, int]]:
        """Return each counter that the character has, with its value."""
        if not character.counters:
            return []
        found = []
        for counter in self.counters_on_offer():
            if counter.id in character.counters:
                found.append((counter, character.counters[counter.id]))
        return found

    def plan(self, character: str, skill: str) -> Plan | None:
        return self.plans.get(pair(character, skill))

    def plans_of(self, character: str) -> list[Plan]:
        """Return a character's standing plans."""
        return list(self._owned.get(("plans", character), NOTHING).values())

    def bookings_of(self, character: str) -> list[Booking]:
        return list(self._owned.get(("bookings", character), NOTHING).values())

    def projects_of(self, character: str) -> list[Project]:
        return list(self._owned.get(("projects", character), NOTHING).values())

    def booking(self, character: str, week: int) -> Booking | None:
        for booking in self.bookings_of(character):
            if week in booking.weeks:
                return booking
        return None

    def every_plan(self) -> list[Plan]:
        """Return the standing plans, and as plans whatever is done in their place."""
        return _with_their_tasks(self.plans.values(), self.bookings.values())

    def every_plan_of(self, character: str) -> list[Plan]:
        return _with_their_tasks(self.plans_of(character), self.bookings_of(character))

    def means(self, id: str) -> Character | Source:
        """Return the teacher or the source that a plan names by this id."""
        return self.characters.get(id) or self.sources[id]

    def teaching_skill(self) -> Skill | None:
        """Return the skill that a teacher rolls, if there is one and it is in use."""
        skill = self.named(Skill, self.rules.teaching_skill)
        if skill and skill.retired:
            return None
        return skill

    def party(self) -> list[Character]:
        """Return the player characters who are in play, in order of name."""
        members = []
        for character in self.characters.values():
            if character.active and not character.npc:
                members.append(character)
        return by_name(members)

    def attributes(self) -> list[str]:
        """Return the ruleset's attributes, then those that the campaign has added."""
        used: set[str] = set()
        for character in self.characters.values():
            used.update(character.attributes)
        for skill in self.skills.values():
            if skill.attribute:
                used.add(skill.attribute)
        added = used.difference(self.rules.attributes)
        return [*self.rules.attributes, *sorted(added, key=key)]

    def date_of(self, week: int) -> date | None:
        """Return the day on which a week begins, if it has a Gregorian date."""
        timeline: Timeline | None = self.rules.options.timeline
        return timeline.date_of(week) if timeline else None

    def when(self, week: int) -> str:
        """Return a week's date as the pages write it, or nothing if it has none."""
        timeline: Timeline | None = self.rules.options.timeline
        return timeline.when(week) if timeline else ""

    def put(self, record: Record) -> None:
        self._write(record.record_type, record.id, record)

    def drop(self, record: Record) -> None:
        self._write(record.record_type, record.id, None)

    def drop_second_chances(self, about: str = "") -> None:
        """Drop them all, or only those about the character or the skill of this id."""
        for chance in list(self.second_chances.values()):
            if not about or about in (chance.character, chance.skill):
                self.drop(chance)

    def apply(self, changes: Iterable[Change]) -> None:
        for change in changes:
            self._write(change.record_type, change.id, change.after)

    def savepoint(self) -> int:
        """Return the current point in the journal, for `changes` and `rewind`."""
        return len(self._journal)

    def changes(self, since: int = 0) -> list[Change]:
        """Return the net effect of everything written since a savepoint."""
        originals: dict[tuple[str, str], Record | None] = {}
        for record_type, id, before in self._journal[since:]:
            originals.setdefault((record_type, id), before)
        changes = []
        for (record_type, id), before in originals.items():
            after = self._records[record_type].get(id)
            if before != after:
                changes.append(Change(record_type, id, before, after))
        return changes

    def rewind(self, to: int) -> None:
        """Take back everything written since a savepoint."""
        while len(self._journal) > to:
            record_type, id, before = self._journal.pop()
            self._store(record_type, id, before)

    def _write(self, record_type: str, id: str, record: Record | None) -> None:
        before = self._store(record_type, id, record)
        self._journal.append((record_type, id, before))

    def _store(self, record_type: str, id: str, record: Any) -> Record | None:
        """Set or remove a record, keep the lookups in step, and return the old one."""
        rows = self._records[record_type]
        before: Any = rows.get(id)
        if record is None:
            rows.pop(id, None)
        else:
            rows[id] = record
        if record_type == "pools":
            if record is not None:
                self._sheets.setdefault(record.character, {})[record.skill] = record
            elif before is not None:
                del self._sheets[before.character][before.skill]
        elif record_type in ("characters", "skills", "sources", "counters"):
            if before is not None:
                old_name = (record_type, key(before.name))
                # While two records swap names, the old name may already be the other's.
                if self._names.get(old_name) is before:
                    del self._names[old_name]
            if record is not None:
                self._names[record_type, key(record.name)] = record
        elif record_type in ("plans", "bookings", "projects"):
            if before is not None:
                del self._owned[record_type, before.character][id]
            if record is not None:
                self._owned.setdefault((record_type, record.character), {})[id] = record
        elif record_type == Calendar.record_type and record is not None:
            self.week = record.week
        elif record_type == ChosenOptions.record_type and record is not None:
            self.rules = self.rules.under(record.values)
        found: Record | None = before
        return found


def counter_id(name: str) -> str:
    """From the name alone, so that the rules can find a counter after a renaming."""
    return derive_id("counter", key(name))


def by_name(records: Iterable[Named]) -> list[Named]:
    return sorted(records, key=lambda record: alphabetical(record.name))


def _with_their_tasks(
    standing: Iterable[Plan], bookings: Iterable[Booking]
) -> list[Plan]:
    plans = list(standing)
    holders: list[Plan | Booking] = [*plans, *bookings]
    for holder in holders:
        for task in holder.tasks:
            if task.skill:
                plans.append(task.as_plan_of(holder.character))
    return plans
