"""Rolls on request: the GM asks, and a player or the GM answers. A request never holds up the clocks."""

from random import Random
from typing import Any

from rules.basics.dice import RecordingDice
from rules.basics.fields import read
from rules.basics.refusals import Refusal
from rules.checks.resolve import refuse_repeats, run_check, skill_of, title_of
from rules.engine.actions import Answer, AskForRolls, Check, Dismiss
from rules.engine.context import ActionContext
from rules.engine.ruleset import Veil, ruleset_of
from rules.state.game import Game
from rules.state.records import HELD, OWED, REQUEST, Pending


def ask_for_rolls(context: ActionContext, action: AskForRolls[Any]) -> None:
    game = context.game
    refuse_repeats(action.checks)
    for index, check in enumerate(action.checks):
        if check.secret:
            raise Refusal(
                "A player who is asked to roll knows of the check. Hide the target instead.",
                "secret",
            )
        for field in check.after_the_dice:
            if getattr(check, field) not in (None, []):
                raise Refusal(
                    "Leave the dice and the outcome to the player, or make the check yourself.",
                    field,
                )
        for field in ruleset_of(game).declared:
            if getattr(check, field):
                raise Refusal("That is the player’s to declare, when they roll.", field)
        character = context.in_play(check.character, f"checks:{index}:character")
        skill = skill_of(context, check)
        _refuse_if_it_cannot_be_rolled(context, check)
        against = (
            "" if action.hidden_target else ruleset_of(game).shown_to_roller(check)
        )
        hidden = {
            "check": check.model_dump(mode="json", exclude_unset=True)
        } | _opponents_ids(context, check)
        facts = {"hidden_target": action.hidden_target, "against": against}
        if not action.hidden_target and not check.rival:
            facts |= hidden
        game.put(
            Pending(
                context.new_id(REQUEST, character.id),
                REQUEST,
                character.id,
                skill.id,
                game.week,
                facts,
                hidden,
            )
        )
        context.note(
            "request",
            f"Asked to roll{f' {against}' if against else ''}.",
            character,
            skill,
        )
        if action.hidden_target and (target := ruleset_of(game).shown_to_roller(check)):
            context.note(
                "request",
                f"In secret, the roll is {target}.",
                character,
                skill,
                secret=True,
                headline=False,
            )
    context.title = f"{title_of(context)}, on request"


def _opponents_ids(context: ActionContext, check: Check) -> dict[str, Any]:
    """Names may change before the roll is made."""
    if not (check.rival and check.rival.character):
        return {}
    skill = (
        {"skill": context.skill(check.rival.skill, check.rival.attribute).id}
        if check.rival.skill
        else {}
    )
    return {
        "opponent": {"character": context.character(check.rival.character).id} | skill
    }


def requested_check(game: Game, request: Pending) -> Check | None:
    """The check that was asked for, under today's names. None in a player's game, if they may not know it."""
    asked = (request.facts | request.hidden).get("check")
    if asked is None:
        return None
    asked = asked | {
        "character": game.characters[request.character].name,
        "skill": game.skills[request.skill].name,
    }
    if ids := request.hidden.get("opponent"):
        tables: dict[str, Any] = {"character": game.characters, "skill": game.skills}
        names = {field: tables[field][id].name for field, id in ids.items()}
        asked["opponent"] = (asked.get("opponent") or {}) | names
    return read(ruleset_of(game).Check, asked)


def _refuse_if_it_cannot_be_rolled(context: ActionContext, check: Any) -> None:
    """A check that cannot be made is refused now, to the GM, not later to the player."""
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
    veil: Veil = "hidden_target" if request.facts["hidden_target"] else "open"
    try:
        run_check(context, asked.model_copy(update=declared), veil=veil, requested=True)
    except Refusal as refusal:
        if refusal.errors.keys() & declared.keys():
            raise
        # The reason may name a hidden opponent or a hidden difficulty.
        why = (
            f"{refusal.message} Call it off, and ask again."
            if context.viewer.gm
            else "The GM will have to ask again."
        )
        raise Refusal(f"This can no longer be rolled as it was asked. {why}") from None
    context.title = title_of(context)


def dismiss(context: ActionContext, action: Dismiss) -> None:
    game = context.game
    pending = context.question(action.pending)
    if pending.blocks:
        raise Refusal("That needs a decision.", "pending")
    game.drop(pending)
    character = game.characters[pending.character]
    context.note(
        "request", "No longer needs to roll.", character, game.skills.get(pending.skill)
    )
    context.title = f"{character.name}’s roll is called off"


def drop_questions(context: ActionContext, id: str, why: str) -> None:
    """A character or a skill leaves play, and whatever was waiting on it goes too."""
    game = context.game
    waiting = [
        each for each in game.pending.values() if id in (each.character, each.skill)
    ]
    for pending in sorted(waiting, key=lambda each: (each.week, each.kind, each.id)):
        game.drop(pending)
        what = {
            HELD: "The held learning",
            REQUEST: "The requested roll",
            OWED: "The roll left from a scenario",
        }
        text = f"{why} {what.get(pending.kind, 'The open decision')} is dropped."
        about = game.characters[pending.character], game.skills.get(pending.skill)
        context.note("request", text, *about, secret=pending.kind == HELD)
