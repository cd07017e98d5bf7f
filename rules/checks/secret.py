"""Learning held back from secret checks, and the three ways in which it is let go."""

from collections import defaultdict

from rules.basics import limits
from rules.basics.dice import Label
from rules.basics.refusals import Refusal
from rules.checks.resolve import learn_from, title_of
from rules.engine.actions import Discard, Reveal
from rules.engine.context import Scene
from rules.engine.describe_changes import tell_differences
from rules.engine.ruleset import Result
from rules.state.game import Game
from rules.state.records import HELD, Pending


def held_results(game: Game) -> list[Pending]:
    """In the order that they were rolled."""
    return sorted((each for each in game.pending.values() if each.kind == HELD), key=lambda each: each.hidden["order"])


def reveal(scene: Scene, action: Reveal) -> None:
    for held in _held_by(scene, action):
        _release(scene, held)
    if all(entry.secret for entry in scene.entries):
        scene.title = f"Still hidden from the players: {title_of(scene)}"
    else:
        scene.title = f"Revealed: {title_of(scene)}"


def discard(scene: Scene, action: Discard) -> None:
    game = scene.game
    for held in _held_by(scene, action):
        game.drop(held)
        text = "The held learning is discarded."
        scene.note("discard", text, game.characters[held.character], game.skills[held.skill], secret=True)
    scene.title = f"Discarded: {title_of(scene)}"


def release_quietly(scene: Scene) -> None:
    """When either clock moves, sheets catch up. Players see what changed, and nothing of the checks."""
    first, mark = len(scene.entries), scene.game.mark()
    for held in held_results(scene.game):
        _release(scene, held)
    for entry in scene.entries[first:]:
        entry.secret, entry.level_before, entry.level_after = True, None, None
        entry.text += " The players are told only of any change to the sheet."
    tell_differences(scene, scene.game.changes(mark), "learning", because="From experience")


def _held_by(scene: Scene, action: Reveal | Discard) -> list[Pending]:
    found = [held for held in held_results(scene.game) if held.hidden["action"] == action.action]
    if action.character:
        character = scene.character(action.character)
        found = [held for held in found if held.character == character.id]
    if not found:
        raise Refusal("Nothing is held from that check. It may have been revealed or applied already.", "action")
    return found


def _release(scene: Scene, held: Pending) -> None:
    game, facts = scene.game, held.hidden
    game.drop(held)
    label = Label(game.week, "", "", f"held {held.id}")
    # They were checked when they were typed, and the options may have changed since.
    scene.dice.give(label, facts["unused"], largest=limits.LARGEST_DIE, field="action", spare=True)
    dice = tuple((sides, face) for sides, face in facts["dice"])
    known = defaultdict(int, facts["facts"])
    result = Result(held.character, held.skill, facts["outcome"], dice, facts["working"], known, "open", label)
    learn_from(scene, result, game.ruleset.under(facts.get("options") or game.options))
