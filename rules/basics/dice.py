"""Rolled, typed-in and replayed dice behind one interface.

A rule describes a `Roll` and asks the dice to throw it under a `Label`. It may then act only on the roll's
`branch_key`: that is what lets the odds branch once for each thing that can happen, not once for each face.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Container, Hashable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar, NamedTuple

from rules.basics.refusals import NeedsDie, Refusal
from rules.basics.wording import listing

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

    def succeeds(self, outcome: str) -> bool:
        return outcome == "success"

    @property
    def footnote(self) -> str:
        """Whatever the table should know before rolling, beyond what succeeds."""
        return ""

    def branch_key(self, faces: Sequence[int]) -> Hashable:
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

    def branch_key(self, faces: Sequence[int]) -> Hashable:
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
    # Whether somebody at the table is there to be asked for more.
    asks = False
    # Whether the action was accepted once already. What was allowed then is allowed again.
    replaying = False

    @abstractmethod
    def throw(self, label: Label, roll: Roll) -> Throw: ...

    def offer(self, label: Label, roll: Roll, count: int) -> list[Throw]:
        """Several throws of one roll, of which somebody will keep one."""
        return [self.throw(label, roll) for _ in range(count)]

    def give(
        self,
        label: Label,
        faces: Sequence[int],
        *,
        largest: int,
        field: str,
        spare: bool = False,
    ) -> None:  # noqa: B027
        """Hand over faces from real dice. `spare` ones were put by earlier, and may be too many or too few."""

    def take_unused(self, label: Label) -> list[int]:
        return []

    def refuse_beyond(self, label: Label, sides: Sequence[int]) -> None:  # noqa: B027
        """Refuse any more typed faces than these dice have."""

    def ask_ahead(self, label: Label, sides: Sequence[int], prompt: str) -> None:  # noqa: B027
        """At the table, require a face for each of these dice now, and ask for none later."""


class RecordingDice(Dice):
    """Typed faces first, then those of an earlier playing, then fresh ones. Everything thrown goes on the tape.

    With `ask`, whoever types a roll's first die types all of them: a missing one is asked for, and an extra one is
    refused. A program may leave dice to the app, and may send those that a roll only might need.
    """

    def __init__(
        self,
        random: Random,
        *,
        earlier: Iterable[tuple[Label, Throw]] = (),
        keep_outcomes: bool = False,
        ask: bool = False,
        replaying: bool = False,
    ) -> None:
        self.tape: Tape = []
        self.asks, self.replaying = ask, replaying
        self._random = random
        self._keep_outcomes = keep_outcomes
        self._typed: dict[Label, deque[int]] = {}
        self._fields: dict[Label, str] = {}
        # The rolls whose dice the table means to roll itself.
        self._real: set[Label] = set()
        # The rolls that have more faces than in any earlier playing.
        self._lengthened: set[Label] = set()
        self._earlier: dict[Label, deque[Throw]] = {}
        for label, throw in earlier:
            self._earlier.setdefault(label, deque()).append(throw)

    def give(
        self,
        label: Label,
        faces: Sequence[int],
        *,
        largest: int,
        field: str,
        spare: bool = False,
    ) -> None:
        # A 0 waits until its die is known: a game of d20s may still call for a d10.
        for face in filter(None, faces):
            read_face(face, largest, field)
        self._fields[label] = field
        self._typed.setdefault(label, deque()).extend(faces)
        if spare or self.replaying:
            return
        earlier = [
            face for throw in self._earlier.get(label, ()) for face in throw.faces
        ]
        if self.asks and faces and list(faces) != earlier:
            self._real.add(label)
        if len(self._typed[label]) > len(earlier):
            self._lengthened.add(label)

    def take_unused(self, label: Label) -> list[int]:
        return list(self._typed.pop(label, ()))

    def refuse_beyond(self, label: Label, sides: Sequence[int]) -> None:
        self._refuse_extra(label, len(sides), sides[0])

    def _refuse_extra(self, label: Label, wanted: int, first_die: int) -> None:
        extra = list(self._typed.get(label, ()))[wanted:]
        if extra and label in self._lengthened:
            message = f"That is more dice than this roll takes: {listing(map(str, extra))} would be left over."
            if first_die == 100:
                message += " Type a d100 as one number."
            raise Refusal(message, self._fields[label])

    def ask_ahead(self, label: Label, sides: Sequence[int], prompt: str) -> None:
        if label not in self._real:
            return
        typed = len(self._typed[label])
        if typed < len(sides):
            raise self._needs_die(label, prompt, sides[typed])
        self.refuse_beyond(label, sides)
        self._real.remove(label)

    def refuse_leftovers(self) -> None:
        """At the table a die that goes unused is a slip, such as 7 5 for a d100's 75."""
        unused = [
            label for label in self._typed if label in self._real and self._typed[label]
        ]
        if not unused:
            return
        first_dice = {
            label: throw.dice[0][0]
            for label, throw in reversed(self.tape)
            if throw.dice
        }
        for label in unused:
            if label in first_dice:
                self._refuse_extra(label, 0, first_dice[label])
            elif label in self._lengthened and not _second_chance(label, first_dice):
                raise Refusal(
                    "This is not rolled now, so these dice would be lost. Empty the box.",
                    self._fields[label],
                )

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
        same_dice = (
            earlier
            if earlier and tuple(die for die, _ in earlier.dice) == roll.sides
            else None
        )
        faces = []
        for index, die in enumerate(roll.sides):
            if typed:
                faces.append(read_face(typed.popleft(), die, self._fields[label]))
            elif label in self._real:
                raise self._needs_die(label, roll.prompt, die)
            else:
                faces.append(
                    same_dice.dice[index][1]
                    if same_dice
                    else self._random.randrange(die) + 1
                )
        kept = (
            same_dice.outcome
            if same_dice and self._keep_outcomes and roll.narrated
            else ""
        )
        return Throw(
            tuple(zip(roll.sides, faces, strict=True)), kept or roll.outcome(faces)
        )

    def _needs_die(self, label: Label, prompt: str, die: int) -> NeedsDie:
        rolled: dict[str, list[str]] = {}
        for other, throw in self.tape:
            if other in self._fields and other not in self._real:
                rolled.setdefault(self._fields[other], []).extend(
                    str(face) for _, face in throw.dice
                )
        message = f"{prompt} Roll another d{die} and add it here.".lstrip()
        return NeedsDie(
            message,
            self._fields[label],
            {field: " ".join(faces) for field, faces in rolled.items()},
        )


def _second_chance(label: Label, thrown: Container[Label]) -> bool:
    """Dice for a book are typed in case the lesson earns nothing, so it is no slip when they are not needed."""
    return label.purpose == "study" and label._replace(purpose="lesson") in thrown


def read_face(face: int, sides: int, field: str) -> int:
    """A d10 shows its 10 as 0, and a d100 its 100 as 00."""
    if face == 0 and sides in (10, 100):
        return sides
    if not 1 <= face <= sides:
        raise Refusal(
            f"A d{sides} has no {face}. Type one number for each die, with a space between.",
            field,
        )
    return face


def faces_by_label(tape: Tape) -> dict[Label, list[int]]:
    faces: dict[Label, list[int]] = {}
    for label, throw in tape:
        faces.setdefault(label, []).extend(face for _, face in throw.dice)
    return faces
