"""Rolls on request: the GM asks, and a player or the GM answers. A request never holds up the clocks."""

from random import Random
from typing import Any

from rules.basics.dice import TableDice
from rules.basics.fields import read
from rules.basics.refusals import Refusal
from rules.checks.resolve import refuse_repeats, run_check, skill_of, title_of
from rules.engine.actions import Answer, AskForRolls, Check, Dismiss
from rules.engine.context import Scene
from rules.engine.ruleset import Veil
from rules.state.game import Game
from rules.state.records import HELD, OWED, REQUEST, Pending


def ask_for_rolls(scene: Scene, action: AskForRolls[Any]) -> None:
    game = scene.game
    refuse_repeats(action.checks)
    for place, check in enumerate(action.checks):
        if check.secret:
            raise Refusal("A player who is asked to roll knows of the check. Hide the target instead.", "secret")
        for field in check.after_the_dice:
            if getattr(check, field) not in (None, []):
                raise Refusal("Leave the dice and the outcome to the player, or make the check yourself.", field)
        for field in game.rules.declared:
            if getattr(check, field):
                raise Refusal("That is the player’s to declare, when they roll.", field)
        character = scene.in_play(check.character, f"checks:{place}:character")
        skill = skill_of(scene, check)
        _rehearse(scene, check)
        against = "" if action.hidden_target else game.rules.shown_to_roller(check)
        hidden = {"check": check.model_dump(mode="json", exclude_unset=True)} | _opponents_ids(scene, check)
        facts = {"hidden_target": action.hidden_target, "against": against}
        if not action.hidden_target and not check.rival:
            facts |= hidden
        game.put(
            Pending(scene.new_id(REQUEST, character.id), REQUEST, character.id, skill.id, game.week, facts, hidden)
        )
        scene.note("request", f"Asked to roll{f' {against}' if against else ''}.", character, skill)
        if action.hidden_target and (target := game.rules.shown_to_roller(check)):
            scene.note("request", f"In secret, the roll is {target}.", character, skill, secret=True, headline=False)
    scene.title = f"{title_of(scene)}, on request"


def _opponents_ids(scene: Scene, check: Check) -> dict[str, Any]:
    """Names may change before the roll is made."""
    if not (check.rival and check.rival.character):
        return {}
    skill = {"skill": scene.skill(check.rival.skill, check.rival.attribute).id} if check.rival.skill else {}
    return {"opponent": {"character": scene.character(check.rival.character).id} | skill}


def requested_check(game: Game, request: Pending) -> Check | None:
    """The check that was asked for, under today's names. None in a player's game, if they may not know it."""
    asked = (request.facts | request.hidden).get("check")
    if asked is None:
        return None
    asked = asked | {"character": game.characters[request.character].name, "skill": game.skills[request.skill].name}
    if ids := request.hidden.get("opponent"):
        tables: dict[str, Any] = {"character": game.characters, "skill": game.skills}
        names = {field: tables[field][id].name for field, id in ids.items()}
        asked["opponent"] = (asked.get("opponent") or {}) | names
    return read(game.rules.Check, asked)


def _rehearse(scene: Scene, check: Any) -> None:
    """A check that cannot be made is refused now, to the GM, not later to the player."""
    mark = scene.game.mark()
    run_check(Scene(scene.game, TableDice(Random(0))), check)
    scene.game.rewind(mark)


def answer(scene: Scene, action: Answer) -> None:
    game = scene.game
    request = scene.question(action.pending)
    if request.kind != REQUEST:
        raise Refusal("That is not a requested roll.", "pending")
    scene.refuse_players_outcome(action.outcome)
    scene.refuse_players_dice(bool(action.dice))
    game.drop(request)
    asked = requested_check(game, request)
    assert asked
    declared = action.model_dump(exclude={"kind", "pending"})
    veil: Veil = "hidden_target" if request.facts["hidden_target"] else "open"
    try:
        run_check(scene, asked.model_copy(update=declared), veil=veil, requested=True)
    except Refusal as refusal:
        if refusal.errors.keys() & declared.keys():
            raise
        # The reason may name a hidden opponent or a hidden difficulty.
        why = f"{refusal.message} Call it off, and ask again." if scene.viewer.gm else "The GM will have to ask again."
        raise Refusal(f"This can no longer be rolled as it was asked. {why}") from None
    scene.title = title_of(scene)


def dismiss(scene: Scene, action: Dismiss) -> None:
    game = scene.game
    pending = scene.question(action.pending)
    if pending.blocks:
        raise Refusal("That needs a decision.", "pending")
    game.drop(pending)
    character = game.characters[pending.character]
    scene.note("request", "No longer needs to roll.", character, game.skills.get(pending.skill))
    scene.title = f"{character.name}’s roll is called off"


def drop_questions(scene: Scene, id: str, why: str) -> None:
    """A character or a skill leaves play, and whatever was waiting on it goes too."""
    game = scene.game
    waiting = [each for each in game.pending.values() if id in (each.character, each.skill)]
    for pending in sorted(waiting, key=lambda each: (each.week, each.kind, each.id)):
        game.drop(pending)
        what = {HELD: "The held learning", REQUEST: "The requested roll", OWED: "The roll left from a scenario"}
        text = f"{why} {what.get(pending.kind, 'The open decision')} is dropped."
        about = game.characters[pending.character], game.skills.get(pending.skill)
        scene.note("request", text, *about, secret=pending.kind == HELD)
