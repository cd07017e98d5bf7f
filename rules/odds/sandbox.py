"""A game that holds one student, one skill and one plan, in which the real `pass_week` is played."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from rules.downtime import running_plans, tick
from rules.engine.actions import Decide
from rules.engine.context import ActionContext
from rules.odds.branching import BranchingDice
from rules.odds.states import NO_PLAN, Stage, State, cycle_began, still_counting
from rules.state.game import Game
from rules.state.records import (
    Calendar,
    Character,
    ChosenOptions,
    Plan,
    Pool,
    Record,
    Skill,
)


class Sandbox:
    """All that a week can read. Equal only if all of it is, so a remembered week is never stale or another's secret."""

    def __init__(
        self, game: Game, student: Character, skill: Skill, stage: Stage
    ) -> None:
        self.student, self.skill, self.rules = (
            replace(student, notes="", tallies={}),
            skill,
            game.rules,
        )
        self._records = [
            Calendar(1),
            ChosenOptions(game.options),
            self.student,
            *_surroundings(game, skill, stage),
        ]
        self._key = game.rules.original, str(self._records)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sandbox) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @cached_property
    def game(self) -> Game:
        return Game(self.rules, self._records)

    def pool(self, state: State) -> Pool:
        return state.pool(self.student.id, self.skill.id)

    @contextmanager
    def in_state(self, state: State, *, bank_ahead: bool = False) -> Iterator[Game]:
        game, savepoint = self.game, self.game.savepoint()
        banked, pool = (
            self.rules.bank_ahead(self.pool(state))
            if bank_ahead
            else (0, self.pool(state))
        )
        game.put(Calendar(state.week + banked))
        game.put(pool)
        game.put(Plan(self.student.id, self.skill.id, *state.stage))
        if state.students_tallies:
            game.put(self.student.but(**dict(state.students_tallies)))
        try:
            yield game
        finally:
            game.rewind(savepoint)

    def pass_week(self, context: ActionContext) -> State:
        game, cycle = context.game, self.rules.cycle
        tick.pass_week(context)
        if game.pending:
            _rule_ties(context, self.student.id, self.skill.id)
        return State.of(
            game, self.student.id, self.skill.id, max(0, cycle_began(game) - 1 - cycle)
        )

    def reviewed(self, state: State) -> State:
        """Without whatever a week would let go of before it began."""
        if state.stage == NO_PLAN:
            return state
        with self.in_state(state) as game:
            id = self.pool(state).id
            running_plans.review(ActionContext(game, BranchingDice()), game.plans[id])
            return state.on(Stage.of(game.plans.get(id)))


def set_out(
    game: Game, student: Character, skill: Skill, stage: Stage
) -> tuple[Sandbox, State]:
    sandbox = Sandbox(game, student, skill, stage)
    return sandbox, sandbox.reviewed(
        starting_state(game, student, skill, stage.teachers).on(stage)
    )


def starting_state(
    game: Game, student: Character, skill: Skill, teachers: Iterable[str]
) -> State:
    since, savepoint = cycle_began(game), game.savepoint()
    unlike_later_cycles = any(
        still_counting(game.characters[id].tallies, since, 0) for id in teachers
    )
    if game.rules.has_teachers:
        _rule_ties(ActionContext(game, BranchingDice()), student.id, skill.id)
    state = State.of(
        game,
        student.id,
        skill.id,
        since - 1 - (0 if unlike_later_cycles else game.rules.cycle),
    )
    game.rewind(savepoint)
    return state


def _rule_ties(context: ActionContext, student: str, skill: str) -> None:
    """A tie that waits for the GM counts as a success."""
    for question in list(context.game.pending.values()):
        if question.blocks and (question.character, question.skill) == (student, skill):
            tick.decide(context, Decide(pending=question.id, choice="succeed"))


def _surroundings(game: Game, skill: Skill, stage: Stage) -> Iterator[Record]:
    since = cycle_began(game)
    skills = {each.id: each for each in (skill, game.teaching_skill()) if each}
    yield from skills.values()
    for id in stage.teachers:
        teacher = game.characters[id]
        # As NPCs, teachers stay as they are now.
        yield replace(
            teacher,
            npc=True,
            notes="",
            tallies=dict(still_counting(teacher.tallies, since, since - 1)),
        )
        yield from (Pool(id, each, game.pool(id, each).level) for each in skills)
    yield from (replace(game.sources[id], notes="") for id in stage.sources)
