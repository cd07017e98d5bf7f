"""Rolls on request: the GM asks, and a player or the GM answers. A request never holds up the clocks."""

from random import Random
from typing import Any

from rules.actions import Answer, AskForRolls, Dismiss
from rules.checks import refuse_repeats, run_check, title_of
from rules.dice import TableDice
from rules.fields import read
from rules.refusals import Forbidden, Refusal
from rules.scene import Scene
from rules.sheets import REQUEST, Pending


def ask_for_rolls(scene: Scene, action: AskForRolls[Any]) -> None:
    game = scene.game
    refuse_repeats(action.checks)
    for place, check in enumerate(action.checks):
        if check.secret:
            raise Refusal("A player who is asked to roll knows of the check. Hide the target instead.", "secret")
        if check.dice or check.outcome:
            raise Refusal("Leave the dice and the outcome to the player, or make the check yourself.", "dice")
        character = scene.in_play(check.character, f"checks:{place}:character")
        skill = scene.usable_skill(check.skill, check.attribute)
        _rehearse(scene, check)
        against = "" if action.hidden_target else game.rules.shown_to_roller(check)
        hidden = {"check": check.model_dump(mode="json", exclude_unset=True)}
        facts = {"hidden_target": action.hidden_target, "against": against}
        if not action.hidden_target and not check.rival:
            facts |= hidden
        game.put(
            Pending(scene.new_id(REQUEST, character.id), REQUEST, character.id, skill.id, game.week, facts, hidden)
        )
        scene.note("request", f"Is asked to roll{f' {against}' if against else ''}.", character, skill)
    scene.title = f"Asked for a roll: {title_of(scene)}"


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
    if action.outcome and not scene.viewer.gm:
        raise Forbidden("Only the GM can give an outcome.")
    scene.refuse_players_dice(bool(action.dice))
    game.drop(request)
    asked = {"character": game.characters[request.character].name, "skill": game.skills[request.skill].name}
    declared = action.model_dump(exclude={"kind", "pending"}, exclude_unset=True)
    check = read(game.rules.Check, request.hidden["check"] | asked | declared)
    try:
        run_check(scene, check, veil="hidden_target" if request.facts["hidden_target"] else "open")
    except Refusal as refusal:
        # The opponent's name may be a secret.
        if not scene.viewer.gm and any(field.startswith("opponent") for field in refusal.errors):
            raise Refusal("The GM will have to make this roll.") from None
        raise
    scene.title = title_of(scene)


def dismiss(scene: Scene, action: Dismiss) -> None:
    game = scene.game
    pending = scene.question(action.pending)
    if pending.blocks:
        raise Refusal("That needs a decision.", "pending")
    game.drop(pending)
    character = game.characters[pending.character]
    scene.note("request", "No longer needs to roll.", character, game.skills.get(pending.skill))
    scene.title = f"{character.name}'s roll is called off"
