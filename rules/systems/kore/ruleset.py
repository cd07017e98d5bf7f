"""KORE as the engine sees it. The rules are in the files beside this one."""

from collections.abc import Sequence
from typing import Any

from rules.basics.dice import Label
from rules.engine.context import ActionContext
from rules.engine.ruleset import Result, Rule, Sample, Side, Week
from rules.state.game import Game
from rules.state.options import CapacityOptions
from rules.state.records import Character, Plan, Pool, Skill
from rules.state.words import Words
from rules.systems.kore import checks, downtime, end_scenario, wording
from rules.systems.kore.checks import KoreCheck
from rules.systems.kore.end_scenario import TrialDice
from rules.systems.kore.options import TOP_SCORE, KoreOptions
from rules.systems.marking import MarkingRuleset, declared_for


class Kore(MarkingRuleset[KoreOptions, KoreCheck]):
    name = "kore"
    template = "systems/kore.html"
    title = "KORE"
    blurb = wording.BLURB
    credit = wording.CREDIT
    words = Words(level="score", gain="a mark")
    Options = KoreOptions
    Check = KoreCheck
    ClosingDice = TrialDice
    outcomes = ("failure", "tie", "success")
    successes = frozenset({"success"})
    attributes = ("IKE",)
    levels = range(TOP_SCORE + 1)
    bookkeeping = frozenset({"taught_week", "learned_week"})
    # Nobody teaches and learns in one month, so one lesson can prevent another.
    classmates_matter = True

    @property
    def sample(self) -> Sample:
        return Sample(range(1, 11), 2, attributes={"IKE": 3}, teacher=(10, 0))

    @property
    def cycle(self) -> int:
        return self.options.weeks_per_month

    @property
    def largest_die(self) -> int:
        return 10

    # What the pages say

    def how_it_plays(self) -> list[Rule]:
        return wording.how_it_plays(self.options, self.words)

    @property
    def how_it_closes(self) -> str:
        return wording.how_it_closes(self.options)

    # Checks

    why_further_dice = "That may be a Flash of Brilliance."
    good_play_is_open = staticmethod(checks.good_play_is_open)

    def dice_for(self, check: KoreCheck) -> tuple[int, ...]:
        return (10,)

    def further_dice(
        self, check: KoreCheck, faces: Sequence[int] | None = None
    ) -> tuple[int, ...]:
        return checks.flash_dice(self.options, check, faces)

    def roll(
        self, context: ActionContext, check: KoreCheck, side: Side, rival: Side | None
    ) -> list[Result]:
        return checks.resolve(context, check, side, rival)

    def learn(
        self, context: ActionContext, result: Result, character: Character, skill: Skill
    ) -> str:
        return checks.learn(context, self.options, result, character, skill)

    def afterwards(
        self, context: ActionContext, result: Result, character: Character, skill: Skill
    ) -> None:
        checks.flash(context, self.options, result, character, skill)

    def notice(self, game: Game, character: Character) -> str:
        if not downtime.out_of_action(game, character):
            return ""
        return "Lessons should be keeping them out of action. The check still counts."

    # End scenario

    def test_mark(
        self,
        context: ActionContext,
        label: Label,
        pool: Pool,
        declared: TrialDice | None,
    ) -> None:
        end_scenario.test_mark(context, self.options, label, pool)

    def mark_limit(self, character: Character) -> int | None:
        return end_scenario.mark_limit(self.options, character)

    def chosen_marks(self, declared: dict[str, TrialDice]) -> list[str]:
        return end_scenario.chosen_marks(declared)

    def marks_to_test(
        self, character: Character, marks: list[str], chosen: list[str]
    ) -> list[str]:
        return end_scenario.marks_to_test(self.options, character, marks, chosen)

    def why_untested(self, character: Character) -> str:
        return end_scenario.why_untested(self.options, character)

    def must_choose(
        self,
        context: ActionContext,
        character: Character,
        owed: dict[str, Any],
        dice: Sequence[TrialDice],
    ) -> str:
        marks = self.testable(context.game, character, owed["marks"])
        declared = declared_for(context.game, marks, dice)
        return end_scenario.must_choose(self.options, character, marks, declared)

    # Downtime

    teachers_ceiling = staticmethod(downtime.teachers_ceiling)

    @property
    def capacity(self) -> CapacityOptions:
        return downtime.ONE_TO_ONE

    def teacher_problem(
        self, teacher: Character, teacher_level: int, student: Character, pool: Pool
    ) -> str:
        return downtime.teacher_problem(teacher, teacher_level, pool)

    def plan_problem(
        self, context: ActionContext, student: Character, teacher: Character
    ) -> str:
        return downtime.plan_problem(context, student, teacher)

    def train(self, context: ActionContext, plan: Plan, week: Week) -> None:
        downtime.train(context, self.options, plan, week)
