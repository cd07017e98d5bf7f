"""Making the owner's account, signing out everywhere, and deleting an account."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from campaign.models import Campaign, Membership, Role, SetupCode, User
from campaign.people import seating
from campaign.people.codes import digest, new_code


def offer_setup() -> str | None:
    """Return a new code for making the owner's account, unless there is an owner."""
    if _has_an_owner():
        return None
    code = new_code()
    expires = timezone.now() + timedelta(days=1)
    SetupCode.objects.create(digest=digest(code), expires=expires)
    return code


def _has_an_owner() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def _live_setup_codes() -> QuerySet[SetupCode]:
    return SetupCode.objects.filter(expires__gt=timezone.now())


def setup_is_open(code: str) -> bool:
    return _live_setup_codes().filter(pk=digest(code)).exists() and not _has_an_owner()


@transaction.atomic
def make_owner(*, code: str, user: User) -> bool:
    """Make this user the site's owner. Returns False if someone else was quicker."""
    locked = _live_setup_codes().select_for_update().order_by("pk")
    if digest(code) not in locked.values_list("pk", flat=True):
        return False
    # Every start prints a code, so using one spends them all.
    SetupCode.objects.all().delete()
    user.is_superuser = True
    user.save()
    # A campaign with no seats is a demo that was loaded before there was an owner.
    for campaign in Campaign.objects.filter(memberships=None):
        Membership.objects.create(campaign=campaign, user=user, role=Role.GM)
    return True


@transaction.atomic
def sign_out_everywhere(*, user: User) -> None:
    user.tokens.all().delete()
    User.objects.filter(pk=user.pk).update(sign_outs=F("sign_outs") + 1)


@transaction.atomic
def delete_account(*, user: User) -> None:
    """Delete an account. What it did stays in each history, under its name."""
    seating.leave_every_table(user=user)
    user.delete()
