import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from campaign.hosting import backups
from campaign.hosting.copies import BackupError
from campaign.management.progress_bars import TerminalProgressBar
from campaign.models import Campaign, User


class Command(BaseCommand):
    help = "Load a backup or an automatic snapshot, wholly or not at all."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--replace",
            "--force",
            action="store_true",
            help="overwrite a site that has data",
        )

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        try:
            with TerminalProgressBar() as progress_bar:
                kept = backups.restore(file, replace=replace, progress_bar=progress_bar)
        except (BackupError, OSError, sqlite3.Error) as error:
            raise CommandError(error) from None
        if kept:
            self.stdout.write(f"What was here before is in {kept}")
        accounts = User.objects.count()
        campaigns = Campaign.objects.count()
        counts = f"accounts: {accounts}, campaigns: {campaigns}"
        self.stdout.write(f"Restored ({counts}). Everyone signs in again.")
