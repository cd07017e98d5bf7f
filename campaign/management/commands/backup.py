import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from campaign.hosting import backups
from campaign.hosting.copies import BackupError
from campaign.management.progress_bars import TerminalProgressBar


class Command(BaseCommand):
    help = "Save the whole site to one file. It is safe while the server runs."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            with TerminalProgressBar() as progress_bar:
                backups.save(file, progress_bar)
        except BackupError as error:
            raise CommandError(error) from None
        except (OSError, sqlite3.Error) as error:
            why = getattr(error, "strerror", error)
            raise CommandError(f"{file} was not written: {why}") from None
        self.stdout.write(
            f"Saved to {file}. It holds every campaign's secrets and the password "
            "hashes, so keep it private."
        )
