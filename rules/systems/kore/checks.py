"""Checks: a d10 under the score, the mark that it leaves, and a Flash of Brilliance."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from rules.basics.dice import Between, Die, Roll, Total
from rules.basics.wording import number, term
from rules.checks.resolve import against, as_given, follows, remark
from rules.engine.actions import OpposableCheck
from rules.engine.context import ActionContext
from rules.engine.entries import Entry
from rules.engine.ruleset import Result, Side
from rules.state.game import Game
from rules.state.records import Character, Skill
from rules.systems.kore.options import ONE_POINT, TOP_SCORE, UNLISTED, KoreOptions
from rules.systems.marking import mark, roll_gain

OPPOSITES = {"failure": "success", "tie": "tie", "success": "failure"}
# What a flash's extra dice must do, in order: repeat the face, or beat the score.
FLASH_ROLLS = {
    "standard": ["beat"],
    "twice": ["repeat"],
    "twice_then_beat": ["repeat", "beat"],
    "off": [],
}


class KoreCheck(OpposableCheck):
    pass


@dataclass(frozen=True, slots=True)
class Unopposed(Roll):
    """A d10 at or under the score. A natural 1 always succeeds."""

    narrated = True
    score: int
    # The face that can start a flash.
    natural: int = 1

    @property
    def sides(self) -> tuple[int, ...]:
        return (10,)

    def outcome(self, faces: Sequence[int]) -> str:
        return "success" if faces[0] <= max(1, self.score) else "failure"

    def branch_key(self, faces: Sequence[int]) -> Hashable:
        return self.outcome(faces), faces[0] == self.natural


@dataclass(frozen=True, slots=True)
class Opposed(Unopposed):
    """A d10 plus the score, above the opponent's total."""

    natural: int = 10
    against: int = 0

    def outcome(self, faces: Sequence[int]) -> str:
        total = faces[0] + self.score
        if total > self.against:
            return "success"
        if total < self.against:
            return "failure"
        return "tie"


@dataclass(frozen=True, slots=True)
class FlashDie(Between):
    prompt = "A Flash of Brilliance!"


def score_of(side: Side) -> int:
    """A character's unlisted skill counts as 1. A bare opposing score is as given."""
    if side.character:
        return max(UNLISTED, side.level)
    return side.level


# The outcome


def resolve(
    context: ActionContext, check: KoreCheck, side: Side, rival: Side | None
) -> list[Result]:
    if check.outcome and not check.dice:
        return as_given(side, check.outcome, rival, OPPOSITES[check.outcome], natural=0)
    if rival:
        return _opposed(context, check, side, rival)

    roll = Unopposed(score_of(side) + side.modifier)
    throw = context.dice.throw(side.label, roll)
    if roll.score >= 1:
        working = f"{throw.face}, needing {roll.score} or under"
    else:
        working = f"{throw.face}, needing a natural 1"
    if side.modifier:
        working += f" ({score_of(side)}{term(side.modifier, 'modifier')})"
    working += remark(roll, throw, check.outcome)
    outcome = check.outcome or throw.outcome
    natural = _natural(roll, throw.face)
    return [side.result(outcome, throw.dice, working, natural=natural)]


def _opposed(
    context: ActionContext, check: KoreCheck, side: Side, rival: Side
) -> list[Result]:
    """Each side adds a d10 to its score, and the higher total wins."""
    theirs = context.dice.throw(rival.label, Total((10,)))
    their_total = theirs.face + score_of(rival) + rival.modifier
    roll = Opposed(score_of(side) + side.modifier, against=their_total)
    ours = context.dice.throw(side.label, roll)
    our_total = ours.face + roll.score
    outcome = check.outcome or ours.outcome

    their_terms = _added_up(rival, theirs.face)
    our_sum = f"{_added_up(side, ours.face)} = {number(our_total)}"
    our_sum += against(rival, number(their_total), f"({their_terms})")
    our_sum += remark(roll, ours, check.outcome, rival)

    their_sum = f"{their_terms} = {number(their_total)}"
    their_sum += against(side, number(our_total))
    their_sum += follows(roll, ours, outcome, side)

    our_natural = _natural(roll, ours.face)
    their_natural = _natural(roll, theirs.face)
    return [
        side.result(outcome, ours.dice, our_sum, natural=our_natural),
        rival.result(OPPOSITES[outcome], theirs.dice, their_sum, natural=their_natural),
    ]


def _natural(roll: Unopposed, face: int) -> int:
    """The face, if it is the one that can start a flash. Otherwise 0."""
    return face if face == roll.natural else 0


def _added_up(side: Side, face: int) -> str:
    return f"{face}{term(score_of(side), 'score')}{term(side.modifier, 'modifier')}"


# The learning


def learn(
    context: ActionContext,
    options: KoreOptions,
    result: Result,
    character: Character,
    skill: Skill,
) -> str:
    """A success lists an unlisted skill, and marks the skill."""
    pool = context.game.pool(character.id, skill.id)
    if result.outcome != "success":
        if pool["marked"]:
            return "The earlier mark stays."
        return "No mark: it takes a success."
    listed = ""
    if pool.level == 0:
        pool = pool.but(level=1)
        context.game.put(pool)
        listed = "Now listed at 1. "
    if options.trial == "off":
        return listed + "No mark: Trial and Error is off."
    return listed + mark(context, pool)


# Flash of Brilliance


def flash_dice(
    options: KoreOptions, check: KoreCheck, faces: Sequence[int] | None
) -> tuple[int, ...]:
    """The extra dice that a flash needs after these faces or, without them, at most.

    One follows the natural face, and in one variant another follows its repeat.
    """
    most = len(FLASH_ROLLS[options.flash])
    if faces is None:
        return (10,) * most
    # A d10 shows its 10 as 0.
    natural = (10, 0) if check.rival else (1,)
    naturals = 0
    for face in faces:
        if face not in natural:
            break
        naturals += 1
    return (10,) * min(naturals, most)


def flash(
    context: ActionContext,
    options: KoreOptions,
    result: Result,
    character: Character,
    skill: Skill,
) -> None:
    """After a success on the natural face, roll for a point at once."""
    natural = result.facts["natural"]
    if result.outcome != "success" or not natural or options.flash == "off":
        return
    pool = context.game.pool(character.id, skill.id)
    dice: tuple[Die, ...] = ()
    steps = []
    for must in FLASH_ROLLS[options.flash]:
        if must == "repeat":
            roll = FlashDie(10, natural, natural)
            needing = f"another {natural}"
        else:
            roll = FlashDie(10, pool.level + 1, 10)
            needing = f"more than {pool.level}"
        throw = context.dice.throw(result.label, roll)
        dice += throw.dice
        steps.append(f"{throw.face}, needing {needing}")
        if throw.outcome != "success":
            break

    text = "The flash fades."
    if throw.outcome == "success":
        _, text = roll_gain(context, result.label, pool, ONE_POINT)
    entry = context.note(
        "flash", text, character, skill, dice=dice, outcome=throw.outcome, was=pool
    )
    rolled = "; then ".join(steps)
    entry.working = f"Flash of Brilliance: {rolled}"
    entry.facts = {"heading": "Flash of Brilliance", "sum": rolled}


def good_play_is_open(game: Game, entry: Entry) -> bool:
    """Whether the GM may award the point that this flash missed.

    They may do so once, unless the score can go no higher.
    """
    faded = entry.kind == "flash" and entry.outcome == "failure" and not entry.secret
    score = game.pool(entry.character, entry.skill).level
    return faded and score == entry.level_after and score < TOP_SCORE
