"""Copies the site's rows into a SQLite file and out of one, whichever database the site runs on."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.db import connection, connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.sqlite3.base import DatabaseWrapper as PlainSQLite
from django.db.migrations.executor import MigrationExecutor
from django.db.models.functions import Cast

from campaign.hosting.sqlite.base import DatabaseWrapper as SQLite
from campaign.ledger.state import add_rows
from rules.basics.progress_bars import ProgressBar

BATCH = 200
Table = type[models.Model]


class BackupError(Exception):
    pass


def from_a_newer_version(executor: MigrationExecutor) -> bool:
    known = executor.loader.graph.nodes
    return any(
        key[0] == "campaign" and key not in known
        for key in executor.loader.applied_migrations
    )


def has_tables(executor: MigrationExecutor) -> bool:
    return any(app == "campaign" for app, _ in executor.loader.applied_migrations)


def copy_file(source: Path, target: Path) -> None:
    """One moment of a SQLite database, whoever is writing to it."""
    with (
        closing(sqlite3.connect(source, timeout=20)) as original,
        closing(sqlite3.connect(target)) as copy,
    ):
        original.backup(copy)
        # In WAL mode, even reading the copy would leave two more files beside it.
        copy.execute("PRAGMA journal_mode=DELETE")


@contextmanager
def opened(path: Path) -> Iterator[BaseDatabaseWrapper]:
    options = {"init_command": "PRAGMA cache_size=-32000"}
    config = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": path,
            "OPTIONS": options,
        }
    }
    connections[path.name] = backup = PlainSQLite(
        connections.configure_settings(config)["default"], path.name
    )
    try:
        yield backup
    finally:
        backup.close()
        del connections[path.name]


def write_site(path: Path, progress_bar: ProgressBar) -> None:
    """One moment of the site, less its sessions: whoever read a session's key out of a copy could sign in with it."""
    progress_bar.show("Copying the database")
    database = connections["default"]
    if isinstance(database, SQLite):
        _write_from_sqlite(database, path)
    else:
        _write_from_postgresql(path, progress_bar)


def _write_from_sqlite(database: SQLite, path: Path) -> None:
    # Copies of whatever is there now would push out the snapshots of what was.
    database.refuse_if_gone()
    copy_file(database.file, path)
    with closing(sqlite3.connect(path)) as copy:
        if copy.execute(
            "SELECT 1 FROM sqlite_master WHERE name = 'django_session'"
        ).fetchone():
            copy.executescript("DELETE FROM django_session; VACUUM")


def _write_from_postgresql(path: Path, progress_bar: ProgressBar) -> None:
    # The site may be a migration or two behind the code, as it is between an upgrade and the next start.
    live = MigrationExecutor(connection)
    if from_a_newer_version(live):
        raise BackupError(
            "This database was last used by a newer Sennight. Make the backup with that one."
        )
    latest = dict(
        sorted(
            key
            for key in live.loader.applied_migrations
            if key in live.loader.graph.nodes
        )
    )
    with opened(path) as backup:
        state = MigrationExecutor(backup).migrate(list(latest.items()))
        tables = list(state.apps.get_app_config("campaign").get_models())
        with _one_moment(tables), transaction.atomic(backup.alias):
            copy_tables(
                tables, connections["default"], backup, progress_bar, "Backing up"
            )


@contextmanager
def _one_moment(tables: list[Table]) -> Iterator[None]:
    if connection.in_atomic_block:
        # Only a restore asks from inside a transaction, and it has stopped every writer.
        yield
        return
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        # Taken before the first read, so that no migration changes the later tables meanwhile.
        cursor.execute(f"LOCK TABLE {', '.join(names(tables))} IN ACCESS SHARE MODE")
        yield


def names(tables: Iterable[Table]) -> list[str]:
    return [table._meta.db_table for table in tables]


def copy_tables(
    tables: list[Table],
    source: BaseDatabaseWrapper,
    target: BaseDatabaseWrapper,
    progress_bar: ProgressBar,
    stage: str,
) -> None:
    """By plain SQL, since bulk_create would stamp every `created` column with the time of the copy."""
    done, total = (
        0,
        sum(table._base_manager.using(source.alias).count() for table in tables),
    )
    for table in tables:
        columns, rows = (
            [str(field.column) for field in table._meta.concrete_fields],
            _rows(table, source, target),
        )
        # In batches, because Django's cursor keeps hold of every row of an iterator.
        while batch := list(islice(rows, BATCH)):
            add_rows(table, columns, batch, target.alias)
            progress_bar.show(stage, done := done + len(batch), total)


def _rows(
    table: Table, source: BaseDatabaseWrapper, target: BaseDatabaseWrapper
) -> Iterator[list[Any]]:
    fields = table._meta.concrete_fields
    # JSON travels as text: it is quicker, and keeps a JSON null apart from an SQL one.
    columns = [
        Cast(f.attname, models.TextField())
        if isinstance(f, models.JSONField)
        else f.attname
        for f in fields
    ]
    # The two databases take everything else alike.
    times = [
        index
        for index, field in enumerate(fields)
        if isinstance(field, models.DateTimeField)
    ]
    for row in map(
        list,
        table._base_manager.using(source.alias)
        .order_by("pk")
        .values_list(*columns)
        .iterator(BATCH),
    ):
        for index in times:
            row[index] = target.ops.adapt_datetimefield_value(row[index])
        yield row
