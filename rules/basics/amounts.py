"""Amounts as people type them: a number, or dice such as "-1d6" or "2d6+3"."""

import re
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator

from rules.basics import limits
from rules.basics.dice import Dice, Die, Label, Total
from rules.basics.fields import MINUS_SIGNS
from rules.basics.wording import signed

TERM = r"(?:\d{0,3}d\d{1,4}|\d{1,10})"
SUM = re.compile(rf"[+-]?{TERM}(?:[+-]{TERM})*", re.ASCII)
PARTS = re.compile(r"([+-]?)(\d*)(?:d(\d+))?", re.ASCII)
BRACKETED = re.compile(r"([+-]?)\((.*)\)")
# A loss of 1d4+1 is typed as -1d4+1, which as a sum is a loss of 2 less.
UNCLEAR_LOSS = re.compile(r"-(\d*d\d+)\+(\w+)", re.ASCII)
LONGEST = 60


class Term(NamedTuple):
    """So many dice of one size, or with no sides a plain number."""

    sign: int
    number: int
    sides: int = 0


class Rolled(NamedTuple):
    total: int
    dice: tuple[Die, ...]
    # Empty if no die was rolled.
    working: str


def terms_of(amount: int | str) -> list[Term]:
    """Raises a ValueError, worded for the table, if the amount cannot be read."""
    text = str(amount)
    flip = 1
    if bracketed := BRACKETED.fullmatch(text):
        flip = _sign(bracketed[1])
        text = bracketed[2]
    if len(text) > LONGEST or not SUM.fullmatch(text):
        raise ValueError("Give a number or dice, such as 5, −2 or −1d6.")
    terms = []
    for sign, number, sides in PARTS.findall(text):
        if sides:
            terms.append(_dice(flip * _sign(sign), int(number or 1), int(sides)))
        elif number:
            terms.append(Term(flip * _sign(sign), int(number)))
    if len(sides_in(terms)) > limits.DICE_IN_AN_AMOUNT:
        raise ValueError(f"Roll at most {limits.DICE_IN_AN_AMOUNT} dice at once.")
    if any(term.number > limits.COUNTER_VALUE for term in terms):
        raise ValueError(f"Give at most {limits.COUNTER_VALUE:,} at once.")
    return terms


def sides_in(terms: list[Term]) -> list[int]:
    """The sides of each die, in the order that they are rolled."""
    sides = []
    for term in terms:
        if term.sides:
            sides += [term.sides] * term.number
    return sides


def roll_amount(dice: Dice, label: Label, amount: int | str) -> Rolled:
    total = 0
    thrown: tuple[Die, ...] = ()
    steps = []
    for term in terms_of(amount):
        values = [term.number]
        if term.sides:
            throw = dice.throw(label, Total((term.sides,) * term.number))
            thrown += throw.dice
            values = throw.faces
        total += term.sign * sum(values)
        steps += [signed(term.sign * value) for value in values]
    if not thrown:
        return Rolled(total, (), "")
    working = f"{in_words(amount)}: {' '.join(steps)}"
    if len(steps) > 1:
        working += f" = {signed(total)}"
    return Rolled(total, thrown, working)


def in_words(amount: int | str) -> str:
    """The amount with its sign, as in +5 or −1d6."""
    text = str(amount).replace("-", "−")
    if text[0] in "+−":
        return text
    return f"+{text}"


def _sign(text: str) -> int:
    return -1 if text == "-" else 1


def _dice(sign: int, number: int, sides: int) -> Term:
    if not number or not 2 <= sides <= limits.LARGEST_DIE:
        raise ValueError(f"There is no such roll as {number}d{sides}.")
    return Term(sign, number, sides)


def _an_amount(value: object) -> int | str:
    """A plain number is kept as a number, and dice as tidy text."""
    text = str(value).lower().translate(MINUS_SIGNS)
    # A space between digits is a slip: "1 2" is not 12.
    text = re.sub(r"(?<!\d)\s+|\s+(?!\d)", "", text)
    terms = terms_of(text)
    if unclear := UNCLEAR_LOSS.fullmatch(text):
        dice, added = unclear.groups()
        raise ValueError(
            f"To take away all of {dice}+{added}, type −({dice}+{added}). "
            f"To take away {dice} and give {added}, type {added}−{dice}."
        )
    if sides_in(terms):
        return text
    return sum(term.sign * term.number for term in terms)


Amount = Annotated[int | str, BeforeValidator(_an_amount)]
