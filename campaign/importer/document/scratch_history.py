"""What undo needs to know of each imported action.

It is kept in a scratch database, because a history has no limit.
"""

import sqlite3
from collections.abc import Container, Iterator
from typing import NamedTuple

from pydantic_core import from_json, to_json

from campaign.ledger.read import read_changes
from rules.basics.refusals import Refusal
from rules.state.patches import Patch

# A record's type and id.
Address = tuple[str, str]
MISPLACED = "it is out of its place"
TABLES = """
    CREATE TABLE steps (
        number INTEGER PRIMARY KEY, id, kind, position, struck_by, born_of, effects
    );
    CREATE UNIQUE INDEX firsts ON steps (position) WHERE born_of IS NULL;
    CREATE INDEX by_maker ON steps (born_of, position) WHERE born_of IS NOT NULL;
    CREATE INDEX by_striker ON steps (struck_by, position);
    CREATE TABLE story (position INTEGER PRIMARY KEY, id UNIQUE, number);
"""


class Step(NamedTuple):
    """An imported action. `number` is its index in the document, from 1."""

    number: int
    id: str
    kind: str
    position: int
    struck_by: int | None
    born_of: int | None

    def refusal(self, why: str) -> Refusal:
        return Refusal(f"The history does not add up at action {self.id}: {why}.")


class Effects(NamedTuple):
    """What an action changed, and the characters and skills that its lines tell of."""

    changes: list[Patch]
    mentions: set[Address]


class Steps:
    """Every step, and the story: those that stand at the point undo has reached."""

    def __init__(self) -> None:
        # Given no name, SQLite keeps it in a temporary file that is never left behind.
        self._database = sqlite3.connect("")
        self._database.executescript(TABLES)

    def close(self) -> None:
        self._database.close()

    def add(self, step: Step, effects: Effects) -> None:
        insert = "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?)"
        try:
            self._database.execute(insert, (*step, to_json(effects)))
        except sqlite3.IntegrityError:
            raise step.refusal("another action has its place") from None

    def _select(self, condition: str, *values: int | None) -> Iterator[Step]:
        query = f"SELECT {', '.join(Step._fields)} FROM steps WHERE {condition}"
        return map(Step._make, self._database.execute(query, values))

    def struck_or_replayed(self) -> Iterator[Step]:
        return self._select("struck_by IS NOT NULL OR born_of IS NOT NULL")

    def born_of(self, position: int) -> Iterator[Step]:
        """Returns the story's steps that a correction replayed, newest first."""
        in_story = "number = (SELECT number FROM story WHERE position = steps.position)"
        condition = f"born_of = ? AND {in_story} ORDER BY position DESC"
        return self._select(condition, position)

    def struck_by(self, position: int) -> Iterator[Step]:
        return self._select("struck_by = ? ORDER BY position", position)

    def standing(self) -> Iterator[Step]:
        """Returns the steps that nothing struck, oldest first."""
        return self._select("struck_by IS NULL ORDER BY position")

    def standing_of_kinds(self, kinds: Container[str]) -> Iterator[Step]:
        """Yields the steps of these kinds that nothing struck, newest first."""
        for step in self._select("struck_by IS NULL ORDER BY position DESC"):
            if step.kind in kinds:
                yield step

    def kind_at(self, position: int) -> str:
        """Returns the kind of the action that was first played there, if any."""
        for step in self._select("position = ? AND born_of IS NULL", position):
            return step.kind
        return ""

    def effects_of(self, step: Step) -> Effects:
        query = "SELECT effects FROM steps WHERE number = ?"
        [(stored,)] = self._database.execute(query, [step.number])
        changes, mentions = from_json(stored)
        return Effects(read_changes(changes), set(map(tuple, mentions)))

    def latest(self) -> Step | None:
        """Returns the last step of the story."""
        last = "SELECT number FROM story ORDER BY position DESC LIMIT 1"
        return next(self._select(f"number = ({last})"), None)

    def is_first(self, step: Step) -> bool:
        """Returns whether the story has nothing before this step."""
        earlier = "SELECT 1 FROM story WHERE position < ? LIMIT 1"
        return not self._database.execute(earlier, [step.position]).fetchall()

    def push(self, step: Step) -> None:
        """Puts a step at the end of the story."""
        insert = """
            INSERT OR IGNORE INTO story SELECT ?1, ?2, ?3
            WHERE NOT EXISTS (SELECT 1 FROM story WHERE position >= ?1)
        """
        added = self._database.execute(insert, (step.position, step.id, step.number))
        if not added.rowcount:
            raise step.refusal("another action has its id or its place")

    def pop(self, step: Step) -> None:
        """Takes a step off the end of the story, and refuses one that is not there."""
        delete = """
            DELETE FROM story
            WHERE position = ? AND position = (SELECT max(position) FROM story)
        """
        if not self._database.execute(delete, [step.position]).rowcount:
            raise step.refusal(MISPLACED)
