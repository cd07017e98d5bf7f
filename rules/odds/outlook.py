"""What a plan is likely to bring, week by week."""

from contextlib import suppress
from functools import cache, lru_cache, partial
from typing import NamedTuple

from rules.downtime import running_plans
from rules.odds.branching import BranchingDice
from rules.odds.chances import Effort, TooLarge, Walk, by, chance_that, quantile
from rules.odds.course import Course, course_of, course_with
from rules.odds.links import Thread
from rules.odds.plan_steps import Attempt, PlanSteps
from rules.odds.sandbox import Sandbox, set_out
from rules.odds.states import Stage, State
from rules.state.game import Game
from rules.state.records import Character, Plan, Skill

# In plays of a week, for one plan.
ALLOWANCE = 3_000


class Prospect(NamedTuple):
    """The end of a week: the median level, its 80% range, and the likeliest stage."""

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
    # By teacher, the first of those weeks by which they are probably outgrown.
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
    """The plan's next attempt, if it ran every week."""
    student = game.characters[plan.character]
    sandbox, start = set_out(game, student, game.skills[plan.skill], Stage.of(plan))
    return PlanSteps(sandbox).attempt(start)


def outlook(game: Game, plan: Plan, weeks: int) -> Outlook:
    """The coming weeks as they are scheduled, if this were the standing plan."""
    return _outlook(course_with(game, plan, weeks), Stage.of(plan), weeks)


def outlook_for(game: Game, student: Character, skill: Skill, weeks: int) -> Outlook:
    """The coming weeks as they are scheduled."""
    course = course_of(game, Thread(student.id, skill.id), weeks)
    return _outlook(course, Stage.of(game.plan(student.id, skill.id)), weeks)


@lru_cache(maxsize=512)
def _outlook(course: Course, planned: Stage, weeks: int) -> Outlook:
    sandbox = course.sandbox
    start = course.start
    steps = course.steps()
    attempt = steps.attempt(start)
    sits_out = ""
    if attempt.week != 1:
        sits_out = _sits_out(course)
    found = Outlook(attempt, sits_out, [], {}, {}, _teachers_limits(sandbox, start))
    steps.effort = Effort(ALLOWANCE)
    with suppress(TooLarge):
        _fill_in_weeks(found, steps, start, planned, weeks)
    return found


def _teachers_limits(sandbox: Sandbox, start: State) -> dict[str, int]:
    game = sandbox.game
    limits = {}
    for id in start.stage.teachers:
        teacher = game.characters[id]
        limits[id] = running_plans.teaches_up_to(game, teacher, sandbox.pool(start))
    return limits


def _fill_in_weeks(
    found: Outlook, steps: PlanSteps, start: State, planned: Stage, weeks: int
) -> None:
    walk = Walk(start, steps.step, steps.takes)
    outgrows = cache(partial(_outgrows, steps))
    chance_outgrown = dict.fromkeys(start.stage.teachers, 0.0)
    for week in range(1, weeks + 1):
        moving = walk.about_to_move
        moved = walk.pass_week()
        for teacher in chance_outgrown:
            if all(teacher in state.stage for state in moved):
                continue
            for state, chance in moving.items():
                chance_outgrown[teacher] += chance * outgrows(teacher, state)
            if chance_outgrown[teacher] >= 0.5:
                found.outgrown.setdefault(teacher, week)
        if moved or week == 1:
            prospect = _prospect(walk.standing())
        found.weeks.append(prospect)
        if prospect.stage not in (planned, *found.turns.values()):
            found.turns[week] = prospect.stage


def _sits_out(course: Course) -> str:
    sandbox = course.sandbox
    (first_week,) = course.played_once(BranchingDice(), 1)
    own = (sandbox.student.id, sandbox.skill.id)
    for entry in first_week.entries:
        is_own = (entry.character, entry.skill) == own
        if is_own and entry.kind in ("rest", "unpaid"):
            return entry.text
    return ""


def _outgrows(steps: PlanSteps, teacher: str, state: State) -> float:
    """The chance that the teacher leaves in this step, having no more to give."""
    if teacher not in state.stage:
        return 0.0
    game = steps.sandbox.game

    def leaves(after: State) -> bool:
        if teacher in after.stage:
            return False
        pool = steps.sandbox.pool(after)
        return bool(running_plans.teacher_problem(game, game.characters[teacher], pool))

    return chance_that(steps.step(state), leaves)


def _prospect(now: dict[State, float]) -> Prospect:
    levels = by(now, lambda state: state.level)
    stages = by(now, lambda state: state.stage)
    median = quantile(levels, 0.5)
    return Prospect(
        level=median,
        low=quantile(levels, 0.1),
        high=quantile(levels, 0.9),
        chance_of_reaching=chance_that(levels, lambda level: level >= median),
        chance_of_more=chance_that(levels, lambda level: level > median),
        stage=max(stages, key=stages.__getitem__),
        certain=len(levels) == 1 and len(stages) == 1,
    )
