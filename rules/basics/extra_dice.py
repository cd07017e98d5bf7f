"""Bonus and penalty dice: more than one die is rolled, and only one result is kept."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from rules.basics.dice import Die, Roll, read_face
from rules.basics.refusals import Refusal

# The faces of a tens die. As on a whole d100, 100 stands for 00.
TENS = range(10, 101, 10)


@dataclass(frozen=True, slots=True)
class KeepOne(Roll):
    """One die, and `extra` more: bonus dice if positive, and penalty dice if negative.

    A d100's extra dice are tens dice, which share its units die.
    """

    low_is_good: ClassVar[bool] = True
    die: int
    extra: int = field(default=0, kw_only=True)

    @property
    def sides(self) -> tuple[int, ...]:
        return (self.die,)

    def another_die(self, faces: Sequence[int]) -> int:
        if len(faces) <= abs(self.extra):
            return self.die
        return 0

    def faces_of_another(self, die: int) -> Sequence[int]:
        if die == 100:
            return TENS
        return range(1, die + 1)

    def read(self, typed: int, die: int, before: Sequence[int], field: str) -> int:
        if die == 100 and before:
            return _read_tens(typed, before[0], field)
        return read_face(typed, die, field)

    def name_of(self, die: int, before: Sequence[int]) -> str:
        if before:
            return extra_die_name(die)
        return f"d{die}"

    def results(self, faces: Sequence[int]) -> list[int]:
        return _results(self.die, faces)

    def kept(self, faces: Sequence[int]) -> int:
        if len(faces) == 1:
            return faces[0]
        is_a_bonus = self.extra > 0
        if is_a_bonus == self.low_is_good:
            return min(self.results(faces))
        return max(self.results(faces))

    def summary(self, faces: Sequence[int]) -> Hashable:
        return self.kept(faces)


class LyingDie(NamedTuple):
    """A die as it lies on the table."""

    sides: int
    face: str
    is_tens: bool = False
    # "kept" or "dropped", if only one of the roll's dice counts.
    fate: str = ""


def as_they_lie(dice: Sequence[Die], kept: int | None = None) -> list[LyingDie]:
    """Return a roll's dice for drawing. `kept` is the result, if it had extra dice."""
    if not kept or not dice:
        return [LyingDie(sides, str(face)) for sides, face in dice]
    sides = dice[0][0]
    faces = [face for _, face in dice]
    results = _results(sides, faces)
    lying = []
    for index, face in enumerate(written(sides, faces)):
        is_kept = results[index] == kept and kept not in results[:index]
        is_tens = sides == 100 and index > 0
        lying.append(LyingDie(sides, face, is_tens, "kept" if is_kept else "dropped"))
    return lying


def written(die: int, faces: Sequence[int]) -> list[str]:
    """Return the faces of a roll with extra dice. A tens die reads 00 to 90."""
    if die != 100 or not faces:
        return [str(face) for face in faces]
    first, *others = faces
    return [str(first), *(f"{tens % 100:02}" for tens in others)]


def extra_die_name(die: int) -> str:
    if die == 100:
        return "tens die"
    return f"d{die}"


def so_many(amount: int, die: str) -> str:
    """Return "a bonus die", "2 bonus dice" or "3 banes"."""
    if amount == 1:
        return f"a {die}"
    if die.endswith(" die"):
        return f"{amount} {die.removesuffix('die')}dice"
    return f"{amount} {die}s"


def _results(die: int, faces: Sequence[int]) -> list[int]:
    """What each die comes to. A tens die of 00 with a units die of 0 is 100."""
    first, *others = faces
    if die != 100:
        return [first, *others]
    units = first % 10
    return [first, *((tens % 100 + units) or 100 for tens in others)]


def _read_tens(typed: int, first: int, field: str) -> int:
    """Beside 74, a tens die can be typed as it lies, 20, or as what it makes, 24."""
    read_face(typed, 100, field)
    units = first % 10
    if typed % 10 not in (0, units):
        message = f"A tens die has no {typed}. Type it as 00, 10 … 90"
        if units:
            message += f", or with the first roll’s units, as in {20 + units}"
        raise Refusal(f"{message}.", field)
    return (typed - typed % 10) or 100
