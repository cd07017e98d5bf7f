"""The choices that a route has at each level, cut down when there are too many."""

from collections.abc import Callable, Iterable
from functools import cache
from operator import ge

from rules.downtime import running_plans
from rules.downtime.capacity import Holders, places
from rules.engine.ruleset import ruleset_of
from rules.odds.chances import Effort, by
from rules.odds.plan_steps import PlanSteps
from rules.odds.sandbox import Sandbox
from rules.odds.solver import Map
from rules.odds.states import NO_PLAN, Stage, State
from rules.state.game import Game, by_name
from rules.state.records import Character, Skill, pair

# Numbers of which more is better.
Merits = tuple[int, ...]
BEGINNER = State(0, 0, (), (), 1, NO_PLAN)
MOST_UNSURPASSED = 150


class Candidates:
    """The teachers and sources that might help one student with one skill."""

    def __init__(self, game: Game, student: Character, skill: Skill) -> None:
        self.game = game
        self.student = student
        self.skill = skill
        self.teachers = []
        for character in by_name(game.characters.values()):
            if character.id != student.id and skill.id in game.sheet(character.id):
                self.teachers.append(character.id)
        # A fumbled lesson can bring an outgrown teacher back into use.
        self.teachers = self._able(BEGINNER)
        pool = game.pool(student.id, skill.id)
        self.sources = []
        for source in by_name(game.sources.values()):
            if not running_plans.source_problem(game, source, pool):
                self.sources.append(source.id)
        self.full = self._without_a_place()

    def map(
        self, goal: int, choices: Callable[[State], Iterable[Stage]], allowance: int
    ) -> Map:
        self._effort = Effort(allowance)
        self._steps: dict[Stage, PlanSteps] = {}
        self._shortlists: dict[int, list[Stage]] = {}
        unplanned = cache(lambda state: state.on(NO_PLAN))

        def moves(state: State) -> dict[Stage, dict[State, float]]:
            found = {}
            for stage in choices(state):
                chances = self._steps_of(stage).step(state.on(stage))
                found[stage] = by(chances, unplanned)
            return found

        idle = self._steps_of(NO_PLAN)
        start = idle.sandbox.starting_state(self.game, self.teachers)
        return Map.towards(goal, unplanned(start), moves, idle.takes)

    def _without_a_place(self) -> set[str]:
        """Those whose places are all held by others in this week."""
        game = self.game
        own = pair(self.student.id, self.skill.id)
        holders = Holders(game)
        full = set()
        for id in self.teachers + self.sources:
            others = [plan for plan in holders.of(id, game.week) if plan.id != own]
            if len(others) >= places(game, game.means(id)):
                full.add(id)
        return full

    def _steps_of(self, stage: Stage) -> PlanSteps:
        if stage not in self._steps:
            sandbox = Sandbox(self.game, self.student, self.skill, stage)
            self._steps[stage] = PlanSteps(sandbox, self._effort)
        return self._steps[stage]

    def _able(self, state: State) -> list[str]:
        game = self.game
        pool = state.pool(self.student.id, self.skill.id)
        able = []
        for id in self.teachers:
            if not running_plans.teacher_problem(game, game.characters[id], pool):
                able.append(id)
        return able

    def _stages(self, teachers: list[str], sources: list[str]) -> list[Stage]:
        stages = [Stage(teacher) for teacher in teachers]
        if ruleset_of(self.game).studies_beside_lessons:
            for source in sources:
                stages += [Stage(teacher, source) for teacher in teachers]
        return stages + [Stage(source=source) for source in sources]

    def every_choice(self, state: State) -> list[Stage]:
        return self._stages(self._able(state), self.sources)

    def shortlist(self, state: State) -> list[Stage]:
        """The most promising teacher and source at this level, apart and together."""

        def promise(stage: Stage) -> tuple[float, bool]:
            pace = self._steps_of(stage).attempt(state.on(stage)).pace
            has_a_place = self.full.isdisjoint((stage.teacher, stage.source))
            return round(pace, 9), has_a_place

        if state.level not in self._shortlists:
            teachers = self._able(state)
            teachers.sort(key=lambda id: promise(Stage(teacher=id)), reverse=True)
            sources = list(self.sources)
            sources.sort(key=lambda id: promise(Stage(source=id)), reverse=True)
            self._shortlists[state.level] = self._stages(teachers[:1], sources[:1])
        return self._shortlists[state.level]

    def drop_the_outclassed(self) -> None:
        """Keep only the teachers and sources that no other matches in every way.

        This supposes that a higher number on a teacher's sheet does no harm, and nor
        does a wider or plainer source.
        """
        self.teachers = _unsurpassed(self.teachers, self._teachers_merits)
        self.sources = _unsurpassed(self.sources, self._sources_merits)

    def _teachers_merits(self, id: str) -> Merits:
        game = self.game
        merits = [game.pool(id, self.skill.id).level]
        if teaching := game.teaching_skill():
            merits.append(game.pool(id, teaching.id).level)
        merits.append(game.characters[id].attributes.get(self.skill.attribute, 0))
        return *merits, id not in self.full

    def _sources_merits(self, id: str) -> Merits:
        book = self.game.sources[id]
        return -book.obscurity, book.max_level, -book.min_level, id not in self.full


def _unsurpassed(ids: list[str], merits_of: Callable[[str], Merits]) -> list[str]:
    kept: dict[str, Merits] = {}
    for id in sorted(ids, key=merits_of, reverse=True):
        merits = merits_of(id)
        if not any(_matches(other, merits) for other in kept.values()):
            kept[id] = merits
        if len(kept) == MOST_UNSURPASSED:
            break
    return list(kept)


def _matches(ours: Merits, theirs: Merits) -> bool:
    return all(map(ge, ours, theirs))
