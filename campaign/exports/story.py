"""A campaign as it stood at one moment, and its whole history, as one person may see them.

The history is read a little at a time, and no query is left open in between, so any thread can read the next part.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import (
    Count,
    F,
    Max,
    Min,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    TextField,
    Value,
)
from django.db.models.functions import Cast, Length

from campaign import models
from campaign.access import CampaignView
from campaign.batches import batches
from campaign.ledger import read
from campaign.selectors import fate_as_told, open_entries, unseen_fates
from campaign.spool import Spool
from rules.basics.progress_bars import UNWATCHED, ProgressBar
from rules.engine.entries import Entry

ACTIONS_AT_A_TIME = 500
LINES_AT_A_TIME = 5_000
# Stored JSON of this length takes about as much memory as a line does.
LETTERS_LIKE_A_LINE = 500
LONG_COLUMNS = ("request", "tape", "changes", "names")


class Standing(NamedTuple):
    """An action's key, with the only two things about it that can change."""

    key: int
    fate: str
    struck_by: int | None


class Chapter(NamedTuple):
    """One action. Its `LONG_COLUMNS` are the JSON that is stored, and are empty unless the story is whole."""

    ref: str
    kind: str
    title: str
    week: int
    actor_name: str
    created: datetime
    position: int
    secret: bool
    born_of: int | None
    request: str
    tape: str
    changes: str
    names: str
    fate: str
    struck_by: int | None
    entries: Iterable[Entry]


SHORT_COLUMNS = Chapter._fields[: Chapter._fields.index(LONG_COLUMNS[0])]


@dataclass
class Story:
    view: CampaignView
    # With what only undo and corrections need: the changes, the dice, and rows that were replayed.
    whole: bool
    standings: Spool[Standing]

    @classmethod
    @transaction.atomic
    def of(cls, view: CampaignView, *, whole: bool = False) -> "Story":
        """The lock is held only while what can change is read, so play goes on during a long export."""
        models.Campaign.objects.select_for_update().get(pk=view.campaign.pk)
        story = cls(CampaignView(view.seat, view.viewer), whole, Spool())
        assert story.view.game
        actions = view.campaign.actions.order_by("position", "pk")
        if not whole:
            actions = actions.exclude(fate__in=unseen_fates(view))
        standings = actions.values_list("pk", "fate", "struck_by").iterator(
            ACTIONS_AT_A_TIME
        )
        for batch in batches(standings, ACTIONS_AT_A_TIME):
            story.standings.add(map(Standing._make, batch))
        return story

    @cached_property
    def length(self) -> int:
        """How many lines this person may read. A count of actions would tell a player of the secret ones."""
        told = Q() if self.whole else ~Q(action__fate__in=unseen_fates(self.view))
        return open_entries(self.view).filter(told, campaign=self.view.campaign).count()

    def chapters(self, progress_bar: ProgressBar = UNWATCHED) -> Iterator[Chapter]:
        """In the order played. They can be gone through once, and each one's entries before the next is asked for."""
        done = 0

        def counted(entries: Iterable[Entry]) -> Iterator[Entry]:
            nonlocal done
            for entry in entries:
                if done % LINES_AT_A_TIME == 0:
                    progress_bar.show("Writing the history", done, self.length)
                done += 1
                yield entry

        for page in batches(self.standings, ACTIONS_AT_A_TIME):
            for batch, is_long in self._by_size(page):
                columns, accounts = (
                    self._columns(batch),
                    self._accounts(batch, is_long=is_long),
                )
                for key, fate, struck_by in batch:
                    told_as = fate if self.whole else fate_as_told(fate)
                    yield Chapter._make(
                        (
                            *columns.pop(key),
                            told_as,
                            struck_by,
                            counted(accounts.pop(key)),
                        )
                    )

    def _by_size(self, page: list[Standing]) -> Iterator[tuple[list[Standing], bool]]:
        """The actions that have lines for this person, as many together as can be read at once, or one long one."""
        lines = open_entries(self.view).filter(action=OuterRef("pk")).values("action")
        line_count = Subquery(lines.annotate(count=Count("*")).values("count"))
        letters = sum(
            (Length(self._stored(name)) for name in LONG_COLUMNS), start=Value(0)
        )
        line_counts, weights = {}, {}
        for key, count, length in _rows_of(page).values_list("pk", line_count, letters):
            line_counts[key] = count
            weights[key] = (count or 0) + length // LETTERS_LIKE_A_LINE
        readable = [each for each in page if line_counts[each.key]]
        for batch in batches(readable, LINES_AT_A_TIME, lambda each: weights[each.key]):
            yield batch, weights[batch[0].key] > LINES_AT_A_TIME

    def _stored(self, column: str) -> Any:
        return Cast(column, TextField()) if self.whole else Value("")

    def _columns(self, batch: list[Standing]) -> dict[int, tuple[Any, ...]]:
        stored = {f"stored_{name}": self._stored(name) for name in LONG_COLUMNS}
        rows = (
            _rows_of(batch)
            .annotate(**stored)
            .values_list("pk", *SHORT_COLUMNS, *stored)
        )
        return {row[0]: row[1:] for row in rows}

    def _accounts(
        self, batch: list[Standing], *, is_long: bool
    ) -> dict[int, Iterable[Entry]]:
        keys = [each.key for each in batch]
        if is_long:
            return {key: self._long_account(key) for key in keys}
        return dict(read.accounts(open_entries(self.view).filter(action__in=keys)))

    def _long_account(self, key: int) -> Iterator[Entry]:
        """An action's lines are written together, so they are found by runs of their own keys."""
        ends = models.Entry.objects.filter(action=key).aggregate(
            first=Min("pk"), last=Max("pk")
        )
        # The sum keeps the database off the action's index, where each run would cost as much as all of them.
        lines = open_entries(self.view).alias(owner=F("action") + 0).filter(owner=key)
        for start in range(ends["first"], ends["last"] + 1, LINES_AT_A_TIME):
            yield from read.accounts(
                lines.filter(pk__gte=start, pk__lt=start + LINES_AT_A_TIME)
            )[key]


def _rows_of(standings: list[Standing]) -> QuerySet[models.Action]:
    return models.Action.objects.filter(pk__in=[each.key for each in standings])
