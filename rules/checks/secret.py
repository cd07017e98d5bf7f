"""Learning held back from secret checks, and the three ways in which it is let go."""

from collections import defaultdict

from rules.basics import limits
from rules.basics.dice import Label
from rules.basics.refusals import Refusal
from rules.checks.resolve import learn_from, title_of
from rules.engine.actions import Discard, Reveal
from rules.engine.context import ActionContext
from rules.engine.describe_changes import tell_differences
from rules.engine.ruleset import Result, ruleset_of
from rules.state.game import Game
from rules.state.records import HELD, Pending


def held_results(game: Game) -> list[Pending]:
    """In the order that they were rolled."""
    return sorted(
        (each for each in game.pending.values() if each.kind == HELD),
        key=lambda each: each.hidden["order"],
    )


def reveal(context: ActionContext, action: Reveal) -> None:
    for held in _held_by(context, action):
        _release(context, held)
    if all(entry.secret for entry in context.entries):
        context.title = f"Still hidden from the players: {title_of(context)}"
    else:
        context.title = f"Revealed: {title_of(context)}"


def discard(context: ActionContext, action: Discard) -> None:
    game = context.game
    for held in _held_by(context, action):
        game.drop(held)
        text = "The held learning is discarded."
        context.note(
            "discard",
            text,
            game.characters[held.character],
            game.skills[held.skill],
            secret=True,
        )
    context.title = f"Discarded: {title_of(context)}"


def release_quietly(context: ActionContext) -> None:
    """When either clock moves, sheets catch up. Players see what changed, and nothing of the checks."""
    first, savepoint = len(context.entries), context.game.savepoint()
    for held in held_results(context.game):
        _release(context, held)
    for entry in context.entries[first:]:
        entry.secret, entry.level_before, entry.level_after = True, None, None
        entry.text += " The players are told only of any change to the sheet."
    tell_differences(
        context, context.game.changes(savepoint), "learning", because="From experience"
    )


def _held_by(context: ActionContext, action: Reveal | Discard) -> list[Pending]:
    found = [
        held
        for held in held_results(context.game)
        if held.hidden["action"] == action.action
    ]
    if action.character:
        character = context.character(action.character)
        found = [held for held in found if held.character == character.id]
    if not found:
        raise Refusal(
            "Nothing is held from that check. It may have been revealed or applied already.",
            "action",
        )
    return found


def _release(context: ActionContext, held: Pending) -> None:
    game, facts = context.game, held.hidden
    game.drop(held)
    label = Label(game.week, "", "", f"held {held.id}")
    # They were checked when they were typed, and the options may have changed since.
    context.dice.give(
        label, facts["unused"], largest=limits.LARGEST_DIE, field="action", spare=True
    )
    dice = tuple((sides, face) for sides, face in facts["dice"])
    known = defaultdict(int, facts["facts"])
    result = Result(
        held.character,
        held.skill,
        facts["outcome"],
        dice,
        facts["working"],
        known,
        "open",
        label,
    )
    learn_from(
        context, result, ruleset_of(game).under(facts.get("options") or game.options)
    )
