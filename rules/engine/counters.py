"""Moving a character's counter, for every rule that does."""

from dataclasses import replace

from rules.basics import limits
from rules.basics.dice import Die
from rules.basics.wording import number, signed
from rules.engine.context import ActionContext
from rules.engine.entries import Entry
from rules.state.game import Game
from rules.state.records import Character, Counter, Skill

COUNTER = "counter"


def value_of(game: Game, character: Character, name: str) -> int | None:
    """Return the value of a counter that the rules know, if the character has it."""
    counter = game.counter(name)
    if counter is None:
        return None
    return game.characters[character.id].counters.get(counter.id)


def bounds(game: Game, character: Character, counter: Counter) -> tuple[int, int]:
    """Return the lowest and the highest that this character's counter can move to."""

    def level_in(name: str) -> int:
        skill = game.named(Skill, name)
        if skill is None:
            return 0
        return game.pool(character.id, skill.id).level

    low = -limits.COUNTER_VALUE if counter.low is None else counter.low
    highs = [counter.high, game.rules.counter_limit(counter, level_in)]
    stated = [high for high in highs if high is not None]
    return low, min(stated, default=limits.COUNTER_VALUE)


def move_counter(
    context: ActionContext,
    character: Character,
    counter: Counter,
    amount: int,
    *,
    dice: tuple[Die, ...] = (),
    working: str = "",
    headline: bool = True,
) -> Entry:
    """Add to a counter, stopping at its bounds, and write the entry that says so.

    Somebody who did not have the counter starts from 0.
    """
    game = context.game
    character = game.characters[character.id]
    before = character.counters.get(counter.id, 0)
    low, high = bounds(game, character, counter)
    wanted = before + amount
    if counter.id in character.counters:
        # A value that is out of bounds already is not pulled back by a move.
        low = min(low, before)
        high = max(high, before)
    after = max(low, min(wanted, high))
    game.put(replace(character, counters=character.counters | {counter.id: after}))

    text = f"{signed(after - before)}: now {number(after)}"
    if after == before:
        text = f"Stays at {number(after)}"
    if wanted > after:
        text += ", which is as high as it goes"
    if wanted < after:
        text += ", which is as low as it goes"
    entry = note_counter(context, character, counter, f"{text}.")
    entry.dice = dice
    entry.working = working
    entry.headline = headline
    entry.facts |= {"before": before, "after": after}
    return entry


def note_counter(
    context: ActionContext, character: Character, counter: Counter, text: str
) -> Entry:
    subject = Skill("", counter.name)
    entry = context.note(COUNTER, text, character, subject, secret=counter.hidden)
    entry.facts = {"counter": counter.id}
    return entry
