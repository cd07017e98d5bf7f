"""The fastest way to a level through the teachers and sources that a game holds."""

from itertools import groupby
from math import isclose
from typing import NamedTuple

from rules.engine.ruleset import ruleset_of
from rules.odds.candidates import Candidates
from rules.odds.chances import Effort
from rules.odds.plan_steps import PlanSteps
from rules.odds.sandbox import set_out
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
    # None if the goal is out of reach; `highest` is then as far as the student can come.
    journey: Journey | None
    highest: int
    legs: list[Leg]
    shortlisted: bool = False

    @property
    def as_a_plan(self) -> Stage:
        """The first two legs, which is all that a plan can hold."""
        if not self.legs:
            return NO_PLAN
        first = self.legs[0]
        then = self.legs[1].stage if self.legs[1:] else NO_PLAN
        return first.stage._replace(
            until=first.until, then_teacher=then.teacher, then_source=then.source
        )

    def is_followed_by(self, plan: Stage) -> bool:
        """What the plan would do beyond the goal makes no difference."""
        if len(self.legs) == 1 and (plan.until is None or plan.until >= self.goal):
            return self.legs[0].stage == Stage(plan.teacher, plan.source)
        return len(self.legs) == 2 and self.as_a_plan == plan

    def is_as_good_as(self, other: "Route") -> bool:
        ours, theirs = self.journey, other.journey
        return bool(
            ours
            and theirs
            and isclose(ours.chance, theirs.chance)
            and isclose(ours.weeks, theirs.weeks)
        )


def follow_plan(
    game: Game, student: Character, skill: Skill, stage: Stage, goal: int
) -> Route:
    sandbox, start = set_out(game, student, skill, stage)
    found = Map.along(PlanSteps(sandbox, Effort(SHORTLIST)), start, goal)
    return Route(found.goal, Solved(found).journey(), found.highest, [])


def fastest_route(game: Game, student: Character, skill: Skill, goal: int) -> Route:
    """One choice of teacher and source for each level, since a plan can switch only at a level."""
    candidates = Candidates(game, student, skill)
    if not ruleset_of(game).studies_beside_lessons:
        # With one at a time, a teacher who is better in every way is simply better.
        candidates.drop_the_outclassed()
    shortlisted = (len(candidates.teachers) + 1) * (
        len(candidates.sources) + 1
    ) > MOST_CHOICES
    if not shortlisted:
        found = candidates.map(goal, candidates.every_choice, EVERY_CHOICE)
    if shortlisted or found.goal < goal:
        shortlisted = len(candidates.teachers) > 1 or len(candidates.sources) > 1
        candidates.drop_the_outclassed()
        found = candidates.map(goal, candidates.shortlist, SHORTLIST)
    choices = _one_choice_a_level(Solved(found), candidates.full)

    def chosen(state: State) -> dict[Stage, dict[State, float]]:
        return {
            stage: dict(to)
            for stage, to in found.moves[state].items()
            if stage == choices.get(state.level)
        }

    taken = Map.towards(found.goal, found.start, chosen, found.takes)
    levels = sorted(
        {state.level for state in taken.moves if state.level >= found.start.level}
        & choices.keys()
    )
    starts = [next(group) for _, group in groupby(levels, key=choices.__getitem__)]
    legs = [
        Leg(choices[first], first, until)
        for first, until in zip(starts, [*starts[1:], found.goal], strict=False)
    ]
    return Route(found.goal, Solved(taken).journey(), found.highest, legs, shortlisted)


def _one_choice_a_level(solved: Solved, full: set[str]) -> dict[int, Stage]:
    """Among equals, the one that has a place, then the one that takes fewer, and then the one that spares a switch."""
    choices: dict[int, Stage] = {}
    following = NO_PLAN
    for level, group in groupby(
        reversed(range(len(solved.states))),
        key=lambda index: solved.states[index].level,
    ):
        indexes = list(group)
        merits = {
            stage: (
                round(sum(solved.regret(index, stage) for index in indexes), 9),
                len(full & {stage.teacher, stage.source}),
                bool(stage.teacher and stage.source),
                stage != following,
            )
            for stage in dict.fromkeys(
                stage for index in indexes for stage in solved.rows[index]
            )
        }
        following = choices[level] = min(merits, key=merits.__getitem__)
    return choices
