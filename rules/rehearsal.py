"""What the table is about to roll, found by playing it through and taking it back."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rules.dice import Dice, Label, Roll, Throw
from rules.downtime import pass_week
from rules.game import Game
from rules.held import release_quietly
from rules.scene import Scene
from rules.sheets import Character, Skill


class LoadedDice(Dice):
    """Always the lowest face, or always the highest."""

    def __init__(self, *, high: bool) -> None:
        self.high = high
        self.asked: dict[Label, Sequence[int]] = {}

    def throw(self, label: Label, roll: Roll) -> Throw:
        self.asked.setdefault(label, roll.sides)
        faces = roll.sides if self.high else [1] * len(roll.sides)
        return Throw(tuple(zip(roll.sides, faces, strict=True)), roll.outcome(faces))


class WeeksRoll(NamedTuple):
    student: Character
    skill: Skill
    purpose: str
    sides: Sequence[int]


def rolls_this_week(game: Game) -> list[WeeksRoll]:
    """Every lesson and study roll that the week can call for, whether the dice go well or badly."""
    asked: dict[Label, Sequence[int]] = {}
    for high in (False, True):
        mark, dice = game.mark(), LoadedDice(high=high)
        scene = Scene(game, dice)
        release_quietly(scene)
        pass_week(scene)
        game.rewind(mark)
        asked |= dice.asked
    found = (
        (game.named(Character, label.character), game.named(Skill, label.skill), label.purpose, sides)
        for label, sides in sorted(asked.items())
    )
    return [WeeksRoll(student, skill, purpose, sides) for student, skill, purpose, sides in found if student and skill]


def owed_at_the_end(game: Game) -> dict[str, dict[str, Any]]:
    """By character, what each would roll for if the scenario ended now, held learning included."""
    mark, scene = game.mark(), Scene(game, LoadedDice(high=False))
    release_quietly(scene)
    owed = {character.id: game.rules.set_aside(scene, character) for character in game.party()}
    game.rewind(mark)
    return {id: rolls for id, rolls in owed.items() if rolls is not None}
