"""Moving counters and clearing conditions, which players may do for themselves."""

from collections.abc import Sequence

from rules.basics import amounts
from rules.basics.dice import Label
from rules.basics.refusals import Refusal
from rules.basics.wording import key
from rules.engine.actions import AMOUNT, Adjust, SetCondition
from rules.engine.conditions import clear_condition, condition_called, set_condition
from rules.engine.context import ActionContext
from rules.engine.counters import move_counter
from rules.state.records import Character, Counter


def adjust(context: ActionContext, action: Adjust) -> None:
    names = list(action.characters)
    if action.character:
        names.append(action.character)
    if not names:
        raise Refusal("Say whose counter it is.", "character")
    refuse_repeated_names(names, "characters")
    characters = [context.own(name) for name in names]
    context.refuse_players_dice(bool(action.dice))
    if not context.viewer.gm:
        _refuse_what_they_lack(context, characters, action.counter)
    counter = context.counter(action.counter)
    move_for_each(
        context, characters, counter, action.amount, action.dice, action.reason
    )
    what = f"{amounts.in_words(action.amount)} {counter.name}"
    context.title = f"{whose(context, characters)}: {what}"


def _refuse_what_they_lack(
    context: ActionContext, characters: list[Character], name: str
) -> None:
    """A player moves only what their sheet shows. A hidden counter is as none."""
    counter = context.game.named(Counter, name)
    for character in characters:
        if counter is None or counter.hidden or counter.id not in character.counters:
            raise Refusal(f"{character.name} has no “{name}”.", "counter")


def move_for_each(
    context: ActionContext,
    characters: list[Character],
    counter: Counter,
    amount: int | str,
    faces: Sequence[int],
    reason: str,
    *,
    purpose: str = AMOUNT,
) -> None:
    """Roll the amount for each character in turn, and move their counter by it."""
    if amount == 0:
        raise Refusal("Give an amount other than 0.", "amount")
    label = Label(context.game.week, "", "", purpose)
    sides = amounts.sides_in(amounts.terms_of(amount)) * len(characters)
    if faces and not sides and not context.dice.replaying:
        raise Refusal("That amount has no dice. Empty this box.", "dice")
    if sides:
        context.dice.give(label, faces, largest=max(sides), field="dice")
        context.dice.refuse_beyond(label, sides)
    for character in characters:
        total, dice, working = amounts.roll_amount(context.dice, label, amount)
        working = "; ".join(part for part in (reason, working) if part)
        move_counter(context, character, counter, total, dice=dice, working=working)


def refuse_repeated_names(names: list[str], field: str) -> None:
    if len({key(name) for name in names}) < len(names):
        raise Refusal("Name each character once.", field)


def whose(context: ActionContext, characters: list[Character]) -> str:
    """Who a title is about. Players read it, so it tells of nobody hidden."""
    known = [character for character in characters if character.known] or characters
    if len(known) == 1:
        return known[0].name
    return "The group"


def change_condition(context: ActionContext, action: SetCondition) -> None:
    character = context.own(action.character)
    # One that is left from other rules can still be cleared.
    had = {key(name): name for name in character.conditions}
    condition = had.get(key(action.condition))
    if action.present:
        if condition:
            raise Refusal(f"{character.name} is {condition} already.", "condition")
        condition = condition_called(context.game, action.condition)
        set_condition(context, character, condition)
        context.title = f"{character.name} is {condition}"
        return
    if condition is None:
        raise Refusal(f"{character.name} is not {action.condition}.", "condition")
    clear_condition(context, character, condition)
    context.title = f"{character.name} is no longer {condition}"
