"""Rolls, and the interface through which a rule throws them.

A rule describes a `Roll` and asks the dice to throw it under a `Label`. It may then act
only on the roll's `branch_key`. That lets the odds branch once for each thing that can
happen, and not once for each face.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from rules.basics.refusals import Refusal

Die = tuple[int, int]  # sides, face


class Label(NamedTuple):
    """Whose roll it is, and what for. Names are `wording.key`s, to survive a replay."""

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
        return sum(self.faces)


Tape = list[tuple[Label, Throw]]


class Roll(ABC):
    """The dice to throw, and how to read them.

    Subclasses are frozen dataclasses, so that the odds can be remembered by roll.
    """

    __slots__ = ()
    # An outcome that the table has heard stands through a correction. One that only
    # decides learning does not.
    narrated: ClassVar[bool] = False
    prompt: ClassVar[str] = ""

    @property
    @abstractmethod
    def sides(self) -> tuple[int, ...]:
        """The sides of each die that is always thrown."""

    def another_die(self, faces: Sequence[int]) -> int:
        """The sides of a further die that these faces call for, or 0 for none.

        This is how a die explodes. There must be a limit to how often.
        """
        return 0

    def faces_of_another(self, die: int) -> Sequence[int]:
        """The faces that a further die can show."""
        return range(1, die + 1)

    def read(self, typed: int, die: int, before: Sequence[int], field: str) -> int:
        """The face that a typed number means. `before` are the roll's faces so far."""
        return read_face(typed, die, field)

    def name_of(self, die: int, before: Sequence[int]) -> str:
        """What the table calls the die that follows these faces."""
        return f"d{die}"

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

    def summary(self, faces: Sequence[int]) -> Hashable:
        """Everything about the first few faces that can matter once the rest are in.

        For dice that are added up it is their sum, and for a pool its successes. The
        odds follow one set of faces for each summary, so many dice stay cheap.
        """
        return tuple(faces)

    def next_die(self, faces: Sequence[int]) -> int:
        """The sides of the die that follows these faces, or 0 when the roll is over."""
        if len(faces) < len(self.sides):
            return self.sides[len(faces)]
        return self.another_die(faces)

    def next_faces(self, die: int, before: Sequence[int]) -> Sequence[int]:
        """The faces that the next die can show."""
        if len(before) < len(self.sides):
            return range(1, die + 1)
        return self.faces_of_another(die)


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

    def summary(self, faces: Sequence[int]) -> Hashable:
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
        if self.low <= faces[0] <= self.high:
            return "success"
        return "failure"


class Dice(ABC):
    # Whether somebody at the table is there to be asked for more.
    asks = False
    # Whether the action was accepted once already. What was allowed then is again.
    replaying = False

    @abstractmethod
    def throw(self, label: Label, roll: Roll) -> Throw: ...

    def offer(self, label: Label, roll: Roll, count: int) -> list[Throw]:
        """Several throws of one roll, of which somebody will keep one."""
        return [self.throw(label, roll) for _ in range(count)]

    def give(  # noqa: B027
        self,
        label: Label,
        faces: Sequence[int],
        *,
        largest: int,
        field: str,
        spare: bool = False,
    ) -> None:
        """Hand over faces from real dice.

        `spare` ones were put by earlier, and may be too many or too few.
        """

    def take_unused(self, label: Label) -> list[int]:
        return []

    def stop_asking(self, label: Label) -> None:  # noqa: B027
        """Roll whatever else this roll needs, though its first dice were typed."""

    def refuse_beyond(self, label: Label, sides: Sequence[int]) -> None:  # noqa: B027
        """Refuse any more typed faces than these dice have."""

    def ask_ahead(  # noqa: B027
        self, label: Label, sides: Sequence[int], prompt: str, *, tens: bool = False
    ) -> None:
        """At the table, require a face for each of these dice now, and none later.

        With `tens`, each d100 after the first is a tens die.
        """


def read_face(face: int, sides: int, field: str) -> int:
    """A d10 shows its 10 as 0, and a d100 its 100 as 00."""
    if face == 0 and sides in (10, 100):
        return sides
    if not 1 <= face <= sides:
        advice = "Type one number for each die, with a space between."
        raise Refusal(f"A d{sides} has no {face}. {advice}", field)
    return face


def faces_by_label(tape: Tape) -> dict[Label, list[int]]:
    faces: dict[Label, list[int]] = {}
    for label, throw in tape:
        faces.setdefault(label, []).extend(throw.faces)
    return faces
