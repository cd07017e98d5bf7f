"""Skill pools as the engine sees it. The rules are in the files beside this one."""

from collections.abc import Iterator

from rules.basics.wording import number
from rules.engine.actions import Decide
from rules.engine.context import ActionContext
from rules.engine.ruleset import Choice, Result, Rule, Ruleset, Sample, Side, Week
from rules.state.game import Game
from rules.state.records import Character, Pending, Plan, Pool, Skill, Tally
from rules.systems.pools import checks, downtime, wording, xp
from rules.systems.pools.checks import PoolsCheck
from rules.systems.pools.options import PoolsOptions

XP = Tally("xp", "XP", also_called=("exp", "experience", "pool", "xp pool"))


class SkillPools(Ruleset[PoolsOptions, PoolsCheck]):
    name = "pools"
    template = "systems/pools.html"
    title = "Skill pools"
    blurb = wording.BLURB
    credit = wording.CREDIT
    Options = PoolsOptions
    Check = PoolsCheck
    outcomes = checks.OUTCOMES
    successes = frozenset(checks.OUTCOMES[checks.TIE :])
    attributes = ("Agility", "Wit", "Sense")
    usual_attribute = "Wit"
    pool_tallies = (XP,)
    bookkeeping = frozenset({"gained", "gained_week", "resting_week"})
    question_facts = {"tie": downtime.TiedRolls}
    for_the_gm = frozenset({"tie"})
    has_teachers = True
    classmates_matter = False
    graded_sources = True
    not_in_lab = frozenset({"teaching_earns_xp", "teaching_skill"})
    cost_of_leaving = staticmethod(xp.cost_of_leaving)

    @property
    def has_sources(self) -> bool:
        return True

    @property
    def teaching_skill(self) -> str:
        return self.options.teaching_skill

    @property
    def sample(self) -> Sample:
        return Sample(range(10), 2, check={"target": 17}, teacher=(10, 6), obscurity=15)

    @property
    def largest_die(self) -> int:
        return 10

    def pool_problem(self, pool: Pool) -> tuple[str, str] | None:
        if why := xp.too_full(pool):
            return "xp", why
        return super().pool_problem(pool)

    def awarded(self, pool: Pool, what: str, amount: int) -> Pool:
        if what == "xp":
            return xp.with_points(pool, amount)
        return super().awarded(pool, what, amount)

    # What the pages say

    def how_it_plays(self) -> list[Rule]:
        return wording.how_it_plays(self.options, self.words)

    def close_to_rising(self, pool: Pool) -> str:
        if pool.xp == pool.level:
            return "one point from a level"
        return ""

    @property
    def forecasts_suppose(self) -> str:
        if self.options.ties == "ask":
            return "A tie left to the GM counts as a success."
        return ""

    # Checks

    def dice_for(self, check: PoolsCheck) -> tuple[int, ...]:
        return checks.TWO_D10

    def shown_to_roller(self, check: PoolsCheck) -> str:
        if check.target is None:
            return ""
        return f"against {number(check.target)}"

    def roll(
        self, context: ActionContext, check: PoolsCheck, side: Side, rival: Side | None
    ) -> list[Result]:
        return checks.resolve(context, check, side, rival)

    def learn(
        self, context: ActionContext, result: Result, character: Character, skill: Skill
    ) -> str:
        return checks.learn(context, self.options, result, character, skill)

    # Downtime

    teacher_problem = staticmethod(downtime.teacher_problem)

    def tasks(self, game: Game, plan: Plan) -> Iterator[tuple[str, str, downtime.Task]]:
        """What a plan would roll, with its teacher's sheet as it stands."""
        week = Week({plan.teacher: game.sheet(plan.teacher)})
        return downtime.tasks(game, self.options, plan, week)

    def train(self, context: ActionContext, plan: Plan, week: Week) -> None:
        downtime.train(context, self.options, plan, week)

    def close_week(self, context: ActionContext, week: Week) -> None:
        downtime.reward_teachers(context, self.options, week)

    def choices(self, pending: Pending) -> list[Choice]:
        return [Choice("succeed", "success"), Choice("fail", "failure")]

    def decide(
        self, context: ActionContext, pending: Pending, decision: Decide
    ) -> None:
        downtime.rule_on_tie(context, pending, decision)
