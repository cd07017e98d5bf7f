import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.core.management.commands import migrate
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from campaign.hosting import snapshots
from campaign.hosting.copies import from_a_newer_version, has_tables
from campaign.hosting.files import why_read_only
from campaign.management.progress_bars import TerminalProgressBar

ADVISORY_LOCK = int.from_bytes(b"sennight")


@contextmanager
def one_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        # Polled, because a plain wait would end at lock_timeout, and another machine's
        # migration may take longer.
        try_to_lock = "SELECT pg_try_advisory_lock(%s)"
        while not cursor.execute(try_to_lock, [ADVISORY_LOCK]).fetchone()[0]:
            time.sleep(0.2)
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])


def refuse_read_only() -> None:
    needed = [settings.DATA_DIR]
    if connection.vendor == "sqlite":
        needed.append(connection.settings_dict["NAME"])
    if reason := why_read_only(*needed):
        raise ImproperlyConfigured(reason)


class Command(migrate.Command):
    """Django's command, with a snapshot first, and safe when servers start together."""

    def handle(self, *args: Any, **options: Any) -> None:
        refuse_read_only()
        with one_at_a_time():
            executor = MigrationExecutor(connection)
            if from_a_newer_version(executor):
                raise CommandError(
                    "This database was last used by a newer Sennight. "
                    "Upgrade this one to open it."
                )
            latest = executor.loader.graph.leaf_nodes()
            changes = options["migration_name"] or executor.migration_plan(latest)
            dry_run = options["plan"] or options["check_unapplied"]
            if has_tables(executor) and changes and not dry_run:
                self.take_snapshot()
            super().handle(*args, **options)

    def take_snapshot(self) -> None:
        try:
            with TerminalProgressBar() as progress_bar:
                snapshot = snapshots.take("before-migration", progress_bar)
        except (OSError, sqlite3.Error) as error:
            raise CommandError(
                "The database could not be copied first, so it was not upgraded: "
                f"{error}"
            ) from None
        self.stdout.write(f"Before migrating, the database was copied to {snapshot}")
