"""From version 1 of the stored history to version 2, for the database's migration and for an imported export.

It works on plain JSON, so that later changes to the rules cannot alter what it does.
"""

from typing import Any, NamedTuple


class Lifetime(NamedTuple):
    """An action's place in the story, and the places of the actions that made it and struck it."""

    place: int
    born_of: int | None
    struck_by: int | None

    @property
    def began(self) -> int:
        return self.born_of or self.place

    def stood_at(self, place: int) -> bool:
        return self.began <= place and (self.struck_by is None or place < self.struck_by)


class HistoryUpgrade:
    """Takes one campaign's actions in the order of their places."""

    def __init__(self) -> None:
        self._scenario_ends: list[Lifetime] = []

    def changes(self, kind: str, lifetime: Lifetime, stored: list[Any]) -> list[Any]:
        """Version 1 kept whole records, and did not number scenarios."""
        changes = [_only_what_changed(*change) for change in stored]
        if kind == "end_scenario":
            earlier = [end for end in self._scenario_ends if end.place < lifetime.place]
            number = 1 + sum(end.stood_at(lifetime.began) for end in earlier)
            changes.append(["calendar", "calendar", {"scenario": number}, {"scenario": number + 1}])
            self._scenario_ends.append(lifetime)
        return changes

    @property
    def scenario(self) -> int:
        """The number of the current scenario, once every action has been taken."""
        return 1 + sum(end.struck_by is None for end in self._scenario_ends)


def _only_what_changed(table: str, id: str, before: Any, after: Any) -> list[Any]:
    if before is None or after is None:
        return [table, id, before, after]
    changed = [name for name in before if name in after and before[name] != after[name]]
    return [table, id, {name: before[name] for name in changed}, {name: after[name] for name in changed}]
