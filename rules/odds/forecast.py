"""The chance of each level after so many weeks, as they are planned and scheduled."""

from collections import Counter
from random import Random
from typing import NamedTuple

from rules.basics.recording_dice import RecordingDice
from rules.odds.chances import Effort, TooLarge, after, by, tidy
from rules.odds.course import Course, course_of
from rules.odds.links import Thread
from rules.odds.states import State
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
    course = course_of(game, Thread(student.id, skill.id), weeks)
    steps = course.steps(Effort(ALLOWANCE))
    try:
        ends = after(weeks, course.start, steps.step, steps.takes)
    except TooLarge:
        return Forecast(_levels(_estimate(course, weeks)), estimated=True)
    return Forecast(_levels(ends), estimated=False)


def _levels(ends: dict[State, float]) -> dict[int, float]:
    levels = by(ends, lambda state: state.level)
    return {level: tidy(levels[level]) for level in sorted(levels)}


def _estimate(course: Course, weeks: int) -> dict[State, float]:
    ends: Counter[State] = Counter()
    for seed in range(RUNS):
        played = course.played_once(RecordingDice(Random(seed)), weeks)
        ends[played[-1].state] += 1
    return {state: times / RUNS for state, times in ends.items()}
