"""Rolls on request: the GM asks, and a player or the GM answers.

Time can pass and a scenario can end while a request is open.
"""

from operator import attrgetter
from random import Random
from typing import Any

from rules.basics.fields import read
from rules.basics.recording_dice import RecordingDice
from rules.basics.refusals import Refusal
from rules.checks.resolve import refuse_repeats, run_check, title_of
from rules.checks.sides import conditions_on, own_side, rival_side, subject_of
from rules.engine.actions import Answer, AskForRolls, Check, Dismiss
from rules.engine.context import ActionContext
from rules.engine.ruleset import Veil, ruleset_of
from rules.state.game import Game
from rules.state.records import HELD, OWED, PLACING, REQUEST, Character, Pending

# What an entry calls each kind of open question. Any other is a decision.
QUESTION_NAMES = {
    HELD: "The held learning",
    REQUEST: "The requested roll",
    OWED: "The roll left from a scenario",
    PLACING: "The award to be placed",
}


def ask_for_rolls(context: ActionContext, action: AskForRolls[Any]) -> None:
    refuse_repeats(action.checks)
    for index, check in enumerate(action.checks):
        _refuse_what_is_the_players(context, check)
        character = context.in_play(check.character, f"checks:{index}:character")
        _ask(context, check, character, hidden_target=action.hidden_target)
    context.title = f"{title_of(context)}, on request"


def _refuse_what_is_the_players(context: ActionContext, check: Check) -> None:
    """Refuse a request that is secret, or fills in what the player is to give."""
    if check.secret:
        why = "A player who is asked to roll knows of the check."
        raise Refusal(f"{why} Hide the target instead.", "secret")
    for field in check.after_the_dice:
        if getattr(check, field) not in (None, []):
            advice = "Leave the dice and the outcome to the player"
            raise Refusal(f"{advice}, or make the check yourself.", field)
    for field in ruleset_of(context.game).declared:
        if getattr(check, field):
            raise Refusal("That is the player’s to declare, when they roll.", field)


def _ask(
    context: ActionContext, check: Check, character: Character, *, hidden_target: bool
) -> None:
    """Open the request for one check, and say so."""
    game = context.game
    skill, _, unseen = subject_of(context, character, check)
    if unseen:
        message = f"{skill.name} is hidden from the players. Roll it yourself."
        raise Refusal(message, "skill")
    _refuse_if_it_cannot_be_rolled(context, check)
    target = ruleset_of(game).shown_to_roller(check)
    against = "" if hidden_target else target

    hidden: dict[str, Any] = {}
    hidden["check"] = check.model_dump(mode="json", exclude_unset=True)
    if opponent := _opponents_ids(context, check):
        hidden["opponent"] = opponent
    facts: dict[str, Any] = {"hidden_target": hidden_target, "against": against}
    if not skill.id:
        facts["subject"] = skill.name
    if check.extra_dice:
        # The player rolls them, so they cannot be hidden.
        facts["extra_dice"] = check.extra_dice
    if not hidden_target and not check.rival:
        # There is nothing to keep from the player.
        facts |= hidden
    id = context.new_id(REQUEST, character.id)
    game.put(Pending(id, REQUEST, character.id, skill.id, game.week, facts, hidden))

    text = "Asked to roll."
    if against:
        text = f"Asked to roll {against}."
    context.note("request", text, character, skill)
    if hidden_target and target:
        text = f"In secret, the roll is {target}."
        context.note("request", text, character, skill, secret=True, headline=False)


def _opponents_ids(context: ActionContext, check: Check) -> dict[str, str]:
    """Return the ids behind the opponent's names, which may change before the roll."""
    opponent = check.rival
    if not (opponent and opponent.character):
        return {}
    ids = {"character": context.character(opponent.character).id}
    if opponent.skill:
        rival = rival_side(context, opponent, own_side(context, check, "open", ""))
        if rival.skill and rival.skill.id:
            ids["skill"] = rival.skill.id
    return ids


def requested_check(game: Game, request: Pending) -> Check | None:
    """Return the check that was asked for, under today's names.

    In a player's game it is None, if they may not know it.
    """
    stored = (request.facts | request.hidden).get("check")
    if stored is None:
        return None
    asked = dict(stored)
    asked["character"] = game.characters[request.character].name
    asked["skill"] = request.subject or game.skills[request.skill].name
    if ids := request.hidden.get("opponent"):
        opponent = dict(asked.get("opponent") or {})
        if "character" in ids:
            opponent["character"] = game.characters[ids["character"]].name
        if "skill" in ids:
            opponent["skill"] = game.skills[ids["skill"]].name
        asked["opponent"] = opponent
    return read(ruleset_of(game).Check, asked)


def extra_dice_in(game: Game, request: Pending) -> int:
    """Return the bonus dice, or if negative the penalty dice, of a requested roll."""
    character = game.characters[request.character]
    subject = game.subject_of(request)
    assert subject
    asked: int = request.facts.get("extra_dice", 0)
    return asked - len(conditions_on(game, character, subject))


def _refuse_if_it_cannot_be_rolled(context: ActionContext, check: Any) -> None:
    """Try the check, so that the GM meets any refusal now and not the player later."""
    savepoint = context.game.savepoint()
    run_check(ActionContext(context.game, RecordingDice(Random(0))), check)
    context.game.rewind(savepoint)


def answer(context: ActionContext, action: Answer) -> None:
    game = context.game
    request = context.question(action.pending)
    if request.kind != REQUEST:
        raise Refusal("That is not a requested roll.", "pending")
    context.refuse_players_outcome(action.outcome)
    context.refuse_players_dice(bool(action.dice))
    game.drop(request)
    asked = requested_check(game, request)
    assert asked
    declared = action.model_dump(exclude={"kind", "pending"})
    check = asked.model_copy(update=declared)
    veil: Veil = "open"
    if request.facts["hidden_target"]:
        veil = "hidden_target"
    try:
        run_check(context, check, veil=veil, requested=True)
    except Refusal as refusal:
        if refusal.errors.keys() & declared.keys():
            # It is about something that the answer gave.
            raise
        if context.viewer.gm:
            why = f"{refusal.message} Call it off, and ask again."
        else:
            # The reason may name a hidden opponent or a hidden difficulty.
            why = "The GM will have to ask again."
        raise Refusal(f"This can no longer be rolled as it was asked. {why}") from None
    context.title = title_of(context)


def dismiss(context: ActionContext, action: Dismiss) -> None:
    game = context.game
    pending = context.question(action.pending)
    if pending.blocks:
        raise Refusal("That needs a decision.", "pending")
    game.drop(pending)
    character = game.characters[pending.character]
    if pending.kind == PLACING:
        context.note("request", "No longer has the award to place.", character)
        context.title = f"{character.name}’s award is called off"
        after_placing(context, pending)
        return
    skill = game.subject_of(pending)
    context.note("request", "No longer needs to roll.", character, skill)
    context.title = f"{character.name}’s roll is called off"


def after_placing(context: ActionContext, placed: Pending) -> None:
    """If a scenario's rolls were waiting only for this award, they are now owed."""
    game = context.game
    if not placed.facts["closing"] or waits_to_close(game, placed.character):
        return
    character = game.characters[placed.character]
    owed = ruleset_of(game).set_aside(context, character)
    if owed is not None:
        id = context.new_id(OWED, character.id)
        game.put(Pending(id, OWED, character.id, "", placed.week, owed))
        context.note("owed", "Now has the scenario’s rolls to make.", character)


def waits_to_close(game: Game, character: str) -> bool:
    """Return whether the character has an award to place before a scenario's rolls."""
    for pending in game.pending.values():
        theirs = pending.kind == PLACING and pending.character == character
        if theirs and pending.facts["closing"]:
            return True
    return False


def drop_questions(context: ActionContext, id: str, why: str) -> None:
    """Drop whatever is waiting on a character or a skill that leaves play."""
    game = context.game
    game.drop_second_chances(about=id)
    waiting = []
    for pending in game.pending.values():
        if id in (pending.character, pending.skill):
            waiting.append(pending)
    for pending in sorted(waiting, key=attrgetter("week", "kind", "id")):
        game.drop(pending)
        what = QUESTION_NAMES.get(pending.kind, "The open decision")
        text = f"{why} {what} is dropped."
        character = game.characters[pending.character]
        skill = game.subject_of(pending)
        context.note("request", text, character, skill, secret=pending.kind == HELD)
