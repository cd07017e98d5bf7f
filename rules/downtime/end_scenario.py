"""End scenario: each player character makes the rolls that the adventure earned, now or later."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rules.basics.dice import Label
from rules.basics.refusals import Refusal, Stale
from rules.basics.wording import key
from rules.checks.secret import release_quietly
from rules.downtime.tick import refuse_while_undecided
from rules.engine.actions import ClosingDice, EndScenario, RollOwed
from rules.engine.context import ActionContext
from rules.engine.ruleset import ruleset_of
from rules.state.records import OWED, Pending


def end_scenario(context: ActionContext, action: EndScenario[Any]) -> None:
    game = context.game
    if action.from_scenario not in (None, game.calendar.scenario):
        raise Stale(
            "That scenario has already ended, so nothing more was rolled. The history has its report."
        )
    if context.weeks_narrated is None:
        refuse_while_undecided(game)
    waiting = {context.character(name, "wait").id for name in action.wait}
    dice = _hand_over(context, action.dice)
    context.title = "The scenario ends"
    context.note("scenario", "The scenario is over.")
    release_quietly(context)
    game.put(replace(game.calendar, scenario=game.calendar.scenario + 1))
    for character in game.party():
        owed = ruleset_of(game).set_aside(context, character)
        if owed is None:
            continue
        character, declared = game.characters[character.id], dice.get(character.id, [])
        choice = ruleset_of(game).must_choose(context, character, owed, declared)
        if choice and not context.dice.replaying:
            _refuse_half_a_choice(action.dice, declared, f"{character.name}: {choice}")
        if choice or character.id in waiting:
            game.put(
                Pending(
                    context.new_id(OWED, character.id),
                    OWED,
                    character.id,
                    "",
                    game.week,
                    owed,
                )
            )
            context.note(
                "owed", choice or "Will make the scenario’s rolls later.", character
            )
        else:
            ruleset_of(game).close(context, character, owed, declared)


def _refuse_half_a_choice(
    dice: Sequence[ClosingDice], declared: Sequence[ClosingDice], why: str
) -> None:
    """Leaving the choice to the player would lose what has been typed for it."""
    for line in declared:
        if fields := ["faces"] if line.faces else line.declared():
            raise Refusal(why, f"dice:{dice.index(line)}:{fields[0]}")


def roll_owed(context: ActionContext, action: RollOwed[Any]) -> None:
    game = context.game
    pending = context.question(action.pending)
    if pending.kind != OWED:
        raise Refusal("That is not a roll left from a scenario.", "pending")
    character = game.characters[pending.character]
    context.refuse_players_dice(any(each.faces for each in action.dice))
    declared = _hand_over(context, action.dice).get(character.id, [])
    if choice := ruleset_of(game).must_choose(
        context, character, pending.facts, declared
    ):
        raise Refusal(choice, "dice")
    game.drop(pending)
    context.title = (
        f"{character.name} makes the rolls from week {pending.week}’s scenario"
    )
    ruleset_of(game).close(context, character, pending.facts, declared)


def _hand_over(
    context: ActionContext, dice: Sequence[ClosingDice]
) -> dict[str, list[ClosingDice]]:
    by_character: dict[str, list[ClosingDice]] = {}
    for index, typed in enumerate(dice):
        character = context.character(typed.character, f"dice:{index}:character")
        label = Label(
            context.game.week, key(character.name), key(typed.skill or ""), "closing"
        )
        largest = ruleset_of(context.game).largest_die
        context.dice.give(
            label, typed.faces, largest=largest, field=f"dice:{index}:faces"
        )
        by_character.setdefault(character.id, []).append(typed)
    return by_character
