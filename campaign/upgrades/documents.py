"""An exported campaign of any earlier version, brought up to date as it is read."""

from dataclasses import replace
from typing import Any

from campaign.upgrades.version2 import HistoryUpgrade, Lifetime, Upgraded, entry_upgrade
from rules.state.game import Game


class DocumentUpgrade:
    """Takes each action in the document's order, and then the game.

    It leaves today's version as it is.
    """

    def __init__(self, version: int, ruleset: str) -> None:
        self._to_version_2: HistoryUpgrade | None = None
        if version < 2:
            self._to_version_2 = HistoryUpgrade(ruleset)

    def line(self, line: Any) -> Any:
        if not self._to_version_2:
            return line
        if changed := entry_upgrade(line.kind, line.working, line.outcome):
            return line.model_copy(update=changed)
        return line

    def members(self, members: dict[str, Any]) -> dict[str, Any]:
        """Returns what an action holds besides its lists, under today's names."""
        if self._to_version_2 and "place" in members:
            members["position"] = members.pop("place")
        return members

    def action(self, stored: Any, changes: list[Any], rolled: set[str]) -> Upgraded:
        """Upgrades an action. `stored` is all of it but its lists."""
        if not self._to_version_2:
            return Upgraded(stored.request, changes, stored.names)
        lifetime = Lifetime(stored.position, stored.born_of, stored.struck_by)
        return self._to_version_2.action(lifetime, stored.request, changes, rolled)

    def finish(self, game: Game) -> None:
        if self._to_version_2:
            game.put(replace(game.calendar, scenario=self._to_version_2.scenario))
