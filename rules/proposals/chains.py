"""Where one week of a task can leave a goal, found by playing the real rules."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, Protocol

from rules.basics.refusals import Refusal
from rules.downtime.projects import weeks_work
from rules.engine.context import ActionContext
from rules.odds.branching import Endings, every_way
from rules.odds.chances import Effort, by
from rules.odds.sandbox import Sandbox
from rules.odds.states import NO_PLAN, Stage, State
from rules.proposals.goals import Goal
from rules.state.game import Game
from rules.state.records import Record, Task

IDLE = Task()


class Chain(Protocol):
    @property
    def start(self) -> Hashable: ...

    # Whether a week has been seen to lose a level.
    can_fall: bool

    def step(self, state: Any, task: Task) -> Mapping[Any, float]:
        """Return the chance of each state after one week of the task."""

    def still_to_go(self, state: Any) -> float:
        """Return roughly what share of the way is left. It is 0 only at the goal."""


def chain_for(game: Game, goal: Goal, tasks: list[Task], effort: Effort) -> Chain:
    if goal.project:
        return ProjectChain(game, goal, effort)
    return SkillChain(game, goal, tasks, effort)


class SkillChain:
    def __init__(
        self, game: Game, goal: Goal, tasks: list[Task], effort: Effort
    ) -> None:
        self.goal = goal
        self.effort = effort
        self.can_fall = False
        game = _only_these_lessons(game, goal, tasks)
        student = game.characters[goal.character]
        skill = game.skills[goal.skill]
        self._sandboxes = {}
        for task in (IDLE, *tasks):
            self._sandboxes[task] = Sandbox(game, student, skill, _stage_of(task))
        teachers = [task.teacher for task in tasks if task.teacher]
        self.start = self._sandboxes[IDLE].starting_state(game, teachers)

    def step(self, state: State, task: Task) -> dict[State, float]:
        endings = _one_week(self._sandboxes[task], state.on(_stage_of(task)))
        self.effort.spend(endings.paths)
        if any(after.level < state.level for after in endings.chances):
            self.can_fall = True
        return endings.chances

    def still_to_go(self, state: State) -> float:
        if state.level >= self.goal.level:
            return 0.0
        # However much XP there is, it counts for less than a level.
        levels = self.goal.level - state.level - state.xp / (state.xp + 1)
        return levels / max(1, self.goal.level - self.start.level)


class ProjectChain:
    """A state is the project's progress."""

    can_fall = False

    def __init__(self, game: Game, goal: Goal, effort: Effort) -> None:
        self.project = game.projects[goal.project]
        self.start = self.project.progress
        endings = every_way(game, self._points)
        effort.spend(endings.paths)
        self._chances = endings.chances

    def _points(self, context: ActionContext) -> int:
        try:
            return weeks_work(context, self.project).points
        except Refusal:
            return 0

    def step(self, state: int, task: Task) -> dict[int, float]:
        if task == IDLE:
            return {state: 1.0}
        return by(self._chances, lambda points: state + points)

    def still_to_go(self, state: int) -> float:
        return max(0, self.project.needed - state) / self.project.needed


def _stage_of(task: Task) -> Stage:
    return Stage(task.teacher, task.source)


@lru_cache(maxsize=32_000)
def _one_week(sandbox: Sandbox, state: State) -> Endings[State]:
    def play(context: ActionContext) -> State:
        return sandbox.pass_week(context).on(NO_PLAN)

    with sandbox.in_state(state) as game:
        return every_way(game, play)


def _only_these_lessons(game: Game, goal: Goal, tasks: list[Task]) -> Game:
    """Return a game with no plans and no fees, since the `Room` answers for those."""
    records: list[Record] = [game.skills[goal.skill]]
    skills = [goal.skill]
    if teaching := game.teaching_skill():
        records.append(teaching)
        skills.append(teaching.id)
    for id in (goal.character, *(task.teacher for task in tasks if task.teacher)):
        character = game.characters[id]
        records.append(replace(character, fee=0, fee_counter="", counters={}))
        records += [game.pool(id, skill) for skill in skills]
    for task in tasks:
        if task.source:
            records.append(replace(game.sources[task.source], fee=0, fee_counter=""))
    for question in game.pending.values():
        own = (question.character, question.skill) == (goal.character, goal.skill)
        if own and question.blocks:
            records.append(question)
    return game.with_only(records)
