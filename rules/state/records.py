"""The plain, immutable values that the rules work on. They name each other by id."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, NamedTuple, Self, get_args

from rules.basics import limits

Status = Literal["active", "retired", "dead"]

# Kinds of `Pending` that are common to all rulesets.
HELD = "held"  # the result of a secret check, not yet learned from
REQUEST = "request"  # a roll that the GM has asked for
OWED = "owed"  # a roll left over from the end of a scenario
PLACING = "placing"  # an award that its player has yet to put on skills


class Tally(NamedTuple):
    """A number or tick that one ruleset keeps.

    Forms, awards, imports and the API all work from these.
    """

    name: str
    label: str
    low: int = 0
    high: int = limits.NUMBER
    tick: bool = False
    # Other headings that a spreadsheet may give it.
    also_called: tuple[str, ...] = ()
    # What one and several of it are called, where the label will not do.
    nouns: tuple[str, str] | None = None


class Tallied:
    """A record whose tallies are read and set by name. A missing tally is 0.

    Those in `own_fields` have a field each. The rest are kept in `tallies`.
    """

    __slots__ = ()
    own_fields: ClassVar[tuple[str, ...]] = ()
    tallies: dict[str, int]

    def __getitem__(self, name: str) -> int:
        if name in self.own_fields:
            value: int = getattr(self, name)
            return value
        return self.tallies.get(name, 0)

    def but(self, **changed: int) -> Self:
        """Return a copy with these tallies changed."""
        tallies = self._tallies_with(changed)
        return replace(self, tallies=tallies)  # type: ignore[type-var]

    def _tallies_with(self, changed: dict[str, int]) -> dict[str, int]:
        """Return the tallies as they are stored: ticks as 1, and zeros left out."""
        merged = self.tallies | changed
        return {name: int(value) for name, value in merged.items() if value}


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
    # The value of each counter that they have, by its id.
    counters: dict[str, int] = field(default_factory=dict)
    conditions: list[str] = field(default_factory=list)
    # What a week of their lessons costs, and the id of the counter that pays it.
    fee: int = 0
    fee_counter: str = ""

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


@dataclass(frozen=True, slots=True)
class Counter:
    """A named number that characters can have, such as Luck or gold."""

    record_type: ClassVar[str] = "counters"

    id: str
    name: str
    low: int | None = None
    high: int | None = None
    rollable: bool = False
    hidden: bool = False


def pair(character: str, skill: str) -> str:
    """Return the id of a character's pool or plan for a skill."""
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
        # Every week of every plan comes here, and `replace` is several times slower.
        level = changed.pop("level", self.level)
        xp = changed.pop("xp", self.xp)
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
    fee: int = 0
    fee_counter: str = ""


class Task(NamedTuple):
    """One thing to do in a week: a skill with a teacher or a source, or a project.

    A record keeps it as a dict, without the fields that are empty.
    """

    skill: str = ""
    teacher: str = ""
    source: str = ""
    until: int | None = None
    project: str = ""

    def stored(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value}

    def as_plan_of(self, character: str) -> "Plan":
        return Plan(character, self.skill, self.teacher, self.source, self.until)

    def without(self, id: str) -> "Task | None":
        """Return what is left without a teacher, source, skill or project, if any."""
        if id in (self.skill, self.project):
            return None
        task = self
        if task.teacher == id:
            task = task._replace(teacher="")
        if task.source == id:
            task = task._replace(source="")
        if task.teacher or task.source or task.project:
            return task
        return None


@dataclass(frozen=True, slots=True)
class Plan:
    """What a character does about one skill each week.

    The `then_` teacher and source take over at level `until`, or once the first ones
    can take the character no further.
    """

    record_type: ClassVar[str] = "plans"

    character: str
    skill: str
    teacher: str = ""
    source: str = ""
    until: int | None = None
    then_teacher: str = ""
    then_source: str = ""
    # For taking turns: the plan runs in one week of every `turns`, namely those that
    # leave the remainder `turn`. `waiting` is a `Task` for the others, if there is one.
    turns: int = 1
    turn: int = 0
    waiting: dict[str, Any] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return pair(self.character, self.skill)

    def runs_in(self, week: int) -> bool:
        return week % self.turns == self.turn

    @property
    def task(self) -> Task:
        """The plan as it is now, without its follow-up."""
        return Task(self.skill, self.teacher, self.source, self.until)

    @property
    def tasks(self) -> list[Task]:
        """What is done while waiting for a turn."""
        if self.waiting:
            return [Task(**self.waiting)]
        return []

    @property
    def means(self) -> tuple[str, str, str, str]:
        return self.teacher, self.source, self.then_teacher, self.then_source

    def uses(self, teacher_or_source: str) -> bool:
        return teacher_or_source in self.means


@dataclass(frozen=True, slots=True)
class Booking:
    """What a character does in some weeks, in place of their standing plans.

    A week is in at most one of a character's bookings.
    """

    record_type: ClassVar[str] = "bookings"

    id: str
    character: str
    # In rising order.
    weeks: list[int]
    # Each is a `Task`.
    work: list[dict[str, Any]] = field(default_factory=list)
    # Somebody who is away gives no lessons either.
    away: bool = False

    @property
    def tasks(self) -> list[Task]:
        return [Task(**stored) for stored in self.work]


@dataclass(frozen=True, slots=True)
class Project:
    """Anything with a name that takes so many points of work."""

    record_type: ClassVar[str] = "projects"

    id: str
    character: str
    name: str
    needed: int
    progress: int = 0
    # What a week adds. With a check, a week adds 1 for a success.
    per_week: int = 1
    # The check's own fields. `skill` is its skill's id, if it rolls a skill.
    weekly_check: dict[str, Any] = field(default_factory=dict)
    skill: str = ""
    # Whether it is worked on in every week that says nothing else.
    standing: bool = True
    fee: int = 0
    fee_counter: str = ""
    # What it ends in: a `Reward`, and the fields of a `Source`.
    award: dict[str, Any] = field(default_factory=dict)
    source: dict[str, Any] = field(default_factory=dict)

    @property
    def done(self) -> bool:
        return self.progress >= self.needed

    @property
    def reward(self) -> "Reward":
        return Reward(**self.award)

    @property
    def skills(self) -> list[str]:
        """The ids of the skills that it needs."""
        ids = (self.skill, self.reward.skill, self.source.get("skill"))
        return [id for id in ids if id]


class Reward(NamedTuple):
    """So much of a counter, or of a tally as for an award. Both are given by id."""

    amount: int = 0
    what: str = ""
    skill: str = ""
    counter: str = ""

    def stored(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value}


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
        """Whether it must be settled before time passes or a scenario ends."""
        return self.kind not in (HELD, REQUEST, OWED, PLACING)

    @property
    def skills(self) -> list[str]:
        """The skill that it is about. An owed roll can be about several."""
        if self.kind == OWED:
            return skills_owed(self.facts)
        if self.skill:
            return [self.skill]
        return []

    @property
    def subject(self) -> str:
        """The name of the attribute or counter that is rolled in place of a skill."""
        subject: str = self.facts.get("subject") or self.hidden.get("subject", "")
        return subject


@dataclass(frozen=True, slots=True)
class SecondChance:
    """What can still be done about a failed check. Players never read `setup`."""

    record_type: ClassVar[str] = "second_chances"

    id: str
    character: str
    # The skill's id. An attribute or a counter has only its name, in `subject`.
    skill: str
    subject: str
    # The actions that made the check and that told its result. They differ only for a
    # check that was revealed later.
    rolled_in: str
    told_in: str
    # Higher for a character's later failures.
    number: int
    # Why it cannot be pushed, if it cannot.
    no_push: str = ""
    # Why a success cannot be bought, if it cannot. If it can: with which counter, and
    # how much of it.
    no_sale: str = ""
    counter: str = ""
    cost: int = 0
    # Whether the cost would tell a player something about a hidden opponent.
    cost_is_secret: bool = False
    setup: dict[str, Any] = field(default_factory=dict)


def skills_owed(facts: dict[str, Any]) -> list[str]:
    """Return the ids of an owed roll's skills, which are any lists among its facts."""
    ids = []
    for fact in facts.values():
        if isinstance(fact, list):
            ids.extend(fact)
    return ids


Record = (
    Calendar
    | ChosenOptions
    | Character
    | Skill
    | Counter
    | Pool
    | Source
    | Plan
    | Booking
    | Project
    | Pending
    | SecondChance
)
RECORDS: dict[str, type[Record]] = {kind.record_type: kind for kind in get_args(Record)}


class Change(NamedTuple):
    """One record before and after an action. None is a record that does not exist."""

    record_type: str
    id: str
    before: Record | None
    after: Record | None

    def reversed(self) -> "Change":
        return Change(self.record_type, self.id, self.after, self.before)
