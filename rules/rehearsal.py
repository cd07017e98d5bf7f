"""What the table is about to roll, found by playing it through and taking it back."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from random import Random
from typing import Any, NamedTuple

from rules.dice import Label, Roll, TableDice, Throw
from rules.downtime import pass_week
from rules.game import Game
from rules.held import release_quietly
from rules.scene import Scene
from rules.sheets import Character, Skill


class LoadedDice(TableDice):
    """Always the lowest face, or always the highest, but for faces that were typed with a held check."""

    def __init__(self, *, high: bool) -> None:
        super().__init__(Random())
        self.high = high
        self.asked: dict[Label, Roll] = {}

    def throw(self, label: Label, roll: Roll) -> Throw:
        self.asked.setdefault(label, roll)
        self.give(label, roll.sides if self.high else [1] * len(roll.sides), largest=max(roll.sides), field="")
        return super().throw(label, roll)


class WeeksRoll(NamedTuple):
    student: Character
    skill: Skill
    purpose: str
    sides: Sequence[int]
    # The totals of the dice that succeed, from the lowest to the highest. Empty if none does.
    succeeds_on: list[int]


def rolls_this_week(game: Game) -> list[WeeksRoll]:
    """Every lesson and study roll that the week can call for, whether the dice go well or badly."""
    asked: dict[Label, Roll] = {}
    for high in (False, True):
        mark, dice = game.mark(), LoadedDice(high=high)
        scene = Scene(game, dice)
        release_quietly(scene)
        pass_week(scene)
        game.rewind(mark)
        asked |= dice.asked
    found = (
        (game.named(Character, label.character), game.named(Skill, label.skill), label.purpose, roll)
        for label, roll in sorted(asked.items())
    )
    return [
        WeeksRoll(student, skill, purpose, roll.sides, _successes(roll))
        for student, skill, purpose, roll in found
        if student and skill
    ]


@lru_cache(maxsize=1024)
def _successes(roll: Roll) -> list[int]:
    throws = product(*(range(1, die + 1) for die in roll.sides))
    return sorted({sum(faces) for faces in throws if roll.outcome(faces) == "success"})


def owed_at_the_end(game: Game) -> dict[str, dict[str, Any]]:
    """By character, what each would roll for if the scenario ended now. Held learning is left applied to `game`."""
    scene = Scene(game, LoadedDice(high=False))
    release_quietly(scene)
    mark = game.mark()
    owed = {character.id: game.rules.set_aside(scene, character) for character in game.party()}
    game.rewind(mark)
    return {id: rolls for id, rolls in owed.items() if rolls is not None}
