"""Mark a skill by using it, then roll above its score to raise it: KORE's Trial and Error, and Mark and roll."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rules.basics.dice import Between, Die, Label, Total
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
)
WEEKS = Tally("weeks", "weeks banked", also_called=("banked weeks",))


class Gain(NamedTuple):
    """How much a score moves: a die, if there is one, plus a fixed amount. A negative die is taken away."""

    die: int = 0
    plus: int = 0
    ceiling: int | None = None


class Improvement(NamedTuple):
    """A die, plus any bonus, that must be above the score or reach `always`. A gate must first roll a 1.

    A score below `lowest` counts as that.
    """

    die: int
    gain: Gain
    bonus: int = 0
    always: int | None = None
    gated: bool = False
    lowest: int = 0


@dataclass(frozen=True, slots=True)
class LessonRoll(Between):
    """The table hears how a lesson went, so a correction leaves it standing."""

    narrated = True


def roll_gain(
    context: ActionContext, label: Label, pool: Pool, gain: Gain
) -> tuple[tuple[Die, ...], str]:
    """Move a score, never past the ceiling nor below 0. Returns the die, and what happened."""
    dice: tuple[Die, ...] = (
        context.dice.throw(label, Total((abs(gain.die),))).dice if gain.die else ()
    )
    wanted = (
        pool.level
        + sum(face if gain.die > 0 else -face for _, face in dice)
        + gain.plus
    )
    highest = context.game.rules.levels[-1]
    top = (
        highest if gain.ceiling is None else min(highest, max(gain.ceiling, pool.level))
    )
    level = max(0, min(wanted, top))
    context.game.put(pool.but(level=level))
    held = ", which is as high as it goes" if wanted > top else ""
    moved = (
        f"{signed(level - pool.level)}: now {level}"
        if level != pool.level
        else f"Stays at {level}"
    )
    rolled = (
        f" ({dice[0][1]} on a d{dice[0][0]}{f', {signed(gain.plus)}' if gain.plus else ''})"
        if dice
        else ""
    )
    return dice, f"{moved}{rolled}{held}."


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
    game, downtime = context.game, kind in ("lesson", "study")
    dice: tuple[Die, ...] = ()
    working, outcome, text = lead, "success", f"Stays at {pool.level}."
    score = max(pool.level, how.lowest)
    if score > pool.level:
        text = f"Stays unlisted, which counts as {score}."
    if how.gated:
        dice, outcome = context.dice.throw(label, Between(how.die, 1, 1))
        working += (
            f"{dice[0][1]}, needing a 1{'; then ' if outcome == 'success' else ''}"
        )
    if outcome == "success":
        needed = score + 1 if how.always is None else min(score + 1, how.always)
        roll = (LessonRoll if downtime else Between)(
            how.die, needed - how.bonus, how.die
        )
        throw = context.dice.throw(label, roll)
        dice, outcome = dice + throw.dice, throw.outcome
        always = f" ({needed} always gains)" if needed <= score else ""
        working += f"{throw.face}{term(how.bonus, 'bonus')}, needing more than {needed - 1}{always}"
        working += remark(roll, throw)
    if outcome == "success":
        gained, text = roll_gain(context, label, pool.but(level=score), how.gain)
        dice += gained
        if game.pool(pool.character, pool.skill).level <= pool.level:
            # The roll was made, but what came of it is no success.
            outcome = ""
    character, skill = game.characters[pool.character], game.skills[pool.skill]
    context.note(
        kind,
        text,
        character,
        skill,
        dice=dice,
        working=working,
        outcome=outcome,
        was=pool,
        headline=not downtime,
        means=means,
    )
    return game.pool(pool.character, pool.skill).level > pool.level


class OwedMarks(Facts):
    marks: list[Id]
    open_keys = frozenset({"marks"})


class MarkingRuleset(Ruleset[O, C]):
    has_scenarios = True
    has_teachers = True
    pool_tallies: tuple[Tally, ...] = (MARKED, WEEKS)
    needs_an_opponent = frozenset({"tie"})
    question_facts = {OWED: OwedMarks}

    @abstractmethod
    def test_mark(
        self, context: ActionContext, label: Label, pool: Pool, declared: Any
    ) -> None: ...

    def marks_to_test(
        self, character: Character, marks: list[str], chosen: list[str]
    ) -> list[str]:
        return marks

    def chosen_marks(self, declared: dict[str, Any]) -> list[str]:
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

    def mark(self, context: ActionContext, pool: Pool) -> str:
        """A skill is marked once, however often it is used."""
        if pool["marked"]:
            return "Already marked."
        context.game.put(pool.but(marked=True))
        return "Marked."

    def set_aside(
        self, context: ActionContext, character: Character
    ) -> dict[str, Any] | None:
        game = context.game
        marked = [pool for pool in game.sheet(character.id).values() if pool["marked"]]
        for pool in marked:
            game.put(pool.but(marked=False))
        skills = sorted(
            (pool.skill for pool in marked), key=lambda id: key(game.skills[id].name)
        )
        return {"marks": skills} if skills else None

    def declared_for(
        self, context: ActionContext, marks: list[str], dice: Sequence[ClosingDice]
    ) -> dict[str, Any]:
        named = ((context.game.named(Skill, each.skill or ""), each) for each in dice)
        return {skill.id: each for skill, each in named if skill and skill.id in marks}

    def why_no_test(self, game: Game, character: Character, skill: Skill) -> str:
        """Why this mark will clear with no roll, whatever the player chooses."""
        if skill.id not in game.sheet(character.id) or not self.can_be_marked(skill):
            return "The skill can no longer be marked"
        if not self.marks_to_test(character, [skill.id], [skill.id]):
            return self.why_untested(character)
        return ""

    def close(
        self,
        context: ActionContext,
        character: Character,
        owed: dict[str, Any],
        dice: Sequence[ClosingDice],
    ) -> None:
        game = context.game
        marks = self.testable(game, character, owed["marks"])
        declared = self.declared_for(context, marks, dice)
        tested = self.marks_to_test(character, marks, self.chosen_marks(declared))
        for id in owed["marks"]:
            skill = game.skills[id]
            if id in tested:
                label = context.label(character, skill, "closing")
                context.dice.refuse_beyond(label, self.longest_roll)
                self.test_mark(
                    context, label, game.pool(character.id, id), declared.get(id)
                )
            else:
                why = self.why_no_test(game, character, skill) or self.why_untested(
                    character
                )
                context.note(
                    "trial", "The mark clears untested.", character, skill, working=why
                )

    def testable(self, game: Game, character: Character, marks: list[str]) -> list[str]:
        return [
            id for id in marks if not self.why_no_test(game, character, game.skills[id])
        ]
