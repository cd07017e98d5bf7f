"""A document's actions, each checked as it is read.

They wait on disk until the whole history has passed.
"""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any, NamedTuple

from pydantic_core import to_json

from campaign.importer import limits
from campaign.importer.document import schema
from campaign.importer.document.json_stream import Reader
from campaign.importer.document.records import refuse_odd_changes, storable_size, within
from campaign.importer.document.scratch_history import Address, Effects, Step, Steps
from campaign.ledger.bookkeeping import ABOUT_HISTORY
from campaign.ledger.read import ENTRY_FIELDS, read_changes
from campaign.ledger.state import json_text
from campaign.spool import Spool
from campaign.upgrades.documents import DocumentUpgrade
from rules.basics.fields import read
from rules.basics.refusals import Refusal
from rules.catalogue import read_action, write_action
from rules.engine.ruleset import ruleset_of
from rules.history.undo import UNCORRECTABLE
from rules.services import BEGIN
from rules.state.game import Game
from rules.state.records import Character, Skill

LISTS = tuple(schema.Lists.model_fields)
LONG_VALUES = ("request", "names")
_entry_values = attrgetter(*ENTRY_FIELDS)


class Checked(NamedTuple):
    """An action's row with its JSON as text, and how many waiting lines are its own."""

    columns: dict[str, Any]
    lines: int


class History:
    """The actions that have passed so far."""

    def __init__(self, game: Game, upgrade: DocumentUpgrade, steps: Steps) -> None:
        self.game = game
        self.upgrade = upgrade
        self.steps = steps
        self.actions: Spool[Checked] = Spool()
        # As plain values, which are several times quicker to spool than entries.
        self.lines: Spool[tuple[Any, ...]] = Spool()
        self.action_count = 0
        self.line_count = 0
        self.last_position = 0

    def read_action(self, reader: Reader, show_progress: Callable[[], None]) -> None:
        """Reads one action. It may be too long to hold, and be in any order."""
        self.action_count += 1
        with within(f"action {self.action_count:,} of the history"):
            account = _Account(self.game, self.upgrade)
            for part in reader.parts(LISTS, LONG_VALUES):
                self.lines.add(map(_entry_values, account.take(part)))
                show_progress()
            action = account.action()
            upgraded = self.upgrade.action(action, account.changes, account.rolled)
            request = _request(action.kind, upgraded.request, self.game)
            changes = read_changes(upgraded.changes)
            refuse_odd_changes(self.game, changes)
        columns = action.columns()
        columns["request"] = json_text(request)
        columns["tape"] = account.take_tape()
        columns["changes"] = json_text(changes)
        columns["names"] = json_text(upgraded.names)
        self.actions.add([Checked(columns, account.line_count)])
        step = Step(
            self.action_count,
            action.id,
            action.kind,
            action.position,
            action.struck_by,
            action.born_of,
        )
        self.steps.add(step, Effects(changes, account.mentions))
        self.line_count += account.line_count
        self.last_position = max(self.last_position, action.position)


class _Account:
    """What is remembered of one action while its parts go by."""

    def __init__(self, game: Game, upgrade: DocumentUpgrade) -> None:
        self.game = game
        self.upgrade = upgrade
        self.members: dict[str, Any] = {}
        self.changes: list[Any] = []
        # The tape as JSON, which is a fraction of its size as values.
        self.throws = bytearray()
        self.mentions: set[Address] = set()
        # The names on its dice's labels.
        self.rolled: set[str] = set()
        self.line_count = 0
        self.kept_bytes = 0
        self.has_a_headline = False
        self.all_secret = True

    def take(self, part: dict[str, Any]) -> list[schema.StoredEntry]:
        """Checks a part of the action, and returns its lines."""
        size = storable_size(part)
        given = {name: part.pop(name) for name in LISTS if name in part}
        lists = read(schema.Lists, given)
        lists.entries[:] = map(self.upgrade.line, lists.entries)
        self._refuse_foreign_outcomes(lists)
        self._note(lists.entries)
        self.members |= self.upgrade.members(part)
        self.changes += lists.changes
        for (_, character, skill, _), _ in lists.tape:
            self.rolled.update((character, skill))
        if lists.tape:
            self.throws += b"," + to_json(lists.tape)[1:-1]
        if not lists.entries:
            self.kept_bytes += size
        limits.refuse_outsized(self.kept_bytes, max(self.line_count, len(self.changes)))
        return lists.entries

    def _note(self, lines: Iterable[schema.StoredEntry]) -> None:
        for line in lines:
            self.line_count += 1
            self.has_a_headline |= line.headline
            self.all_secret &= line.secret
            if line.character:
                self.mentions.add((Character.record_type, line.character))
            if line.skill:
                self.mentions.add((Skill.record_type, line.skill))

    def _refuse_foreign_outcomes(self, lists: schema.Lists) -> None:
        rules = self.game.rules
        used = {line.outcome for line in lists.entries}
        used |= {outcome for _, (_, outcome) in lists.tape}
        if not used <= {"", *rules.outcomes}:
            raise Refusal(f"It has an outcome that {rules.title} does not have.")

    def action(self) -> schema.StoredAction:
        """Returns the action without its lists, once every part has been taken."""
        action = read(schema.StoredAction, self.members)
        if not self.has_a_headline:
            raise Refusal("It has no line for the log.")
        if action.secret != self.all_secret:
            raise Refusal("An action is secret exactly when all of its lines are.")
        if action.kind in UNCORRECTABLE and self.throws:
            raise Refusal("It has dice, and rolled none.")
        if action.kind in ABOUT_HISTORY and self.changes:
            raise Refusal("An undo or a correction has no changes of its own.")
        return action

    def take_tape(self) -> str:
        """Returns the tape as JSON, and frees the memory that it held."""
        self.throws[:1] = b"["
        self.throws += b"]"
        tape = self.throws.decode()
        self.throws.clear()
        return tape


def _request(kind: str, request: dict[str, Any], game: Game) -> dict[str, Any]:
    """Returns the request as the rules would write it."""
    if request.get("kind") != kind:
        raise Refusal("Its request is of another kind.")
    if kind == BEGIN:
        return request
    return write_action(read_action(ruleset_of(game), request))
