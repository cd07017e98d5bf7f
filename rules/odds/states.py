"""Where one student stands with one skill, in a form that recurs from week to week."""

from collections.abc import Mapping
from typing import NamedTuple

from rules.engine.describe_downtime import plan_in_words
from rules.state.game import Game
from rules.state.records import Plan, Pool

Tallies = tuple[tuple[str, int], ...]


class Stage(NamedTuple):
    """What is left of a plan."""

    teacher: str = ""
    source: str = ""
    until: int | None = None
    then_teacher: str = ""
    then_source: str = ""

    @classmethod
    def of(cls, plan: Plan | None) -> "Stage":
        if plan is None:
            return NO_PLAN
        return cls(
            plan.teacher, plan.source, plan.until, plan.then_teacher, plan.then_source
        )

    def in_words(self, game: Game) -> str:
        """Empty if nothing is left."""
        return plan_in_words(game, Plan("", "", *self))

    @property
    def teachers(self) -> list[str]:
        return _distinct(self.teacher, self.then_teacher)

    @property
    def sources(self) -> list[str]:
        return _distinct(self.source, self.then_source)


NO_PLAN = Stage()


class State(NamedTuple):
    """All that one week hands to the next.

    Weeks are renumbered so that states recur. The present cycle of the rules comes
    first, and the second stands for every later one.
    """

    level: int
    xp: int
    tallies: Tallies
    students_tallies: Tallies
    week: int
    stage: Stage
    # Whatever is linked to them, in the order of the sandbox's lists.
    threads: tuple["State", ...] = ()
    purses: tuple[int, ...] = ()
    progress: tuple[int, ...] = ()
    # Where it is in the timetable.
    beat: int = 0

    @classmethod
    def of(cls, game: Game, student: str, skill: str, shift: int) -> "State":
        """`shift` is the number of weeks by which the calendar is put back."""
        pool = game.pool(student, skill)
        since = cycle_began(game)
        tallies = still_counting(pool.tallies, since, shift)
        own = still_counting(game.characters[student].tallies, since, shift)
        stage = Stage.of(game.plan(student, skill))
        return cls(pool.level, pool.xp, tallies, own, game.week - shift, stage)

    def pool(self, student: str, skill: str) -> Pool:
        return Pool(student, skill, self.level, self.xp, dict(self.tallies))

    def is_behind(self, other: "State") -> bool:
        return (self.level, self.xp) < (other.level, other.xp)

    def on(self, stage: Stage) -> "State":
        # Several times quicker than `_replace`, and a route asks for thousands.
        return State(*self[:5], stage, *self[6:])

    def at(self, beat: int, purses: tuple[int, ...]) -> "State":
        return State(*self[:7], purses, self.progress, beat)


def still_counting(tallies: Mapping[str, int], since: int, shift: int) -> Tallies:
    """The tallies dated `since` or later, with their dates moved back by `shift`.

    A tally's date is its own value if its name ends in "_week", or else the value of
    its partner with that ending. One with no date always counts.
    """
    if not tallies:
        return ()
    kept = []
    for name, value in tallies.items():
        date = tallies.get(name.removesuffix("_week") + "_week", since)
        if date < since:
            continue
        if name.endswith("_week"):
            value -= shift
        kept.append((name, value))
    return tuple(sorted(kept))


def cycle_began(game: Game) -> int:
    return game.week - (game.week - 1) % game.rules.cycle


def _distinct(first: str, second: str) -> list[str]:
    return [id for id in dict.fromkeys((first, second)) if id]
