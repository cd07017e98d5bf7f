"""The chance of each level after so many weeks of a plan."""

from collections import Counter
from random import Random
from typing import NamedTuple

from rules.basics.recording_dice import RecordingDice
from rules.engine.context import ActionContext
from rules.odds.chances import Effort, TooLarge, after, by, tidy
from rules.odds.plan_steps import PlanSteps
from rules.odds.sandbox import Sandbox, set_out
from rules.odds.states import Stage, State
from rules.state.game import Game
from rules.state.records import Character, Skill

# In plays of a week. Ten years under any preset's own numbers need well under half.
ALLOWANCE = 12_000
RUNS = 40


class Forecast(NamedTuple):
    levels: dict[int, float]
    # From a few seeded runs, because the plan can go too many ways to follow them all.
    estimated: bool


def levels_after(game: Game, student: Character, skill: Skill, weeks: int) -> Forecast:
    stage = Stage.of(game.plan(student.id, skill.id))
    sandbox, start = set_out(game, student, skill, stage)
    steps = PlanSteps(sandbox, Effort(ALLOWANCE))
    try:
        ends = after(weeks, start, steps.step, steps.takes)
    except TooLarge:
        return Forecast(_levels(_estimate(sandbox, start, weeks)), estimated=True)
    return Forecast(_levels(ends), estimated=False)


def _levels(ends: dict[State, float]) -> dict[int, float]:
    levels = by(ends, lambda state: state.level)
    return {level: tidy(levels[level]) for level in sorted(levels)}


def _estimate(sandbox: Sandbox, start: State, weeks: int) -> dict[State, float]:
    ends: Counter[State] = Counter()
    for seed in range(RUNS):
        with sandbox.in_state(start) as game:
            context = ActionContext(game, RecordingDice(Random(seed)))
            for _ in range(weeks):
                state = sandbox.pass_week(context)
        ends[state] += 1
    return {state: times / RUNS for state, times in ends.items()}
