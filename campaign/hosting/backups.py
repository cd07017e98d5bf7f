"""The whole site in one file, from either database and into either.

A backup is itself a SQLite database. So the automatic snapshots restore the same way, and an old backup is brought up
to date by the ordinary migrations before its rows are copied in.
"""

import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.sqlite3.base import DatabaseWrapper as SQLite
from django.db.migrations.executor import MigrationExecutor
from django.db.models.functions import Cast, Greatest

from campaign.hosting import snapshots
from campaign.hosting.files import private_draft
from campaign.models import Campaign, User
from campaign.tables import add_rows
from rules.gauges import UNWATCHED, Gauge

BATCH = 200
Table = type[models.Model]


class BackupError(Exception):
    pass


def from_a_newer_version(executor: MigrationExecutor) -> bool:
    known = executor.loader.graph.nodes
    return any(key[0] == "campaign" and key not in known for key in executor.loader.applied_migrations)


def save(path: Path, gauge: Gauge = UNWATCHED) -> None:
    if path.exists() and path.stat().st_size and not _is_a_backup(path):
        raise BackupError(f"{path} is already there and is not a backup, so it was left alone. Pick another name.")
    if not MigrationExecutor(connection).loader.applied_migrations:
        raise BackupError("This site has never been started, so there is nothing to back up. Check SENNIGHT_DATA_DIR.")
    with private_draft(path) as draft:
        _write(draft, gauge)


def restore(path: Path, *, replace: bool, gauge: Gauge = UNWATCHED) -> Path | None:
    """Returns where the data that was replaced has been kept, if there was any."""
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR, prefix=".restoring-") as scratch:
        copy = Path(scratch) / "backup.sqlite3"
        gauge.show("Checking the backup")
        _check_and_copy(path, copy)
        with _opened(copy) as backup:
            executor = MigrationExecutor(backup)
            if from_a_newer_version(executor):
                raise BackupError(f"{path} was made by a newer Sennight. Upgrade this one first.")
            executor.migrate(executor.loader.graph.leaf_nodes())
            call_command("migrate", verbosity=0, interactive=False)

            in_use = User.objects.exists() or Campaign.objects.exists()
            if in_use and not replace:
                raise BackupError("This site already has accounts or campaigns. Add --replace to overwrite them.")
            kept = snapshots.take("before-restore", partial(_write, gauge=gauge)) if in_use else None
            try:
                _replace_everything(backup, gauge)
            except (DataError, IntegrityError) as error:
                raise BackupError(f"{path} holds a row that does not fit, so nothing was changed: {error}") from None
    return kept


def _is_a_backup(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path)) as file:
            # A database that a site is running on is in WAL mode; a backup never is.
            return _is_ours(file) and file.execute("PRAGMA journal_mode").fetchone() != ("wal",)
    except sqlite3.DatabaseError:
        return False


def _is_ours(file: sqlite3.Connection) -> bool:
    return bool(file.execute("SELECT 1 FROM sqlite_master WHERE name = 'campaign_membership'").fetchone())


def _check_and_copy(path: Path, copy: Path) -> None:
    if not path.is_file():
        raise BackupError(f"There is no file at {path}.")
    try:
        snapshots.copy_database(path, copy)
        with closing(sqlite3.connect(copy)) as file:
            if not _is_ours(file):
                raise BackupError(f"{path} is not a Sennight backup.")
            if file.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise BackupError(f"{path} is damaged. Nothing was changed.")
    except sqlite3.DatabaseError as error:
        raise BackupError(f"{path} is damaged, or is not a Sennight backup ({error}). Nothing was changed.") from None


@contextmanager
def _opened(path: Path) -> Iterator[BaseDatabaseWrapper]:
    options = {"init_command": "PRAGMA cache_size=-32000"}
    config = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}}
    connections[path.name] = backup = SQLite(connections.configure_settings(config)["default"], path.name)
    try:
        yield backup
    finally:
        backup.close()
        del connections[path.name]


def _write(path: Path, gauge: Gauge) -> None:
    gauge.show("Copying the database")
    if connection.vendor == "sqlite":
        snapshots.copy_this_database(path)
        return
    # The site may be a migration or two behind the code, as it is between an upgrade and the next start.
    live = MigrationExecutor(connection)
    if from_a_newer_version(live):
        raise BackupError("This database was last used by a newer Sennight. Make the backup with that one.")
    latest = dict(sorted(key for key in live.loader.applied_migrations if key in live.loader.graph.nodes))
    with _opened(path) as backup:
        state = MigrationExecutor(backup).migrate(list(latest.items()))
        tables = list(state.apps.get_app_config("campaign").get_models())
        with transaction.atomic(), transaction.atomic(backup.alias), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            # Taken before the first read, or a restore meanwhile would make the later tables look empty.
            cursor.execute(f"LOCK TABLE {', '.join(_names(tables))} IN ACCESS SHARE MODE")
            _copy_tables(tables, connections["default"], backup, gauge, "Backing up")


@transaction.atomic
def _replace_everything(backup: BaseDatabaseWrapper, gauge: Gauge) -> None:
    tables = list(apps.get_app_config("campaign").get_models())
    revisions = list(Campaign.objects.values_list("pk", "revision", "public_revision"))
    with connection.cursor() as cursor:
        for sql in connection.ops.sql_flush(no_style(), _names([*tables, Session]), allow_cascade=True):
            cursor.execute(sql)
        _copy_tables(tables, backup, connections["default"], gauge, "Restoring")
        for sql in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(sql)
    # A running server knows a campaign's state by its revision, so a number must never come round again.
    for pk, revision, public_revision in revisions:
        Campaign.objects.filter(pk=pk).update(
            revision=Greatest("revision", revision) + 1,
            public_revision=Greatest("public_revision", public_revision) + 1,
        )


def _names(tables: Iterable[Table]) -> list[str]:
    return [table._meta.db_table for table in tables]


def _copy_tables(
    tables: list[Table], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper, gauge: Gauge, stage: str
) -> None:
    """By plain SQL, since bulk_create would stamp every `created` column with the time of the copy."""
    done, total = 0, sum(table._base_manager.using(source.alias).count() for table in tables)
    for table in tables:
        columns, rows = [str(field.column) for field in table._meta.concrete_fields], _rows(table, source, target)
        # In batches, because Django's cursor keeps hold of every row of an iterator.
        while batch := list(islice(rows, BATCH)):
            add_rows(table, columns, batch, target.alias)
            gauge.show(stage, done := done + len(batch), total)


def _rows(table: Table, source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> Iterator[list[Any]]:
    fields = table._meta.concrete_fields
    # JSON travels as text: it is quicker, and keeps a JSON null apart from an SQL one.
    columns = [Cast(f.attname, models.TextField()) if isinstance(f, models.JSONField) else f.attname for f in fields]
    # The two databases take everything else alike.
    times = [place for place, field in enumerate(fields) if isinstance(field, models.DateTimeField)]
    for row in map(list, table._base_manager.using(source.alias).order_by("pk").values_list(*columns).iterator(BATCH)):
        for place in times:
            row[place] = target.ops.adapt_datetimefield_value(row[place])
        yield row
