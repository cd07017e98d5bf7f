"""One student at one skill, a week at a time. Each week is the real `pass_week`, played in a game of its own."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from rules import downtime
from rules.actions import Decide
from rules.game import Game
from rules.odds.branching import BranchingDice, Ways, every_way
from rules.odds.chances import Effort, chance_that
from rules.scene import Scene
from rules.sheets import Calendar, Character, Plan, Pool, Record, Skill

Tallies = tuple[tuple[str, int], ...]
# In weeks: how far to look for a plan's next attempt, or for a teacher being outgrown.
LOOK_AHEAD = 104


class Stage(NamedTuple):
    """What is left of a plan."""

    teacher: str = ""
    source: str = ""
    until: int | None = None
    then_teacher: str = ""
    then_source: str = ""

    @classmethod
    def of(cls, plan: Plan | None) -> "Stage":
        return cls(plan.teacher, plan.source, plan.until, plan.then_teacher, plan.then_source) if plan else NO_PLAN

    @property
    def teachers(self) -> list[str]:
        return [id for id in dict.fromkeys((self.teacher, self.then_teacher)) if id]

    @property
    def sources(self) -> list[str]:
        return [id for id in dict.fromkeys((self.source, self.then_source)) if id]


NO_PLAN = Stage()


class State(NamedTuple):
    """All that one week hands to the next.

    Weeks are renumbered so that states recur: the present cycle of the rules comes first, and the second stands for
    every later one.
    """

    level: int
    xp: int
    tallies: Tallies
    students_tallies: Tallies
    week: int
    stage: Stage

    def is_behind(self, other: "State") -> bool:
        return (self.level, self.xp) < (other.level, other.xp)

    def on(self, stage: Stage) -> "State":
        return State(*self[:-1], stage)


class Attempt(NamedTuple):
    """A plan's next try at a gain: the week of the plan in which it comes, and its chance."""

    # None if it is further off than LOOK_AHEAD.
    week: int | None
    chance: float

    @property
    def pace(self) -> float:
        return self.chance / (self.week or 1)


def still_counting(tallies: Mapping[str, int], since: int, shift: int) -> Tallies:
    """Without those dated before `since`, whether in their own value or a "_week" partner's; dates are moved back."""
    if not tallies:
        return ()
    kept = (name for name in tallies if tallies.get(f"{name.removesuffix('_week')}_week", since) >= since)
    return tuple(sorted((name, tallies[name] - shift * name.endswith("_week")) for name in kept))


def _cycle_began(game: Game) -> int:
    return game.week - (game.week - 1) % game.rules.cycle


def _state(game: Game, student: str, skill: str, shift: int) -> State:
    pool, since = game.pool(student, skill), _cycle_began(game)
    tallies = still_counting(pool.tallies, since, shift)
    own = still_counting(game.characters[student].tallies, since, shift)
    return State(pool.level, pool.xp, tallies, own, game.week - shift, Stage.of(game.plan(student, skill)))


def starting_state(game: Game, student: Character, skill: Skill, teachers: Iterable[str]) -> State:
    since, mark = _cycle_began(game), game.mark()
    unlike_later_cycles = any(still_counting(game.characters[id].tallies, since, 0) for id in teachers)
    if game.rules.has_teachers:
        _rule_ties(Scene(game, BranchingDice()), student.id, skill.id)
    state = _state(game, student.id, skill.id, since - 1 - (0 if unlike_later_cycles else game.rules.cycle))
    game.rewind(mark)
    return state


def _rule_ties(scene: Scene, student: str, skill: str) -> None:
    """A tie that waits for the GM counts as a success."""
    for question in list(scene.game.pending.values()):
        if question.blocks and (question.character, question.skill) == (student, skill):
            downtime.decide(scene, Decide(pending=question.id, choice="succeed"))


class Setting:
    """All that a week can read. Equal only if all of it is, so a remembered week is never stale or another's secret."""

    def __init__(self, game: Game, student: Character, skill: Skill, stage: Stage) -> None:
        self.student, self.skill = replace(student, notes="", tallies={}), skill
        self._ruleset = game.ruleset
        self._records = [Calendar(1, game.calendar.options), self.student, *_surroundings(game, skill, stage)]
        self._key = f"{game.ruleset.name}{self._records}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Setting) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @cached_property
    def game(self) -> Game:
        return Game(self._ruleset, self._records)

    def pool(self, state: State) -> Pool:
        return Pool(self.student.id, self.skill.id, state.level, state.xp, dict(state.tallies))

    @contextmanager
    def in_state(self, state: State) -> Iterator[Game]:
        game, mark = self.game, self.game.mark()
        game.put(Calendar(state.week, game.calendar.options))
        game.put(self.pool(state))
        game.put(Plan(self.student.id, self.skill.id, *state.stage))
        if state.students_tallies:
            game.put(self.student.but(**dict(state.students_tallies)))
        try:
            yield game
        finally:
            game.rewind(mark)

    def pass_week(self, scene: Scene) -> State:
        game, cycle = scene.game, scene.game.rules.cycle
        downtime.pass_week(scene)
        _rule_ties(scene, self.student.id, self.skill.id)
        return _state(game, self.student.id, self.skill.id, cycle if game.week > 2 * cycle else 0)


class Course:
    """The weeks of a setting that one question has asked about."""

    def __init__(self, setting: Setting, effort: Effort | None = None) -> None:
        self.setting, self.effort = setting, effort or Effort()
        self._weeks: dict[State, Ways[State]] = {}

    def ways(self, state: State) -> Ways[State]:
        if (ways := self._weeks.get(state)) is None:
            ways = Ways({state: 1.0}, 1, False, 0) if state.stage == NO_PLAN else _week(self.setting, state)
            self.effort.spend(ways.paths)
            self._weeks[state] = ways
        return ways

    def week(self, state: State) -> dict[State, float]:
        return self.ways(state).chances

    def attempt(self, state: State) -> Attempt:
        """Passes over the weeks that only bank time or sit out."""
        for week in range(1, LOOK_AHEAD + 1):
            ways = self.ways(state)
            chance = chance_that(ways.chances, state.is_behind)
            if chance or ways.rolled or state.stage == NO_PLAN:
                return Attempt(week, chance)
            (state,) = ways.chances
        return Attempt(None, 0.0)


def set_out(game: Game, student: Character, skill: Skill, stage: Stage) -> tuple[Setting, State]:
    return Setting(game, student, skill, stage), starting_state(game, student, skill, stage.teachers).on(stage)


def _surroundings(game: Game, skill: Skill, stage: Stage) -> Iterator[Record]:
    since = _cycle_began(game)
    skills = {each.id: each for each in (skill, game.rules.teaching_skill_in(game)) if each}
    yield from skills.values()
    for id in stage.teachers:
        teacher = game.characters[id]
        # As NPCs, teachers stay as they are now.
        yield replace(teacher, npc=True, notes="", tallies=dict(still_counting(teacher.tallies, since, since - 1)))
        yield from (Pool(id, each, game.pool(id, each).level) for each in skills)
    yield from (replace(game.sources[id], notes="") for id in stage.sources)


@lru_cache(maxsize=16_000)
def _week(setting: Setting, state: State) -> Ways[State]:
    with setting.in_state(state) as game:
        return every_way(game, setting.pass_week)
