"""The odds of the rolls that close a scenario."""

from dataclasses import dataclass
from typing import Any

from rules.actions import ClosingDice
from rules.game import Game
from rules.odds.branching import every_way
from rules.odds.chances import chance_that
from rules.scene import Scene
from rules.sheets import Character, Skill


def close_scenario(scene: Scene, character: Character, clutch: int = 0, owed: dict[str, Any] | None = None) -> None:
    """One character's part of End scenario. `owed` is a roll left over from an earlier one."""
    game = scene.game
    if owed := owed or game.rules.set_aside(scene, character):
        declared = [ClosingDice(character=character.name, clutch=clutch)] if clutch else []
        game.rules.close(scene, game.characters[character.id], owed, declared)


@dataclass
class Closing:
    """Each roll is played in a game of its own, so that sixty marks are sixty small questions."""

    game: Game

    def advances(self, character: Character, clutch: int = 0, owed: dict[str, Any] | None = None) -> float:
        """The chance that the character's own roll succeeds, such as Chimera's Advancement Roll."""

        def play(scene: Scene) -> bool:
            close_scenario(scene, character, clutch, owed)
            return any(entry.outcome in self.game.rules.successes for entry in scene.entries)

        alone = Game(self.game.ruleset, [self.game.calendar, character])
        return chance_that(every_way(alone, play).keeping(bool), bool)

    def rises(self, character: Character, skill: Skill) -> float:
        """The chance that a mark on this skill raises it, if it is tested."""
        pool = self.game.pool(character.id, skill.id).but(marked=True)

        def play(scene: Scene) -> bool:
            close_scenario(scene, character)
            return scene.game.pool(character.id, skill.id).level > pool.level

        alone = Game(self.game.ruleset, [self.game.calendar, character, skill, pool])
        return chance_that(every_way(alone, play).chances, bool)
