"""The choices that a route has at each level, and fewer of them when there are too many to try."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache

from rules.downtime import running_plans
from rules.downtime.capacity import places
from rules.engine.ruleset import ruleset_of
from rules.odds.chances import Effort, by
from rules.odds.plan_steps import PlanSteps
from rules.odds.sandbox import Sandbox, starting_state
from rules.odds.solver import Map
from rules.odds.states import NO_PLAN, Stage, State
from rules.state.game import Game, by_name
from rules.state.records import Character, Skill


class Candidates:
    """The teachers and sources that might help one student with one skill."""

    def __init__(self, game: Game, student: Character, skill: Skill) -> None:
        self.game, self.student, self.skill = game, student, skill
        others = (each for each in game.characters.values() if each.id != student.id)
        self.teachers = [
            each.id for each in by_name(others) if skill.id in game.sheet(each.id)
        ]
        # Anybody who could teach a beginner, because a fumbled lesson can bring an outgrown teacher back into use.
        self.teachers = self._able(State(0, 0, (), (), 1, NO_PLAN))
        pool = game.pool(student.id, skill.id)
        on_subject = (
            each
            for each in game.sources.values()
            if not running_plans.source_problem(game, each, pool)
        )
        self.sources = [each.id for each in by_name(on_subject)]
        self.full = self._without_a_place()

    def map(
        self, goal: int, choices: Callable[[State], Iterable[Stage]], allowance: int
    ) -> Map:
        self._effort = Effort(allowance)
        self._courses: dict[Stage, PlanSteps] = {}
        self._shortlists: dict[int, list[Stage]] = {}
        start = starting_state(self.game, self.student, self.skill, self.teachers).on(
            NO_PLAN
        )

        def moves(state: State) -> dict[Stage, dict[State, float]]:
            return {
                stage: by(self._course(stage).step(state.on(stage)), unplanned)
                for stage in choices(state)
            }

        unplanned = cache(lambda state: state.on(NO_PLAN))
        return Map.towards(goal, start, moves, self._course(NO_PLAN).takes)

    def _without_a_place(self) -> set[str]:
        game, own = self.game, self.game.plan(self.student.id, self.skill.id)
        taken = Counter(
            id
            for plan in game.plans.values()
            if plan is not own
            for id in set(plan.means)
        )
        return {
            id
            for id in self.teachers + self.sources
            if taken[id] >= places(game, game.means(id))
        }

    def _course(self, stage: Stage) -> PlanSteps:
        if stage not in self._courses:
            self._courses[stage] = PlanSteps(
                Sandbox(self.game, self.student, self.skill, stage), self._effort
            )
        return self._courses[stage]

    def _able(self, state: State) -> list[str]:
        game, pool = self.game, state.pool(self.student.id, self.skill.id)
        return [
            id
            for id in self.teachers
            if not running_plans.teacher_problem(game, game.characters[id], pool)
        ]

    def _stages(self, teachers: list[str], sources: list[str]) -> list[Stage]:
        together = sources if ruleset_of(self.game).studies_beside_lessons else []
        lessons = [
            Stage(teacher, source) for source in ["", *together] for teacher in teachers
        ]
        return lessons + [Stage(source=source) for source in sources]

    def every_choice(self, state: State) -> list[Stage]:
        return self._stages(self._able(state), self.sources)

    def shortlist(self, state: State) -> list[Stage]:
        """At each level, the teacher and the source whose next attempt promises most, apart and together."""

        def promise(stage: Stage) -> tuple[float, bool]:
            pace = self._course(stage).attempt(state.on(stage)).pace
            return round(pace, 9), self.full.isdisjoint((stage.teacher, stage.source))

        if state.level not in self._shortlists:
            teachers = sorted(
                self._able(state),
                key=lambda id: promise(Stage(teacher=id)),
                reverse=True,
            )
            sources = sorted(
                self.sources, key=lambda id: promise(Stage(source=id)), reverse=True
            )
            self._shortlists[state.level] = self._stages(teachers[:1], sources[:1])
        return self._shortlists[state.level]

    def drop_the_outclassed(self) -> None:
        """Supposes only that a higher number on a teacher's sheet, or a wider and plainer source, does no harm."""
        game, skill, teaching = self.game, self.skill, self.game.teaching_skill()

        def teacher(id: str) -> tuple[int, ...]:
            levels = (
                game.pool(id, each.id).level for each in (skill, teaching) if each
            )
            return (
                *levels,
                game.characters[id].attributes.get(skill.attribute, 0),
                int(id not in self.full),
            )

        def source(id: str) -> tuple[int, ...]:
            book = game.sources[id]
            return (
                -book.obscurity,
                book.max_level,
                -book.min_level,
                int(id not in self.full),
            )

        self.teachers, self.sources = (
            _unsurpassed(self.teachers, teacher),
            _unsurpassed(self.sources, source),
        )


def _unsurpassed(
    ids: list[str], merits: Callable[[str], tuple[int, ...]], most: int = 150
) -> list[str]:
    kept: dict[str, tuple[int, ...]] = {}
    for id in sorted(ids, key=merits, reverse=True):
        own = merits(id)
        if len(kept) < most and not any(
            all(map(int.__ge__, other, own)) for other in kept.values()
        ):
            kept[id] = own
    return list(kept)
