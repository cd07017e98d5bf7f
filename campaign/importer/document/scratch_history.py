"""What undo needs to know of each imported action, kept in a scratch database because a history has no limit."""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from pydantic_core import from_json, to_json

from campaign.ledger.read import read_changes
from rules.basics.refusals import Refusal
from rules.state.patches import Patch

Address = tuple[str, str]
TABLES = """
    CREATE TABLE steps (number INTEGER PRIMARY KEY, id, kind, position, struck_by, born_of, effects);
    CREATE UNIQUE INDEX firsts ON steps (position) WHERE born_of IS NULL;
    CREATE INDEX by_striker ON steps (struck_by, position);
    CREATE TABLE story (position INTEGER PRIMARY KEY, id UNIQUE, number);
"""


class Step(NamedTuple):
    """`number` is the action's position in the document."""

    number: int
    id: str
    kind: str
    position: int
    struck_by: int | None
    born_of: int | None

    def refusal(self, why: str) -> Refusal:
        return Refusal(f"The history does not add up at action {self.id}: {why}.")


class Effects(NamedTuple):
    """`mentions` are the characters and skills that an action's lines are about."""

    changes: list[Patch]
    mentions: set[Address]


class Steps:
    """Every step, and the story: those that stand at the point which unwinding has reached."""

    def __init__(self) -> None:
        # Given no name, SQLite keeps it in a temporary file that is never left behind.
        self._database = sqlite3.connect("")
        self._database.executescript(TABLES)

    def close(self) -> None:
        self._database.close()

    def add(self, step: Step, effects: Effects) -> None:
        try:
            self._database.execute(
                "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?)",
                (*step, to_json(effects)),
            )
        except sqlite3.IntegrityError:
            raise step.refusal("another action has its position") from None

    def _select(self, condition: str, *values: int | None) -> Iterator[Step]:
        query = f"SELECT {', '.join(Step._fields)} FROM steps WHERE {condition}"
        return map(Step._make, self._database.execute(query, values))

    def struck_or_replayed(self) -> Iterator[Step]:
        return self._select("struck_by IS NOT NULL OR born_of IS NOT NULL")

    def struck_by(self, position: int) -> Iterator[Step]:
        return self._select("struck_by = ? ORDER BY position", position)

    def standing(self, *, newest_first: bool = False) -> Iterator[Step]:
        return self._select(
            f"struck_by IS NULL ORDER BY position {'DESC' if newest_first else 'ASC'}"
        )

    def kind_at(self, position: int) -> str:
        """Of the action that was first played there, if any."""
        step = next(self._select("position = ? AND born_of IS NULL", position), None)
        return step.kind if step else ""

    def effects_of(self, step: Step) -> Effects:
        [(stored,)] = self._database.execute(
            "SELECT effects FROM steps WHERE number = ?", [step.number]
        )
        changes, mentions = from_json(stored)
        return Effects(read_changes(changes), set(map(tuple, mentions)))

    def latest(self) -> Step | None:
        """The last in the story."""
        return next(
            self._select(
                "number = (SELECT number FROM story ORDER BY position DESC LIMIT 1)"
            ),
            None,
        )

    def push(self, step: Step) -> None:
        """Puts a step at the end of the story."""
        at_the_end = "SELECT ?1, ?2, ?3 WHERE NOT EXISTS (SELECT 1 FROM story WHERE position >= ?1)"
        added = self._database.execute(
            f"INSERT OR IGNORE INTO story {at_the_end}",
            (step.position, step.id, step.number),
        )
        if not added.rowcount:
            raise step.refusal("another action has its id or its position")

    def remove(self, step: Step) -> None:
        """From the story."""
        self._database.execute("DELETE FROM story WHERE position = ?", [step.position])
