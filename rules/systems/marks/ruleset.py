"""Mark and roll as the engine sees it. The rules are in the files beside this one."""

from collections.abc import Callable, Sequence
from typing import Any

from rules.basics import limits
from rules.basics.dice import Label
from rules.engine.context import ActionContext
from rules.engine.ruleset import (
    Chances,
    NamedGame,
    Result,
    Rule,
    Ruleset,
    Sample,
    Side,
    Week,
)
from rules.state.game import Game, counter_id
from rules.state.records import OWED, Character, Counter, Plan, Pool, Skill, Tally
from rules.state.words import Words
from rules.systems.marking import MARKED, WEEKS, Gain, MarkingRuleset, OwedMarks
from rules.systems.marks import (
    checks,
    cthulhu,
    downtime,
    dragonbane,
    end_scenario,
    wording,
)
from rules.systems.marks.checks import MarksCheck
from rules.systems.marks.end_scenario import ImprovementDice
from rules.systems.marks.options import TOP_SCORE, MarksOptions
from rules.systems.marks.preset import Preset
from rules.systems.marks.presets import PRESETS, preset_of

TAUGHT = Tally("taught", "already taught", tick=True)
NEVER_MARKED = Tally("never_marked", "never marked", tick=True)
BASE = Tally("base", "base chance", high=TOP_SCORE)
BASE_SHARE = Tally("base_share", "base per cent of its characteristic", high=1_000)
NEVER_PUSHED = Tally("never_pushed", "never pushed", tick=True)
WORDS = Words(level="score", attribute="characteristic", gain="a mark")
# The lab's sample has no Luck, and rolls with no extra dice.
NO_PART_IN_THE_LAB = ("luck_spending", "penalty_die_marks", "pushed_success_marks")


class OwedRolls(OwedMarks):
    luck: bool = False


class MarkAndRoll(MarkingRuleset[MarksOptions, MarksCheck]):
    name = "marks"
    template = "systems/marks.html"
    title = "Mark and roll"
    blurb = wording.BLURB
    credit = wording.CREDIT
    Options = MarksOptions
    Check = MarksCheck
    ClosingDice = ImprovementDice
    outcomes = ("fumble", "failure", "tie", "success")
    successes = frozenset({"success"})
    levels = range(TOP_SCORE + 1)
    skill_tallies = (NEVER_MARKED, BASE, BASE_SHARE, NEVER_PUSHED)
    pool_tallies = (MARKED, WEEKS, TAUGHT)
    studies_beside_lessons = False
    not_in_lab = frozenset({"flat_gain", "teaching_skill", *NO_PART_IN_THE_LAB})
    question_facts = {OWED: OwedRolls}

    def follow_options(self) -> None:
        preset = self.preset
        self.attributes = preset.attributes
        self.roll_names = preset.roll_names
        self.counters = preset.counters
        self.standard_skills = preset.skills
        self.conditions = preset.conditions
        self.share_names = preset.share_names
        self.most_extra_dice = preset.most_extra_dice
        self.extra_dice_names = preset.extra_dice_names
        self.has_second_chances = preset.has_second_chances
        self.words = WORDS
        self.most_to_place = limits.POINTS_TO_PLACE
        if self.options.preset == "d20":
            self.words = WORDS._replace(attribute="attribute")
            self.most_to_place = dragonbane.MOST_MARKS_TO_PLACE

    @property
    def preset(self) -> Preset:
        return preset_of(self.options)

    @property
    def games(self) -> list[NamedGame]:
        games = []
        for name, preset in PRESETS.items():
            games.append(NamedGame(preset.game, preset.blurb, {"preset": name}))
        return games

    # Sheets

    @property
    def attributes_govern(self) -> bool:
        """Under a d100, an attribute serves only for a base chance."""
        return True

    def base_level(self, character: Character | None, skill: Skill) -> int:
        if not skill.attribute or character is None:
            return skill["base"]
        attribute = character.attributes.get(skill.attribute, 0)
        return max(0, min(self.preset.base_level(skill, attribute), TOP_SCORE))

    def rolled_level(self, attribute: int) -> int:
        return attribute * self.preset.attribute_factor

    def shares_of(self, level: int) -> tuple[int, ...]:
        return self.preset.shares_of(level)

    def counter_limit(
        self, counter: Counter, level_in: Callable[[str], int]
    ) -> int | None:
        is_sanity = counter_id(cthulhu.SANITY) in (counter.id, counter_id(counter.name))
        if self.options.preset == "d100" and is_sanity:
            return cthulhu.HIGHEST - level_in(cthulhu.MYTHOS)
        return None

    @property
    def pool_tallies_in_use(self) -> tuple[Tally, ...]:
        if self.options.preset == "d20":
            return self.pool_tallies
        return tuple(tally for tally in self.pool_tallies if tally != TAUGHT)

    @property
    def skill_tallies_in_use(self) -> tuple[Tally, ...]:
        tallies = [BASE, NEVER_MARKED]
        if self.options.preset != "d20":
            tallies.append(BASE_SHARE)
        if self.has_second_chances:
            tallies.append(NEVER_PUSHED)
        return tuple(tallies)

    @property
    def has_sources(self) -> bool:
        return self.options.preset != "d20"

    @property
    def teaching_skill(self) -> str:
        if self.options.preset == "d100_int":
            return self.options.teaching_skill
        return ""

    @property
    def sample(self) -> Sample:
        if self.options.preset == "d20":
            return Sample(levels=range(3, 19), start=8, teacher=(18, 0))
        return Sample(
            levels=range(10, 101, 10),
            start=40,
            check={"difficulty": "regular"},
            attributes={"INT": 13},
            teacher=(90, 60),
        )

    @property
    def largest_die(self) -> int:
        return self.preset.die

    # What the pages say

    def how_it_plays(self) -> list[Rule]:
        return wording.how_it_plays(self.options, self.words)

    @property
    def how_it_closes(self) -> str:
        return wording.how_it_closes(self.options)

    def warnings(
        self, game: Game, earlier: Ruleset[MarksOptions, MarksCheck]
    ) -> list[str]:
        warnings = []
        if self.largest_die != earlier.largest_die:
            warnings += wording.new_die_warnings(game, self.largest_die)
        if earlier.has_sources and not self.has_sources:
            warnings += wording.lost_source_warnings(game)
        return warnings

    # Checks

    def dice_for(self, check: MarksCheck) -> tuple[int, ...]:
        return (self.largest_die,)

    def shown_to_roller(self, check: MarksCheck) -> str:
        if check.difficulty == "regular":
            return ""
        if self.options.preset == "d100_int" and check.difficulty == "hard":
            return "as a difficult task"
        return f"at {check.difficulty} difficulty"

    def facts_of(self, result: Result) -> dict[str, int | str]:
        facts = super().facts_of(result)
        if grade := checks.grade_shown(result):
            facts["grade"] = grade
        if called := self.preset.own_names.get(grade or result.outcome):
            facts["called"] = called
        if kept := result.facts.get("kept"):
            facts["kept"] = kept
        return facts

    def outcome_name(self, outcome: str) -> str:
        return self.preset.own_names.get(outcome, outcome)

    def second_chances(self, result: Result, subject: Skill) -> Chances:
        return self.preset.second_chances(self.options, result, subject)

    def roll(
        self, context: ActionContext, check: MarksCheck, side: Side, rival: Side | None
    ) -> list[Result]:
        return checks.resolve(context, self.options, check, side, rival)

    def learn(
        self, context: ActionContext, result: Result, character: Character, skill: Skill
    ) -> str:
        return checks.learn(context, self.options, result, character, skill)

    def afterwards(
        self, context: ActionContext, result: Result, character: Character, skill: Skill
    ) -> None:
        checks.learn_from_a_critical(context, self.options, result, character, skill)

    # End scenario

    def gain(self) -> Gain:
        return end_scenario.gain_of(self.options)

    @property
    def longest_closing_roll(self) -> tuple[int, ...]:
        if self.options.preset == "d100":
            # A skill that reaches mastery runs on to two dice of Sanity.
            return (*self.longest_roll, 6, 6)
        return self.longest_roll

    def further_closing_dice(self, game: Game, pool: Pool) -> str:
        return end_scenario.dice_for_mastery(game, self.options, pool)

    def luck_to_recover(self, game: Game, character: Character) -> Counter | None:
        return end_scenario.luck_to_recover(game, character)

    def set_aside(
        self, context: ActionContext, character: Character
    ) -> dict[str, Any] | None:
        owed = super().set_aside(context, character)
        luck = self.luck_to_recover(context.game, character)
        # Players read what is owed, so a hidden Luck is no reason to owe a roll.
        if luck and not luck.hidden:
            return (owed or {"marks": []}) | {"luck": True}
        if luck:
            end_scenario.recover_luck(context, character, luck)
        return owed

    def close(
        self,
        context: ActionContext,
        character: Character,
        owed: dict[str, Any],
        dice: Sequence[Any],
    ) -> None:
        super().close(context, character, owed, dice)
        luck = self.luck_to_recover(context.game, character)
        if luck and owed.get("luck"):
            end_scenario.recover_luck(context, character, luck)

    def can_be_marked(self, skill: Skill) -> bool:
        return super().can_be_marked(skill) and not skill["never_marked"]

    def test_mark(
        self,
        context: ActionContext,
        label: Label,
        pool: Pool,
        declared: ImprovementDice | None,
    ) -> None:
        end_scenario.test_mark(context, self.options, label, pool, declared)

    # Downtime

    def teacher_problem(
        self, teacher: Character, teacher_level: int, student: Character, pool: Pool
    ) -> str:
        return downtime.teacher_problem(self.options, teacher, teacher_level, pool)

    def study_problem(self, pool: Pool) -> str:
        return downtime.study_problem(self.options, pool)

    def weeks_needed(self, score: int) -> int:
        return downtime.weeks_needed(self.options, score)

    def bank_ahead(self, pool: Pool) -> tuple[int, Pool]:
        return downtime.bank_ahead(self.options, pool)

    def train(self, context: ActionContext, plan: Plan, week: Week) -> None:
        downtime.train(context, self.options, plan, week)
