"""Dice that fall every way: a rule is played once for each, and then taken back."""

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from rules.basics.dice import Dice, Label, Roll, Throw
from rules.basics.distribution import branches
from rules.engine.context import ActionContext
from rules.state.game import Game

T = TypeVar("T", bound=Hashable)


@dataclass(slots=True)
class Fork:
    branches: int
    taken: int = 0


class BranchingDice(Dice):
    """Follows one path through a rule's rolls. `next_path` turns like an odometer."""

    def __init__(self) -> None:
        self.chance = 1.0
        self.offered = 1
        # The `key` of the character and of the skill of each roll, on any path.
        self.rolled_for: set[tuple[str, str]] = set()
        self._forks: list[Fork] = []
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
        if label in self._typed:
            found = branches(roll, self._shown(label, roll))
        else:
            found = branches(roll)
        if self._depth == len(self._forks):
            self._forks.append(Fork(len(found)))
        throw, chance = found[self._forks[self._depth].taken]
        self._depth += 1
        self.chance *= chance
        self.rolled_for.add((label.character, label.skill))
        return throw

    def offer(self, label: Label, roll: Roll, count: int) -> list[Throw]:
        """The dice are alike, so one stands for all. `Endings.keeping` chooses."""
        self.offered = count
        return [self.throw(label, roll)] * count

    def _shown(self, label: Label, roll: Roll) -> tuple[int, ...]:
        typed, field = self._typed[label]
        faces: list[int] = []
        while typed and (die := roll.next_die(faces)):
            faces.append(roll.read(typed.popleft(), die, faces, field))
        return tuple(faces)

    def next_path(self) -> bool:
        """Start on the next path. False when every one has been followed."""
        forks = self._forks
        while forks and forks[-1].taken + 1 == forks[-1].branches:
            forks.pop()
        if forks:
            forks[-1].taken += 1
        self.chance = 1.0
        self._depth = 0
        self._typed = {}
        return bool(forks)


class Endings(NamedTuple, Generic[T]):
    """How a rule can end. If several dice were offered, `chances` are for just one."""

    chances: dict[T, float]
    offered: int = 1
    rolled_for: frozenset[tuple[str, str]] = frozenset()
    paths: int = 0

    def keeping(self, worth: Callable[[T], Any]) -> dict[T, float]:
        """The chances when the offered die of most worth is kept."""
        if self.offered == 1:
            return self.chances
        kept = {}
        below = 0.0
        for ending in sorted(self.chances, key=worth):
            # The best of several is no better than this only if none of them is.
            up_to = below + self.chances[ending]
            kept[ending] = up_to**self.offered - below**self.offered
            below = up_to
        return kept


def every_way(game: Game, play: Callable[[ActionContext], T]) -> Endings[T]:
    """`play` runs a rule and says how it ended. The game is left as it was."""
    dice = BranchingDice()
    savepoint = game.savepoint()
    chances: dict[T, float] = {}
    paths = 0
    while True:
        try:
            ending = play(ActionContext(game, dice))
        finally:
            game.rewind(savepoint)
        chances[ending] = chances.get(ending, 0.0) + dice.chance
        paths += 1
        if not dice.next_path():
            return Endings(chances, dice.offered, frozenset(dice.rolled_for), paths)
