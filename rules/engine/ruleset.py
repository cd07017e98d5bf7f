"""What a ruleset supplies. Everything else (the ledger, undo, secrets, plans, pages) is written against this."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, Self, TypeVar

from rules.basics import limits
from rules.basics.dice import Die, Label
from rules.basics.refusals import Refusal
from rules.basics.wording import number
from rules.engine import actions
from rules.engine.context import ActionContext
from rules.state.game import Game
from rules.state.options import CapacityOptions, Options
from rules.state.pending import Facts
from rules.state.records import Character, Pending, Plan, Pool, Skill, Tally

O = TypeVar("O", bound=Options)  # noqa: E741
C = TypeVar("C", bound=actions.Check)
Handler = Callable[[ActionContext, Any], None]

# Who hears of a check: everyone, everyone but only its dice, or the GM alone.
Veil = Literal["open", "hidden_target", "secret"]


class Words(NamedTuple):
    skill: str = "skill"
    skills: str = "skills"
    level: str = "level"
    attribute: str = "attribute"
    check: str = "check"
    # What a check can earn.
    gain: str = "XP"


class Sample(NamedTuple):
    """Somebody typical, on whom the rules lab tries a set of options. The GM can change the numbers."""

    levels: range
    start: int
    check: Mapping[str, int | str] = {}
    attributes: Mapping[str, int] = {}
    tallies: Mapping[str, int] = {}
    # A teacher's levels in the subject and in teaching it, and a source's obscurity.
    teacher: tuple[int, int] = (0, 0)
    obscurity: int = 0
    # The character's tally that advancement adds to, where it does not raise the skill.
    reward: str = ""


class Rule(NamedTuple):
    """One rule in words. `house` marks one on which the author is silent."""

    title: str
    text: str
    house: bool = False


class Choice(NamedTuple):
    choice: int | str
    outcome: str = ""
    bonus: int = 0


class Side(NamedTuple):
    """One side of a check. A bare opposing score has no character or skill."""

    character: Character | None
    skill: Skill | None
    level: int
    modifier: int
    label: Label
    veil: Veil

    @property
    def hidden(self) -> bool:
        return self.character is not None and not self.character.known

    def result(self, outcome: str, dice: tuple[Die, ...], working: str, **facts: int) -> "Result":
        character, skill = (each.id if each else "" for each in (self.character, self.skill))
        return Result(character, skill, outcome, dice, working, facts, self.veil, self.label)


class Result(NamedTuple):
    """The first half of a check. `facts` is whatever else the second half, the learning, needs to know."""

    character: str
    skill: str
    outcome: str
    dice: tuple[Die, ...]
    working: str
    facts: dict[str, int]
    veil: Veil
    label: Label


@dataclass
class Week:
    """A week being resolved: the teachers' sheets as it began, and what its plans have done so far."""

    teachers: dict[str, dict[str, Pool]]
    earned: Counter[str] = field(default_factory=Counter)
    taught: set[str] = field(default_factory=set)

    def level(self, teacher: str, skill: Skill | None) -> int:
        pool = skill and self.teachers[teacher].get(skill.id)
        return pool.level if pool else skill.base if skill else 0


class Ruleset(ABC, Generic[O, C]):
    """A game's rules. A subclass may give what is listed here as constants, or set it from data in `__init__`.

    An instance plays with the usual options. `under` gives a copy that plays with a campaign's own.
    """

    name: str
    title: str
    blurb: str
    words: Words = Words()
    Options: type[O]
    Check: type[actions.Check]
    ClosingDice: type[actions.ClosingDice] = actions.ClosingDice
    # The macros that draw its part of the pages. The plain ones work from its tallies and words.
    template: str = "systems/plain.html"
    credit: str = ""
    # The fields of a check that a player declares when asked to roll.
    declared: tuple[str, ...] = ()
    own_actions: Mapping[type[actions.Action], Handler] = {}

    # From worst to best, and those that the odds count as succeeding.
    outcomes: tuple[str, ...]
    successes: frozenset[str]
    needs_an_opponent: frozenset[str] = frozenset()

    attributes: tuple[str, ...] = ()
    # Governs a new skill. Empty where attributes do not govern skills.
    usual_attribute: str = ""
    levels: range = range(limits.NUMBER + 1)
    pool_tallies: tuple[Tally, ...] = ()
    character_tallies: tuple[Tally, ...] = ()
    skill_tallies: tuple[Tally, ...] = ()
    # Tallies that are never shown or edited. Those that hold a week's number end in "_week".
    bookkeeping: frozenset[str] = frozenset()

    # The kinds of open question that it leaves, owed rolls included, and what each keeps.
    question_facts: Mapping[str, type[Facts]] = {}
    # Those that only the GM can settle.
    for_the_gm: frozenset[str] = frozenset()

    has_scenarios: bool = False
    has_teachers: bool = False
    # Whether sources have a range of levels and an obscurity.
    graded_sources: bool = False

    def __init__(self) -> None:
        self.options = self.Options()

    def under(self, options: Mapping[str, Any]) -> Self:
        rules = copy(self)
        rules.options = self.Options.model_validate(options)
        return rules

    @property
    def own_kinds(self) -> dict[str, type[actions.Action]]:
        return {model.model_fields["kind"].default: model for model in self.own_actions}

    @property
    def has_sources(self) -> bool:
        return False

    @property
    @abstractmethod
    def largest_die(self) -> int: ...

    # Sheets

    @property
    def pool_tallies_in_use(self) -> tuple[Tally, ...]:
        """Those that matter under these options. Forms offer only these, and the others keep their values."""
        return self.pool_tallies

    def starting_tallies(self, given: dict[str, int]) -> dict[str, int]:
        return given

    def pool_problem(self, pool: Pool) -> tuple[str, str] | None:
        """What is wrong with a pool that somebody typed: the field, and why."""
        if pool.level not in self.levels:
            return "skills", f"A {self.words.level} runs from {number(self.levels[0])} to {self.levels[-1]:,}."
        return None

    def awarded(self, pool: Pool, what: str, amount: int) -> Pool:
        return pool.but(**{what: pool[what] + amount})

    def has_progress(self, skill: Skill) -> bool:
        """Whether a printed sheet needs room for this skill's progress."""
        return True

    def close_to_rising(self, pool: Pool) -> str:
        """Why this skill is about to rise, if it is."""
        return ""

    def character_problem(self, character: Character) -> tuple[str, str] | None:
        """The same, for a character's own numbers."""
        return None

    def awarded_to(self, character: Character, what: str, amount: int) -> Character:
        return character.but(**{what: character[what] + amount})

    def warnings(self, game: Game, earlier: "Ruleset[O, C]") -> list[str]:
        """What in the game does not suit these options, now that they have replaced the earlier ones."""
        return []

    # What the pages say

    @abstractmethod
    def how_it_plays(self) -> list[Rule]:
        """The rules that are in force, in words."""

    @property
    def how_it_closes(self) -> str:
        """What is rolled when a scenario ends."""
        return ""

    # Checks

    why_further_dice: str = ""

    @abstractmethod
    def roll(self, context: ActionContext, check: C, side: Side, rival: Side | None) -> list[Result]:
        """Find the outcome for each side, the asker's first. Changes no skill."""

    @abstractmethod
    def learn(self, context: ActionContext, result: Result, character: Character, skill: Skill) -> str:
        """Apply what a player character learns from an outcome, and say what that was or why it was nothing."""

    def afterwards(self, context: ActionContext, result: Result, character: Character, skill: Skill) -> None:
        """Learning that has an entry of its own, after the check's."""

    def facts_of(self, result: Result) -> dict[str, int | str]:
        """For the check's entry. Unlike a result's own facts, players may read these."""
        return {"opposed": True} if result.facts.get("opposed") else {}

    def opposite(self, outcome: str) -> str:
        """What an outcome is for the other side."""
        return self.outcomes[-1 - self.outcomes.index(outcome)]

    @abstractmethod
    def dice_for(self, check: C) -> tuple[int, ...]:
        """The sides of each die that one side rolls for this check."""

    def further_dice(self, check: C, faces: Sequence[int] | None = None) -> tuple[int, ...]:
        """The dice that its learning can call for: after these faces or, without them, at the most."""
        return ()

    def shown_to_roller(self, check: C) -> str:
        """What a player who is asked for this check is told it is against, unless the target is hidden."""
        return ""

    def notice(self, game: Game, character: Character) -> str:
        """Something that the table should hear when this character makes a check."""
        return ""

    def choices(self, pending: Pending) -> list[Choice]:
        """What `decide` would accept for a question that holds up the clocks."""
        return []

    def decide(self, context: ActionContext, pending: Pending, decision: actions.Decide) -> None:
        raise Refusal("That is not a choice to make.", "pending")

    # Downtime

    @property
    def teaching_skill(self) -> str:
        """The skill that a teacher rolls, if any. The option of that name follows it through a renaming."""
        return ""

    def teaching_skill_in(self, game: Game) -> Skill | None:
        skill = game.named(Skill, self.teaching_skill) if self.teaching_skill else None
        return None if skill and skill.retired else skill

    @property
    def longest_roll(self) -> tuple[int, ...]:
        """The most dice that a week's lesson or study can take."""
        return (self.largest_die, self.largest_die)

    @property
    def capacity(self) -> CapacityOptions:
        assert isinstance(self.options, CapacityOptions)
        return self.options

    def teacher_problem(self, teacher: Character, teacher_level: int, student: Character, pool: Pool) -> str:
        """Why this teacher cannot take the student any further."""
        return ""

    def study_problem(self, pool: Pool) -> str:
        """Why no source can take the student any further."""
        return ""

    def plan_problem(self, context: ActionContext, student: Character, teacher: Character) -> str:
        """Why these two cannot start lessons, given everybody's other plans."""
        return ""

    def train(self, context: ActionContext, plan: Plan, week: Week) -> None:
        """Resolve one week of one plan."""

    def close_week(self, context: ActionContext, week: Week) -> None:
        """Whatever follows once all of a week's plans are resolved."""

    # Odds

    # Options that alter nothing that the lab measures.
    not_in_lab: frozenset[str] = frozenset()

    # Whether a source adds anything to a week of lessons. If not, routes never try the two together.
    studies_beside_lessons: bool = True

    @property
    def sample(self) -> Sample:
        return Sample(self.levels[1:11], self.levels[1])

    @property
    def forecasts_suppose(self) -> str:
        """What a forecast takes for granted under these options, as a sentence."""
        return ""

    @property
    def cycle(self) -> int:
        """The rules repeat after this many weeks, and a "_week" tally from an earlier cycle no longer matters."""
        return 1

    def bank_ahead(self, pool: Pool) -> tuple[int, Pool]:
        """How many weeks of any plan will do nothing but bank time, and the pool after them. The odds skip those."""
        return 0, pool

    # End scenario

    def set_aside(self, context: ActionContext, character: Character) -> dict[str, Any] | None:
        """Take off the sheet what this scenario has earned a roll for, and return it. None if there is no roll."""
        return None

    def must_choose(
        self, context: ActionContext, character: Character, owed: dict[str, Any], dice: Sequence[Any]
    ) -> str:
        """What the player has yet to choose before the roll can be made."""
        return ""

    def close(self, context: ActionContext, character: Character, owed: dict[str, Any], dice: Sequence[Any]) -> None:
        """Make the rolls for what `set_aside` returned."""


AnyRuleset = Ruleset[Any, Any]
