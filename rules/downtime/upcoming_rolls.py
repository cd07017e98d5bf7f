"""What the table is about to roll, found by playing it through and taking it back."""

from functools import lru_cache
from itertools import product
from random import Random
from typing import Any, NamedTuple

from rules.basics.dice import Label, Roll, Throw
from rules.basics.recording_dice import RecordingDice
from rules.basics.wording import key
from rules.checks.secret import release_quietly
from rules.downtime.tick import pass_week
from rules.engine.context import ActionContext
from rules.engine.entries import Entry
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game
from rules.state.records import Character, Skill


class LoadedDice(RecordingDice):
    """Always the lowest face, or always the highest, but for faces that were typed with a held check."""

    def __init__(self, *, high: bool) -> None:
        super().__init__(Random())
        self.high = high
        self.asked: dict[Label, Roll] = {}

    def throw(self, label: Label, roll: Roll) -> Throw:
        self.asked.setdefault(label, roll)
        self.give(
            label,
            roll.sides if self.high else [1] * len(roll.sides),
            largest=max(roll.sides),
            field="",
        )
        return super().throw(label, roll)


class WeeksRoll(NamedTuple):
    student: Character
    skill: Skill
    purpose: str
    # The teacher's or the source's name, and whether a lesson is tried before this roll.
    means: str
    second_chance: bool
    roll: Roll
    # The totals of the dice that succeed, from the lowest to the highest. Empty if none does.
    succeeds_on: list[int]


class ComingWeek(NamedTuple):
    rolls: list[WeeksRoll]
    # What happens to each plan that calls for no dice, in the rules' own words.
    without_dice: list[Entry]


def coming_week(game: Game) -> ComingWeek:
    """Every lesson and study roll that the week can call for, whether the dice go well or badly."""
    asked: dict[Label, Roll] = {}
    means: dict[Label, str] = {}
    for high in (False, True):
        savepoint, dice = game.savepoint(), LoadedDice(high=high)
        context = ActionContext(game, dice)
        release_quietly(context)
        context.entries.clear()
        pass_week(context)
        game.rewind(savepoint)
        asked |= dice.asked
        means |= {
            Label(each.week, key(each.who), key(each.subject), each.kind): each.means
            for each in context.entries
        }
    rolls = []
    for label, roll in sorted(asked.items()):
        student, skill = (
            game.named(Character, label.character),
            game.named(Skill, label.skill),
        )
        if student and skill:
            second_chance = (
                label.purpose == "study" and label._replace(purpose="lesson") in asked
            )
            rolls.append(
                WeeksRoll(
                    student,
                    skill,
                    label.purpose,
                    means[label],
                    second_chance,
                    roll,
                    _successes(roll),
                )
            )
    rolling = {(each.student.id, each.skill.id) for each in rolls}
    planned = (
        entry for entry in context.entries if game.plan(entry.character, entry.skill)
    )
    return ComingWeek(
        rolls,
        [entry for entry in planned if (entry.character, entry.skill) not in rolling],
    )


@lru_cache(maxsize=1024)
def _successes(roll: Roll) -> list[int]:
    throws = product(*(range(1, die + 1) for die in roll.sides))
    return sorted(
        {sum(faces) for faces in throws if roll.succeeds(roll.outcome(faces))}
    )


def owed_at_the_end(game: Game) -> dict[str, dict[str, Any]]:
    """By character, what each would roll for if the scenario ended now. Held learning is left applied to `game`."""
    context = ActionContext(game, LoadedDice(high=False))
    release_quietly(context)
    savepoint = game.savepoint()
    owed = {
        character.id: ruleset_of(game).set_aside(context, character)
        for character in game.party()
    }
    game.rewind(savepoint)
    return {id: rolls for id, rolls in owed.items() if rolls is not None}
