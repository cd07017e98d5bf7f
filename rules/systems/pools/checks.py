"""Checks: 2d10 and a bonus against a target, and the XP that they earn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field

from rules.basics.dice import Die, Roll, Throw, Total
from rules.basics.fields import Whole
from rules.basics.refusals import Refusal
from rules.basics.wording import number, spoken, term
from rules.checks.resolve import against, as_given, follows, remark
from rules.engine.actions import OpposableCheck
from rules.engine.context import ActionContext
from rules.engine.ruleset import Result, Side
from rules.state.records import Character, Skill
from rules.systems.pools.options import PoolsOptions
from rules.systems.pools.xp import at_the_cap, earn, gained_in

DEGREE = 5
TWO_D10 = (10, 10)
OUTCOMES = (
    "great_failure",
    "solid_failure",
    "failure",
    "tie",
    "success",
    "solid_success",
    "great_success",
)
TIE = OUTCOMES.index("tie")


class PoolsCheck(OpposableCheck):
    target: Whole | None = None
    total: Whole | None = Field(
        default=None,
        description="The final total, with everything added, in place of dice.",
    )
    meaningful: bool = True
    after_the_dice = ("dice", "total", "outcome")


def grade(margin: int) -> str:
    """The outcome of beating the target by this margin, or of missing it.

    Each full degree moves the outcome one band further from a tie, up to two.
    """
    if margin == 0:
        return "tie"
    bands = 1 + min(2, abs(margin) // DEGREE)
    if margin > 0:
        return OUTCOMES[TIE + bands]
    return OUTCOMES[TIE - bands]


def opposite(outcome: str) -> str:
    """The outcome that is as far from a tie the other way."""
    return OUTCOMES[-1 - OUTCOMES.index(outcome)]


@dataclass(frozen=True, slots=True)
class CheckRoll(Roll):
    """2d10, against what the dice themselves need once every bonus is counted."""

    narrated = True
    needed: int

    @property
    def sides(self) -> tuple[int, ...]:
        return TWO_D10

    def outcome(self, faces: Sequence[int]) -> str:
        return grade(sum(faces) - self.needed)


@dataclass(frozen=True, slots=True)
class GivenTotal(CheckRoll):
    """The players added it up, so no dice are left to throw."""

    @property
    def sides(self) -> tuple[int, ...]:
        return ()


class Rolled(NamedTuple):
    roll: Roll
    throw: Throw
    total: int
    in_words: str


# The outcome


def resolve(
    context: ActionContext, check: PoolsCheck, side: Side, rival: Side | None
) -> list[Result]:
    if check.total is not None and check.dice:
        raise Refusal("Give the dice or the total, not both.", "total")
    if check.opponent and check.target is not None:
        message = "An opposed check has no target: it is the opponent’s total."
        raise Refusal(message, "target")
    facts = {"meaningful": check.meaningful}
    if check.outcome and not check.dice and check.total is None:
        return as_given(side, check.outcome, rival, opposite(check.outcome), **facts)
    if rival:
        return _opposed(context, check, side, rival)
    if check.target is None:
        if check.outcome:
            raise Refusal("Give a target for the dice, or only the outcome.", "target")
        raise Refusal("Give a target, an opponent or the outcome.", "target")

    roll, throw, _, working = _throw(context, check, side, check.target)
    working += f", against {number(check.target)}"
    working += remark(roll, throw, check.outcome)
    return [side.result(check.outcome or throw.outcome, throw.dice, working, **facts)]


def _opposed(
    context: ActionContext, check: PoolsCheck, side: Side, rival: Side
) -> list[Result]:
    """Each side's total is the other's target."""
    their_bonus, their_terms = _bonus(rival)
    theirs = context.dice.throw(rival.label, Total(TWO_D10))
    their_total = theirs.total + their_bonus
    roll, ours, our_total, our_sum = _throw(context, check, side, their_total)
    outcome = check.outcome or ours.outcome

    made_of = f"({_added_up(theirs.dice, their_terms)})"
    our_sum += against(rival, number(their_total), made_of)
    our_sum += remark(roll, ours, check.outcome, rival)

    their_sum = sum_in_words(theirs.dice, their_terms, their_bonus)
    their_sum += against(side, number(our_total))
    their_sum += follows(roll, ours, outcome, side)

    facts = {"meaningful": check.meaningful}
    return [
        side.result(outcome, ours.dice, our_sum, **facts),
        rival.result(opposite(outcome), theirs.dice, their_sum, **facts),
    ]


def _bonus(side: Side) -> tuple[int, str]:
    """The level, the governing attribute and any modifier: added up, and in words."""
    attribute = ""
    governing = 0
    if side.character and side.skill:
        attribute = side.skill.attribute
        governing = side.character.attributes.get(attribute, 0)
    terms = term(side.level, "level")
    terms += term(governing, attribute)
    terms += term(side.modifier, "modifier")
    return side.level + governing + side.modifier, terms


def _throw(
    context: ActionContext, check: PoolsCheck, side: Side, target: int
) -> Rolled:
    roll: Roll
    if check.total is not None:
        roll = GivenTotal(target - check.total)
        throw = context.dice.throw(side.label, roll)
        return Rolled(roll, throw, check.total, f"A total of {number(check.total)}")
    bonus, terms = _bonus(side)
    roll = CheckRoll(target - bonus)
    throw = context.dice.throw(side.label, roll)
    working = sum_in_words(throw.dice, terms, bonus)
    return Rolled(roll, throw, throw.total + bonus, working)


# The learning


def learn(
    context: ActionContext,
    options: PoolsOptions,
    result: Result,
    character: Character,
    skill: Skill,
) -> str:
    game = context.game
    if not result.facts["meaningful"]:
        return "No XP: the check was not meaningful."
    if why_not := why_no_xp(options, result.outcome):
        return f"No XP: {why_not}."
    pool = game.pool(character.id, skill.id)
    gained = gained_in(pool, game.week)
    if gained >= options.weekly_cap:
        return at_the_cap(game)
    return earn(game, pool.but(gained=gained + 1, gained_week=game.week))


def why_no_xp(options: PoolsOptions, outcome: str) -> str:
    """Why a check with this outcome earns no XP, if it does not."""
    if outcome in ("solid_failure", "great_failure"):
        return f"a {spoken(outcome)} teaches nothing"
    failed = outcome == "failure" or (outcome == "tie" and options.ties == "fail")
    if failed and options.xp_from == "success":
        return "in this campaign only a success earns it"
    return ""


# A roll in words


def _added_up(dice: tuple[Die, ...], terms: str) -> str:
    (_, first), (_, second) = dice
    return f"{first} + {second}{terms}"


def sum_in_words(dice: tuple[Die, ...], terms: str, bonus: int) -> str:
    """Such as "4 + 7 + 2 level = 13", where `terms` is the bonus in words."""
    (_, first), (_, second) = dice
    return f"{_added_up(dice, terms)} = {number(first + second + bonus)}"
