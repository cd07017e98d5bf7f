"""The odds of the rolls that close a scenario."""

from dataclasses import dataclass
from typing import Any

from rules.engine.context import ActionContext
from rules.engine.ruleset import ruleset_of
from rules.odds.branching import every_way
from rules.odds.chances import chance_that
from rules.state.game import Game
from rules.state.records import Character, Counter, Pool


def close_scenario(
    context: ActionContext,
    character: Character,
    owed: dict[str, Any] | None = None,
    **declared: Any,
) -> None:
    """One character's part of End scenario. `owed` is left from an earlier one."""
    game = context.game
    rules = ruleset_of(game)
    owed = owed or rules.set_aside(context, character)
    if not owed:
        return
    dice = []
    if declared:
        dice.append(rules.ClosingDice(character=character.name, **declared))
    rules.close(context, game.characters[character.id], owed, dice)


@dataclass
class Closing:
    """Each roll has a game of its own, so sixty marks are sixty small questions."""

    game: Game

    def advances(
        self, character: Character, owed: dict[str, Any] | None = None, **declared: Any
    ) -> float:
        """The chance that a roll for the character as a whole succeeds."""

        def play(context: ActionContext) -> bool:
            close_scenario(context, character, owed, **declared)
            outcomes = [entry.outcome for entry in context.entries]
            return not self.game.rules.successes.isdisjoint(outcomes)

        alone = self.game.with_only([character])
        return chance_that(every_way(alone, play).keeping(bool), bool)

    def rises(self, character: Character, pool: Pool) -> float:
        """The chance that the end of a scenario raises this skill, taken by itself."""
        skill = self.game.skills[pool.skill]

        def play(context: ActionContext) -> bool:
            close_scenario(context, character)
            return context.game.pool(character.id, skill.id).level > pool.level

        alone = self.game.with_only([character, skill, pool])
        return chance_that(every_way(alone, play).chances, bool)

    def recovers(
        self, character: Character, counter: Counter, owed: dict[str, Any]
    ) -> float:
        """The chance that the rolls in `owed` raise this counter."""

        def play(context: ActionContext) -> bool:
            close_scenario(context, character, owed)
            after = context.game.characters[character.id].counters[counter.id]
            return after > character.counters[counter.id]

        alone = self.game.with_only([character, counter])
        return chance_that(every_way(alone, play).chances, bool)
