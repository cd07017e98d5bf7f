"""What a ruleset supplies.

Everything else (the ledger, undo, secrets, plans, pages) is written against this.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeVar, cast

from rules.basics.dice import Die, Label
from rules.basics.refusals import Refusal
from rules.basics.wording import spoken
from rules.engine import actions
from rules.engine.context import ActionContext
from rules.state.game import Game
from rules.state.pending import Setup
from rules.state.records import Character, Pending, Plan, Pool, Skill
from rules.state.sheet_rules import O, SheetRules
from rules.state.words import USUAL_WORDS

C = TypeVar("C", bound=actions.Check)
Handler = Callable[[ActionContext, Any], None]

# Who hears of a check: everyone, everyone but only its dice, or the GM alone.
Veil = Literal["open", "hidden_target", "secret"]


class Sample(NamedTuple):
    """A typical character, on whom the rules lab tries a set of options.

    The GM can change the numbers.
    """

    levels: range
    start: int
    check: Mapping[str, int | str] = {}
    attributes: Mapping[str, int] = {}
    tallies: Mapping[str, int] = {}
    # A teacher's levels in the subject and in teaching it, and a source's obscurity.
    teacher: tuple[int, int] = (0, 0)
    obscurity: int = 0
    # The character's tally that advancement adds to, if it does not raise the skill.
    reward: str = ""


class Rule(NamedTuple):
    """One rule in words. It is a `house` rule if the game's author is silent on it."""

    title: str
    text: str
    house: bool = False


class NamedGame(NamedTuple):
    """A published game that a ruleset works with, under these options."""

    title: str
    blurb: str
    options: dict[str, Any]


class Choice(NamedTuple):
    choice: int | str
    outcome: str = ""
    bonus: int = 0


class Side(NamedTuple):
    """One side of a check. A bare opposing score has no character or skill.

    An attribute or a counter stands in as a skill with no id.
    """

    character: Character | None
    skill: Skill | None
    level: int
    modifier: int
    label: Label
    veil: Veil
    # Bonus dice if positive and penalty dice if negative, with conditions counted.
    extra_dice: int = 0
    # Whether players may not know the level, as with a hidden counter.
    unseen: bool = False
    pushed: bool = False

    @property
    def hidden(self) -> bool:
        if self.unseen:
            return True
        return self.character is not None and not self.character.known

    @property
    def rolls_a_skill(self) -> bool:
        return bool(self.skill and self.skill.id)

    def result(
        self, outcome: str, dice: tuple[Die, ...], working: str, **facts: int
    ) -> "Result":
        who = self.character.id if self.character else ""
        skill = self.skill.id if self.skill else ""
        return Result(who, skill, outcome, dice, working, facts, self.veil, self.label)


class Result(NamedTuple):
    """How one side's roll went. `facts` is whatever else the learning needs to know."""

    character: str
    skill: str
    outcome: str
    dice: tuple[Die, ...]
    working: str
    facts: dict[str, int]
    veil: Veil
    label: Label
    # The engine fills in the rest. This is the name of an attribute or a counter that
    # was rolled in place of a skill.
    subject: str = ""
    # For the asker's side, where the ruleset has second chances.
    setup: Setup | None = None


class Chances(NamedTuple):
    """What the rules allow after a failure."""

    # Why it cannot be pushed, if it cannot.
    no_push: str
    # Why a success cannot be bought, if it cannot.
    no_sale: str
    # The counter that buys one, how much it takes, and the grade of that success.
    counter: str = ""
    cost: int = 0
    grade: str = ""


@dataclass
class Week:
    """A week being resolved, and what its plans have done so far."""

    # The teachers' sheets as the week began.
    teachers: dict[str, dict[str, Pool]]
    # Every player character's plan that runs in it, and so each teacher's class.
    plans: Sequence[Plan] = ()
    earned: Counter[str] = field(default_factory=Counter)
    taught: set[str] = field(default_factory=set)

    def level(self, game: Game, teacher: str, skill: Skill | None) -> int:
        """Return a teacher's level in a skill as the week began."""
        if skill is None:
            return 0
        pool = self.teachers[teacher].get(skill.id)
        if pool is None:
            return game.rules.base_level(game.characters[teacher], skill)
        return pool.level


class Ruleset(SheetRules[O], ABC, Generic[O, C]):
    """A game's rules.

    A subclass gives the attributes as constants, or sets them from data in `__init__`.
    """

    Check: type[actions.Check]
    ClosingDice: type[actions.ClosingDice] = actions.ClosingDice
    # The macros that draw its part of the pages. The plain ones need only its tallies
    # and words.
    template: str = "systems/plain.html"
    credit: str = ""
    # The fields of a check that a player declares when asked to roll.
    declared: tuple[str, ...] = ()
    own_actions: Mapping[type[actions.Action], Handler] = {}

    @property
    def own_kinds(self) -> dict[str, type[actions.Action]]:
        return {model.model_fields["kind"].default: model for model in self.own_actions}

    @property
    @abstractmethod
    def largest_die(self) -> int: ...

    def warnings(self, game: Game, earlier: "Ruleset[O, C]") -> list[str]:
        """Return what in the game does not suit these options, which are new."""
        return []

    # What the pages say

    @property
    def games(self) -> list[NamedGame]:
        """The games under whose names a new campaign is offered, if not its own."""
        return []

    @property
    def game(self) -> NamedGame:
        """The one of `games` that these options choose, or else the ruleset itself."""
        for game in self.games:
            chosen = game.options.items()
            if all(getattr(self.options, name) == value for name, value in chosen):
                return game
        return NamedGame(self.title, self.blurb, {})

    @abstractmethod
    def how_it_plays(self) -> list[Rule]:
        """Return the rules that are in force, in words."""

    def how_time_passes(self) -> list[Rule]:
        """Return a rule that says what is counted, if a turn is not a week."""
        words = self.words
        if words.week == USUAL_WORDS.week:
            return []
        text = f"Time passes {words.a_week} at a time. "
        if self.Options.counting_weeks():
            text += f"Each length of time and each limit above counts {words.weeks}, "
            text += "one for each turn. No number is rescaled."
        else:
            text += f"Only projects and their fees count {words.weeks}."
        return [Rule("Time", text, house=True)]

    @property
    def how_it_closes(self) -> str:
        """What is rolled when a scenario ends."""
        return ""

    # Checks

    why_further_dice: str = ""
    # How many bonus or penalty dice a check can have, and what each kind is called.
    most_extra_dice: int = 0
    extra_dice_names: tuple[str, str] = ("bonus die", "penalty die")
    # Whether a failure can ever be pushed or bought off: see `second_chances`.
    has_second_chances: bool = False

    @abstractmethod
    def roll(
        self, context: ActionContext, check: C, side: Side, rival: Side | None
    ) -> list[Result]:
        """Find the outcome for each side, the asker's first. Changes no skill."""

    @abstractmethod
    def learn(
        self, context: ActionContext, result: Result, character: Character, skill: Skill
    ) -> str:
        """Apply what a player character learns from an outcome.

        Returns the entry's text: what was learned, or why nothing was.
        """

    def afterwards(
        self, context: ActionContext, result: Result, character: Character, skill: Skill
    ) -> None:
        """Apply any learning that has an entry of its own, after the check's."""

    def facts_of(self, result: Result) -> dict[str, int | str]:
        """Return facts for the check's entry. Unlike a result's, players see these."""
        return {name: True for name in ("opposed", "pushed") if result.facts.get(name)}

    def outcome_name(self, outcome: str) -> str:
        """Return what the game calls an outcome."""
        return spoken(outcome)

    def second_chances(self, result: Result, subject: Skill) -> Chances:
        """Return what can be done about a player character's failure."""
        return Chances("It cannot be pushed.", "A success cannot be bought.")

    @abstractmethod
    def dice_for(self, check: C) -> tuple[int, ...]:
        """Return the size of each die that one side rolls, without extra dice."""

    def further_dice(
        self, check: C, faces: Sequence[int] | None = None
    ) -> tuple[int, ...]:
        """Return the dice that the check's learning can call for after these faces.

        Without faces, return the most that it could call for.
        """
        return ()

    def shown_to_roller(self, check: C) -> str:
        """Return the target that a player is told when asked for this check.

        They are not told it if the GM hides the target.
        """
        return ""

    def notice(self, game: Game, character: Character) -> str:
        """Return anything that the group should hear when this character rolls."""
        return ""

    def choices(self, pending: Pending) -> list[Choice]:
        """Return what `decide` would accept for a question that holds up play."""
        return []

    def decide(
        self, context: ActionContext, pending: Pending, decision: actions.Decide
    ) -> None:
        raise Refusal("That is not a choice to make.", "pending")

    # Downtime

    @property
    def longest_roll(self) -> tuple[int, ...]:
        """The most dice that a week's lesson or study can take."""
        return (self.largest_die, self.largest_die)

    def plan_problem(
        self, context: ActionContext, student: Character, teacher: Character
    ) -> str:
        """Return why these two cannot start lessons, given everybody's other plans."""
        return ""

    def train(self, context: ActionContext, plan: Plan, week: Week) -> None:
        """Resolve one week of one plan."""

    def close_week(self, context: ActionContext, week: Week) -> None:
        """Apply whatever follows once all of a week's plans are resolved."""

    # Odds

    # Options that alter nothing that the lab measures.
    not_in_lab: frozenset[str] = frozenset()

    # Whether a lesson can depend on who else has the same teacher. If it cannot, a
    # forecast is far quicker, since it leaves the rest of the class out.
    classmates_matter: bool = True

    # Whether a source adds anything to a week of lessons. If not, routes never try
    # the two together.
    studies_beside_lessons: bool = True

    @property
    def sample(self) -> Sample:
        return Sample(self.levels[1:11], self.levels[1])

    @property
    def forecasts_suppose(self) -> str:
        """What a forecast takes for granted under these options, as a sentence."""
        return ""

    # End scenario

    def set_aside(
        self, context: ActionContext, character: Character
    ) -> dict[str, Any] | None:
        """Take off the sheet what this scenario has earned a roll for, and return it.

        Returns None if there is no roll.
        """
        return None

    def must_choose(
        self,
        context: ActionContext,
        character: Character,
        owed: dict[str, Any],
        dice: Sequence[Any],
    ) -> str:
        """Return what the player has yet to choose before the roll can be made."""
        return ""

    def close(
        self,
        context: ActionContext,
        character: Character,
        owed: dict[str, Any],
        dice: Sequence[Any],
    ) -> None:
        """Make the rolls for what `set_aside` returned."""


AnyRuleset = Ruleset[Any, Any]


def ruleset_of(game: Game) -> AnyRuleset:
    """Return `game.rules`, typed as a whole ruleset and not only its sheet rules."""
    return cast(AnyRuleset, game.rules)
