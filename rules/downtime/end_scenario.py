"""End scenario: each player character makes the rolls they earned, now or later."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rules.awards.party import give_to_all
from rules.basics.dice import Label
from rules.basics.refusals import Refusal, Stale, blaming
from rules.basics.wording import key
from rules.checks.requested import waits_to_close
from rules.checks.secret import release_quietly
from rules.downtime.tick import refuse_while_undecided
from rules.engine.actions import ClosingDice, EndScenario, RollOwed
from rules.engine.context import ActionContext
from rules.engine.ruleset import ruleset_of
from rules.state.records import OWED, Pending


def end_scenario(context: ActionContext, action: EndScenario[Any]) -> None:
    game = context.game
    rules = ruleset_of(game)
    if action.from_scenario not in (None, game.calendar.scenario):
        raise Stale(
            "That scenario has already ended, so nothing more was rolled. "
            "The history has its report."
        )
    if context.weeks_narrated is None:
        refuse_while_undecided(game)
    waiting = {context.character(name, "wait").id for name in action.wait}
    dice = _hand_over(context, action.dice)
    context.title = "The scenario ends"
    context.note("scenario", "The scenario is over.")
    release_quietly(context)
    game.put(replace(game.calendar, scenario=game.calendar.scenario + 1))
    for index, award in enumerate(action.awards):
        with blaming(f"awards:{index}", "amount"):
            give_to_all(context, award, at_the_end=index)

    for character in game.party():
        if waits_to_close(game, character.id):
            why = f"{character.name} has an award to place first, and rolls after that."
            if not context.dice.replaying:
                _refuse_half_a_choice(action.dice, dice.get(character.id, []), why)
            continue
        owed = rules.set_aside(context, character)
        if owed is None:
            continue
        # Setting aside may have changed the character.
        character = game.characters[character.id]
        declared = dice.get(character.id, [])
        choice = rules.must_choose(context, character, owed, declared)
        if choice and not context.dice.replaying:
            _refuse_half_a_choice(action.dice, declared, f"{character.name}: {choice}")
        if choice or character.id in waiting:
            id = context.new_id(OWED, character.id)
            game.put(Pending(id, OWED, character.id, "", game.week, owed))
            text = choice or "Will make the scenario’s rolls later."
            context.note("owed", text, character)
        else:
            rules.close(context, character, owed, declared)


def _refuse_half_a_choice(
    dice: Sequence[ClosingDice], declared: Sequence[ClosingDice], why: str
) -> None:
    """Leaving the choice to the player would lose what has been typed for it."""
    for line in declared:
        typed = line.declared()
        if line.faces:
            typed = ["faces"]
        if typed:
            raise Refusal(why, f"dice:{dice.index(line)}:{typed[0]}")


def roll_owed(context: ActionContext, action: RollOwed[Any]) -> None:
    """Make the rolls that a character put off when a scenario ended."""
    game = context.game
    rules = ruleset_of(game)
    pending = context.question(action.pending)
    if pending.kind != OWED:
        raise Refusal("That is not a roll left from a scenario.", "pending")
    character = game.characters[pending.character]
    context.refuse_players_dice(any(line.faces for line in action.dice))
    declared = _hand_over(context, action.dice).get(character.id, [])
    if choice := rules.must_choose(context, character, pending.facts, declared):
        raise Refusal(choice, "dice")
    game.drop(pending)
    scenario = f"{game.words.week} {pending.week}’s scenario"
    context.title = f"{character.name} makes the rolls from {scenario}"
    rules.close(context, character, pending.facts, declared)


def _hand_over(
    context: ActionContext, dice: Sequence[ClosingDice]
) -> dict[str, list[ClosingDice]]:
    """Give the typed faces to the dice. Returns the lines by their character's id."""
    week = context.game.week
    largest = ruleset_of(context.game).largest_die
    by_character: dict[str, list[ClosingDice]] = {}
    for index, line in enumerate(dice):
        prefix = f"dice:{index}"
        character = context.character(line.character, f"{prefix}:character")
        label = Label(week, key(character.name), key(line.skill or ""), "closing")
        context.dice.give(label, line.faces, largest=largest, field=f"{prefix}:faces")
        by_character.setdefault(character.id, []).append(line)
    return by_character
