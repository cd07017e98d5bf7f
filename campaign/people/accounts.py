from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from campaign import demos
from campaign.models import SetupCode, User
from campaign.people import seating
from campaign.people.codes import digest, new_code


def offer_setup() -> str | None:
    """A new code for making the owner's account, unless the site has an owner."""
    if User.objects.filter(is_superuser=True).exists():
        return None
    code = new_code()
    SetupCode.objects.create(
        digest=digest(code), expires=timezone.now() + timedelta(days=1)
    )
    return code


def _live_setup_codes() -> QuerySet[SetupCode]:
    return SetupCode.objects.filter(expires__gt=timezone.now())


def setup_is_open(code: str) -> bool:
    return (
        _live_setup_codes().filter(pk=digest(code)).exists()
        and not User.objects.filter(is_superuser=True).exists()
    )


@transaction.atomic
def make_owner(*, code: str, user: User) -> bool:
    """False if someone else was quicker. Every start prints a code, so using one spends them all."""
    if digest(code) not in _live_setup_codes().select_for_update().order_by(
        "pk"
    ).values_list("pk", flat=True):
        return False
    SetupCode.objects.all().delete()
    user.is_superuser = True
    user.save()
    demos.hand_over(owner=user)
    return True


@transaction.atomic
def sign_out_everywhere(*, user: User) -> None:
    user.tokens.all().delete()
    User.objects.filter(pk=user.pk).update(sign_outs=F("sign_outs") + 1)


@transaction.atomic
def delete_account(*, user: User) -> None:
    """What they did stays in each campaign's history, under the name that they had."""
    seating.leave_every_table(user=user)
    user.delete()
