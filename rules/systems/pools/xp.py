"""The pool itself: how XP fills it, and how it empties into a level."""

from rules.basics import limits
from rules.state.game import Game
from rules.state.records import Pool


def at_the_cap(game: Game) -> str:
    return f"No XP: already gained this {game.words.week}."


def cost_of_leaving(level: int) -> int:
    return level + 1


def with_points(pool: Pool, points: int) -> Pool:
    """The pool with more XP.

    A point that would take it above the level empties it, and the level rises.
    """
    level = pool.level
    xp = pool.xp + points
    while xp >= cost_of_leaving(level):
        xp -= cost_of_leaving(level)
        level += 1
    return Pool(pool.character, pool.skill, level, xp, pool.tallies)


def earn(game: Game, pool: Pool) -> str:
    """Add one point, and say what came of it."""
    after = with_points(pool, 1)
    if after.level > limits.NUMBER:
        return f"No XP: level {limits.NUMBER:,} is the highest that can be kept."
    game.put(after)
    if after.level > pool.level:
        return f"+1 XP fills the pool: level {after.level}."
    cost = cost_of_leaving(after.level)
    return f"+1 XP: {after.xp} of {cost} towards level {after.level + 1}."


def gained_in(pool: Pool, week: int) -> int:
    """The XP from this week's checks.

    A plan's point needs no record, because the week ends with it.
    """
    if pool.tallies.get("gained_week") == week:
        return pool.tallies["gained"]
    return 0


def too_full(pool: Pool) -> str:
    """Why a pool that somebody typed cannot hold its XP, if it cannot."""
    if pool.xp > pool.level >= 0:
        return (
            "A pool holds no more XP than the level, "
            f"so {pool.xp} is too many at level {pool.level}."
        )
    return ""
