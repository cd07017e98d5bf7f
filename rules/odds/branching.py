"""Dice that fall every way: a rule is played once for each thing that can happen, and then taken back."""

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from itertools import product
from math import prod
from typing import Any, Generic, NamedTuple, TypeVar

from rules.basics.dice import Dice, Label, Roll, Throw, read_face
from rules.engine.context import ActionContext
from rules.state.game import Game

T = TypeVar("T", bound=Hashable)


@lru_cache(maxsize=8192)
def gists(roll: Roll, shown: tuple[int, ...] = ()) -> tuple[tuple[Throw, float], ...]:
    """One throw for each branch_key that the roll can have, with its chance. `shown` are dice already on the table."""
    sides = roll.sides
    found: dict[Hashable, list[tuple[int, ...]]] = {}
    for rest in product(*(range(1, die + 1) for die in sides[len(shown) :])):
        found.setdefault(roll.branch_key(shown + rest), []).append(shown + rest)
    total = prod(sides[len(shown) :])
    return tuple(
        (
            Throw(tuple(zip(sides, ways[0], strict=True)), roll.outcome(ways[0])),
            len(ways) / total,
        )
        for ways in found.values()
    )


class BranchingDice(Dice):
    """Follows one path through a rule's rolls. `next_path` turns to the next, like an odometer."""

    def __init__(self) -> None:
        self.chance = 1.0
        self.offered = 1
        self.forked = False
        self._forks: list[list[int]] = []  # the way taken, and how many there are
        self._depth = 0
        self._typed: dict[Label, tuple[deque[int], str]] = {}

    def give(
        self,
        label: Label,
        faces: Sequence[int],
        *,
        largest: int,
        field: str,
        spare: bool = False,
    ) -> None:
        if faces:
            self._typed[label] = deque(faces), field

    def throw(self, label: Label, roll: Roll) -> Throw:
        ways = gists(roll, self._shown(label, roll)) if self._typed else gists(roll)
        if self._depth == len(self._forks):
            self._forks.append([0, len(ways)])
        throw, chance = ways[self._forks[self._depth][0]]
        self._depth += 1
        self.chance *= chance
        self.forked = True
        return throw

    def offer(self, label: Label, roll: Roll, count: int) -> list[Throw]:
        """The dice are alike, so one stands for all, and `Ways.keeping` makes the choice between them."""
        self.offered = count
        return [self.throw(label, roll)] * count

    def _shown(self, label: Label, roll: Roll) -> tuple[int, ...]:
        faces, field = self._typed.get(label, (deque(), ""))
        return tuple(
            read_face(faces.popleft(), die, field) for die in roll.sides[: len(faces)]
        )

    def next_path(self) -> bool:
        forks = self._forks
        while forks and forks[-1][0] + 1 == forks[-1][1]:
            forks.pop()
        if forks:
            forks[-1][0] += 1
        self.chance, self._depth, self._typed = 1.0, 0, {}
        return bool(forks)


class Ways(NamedTuple, Generic[T]):
    """How a rule can end. Where several dice were offered, `chances` are those of one of them."""

    chances: dict[T, float]
    offered: int
    rolled: bool
    paths: int

    def keeping(self, worth: Callable[[T], Any]) -> dict[T, float]:
        """The chances when the die of most worth is kept: the best is no better than x only if none is."""
        if self.offered == 1:
            return self.chances
        kept, below = {}, 0.0
        for ending in sorted(self.chances, key=worth):
            up_to = below + self.chances[ending]
            kept[ending], below = up_to**self.offered - below**self.offered, up_to
        return kept


def every_way(game: Game, play: Callable[[ActionContext], T]) -> Ways[T]:
    """`play` runs a rule and says how it ended. The game is left as it was."""
    dice, savepoint, paths = BranchingDice(), game.savepoint(), 0
    chances: dict[T, float] = {}
    while True:
        try:
            ending = play(ActionContext(game, dice))
        finally:
            game.rewind(savepoint)
        chances[ending] = chances.get(ending, 0.0) + dice.chance
        paths += 1
        if not dice.next_path():
            return Ways(chances, dice.offered, dice.forked, paths)
