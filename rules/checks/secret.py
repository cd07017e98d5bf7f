"""Learning held back from secret checks.

The GM can reveal it or discard it. Otherwise it is applied quietly when time passes or
a scenario ends.
"""

from collections import defaultdict

from rules.basics import limits
from rules.basics.dice import Label
from rules.basics.refusals import Refusal
from rules.checks.resolve import learn_from, title_of
from rules.engine.actions import Discard, Reveal
from rules.engine.context import ActionContext
from rules.engine.describe_changes import tell_differences
from rules.engine.ruleset import AnyRuleset, Result, ruleset_of
from rules.state.game import Game
from rules.state.pending import Setup
from rules.state.records import HELD, Pending


def held_results(game: Game) -> list[Pending]:
    """Return the held results, in the order that they were rolled."""
    results = [pending for pending in game.pending.values() if pending.kind == HELD]
    return sorted(results, key=lambda held: held.hidden["order"])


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
        character = game.characters[held.character]
        context.note("discard", text, character, game.subject_of(held), secret=True)
    context.title = f"Discarded: {title_of(context)}"


def release_quietly(context: ActionContext) -> None:
    """Apply all held learning, and end every second chance, as a clock moves on.

    Players see what changed, and nothing of the checks.
    """
    game = context.game
    first_entry = len(context.entries)
    savepoint = game.savepoint()
    for held in held_results(game):
        _release(context, held)
    for entry in context.entries[first_entry:]:
        entry.secret = True
        entry.level_before = None
        entry.level_after = None
        entry.text += " The players are told only of any change to the sheet."
    game.drop_second_chances()
    changes = game.changes(savepoint)
    tell_differences(context, changes, "learning", because="From experience")


def _held_by(context: ActionContext, action: Reveal | Discard) -> list[Pending]:
    """Return the held results that the action names, or refuse if there are none."""
    results = held_results(context.game)
    found = [held for held in results if held.hidden["action"] == action.action]
    if action.character:
        character = context.character(action.character)
        found = [held for held in found if held.character == character.id]
    if not found:
        hint = "It may have been revealed or applied already."
        raise Refusal(f"Nothing is held from that check. {hint}", "action")
    return found


def _release(context: ActionContext, held: Pending) -> None:
    """Learn from a held result, under the options that it was rolled under."""
    game = context.game
    stored = held.hidden
    game.drop(held)
    label = Label(game.week, "", "", f"held {held.id}")
    # These faces were checked when typed, and the options may have changed since.
    largest = limits.LARGEST_DIE
    unused = stored["unused"]
    context.dice.give(label, unused, largest=largest, field="action", spare=True)
    result = _result_of(held, label)
    if "setup" in stored:
        result = result._replace(setup=Setup.model_validate(stored["setup"]))
    learn_from(context, result, _rules_of(game, held), stored["action"])


def held_facts(game: Game, held: Pending) -> dict[str, int | str]:
    """Return the facts that a held result's entry will have, such as its grade."""
    result = _result_of(held, Label(held.week, "", "", ""))
    return _rules_of(game, held).facts_of(result)


def _rules_of(game: Game, held: Pending) -> AnyRuleset:
    return ruleset_of(game).under(held.hidden.get("options") or game.options)


def _result_of(held: Pending, label: Label) -> Result:
    stored = held.hidden
    return Result(
        character=held.character,
        skill=held.skill,
        outcome=stored["outcome"],
        dice=tuple((sides, face) for sides, face in stored["dice"]),
        working=stored["working"],
        facts=defaultdict(int, stored["facts"]),
        veil="open",
        label=label,
        subject=held.subject,
    )
