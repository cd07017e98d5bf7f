"""The plain, immutable values that the rules work on. They name each other by id."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, NamedTuple, Self

from rules.basics import limits

Status = Literal["active", "retired", "dead"]


class Tally(NamedTuple):
    """A number or tick that one ruleset keeps. Forms, awards, imports and the API all work from these."""

    name: str
    label: str
    low: int = 0
    high: int = limits.NUMBER
    tick: bool = False
    # Other headings that a spreadsheet may give it.
    also_called: tuple[str, ...] = ()


class Tallied:
    """Reads and sets tallies by name, whether one has a field of its own or not. A missing tally is 0."""

    __slots__ = ()
    own_fields: ClassVar[tuple[str, ...]] = ()
    tallies: dict[str, int]

    def __getitem__(self, name: str) -> int:
        return (
            getattr(self, name)
            if name in self.own_fields
            else self.tallies.get(name, 0)
        )

    def but(self, **changed: int) -> Self:
        return replace(self, tallies=self._tallies_with(changed))  # type: ignore[type-var]

    def _tallies_with(self, changed: dict[str, int]) -> dict[str, int]:
        return {
            name: int(value)
            for name, value in (self.tallies | changed).items()
            if value
        }


@dataclass(frozen=True, slots=True)
class Calendar:
    record_type: ClassVar[str] = "calendar"
    id: ClassVar[str] = "calendar"

    week: int
    scenario: int = 1


@dataclass(frozen=True, slots=True)
class ChosenOptions:
    """The value of each of the ruleset's options, as JSON."""

    record_type: ClassVar[str] = "options"
    id: ClassVar[str] = "options"

    values: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Character(Tallied):
    record_type: ClassVar[str] = "characters"

    id: str
    name: str
    npc: bool = False
    known: bool = True
    status: Status = "active"
    students: int | None = None
    notes: str = ""
    attributes: dict[str, int] = field(default_factory=dict)
    tallies: dict[str, int] = field(default_factory=dict)

    @property
    def active(self) -> bool:
        return self.status == "active"


@dataclass(frozen=True, slots=True)
class Skill(Tallied):
    record_type: ClassVar[str] = "skills"

    id: str
    name: str
    attribute: str = ""
    retired: bool = False
    tallies: dict[str, int] = field(default_factory=dict)

    @property
    def base(self) -> int:
        """The level of anyone who does not have it on their sheet."""
        return self["base"]


def pair(character: str, skill: str) -> str:
    return f"{character}:{skill}"


@dataclass(frozen=True, slots=True)
class Pool(Tallied):
    """A character's level and progress in one skill."""

    record_type: ClassVar[str] = "pools"
    own_fields: ClassVar[tuple[str, ...]] = ("level", "xp")

    character: str
    skill: str
    level: int = 0
    xp: int = 0
    tallies: dict[str, int] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return pair(self.character, self.skill)

    def but(self, **changed: int) -> "Pool":
        """Spelled out, since every week of every plan comes here and `replace` takes several times as long."""
        level, xp = changed.pop("level", self.level), changed.pop("xp", self.xp)
        return Pool(self.character, self.skill, level, xp, self._tallies_with(changed))


@dataclass(frozen=True, slots=True)
class Source:
    record_type: ClassVar[str] = "sources"

    id: str
    name: str
    skill: str
    min_level: int = 0
    max_level: int = 0
    obscurity: int = 0
    readers: int | None = None
    known: bool = False
    retired: bool = False
    notes: str = ""


@dataclass(frozen=True, slots=True)
class Plan:
    """What a character does about one skill each week. The follow-up starts at level `until`, or when it must."""

    record_type: ClassVar[str] = "plans"

    character: str
    skill: str
    teacher: str = ""
    source: str = ""
    until: int | None = None
    then_teacher: str = ""
    then_source: str = ""

    @property
    def id(self) -> str:
        return pair(self.character, self.skill)

    @property
    def means(self) -> tuple[str, str, str, str]:
        return self.teacher, self.source, self.then_teacher, self.then_source

    def uses(self, teacher_or_source: str) -> bool:
        return teacher_or_source in self.means


@dataclass(frozen=True, slots=True)
class Pending:
    """An open question. Players may read `facts`, never `hidden`."""

    record_type: ClassVar[str] = "pending"

    id: str
    kind: str
    character: str
    skill: str
    week: int
    facts: dict[str, Any] = field(default_factory=dict)
    hidden: dict[str, Any] = field(default_factory=dict)

    @property
    def blocks(self) -> bool:
        """Whether both clocks wait for it."""
        return self.kind not in (HELD, REQUEST, OWED)

    @property
    def skills(self) -> list[str]:
        """The skill that it is about. An owed roll can be about several."""
        return skills_owed(self.facts) if self.kind == OWED else [self.skill]


def skills_owed(facts: dict[str, Any]) -> list[str]:
    """Any list among an owed roll's facts holds the ids of skills."""
    return [id for fact in facts.values() if isinstance(fact, list) for id in fact]


HELD, REQUEST, OWED = "held", "request", "owed"

Record = Calendar | ChosenOptions | Character | Skill | Pool | Source | Plan | Pending
RECORDS: dict[str, type[Record]] = {
    kind.record_type: kind
    for kind in (Calendar, ChosenOptions, Character, Skill, Pool, Source, Plan, Pending)
}


class Change(NamedTuple):
    """One record before and after an action. None is a record that does not exist."""

    record_type: str
    id: str
    before: Record | None
    after: Record | None

    def reversed(self) -> "Change":
        return Change(self.record_type, self.id, self.after, self.before)
