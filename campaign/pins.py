"""Pins tie the names on a page to their records, since names can change hands.

A form carries the id behind each name that its page supplied. Once the campaign is
locked, the action is given the names that those records have by then.
"""

import json
from collections.abc import Iterable
from typing import Any, Literal

from pydantic import TypeAdapter

from rules.basics.refusals import Stale
from rules.basics.wording import key
from rules.catalogue import read_action, write_action
from rules.engine.actions import Action, Edit
from rules.engine.names import Ids, Legend, Pinnable, ids_in
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game
from rules.state.records import Counter, Skill

Pinned = Literal["characters", "skills", "sources", "counters", "projects"]
PINS: TypeAdapter[Any] = TypeAdapter(dict[Pinned, dict[str, str]])


def write_pins(records: Iterable[Pinnable]) -> str:
    legend: Legend = {}
    for record in records:
        # One of the game's own counters or skills has no id until it is first used.
        if record.id:
            legend.setdefault(record.record_type, {})[record.id] = record.name
    return json.dumps(legend, ensure_ascii=False, separators=(",", ":"))


def read_pins(fields: Iterable[str]) -> Ids:
    """Return the ids in a form's `pins` fields. Raise ValueError if one is garbled."""
    pins: Ids = {}
    for text in fields:
        pins |= ids_in(PINS.validate_json(text))
    return pins


def follow_pins(action: Action, pins: Ids, game: Game) -> Action:
    """Return the action with each pinned name as this game has it.

    `game` is as the asker sees it, so that a hidden name stays hidden.
    """
    # By record type and the key of today's name, what the form called it.
    called: dict[tuple[str, str], str] = {}

    def rename(record_type: str, name: str) -> str:
        today = _name_today(game, pins, record_type, name)
        if today is None:
            raise Stale(f"Not saved: {name} has gone since this page was drawn.")
        other = called.setdefault((record_type, key(today)), name)
        if key(other) != key(name):
            # Under both its names, one value would silently replace the other.
            old = other if key(name) == key(today) else name
            raise Stale(f"Not saved: {old} is now called {today}.")
        return today

    # Pydantic wraps whatever is raised while it writes, so the names are found first.
    mentioned: list[tuple[str, str]] = []

    def note(record_type: str, name: str) -> str:
        mentioned.append((record_type, name))
        return name

    write_action(action, note)
    names = {mention: rename(*mention) for mention in mentioned}
    if all(name == today for (_, name), today in names.items()):
        return action

    values = write_action(action, lambda record_type, name: names[record_type, name])
    # What the asker expects to find is never written down, but still applies.
    for field, about in type(action).model_fields.items():
        if about.exclude:
            values[field] = getattr(action, field)
    if isinstance(action, Edit):
        values["was"] = _with_names_followed(action, names)
    return read_action(ruleset_of(game), values)


def _name_today(game: Game, pins: Ids, record_type: str, name: str) -> str | None:
    id = pins.get((record_type, key(name)))
    if id is None:
        return name
    record = game.record(record_type, id)
    if not isinstance(record, Pinnable):
        return None
    if key(record.name) == key(name):
        return name
    return record.name


def _with_names_followed(
    edit: Edit, names: dict[tuple[str, str], str]
) -> dict[str, str]:
    """Return an edit's `was`, whose fields hold names: `xp:Sword`, `counters:Luck`."""
    was = {}
    for field, value in edit.was.items():
        column, _, name = field.partition(":")
        kind = Counter if column == "counters" else Skill
        today = names.get((kind.record_type, name))
        if today and column != "attributes":
            field = f"{column}:{today}"
        was[field] = value
    return was


def as_first_saved(action: Action, pins: Ids, legend: Legend) -> dict[str, Any]:
    """Return a repeat's values, under the names that its first sending was given."""

    def rename(record_type: str, name: str) -> str:
        id = pins.get((record_type, key(name)), "")
        then = legend.get(record_type, {}).get(id, name)
        if key(then) == key(name):
            return name
        return then

    return write_action(action, rename)
