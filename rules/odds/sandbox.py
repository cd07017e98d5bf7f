"""A small game for one student's plan, in which the real `pass_week` is played."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, lru_cache

from rules.downtime import running_plans, tick, week
from rules.engine.actions import Decide
from rules.engine.context import ActionContext
from rules.odds.branching import BranchingDice
from rules.odds.links import Links, Thread, in_a_usual_week
from rules.odds.sandbox_records import records_for
from rules.odds.states import NO_PLAN, Stage, State, cycle_began, still_counting
from rules.odds.timetable import Duty
from rules.state.game import Game
from rules.state.records import Booking, Calendar, Character, Plan, Pool, Skill


class Sandbox:
    """Holds all that the student's week can read.

    Two are equal only if all of it is, so a remembered week is never stale, and never
    somebody else's secret.

    `links` say what else is played. Without them the plan runs every week and is always
    paid for, and any classmates stay as they are.
    """

    def __init__(
        self,
        game: Game,
        student: Character,
        skill: Skill,
        stage: Stage,
        links: Links | None = None,
    ) -> None:
        if links is None:
            own = Plan(student.id, skill.id, *stage)
            links = in_a_usual_week(game, own, follow_class=False)
        self.student = student
        self.skill = skill
        self.rules = game.rules
        self.threads = links.threads
        self.purses = links.purses
        self.projects = [project.id for project in links.projects]
        # Whether anything but the student's one skill can change.
        self.is_linked = bool(self.threads[1:] or self.purses or self.projects)
        self._between_turns = {plan.id: _waiting(links, plan) for plan in links.sharing}
        self._records = records_for(game, links)
        held = self.threads, self.purses, self._between_turns, self._records
        self._key = game.rules.original, str(held)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sandbox) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @cached_property
    def game(self) -> Game:
        return Game(self.rules, self._records)

    def pool(self, state: State) -> Pool:
        return state.pool(self.student.id, self.skill.id)

    def banked_ahead(self, state: State) -> tuple[int, Pool]:
        """The usual weeks that can be skipped as they only bank time, and the pool."""
        if self.is_linked:
            return 0, self.pool(state)
        return self.rules.bank_ahead(self.pool(state))

    @contextmanager
    def in_state(self, state: State, *, bank_ahead: bool = False) -> Iterator[Game]:
        game = self.game
        savepoint = game.savepoint()
        banked, pool = 0, self.pool(state)
        if bank_ahead:
            banked, pool = self.banked_ahead(state)
        game.put(Calendar(state.week + banked))
        _put_in(game, pool, state)
        if self.is_linked:
            self._put_the_rest_in(game, state)
        try:
            yield game
        finally:
            game.rewind(savepoint)

    def _put_the_rest_in(self, game: Game, state: State) -> None:
        for thread, its_state in zip(self.threads[1:], state.threads, strict=True):
            _put_in(game, its_state.pool(thread.character, thread.skill), its_state)
        for purse, value in zip(self.purses, state.purses, strict=True):
            owner = game.characters[purse.character]
            game.put(replace(owner, counters=owner.counters | {purse.counter: value}))
        for id, progress in zip(self.projects, state.progress, strict=True):
            game.put(replace(game.projects[id], progress=progress))

    def take_up(self, game: Game, duty: Duty | None) -> None:
        """Make the sandbox's present week one with this duty."""
        for booking in list(game.bookings.values()):
            game.drop(booking)
        if duty is None:
            return
        for id, tasks, away in duty.booked:
            work = [task.stored() for task in tasks]
            game.put(Booking(id, id, [game.week], work, away))
        for id, waiting in self._between_turns.items():
            if plan := game.plans.get(id):
                next_turn = game.week + (id in duty.resting)
                game.put(replace(plan, turns=2, turn=next_turn % 2, waiting=waiting))

    def state_in(self, game: Game, shift: int) -> State:
        """Where the student, and all that is linked to them, stand in this game."""
        state = State.of(game, self.student.id, self.skill.id, shift)
        if not self.is_linked:
            return state
        threads = []
        for thread in self.threads[1:]:
            threads.append(State.of(game, thread.character, thread.skill, shift))
        purses = []
        for purse in self.purses:
            counters = game.characters[purse.character].counters
            purses.append(counters.get(purse.counter, 0))
        progress = [game.projects[id].progress for id in self.projects]
        return state._replace(
            threads=tuple(threads), purses=tuple(purses), progress=tuple(progress)
        )

    def pass_week(self, context: ActionContext) -> State:
        game = context.game
        week.pass_week(context)
        if game.pending:
            self._rule_ties(context)
        shift = max(0, cycle_began(game) - 1 - self.rules.cycle)
        return self.state_in(game, shift)

    def starting_state(self, game: Game, teachers: Iterable[str]) -> State:
        """Where the student stands in the real game, with the weeks renumbered."""
        since = cycle_began(game)
        shift = since - 1 - game.rules.cycle
        if any(
            still_counting(game.characters[id].tallies, since, 0) for id in teachers
        ):
            # What a teacher has done in this cycle sets it apart from later ones.
            shift = since - 1
        savepoint = game.savepoint()
        if game.rules.has_teachers:
            self._rule_ties(ActionContext(game, BranchingDice()))
        state = self.state_in(game, shift)
        game.rewind(savepoint)
        return state

    def reviewed(self, state: State) -> State:
        """The state without whatever a week would let go of before it began."""
        if state.stage == NO_PLAN:
            return state
        return _reviewed(self, state)

    def _rule_ties(self, context: ActionContext) -> None:
        """A tie that waits for the GM counts as a success."""
        for question in list(context.game.pending.values()):
            played = Thread(question.character, question.skill) in self.threads
            if question.blocks and played:
                tick.decide(context, Decide(pending=question.id, choice="succeed"))


def set_out(
    game: Game, student: Character, skill: Skill, stage: Stage
) -> tuple[Sandbox, State]:
    """The sandbox and the first state for a plan that runs every week."""
    links = in_a_usual_week(game, Plan(student.id, skill.id, *stage), follow_class=True)
    sandbox = Sandbox(game, student, skill, stage, links)
    start = sandbox.starting_state(game, stage.teachers).on(stage)
    return sandbox, sandbox.reviewed(start)


@lru_cache(maxsize=512)
def _reviewed(sandbox: Sandbox, state: State) -> State:
    """Remembered, so that a forecast that is remembered needs no game set out."""
    with sandbox.in_state(state) as game:
        id = sandbox.pool(state).id
        running_plans.review(ActionContext(game, BranchingDice()), game.plans[id])
        return state.on(Stage.of(game.plans.get(id)))


def _waiting(links: Links, plan: Plan) -> dict[str, object]:
    if plan.tasks and links.covers(plan.character, plan.tasks[0]):
        return plan.waiting
    return {}


def _put_in(game: Game, pool: Pool, state: State) -> None:
    game.put(pool)
    plan = Plan(pool.character, pool.skill, *state.stage)
    if state.stage == NO_PLAN:
        game.drop(plan)
    else:
        game.put(plan)
    if state.students_tallies:
        student = game.characters[pool.character]
        game.put(student.but(**dict(state.students_tallies)))
