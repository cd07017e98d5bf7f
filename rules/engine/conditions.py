"""Conditions, such as Dazed. Each puts a penalty die on one attribute's rolls."""

from dataclasses import replace

from rules.basics.refusals import Refusal
from rules.basics.wording import key, listing
from rules.engine.context import ActionContext
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game
from rules.state.records import Character


def condition_called(game: Game, name: str, field: str = "condition") -> str:
    """Return the condition as the rules spell it."""
    conditions = game.rules.conditions
    for condition in conditions:
        if key(condition) == key(name):
            return condition
    if not conditions:
        raise Refusal("These rules have no conditions.", field)
    raise Refusal(f"A condition is {listing(conditions, 'or')}.", field)


def free_conditions(game: Game, character: Character) -> list[str]:
    """Return those that the character does not have."""
    return [name for name in game.rules.conditions if name not in character.conditions]


def set_condition(
    context: ActionContext, character: Character, condition: str, *, because: str = ""
) -> None:
    game = context.game
    character = game.characters[character.id]
    game.put(replace(character, conditions=[*character.conditions, condition]))
    _, penalty = ruleset_of(game).extra_dice_names
    attribute = game.rules.conditions[condition]
    skills = game.rules.words.skills
    text = f"Is {condition}: a {penalty} on {attribute} and its {skills}."
    context.note("condition", text, character, working=because)


def clear_condition(context: ActionContext, character: Character, name: str) -> None:
    kept = [condition for condition in character.conditions if condition != name]
    context.game.put(replace(character, conditions=kept))
    context.note("condition", f"Is no longer {name}.", character)
