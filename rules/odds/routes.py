"""The fastest way to a level through the teachers and sources that a game holds."""

from collections.abc import Mapping
from itertools import chain
from math import isclose
from typing import NamedTuple

from rules.basics import limits
from rules.engine.ruleset import ruleset_of
from rules.odds.candidates import Candidates
from rules.odds.chances import Effort
from rules.odds.course import course_of
from rules.odds.links import Thread
from rules.odds.solver import Journey, Map, Solved
from rules.odds.states import NO_PLAN, Stage, State
from rules.state.game import Game
from rules.state.records import Character, Skill

# Allowances, in plays of a week: for trying every choice, and then for a shortlist.
EVERY_CHOICE, SHORTLIST = 8_000, 12_000
MOST_CHOICES = 100


class Leg(NamedTuple):
    stage: Stage
    first: int
    until: int


class Route(NamedTuple):
    # Nearer than the one asked for, if that is too far off to work out.
    goal: int
    # None if the goal is out of reach. The student can then get as far as `highest`.
    journey: Journey | None
    highest: int
    legs: list[Leg]
    shortlisted: bool = False

    @property
    def as_a_plan(self) -> Stage:
        """The first two legs, which is all that a plan can hold."""
        if not self.legs:
            return NO_PLAN
        first, *later = self.legs
        plan = first.stage._replace(until=first.until)
        if not later:
            return plan
        then = later[0].stage
        return plan._replace(then_teacher=then.teacher, then_source=then.source)

    def is_followed_by(self, plan: Stage) -> bool:
        """What the plan would do beyond the goal makes no difference."""
        if len(self.legs) == 1 and (plan.until is None or plan.until >= self.goal):
            return self.legs[0].stage == Stage(plan.teacher, plan.source)
        return len(self.legs) == 2 and self.as_a_plan == plan

    def is_as_good_as(self, other: "Route") -> bool:
        ours = self.journey
        theirs = other.journey
        if ours is None or theirs is None:
            return False
        return isclose(ours.chance, theirs.chance) and isclose(ours.weeks, theirs.weeks)


def follow_plan(game: Game, student: Character, skill: Skill, goal: int) -> Route:
    """The way to the goal as things are planned and scheduled."""
    course = course_of(game, Thread(student.id, skill.id), limits.WEEKS_AHEAD)
    found = Map.along(course.steps(Effort(SHORTLIST)), course.start, goal)
    return Route(found.goal, Solved(found).journey(), found.highest, [])


def fastest_route(game: Game, student: Character, skill: Skill, goal: int) -> Route:
    """The best teacher and source for each level. A plan can switch only at a level."""
    candidates = Candidates(game, student, skill)
    found, shortlisted = _map_the_choices(candidates, goal)
    choices = _one_choice_a_level(Solved(found), candidates.full)

    def chosen(state: State) -> dict[Stage, Mapping[State, float]]:
        stage = choices.get(state.level)
        if stage is None or stage not in found.moves[state]:
            return {}
        return {stage: found.moves[state][stage]}

    taken = Map.towards(found.goal, found.start, chosen, found.takes)
    journey = Solved(taken).journey()
    return Route(found.goal, journey, found.highest, _legs(taken, choices), shortlisted)


def _map_the_choices(candidates: Candidates, goal: int) -> tuple[Map, bool]:
    """A map of every choice if it is small enough, and whether any were left out."""
    if not ruleset_of(candidates.game).studies_beside_lessons:
        # With one at a time, a teacher who is better in every way is simply better.
        candidates.drop_the_outclassed()
    teachers = len(candidates.teachers)
    sources = len(candidates.sources)
    if (teachers + 1) * (sources + 1) <= MOST_CHOICES:
        found = candidates.map(goal, candidates.every_choice, EVERY_CHOICE)
        if found.goal >= goal:
            return found, False
    candidates.drop_the_outclassed()
    found = candidates.map(goal, candidates.shortlist, SHORTLIST)
    return found, teachers > 1 or sources > 1


def _legs(taken: Map, choices: dict[int, Stage]) -> list[Leg]:
    """A leg for each run of levels with the same choice."""
    levels = {state.level for state in taken.moves}
    legs: list[Leg] = []
    for level in sorted(levels & choices.keys()):
        if level < taken.start.level:
            continue
        if legs and legs[-1].stage == choices[level]:
            continue
        if legs:
            legs[-1] = legs[-1]._replace(until=level)
        legs.append(Leg(choices[level], level, taken.goal))
    return legs


def _one_choice_a_level(solved: Solved, full: set[str]) -> dict[int, Stage]:
    by_level: dict[int, list[int]] = {}
    for index in reversed(range(len(solved.states))):
        by_level.setdefault(solved.states[index].level, []).append(index)
    choices: dict[int, Stage] = {}
    following = NO_PLAN
    for level, indexes in by_level.items():
        choices[level] = _best_choice(solved, indexes, full, following)
        following = choices[level]
    return choices


def _best_choice(
    solved: Solved, indexes: list[int], full: set[str], following: Stage
) -> Stage:
    """The quickest choice for these states. Its other drawbacks break a tie."""

    def drawbacks(stage: Stage) -> tuple[float, int, bool, bool]:
        weeks_lost = sum(solved.regret(index, stage) for index in indexes)
        without_a_place = len(full & {stage.teacher, stage.source})
        takes_both = bool(stage.teacher and stage.source)
        needs_a_switch = stage != following
        return round(weeks_lost, 9), without_a_place, takes_both, needs_a_switch

    stages = chain.from_iterable(solved.rows[index] for index in indexes)
    return min(dict.fromkeys(stages), key=drawbacks)
