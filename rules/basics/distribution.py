"""The exact chances of a roll, found a die at a time.

Faces with the same `Roll.summary` are followed together. So the cost grows with the
number of summaries, such as the 55 totals of 6d10, and not with the million ways in
which those dice can fall.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rules.basics.dice import Roll, Throw


class Branch(NamedTuple):
    """One thing that a roll can do, with a throw that does it."""

    throw: Throw
    chance: float


@dataclass(slots=True)
class Alike:
    """One way for the dice to fall, which stands for `ways` of them in `out_of`."""

    sides: tuple[int, ...]
    faces: tuple[int, ...]
    ways: int = 1
    out_of: int = 1


@lru_cache(maxsize=8192)
def branches(roll: Roll, shown: tuple[int, ...] = ()) -> tuple[Branch, ...]:
    """A branch for each `branch_key`. `shown` are faces already on the table."""
    throws: dict[Hashable, Throw] = {}
    # Whole numbers until the end, so that a certainty comes to exactly 1.
    counts: dict[Hashable, Counter[int]] = {}
    for alike in ways_to_fall(roll, shown):
        key = roll.branch_key(alike.faces)
        if key not in throws:
            dice = tuple(zip(alike.sides, alike.faces, strict=True))
            throws[key] = Throw(dice, roll.outcome(alike.faces))
            counts[key] = Counter()
        counts[key][alike.out_of] += alike.ways
    return tuple(Branch(throws[key], _chance(counts[key])) for key in throws)


def ways_to_fall(roll: Roll, shown: tuple[int, ...] = ()) -> Iterator[Alike]:
    """Every way for the whole roll to fall that has a summary of its own."""
    sides = tuple(roll.next_die(shown[:count]) for count in range(len(shown)))
    unfinished = [Alike(sides, shown)]
    while unfinished:
        one_more: dict[Hashable, Alike] = {}
        for alike in unfinished:
            if die := roll.next_die(alike.faces):
                _add_a_die(roll, alike, die, one_more)
            else:
                yield alike
        unfinished = list(one_more.values())


def _add_a_die(
    roll: Roll, before: Alike, die: int, found: dict[Hashable, Alike]
) -> None:
    sides = (*before.sides, die)
    possible = roll.next_faces(die, before.faces)
    out_of = before.out_of * len(possible)
    for face in possible:
        faces = (*before.faces, face)
        key = (roll.summary(faces), out_of)
        if key in found:
            found[key].ways += before.ways
        else:
            found[key] = Alike(sides, faces, before.ways, out_of)


def _chance(ways_by_total: Counter[int]) -> float:
    return sum(ways / out_of for out_of, ways in ways_by_total.items())
