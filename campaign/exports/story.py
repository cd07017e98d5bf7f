"""A campaign as it stood at one moment, and its whole history, as one person may see them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q

from campaign import models
from campaign.access import Table
from campaign.past import ENTRY_FIELDS
from campaign.selectors import open_entries
from rules.entries import Entry

ACTIONS_AT_A_TIME = 200
Fate = models.Action.Fate


@dataclass
class Story:
    table: Table
    # Each action's key, with the only two things about it that can change, in the order played.
    fates: list[tuple[int, str, int | None]]

    @classmethod
    @transaction.atomic
    def of(cls, table: Table) -> "Story":
        """The lock is held only while what can change is read, so play goes on during a long export."""
        models.Campaign.objects.select_for_update().get(pk=table.campaign.pk)
        now = Table(table.seat, table.viewer)
        assert now.game
        return cls(now, list(table.campaign.actions.order_by("place", "pk").values_list("pk", "fate", "struck_by")))

    def length(self) -> int:
        """How many lines this person may read."""
        return open_entries(self.table).filter(~Q(action__fate=Fate.REPLAYED), campaign=self.table.campaign).count()

    def told(self, *, whole: bool = False) -> Iterator[tuple[models.Action, list[Entry]]]:
        """`whole` adds what only undo and corrections need: the changes, the dice, and rows that were replayed."""
        fates = [each for each in self.fates if whole or each[1] != Fate.REPLAYED]
        actions = models.Action.objects.defer(*() if whole else ("request", "tape", "changes"))
        for start in range(0, len(fates), ACTIONS_AT_A_TIME):
            batch = fates[start : start + ACTIONS_AT_A_TIME]
            keys = [key for key, _, _ in batch]
            accounts: dict[int, list[Entry]] = defaultdict(list)
            lines = open_entries(self.table).filter(action__in=keys).order_by("pk").values_list("action", *ENTRY_FIELDS)
            for key, *values in lines.iterator(chunk_size=5000):
                accounts[key].append(Entry(*values))
            rows = actions.in_bulk(keys)
            for key, fate, struck_by in batch:
                if entries := accounts[key]:
                    rows[key].fate, rows[key].struck_by = fate, struck_by
                    yield rows[key], entries
