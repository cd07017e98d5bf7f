"""The dice of real play: typed in, replayed or rolled, and all kept on a tape."""

from collections import deque
from collections.abc import Container, Iterable, Sequence
from random import Random

from rules.basics.dice import Dice, Die, Label, Roll, Tape, Throw, read_face
from rules.basics.extra_dice import extra_die_name
from rules.basics.refusals import NeedsDie, Refusal
from rules.basics.wording import listing


class RecordingDice(Dice):
    """Uses typed faces first, then those of an earlier playing, then fresh ones.

    With `ask`, whoever types a roll's first die types all of them: a missing one is
    asked for, and an extra one is refused. A program may leave dice to the app, and may
    send those that a roll only might need.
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
        self.asks = ask
        self.replaying = replaying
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
        for face in faces:
            # A 0 waits until its die is known: a game of d20s may call for a d10.
            if face != 0:
                read_face(face, largest, field)
        self._fields[label] = field
        self._typed.setdefault(label, deque()).extend(faces)
        if spare or self.replaying:
            return
        earlier = []
        for throw in self._earlier.get(label, ()):
            earlier += throw.faces
        if self.asks and faces and list(faces) != earlier:
            self._real.add(label)
        if len(self._typed[label]) > len(earlier):
            self._lengthened.add(label)

    def take_unused(self, label: Label) -> list[int]:
        return list(self._typed.pop(label, ()))

    def stop_asking(self, label: Label) -> None:
        self._real.discard(label)

    def refuse_beyond(self, label: Label, sides: Sequence[int]) -> None:
        self._refuse_extra(label, len(sides), sides[0])

    def _refuse_extra(self, label: Label, wanted: int, first_die: int) -> None:
        extra = list(self._typed.get(label, ()))[wanted:]
        if not extra or label not in self._lengthened:
            return
        left = listing(map(str, extra))
        message = f"That is more dice than this roll takes: {left} would be left over."
        if first_die == 100:
            message += " Type a d100 as one number."
        raise Refusal(message, self._fields[label])

    def ask_ahead(
        self, label: Label, sides: Sequence[int], prompt: str, *, tens: bool = False
    ) -> None:
        if label not in self._real:
            return
        typed = len(self._typed[label])
        if typed < len(sides):
            die = f"d{sides[typed]}"
            if tens:
                die = extra_die_name(sides[typed])
            raise self._needs_die(label, prompt, die)
        self.refuse_beyond(label, sides)
        self._real.remove(label)

    def refuse_leftovers(self) -> None:
        """At the table a die that goes unused is a typo, such as 7 5 for 75."""
        for label, faces in self._typed.items():
            if faces and label in self._real:
                self._refuse_leftover(label)

    def _refuse_leftover(self, label: Label) -> None:
        first_dice: dict[Label, int] = {}
        for thrown, throw in self.tape:
            if throw.dice:
                first_dice.setdefault(thrown, throw.dice[0][0])
        if label in first_dice:
            self._refuse_extra(label, 0, first_dice[label])
        elif label in self._lengthened and not _is_a_spare_study_roll(
            label, first_dice
        ):
            why = "This is not rolled now, so these dice would be lost. Empty the box."
            raise Refusal(why, self._fields[label])

    def throw(self, label: Label, roll: Roll) -> Throw:
        if label in self._typed or label in self._earlier:
            throw = self._throw_known(label, roll)
        else:
            throw = self._throw_fresh(roll)
        self.tape.append((label, throw))
        return throw

    def _throw_fresh(self, roll: Roll) -> Throw:
        sides = roll.sides
        faces = [self._random.randrange(die) + 1 for die in sides]
        while die := roll.another_die(faces):
            sides += (die,)
            faces.append(self._any_of(roll.faces_of_another(die)))
        return Throw(tuple(zip(sides, faces, strict=True)), roll.outcome(faces))

    def _any_of(self, faces: Sequence[int]) -> int:
        return faces[self._random.randrange(len(faces))]

    def _throw_known(self, label: Label, roll: Roll) -> Throw:
        earlier = self._take_earlier(label, roll)
        reusable = deque(earlier.dice)
        dice: list[Die] = []
        faces: list[int] = []
        while die := roll.next_die(faces):
            faces.append(self._next_face(label, roll, faces, reusable))
            dice.append((die, faces[-1]))
        if earlier.outcome and self._keep_outcomes and roll.narrated:
            return Throw(tuple(dice), earlier.outcome)
        return Throw(tuple(dice), roll.outcome(faces))

    def _take_earlier(self, label: Label, roll: Roll) -> Throw:
        """The next throw of an earlier playing, or an empty one if its dice differ."""
        if self._earlier.get(label):
            earlier = self._earlier[label].popleft()
            if _has_the_dice_of(earlier, roll):
                return earlier
        return Throw((), "")

    def _next_face(
        self, label: Label, roll: Roll, before: list[int], reusable: deque[Die]
    ) -> int:
        die = roll.next_die(before)
        earlier_die, earlier_face = reusable.popleft() if reusable else (0, 0)
        if typed := self._typed.get(label):
            return roll.read(typed.popleft(), die, before, self._fields[label])
        if label in self._real:
            raise self._needs_die(label, roll.prompt, roll.name_of(die, before))
        possible = roll.next_faces(die, before)
        if earlier_die == die and earlier_face in possible:
            return earlier_face
        return self._any_of(possible)

    def _needs_die(self, label: Label, prompt: str, die: str) -> NeedsDie:
        rolled_by_the_app: dict[str, list[str]] = {}
        for other, throw in self.tape:
            if other in self._fields and other not in self._real:
                faces = rolled_by_the_app.setdefault(self._fields[other], [])
                faces.extend(map(str, throw.faces))
        fill = {field: " ".join(faces) for field, faces in rolled_by_the_app.items()}
        message = f"{prompt} Roll another {die} and add it here.".lstrip()
        return NeedsDie(message, self._fields[label], fill)


def _has_the_dice_of(throw: Throw, roll: Roll) -> bool:
    """Further dice may differ, as when a correction takes away a bane."""
    first_dice = throw.dice[: len(roll.sides)]
    return tuple(die for die, _ in first_dice) == roll.sides


def _is_a_spare_study_roll(label: Label, thrown: Container[Label]) -> bool:
    """Dice for a book are typed in case the lesson earns nothing, and may go unused."""
    return label.purpose == "study" and label._replace(purpose="lesson") in thrown
