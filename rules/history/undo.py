"""Undo and redo. They write back what was recorded, so no ruleset has code for either."""

from collections.abc import Sequence

from rules.basics.refusals import Refusal
from rules.catalogue import write_action
from rules.engine.actions import Redo, Undo
from rules.engine.entries import Entry, Played
from rules.services import BEGIN
from rules.state.game import Game
from rules.state.patches import apply_patches

# These record what was done to the history. They have no changes of their own, and are never replayed.
UNDO, REDO = REVERSALS = ("undo", "redo")
CORRECTIONS = ("correct", "regrade")
UNCORRECTABLE = (BEGIN, *REVERSALS, *CORRECTIONS)


def take_back(game: Game, actions: Sequence[Played]) -> None:
    """Write back the values from before these actions, which are the latest ones, in the order played."""
    for played in reversed(actions):
        apply_patches(game, (patch.reversed() for patch in played.changes))


def reverse(
    game: Game,
    action: Undo | Redo,
    subject: Played,
    *,
    id: str,
    out: Sequence[Played],
    back: Sequence[Played],
) -> Played:
    """The actions in `out` leave the end of the story, and those in `back` return to it.

    Usually one of the two is the subject alone. Reversing a correction swaps one telling for the other.
    """
    if subject.kind == BEGIN:
        raise Refusal("There is nothing to undo.")
    take_back(game, out)
    for played in back:
        apply_patches(game, played.changes)
    text = f"{'Took' if action.kind == UNDO else 'Put'} back “{subject.title}”."
    entries = [entry_about(subject, action.kind, game.week, text)]
    return Played(
        id,
        action.kind,
        game.week,
        action.kind.title(),
        write_action(action),
        entries,
        [],
        [],
        subject.secret,
    )


def entry_about(played: Played, kind: str, week: int, text: str) -> Entry:
    """It reaches only people who could see that action."""
    seen = [entry for entry in played.entries if not entry.secret] or played.entries
    character = (
        seen[0].character if seen and all(entry.character for entry in seen) else ""
    )
    return Entry(kind, week, text, character, secret=played.secret)
