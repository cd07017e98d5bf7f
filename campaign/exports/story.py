"""A campaign as it stood at one moment, and its whole history, as one person may see them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from django.db import transaction
from django.db.models import Q

from campaign import models, past
from campaign.access import Table
from campaign.selectors import fate_as_told, open_entries, unseen_fates
from rules.entries import Entry
from rules.gauges import UNWATCHED, Gauge

ACTIONS_AT_A_TIME = 200


@dataclass
class Story:
    table: Table
    # Each action's key, with the only two things about it that can change, in the order played.
    fates: list[tuple[int, str, int | None]]
    # With what only undo and corrections need: the changes, the dice, and rows that were replayed.
    whole: bool

    @classmethod
    @transaction.atomic
    def of(cls, table: Table, *, whole: bool = False) -> "Story":
        """The lock is held only while what can change is read, so play goes on during a long export."""
        models.Campaign.objects.select_for_update().get(pk=table.campaign.pk)
        now = Table(table.seat, table.viewer)
        assert now.game
        actions = table.campaign.actions.filter(Q() if whole else ~Q(fate__in=unseen_fates(table)))
        return cls(now, list(actions.order_by("place", "pk").values_list("pk", "fate", "struck_by")), whole)

    @cached_property
    def length(self) -> int:
        """How many lines this person may read. A count of actions would tell a player of the secret ones."""
        told = Q() if self.whole else ~Q(action__fate__in=unseen_fates(self.table))
        return open_entries(self.table).filter(told, campaign=self.table.campaign).count()

    def told(self, gauge: Gauge = UNWATCHED) -> Iterator[tuple[models.Action, list[Entry]]]:
        actions = models.Action.objects.defer(*() if self.whole else ("request", "tape", "changes"))
        done = 0
        for start in range(0, len(self.fates), ACTIONS_AT_A_TIME):
            batch = self.fates[start : start + ACTIONS_AT_A_TIME]
            keys = [key for key, _, _ in batch]
            accounts, rows = past.accounts(open_entries(self.table).filter(action__in=keys)), actions.in_bulk(keys)
            for key, fate, struck_by in batch:
                if entries := accounts[key]:
                    gauge.show("Writing the history", done, self.length)
                    done += len(entries)
                    rows[key].fate = fate if self.whole else fate_as_told(fate)
                    rows[key].struck_by = struck_by
                    yield rows[key], entries
