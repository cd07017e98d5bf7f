from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import transaction

from campaign.ledger.read import discrepancies
from campaign.management.progress_bars import TerminalProgressBar
from campaign.models import Campaign, Membership
from rules.basics.wording import count


class Command(BaseCommand):
    help = "Check every sheet against the ledger."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        # A campaign that is being imported has no seats, and only part of its history.
        whole = Campaign.objects.filter(pk__in=Membership.objects.values("campaign"))
        ids = list(whole.order_by("created").values_list("pk", flat=True))
        differing = []
        with TerminalProgressBar() as progress_bar:
            for id in progress_bar.through("Checking the campaigns", ids, len(ids)):
                if differences := _differences(id):
                    differing.append(differences)
        if differing:
            self.stdout.write("\n".join(differing))
            campaigns = count(len(differing), "campaign")
            raise CommandError(f"The sheets differ from the ledger in {campaigns}.")
        campaigns = count(len(ids), "campaign")
        self.stdout.write(f"Every sheet agrees with the ledger, in {campaigns}.")


@transaction.atomic
def _differences(id: str) -> str:
    """Return a line for each way in which a campaign differs from its ledger."""
    # Under the lock, so that an action in progress is not mistaken for a difference.
    campaign = Campaign.objects.select_for_update().filter(pk=id).first()
    if campaign is None:
        return ""
    return "\n".join(f"{campaign} ({id}): {line}" for line in discrepancies(campaign))
