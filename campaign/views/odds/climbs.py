"""Levels through game time, read back from the history."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from campaign import selectors
from campaign.access import Table
from campaign.past import read_changes
from rules.entries import Entry
from rules.sheets import Character

# Entries that write a sheet down. A skill that first appears in one was brought along, not learned.
SETTING_UP = ("edit", "import")
# The tally that is a character's own level, where the rules have one, and the entries that can move it.
OWN_LEVEL, MOVE_OWN_LEVEL = "level", ("spend", "award", *SETTING_UP)


class Climb(NamedTuple):
    """A level at the end of each week in which it moved. Its first point is where it started."""

    points: dict[int, float]
    start: int
    now: int

    @property
    def gained(self) -> int:
        return self.now - self.start

    @property
    def moved(self) -> bool:
        return len(set(self.points.values())) > 1


def _climb(changes: list[Entry], now: int, since: int, this_week: int) -> Climb:
    start = (changes[0].level_before or 0) if changes else now
    if changes and not start and changes[0].kind in SETTING_UP:
        since, start, changes = changes[0].week - 1, changes[0].level_after or 0, changes[1:]
    moves = {entry.week: entry.level_after or 0 for entry in changes}
    return Climb(dict(sorted(({since: start} | moves | {this_week: now}).items())), start, now)


def in_skills(table: Table, characters: list[str], since: int, skill: str = "") -> dict[str, dict[str, Climb]]:
    """By character, then by skill."""
    game = table.game
    narrowed = {"character__in": characters, "week__gt": since} | ({"skill": skill} if skill else {})
    changes: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in selectors.changes_of_level(table, **narrowed):
        changes[entry.character, entry.skill].append(entry)
    return {
        who: {
            id: _climb(changes[who, id], pool.level, since, game.week)
            for id, pool in game.sheet(who).items()
            if skill in ("", id)
        }
        for who in characters
    }


def in_own_level(table: Table, characters: list[str], since: int) -> dict[str, Climb]:
    """Empty unless characters have a level, as in Chimera. Entries keep only skills' levels, so this reads actions."""
    game = table.game
    if all(tally.name != OWN_LEVEL for tally in game.rules.character_tallies):
        return {}
    told = selectors.standing_entries(table).filter(character__in=characters, skill="", kind__in=MOVE_OWN_LEVEL)
    actions = table.campaign.actions.filter(pk__in=told.filter(week__gt=since).values("action")).order_by("place")
    changes: dict[str, list[Entry]] = defaultdict(list)
    for week, stored in actions.values_list("week", "changes"):
        for kind, id, before, after in read_changes(stored):
            if kind == Character.table and before and after and "tallies" in after:
                was, now = (each["tallies"].get(OWN_LEVEL, 0) for each in (before, after))
                if was != now:
                    changes[id].append(Entry("", week, "", level_before=was, level_after=now))
    return {id: _climb(changes[id], game.characters[id][OWN_LEVEL], since, game.week) for id in characters}


def gained_in_all(climbs: Iterable[Climb], since: int, this_week: int) -> dict[int, float]:
    moves: dict[int, float] = defaultdict(float, {since: 0, this_week: 0})
    for each in climbs:
        before: float = each.start
        for week, level in each.points.items():
            moves[week] += level - before
            before = level
    total = 0.0
    return {week: (total := total + moves[week]) for week in sorted(moves)}
