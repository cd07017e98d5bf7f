"""Copying the site's rows into a SQLite file and out of one, on either database."""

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
    """Whether the database has had a migration that this code does not know."""
    known = executor.loader.graph.nodes
    for app, name in executor.loader.applied_migrations:
        if app == "campaign" and (app, name) not in known:
            return True
    return False


def has_tables(executor: MigrationExecutor) -> bool:
    return any(app == "campaign" for app, _ in executor.loader.applied_migrations)


def has_table(file: sqlite3.Connection, name: str) -> bool:
    found = file.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name])
    return found.fetchone() is not None


def copy_file(source: Path, target: Path) -> None:
    """Copy one moment of a SQLite database, whoever is writing to it."""
    with (
        closing(sqlite3.connect(source, timeout=20)) as original,
        closing(sqlite3.connect(target)) as copy,
    ):
        original.backup(copy)
        # In WAL mode, even reading the copy would leave two more files beside it.
        copy.execute("PRAGMA journal_mode=DELETE")


@contextmanager
def opened(path: Path) -> Iterator[BaseDatabaseWrapper]:
    """Open a SQLite file as one of Django's databases, under the file's name."""
    config = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "OPTIONS": {"init_command": "PRAGMA cache_size=-32000"},
    }
    with_defaults = connections.configure_settings({"default": config})["default"]
    backup = PlainSQLite(with_defaults, path.name)
    connections[path.name] = backup
    try:
        yield backup
    finally:
        backup.close()
        del connections[path.name]


def write_site(path: Path, progress_bar: ProgressBar) -> None:
    """Write one moment of the site to a file.

    Sessions are left out, since whoever read a session's key could sign in with it.
    """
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
        if has_table(copy, "django_session"):
            copy.executescript("DELETE FROM django_session; VACUUM")


def _write_from_postgresql(path: Path, progress_bar: ProgressBar) -> None:
    # The site may be a migration or two behind the code, as it is between an upgrade
    # and the next start.
    live = MigrationExecutor(connection)
    if from_a_newer_version(live):
        raise BackupError(
            "This database was last used by a newer Sennight. "
            "Make the backup with that one."
        )
    latest = {}
    for app, migration in sorted(live.loader.applied_migrations):
        if (app, migration) in live.loader.graph.nodes:
            latest[app] = migration
    site = connections["default"]
    with opened(path) as backup:
        state = MigrationExecutor(backup).migrate(list(latest.items()))
        tables = list(state.apps.get_app_config("campaign").get_models())
        with _one_moment(tables), transaction.atomic(backup.alias):
            copy_tables(tables, site, backup, progress_bar, "Backing up")


@contextmanager
def _one_moment(tables: list[Table]) -> Iterator[None]:
    if connection.in_atomic_block:
        # Only a restore asks from inside a transaction, and it has stopped all writers.
        yield
        return
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        # Taken before the first read, so that no migration changes a table meanwhile.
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
    """Copy every row by plain SQL, since bulk_create would reset `created` columns."""
    total = sum(table._base_manager.using(source.alias).count() for table in tables)
    done = 0
    for table in tables:
        columns = [str(field.column) for field in table._meta.concrete_fields]
        rows = _rows(table, source, target)
        # In batches, because Django's cursor keeps hold of every row of an iterator.
        while batch := list(islice(rows, BATCH)):
            add_rows(table, columns, batch, target.alias)
            done += len(batch)
            progress_bar.show(stage, done, total)


def _rows(
    table: Table, source: BaseDatabaseWrapper, target: BaseDatabaseWrapper
) -> Iterator[list[Any]]:
    """Yield a table's rows for the target. Only JSON and times need converting."""
    columns: list[str | Cast] = []
    times = []
    for index, field in enumerate(table._meta.concrete_fields):
        if isinstance(field, models.JSONField):
            # As text it is quicker, and a JSON null stays apart from an SQL one.
            columns.append(Cast(field.attname, models.TextField()))
        else:
            columns.append(field.attname)
        if isinstance(field, models.DateTimeField):
            times.append(index)
    stored = table._base_manager.using(source.alias).order_by("pk")
    for values in stored.values_list(*columns).iterator(BATCH):
        row = list(values)
        for index in times:
            row[index] = target.ops.adapt_datetimefield_value(row[index])
        yield row
