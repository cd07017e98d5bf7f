"""What sets one of Mark and roll's games apart from the others."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from rules.engine.ruleset import Chances, Result, Rule
from rules.state.records import Counter, Skill
from rules.systems.marks.options import MarksOptions

# Grades of success, each better than those before it. 0 is no success.
GRADES = ("", "regular", "hard", "extreme", "special", "critical")
REGULAR, HARD, EXTREME, SPECIAL, CRITICAL = range(1, 6)
NO_SALE = "In this game a success cannot be bought."


class Bands(NamedTuple):
    """How each result of the die is read."""

    # The chance after difficulty, as the table would say it.
    chance: int
    # The highest result that succeeds, which the rules may move from the chance.
    highest_success: int
    lowest_fumble: int
    # The highest result for each grade above a regular success, the best first.
    grades: tuple[tuple[int, int], ...] = ()

    def grade(self, result: int) -> int:
        if result > self.highest_success or result >= self.lowest_fumble:
            return 0
        for grade, highest in self.grades:
            if result <= highest:
                return grade
        return REGULAR


class Preset(ABC):
    game: str
    blurb: str
    die: int
    gain_die: int
    always_improves: int | None = None
    ceiling: int | None = None

    attributes: tuple[str, ...]
    roll_names: Mapping[str, str]
    # An attribute is rolled at this many times its value.
    attribute_factor = 1
    counters: tuple[Counter, ...]
    skills: tuple[Skill, ...]
    conditions: Mapping[str, str] = {}
    share_names: tuple[str, ...] = ()

    # Those that a form offers, with the game's word for each.
    difficulties: Mapping[str, str] = {}
    # The game's own word for an outcome or a grade, where it has one.
    own_names: Mapping[str, str] = {}
    most_extra_dice = 0
    extra_dice_names = ("bonus die", "penalty die")
    has_second_chances = False

    # What decides an opposed roll between two successes of one grade.
    tiebreak_in_words: str
    asker_wins_ties = False

    @abstractmethod
    def bands(
        self, options: MarksOptions, score: int, difficulty: str, base: int
    ) -> Bands:
        """`base` is the skill's base chance."""

    @abstractmethod
    def tiebreak(self, score: int, result: int) -> int:
        """Between two successes of one grade, the higher of these wins."""

    @abstractmethod
    def why_no_mark(self, options: MarksOptions, result: Result) -> str:
        """Why a meaningful check of a skill that can be marked does not mark it."""

    @abstractmethod
    def rules(self, options: MarksOptions) -> list[Rule]:
        """How its checks go, in words."""

    def shares_of(self, score: int) -> tuple[int, ...]:
        """The numbers for harder rolls that the game's sheets show beside a score."""
        return ()

    def base_level(self, skill: Skill, attribute: int) -> int:
        """An untrained score. `attribute` is the value of the skill's attribute."""
        return skill["base"] + attribute * skill["base_share"] // 100

    def second_chances(
        self, options: MarksOptions, result: Result, subject: Skill
    ) -> Chances:
        return Chances("In this game a roll cannot be pushed.", NO_SALE)


def standard(by_base: Mapping[int, str], **tallies: int) -> list[Skill]:
    """Standard skills, from their names as they are listed for each base chance."""
    skills = []
    for base, names in by_base.items():
        for name in names.split(", "):
            skills.append(Skill("", name).but(base=base, **tallies))
    return skills


def based_on(name: str, attribute: str, per_cent: int) -> Skill:
    return Skill("", name, attribute).but(base_share=per_cent)
