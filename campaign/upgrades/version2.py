"""From version 1 of the stored history to version 2, for the database's migration and for an imported export.

It works on plain JSON, so that later changes to the rules cannot alter what it does.
"""

from bisect import bisect_right, insort
from typing import Any, NamedTuple


class Lifetime(NamedTuple):
    """An action's place in the story, and the places of the actions that made it and struck it."""

    place: int
    born_of: int | None
    struck_by: int | None

    @property
    def began(self) -> int:
        return self.born_of or self.place


class HistoryUpgrade:
    """Takes one campaign's actions in the order of their places."""

    def __init__(self) -> None:
        # When each end of a scenario began to stand, and when it was struck, for the places before the latest.
        self._begun: list[int] = []
        self._struck: list[int] = []
        self._latest: list[Lifetime] = []

    def changes(self, kind: str, lifetime: Lifetime, stored: list[Any]) -> list[Any]:
        """Version 1 kept whole records, and did not number scenarios."""
        changes = [_only_what_changed(*change) for change in stored]
        if kind == "end_scenario":
            number = self._scenario_ended_by(lifetime)
            changes.append(["calendar", "calendar", {"scenario": number}, {"scenario": number + 1}])
        return changes

    @property
    def scenario(self) -> int:
        """The number of the current scenario, once every action has been taken."""
        self._settle()
        return 1 + len(self._begun) - len(self._struck)

    def _scenario_ended_by(self, end: Lifetime) -> int:
        """One more than the number of earlier ends that stood when it was played."""
        if self._latest and self._latest[0].place < end.place:
            self._settle()
        self._latest.append(end)
        return 1 + bisect_right(self._begun, end.began) - bisect_right(self._struck, end.began)

    def _settle(self) -> None:
        for end in self._latest:
            insort(self._begun, end.began)
            if end.struck_by is not None:
                insort(self._struck, end.struck_by)
        self._latest = []


def _only_what_changed(table: str, id: str, before: Any, after: Any) -> list[Any]:
    if before is None or after is None:
        return [table, id, before, after]
    changed = [name for name in before if name in after and before[name] != after[name]]
    return [table, id, {name: before[name] for name in changed}, {name: after[name] for name in changed}]
