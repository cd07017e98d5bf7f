from datetime import timedelta

from django.utils import timezone

from campaign.models import Campaign

DAYS_IN_THE_BIN = 30


def purge_deleted_campaigns() -> None:
    Campaign.objects.filter(deleted__lte=timezone.now() - timedelta(days=DAYS_IN_THE_BIN)).delete()
