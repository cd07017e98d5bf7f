"""Where one student stands with one skill, in a form that recurs from week to week."""

from collections.abc import Mapping
from typing import NamedTuple

from rules.engine.describe_changes import plan_in_words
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
        return (
            cls(
                plan.teacher,
                plan.source,
                plan.until,
                plan.then_teacher,
                plan.then_source,
            )
            if plan
            else NO_PLAN
        )

    def in_words(self, game: Game) -> str:
        """Empty if nothing is left."""
        return plan_in_words(game, Plan("", "", *self))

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

    @classmethod
    def of(cls, game: Game, student: str, skill: str, shift: int) -> "State":
        """`shift` is the number of weeks by which the calendar is put back."""
        pool, since = game.pool(student, skill), cycle_began(game)
        tallies = still_counting(pool.tallies, since, shift)
        own = still_counting(game.characters[student].tallies, since, shift)
        return cls(
            pool.level,
            pool.xp,
            tallies,
            own,
            game.week - shift,
            Stage.of(game.plan(student, skill)),
        )

    def pool(self, student: str, skill: str) -> Pool:
        return Pool(student, skill, self.level, self.xp, dict(self.tallies))

    def is_behind(self, other: "State") -> bool:
        return (self.level, self.xp) < (other.level, other.xp)

    def on(self, stage: Stage) -> "State":
        return State(*self[:-1], stage)


def still_counting(tallies: Mapping[str, int], since: int, shift: int) -> Tallies:
    """Without those dated before `since`, whether in their own value or a "_week" partner's; dates are moved back."""
    if not tallies:
        return ()
    kept = (
        name
        for name in tallies
        if tallies.get(f"{name.removesuffix('_week')}_week", since) >= since
    )
    return tuple(
        sorted((name, tallies[name] - shift * name.endswith("_week")) for name in kept)
    )


def cycle_began(game: Game) -> int:
    return game.week - (game.week - 1) % game.rules.cycle
