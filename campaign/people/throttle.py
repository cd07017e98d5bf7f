"""Limits on guessing passwords.

Tries are counted against where they come from, never against the account, so a stranger
only locks out themselves. A browser that has signed in as someone before counts as a
source of its own: it still gets in when it shares an address with the stranger, as
everyone behind one router or an unconfigured proxy does.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from ipaddress import IPv6Address, ip_address, ip_network

from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from campaign.models import PasswordTry, User
from campaign.models.names import fold
from campaign.people.codes import new_code

MINUTES = 15
TRIES_PER_NAME = 5
TRIES_PER_SOURCE = 50
COOKIE = "known_browser"


def _source(request: HttpRequest, username: str) -> str:
    if browser := request.get_signed_cookie(COOKIE, default=None, salt=fold(username)):
        return browser
    given: str = request.META.get("REMOTE_ADDR", "")
    try:
        address = ip_address(given)
    except ValueError:
        return given
    if isinstance(address, IPv6Address):
        # One household has a whole /64 to pick from.
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return given


def remember_browser(response: HttpResponse, user: User) -> None:
    response.set_signed_cookie(
        COOKIE,
        new_code(),
        user.folded,
        max_age=timedelta(days=400),
        httponly=True,
        samesite="Lax",
        secure=settings.HTTPS,
    )


def forget_old_tries() -> None:
    too_old = timezone.now() - timedelta(minutes=MINUTES)
    PasswordTry.objects.filter(made__lte=too_old).delete()


@contextmanager
def password_try(request: HttpRequest, username: str) -> Iterator[None]:
    """Wraps the check of a password, which raises if it is wrong."""
    forget_old_tries()
    source = PasswordTry.hashed(_source(request, username))
    name = PasswordTry.hashed(fold(username))
    # Written before it is counted, so that tries sent together cannot all slip through.
    this_try = PasswordTry.objects.create(source=source, name=name)
    from_source = PasswordTry.objects.filter(source=source)
    names = list(from_source.values_list("name", flat=True))
    if len(names) > TRIES_PER_SOURCE or names.count(name) > TRIES_PER_NAME:
        this_try.delete()
        raise ValidationError(
            f"Too many wrong passwords from here. Try again in {MINUTES} minutes.",
            code="throttled",
        )
    yield
    from_source.filter(name=name).delete()
