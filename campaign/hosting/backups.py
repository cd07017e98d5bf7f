"""The whole site in one file, from either database and into either.

A backup is itself a SQLite database. So the automatic snapshots restore the same way,
and the ordinary migrations bring an old backup up to date before its rows are copied.
"""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from django.apps import apps
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import (
    DataError,
    IntegrityError,
    OperationalError,
    connection,
    connections,
    transaction,
)
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.models.functions import Greatest

from campaign.hosting import copies, snapshots
from campaign.hosting.copies import BackupError, Table
from campaign.hosting.files import private_draft
from campaign.models import Campaign, User
from rules.basics.progress_bars import UNWATCHED, ProgressBar

DEADLOCK = "40P01"


def save(path: Path, progress_bar: ProgressBar = UNWATCHED) -> None:
    if path.exists() and path.stat().st_size and not _is_a_backup(path):
        raise BackupError(
            f"{path} is already there and is not a backup, so it was left alone. "
            "Pick another name."
        )
    if not copies.has_tables(MigrationExecutor(connection)):
        raise BackupError(
            "This site has never been started, so there is nothing to back up. "
            "Check SENNIGHT_DATA_DIR."
        )
    with private_draft(path) as draft:
        copies.write_site(draft, progress_bar)


def restore(
    path: Path, *, replace: bool, progress_bar: ProgressBar = UNWATCHED
) -> Path | None:
    """Load a backup. Returns where the data that it replaced is kept, if any."""
    with TemporaryDirectory(dir=settings.DATA_DIR, prefix=".restoring-") as scratch:
        copy = Path(scratch) / "backup.sqlite3"
        progress_bar.show("Checking the backup")
        _check_and_copy(path, copy)
        with copies.opened(copy) as backup:
            executor = MigrationExecutor(backup)
            if copies.from_a_newer_version(executor):
                raise BackupError(
                    f"{path} was made by a newer Sennight. Upgrade this one first."
                )
            executor.migrate(executor.loader.graph.leaf_nodes())
            call_command("migrate", verbosity=0, interactive=False)
            try:
                return _keep_and_replace(backup, replace, progress_bar)
            except (DataError, IntegrityError) as error:
                raise BackupError(
                    f"{path} holds a row that does not fit, "
                    f"so nothing was changed: {error}"
                ) from None


def _is_a_backup(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path)) as file:
            if not _is_ours(file):
                return False
            # A database that a site is running on is in WAL mode; a backup never is.
            mode: str = file.execute("PRAGMA journal_mode").fetchone()[0]
            return mode != "wal"
    except sqlite3.DatabaseError:
        return False


def _is_ours(file: sqlite3.Connection) -> bool:
    return copies.has_table(file, "campaign_membership")


def _check_and_copy(path: Path, copy: Path) -> None:
    if not path.is_file():
        raise BackupError(f"There is no file at {path}.")
    try:
        copies.copy_file(path, copy)
        with closing(sqlite3.connect(copy)) as file:
            if not _is_ours(file):
                raise BackupError(f"{path} is not a Sennight backup.")
            if file.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise BackupError(f"{path} is damaged. Nothing was changed.")
    except sqlite3.DatabaseError as error:
        raise BackupError(
            f"{path} is damaged, or is not a Sennight backup ({error}). "
            "Nothing was changed."
        ) from None


@transaction.atomic
def _keep_and_replace(
    backup: BaseDatabaseWrapper, replace: bool, progress_bar: ProgressBar
) -> Path | None:
    """Take a snapshot and then replace the site, under one lock.

    So each write is either in the snapshot or made on the restored site.
    """
    _stop_writers()
    kept = None
    if User.objects.exists() or Campaign.objects.exists():
        if not replace:
            raise BackupError(
                "This site already has accounts or campaigns. "
                "Add --replace to overwrite them."
            )
        kept = snapshots.take("before-restore", progress_bar)
    _replace_everything(backup, progress_bar)
    return kept


def _replaced_tables() -> list[Table]:
    return [
        *apps.get_app_config("campaign").get_models(include_auto_created=True),
        Session,
    ]


def _stop_writers() -> None:
    """Hold off every write until the transaction ends. Pages can still be read."""
    if connection.vendor == "sqlite":
        # Beginning the transaction did it.
        return
    # Campaigns come first, as they do for an action.
    tables = ", ".join(copies.names([Campaign, *_replaced_tables()]))
    while True:
        try:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.execute(f"LOCK TABLE {tables} IN EXCLUSIVE MODE")
            return
        except OperationalError as error:
            # A writer that began with another table gets to finish first.
            if getattr(error.__cause__, "sqlstate", None) != DEADLOCK:
                raise


def _replace_everything(backup: BaseDatabaseWrapper, progress_bar: ProgressBar) -> None:
    tables = list(apps.get_app_config("campaign").get_models())
    revisions = list(Campaign.objects.values_list("pk", "revision", "public_revision"))
    with connection.cursor() as cursor:
        # TRUNCATE would need a stronger lock, and could deadlock with the writers that
        # are waiting.
        for name in copies.names(_replaced_tables()):
            cursor.execute(f"DELETE FROM {name}")
        site = connections["default"]
        copies.copy_tables(tables, backup, site, progress_bar, "Restoring")
        # Now, because a rollback does not put PostgreSQL's sequences back.
        connection.check_constraints()
        for sql in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(sql)
    # A running server knows a campaign's state by its revision, so a number must never
    # come round again.
    for pk, revision, public_revision in revisions:
        Campaign.objects.filter(pk=pk).update(
            revision=Greatest("revision", revision) + 1,
            public_revision=Greatest("public_revision", public_revision) + 1,
        )
