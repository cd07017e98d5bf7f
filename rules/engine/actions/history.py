"""Actions that undo, redo or correct earlier ones."""

from typing import Annotated, Any, Literal

from pydantic import Field

from rules.basics import limits
from rules.basics.fields import Id, Word
from rules.engine.actions.base import Action
from rules.engine.names import CharacterName


class Undo(Action):
    kind: Literal["undo"] = "undo"
    action: Id | None = None


class Redo(Action):
    """Puts back what the latest undo took, with the dice that it had, if nothing else
    has been played since.
    """

    kind: Literal["redo"] = "redo"
    action: Id | None = None


class Correct(Action):
    """`drop` withdraws later actions that would no longer be legal.

    `revision` is the one that was previewed.
    """

    kind: Literal["correct"] = "correct"
    action: Id
    replacement: dict[str, Any] | None
    later_outcomes: Literal["keep", "recompute"] = "keep"
    drop: Annotated[list[Id], Field(max_length=limits.CORRECTION_REACH)] = []
    revision: int | None = None
    real_dice: bool = Field(
        default=False,
        description="Refuses a retyped roll that has a die too many or too few.",
    )


class Regrade(Action):
    """A correction that keeps a check's dice and gives it another outcome."""

    kind: Literal["regrade"] = "regrade"
    action: Id
    outcome: Word
    character: CharacterName | None = None
