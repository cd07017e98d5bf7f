"""The part of a ruleset that says what a sheet holds and which values are legal.

Nothing here changes a game. Checks, lessons and the end of a scenario are in
`rules.engine.ruleset`, which builds on this.
"""

from collections.abc import Callable, Mapping
from copy import copy
from typing import Any, Generic, Self, TypeVar

from rules.basics import limits
from rules.basics.fields import Model
from rules.basics.wording import key, number
from rules.state.options import About, CapacityOptions, Options
from rules.state.pending import Facts
from rules.state.records import Character, Counter, Pool, Skill, Tally
from rules.state.words import Words

O = TypeVar("O", bound=Options)  # noqa: E741
USUAL_CAPACITY = CapacityOptions()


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
    # What else a table calls a roll of one, such as Idea for INT, with the attribute.
    roll_names: Mapping[str, str] = {}
    # Governs a new skill, unless another is named.
    usual_attribute: str = ""
    # What a new campaign knows. Each joins it, with an id, when it is first used.
    counters: tuple[Counter, ...] = ()
    standard_skills: tuple[Skill, ...] = ()
    # By name, the attribute on which each condition puts a penalty die.
    conditions: Mapping[str, str] = {}
    # What a sheet calls each number of `shares_of`.
    share_names: tuple[str, ...] = ()
    # The most that one award can give each player to place.
    most_to_place: int = limits.POINTS_TO_PLACE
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
        self.follow_options()

    def under(self, options: Mapping[str, Any]) -> Self:
        rules = copy(self)
        rules.options = self.Options.model_validate(options)
        rules.follow_options()
        if rules.words.week != rules.options.turn:
            rules.words = rules.words.calling_a_week(rules.options.turn)
        rules.follow_words()
        return rules

    @property
    def about_options(self) -> dict[str, About]:
        """Each option's description, in this campaign's words."""
        return self.Options.about(self.words)

    def follow_options(self) -> None:
        """Set any of the attributes above that depend on the options."""

    def follow_words(self) -> None:
        """Set any of them that hold the word for a week."""

    # Sheets

    @property
    def attributes_govern(self) -> bool:
        """Whether a skill can be given an attribute."""
        return bool(self.usual_attribute)

    def standard_skill(self, name: str) -> Skill | None:
        """Return the standard skill of this name, or that this is a speciality of."""
        by_name = {key(skill.name): skill for skill in self.standard_skills}
        family = key(name.partition("(")[0])
        for known in (key(name), family, f"{family} (other)"):
            if known in by_name:
                return by_name[known]
        return None

    def base_level(self, character: Character | None, skill: Skill) -> int:
        """Return the level of somebody who does not have the skill on their sheet."""
        return 0

    def rolled_level(self, attribute: int) -> int | None:
        """Return the level at which an attribute is rolled, if attributes can be."""
        return None

    @property
    def rolls_attributes(self) -> bool:
        return self.rolled_level(1) is not None

    def attribute_rolled_as(self, name: str) -> str:
        """Return the attribute that a roll of this name is made on, if there is one."""
        for roll_name, attribute in self.roll_names.items():
            if key(roll_name) == key(name):
                return attribute
        return ""

    def shares_of(self, level: int) -> tuple[int, ...]:
        """Return the numbers for harder rolls that a sheet shows beside a level."""
        return ()

    def counter_limit(
        self, counter: Counter, level_in: Callable[[str], int]
    ) -> int | None:
        """Return how high one character's counter can rise, if they have a limit.

        `level_in` gives their level in the skill of a name.
        """
        return None

    @property
    def pool_tallies_in_use(self) -> tuple[Tally, ...]:
        """The tallies that forms offer under these options. The rest are kept."""
        return self.pool_tallies

    @property
    def skill_tallies_in_use(self) -> tuple[Tally, ...]:
        """As `pool_tallies_in_use`, for a skill's own tallies."""
        return self.skill_tallies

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
        """A ruleset with no teachers still has time for so many projects."""
        if isinstance(self.options, CapacityOptions):
            return self.options
        return USUAL_CAPACITY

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
