import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.management.commands import migrate
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from campaign.hosting import snapshots
from campaign.hosting.backups import from_a_newer_version

ADVISORY_LOCK = int.from_bytes(b"sennight")


@contextmanager
def one_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        # Polled, because a plain wait would end at lock_timeout, and another machine's migration may take longer.
        while not cursor.execute("SELECT pg_try_advisory_lock(%s)", [ADVISORY_LOCK]).fetchone()[0]:
            time.sleep(0.2)
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])


class Command(migrate.Command):
    """Django's own command, made safe for servers that start together, and preceded by a snapshot on SQLite."""

    def handle(self, *args: Any, **options: Any) -> None:
        with one_at_a_time():
            executor = MigrationExecutor(connection)
            applied, graph = executor.loader.applied_migrations, executor.loader.graph
            if from_a_newer_version(executor):
                raise CommandError("This database was last used by a newer Sennight. Upgrade this one to open it.")
            changes = options["migration_name"] or executor.migration_plan(graph.leaf_nodes())
            dry_run = options["plan"] or options["check_unapplied"]
            if connection.vendor == "sqlite" and applied and changes and not dry_run:
                self.stdout.write(f"Before migrating, the database was copied to {snapshots.take('before-migration')}")
            super().handle(*args, **options)
