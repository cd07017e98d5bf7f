"""A campaign as a whole: renaming it, deleting it, and taking a deletion back."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from campaign.models import Campaign, Role, User
from campaign.people.seating import changing, lock, needs_the_gm, refresh_open_pages
from rules.basics.fields import Model, Name, read
from rules.basics.refusals import Refusal, Stale

DAYS_TO_TAKE_BACK = 30


class _Naming(Model):
    name: Name


def rename(*, campaign_id: str, actor: User, name: str, was: str = "") -> None:
    """Rename the campaign, unless it no longer has the name that the form showed."""
    with changing(campaign_id, actor) as own:
        needs_the_gm(own, "rename the campaign")
        naming = read(_Naming, {"name": name})
        now = own.campaign.name
        if naming.name == now:
            raise Refusal("That is its name already.", "name")
        if was and was != now:
            changed = f"This changed to “{now}” while the page was open"
            raise Stale(f"{changed}, so nothing was saved.", "name")
        Campaign.objects.filter(pk=campaign_id).update(name=naming.name)


def delete_campaign(*, campaign_id: str, actor: User) -> None:
    with changing(campaign_id, actor) as own:
        needs_the_gm(own, "delete the campaign")
        Campaign.objects.filter(pk=campaign_id).update(deleted=timezone.now())


def _too_long_ago() -> datetime:
    return timezone.now() - timedelta(days=DAYS_TO_TAKE_BACK)


def deleted_by(user: User) -> QuerySet[Campaign]:
    """Return the deleted campaigns that this person can still take back."""
    return Campaign.objects.filter(
        memberships__user=user, memberships__role=Role.GM, deleted__gt=_too_long_ago()
    )


@transaction.atomic
def take_back(*, campaign_id: str, actor: User) -> None:
    lock(campaign_id)
    if not deleted_by(actor).filter(pk=campaign_id).update(deleted=None):
        raise Stale("That is not among your deleted campaigns.")
    refresh_open_pages(campaign_id)


def purge_deleted_campaigns() -> None:
    due = Campaign.objects.filter(deleted__lte=_too_long_ago())
    for campaign_id in list(due.values_list("pk", flat=True)):
        with transaction.atomic():
            lock(campaign_id)
            due.filter(pk=campaign_id).delete()
