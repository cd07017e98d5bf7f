"""Chimera as the engine sees it. The rules are in the files beside this one."""

from collections.abc import Sequence
from typing import Any

from rules.basics import limits
from rules.basics.wording import number
from rules.engine.actions import Decide
from rules.engine.context import ActionContext
from rules.engine.ruleset import Choice, Result, Rule, Ruleset, Sample, Side
from rules.state.records import OWED, Character, Pending, Skill, Tally
from rules.state.words import Words
from rules.systems.chimera import checks, end_scenario, spending, wording
from rules.systems.chimera.checks import ChimeraCheck, DiceToChooseFrom, Meaning
from rules.systems.chimera.end_scenario import AdvancementDice, OwedAdvancement
from rules.systems.chimera.options import TOP_LEVEL, USUAL_TARGETS, ChimeraOptions


class Chimera(Ruleset[ChimeraOptions, ChimeraCheck]):
    name = "chimera"
    template = "systems/chimera.html"
    title = "Chimera"
    blurb = wording.BLURB
    credit = wording.CREDIT
    words = Words(
        skill="ability",
        skills="abilities",
        level="bonus",
        attribute="named number",
        check="roll",
    )
    Options = ChimeraOptions
    Check = ChimeraCheck
    ClosingDice = AdvancementDice
    declared = ("clutch",)
    own_actions = {spending.Spend: spending.spend}
    outcomes = ("critical_failure", "failure", "success", "critical_success")
    successes = frozenset({"success", "critical_success"})
    attributes = ("WL",)
    levels = range(-99, limits.NUMBER + 1)
    character_tallies = (
        Tally("level", "level", high=TOP_LEVEL, also_called=("lvl", "character level")),
        Tally("adcost", "AdCost", also_called=("ad cost", "advancement cost")),
        Tally("clutch", "Clutch", also_called=("clutch situations", "clutches")),
        Tally("bonus", "banked bonus", also_called=("advancement bonus",)),
        Tally("points", "IP", also_called=("improvement points",)),
    )
    question_facts = {OWED: OwedAdvancement, "keep_die": DiceToChooseFrom}
    has_scenarios = True
    usual_targets = USUAL_TARGETS
    not_in_lab = frozenset(
        {"price_ability", "price_new_ability", "price_attribute", "price_level"}
    )

    @property
    def sample(self) -> Sample:
        return Sample(
            levels=range(9),
            start=2,
            check={"target": 16, "clutch": 1, "reward": "temporary"},
            tallies={"level": 2, "adcost": 10},
            reward="points",
        )

    @property
    def largest_die(self) -> int:
        return limits.LARGEST_DIE

    def starting_tallies(self, given: dict[str, int]) -> dict[str, int]:
        level = given.get("level", 1)
        return {"level": level, "adcost": 10, "clutch": level} | given

    def character_problem(self, character: Character) -> tuple[str, str] | None:
        if character["level"] < 1:
            return "level", "A character’s level is 1 or more."
        return None

    def awarded_to(self, character: Character, what: str, amount: int) -> Character:
        if what == "level" and amount > 0:
            return spending.levelled_up(character, amount)
        return super().awarded_to(character, what, amount)

    # What the pages say

    def how_it_plays(self) -> list[Rule]:
        return wording.how_it_plays(self.options)

    @property
    def how_it_closes(self) -> str:
        return wording.ADVANCEMENT_ROLL

    # Checks

    def dice_for(self, check: ChimeraCheck) -> tuple[int, ...]:
        return (check.sides,) * (1 + check.clutch)

    def shown_to_roller(self, check: ChimeraCheck) -> str:
        if check.target is None:
            return ""
        return f"at TN {number(check.target)}"

    def roll(
        self,
        context: ActionContext,
        check: ChimeraCheck,
        side: Side,
        rival: Side | None,
    ) -> list[Result]:
        return checks.resolve(context, self.options, check, side)

    def meanings(self, choice: Pending) -> list[Meaning]:
        return checks.meanings(self.options, choice)

    def choices(self, pending: Pending) -> list[Choice]:
        choices = []
        for (_, face), outcome, bonus in self.meanings(pending):
            choices.append(Choice(face, outcome, bonus))
        return choices

    def decide(
        self, context: ActionContext, pending: Pending, decision: Decide
    ) -> None:
        checks.keep_die(context, pending, decision)

    def learn(
        self, context: ActionContext, result: Result, character: Character, skill: Skill
    ) -> str:
        return checks.learn(context, self.options, result, character)

    # End scenario

    advancement_sum = staticmethod(end_scenario.advancement_sum)

    def set_aside(self, context: ActionContext, character: Character) -> dict[str, Any]:
        return end_scenario.set_bonus_aside(context.game, character)

    def close(
        self,
        context: ActionContext,
        character: Character,
        owed: dict[str, Any],
        dice: Sequence[AdvancementDice],
    ) -> None:
        end_scenario.roll_to_advance(context, character, owed["bonus"], dice)
