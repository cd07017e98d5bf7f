"""A small game for one student's plan, in which the real `pass_week` is played."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from rules.downtime import running_plans, tick, week
from rules.engine.actions import Decide
from rules.engine.context import ActionContext
from rules.engine.ruleset import ruleset_of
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
    """Holds all that the student's week can read.

    Two are equal only if all of it is, so a remembered week is never stale, and never
    somebody else's secret.

    The plans that share a teacher are here too. With `follow_class` they are played,
    and a classmate who moves on leaves the class. Without it they stay as they are.
    """

    def __init__(
        self,
        game: Game,
        student: Character,
        skill: Skill,
        stage: Stage,
        *,
        follow_class: bool = False,
    ) -> None:
        self.student = replace(student, notes="", tallies={})
        self.skill = skill
        self.rules = game.rules
        self._records: list[Record] = [Calendar(1), ChosenOptions(game.options)]
        self._records += _surroundings(game, skill, stage)
        # The character and the skill of each other plan that is played.
        self.classmates: list[tuple[str, str]] = []
        if ruleset_of(game).classmates_matter:
            plans = _class_of(game, Plan(student.id, skill.id, *stage))
            self._add_class(game, plans, follow_class)
        self._records.append(self.student)
        self._key = game.rules.original, str(self._records)

    def _add_class(self, game: Game, plans: list[Plan], follow: bool) -> None:
        for plan in plans:
            skill = game.skills[plan.skill]
            self._records += _surroundings(game, skill, Stage.of(plan))
        # These come last, since a classmate may be one of the teachers above.
        for plan in plans:
            classmate = game.characters[plan.character]
            stays = classmate.npc or not follow
            self._records.append(replace(classmate, npc=stays, notes="", tallies={}))
            self._records += [plan, game.pool(plan.character, plan.skill)]
            if not stays:
                self.classmates.append((plan.character, plan.skill))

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
        """The weeks that can be skipped as they only bank time, and the pool then."""
        if self.classmates:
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
        for (who, skill), theirs in zip(self.classmates, state.classmates, strict=True):
            _put_in(game, theirs.pool(who, skill), theirs)
        try:
            yield game
        finally:
            game.rewind(savepoint)

    def state_in(self, game: Game, shift: int) -> State:
        """Where the student and their class stand in this game."""
        state = State.of(game, self.student.id, self.skill.id, shift)
        if not self.classmates:
            return state
        theirs = [State.of(game, who, skill, shift) for who, skill in self.classmates]
        return state._replace(classmates=tuple(theirs))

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
        with self.in_state(state) as game:
            id = self.pool(state).id
            running_plans.review(ActionContext(game, BranchingDice()), game.plans[id])
            return state.on(Stage.of(game.plans.get(id)))

    def _rule_ties(self, context: ActionContext) -> None:
        """A tie that waits for the GM counts as a success."""
        played = [(self.student.id, self.skill.id), *self.classmates]
        for question in list(context.game.pending.values()):
            if question.blocks and (question.character, question.skill) in played:
                tick.decide(context, Decide(pending=question.id, choice="succeed"))


def set_out(
    game: Game, student: Character, skill: Skill, stage: Stage
) -> tuple[Sandbox, State]:
    """The sandbox and the first state for following one plan."""
    sandbox = Sandbox(game, student, skill, stage, follow_class=True)
    start = sandbox.starting_state(game, stage.teachers).on(stage)
    return sandbox, sandbox.reviewed(start)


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


def _class_of(game: Game, own: Plan) -> list[Plan]:
    """The other plans that share a teacher with this one, or with one of those."""
    teachers = set(Stage.of(own).teachers)
    others = [plan for plan in game.plans.values() if plan.id != own.id]
    found: list[Plan] = []
    while joining := [plan for plan in others if teachers.intersection(plan.means)]:
        for plan in joining:
            others.remove(plan)
            teachers.update(Stage.of(plan).teachers)
        found += joining
    return running_plans.in_order(game, found)


def _surroundings(game: Game, skill: Skill, stage: Stage) -> Iterator[Record]:
    """The skills, teachers and sources that one plan needs."""
    skills = {skill.id: skill}
    if teaching := game.teaching_skill():
        skills[teaching.id] = teaching
    yield from skills.values()
    since = cycle_began(game)
    for id in stage.teachers:
        teacher = game.characters[id]
        tallies = dict(still_counting(teacher.tallies, since, since - 1))
        # As NPCs, teachers stay as they are now.
        yield replace(teacher, npc=True, notes="", tallies=tallies)
        for skill_id in skills:
            yield Pool(id, skill_id, game.pool(id, skill_id).level)
    for id in stage.sources:
        yield replace(game.sources[id], notes="")
