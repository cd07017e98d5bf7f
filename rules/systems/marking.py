"""Mark a skill by using it, then roll above its score to raise it.

KORE's Trial and Error and Mark and roll both work this way.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from rules.basics.dice import Between, Die, Label, Throw, Total
from rules.basics.fields import Id
from rules.basics.wording import key, signed, term
from rules.checks.resolve import remark
from rules.engine.actions import ClosingDice
from rules.engine.context import ActionContext
from rules.engine.ruleset import C, Ruleset
from rules.state.game import Game
from rules.state.pending import Facts
from rules.state.records import OWED, Character, Pool, Skill, Tally
from rules.state.sheet_rules import O

MARKED = Tally(
    "marked",
    "marked",
    tick=True,
    also_called=("mark", "marks", "tick", "ticked", "check", "checked"),
    nouns=("mark", "marks"),
)
# A sheet may come from a campaign with another turn.
OTHER_TURNS = ("days banked", "months banked", "seasons banked", "years banked")
WEEKS = Tally("weeks", "weeks banked", also_called=("banked weeks", *OTHER_TURNS))


class Gain(NamedTuple):
    """How far a score moves: a die, if there is one, plus a fixed amount."""

    # A negative die is rolled and taken away.
    die: int = 0
    plus: int = 0
    ceiling: int | None = None


class Improvement(NamedTuple):
    """A die, plus any bonus, that earns the gain if it is above the score."""

    die: int
    gain: Gain
    bonus: int = 0
    # The total that gains however high the score is.
    always: int | None = None
    # Whether another die must first show a 1.
    gated: bool = False
    # A lower score counts as this.
    lowest: int = 0


@dataclass(frozen=True, slots=True)
class LessonRoll(Between):
    """The players hear how a lesson went, so a correction leaves it standing."""

    narrated = True


def mark(context: ActionContext, pool: Pool) -> str:
    """Mark a skill and say so. It is marked once, however often it is used."""
    if pool["marked"]:
        return "Already marked."
    context.game.put(pool.but(marked=True))
    return "Marked."


def roll_gain(
    context: ActionContext, label: Label, pool: Pool, gain: Gain
) -> tuple[tuple[Die, ...], str]:
    """Move a score, never past the ceiling nor below 0.

    Returns the die that was rolled, if any, and what happened in words.
    """
    dice: tuple[Die, ...] = ()
    rolled = ""
    wanted = pool.level + gain.plus
    if gain.die:
        sides = abs(gain.die)
        throw = context.dice.throw(label, Total((sides,)))
        dice = throw.dice
        wanted += throw.face if gain.die > 0 else -throw.face
        rolled = f"{throw.face} on a d{sides}"
        if gain.plus:
            rolled += f", {signed(gain.plus)}"

    top = context.game.rules.levels[-1]
    if gain.ceiling is not None:
        # A score that is already above the ceiling stays where it is.
        top = min(top, max(gain.ceiling, pool.level))
    level = max(0, min(wanted, top))
    context.game.put(pool.but(level=level))

    if level == pool.level:
        text = f"Stays at {level}"
    else:
        text = f"{signed(level - pool.level)}: now {level}"
    if rolled:
        text += f" ({rolled})"
    if wanted > top:
        text += ", which is as high as it goes"
    return dice, f"{text}."


def try_to_improve(
    context: ActionContext,
    kind: str,
    label: Label,
    pool: Pool,
    how: Improvement,
    *,
    lead: str = "",
    means: str = "",
) -> bool:
    """Make an improvement roll and write its entry. True if the score rose."""
    game = context.game
    in_downtime = kind in ("lesson", "study")
    score = max(pool.level, how.lowest)
    (dice, outcome), working = _roll_above(context, label, score, how, in_downtime)

    rose = False
    if outcome == "success":
        gain_dice, text = roll_gain(context, label, pool.but(level=score), how.gain)
        dice += gain_dice
        rose = game.pool(pool.character, pool.skill).level > pool.level
        if not rose:
            # The roll was made, but nothing came of it, so it is no success.
            outcome = ""
    elif score > pool.level:
        text = f"Stays unlisted, which counts as {score}."
    else:
        text = f"Stays at {pool.level}."

    context.note(
        kind,
        text,
        game.characters[pool.character],
        game.skills[pool.skill],
        dice=dice,
        working=lead + working,
        outcome=outcome,
        was=pool,
        headline=not in_downtime,
        means=means,
    )
    return rose


def _roll_above(
    context: ActionContext,
    label: Label,
    score: int,
    how: Improvement,
    in_downtime: bool,
) -> tuple[Throw, str]:
    """Roll any gate, then the die that must beat the score.

    Returns all of the dice with their outcome, and the same in words.
    """
    gate_dice: tuple[Die, ...] = ()
    working = ""
    if how.gated:
        gate = context.dice.throw(label, Between(how.die, 1, 1))
        working = f"{gate.face}, needing a 1"
        if gate.outcome != "success":
            return gate, working
        gate_dice = gate.dice
        working += "; then "

    needed = score + 1
    if how.always is not None:
        needed = min(needed, how.always)
    kind_of_roll = LessonRoll if in_downtime else Between
    roll = kind_of_roll(how.die, needed - how.bonus, how.die)
    throw = context.dice.throw(label, roll)

    working += f"{throw.face}{term(how.bonus, 'bonus')}, needing more than {needed - 1}"
    if needed <= score:
        working += f" ({needed} always gains)"
    working += remark(roll, throw)
    return Throw(gate_dice + throw.dice, throw.outcome), working


def declared_for(
    game: Game, marks: list[str], dice: Sequence[ClosingDice]
) -> dict[str, Any]:
    """What the player typed or chose for each of these marks, by the skill's id."""
    declared = {}
    for line in dice:
        skill = game.named(Skill, line.skill or "")
        if skill and skill.id in marks:
            declared[skill.id] = line
    return declared


class OwedMarks(Facts):
    marks: list[Id]
    open_keys = frozenset({"marks"})


@lru_cache(maxsize=64)
def _tallies_in(tallies: tuple[Tally, ...], weeks: str) -> tuple[Tally, ...]:
    """Return the tallies with banked weeks called by the campaign's word for them."""
    label = f"{weeks} banked"
    if label == WEEKS.label:
        return tallies
    banked = WEEKS._replace(label=label, also_called=(WEEKS.label, *WEEKS.also_called))
    return tuple(banked if tally == WEEKS else tally for tally in tallies)


class MarkingRuleset(Ruleset[O, C]):
    """A ruleset whose marks are each tested as a scenario ends."""

    has_scenarios = True
    has_teachers = True
    classmates_matter = False
    pool_tallies: tuple[Tally, ...] = (MARKED, WEEKS)
    needs_an_opponent = frozenset({"tie"})
    question_facts = {OWED: OwedMarks}

    def follow_words(self) -> None:
        self.pool_tallies = _tallies_in(self.original.pool_tallies, self.words.weeks)

    @abstractmethod
    def test_mark(
        self, context: ActionContext, label: Label, pool: Pool, declared: Any
    ) -> None:
        """Roll for one mark. `declared` is its line of `ClosingDice`, or None."""

    @property
    def longest_closing_roll(self) -> tuple[int, ...]:
        """The most dice that the test of one mark can take."""
        return self.longest_roll

    def further_closing_dice(self, game: Game, pool: Pool) -> str:
        """What else this mark's dice may run on to, after those for its gain."""
        return ""

    def marks_to_test(
        self, character: Character, marks: list[str], chosen: list[str]
    ) -> list[str]:
        """The marks that get a roll. The others clear untested."""
        return marks

    def chosen_marks(self, declared: dict[str, Any]) -> list[str]:
        """The marks that the player wants tested, with the most wanted first."""
        return list(declared)

    def why_untested(self, character: Character) -> str:
        """Why `marks_to_test` left some out."""
        return ""

    def can_be_marked(self, skill: Skill) -> bool:
        return not skill.retired

    def has_progress(self, skill: Skill) -> bool:
        return self.can_be_marked(skill)

    def close_to_rising(self, pool: Pool) -> str:
        return "marked" if pool["marked"] else ""

    def set_aside(
        self, context: ActionContext, character: Character
    ) -> dict[str, Any] | None:
        game = context.game
        marks = []
        for pool in list(game.sheet(character.id).values()):
            if pool["marked"]:
                game.put(pool.but(marked=False))
                marks.append(pool.skill)
        if not marks:
            return None
        marks.sort(key=lambda id: key(game.skills[id].name))
        return {"marks": marks}

    def why_no_test(self, game: Game, character: Character, skill: Skill) -> str:
        """Why this mark will clear with no roll, whatever the player chooses."""
        if skill.id not in game.sheet(character.id) or not self.can_be_marked(skill):
            return "The skill can no longer be marked"
        if not self.marks_to_test(character, [skill.id], [skill.id]):
            return self.why_untested(character)
        return ""

    def testable(self, game: Game, character: Character, marks: list[str]) -> list[str]:
        """The marks that the player could have tested."""
        testable = []
        for id in marks:
            if not self.why_no_test(game, character, game.skills[id]):
                testable.append(id)
        return testable

    def close(
        self,
        context: ActionContext,
        character: Character,
        owed: dict[str, Any],
        dice: Sequence[ClosingDice],
    ) -> None:
        game = context.game
        marks = self.testable(game, character, owed["marks"])
        declared = declared_for(game, marks, dice)
        tested = self.marks_to_test(character, marks, self.chosen_marks(declared))
        for id in owed["marks"]:
            skill = game.skills[id]
            if id in tested:
                label = context.label(character, skill, "closing")
                context.dice.refuse_beyond(label, self.longest_closing_roll)
                pool = game.pool(character.id, id)
                self.test_mark(context, label, pool, declared.get(id))
            else:
                why = self.why_no_test(game, character, skill)
                why = why or self.why_untested(character)
                text = "The mark clears untested."
                context.note("trial", text, character, skill, working=why)
