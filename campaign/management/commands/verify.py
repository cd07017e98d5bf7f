from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import transaction

from campaign.models import Campaign
from campaign.past import discrepancies
from rules.words import count


class Command(BaseCommand):
    help = "Check every sheet against the ledger."

    def handle(self, *args: Any, **options: Any) -> None:
        ids, differing = list(Campaign.objects.order_by("created").values_list("pk", flat=True)), 0
        for id in ids:
            # Under the lock, so that an action in progress is not mistaken for a difference.
            with transaction.atomic():
                campaign = Campaign.objects.select_for_update().filter(pk=id).first()
                found = list(discrepancies(campaign)) if campaign else []
            differing += bool(found)
            for line in found:
                self.stdout.write(f"{campaign} ({id}): {line}")
        if differing:
            raise CommandError(f"The sheets differ from the ledger in {count(differing, 'campaign')}.")
        self.stdout.write(f"Every sheet agrees with the ledger, in {count(len(ids), 'campaign')}.")
