"""Automatic copies of the database, kept in the data folder."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from typing import Literal

from django.conf import settings
from django.db import connection
from django.utils import timezone

from campaign.hosting.files import private_draft

Occasion = Literal["daily", "before-migration", "before-restore"]
KEPT: dict[Occasion, int] = {"daily": 14, "before-migration": 5, "before-restore": 5}
STAMP = "%Y-%m-%d-%H%M%S"


def _folder() -> Path:
    folder: Path = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def _taken(occasion: Occasion) -> list[Path]:
    return sorted(_folder().glob(f"{occasion}-*.sqlite3"))


def copy_database(source: Path, target: Path) -> None:
    """One moment of a database, whoever is writing to it."""
    with closing(sqlite3.connect(source, timeout=20)) as original, closing(sqlite3.connect(target)) as copy:
        original.backup(copy)
        # In WAL mode, even reading the copy would leave two more files beside it.
        copy.execute("PRAGMA journal_mode=DELETE")


def copy_this_database(target: Path) -> None:
    copy_database(connection.settings_dict["NAME"], target)
    with closing(sqlite3.connect(target)) as copy:
        # Whoever read a session's key out of a copy could sign in with it.
        if copy.execute("SELECT 1 FROM sqlite_master WHERE name = 'django_session'").fetchone():
            copy.executescript("DELETE FROM django_session; VACUUM")


def take(occasion: Occasion, write: Callable[[Path], None] = copy_this_database) -> Path:
    path = _folder() / f"{occasion}-{timezone.now():{STAMP}}.sqlite3"
    with private_draft(path) as draft:
        write(draft)
    for old in _taken(occasion)[: -KEPT[occasion]]:
        old.unlink(missing_ok=True)
    return path


def take_daily() -> None:
    due = f"daily-{timezone.now() - timedelta(days=1):{STAMP}}"
    if not any(path.stem > due for path in _taken("daily")):
        take("daily")
    # Left by a server that was stopped in the middle of a snapshot.
    for draft in _folder().glob(".*.draft*"):
        if time.time() - draft.stat().st_mtime > 24 * 60 * 60:
            draft.unlink()
