"""Actions go by name, and a correction can change a name. Later actions still mean whoever they meant."""

from collections.abc import Iterable, Mapping
from typing import Any

from rules.dice import Tape
from rules.game import Game
from rules.patches import Patch
from rules.sheets import Character, Skill, Source
from rules.words import key

NAMING = {
    **dict.fromkeys(("character", "teacher", "then_teacher", "displace", "wait"), Character.table),
    **dict.fromkeys(("source", "then_source"), Source.table),
    "skill": Skill.table,
}


class OldNames:
    """Follows the story as it was first told, beside the game in which it is being told again."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._now: dict[str, Mapping[str, Character | Skill | Source]] = {
            Character.table: game.characters,
            Skill.table: game.skills,
            Source.table: game.sources,
        }
        self._ids = {(table, key(each.name)): id for table, rows in self._now.items() for id, each in rows.items()}
        self._by_skill = {"skills", "governs", *(tally.name for tally in game.rules.pool_tallies)}

    def move_past(self, patches: Iterable[Patch]) -> None:
        named = [patch for patch in patches if patch.table in self._now]
        for table, _, before, _ in named:
            if before and "name" in before:
                self._ids.pop((table, key(before["name"])), None)
        for table, id, _, after in named:
            if after and "name" in after:
                self._ids[table, key(after["name"])] = id

    def today(self, table: str, name: str) -> str:
        record = self._now[table].get(self._ids.get((table, key(name)), ""))
        return record.name if record and key(record.name) != key(name) else name

    def in_tape(self, tape: Tape, weeks_later: int) -> Tape:
        who = {name: key(self.today(Character.table, name)) for name in {label.character for label, _ in tape}}
        what = {name: key(self.today(Skill.table, name)) for name in {label.skill for label, _ in tape}}
        return [
            (old._replace(week=old.week + weeks_later, character=who[old.character], skill=what[old.skill]), throw)
            for old, throw in tape
        ]

    def in_request(self, request: dict[str, Any]) -> dict[str, Any]:
        again = {field: self._in_field(field, value) for field, value in request.items()}
        if request.get("on") == "skill" and request.get("name"):
            again["name"] = self.today(Skill.table, request["name"])
        # Somebody who is no longer in the story needs no dice, and no waiting for.
        for field in {"dice", "wait"}.intersection(again):
            again[field] = [line for line in again[field] if self._still_here(line)]
        # The rest of a group still rolls.
        if rolling := [check for check in again.get("checks", ()) if self._in_play(check["character"])]:
            again["checks"] = rolling
        return again

    def _in_field(self, field: str, value: Any) -> Any:
        if isinstance(value, list):
            return [self._in_field(field, each) for each in value]
        if isinstance(value, dict) and field in self._by_skill:
            return {self.today(Skill.table, name): each for name, each in value.items()}
        if isinstance(value, dict):
            return {name: self._in_field(name, each) for name, each in value.items()}
        return self.today(NAMING[field], value) if isinstance(value, str) and field in NAMING else value

    def _in_play(self, name: str) -> bool:
        character = self._game.named(Character, name)
        return character is not None and character.active

    def _still_here(self, line: Any) -> bool:
        name = line["character"] if isinstance(line, dict) else line
        return not isinstance(name, str) or self._game.named(Character, name) is not None
