"""Automatic backups, kept in the data folder."""

import time
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

from django.conf import settings
from django.utils import timezone

from campaign.hosting import copies
from campaign.hosting.files import private_draft
from rules.basics.progress_bars import UNWATCHED, ProgressBar

Occasion = Literal["daily", "before-migration", "before-restore"]
KEPT: dict[Occasion, int] = {"daily": 14, "before-migration": 5, "before-restore": 5}
DAY = timedelta(days=1)


def _folder() -> Path:
    folder: Path = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def _name(occasion: Occasion, moment: datetime) -> str:
    """Return a name that sorts by time, and is too exact for two snapshots to share."""
    return f"{occasion}-{moment:%Y-%m-%d-%H%M%S-%f}"


def _taken(occasion: Occasion) -> list[Path]:
    return sorted(_folder().glob(f"{occasion}-*.sqlite3"))


def take(occasion: Occasion, progress_bar: ProgressBar = UNWATCHED) -> Path:
    path = _folder() / f"{_name(occasion, timezone.now())}.sqlite3"
    with private_draft(path) as draft:
        copies.write_site(draft, progress_bar)
    _prune(occasion, newest=path)
    return path


def _prune(occasion: Occasion, newest: Path) -> None:
    """Delete the oldest. Any dated after the newest had a wrong clock, and go first."""
    taken = _taken(occasion)
    end = taken.index(newest) + 1
    oldest_first = taken[end:] + taken[:end]
    for old in oldest_first[: -KEPT[occasion]]:
        old.unlink(missing_ok=True)


def take_daily() -> None:
    now = timezone.now()
    yesterday = _name("daily", now - DAY)
    today = _name("daily", now)
    if not any(yesterday < path.stem <= today for path in _taken("daily")):
        take("daily")
    # Left by a server that was stopped in the middle of a snapshot.
    for draft in _folder().glob(".*.draft*"):
        if time.time() - draft.stat().st_mtime > DAY.total_seconds():
            draft.unlink()
