"""A stored action, made ready to show or play again after names have changed."""

from typing import Any

from rules.basics.dice import Label, Tape
from rules.basics.wording import key
from rules.catalogue import read_action, write_action
from rules.engine.actions import Action
from rules.engine.actions.downtime import subject_type
from rules.engine.entries import Played
from rules.engine.names import Ids, Rename, as_in, ids_in, misspelt
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game, NamedRecord
from rules.state.records import (
    HELD,
    Character,
    Counter,
    Pending,
    Project,
    Skill,
    Source,
)

# The type of the one record that each of these adds. Correcting its name renames it.
ADDS = {
    "add_character": Character.record_type,
    "add_skill": Skill.record_type,
    "add_counter": Counter.record_type,
    "add_source": Source.record_type,
}


def renaming(game: Game, action: Action, rename: Rename) -> Action:
    return read_action(ruleset_of(game), write_action(action, rename))


def in_todays_names(game: Game, played: Played, action: Action) -> Action:
    """Put today's names into `action`, which is `played` as it was asked for.

    What it added keeps the name that it was added under. So does a project, whose name
    means nothing without its character's.
    """
    added = set(_added_by_name(played).values())
    added.update(played.names.get(Project.record_type, ()))
    ids = {name: id for name, id in ids_in(played.names).items() if id not in added}
    return renaming(game, action, as_in(game, ids))


def names_to_ids(game: Game) -> Ids:
    named: list[NamedRecord] = [
        *game.counters.values(),
        *game.characters.values(),
        *game.skills.values(),
        *game.sources.values(),
    ]
    return {(record.record_type, key(record.name)): record.id for record in named}


def as_a_replacement(
    game: Game, original: Played, action: Action, today: Ids
) -> tuple[Action, Ids]:
    """Put an action that was typed with today's names into the names of its own time.

    `game` has been taken back to then. Also returns the ids for what the action makes,
    so that later actions and players' seats still find them.
    """
    added = set(_added_by_name(original).values())
    as_then = as_in(game, today)
    new: list[tuple[str, str]] = []

    def rename(record_type: str, name: str) -> str:
        id = today.get((record_type, key(name)), "")
        names_used = original.names.get(record_type, {})
        if id in names_used and id not in added:
            name = names_used[id]
        else:
            name = as_then(record_type, name)
        if not game.named_in(record_type, name):
            new.append((record_type, name))
        return name

    action = renaming(game, action, rename)
    ids = ids_to_keep(original) | _respelt(original, action.kind, new)
    return action, ids


def _respelt(original: Played, kind: str, new: list[tuple[str, str]]) -> Ids:
    """The ids of what the original made, and its replacement makes by another name."""
    made = _made(original)
    named_again = {(record_type, key(name)) for record_type, name in new}
    gone = {name: id for name, id in made.items() if name not in named_again}
    ids = {}
    for record_type, name in new:
        if (record_type, key(name)) in made:
            continue
        candidates = [old for old_type, old in gone if old_type == record_type]
        if kind == original.kind and ADDS.get(kind) == record_type:
            old = next(iter(candidates), None)
        else:
            old = misspelt(name, candidates)
        if old:
            ids[record_type, key(name)] = gone.pop((record_type, old))
    return ids


def _made(played: Played) -> Ids:
    """The ids of the named records that an action made."""
    made = {}
    for record_type, id, before, after in played.changes:
        if before is None and after and "name" in after:
            made[record_type, key(after["name"])] = id
    return made


def _added_by_name(played: Played) -> Ids:
    """What the action set out to add. Not a skill or a counter that it only used."""
    added = {}
    for (record_type, name), id in _made(played).items():
        joins_when_used = record_type in (Skill.record_type, Counter.record_type)
        if not joins_when_used or ADDS.get(played.kind) == record_type:
            added[record_type, name] = id
    return added


def ids_to_keep(played: Played) -> Ids:
    """The id behind each name that an action used, and of each result that it held.

    A held result has no name, so it goes by its character and its number among theirs.
    """
    ids = ids_in(played.names)
    counts: dict[str, int] = {}
    for record_type, id, before, after in played.changes:
        new_question = record_type == Pending.record_type and before is None
        if new_question and after and after["kind"] == HELD:
            character = after["character"]
            counts[character] = counts.get(character, 0) + 1
            ids[HELD, f"{character} {counts[character]}"] = id
    return ids


def to_play_again(game: Game, played: Played) -> tuple[Action, Tape]:
    """The action and its dice, in the names and the week that the game has now."""
    rules = ruleset_of(game)
    rename = as_in(game, ids_in(played.names))
    weeks_later = game.week - played.week
    request = write_action(read_action(rules, played.request), rename)
    action = read_action(rules, _without_the_absent(game, request))
    return action.moved(weeks_later), _tape_in(played.tape, rename, weeks_later)


def _tape_in(tape: Tape, rename: Rename, weeks_later: int) -> Tape:
    """The same dice, with their labels renamed and moved."""
    # A long run has many labels and few names, so each name is looked up once.
    characters = {}
    for name in {label.character for label, _ in tape}:
        characters[name] = key(rename(Character.record_type, name))
    subjects = {}
    for purpose, name in {(label.purpose, label.skill) for label, _ in tape}:
        subjects[purpose, name] = key(rename(subject_type(purpose), name))
    again = []
    for (week, character, skill, purpose), throw in tape:
        subject = subjects[purpose, skill]
        label = Label(week + weeks_later, characters[character], subject, purpose)
        again.append((label, throw))
    return again


def _without_the_absent(game: Game, request: dict[str, Any]) -> dict[str, Any]:
    """Leave out the dice of anybody who is no longer there, and do not wait for them.

    The rest of a group still rolls.
    """

    def is_here(line: Any) -> bool:
        name = line["character"] if isinstance(line, dict) else line
        return not isinstance(name, str) or game.named(Character, name) is not None

    def is_in_play(check: dict[str, Any]) -> bool:
        character = game.named(Character, check["character"])
        return character is not None and character.active

    for field in ("dice", "wait"):
        if field in request:
            request[field] = list(filter(is_here, request[field]))
    rolling = list(filter(is_in_play, request.get("checks", ())))
    if rolling:
        request["checks"] = rolling
    return request
