"""The fastest way to a level through the teachers and sources that a game holds."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import groupby
from typing import NamedTuple

from rules import plans
from rules.game import Game, by_name
from rules.odds.chances import Effort, by
from rules.odds.course import Course
from rules.odds.journeys import Journey, Map, Solved
from rules.odds.setting import Setting, set_out, starting_state
from rules.odds.states import NO_PLAN, Stage, State
from rules.sheets import Character, Skill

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
        if len(self.legs) < 2:
            return self.legs[0].stage if self.legs else NO_PLAN
        first, then = self.legs[:2]
        return first.stage._replace(until=first.until, then_teacher=then.stage.teacher, then_source=then.stage.source)


def follow_plan(game: Game, student: Character, skill: Skill, stage: Stage, goal: int) -> Route:
    setting, start = set_out(game, student, skill, stage)
    found = Map.along(Course(setting, Effort(SHORTLIST)), start, goal)
    return Route(found.goal, Solved(found).journey(), found.highest, [])


def fastest_route(game: Game, student: Character, skill: Skill, goal: int) -> Route:
    """One choice of teacher and source for each level, since a plan can switch only at a level."""
    library = Library(game, student, skill)
    shortlisted = (len(library.teachers) + 1) * (len(library.sources) + 1) > MOST_CHOICES
    if not shortlisted:
        found = library.map(goal, library.every_choice, EVERY_CHOICE)
    if shortlisted or found.goal < goal:
        shortlisted = len(library.teachers) > 1 or len(library.sources) > 1
        library.drop_the_outclassed()
        found = library.map(goal, library.shortlist, SHORTLIST)
    choices = _one_choice_a_level(Solved(found))

    def chosen(state: State) -> dict[Stage, dict[State, float]]:
        return {stage: dict(to) for stage, to in found.moves[state].items() if stage == choices.get(state.level)}

    taken = Map.towards(found.goal, found.start, chosen, found.takes)
    levels = sorted({state.level for state in taken.moves if state.level >= found.start.level} & choices.keys())
    starts = [next(group) for _, group in groupby(levels, key=choices.__getitem__)]
    legs = [Leg(choices[first], first, until) for first, until in zip(starts, [*starts[1:], found.goal], strict=False)]
    return Route(found.goal, Solved(taken).journey(), found.highest, legs, shortlisted)


def _one_choice_a_level(solved: Solved) -> dict[int, Stage]:
    """Among equals, the one that takes fewer places, and then the one that spares a switch."""
    choices: dict[int, Stage] = {}
    following = NO_PLAN
    for level, group in groupby(reversed(range(len(solved.states))), key=lambda place: solved.states[place].level):
        places = list(group)
        merits = {
            stage: (
                round(sum(solved.regret(place, stage) for place in places), 9),
                bool(stage.teacher and stage.source),
                stage != following,
            )
            for stage in dict.fromkeys(stage for place in places for stage in solved.rows[place])
        }
        following = choices[level] = min(merits, key=merits.__getitem__)
    return choices


class Library:
    """The teachers and sources that might help one student with one skill."""

    def __init__(self, game: Game, student: Character, skill: Skill) -> None:
        self.game, self.student, self.skill = game, student, skill
        others = (each for each in game.characters.values() if each.id != student.id)
        self.teachers = [each.id for each in by_name(others) if skill.id in game.sheet(each.id)]
        # Anybody who could teach a beginner, because a fumbled lesson can bring an outgrown teacher back into use.
        self.teachers = self._able(State(0, 0, (), (), 1, NO_PLAN))
        pool = game.pool(student.id, skill.id)
        on_subject = (each for each in game.sources.values() if not plans.source_problem(game, each, pool))
        self.sources = [each.id for each in by_name(on_subject)]

    def map(self, goal: int, choices: Callable[[State], Iterable[Stage]], allowance: int) -> Map:
        self._effort = Effort(allowance)
        self._courses: dict[Stage, Course] = {}
        self._shortlists: dict[int, list[Stage]] = {}
        start = starting_state(self.game, self.student, self.skill, self.teachers).on(NO_PLAN)

        def moves(state: State) -> dict[Stage, dict[State, float]]:
            return {stage: by(self._course(stage).step(state.on(stage)), unplanned) for stage in choices(state)}

        unplanned = cache(lambda state: state.on(NO_PLAN))
        return Map.towards(goal, start, moves, self._course(NO_PLAN).takes)

    def _course(self, stage: Stage) -> Course:
        if stage not in self._courses:
            self._courses[stage] = Course(Setting(self.game, self.student, self.skill, stage), self._effort)
        return self._courses[stage]

    def _able(self, state: State) -> list[str]:
        game, pool = self.game, state.pool(self.student.id, self.skill.id)
        return [id for id in self.teachers if not plans.teacher_problem(game, game.characters[id], pool)]

    def every_choice(self, state: State) -> list[Stage]:
        return _pairs(self._able(state), self.sources)

    def shortlist(self, state: State) -> list[Stage]:
        """At each level, the teacher and the source whose next attempt promises most, apart and together."""

        def promise(stage: Stage) -> float:
            return self._course(stage).attempt(state.on(stage)).pace

        if state.level not in self._shortlists:
            teachers = sorted(self._able(state), key=lambda id: -promise(Stage(teacher=id)))
            sources = sorted(self.sources, key=lambda id: -promise(Stage(source=id)))
            self._shortlists[state.level] = _pairs(teachers[:1], sources[:1])
        return self._shortlists[state.level]

    def drop_the_outclassed(self) -> None:
        """Supposes only that a higher number on a teacher's sheet, or a wider and plainer source, does no harm."""
        game, skill, teaching = self.game, self.skill, self.game.rules.teaching_skill_in(self.game)

        def teacher(id: str) -> tuple[int, ...]:
            levels = (game.pool(id, each.id).level for each in (skill, teaching) if each)
            return *levels, game.characters[id].attributes.get(skill.attribute, 0)

        def source(id: str) -> tuple[int, ...]:
            return -game.sources[id].obscurity, game.sources[id].max_level, -game.sources[id].min_level

        self.teachers, self.sources = _unsurpassed(self.teachers, teacher), _unsurpassed(self.sources, source)


def _pairs(teachers: list[str], sources: list[str]) -> list[Stage]:
    return [Stage(teacher, source) for source in ["", *sources] for teacher in ["", *teachers] if teacher or source]


def _unsurpassed(ids: list[str], merits: Callable[[str], tuple[int, ...]], most: int = 150) -> list[str]:
    kept: dict[str, tuple[int, ...]] = {}
    for id in sorted(ids, key=merits, reverse=True):
        own = merits(id)
        if len(kept) < most and not any(all(map(int.__ge__, other, own)) for other in kept.values()):
            kept[id] = own
    return list(kept)
