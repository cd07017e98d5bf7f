"""The chance of each level after so many weeks of a plan."""

from collections import Counter
from random import Random
from typing import NamedTuple

from rules.basics.dice import RecordingDice
from rules.engine.context import ActionContext
from rules.odds.chances import Effort, TooLarge, after, by, tidy
from rules.odds.plan_steps import PlanSteps
from rules.odds.sandbox import Sandbox, set_out
from rules.odds.states import Stage, State
from rules.state.game import Game
from rules.state.records import Character, Skill

# In plays of a week. Ten years under any preset's own numbers need well under half of it.
ALLOWANCE = 12_000
RUNS = 40


class Forecast(NamedTuple):
    levels: dict[int, float]
    # From a few seeded runs, because the plan can go too many ways to follow them all.
    estimated: bool


def levels_after(game: Game, student: Character, skill: Skill, weeks: int) -> Forecast:
    sandbox, start = set_out(
        game, student, skill, Stage.of(game.plan(student.id, skill.id))
    )
    course = PlanSteps(sandbox, Effort(ALLOWANCE))
    try:
        ends, estimated = after(weeks, start, course.step, course.takes), False
    except TooLarge:
        runs = Counter(_one_run(sandbox, start, weeks, seed) for seed in range(RUNS))
        ends, estimated = {state: times / RUNS for state, times in runs.items()}, True
    levels = by(ends, lambda state: state.level)
    return Forecast({level: tidy(levels[level]) for level in sorted(levels)}, estimated)


def _one_run(sandbox: Sandbox, start: State, weeks: int, seed: int) -> State:
    with sandbox.in_state(start) as game:
        context = ActionContext(game, RecordingDice(Random(seed)))
        return [sandbox.pass_week(context) for _ in range(weeks)][-1]
