"""Mark and roll as the engine sees it. The rules are in the files beside this one."""

from rules.basics.dice import Label
from rules.engine.context import ActionContext
from rules.engine.ruleset import Result, Rule, Ruleset, Sample, Side, Week
from rules.state.game import Game
from rules.state.records import Character, Plan, Pool, Skill, Tally
from rules.state.sheet_rules import Words
from rules.systems.marking import MARKED, WEEKS, Gain, MarkingRuleset
from rules.systems.marks import checks, downtime, end_scenario, wording
from rules.systems.marks.checks import MarksCheck
from rules.systems.marks.end_scenario import ImprovementDice
from rules.systems.marks.options import TOP_SCORE, MarksOptions, die_of

TAUGHT = Tally("taught", "already taught", tick=True)


class MarkAndRoll(MarkingRuleset[MarksOptions, MarksCheck]):
    name = "marks"
    template = "systems/marks.html"
    title = "Mark and roll"
    blurb = wording.BLURB
    credit = wording.CREDIT
    words = Words(level="score", attribute="characteristic", gain="a mark")
    Options = MarksOptions
    Check = MarksCheck
    ClosingDice = ImprovementDice
    outcomes = ("fumble", "failure", "tie", "success")
    successes = frozenset({"success"})
    attributes = ("INT",)
    levels = range(TOP_SCORE + 1)
    skill_tallies = (
        Tally("never_marked", "never marked", tick=True),
        Tally("base", "base chance", high=TOP_SCORE),
    )
    pool_tallies = (MARKED, WEEKS, TAUGHT)
    studies_beside_lessons = False
    not_in_lab = frozenset({"flat_gain", "teaching_skill"})

    @property
    def pool_tallies_in_use(self) -> tuple[Tally, ...]:
        if self.options.preset == "d20":
            return self.pool_tallies
        return (MARKED, WEEKS)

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
        return die_of(self.options)

    # What the pages say

    def how_it_plays(self) -> list[Rule]:
        return wording.how_it_plays(self.options)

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
        return f"at {check.difficulty} difficulty"

    def facts_of(self, result: Result) -> dict[str, int | str]:
        facts = super().facts_of(result)
        if grade := checks.grade_shown(result):
            facts["grade"] = grade
        return facts

    def opposite(self, outcome: str) -> str:
        return checks.opposite(outcome)

    def roll(
        self, context: ActionContext, check: MarksCheck, side: Side, rival: Side | None
    ) -> list[Result]:
        return checks.resolve(context, self.options, check, side, rival)

    def learn(
        self, context: ActionContext, result: Result, character: Character, skill: Skill
    ) -> str:
        return checks.learn(context, result, character, skill)

    def afterwards(
        self, context: ActionContext, result: Result, character: Character, skill: Skill
    ) -> None:
        checks.learn_from_a_critical(context, self.options, result, character, skill)

    # End scenario

    def gain(self) -> Gain:
        return end_scenario.gain_of(self.options)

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
