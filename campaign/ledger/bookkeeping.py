"""Which rows of the history are struck, and which stand again.

The ledger follows this in its tables. The importer follows it in a scratch database,
to see that a history from a file can be undone to its beginning.
"""

from collections.abc import Iterable
from typing import Generic, NamedTuple, Protocol, TypeVar

from campaign.models import Action
from rules.history.undo import CORRECTIONS, REDO, REVERSALS, UNDO
from rules.services import BEGIN

Fate = Action.Fate
# These kinds of action change nothing themselves. They only strike and restore others.
ABOUT_HISTORY = (*REVERSALS, *CORRECTIONS)


class Row(Protocol):
    @property
    def kind(self) -> str: ...

    @property
    def position(self) -> int: ...


R = TypeVar("R", bound=Row)
R_co = TypeVar("R_co", bound=Row, covariant=True)


class Rows(Protocol[R_co]):
    """A history, wherever it is kept."""

    def born_of(self, position: int) -> Iterable[R_co]:
        """The standing rows that the correction there replayed, newest first."""

    def struck_by(self, position: int) -> Iterable[R_co]:
        """The rows that the action there struck, oldest first."""


class Swap(NamedTuple, Generic[R]):
    """The rows that leave the story and those that return, each in that order."""

    leaving: Iterable[R]
    returning: Iterable[R]


def undoing(latest: R, rows: Rows[R]) -> Swap[R]:
    """Returns what an undo of the latest action does to the story.

    An ordinary action simply leaves. For a correction, what it replayed leaves and
    what it struck returns.
    """
    if latest.kind in CORRECTIONS:
        return Swap(rows.born_of(latest.position), rows.struck_by(latest.position))
    return Swap([latest], [])


def fate_in_a_correction(*, first: bool, replayed: bool, quiet: bool) -> Fate:
    """Returns the fate of a row in a corrected story. The first is the one fixed."""
    if not replayed:
        return Fate.WITHDRAWN
    if not first:
        return Fate.REPLAYED
    if quiet:
        return Fate.AMENDED
    return Fate.CORRECTED


def can_be_struck_by(kind: str) -> tuple[str, ...]:
    """Returns the kinds of action that can strike a row of this kind."""
    if kind == BEGIN:
        return ()
    if kind == UNDO:
        return (REDO,)
    if kind in ABOUT_HISTORY:
        return (UNDO,)
    return (UNDO, *CORRECTIONS)


def can_be_born_of(kind: str) -> tuple[str, ...]:
    """Returns the kinds of action that can replay a row of this kind."""
    if kind in ABOUT_HISTORY:
        return ()
    return CORRECTIONS
