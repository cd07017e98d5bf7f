"""Undo and redo. They write back what was recorded, so no ruleset has code for them."""

from collections.abc import Sequence

from rules.basics.refusals import Refusal
from rules.catalogue import write_action
from rules.engine.actions import Redo, Undo
from rules.engine.entries import Entry, Played
from rules.services import BEGIN
from rules.state.game import Game
from rules.state.patches import apply_patches

# These actions record what was done to the history. They have no changes of their own,
# and are never replayed.
UNDO = "undo"
REDO = "redo"
REVERSALS = (UNDO, REDO)
CORRECTIONS = ("correct", "regrade")
UNCORRECTABLE = (BEGIN, *REVERSALS, *CORRECTIONS)


def take_back(game: Game, actions: Sequence[Played]) -> None:
    """Write back the values from before these actions.

    They must be the latest ones, in the order that they were played.
    """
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
    """Take back the actions in `out`, and put back those in `back`.

    Usually one of the two is just the subject, and the other is empty. Reversing a
    correction swaps the corrected actions for the originals, or the other way round.
    """
    if subject.kind == BEGIN:
        raise Refusal("There is nothing to undo.")
    take_back(game, out)
    for played in back:
        apply_patches(game, played.changes)
    verb = "Took" if action.kind == UNDO else "Put"
    text = f"{verb} back “{subject.title}”."
    return Played(
        id=id,
        kind=action.kind,
        week=game.week,
        title=action.kind.title(),
        request=write_action(action),
        entries=[entry_about(subject, action.kind, game.week, text)],
        tape=[],
        changes=[],
        secret=subject.secret,
    )


def entry_about(played: Played, kind: str, week: int, text: str) -> Entry:
    """An entry about an action, which reaches only people who could see that action."""
    public = [entry for entry in played.entries if not entry.secret]
    seen = public or played.entries
    character = ""
    if seen and all(entry.character for entry in seen):
        character = seen[0].character
    return Entry(kind, week, text, character, secret=played.secret)
