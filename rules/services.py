"""Playing one action on a game in memory. This is the rules' front door."""

from random import Random
from typing import Any

from rules.basics.dice import Tape
from rules.basics.progress_bars import UNWATCHED, ProgressBar
from rules.basics.recording_dice import RecordingDice
from rules.basics.refusals import Forbidden, Refusal
from rules.catalogue import catalogue, read_action, write_action
from rules.engine.actions import Action
from rules.engine.actions.downtime import subject_type
from rules.engine.change_options import read_options
from rules.engine.context import ActionContext
from rules.engine.entries import Entry, Played, trim_headlines
from rules.engine.names import Ids, Legend, add_to_legend
from rules.engine.ruleset import AnyRuleset, ruleset_of
from rules.state.game import Game
from rules.state.invariants import refuse_outgrown
from rules.state.patches import patch_of
from rules.state.records import Calendar, Character, ChosenOptions
from rules.state.visibility import GM, Viewer

BEGIN = "begin"

# The record type and the name of a character, a skill or a source.
Mention = tuple[str, str]


def begin(
    ruleset: AnyRuleset, options: dict[str, Any], *, id: str
) -> tuple[Game, Played]:
    """Return a new game, and the action that opens its history."""
    game = Game(ruleset)
    game.put(Calendar(1))
    game.put(ChosenOptions(read_options(ruleset, options)))
    played = Played(
        id=id,
        kind=BEGIN,
        week=1,
        title="The campaign begins",
        request={"kind": BEGIN, "options": game.options},
        entries=[Entry(BEGIN, 1, f"Played with {ruleset_of(game).game.title}.")],
        tape=[],
        changes=[patch_of(change) for change in game.changes()],
        secret=False,
    )
    return game, played


def refuse_unless_allowed(viewer: Viewer, action: Action) -> None:
    if not (viewer.gm or action.for_players):
        raise Forbidden("Only the GM can do that.")


def play(
    game: Game,
    action: Action,
    dice: RecordingDice,
    *,
    id: str,
    viewer: Viewer = GM,
    weeks_narrated: int | None = None,
    progress_bar: ProgressBar = UNWATCHED,
    ids: Ids | None = None,
) -> Played:
    """Change the game as the action asks, or refuse and leave it as it was."""
    refuse_unless_allowed(viewer, action)
    handler = catalogue(ruleset_of(game))[action.kind].play
    if handler is None:
        message = "An undo, a redo or a correction cannot stand in for another action."
        raise Refusal(message, "replacement")
    context = ActionContext(
        game=game,
        dice=dice,
        id=id,
        viewer=viewer,
        weeks_narrated=weeks_narrated,
        progress_bar=progress_bar,
        ids=ids or {},
    )
    request, mentioned = _written_down(action)
    # Names are looked up both before and after, as the action may add or rename things.
    names: Legend = {}
    add_to_legend(names, game, mentioned)

    savepoint = game.savepoint()
    try:
        handler(context, action)
        dice.refuse_leftovers()
        if not context.entries:
            raise Refusal("Nothing has changed, so there is nothing to save.")
        changes = game.changes(savepoint)
        refuse_outgrown(game, changes)
    except Refusal:
        game.rewind(savepoint)
        raise

    trim_headlines(context.entries)
    add_to_legend(names, game, mentioned + _named_on_tape(dice.tape))
    return Played(
        id=id,
        kind=action.kind,
        week=context.first_week,
        title=context.title,
        request=request,
        entries=context.entries,
        tape=dice.tape,
        changes=[patch_of(change) for change in changes],
        secret=all(entry.secret for entry in context.entries),
        names=names,
    )


def try_out(game: Game, values: dict[str, Any], viewer: Viewer = GM) -> list[Entry]:
    """Play an action that needs no dice, take it back, and return what it said."""
    action = read_action(ruleset_of(game), values)
    savepoint = game.savepoint()
    played = play(game, action, RecordingDice(Random(0)), id="tried", viewer=viewer)
    game.rewind(savepoint)
    return played.entries


def _written_down(action: Action) -> tuple[dict[str, Any], list[Mention]]:
    """Return the action as it is stored, and each thing that it names, once."""
    mentioned: dict[Mention, None] = {}

    def note(record_type: str, name: str) -> str:
        mentioned[record_type, name] = None
        return name

    request = write_action(action, note)
    return request, list(mentioned)


def _named_on_tape(tape: Tape) -> list[Mention]:
    characters = {label.character for label, _ in tape}
    subjects = {(label.purpose, label.skill) for label, _ in tape}
    mentioned = []
    for name in sorted(characters):
        mentioned.append((Character.record_type, name))
    for purpose, name in sorted(subjects):
        mentioned.append((subject_type(purpose), name))
    return mentioned
