"""The part of a ruleset that says what a sheet holds and which values are legal.

Nothing here changes a game. Checks, lessons and the end of a scenario are in
`rules.engine.ruleset`, which builds on this.
"""

from collections.abc import Mapping
from copy import copy
from typing import Any, Generic, NamedTuple, Self, TypeVar

from rules.basics import limits
from rules.basics.fields import Model
from rules.basics.wording import number
from rules.state.options import CapacityOptions, Options
from rules.state.pending import Facts
from rules.state.records import Character, Pool, Skill, Tally

O = TypeVar("O", bound=Options)  # noqa: E741


class Words(NamedTuple):
    """What the game calls things."""

    skill: str = "skill"
    skills: str = "skills"
    level: str = "level"
    attribute: str = "attribute"
    check: str = "check"
    # What a check can earn.
    gain: str = "XP"


class SheetRules(Generic[O]):
    """An instance has the usual options. `under` gives a copy with a campaign's own."""

    name: str
    title: str
    blurb: str
    words: Words = Words()
    Options: type[O]
    Check: type[Model]

    # From worst to best.
    outcomes: tuple[str, ...]
    # Those that the odds count as succeeding.
    successes: frozenset[str]
    needs_an_opponent: frozenset[str] = frozenset()

    attributes: tuple[str, ...] = ()
    # Governs a new skill. Empty where attributes do not govern skills.
    usual_attribute: str = ""
    levels: range = range(limits.NUMBER + 1)
    pool_tallies: tuple[Tally, ...] = ()
    character_tallies: tuple[Tally, ...] = ()
    skill_tallies: tuple[Tally, ...] = ()
    # Tallies that are never shown or edited. One that holds a week ends in "_week".
    bookkeeping: frozenset[str] = frozenset()

    # The kinds of open question that it leaves, owed rolls too, and what each keeps.
    question_facts: Mapping[str, type[Facts]] = {}
    # The kinds that only the GM can settle.
    for_the_gm: frozenset[str] = frozenset()

    has_scenarios: bool = False
    has_teachers: bool = False
    # Whether sources have a range of levels and an obscurity.
    graded_sources: bool = False

    def __init__(self) -> None:
        self.options = self.Options()
        # Copies keep this, so what is worked out once for a ruleset is kept under it.
        self.original: Any = self

    def under(self, options: Mapping[str, Any]) -> Self:
        rules = copy(self)
        rules.options = self.Options.model_validate(options)
        return rules

    # Sheets

    @property
    def pool_tallies_in_use(self) -> tuple[Tally, ...]:
        """The tallies that forms offer under these options. The rest are kept."""
        return self.pool_tallies

    def starting_tallies(self, given: dict[str, int]) -> dict[str, int]:
        return given

    def pool_problem(self, pool: Pool) -> tuple[str, str] | None:
        """Return the field and the reason, if a pool that somebody typed is wrong."""
        if pool.level in self.levels:
            return None
        lowest = number(self.levels[0])
        highest = self.levels[-1]
        return "skills", f"A {self.words.level} runs from {lowest} to {highest:,}."

    def character_problem(self, character: Character) -> tuple[str, str] | None:
        """Return the field and the reason, if a character's own numbers are wrong."""
        return None

    def awarded(self, pool: Pool, what: str, amount: int) -> Pool:
        return pool.but(**{what: pool[what] + amount})

    def awarded_to(self, character: Character, what: str, amount: int) -> Character:
        return character.but(**{what: character[what] + amount})

    def has_progress(self, skill: Skill) -> bool:
        """Return whether a printed sheet needs room for this skill's progress."""
        return True

    def close_to_rising(self, pool: Pool) -> str:
        """Return why this skill is about to rise, if it is."""
        return ""

    # Who can learn from what

    @property
    def has_sources(self) -> bool:
        return False

    @property
    def capacity(self) -> CapacityOptions:
        assert isinstance(self.options, CapacityOptions)
        return self.options

    @property
    def teaching_skill(self) -> str:
        """The name of the skill that a teacher rolls, if any."""
        return ""

    def teacher_problem(
        self, teacher: Character, teacher_level: int, student: Character, pool: Pool
    ) -> str:
        """Return why this teacher cannot take the student any further, if so."""
        return ""

    def study_problem(self, pool: Pool) -> str:
        """Return why no source can take the student any further, if so."""
        return ""

    # Time

    @property
    def cycle(self) -> int:
        """The weeks after which the rules repeat and a "_week" tally has no effect."""
        return 1

    def bank_ahead(self, pool: Pool) -> tuple[int, Pool]:
        """Return how many weeks of any plan only bank time, and the pool after them.

        The odds skip those weeks.
        """
        return 0, pool


AnySheetRules = SheetRules[Any]
