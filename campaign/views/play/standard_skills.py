"""The skills that a game comes with, whether or not its campaign has used them yet."""

from typing import NamedTuple

from rules.basics.wording import alphabetical
from rules.state.game import Game, by_name
from rules.state.records import Character, Skill


class Untrained(NamedTuple):
    skill: Skill
    level: int


def untrained(game: Game, character: Character | None = None) -> list[Untrained]:
    """Return the standard skills that are not on a sheet, each with its base level.

    One that the campaign has used is as the campaign has it.
    """
    listed = game.sheet(character.id) if character else {}
    lines = []
    for standard in by_name(game.rules.standard_skills):
        skill = game.named(Skill, standard.name) or standard
        if not skill.retired and skill.id not in listed:
            lines.append(Untrained(skill, game.rules.base_level(character, skill)))
    return lines


def unused_names(game: Game) -> list[str]:
    """Return the names of the standard skills that the campaign does not have."""
    standard = by_name(game.rules.standard_skills)
    return [skill.name for skill in standard if not game.named(Skill, skill.name)]


def names_for_a_sheet(game: Game) -> list[str]:
    """Return the names that a sheet's form suggests for a skill."""
    in_use = [skill.name for skill in game.skills.values() if not skill.retired]
    return sorted(in_use + unused_names(game), key=alphabetical)
