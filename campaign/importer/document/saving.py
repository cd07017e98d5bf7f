"""A checked document, written as a new campaign.

A long history takes minutes, and SQLite has one writer at a time. So it is written in
short transactions, and other groups play on between them. Nobody has a seat until the
last one, and so nobody can see a campaign that is half there.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from itertools import islice
from typing import Any

from django.db import Error, transaction
from django.utils import timezone

from campaign.batches import batches
from campaign.importer.document.actions import Checked, History
from campaign.ledger import write
from campaign.models import Action, Campaign
from campaign.people.lifecycle import DAYS_TO_TAKE_BACK
from rules.basics.progress_bars import ProgressBar
from rules.engine.entries import Entry
from rules.state.records import Change

SAVING = "Step 2 of 2: saving it"
BYTES_AT_A_TIME = 2**21
BYTES_IN_A_ROW = 400
LONG_COLUMNS = ("title", "request", "tape", "changes", "names")


@contextmanager
def unfinished_campaign(id: str, name: str, history: History) -> Iterator[Campaign]:
    """Yields a new campaign, which counts as deleted until `finish`.

    If the server dies first, it is purged a day later.
    """
    deleted = timezone.now() - timedelta(days=DAYS_TO_TAKE_BACK - 1)
    ruleset = history.game.rules.name
    campaign = Campaign(
        pk=id,
        name=name,
        ruleset=ruleset,
        revision=history.last_position - 1,
        deleted=deleted,
    )
    campaign.save(force_insert=True)
    try:
        yield campaign
    finally:
        with suppress(Error):
            Campaign.objects.filter(pk=id, deleted=deleted).delete()


def write_history(
    campaign: Campaign, history: History, progress_bar: ProgressBar
) -> None:
    lines = progress_bar.through(SAVING, history.lines, history.line_count)
    for batch in batches(history.actions, BYTES_AT_A_TIME, _size_of_action):
        rows = [Action(campaign=campaign, **action.columns) for action in batch]
        with transaction.atomic():
            write.copy_actions(campaign, rows)
        own_lines = _lines_of(rows, batch, lines)
        for some in batches(own_lines, BYTES_AT_A_TIME, _size_of_line):
            with transaction.atomic():
                write.write_lines(some)


def _lines_of(
    rows: list[Action], batch: list[Checked], lines: Iterator[Any]
) -> Iterator[tuple[Action, Entry]]:
    for row, action in zip(rows, batch, strict=True):
        for values in islice(lines, action.lines):
            yield row, Entry(*values)


def finish(campaign: Campaign, history: History) -> None:
    """Writes the sheets, and brings the campaign into view."""
    changes = []
    for record in history.game.records():
        changes.append(Change(record.record_type, record.id, None, record))
    write.write_state(campaign, changes, public=True)
    campaign.deleted = None
    campaign.save(update_fields=["deleted"])


def _size_of_action(action: Checked) -> int:
    return BYTES_IN_A_ROW + sum(len(action.columns[name]) for name in LONG_COLUMNS)


def _size_of_line(line: tuple[Action, Entry]) -> int:
    _, entry = line
    return BYTES_IN_A_ROW + len(entry.text) + len(entry.working)
