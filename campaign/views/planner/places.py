"""The planner by teacher and source: who has each of them, week by week."""

from typing import NamedTuple

from rules.downtime.agenda import is_away
from rules.downtime.capacity import Holders, places
from rules.engine.describe_downtime import fee_in_words
from rules.state.game import Game, by_name
from rules.state.records import Character, Source


class Cell(NamedTuple):
    week: int
    # A name for each place that is held.
    holders: list[str]
    free: int
    away: bool


class Row(NamedTuple):
    means: Character | Source
    is_npc: bool
    places: int
    fee: str
    cells: list[Cell]


def teachers_and_sources(game: Game) -> list[Character | Source]:
    """Return the NPCs, anybody else who teaches, and the sources. Those in use lead."""
    in_use: set[str] = set()
    for plan in game.every_plan():
        in_use.update(plan.means)
    listed: list[Character | Source] = []
    for character in by_name(game.characters.values()):
        if character.active and (character.npc or character.id in in_use):
            listed.append(character)
    listed += [each for each in by_name(game.sources.values()) if not each.retired]
    return sorted(listed, key=lambda means: means.id not in in_use)


def rows_for(game: Game, listed: list[Character | Source], weeks: range) -> list[Row]:
    holders = Holders(game)
    rows = []
    for means in listed:
        room = places(game, means)
        cells = []
        for week in weeks:
            plans = holders.of(means.id, week)
            names = [game.characters[plan.character].name for plan in plans]
            free = max(0, room - len(names))
            cells.append(Cell(week, names, free, is_away(game, means.id, week)))
        is_npc = isinstance(means, Character) and means.npc
        rows.append(Row(means, is_npc, room, fee_in_words(game, means), cells))
    return rows
