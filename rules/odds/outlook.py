"""What a plan is likely to bring, week by week."""

from contextlib import suppress
from functools import cache, lru_cache, partial
from typing import NamedTuple

from rules.downtime import running_plans
from rules.engine.context import ActionContext
from rules.odds.branching import BranchingDice
from rules.odds.chances import Effort, TooLarge, Walk, by, chance_that, quantile
from rules.odds.plan_steps import Attempt, PlanSteps
from rules.odds.sandbox import Sandbox, set_out
from rules.odds.states import NO_PLAN, Stage, State
from rules.state.game import Game
from rules.state.records import Plan

# In plays of a week, for one plan.
ALLOWANCE = 3_000


class Prospect(NamedTuple):
    """The end of one week: the median level, the 80% range about it, and the likeliest stage of the plan."""

    level: int
    low: int
    high: int
    chance_of_reaching: float
    chance_of_more: float
    stage: Stage
    # Whether the level and the stage can turn out only one way.
    certain: bool


class Outlook(NamedTuple):
    attempt: Attempt
    # The rules' own words, if the plan sits out this week.
    sits_out: str
    # Fewer than were asked for, if the plan can go too many ways to follow.
    weeks: list[Prospect]
    # By teacher, the first of those weeks by which it is more likely than not that they can teach no more.
    outgrown: dict[str, int]
    # By week of the plan, each new stage that it most likely comes to.
    turns: dict[int, Stage]
    # By teacher, the level at which they can teach no more.
    up_to: dict[str, int]

    @property
    def certain(self) -> bool:
        return self.attempt.chance in (0, 1) and all(
            week.certain for week in self.weeks
        )

    @property
    def peak_week(self) -> int:
        """The first week of the plan that ends at the same likely level as the last."""
        return 1 + [week.level for week in self.weeks].index(self.weeks[-1].level)


def next_attempt(game: Game, plan: Plan) -> Attempt:
    sandbox, start = _set_out(game, plan)
    return PlanSteps(sandbox).attempt(start)


def outlook(game: Game, plan: Plan, weeks: int) -> Outlook:
    return _outlook(*_set_out(game, plan), Stage.of(plan), weeks)


def _set_out(game: Game, plan: Plan) -> tuple[Sandbox, State]:
    return set_out(
        game, game.characters[plan.character], game.skills[plan.skill], Stage.of(plan)
    )


@lru_cache(maxsize=512)
def _outlook(sandbox: Sandbox, start: State, planned: Stage, weeks: int) -> Outlook:
    course = PlanSteps(sandbox)
    attempt = course.attempt(start)
    game, pool = sandbox.game, sandbox.pool(start)
    up_to = {
        id: running_plans.teaches_up_to(game, game.characters[id], pool)
        for id in start.stage.teachers
    }
    found = Outlook(
        attempt,
        "" if attempt.week == 1 else _sits_out(sandbox, start),
        [],
        {},
        {},
        up_to,
    )
    course.effort = Effort(ALLOWANCE)
    walk, spent = (
        Walk(start, course.step, course.takes),
        dict.fromkeys(start.stage.teachers, 0.0),
    )
    outgrows = cache(partial(_outgrows, course))
    with suppress(TooLarge):
        for week in range(1, weeks + 1):
            moving = walk.about_to_move
            moved = walk.pass_week()
            for teacher in [
                id for id in spent if any(id not in state.stage for state in moved)
            ]:
                spent[teacher] += sum(
                    chance * outgrows(teacher, state)
                    for state, chance in moving.items()
                )
                if spent[teacher] >= 0.5:
                    found.outgrown.setdefault(teacher, week)
            prospect = (
                _prospect(walk.standing()) if moved or week == 1 else found.weeks[-1]
            )
            found.weeks.append(prospect)
            if prospect.stage not in (planned, *found.turns.values()):
                found.turns[week] = prospect.stage
    return found


def _sits_out(sandbox: Sandbox, start: State) -> str:
    if start.stage == NO_PLAN:
        return ""
    with sandbox.in_state(start) as game:
        context = ActionContext(game, BranchingDice())
        sandbox.pass_week(context)
    return next((entry.text for entry in context.entries if entry.kind == "rest"), "")


def _outgrows(course: PlanSteps, teacher: str, state: State) -> float:
    """The chance that this is the step in which the teacher leaves the plan for having no more to give."""
    game, pool = course.sandbox.game, course.sandbox.pool

    def leaves(after: State) -> bool:
        return teacher not in after.stage and bool(
            running_plans.teacher_problem(game, game.characters[teacher], pool(after))
        )

    return chance_that(course.step(state), leaves) if teacher in state.stage else 0.0


def _prospect(now: dict[State, float]) -> Prospect:
    levels, stages = (
        by(now, lambda state: state.level),
        by(now, lambda state: state.stage),
    )
    low, median, high = (quantile(levels, share) for share in (0.1, 0.5, 0.9))
    likeliest = max(stages, key=stages.__getitem__)
    reaching, more = (
        chance_that(levels, median.__le__),
        chance_that(levels, median.__lt__),
    )
    return Prospect(
        median, low, high, reaching, more, likeliest, len(levels) == len(stages) == 1
    )
