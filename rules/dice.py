"""Rolled, typed-in and replayed dice behind one interface.

A rule describes a `Roll` and asks the dice to throw it under a `Label`. It may then act only on the roll's `gist`:
that is what lets the odds branch once for each thing that can happen, not once for each face.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar, NamedTuple

from rules.refusals import NeedsDie, Refusal
from rules.words import listing

Die = tuple[int, int]  # sides, face


class Label(NamedTuple):
    """Whose roll it is and what for. Names are `words.key`s, so a label survives a replay."""

    week: int
    character: str
    skill: str
    purpose: str


class Throw(NamedTuple):
    dice: tuple[Die, ...]
    outcome: str

    @property
    def face(self) -> int:
        return self.dice[0][1]

    @property
    def faces(self) -> list[int]:
        return [face for _, face in self.dice]

    @property
    def total(self) -> int:
        return sum(face for _, face in self.dice)


Tape = list[tuple[Label, Throw]]


class Roll(ABC):
    """The dice to throw, and how to read them. Subclasses are frozen dataclasses, so the odds can cache by them."""

    __slots__ = ()
    # An outcome that the table has heard stands through a correction; one that only decides learning does not.
    narrated: ClassVar[bool] = False
    prompt: ClassVar[str] = ""

    @property
    @abstractmethod
    def sides(self) -> tuple[int, ...]: ...

    @abstractmethod
    def outcome(self, faces: Sequence[int]) -> str: ...

    def gist(self, faces: Sequence[int]) -> Hashable:
        """Everything about the faces that a rule goes on to use."""
        return self.outcome(faces)


@dataclass(frozen=True, slots=True)
class Total(Roll):
    """Dice that are simply added up."""

    dice: tuple[int, ...]

    @property
    def sides(self) -> tuple[int, ...]:
        return self.dice

    def outcome(self, faces: Sequence[int]) -> str:
        return ""

    def gist(self, faces: Sequence[int]) -> Hashable:
        return sum(faces)


@dataclass(frozen=True, slots=True)
class Between(Roll):
    """One die that succeeds from `low` to `high`."""

    die: int
    low: int
    high: int

    @property
    def sides(self) -> tuple[int, ...]:
        return (self.die,)

    def outcome(self, faces: Sequence[int]) -> str:
        return "success" if self.low <= faces[0] <= self.high else "failure"


class Dice(ABC):
    @abstractmethod
    def throw(self, label: Label, roll: Roll) -> Throw: ...

    def offer(self, label: Label, roll: Roll, count: int) -> list[Throw]:
        """Several throws of one roll, of which somebody will keep one."""
        return [self.throw(label, roll) for _ in range(count)]

    def give(self, label: Label, faces: Sequence[int], *, largest: int, field: str, whole: bool = False) -> None:  # noqa: B027
        """Hand over faces from real dice. `whole` says that the table means to roll all of this one itself."""

    def take_unused(self, label: Label) -> list[int]:
        return []

    def refuse_beyond(self, label: Label, most: int, sides: int) -> None:  # noqa: B027
        """Refuse, at the table, any more than this many typed faces still to be thrown."""


class TableDice(Dice):
    """Typed faces first, then those of an earlier playing, then fresh ones. Everything thrown goes on the tape."""

    def __init__(
        self,
        random: Random,
        *,
        earlier: Iterable[tuple[Label, Throw]] = (),
        keep_outcomes: bool = False,
        ask: bool = False,
    ) -> None:
        self.tape: Tape = []
        self._random = random
        self._keep_outcomes = keep_outcomes
        self._ask = ask
        self._typed: dict[Label, deque[int]] = {}
        self._fields: dict[Label, str] = {}
        self._whole: set[Label] = set()
        self._earlier: dict[Label, deque[Throw]] = {}
        for label, throw in earlier:
            self._earlier.setdefault(label, deque()).append(throw)

    def give(self, label: Label, faces: Sequence[int], *, largest: int, field: str, whole: bool = False) -> None:
        # A 0 waits until its die is known: a game of d20s may still call for a d10.
        for face in filter(None, faces):
            read_face(face, largest, field)
        self._fields[label] = field
        self._typed.setdefault(label, deque()).extend(faces)
        if faces and whole and self._ask:
            self._whole.add(label)

    def take_unused(self, label: Label) -> list[int]:
        return list(self._typed.pop(label, ()))

    def refuse_leftovers(self) -> None:
        """At the table a die too many is a slip, such as 7 5 for a d100's 75."""
        for label, throw in self.tape if self._whole else ():
            if label in self._whole:
                self.refuse_beyond(label, 0, throw.dice[0][0])

    def refuse_beyond(self, label: Label, most: int, sides: int) -> None:
        if self._ask and (left := list(self._typed.get(label, ()))[most:]):
            hint = " Type a d100 as one number." if sides == 100 else ""
            message = f"That is more dice than this roll takes: {listing(map(str, left))} would be left over.{hint}"
            raise Refusal(message, self._fields[label])

    def throw(self, label: Label, roll: Roll) -> Throw:
        sides = roll.sides
        if label in self._typed or label in self._earlier:
            throw = self._throw_known(label, roll)
        else:
            faces = [self._random.randrange(die) + 1 for die in sides]
            throw = Throw(tuple(zip(sides, faces, strict=True)), roll.outcome(faces))
        self.tape.append((label, throw))
        return throw

    def _throw_known(self, label: Label, roll: Roll) -> Throw:
        typed = self._typed.get(label)
        earlier = self._earlier[label].popleft() if self._earlier.get(label) else None
        same_dice = earlier if earlier and tuple(die for die, _ in earlier.dice) == roll.sides else None
        faces = []
        for place, die in enumerate(roll.sides):
            if typed:
                faces.append(read_face(typed.popleft(), die, self._fields[label]))
            elif label in self._whole:
                raise self._needs_die(label, roll, die)
            else:
                faces.append(same_dice.dice[place][1] if same_dice else self._random.randrange(die) + 1)
        kept = same_dice.outcome if same_dice and self._keep_outcomes and roll.narrated else ""
        return Throw(tuple(zip(roll.sides, faces, strict=True)), kept or roll.outcome(faces))

    def _needs_die(self, label: Label, roll: Roll, die: int) -> NeedsDie:
        rolled: dict[str, list[str]] = {}
        for other, throw in self.tape:
            if other in self._fields and other not in self._whole:
                rolled.setdefault(self._fields[other], []).extend(str(face) for _, face in throw.dice)
        message = f"{roll.prompt} Roll another d{die} and add it here.".lstrip()
        return NeedsDie(message, self._fields[label], {field: " ".join(faces) for field, faces in rolled.items()})


def read_face(face: int, sides: int, field: str) -> int:
    """A d10 shows its 10 as 0, and a d100 its 100 as 00."""
    if face == 0 and sides in (10, 100):
        return sides
    if not 1 <= face <= sides:
        raise Refusal(f"A d{sides} has no {face}. Type one number for each die, with a space between.", field)
    return face


def faces_by_label(tape: Tape) -> dict[Label, list[int]]:
    faces: dict[Label, list[int]] = {}
    for label, throw in tape:
        faces.setdefault(label, []).extend(face for _, face in throw.dice)
    return faces
