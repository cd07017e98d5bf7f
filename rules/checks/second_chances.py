"""Pushing a failed check, or spending a counter such as Luck to make it succeed.

`offers_to` asks the same questions as the two actions do, so every offer is legal.
"""

from operator import attrgetter
from typing import NamedTuple

from rules.basics.fields import read
from rules.basics.refusals import Forbidden, Refusal
from rules.basics.wording import key, listing
from rules.checks.resolve import (
    completed,
    hand_over,
    learn_from,
    refuse_unknown_outcome,
)
from rules.engine.actions import Push, SecondTry, SpendLuck
from rules.engine.conditions import condition_called, free_conditions, set_condition
from rules.engine.context import NOT_YOUR_CHARACTER, ActionContext
from rules.engine.counters import bounds, move_counter
from rules.engine.entries import Entry
from rules.engine.ruleset import Side, ruleset_of
from rules.state.game import Game
from rules.state.pending import Setup, SideSetup
from rules.state.records import Character, SecondChance, Skill
from rules.state.visibility import ASK_THE_GM, Viewer

NONE_OPEN = (
    "That check has no second chance. Only a player character’s recent failure has "
    "one, and only once."
)


class Offer(NamedTuple):
    """What one person can do about one failure."""

    # The action that told the result.
    action: str
    character: Character
    subject: Skill
    can_push: bool
    # The conditions to choose the push's price from, if it has one.
    conditions: list[str]
    # The counter that would buy a success, and how much. The cost is 0 if none can.
    counter: str
    cost: int

    def is_about(self, entry: Entry) -> bool:
        """Whether this entry tells of the failure, given that it is a recent one."""
        if entry.kind != "check" or entry.secret:
            return False
        if (entry.character, entry.skill) != (self.character.id, self.subject.id):
            return False
        return bool(entry.skill) or key(entry.subject) == key(self.subject.name)


def offers_to(game: Game, viewer: Viewer) -> list[Offer]:
    """Return everything that this person could push or buy, the oldest first."""
    offers = []
    for chance in sorted(game.second_chances.values(), key=attrgetter("number", "id")):
        character = game.characters[chance.character]
        if not viewer.plays(character):
            continue
        subject = _subject(game, chance)
        offer = Offer(chance.told_in, character, subject, False, [], "", 0)
        if not why_no_push(game, chance):
            conditions = free_conditions(game, character)
            offer = offer._replace(can_push=True, conditions=conditions)
        counter = game.counter(chance.counter)
        if counter and not why_no_sale(game, viewer, chance):
            offer = offer._replace(counter=counter.name, cost=chance.cost)
        if offer.can_push or offer.cost:
            offers.append(offer)
    return offers


def open_in(game: Game, action: str) -> list[SecondChance]:
    """Return the second chances of the checks that this action made or revealed."""
    chances = game.second_chances.values()
    return [each for each in chances if action in (each.rolled_in, each.told_in)]


def why_no_push(game: Game, chance: SecondChance) -> str:
    character = game.characters[chance.character]
    if chance.no_push:
        return chance.no_push
    if game.rules.conditions and not free_conditions(game, character):
        return f"{character.name} has every condition already, and cannot push."
    return ""


def why_no_sale(game: Game, viewer: Viewer, chance: SecondChance) -> str:
    """Return why this person cannot buy the success, if they cannot."""
    character = game.characters[chance.character]
    if chance.cost_is_secret and not viewer.gm:
        return ASK_THE_GM
    if chance.no_sale:
        return chance.no_sale
    counter = game.counter(chance.counter)
    # To a player, a hidden counter is the same as none.
    known = counter is not None and (viewer.gm or not counter.hidden)
    if not (counter and known and counter.id in character.counters):
        return f"{character.name} has no {chance.counter} to spend."
    low, _ = bounds(game, character, counter)
    spare = character.counters[counter.id] - max(0, low)
    if spare < chance.cost:
        needs = f"That takes {chance.cost} {counter.name}"
        return f"{needs}, and {character.name} has {max(0, spare)} to spend."
    return ""


def push(context: ActionContext, action: Push) -> None:
    game = context.game
    chance = _chance_meant(context, action)
    if why_not := why_no_push(game, chance):
        raise Refusal(why_not, "action")
    context.refuse_players_outcome(action.outcome)
    refuse_unknown_outcome(context, action.outcome)
    context.refuse_players_dice(bool(action.dice))
    character = game.characters[chance.character]
    condition = _price(game, character, action.condition)
    subject = _subject(game, chance)
    _roll_again(context, chance, subject, action)
    if condition:
        set_condition(context, character, condition, because="The price of the push")
    context.title = f"{character.name} pushes {subject.name}"


def _price(game: Game, character: Character, named: str | None) -> str:
    """Return the condition that pays for a push, if the game asks for one."""
    if not game.rules.conditions:
        if named:
            raise Refusal("In this game a push brings no condition.", "condition")
        return ""
    free = free_conditions(game, character)
    if not named:
        choose = f"Choose the condition that it brings: {listing(free, 'or')}."
        raise Refusal(choose, "condition")
    condition = condition_called(game, named)
    if condition not in free:
        message = f"{character.name} is {condition} already."
        raise Refusal(f"{message} Choose {listing(free, 'or')}.", "condition")
    return condition


def _roll_again(
    context: ActionContext, chance: SecondChance, subject: Skill, action: Push
) -> None:
    """Roll the asker's side as it was rolled before. An opponent's dice stand."""
    game = context.game
    rules = ruleset_of(game)
    character = game.characters[chance.character]
    setup = Setup.model_validate(chance.setup)
    named = {"character": character.name, "skill": subject.name}
    given = {"dice": action.dice, "outcome": action.outcome}
    check = read(rules.Check, setup.check | named | given)

    label = context.label(character, None, "check")
    blank = Side(character, subject, 0, 0, label, "open", pushed=True)
    side = _as_before(blank, setup.side)
    hand_over(context, check, side, action.dice, "dice", ask_first=False)
    rival = None
    if setup.rival:
        label = label._replace(purpose="opponent")
        rival = _as_before(Side(None, None, 0, 0, label, "open"), setup.rival)
        faces = setup.rival.faces
        largest = rules.largest_die
        context.dice.give(label, faces, largest=largest, field="action", spare=True)

    result, *_ = rules.roll(context, check, side, rival)
    result.facts["pushed"] = True
    result = completed(result, side, opposed=rival is not None)
    game.drop(chance)
    learn_from(context, result._replace(setup=setup), rules)


def _as_before(side: Side, setup: SideSetup) -> Side:
    return side._replace(
        level=setup.level,
        modifier=setup.modifier,
        extra_dice=setup.extra_dice,
        unseen=setup.hidden,
    )


def spend_luck(context: ActionContext, action: SpendLuck) -> None:
    """A success that is bought teaches nothing."""
    game = context.game
    rules = ruleset_of(game)
    chance = _chance_meant(context, action)
    if why_not := why_no_sale(game, context.viewer, chance):
        raise Refusal(why_not, "action")
    character = game.characters[chance.character]
    subject = _subject(game, chance)
    counter = game.counter(chance.counter)
    assert counter
    game.drop(chance)

    working = f"{chance.cost} {counter.name} buys the roll down"
    if counter.hidden:
        working = "The GM turns it into a success"
    least_success = next(each for each in rules.outcomes if each in rules.successes)
    text = "A bought success teaches nothing." if subject.id else ""
    entry = context.note("check", text, character, subject, outcome=least_success)
    entry.working = working
    entry.facts = {"bought": True}
    if grade := chance.setup.get("grade"):
        entry.facts["grade"] = grade
    move_counter(context, character, counter, -chance.cost)
    context.title = f"{character.name} buys a success in {subject.name}"


def _subject(game: Game, chance: SecondChance) -> Skill:
    subject = game.subject_of(chance)
    assert subject
    return subject


def _chance_meant(context: ActionContext, action: SecondTry) -> SecondChance:
    """Find the second chance. To a player, a held result is the same as none."""
    game = context.game
    chances = []
    for chance in open_in(game, action.action):
        character = game.characters[chance.character]
        named = key(action.character or character.name) == key(character.name)
        if named and context.viewer.reads(game, character):
            chances.append(chance)
    if not chances:
        raise Refusal(_why_none_is_open(context, action), "action")
    plays = context.viewer.plays
    own = [each for each in chances if plays(game.characters[each.character])]
    if not own:
        raise Forbidden(NOT_YOUR_CHARACTER)
    if len(own) > 1:
        raise Refusal("Several failed that check. Say whose it is.", "character")
    return own[0]


def _why_none_is_open(context: ActionContext, action: SecondTry) -> str:
    if not ruleset_of(context.game).has_second_chances:
        return "Under these rules a failed check has no second chance."
    if context.viewer.gm:
        for pending in context.game.pending.values():
            if pending.hidden.get("action") == action.action:
                return "The players have not heard how that went. Reveal it first."
    return NONE_OPEN
