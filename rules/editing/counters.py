"""Adding and editing the campaign's counters, and giving them values on a sheet."""

from collections.abc import Mapping
from dataclasses import replace

from rules.basics.refusals import Refusal
from rules.basics.wording import key, number
from rules.editing.names import refuse_taken
from rules.engine.actions import AddCounter, CounterFields, EditCounter
from rules.engine.context import ActionContext
from rules.engine.describe_changes import tell_differences
from rules.engine.stale_edits import counter_values, refuse_if_stale
from rules.state.game import Game
from rules.state.records import REQUEST, Character, Counter


def add_counter(context: ActionContext, action: AddCounter) -> None:
    refuse_taken(context.game, Counter, action.name)
    counter = _fill_in(context.game, context.counter(action.name), action)
    context.title = f"Added {counter.name}"
    # Players meet a counter on a sheet. Until then its name may be a spoiler.
    context.note("counter", f"{counter.name} is now a counter.", secret=True)


def edit_counter(context: ActionContext, action: EditCounter) -> None:
    game = context.game
    offered = {key(counter.name) for counter in game.counters_on_offer()}
    if key(action.counter) not in offered:
        raise Refusal(f"There is no counter called “{action.counter}” here.", "counter")
    before = context.counter(action.counter)
    refuse_if_stale(action, counter_values(before))
    if action.name:
        refuse_taken(game, Counter, action.name, but=before.id)
    savepoint = game.savepoint()
    after = _fill_in(game, replace(before, name=action.name or before.name), action)
    context.title = f"Edited {after.name}"
    tell_differences(context, game.changes(savepoint), "edit")
    _follow_through(context, before, after)


def _fill_in(game: Game, counter: Counter, fields: CounterFields) -> Counter:
    given = fields.model_dump(include={"rollable", "hidden"}, exclude_none=True)
    given |= fields.model_dump(include={"low", "high"}, exclude_unset=True)
    counter = replace(counter, **given)
    low, high = counter.low, counter.high
    if low is not None and high is not None and low > high:
        raise Refusal(f"The highest cannot be below the lowest, {number(low)}.", "high")
    game.put(counter)
    return counter


def _follow_through(context: ActionContext, before: Counter, after: Counter) -> None:
    """Bring the rolls of a counter that are still open into line with it."""
    game = context.game
    for chance in list(game.second_chances.values()):
        if not chance.skill and chance.subject == before.name:
            game.drop(chance)
    for pending in list(game.pending.values()):
        if pending.subject != before.name:
            continue
        can_be_asked = after.rollable and not after.hidden
        if after.hidden or (pending.kind == REQUEST and not can_be_asked):
            game.drop(pending)
            text = "The roll that was waiting is dropped."
            character = game.characters[pending.character]
            context.note("request", text, character, secret=pending.kind != REQUEST)
        elif pending.kind == REQUEST:
            game.put(replace(pending, facts=pending.facts | {"subject": after.name}))
        else:
            game.put(replace(pending, hidden=pending.hidden | {"subject": after.name}))


def with_values(
    context: ActionContext,
    character: Character,
    values: Mapping[str, int | None],
    field: str = "counters",
) -> Character:
    """Return the character with these counters set. None takes one off the sheet."""
    counters = dict(character.counters)
    for name, value in values.items():
        if value is None:
            if known := context.game.named(Counter, name):
                counters.pop(known.id, None)
            continue
        counter = context.counter(name)
        is_a_change = counters.get(counter.id) != value
        if is_a_change and not context.dice.replaying:
            _refuse_out_of_bounds(counter, value, f"{field}:{name}")
        counters[counter.id] = value
    return replace(character, counters=counters)


def _refuse_out_of_bounds(counter: Counter, value: int, field: str) -> None:
    if counter.low is not None and value < counter.low:
        raise Refusal(f"{counter.name} cannot be under {number(counter.low)}.", field)
    if counter.high is not None and value > counter.high:
        raise Refusal(f"{counter.name} cannot be over {number(counter.high)}.", field)
