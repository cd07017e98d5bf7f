"""From version 1 of the stored history to version 2, in a database or in an export.

Version 1 kept whole records in its changes, did not number scenarios, knew only the
names in a request, and had no facts on its lines. This works on plain JSON, so that
later changes to the rules cannot alter what it does.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, Generic, NamedTuple, TypeVar

from rules.basics.wording import key

T = TypeVar("T")
# By record type, the name that each id had.
Names = dict[str, dict[str, str]]
NAMED_TYPES = ("characters", "skills", "sources")
CLOSING_FIELDS = {"chimera": "clutch", "marks": "flat", "kore": "chosen"}
ENTRIES_WITH_FACTS = ("stop", "flash", "spend")


class Lifetime(NamedTuple):
    """An action's position, and those of the actions that made it and struck it."""

    position: int
    born_of: int | None
    struck_by: int | None

    @property
    def began(self) -> int:
        return self.born_of or self.position

    def stood_before(self, later: "Lifetime") -> bool:
        """Returns whether this action stood when the later one was played."""
        if self.struck_by is not None and self.struck_by <= later.began:
            return False
        return self.position < later.position and self.began <= later.began


class Timeline(Generic[T]):
    """The values that actions gave to one thing, in the order of their positions."""

    def __init__(self) -> None:
        self._values: list[tuple[Lifetime, T]] = []

    def add(self, action: Lifetime, value: T) -> None:
        self._values.append((action, value))

    def seen_by(self, action: Lifetime) -> T | None:
        for earlier, value in reversed(self._values):
            if earlier.stood_before(action):
                return value
        return None


class Upgraded(NamedTuple):
    request: dict[str, Any]
    changes: list[Any]
    names: Names


class HistoryUpgrade:
    """Takes one campaign's actions by position, and the oldest first in a position."""

    def __init__(self, ruleset: str) -> None:
        self._ruleset = ruleset
        self._scenarios: Timeline[int] = Timeline()
        # The current scenario, once every action has been taken.
        self.scenario = 1
        self._names: dict[tuple[str, str], Timeline[str]] = defaultdict(Timeline)
        # By the key of a name, the type and id of everything that has had it.
        self._holders: dict[str, set[tuple[str, str]]] = defaultdict(set)

    def action(
        self,
        lifetime: Lifetime,
        request: dict[str, Any],
        stored: list[Any],
        rolled: Iterable[str],
    ) -> Upgraded:
        """Upgrades an action. `rolled` are the names on its dice's labels."""
        changes = []
        for change in stored:
            for part in _without_options(*change):
                changes.append(_only_what_changed(*part))
        request = _without_foreign_fields(self._ruleset, request)
        names = self._names_used(lifetime, {*_strings_in(request), *rolled})
        self._note_new_names(lifetime, changes, names)
        kind = request.get("kind")
        if kind == "end_scenario":
            changes.append(self._next_scenario(lifetime))
        if kind == "plan" and any(map(_makes_a_character_known, changes)):
            # In version 1, a plan showed its teacher's whole sheet.
            request = request | {"make_known": True}
        return Upgraded(request, changes, names)

    def _note_new_names(
        self, action: Lifetime, changes: list[Any], names: Names
    ) -> None:
        """Remembers each name that an action gave, and adds what it made to `names`."""
        for record_type, id, before, after in changes:
            if record_type not in NAMED_TYPES or not after:
                continue
            name = after.get("name")
            if isinstance(name, str):
                self._names[record_type, id].add(action, name)
                self._holders[key(name)].add((record_type, id))
                if before is None:
                    names.setdefault(record_type, {})[id] = name

    def _names_used(self, action: Lifetime, strings: Iterable[str]) -> Names:
        names: Names = {}
        for wanted in sorted(set(map(key, strings))):
            for record_type, id in sorted(self._holders.get(wanted, ())):
                name = self._names[record_type, id].seen_by(action)
                if name and key(name) == wanted:
                    names.setdefault(record_type, {})[id] = name
        return names

    def _next_scenario(self, action: Lifetime) -> list[Any]:
        ended = self._scenarios.seen_by(action) or 1
        self._scenarios.add(action, ended + 1)
        if action.struck_by is None:
            self.scenario = ended + 1
        return ["calendar", "calendar", {"scenario": ended}, {"scenario": ended + 1}]


def _without_options(
    record_type: str, id: str, before: Any, after: Any
) -> Iterator[list[Any]]:
    """Splits a change to version 1's calendar, which held the options too."""
    if record_type != "calendar":
        yield [record_type, id, before, after]
        return
    weeks = [side and {"week": side.get("week")} for side in (before, after)]
    options = [side and {"values": side.get("options")} for side in (before, after)]
    if weeks[0] != weeks[1]:
        yield ["calendar", id, *weeks]
    if options[0] != options[1]:
        yield ["options", "options", *options]


def _without_foreign_fields(ruleset: str, request: dict[str, Any]) -> dict[str, Any]:
    """Drops other rulesets' declarations, which version 1's closing rolls ignored."""
    closes = request.get("kind") in ("end_scenario", "roll_owed")
    if not closes or not isinstance(request.get("dice"), list):
        return request
    foreign = {field for owner, field in CLOSING_FIELDS.items() if owner != ruleset}
    lines = []
    for line in request["dice"]:
        if isinstance(line, dict):
            lines.append({name: line[name] for name in line.keys() - foreign})
    return request | {"dice": lines}


def entry_upgrade(kind: str, working: str, outcome: str) -> dict[str, Any]:
    """Returns the fields of a line that change: version 1 had its facts in words."""
    if kind == "stop" and outcome.isdecimal():
        return {"outcome": "", "facts": {"weeks_left": int(outcome)}}
    if kind == "flash":
        heading, _, rolled = working.partition(": ")
        return {"facts": {"heading": heading, "sum": rolled}}
    if kind == "spend":
        bought = re.match(r"Bought level (\d+)", working)
        if bought:
            return {"facts": {"own_level": int(bought[1])}}
    return {}


def _only_what_changed(record_type: str, id: str, before: Any, after: Any) -> list[Any]:
    if before is None or after is None:
        return [record_type, id, before, after]
    old = {}
    new = {}
    for name in before:
        if name in after and before[name] != after[name]:
            old[name] = before[name]
            new[name] = after[name]
    return [record_type, id, old, new]


def _makes_a_character_known(change: list[Any]) -> bool:
    record_type, _, before, after = change
    if record_type != "characters" or not before or after is None:
        return False
    return after.get("known") is True


def _strings_in(value: Any) -> Iterator[str]:
    """Yields all that may be a name. One that only looks like a name does no harm."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for name, member in value.items():
            yield name
            if name != "notes":
                yield from _strings_in(member)
    elif isinstance(value, list):
        for item in value:
            yield from _strings_in(item)
