"""Playing one action on a game in memory. This is the rules' front door."""

from typing import Any

from rules.basics.dice import RecordingDice, Tape
from rules.basics.progress_bars import UNWATCHED, ProgressBar
from rules.basics.refusals import Forbidden, Refusal
from rules.catalogue import catalogue, write_action
from rules.engine.actions import Action
from rules.engine.change_options import read_options
from rules.engine.context import ActionContext
from rules.engine.entries import Entry, Played, trim_headlines
from rules.engine.names import Ids, Legend, add_to_legend
from rules.engine.ruleset import AnyRuleset, ruleset_of
from rules.state.game import Game
from rules.state.invariants import refuse_outgrown
from rules.state.patches import patch_of
from rules.state.records import Calendar, Character, ChosenOptions, Skill
from rules.state.visibility import GM, Viewer

BEGIN = "begin"


def begin(
    ruleset: AnyRuleset, options: dict[str, Any], *, id: str
) -> tuple[Game, Played]:
    game = Game(ruleset)
    game.put(Calendar(1))
    game.put(ChosenOptions(read_options(ruleset, options)))
    entry = Entry(BEGIN, 1, f"Played with {ruleset.title}.")
    request = {"kind": BEGIN, "options": game.options}
    patches = [patch_of(change) for change in game.changes()]
    return game, Played(
        id, BEGIN, 1, "The campaign begins", request, [entry], [], patches, secret=False
    )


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
    """Change the game as the action asks, or raise a `Refusal` and leave it as it was."""
    refuse_unless_allowed(viewer, action)
    handler = catalogue(ruleset_of(game))[action.kind].play
    if handler is None:
        raise Refusal(
            "An undo, a redo or a correction cannot stand in for another action.",
            "replacement",
        )
    context = ActionContext(
        game, dice, id, viewer, weeks_narrated, progress_bar, ids or {}
    )
    request, mentioned = _written_down(action)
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
    secret = all(entry.secret for entry in context.entries)
    add_to_legend(names, game, [*mentioned, *_on_labels(dice.tape)])
    patches = [patch_of(change) for change in changes]
    return Played(
        id,
        action.kind,
        context.first_week,
        context.title,
        request,
        context.entries,
        dice.tape,
        patches,
        secret,
        names,
    )


def _written_down(action: Action) -> tuple[dict[str, Any], dict[tuple[str, str], None]]:
    """The action as it is stored, and the table and name of each thing that it mentions."""
    mentioned: dict[tuple[str, str], None] = {}

    def note(record_type: str, name: str) -> str:
        mentioned[record_type, name] = None
        return name

    return write_action(action, note), mentioned


def _on_labels(tape: Tape) -> list[tuple[str, str]]:
    characters = sorted({label.character for label, _ in tape})
    skills = sorted({label.skill for label, _ in tape})
    return [(Character.record_type, name) for name in characters] + [
        (Skill.record_type, name) for name in skills
    ]
