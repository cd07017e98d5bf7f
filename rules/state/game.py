"""One campaign's state in memory, with a journal of what has changed since it was loaded."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import Any, Self, TypeVar

from rules.basics.wording import alphabetical, key
from rules.state.records import (
    RECORDS,
    Calendar,
    Change,
    Character,
    ChosenOptions,
    Pending,
    Plan,
    Pool,
    Record,
    Skill,
    Source,
    pair,
)
from rules.state.sheet_rules import AnySheetRules

Named = TypeVar("Named", Character, Skill, Source)
NO_SKILLS: dict[str, Pool] = {}


class Game:
    """Read through the attributes; write only through `put`, `drop` and `apply`."""

    week: int

    def __init__(self, rules: AnySheetRules, records: Iterable[Record] = ()) -> None:
        self.rules = rules
        self._records: dict[str, dict[str, Any]] = {
            record_type: {} for record_type in RECORDS
        }
        self.characters: dict[str, Character] = self._records["characters"]
        self.skills: dict[str, Skill] = self._records["skills"]
        self.pools: dict[str, Pool] = self._records["pools"]
        self.sources: dict[str, Source] = self._records["sources"]
        self.plans: dict[str, Plan] = self._records["plans"]
        self.pending: dict[str, Pending] = self._records["pending"]
        self._sheets: dict[str, dict[str, Pool]] = {}
        self._names: dict[tuple[str, str], Any] = {}
        self._journal: list[tuple[str, str, Record | None]] = []
        for record in records:
            self._store(record.record_type, record.id, record)

    @property
    def calendar(self) -> Calendar:
        calendar: Calendar = self._records["calendar"][Calendar.id]
        return calendar

    @property
    def options(self) -> dict[str, Any]:
        chosen: ChosenOptions = self._records[ChosenOptions.record_type][
            ChosenOptions.id
        ]
        return chosen.values

    def with_only(self, records: Iterable[Record]) -> Self:
        """Another game in the same week and under the same options, which holds just these."""
        return type(self)(
            self.rules, [self.calendar, ChosenOptions(self.options), *records]
        )

    def records(self) -> Iterator[Record]:
        for record_type in self._records.values():
            yield from record_type.values()

    def record(self, record_type: str, id: str) -> Record | None:
        found: Record | None = self._records[record_type].get(id)
        return found

    def named(self, kind: type[Named], name: str) -> Named | None:
        found: Named | None = self._names.get((kind.record_type, key(name)))
        return found

    def named_in(
        self, record_type: str, name: str
    ) -> Character | Skill | Source | None:
        found: Character | Skill | Source | None = self._names.get(
            (record_type, key(name))
        )
        return found

    def sheet(self, character: str) -> dict[str, Pool]:
        """A character's listed skills, by skill id."""
        return self._sheets.get(character, NO_SKILLS)

    def pool(self, character: str, skill: str) -> Pool:
        """An unlisted skill reads as an empty pool at the skill's base, which is usually 0."""
        if listed := self.sheet(character).get(skill):
            return listed
        return Pool(
            character, skill, self.skills[skill].base if skill in self.skills else 0
        )

    def plan(self, character: str, skill: str) -> Plan | None:
        return self.plans.get(pair(character, skill))

    def means(self, id: str) -> Character | Source:
        """A plan's teacher or source."""
        return self.characters.get(id) or self.sources[id]

    def teaching_skill(self) -> Skill | None:
        """The skill that a teacher rolls, unless there is none or it is retired."""
        skill = self.named(Skill, self.rules.teaching_skill)
        if skill and skill.retired:
            return None
        return skill

    def party(self) -> list[Character]:
        """The player characters who are in play."""
        return by_name(
            each for each in self.characters.values() if each.active and not each.npc
        )

    def attributes(self) -> list[str]:
        """The ruleset's attributes, then those that the campaign has added."""
        used = {name for each in self.characters.values() for name in each.attributes}
        used.update(
            skill.attribute for skill in self.skills.values() if skill.attribute
        )
        return [
            *self.rules.attributes,
            *sorted(used.difference(self.rules.attributes), key=key),
        ]

    def date_of(self, week: int) -> date | None:
        start: date | None = self.rules.options.start_date
        return start + timedelta(weeks=week - 1) if start else None

    def put(self, record: Record) -> None:
        self._write(record.record_type, record.id, record)

    def drop(self, record: Record) -> None:
        self._write(record.record_type, record.id, None)

    def apply(self, changes: Iterable[Change]) -> None:
        for change in changes:
            self._write(change.record_type, change.id, change.after)

    def savepoint(self) -> int:
        """A point in the journal, for `changes` and `rewind`."""
        return len(self._journal)

    def changes(self, since: int = 0) -> list[Change]:
        """The net effect of everything written since a mark."""
        first: dict[tuple[str, str], Record | None] = {}
        for record_type, id, before in self._journal[since:]:
            first.setdefault((record_type, id), before)
        net = (
            Change(record_type, id, before, self._records[record_type].get(id))
            for (record_type, id), before in first.items()
        )
        return [change for change in net if change.before != change.after]

    def rewind(self, to: int) -> None:
        while len(self._journal) > to:
            self._store(*self._journal.pop())

    def _write(self, record_type: str, id: str, record: Record | None) -> None:
        self._journal.append((record_type, id, self._store(record_type, id, record)))

    def _store(self, record_type: str, id: str, record: Any) -> Record | None:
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
        elif record_type in ("characters", "skills", "sources"):
            # While two records swap names, the old name may already be the other's.
            if (
                before is not None
                and self._names.get(old := (record_type, key(before.name))) is before
            ):
                del self._names[old]
            if record is not None:
                self._names[record_type, key(record.name)] = record
        elif record_type == Calendar.record_type and record is not None:
            self.week = record.week
        elif record_type == ChosenOptions.record_type and record is not None:
            self.rules = self.rules.under(record.values)
        found: Record | None = before
        return found


def by_name(records: Iterable[Named]) -> list[Named]:
    return sorted(records, key=lambda record: alphabetical(record.name))
