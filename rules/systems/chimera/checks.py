"""Action Rolls: a die and one more for each Clutch, and what the kept one banks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from rules.basics import limits
from rules.basics.dice import Die, Roll, Throw, read_face
from rules.basics.fields import TYPED_NUMBER, Face, Whole
from rules.basics.refusals import Refusal
from rules.basics.wording import count, listing, number, signed, term
from rules.checks.resolve import BY_THE_GM, regraded, remark, settle
from rules.engine.actions import Check, Decide
from rules.engine.context import ActionContext
from rules.engine.ruleset import Result, Side, Veil
from rules.state.game import Game
from rules.state.pending import Facts, Numbers, Outcome, ShownDice, Text
from rules.state.records import Character, Pending
from rules.systems.chimera.options import RISKY, TOP_LEVEL, UNTRAINED, ChimeraOptions


class ChimeraCheck(Check):
    target: Whole | None = None
    clutch: Annotated[int, Field(ge=0, le=TOP_LEVEL), TYPED_NUMBER] = 0
    keep: Face | None = None
    reward: Literal["temporary", "lasting"] = "lasting"
    action_roll: bool = True
    sides: Annotated[int, Field(ge=2, le=limits.LARGEST_DIE), TYPED_NUMBER] = 20
    after_the_dice = ("dice", "keep", "outcome")


@dataclass(frozen=True, slots=True)
class ActionRoll(Roll):
    """A d20 at or above the adjusted TN."""

    narrated = True
    adjusted: int
    critical_margin: int

    @property
    def sides(self) -> tuple[int, ...]:
        return (20,)

    def outcome(self, faces: Sequence[int]) -> str:
        face = faces[0]
        if face == 20:
            return "critical_success"
        if face == 1 or self.adjusted - face >= self.critical_margin:
            return "critical_failure"
        if face >= self.adjusted:
            return "success"
        return "failure"


@dataclass(frozen=True, slots=True)
class OtherRoll(Roll):
    """Damage and the like, with no ability and no criticals.

    It has an outcome only if there is something to reach.
    """

    narrated = True
    die: int
    needed: int | None

    @property
    def sides(self) -> tuple[int, ...]:
        return (self.die,)

    def outcome(self, faces: Sequence[int]) -> str:
        if self.needed is None:
            return ""
        if faces[0] >= self.needed:
            return "success"
        return "failure"


# Rolling


def resolve(
    context: ActionContext, options: ChimeraOptions, check: ChimeraCheck, side: Side
) -> list[Result]:
    """The roll's result, or none yet if the player has a die to choose."""
    assert side.character
    if check.clutch and side.veil == "secret":
        message = "No Clutch can be spent on a secret roll: the player would know."
        raise Refusal(message, "clutch")
    if check.clutch and not side.rolls_a_skill:
        raise Refusal("No Clutch can be spent on a roll of a counter.", "clutch")
    spend_clutch(context.game, side.character, check.clutch, "clutch")

    roll, against = _what_to_roll(context.game, options, check, side)
    facts = _facts(check, roll)
    if check.outcome and not check.dice:
        return [side.result(check.outcome, (), BY_THE_GM + against, **facts)]
    if roll is None:
        if check.outcome:
            raise Refusal("Give the TN for the dice, or only the outcome.", "target")
        raise Refusal("Give the TN, or the outcome.", "target")

    throws = context.dice.offer(side.label, roll, 1 + check.clutch)
    reading = {
        "outcomes": [check.outcome or throw.outcome for throw in throws],
        "working": [against + remark(roll, throw, check.outcome) for throw in throws],
        "facts": facts,
        "veil": side.veil,
    }
    choice = _choice_of_dice(context, side, throws, reading)
    if check.keep is not None:
        return [_kept(context, choice, check.keep, "keep")]
    if not check.clutch:
        return [_kept(context, choice, throws[0].face, "keep")]
    context.game.put(choice)
    text = f"Spends {check.clutch} Clutch, and has a die to choose."
    context.note("roll", text, side.character, side.skill, dice=all_dice(throws))
    return []


def spend_clutch(game: Game, character: Character, clutch: int, field: str) -> None:
    if clutch > character["clutch"]:
        left = count(character["clutch"], "Clutch Situation")
        raise Refusal(f"{character.name} has {left} left.", field)
    game.put(character.but(clutch=character["clutch"] - clutch))


def all_dice(throws: list[Throw]) -> tuple[Die, ...]:
    return tuple(throw.dice[0] for throw in throws)


def _what_to_roll(
    game: Game, options: ChimeraOptions, check: ChimeraCheck, side: Side
) -> tuple[Roll | None, str]:
    """The roll, and what it is against in words. An Action Roll needs a TN."""
    if not check.action_roll:
        return _other_roll(check, side)
    if check.sides != 20:
        raise Refusal("An Action Roll is made with a d20.", "sides")
    if check.target is None:
        return None, ""
    return _action_roll(game, options, check.target, side)


def _other_roll(check: ChimeraCheck, side: Side) -> tuple[Roll, str]:
    against = term(side.modifier, "modifier")
    needed = None
    if check.target is not None:
        needed = check.target - side.modifier
        against += f", needing {number(check.target)}"
    return OtherRoll(check.sides, needed), against


def _action_roll(
    game: Game, options: ChimeraOptions, target: int, side: Side
) -> tuple[Roll, str]:
    """The ability and any modifier are taken from the TN."""
    assert side.character
    assert side.skill
    if not side.rolls_a_skill or side.skill.id in game.sheet(side.character.id):
        ability = side.level
        made_of = term(-ability, side.skill.name)
    else:
        ability = UNTRAINED
        made_of = term(-ability, "untrained")
    made_of += term(-side.modifier, "modifier")
    adjusted = target - ability - side.modifier
    against = f", needing {number(adjusted)}"
    if made_of:
        against += f" (TN {number(target)}{made_of})"
    return ActionRoll(adjusted, options.critical_margin), against


def _facts(check: ChimeraCheck, roll: Roll | None) -> dict[str, int]:
    """What the risk bonus will need to know."""
    facts = {
        "clutch": check.clutch,
        "temporary": check.reward == "temporary",
        "action_roll": check.action_roll,
    }
    if isinstance(roll, ActionRoll):
        facts["adjusted"] = roll.adjusted
    return facts


# Keeping a die


class DiceToChooseFrom(Facts):
    dice: ShownDice
    outcomes: list[Outcome]
    working: list[Text]
    facts: Numbers
    veil: Veil
    open_keys = frozenset({"dice"})

    @model_validator(mode="after")
    def each_die_has_a_meaning(self) -> Self:
        if not 0 < len(self.dice) == len(self.outcomes) == len(self.working):
            raise ValueError
        return self


class Meaning(NamedTuple):
    """What keeping one die would come to. A hidden target leaves only the face."""

    die: Die
    outcome: str = ""
    bonus: int = 0


def _choice_of_dice(
    context: ActionContext, side: Side, throws: list[Throw], reading: dict[str, Any]
) -> Pending:
    """The question of which die to keep. `reading` is what each one would mean."""
    assert side.character
    assert side.skill
    shown = {"dice": [list(die) for die in all_dice(throws)]}
    hidden = {}
    if side.veil == "open":
        shown |= reading
    else:
        hidden = reading
    return Pending(
        id=context.new_id("keep_die", side.character.id),
        kind="keep_die",
        character=side.character.id,
        skill=side.skill.id,
        week=context.game.week,
        facts=shown,
        hidden=hidden,
    )


def meanings(options: ChimeraOptions, choice: Pending) -> list[Meaning]:
    reading = choice.facts | choice.hidden
    dice = _dice_in(reading)
    if "outcomes" not in reading:
        return [Meaning(die) for die in dice]
    found = []
    for die, outcome in zip(dice, reading["outcomes"], strict=True):
        bonus, _ = risk_bonus(options, outcome, reading["facts"])
        found.append(Meaning(die, outcome, bonus))
    return found


def keep_die(context: ActionContext, choice: Pending, decision: Decide) -> None:
    if not isinstance(decision.choice, int):
        raise Refusal("Choose the face of the die to keep.", "choice")
    result = _kept(context, choice, decision.choice, "choice", decision.outcome)
    settle(context, result)
    character = context.game.characters[result.character]
    skill = context.game.skills[result.skill]
    context.title = f"{character.name}: {skill.name}, keeping {decision.choice}"


def _kept(
    context: ActionContext,
    choice: Pending,
    face: int,
    field: str,
    given: str | None = None,
) -> Result:
    """The result of keeping the die with this face. `given` is the GM's outcome."""
    reading = choice.facts | choice.hidden
    dice = _dice_in(reading)
    faces = [shown for _, shown in dice]
    if face == 0:
        # Some dice show their highest face as 0.
        sides, _ = dice[0]
        face = read_face(face, sides, field)
    if face not in faces:
        rolled = listing(map(str, faces), "or")
        raise Refusal(f"Keep one of the dice that were rolled: {rolled}.", field)

    index = faces.index(face)
    by_the_die = reading["outcomes"][index]
    outcome = given or by_the_die
    working = f"{face}{reading['working'][index]}"
    working += regraded(outcome, by_the_die or outcome)
    facts = dict(reading["facts"])
    if len(dice) > 1:
        working = f"Kept {working}"
        facts["kept"] = face
    character = context.game.characters[choice.character]
    label = context.label(character, None, "check")
    veil = reading["veil"]
    return Result(
        character.id, choice.skill, outcome, dice, working, facts, veil, label
    )


def _dice_in(reading: dict[str, Any]) -> tuple[Die, ...]:
    return tuple((sides, face) for sides, face in reading["dice"])


# The risk bonus


def risk_bonus(
    options: ChimeraOptions, outcome: str, facts: dict[str, int]
) -> tuple[int, str]:
    """The bonus that a kept die banks, and how it was reached or why there is none."""
    if not options.risk_bonus:
        return 0, "the risk bonus is off"
    if not facts.get("action_roll"):
        return 0, "only an Action Roll earns one"
    if "adjusted" not in facts:
        return 0, "no TN was given"
    adjusted = facts["adjusted"]
    if adjusted < RISKY:
        return 0, f"the adjusted TN is under {RISKY}"
    if not facts.get("clutch"):
        return 0, "no Clutch was spent"
    if outcome not in ("success", "critical_failure"):
        return 0, "it takes a plain success or a critical failure"

    bonus = adjusted - (RISKY - 1)
    how = f"{adjusted} − {RISKY - 1}"
    if facts.get("temporary") and options.halve_temporary:
        bonus = max(1, bonus // 2)
        how += ", halved for a temporary reward"
    if options.bonus_cap is not None and bonus > options.bonus_cap:
        bonus = options.bonus_cap
        how += ", capped"
    return bonus, how


def learn(
    context: ActionContext,
    options: ChimeraOptions,
    result: Result,
    character: Character,
) -> str:
    bonus, how = risk_bonus(options, result.outcome, result.facts)
    if not bonus:
        return f"No bonus: {how}."
    banked = min(character["bonus"] + bonus, limits.NUMBER)
    context.game.put(character.but(bonus=banked))
    text = f"Banks {signed(bonus)} ({how}), making {banked}"
    if banked == limits.NUMBER:
        text += ", the most there can be"
    return f"{text}."
