"""From version 1 of the stored history to version 2, for the database's migration and for an imported export.

Version 1 kept whole records in its changes, did not number scenarios, knew only the names in a request, and
had no facts on its lines. This works
on plain JSON, so that later changes to the rules cannot alter what it does.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, Generic, NamedTuple, TypeVar

from rules.basics.wording import key

T = TypeVar("T")
NAMED_TABLES = ("characters", "skills", "sources")
CLOSING_FIELDS = {"chimera": "clutch", "marks": "flat", "kore": "chosen"}
ENTRIES_WITH_FACTS = ("stop", "flash", "spend")


class Lifetime(NamedTuple):
    """An action's position in the story, and the positions of the actions that made it and struck it."""

    position: int
    born_of: int | None
    struck_by: int | None

    @property
    def began(self) -> int:
        return self.born_of or self.position

    def stood_before(self, later: "Lifetime") -> bool:
        """Whether this action was part of the story that the later one was played on."""
        struck = self.struck_by is not None and self.struck_by <= later.began
        return (
            self.position < later.position and self.began <= later.began and not struck
        )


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
    names: dict[str, dict[str, str]]


class HistoryUpgrade:
    """Takes one campaign's actions in the order of their positions, and those with one position from the oldest."""

    def __init__(self, ruleset: str) -> None:
        self._ruleset = ruleset
        self._scenarios: Timeline[int] = Timeline()
        # The current scenario, once every action has been taken.
        self.scenario = 1
        self._names: dict[tuple[str, str], Timeline[str]] = defaultdict(Timeline)
        # By the key of a name, the table and id of everything that has had it.
        self._holders: dict[str, set[tuple[str, str]]] = defaultdict(set)

    def action(
        self,
        lifetime: Lifetime,
        request: dict[str, Any],
        stored: list[Any],
        rolled: Iterable[str],
    ) -> Upgraded:
        """`rolled` are the names on its dice's labels."""
        changes = [
            _only_what_changed(*part)
            for change in stored
            for part in _without_options(*change)
        ]
        request = _without_foreign_fields(self._ruleset, request)
        names = self._names_used(lifetime, {*_strings_in(request), *rolled})
        for record_type, id, before, after in changes:
            if (
                record_type in NAMED_TABLES
                and after
                and isinstance(after.get("name"), str)
            ):
                self._names[record_type, id].add(lifetime, after["name"])
                self._holders[key(after["name"])].add((record_type, id))
                if before is None:
                    names.setdefault(record_type, {})[id] = after["name"]
        if request.get("kind") == "end_scenario":
            changes.append(self._next_scenario(lifetime))
        if request.get("kind") == "plan" and any(
            map(_makes_a_character_known, changes)
        ):
            # A plan used to show its teacher's whole sheet.
            request = request | {"make_known": True}
        return Upgraded(request, changes, names)

    def _names_used(
        self, action: Lifetime, strings: Iterable[str]
    ) -> dict[str, dict[str, str]]:
        names: dict[str, dict[str, str]] = {}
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
    """The calendar used to hold the options too."""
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
    """A closing roll used to take every ruleset's declarations, and ignore all but its own."""
    if request.get("kind") not in ("end_scenario", "roll_owed") or not isinstance(
        request.get("dice"), list
    ):
        return request
    foreign = {field for owner, field in CLOSING_FIELDS.items() if owner != ruleset}
    lines = [
        {name: line[name] for name in line.keys() - foreign}
        for line in request["dice"]
        if isinstance(line, dict)
    ]
    return request | {"dice": lines}


def entry_upgrade(kind: str, working: str, outcome: str) -> dict[str, Any]:
    """The fields of a line that change. Version 1 had no facts, and pages found these in its words."""
    if kind == "stop" and outcome.isdecimal():
        return {"outcome": "", "facts": {"weeks_left": int(outcome)}}
    if kind == "flash":
        heading, _, rolled = working.partition(": ")
        return {"facts": {"heading": heading, "sum": rolled}}
    if kind == "spend" and (bought := re.match(r"Bought level (\d+)", working)):
        return {"facts": {"own_level": int(bought[1])}}
    return {}


def _only_what_changed(record_type: str, id: str, before: Any, after: Any) -> list[Any]:
    if before is None or after is None:
        return [record_type, id, before, after]
    changed = [name for name in before if name in after and before[name] != after[name]]
    return [
        record_type,
        id,
        {name: before[name] for name in changed},
        {name: after[name] for name in changed},
    ]


def _makes_a_character_known(change: list[Any]) -> bool:
    record_type, _, before, after = change
    return (
        record_type == "characters"
        and bool(before)
        and after is not None
        and after.get("known") is True
    )


def _strings_in(value: Any) -> Iterator[str]:
    """Any of them may be a name. One that only looks like a name does no harm."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from value
        yield from _strings_in(
            [each for name, each in value.items() if name != "notes"]
        )
    elif isinstance(value, list):
        for each in value:
            yield from _strings_in(each)
