"""Django's SQLite engine, made to refuse a write that the next start would not find.

SQLite goes on writing to the files that it has open, even after they have been deleted
or replaced. So the files are looked up by name before each write is committed, which
takes no query.
"""

import sqlite3
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any
from weakref import WeakSet

from django.db import OperationalError
from django.db.backends.sqlite3 import base

from campaign.hosting.files import Identity, identity, why_read_only

# No statement that starts with one of these changes what is stored.
HARMLESS = ("SELECT", "BEGIN", "PRAGMA")

_first_seen: dict[Path, Identity | None] = {}
_connected: "WeakSet[DatabaseWrapper]" = WeakSet()
_connecting = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.file = Path(self.settings_dict["NAME"])
        # Django makes its first wrapper as it starts, so every thread holds to the file
        # that was there then.
        _first_seen.setdefault(self.file, identity(self.file))
        self.journals: dict[Path, Identity | None] = {}
        self.changes_at_begin = 0
        self.execute_wrappers.append(self._guard_lone_write)

    def refuse_if_gone(self) -> None:
        expected = {self.file: _first_seen[self.file], **self.journals}
        for path, was in expected.items():
            if identity(path) != was:
                raise OperationalError(
                    f"{path} has been deleted, moved or replaced. "
                    "Put it back, or restart Sennight."
                )

    def refuse_unless_writable(self) -> None:
        self.refuse_if_gone()
        if reason := why_read_only(self.file.parent, self.file):
            raise OperationalError(reason)

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        with _connecting:
            # SQLite would make an empty file in place of one that is missing.
            for wrapper in [self, *_connected]:
                wrapper.refuse_if_gone()
            connection: sqlite3.Connection = super().get_new_connection(conn_params)
            # The first read opens the journals, which then last for as long as any
            # connection does.
            connection.execute("PRAGMA schema_version").close()
            for suffix in ("-wal", "-shm"):
                journal = Path(f"{self.file}{suffix}")
                self.journals[journal] = identity(journal)
            _connected.add(self)
        return connection

    def close(self) -> None:
        with _connecting:
            _connected.discard(self)
            self.journals = {}
        super().close()

    def _guard_lone_write(
        self, execute: Callable[..., Any], sql: str, *details: Any
    ) -> Any:
        """Check before a statement outside a transaction, as it commits itself."""
        if not self.connection.in_transaction:
            self.changes_at_begin = self.connection.total_changes
            if not sql.startswith(HARMLESS):
                self.refuse_unless_writable()
        return execute(sql, *details)

    def commit(self) -> None:
        # A transaction that only read is let through, so that a GM can still export
        # what would be lost.
        if self.connection and self.connection.total_changes != self.changes_at_begin:
            self.refuse_unless_writable()
        super().commit()
