"""A campaign at one moment, and its whole history, as one person may see them.

The history is read a little at a time. No query is left open in between, so any thread
can read the next part.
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
    """One action. Its `LONG_COLUMNS` are the stored JSON, or empty unless whole."""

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
    # Whether it has what only undo and corrections need: the changes, the dice, and
    # the rows that were replayed.
    whole: bool
    standings: Spool[Standing]

    @classmethod
    @transaction.atomic
    def of(cls, view: CampaignView, *, whole: bool = False) -> "Story":
        """Reads what can change under the lock. Play goes on while the rest is read."""
        models.Campaign.objects.select_for_update().get(pk=view.campaign.pk)
        story = cls(CampaignView(view.seat, view.viewer), whole, Spool())
        # This loads the game, which is then kept.
        assert story.view.game
        actions = view.campaign.actions.order_by("position", "pk")
        if not whole:
            actions = actions.exclude(fate__in=unseen_fates(view))
        standings = actions.values_list("pk", "fate", "struck_by")
        for batch in batches(standings.iterator(ACTIONS_AT_A_TIME), ACTIONS_AT_A_TIME):
            story.standings.add(map(Standing._make, batch))
        return story

    @cached_property
    def length(self) -> int:
        """How many lines this person may read.

        A count of actions would tell a player of the secret ones.
        """
        lines = open_entries(self.view).filter(campaign=self.view.campaign)
        if not self.whole:
            lines = lines.exclude(action__fate__in=unseen_fates(self.view))
        return lines.count()

    def chapters(self, progress_bar: ProgressBar = UNWATCHED) -> Iterator[Chapter]:
        """Yields the actions in the order played. They can be gone through once.

        Go through each one's entries before asking for the next.
        """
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
                columns = self._columns(batch)
                accounts = self._accounts(batch, is_long=is_long)
                for key, fate, struck_by in batch:
                    if not self.whole:
                        fate = fate_as_told(fate)
                    entries = counted(accounts.pop(key))
                    yield Chapter._make((*columns.pop(key), fate, struck_by, entries))

    def _by_size(self, page: list[Standing]) -> Iterator[tuple[list[Standing], bool]]:
        """Yields batches of the actions that have lines for this person.

        With each comes whether it is one action, too long to be read at once.
        """
        lines = open_entries(self.view).filter(action=OuterRef("pk")).values("action")
        line_count = Subquery(lines.annotate(count=Count("*")).values("count"))
        lengths = [Length(self._stored(name)) for name in LONG_COLUMNS]
        letters = sum(lengths, start=Value(0))
        weights: dict[int, int] = {}
        for key, count, length in _rows_of(page).values_list("pk", line_count, letters):
            if count:
                weights[key] = count + length // LETTERS_LIKE_A_LINE
        readable = [action for action in page if action.key in weights]

        def weight_of(action: Standing) -> int:
            return weights[action.key]

        for batch in batches(readable, LINES_AT_A_TIME, weight_of):
            yield batch, weight_of(batch[0]) > LINES_AT_A_TIME

    def _stored(self, column: str) -> Any:
        if self.whole:
            return Cast(column, TextField())
        return Value("")

    def _columns(self, batch: list[Standing]) -> dict[int, tuple[Any, ...]]:
        stored = {f"stored_{name}": self._stored(name) for name in LONG_COLUMNS}
        actions = _rows_of(batch).annotate(**stored)
        rows = actions.values_list("pk", *SHORT_COLUMNS, *stored)
        return {row[0]: row[1:] for row in rows}

    def _accounts(
        self, batch: list[Standing], *, is_long: bool
    ) -> dict[int, Iterable[Entry]]:
        keys = [action.key for action in batch]
        if is_long:
            [key] = keys
            return {key: self._long_account(key)}
        return dict(read.accounts(open_entries(self.view).filter(action__in=keys)))

    def _long_account(self, key: int) -> Iterator[Entry]:
        """Yields an action's lines by runs of their keys, as they were written."""
        own_lines = models.Entry.objects.filter(action=key)
        ends = own_lines.aggregate(first=Min("pk"), last=Max("pk"))
        # The sum keeps the database off the action's index, where each run would cost
        # as much as all of them.
        lines = open_entries(self.view).alias(owner=F("action") + 0).filter(owner=key)
        for start in range(ends["first"], ends["last"] + 1, LINES_AT_A_TIME):
            run = lines.filter(pk__gte=start, pk__lt=start + LINES_AT_A_TIME)
            yield from read.accounts(run)[key]


def _rows_of(standings: list[Standing]) -> QuerySet[models.Action]:
    keys = [action.key for action in standings]
    return models.Action.objects.filter(pk__in=keys)
