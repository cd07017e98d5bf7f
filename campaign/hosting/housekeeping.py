"""Chores that a running server does by itself, so that it needs no scheduler."""

import logging
import threading
import time
from collections.abc import Callable

from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.utils import timezone

from campaign.hosting import snapshots
from campaign.models import Invite, SetupCode
from campaign.people import lifecycle, throttle

logger = logging.getLogger(__name__)


def _forget_expired() -> None:
    SessionStore.clear_expired()
    Invite.objects.filter(expires__lte=timezone.now()).delete()
    SetupCode.objects.filter(expires__lte=timezone.now()).delete()
    throttle.forget_old_tries()


CHORES: list[Callable[[], None]] = [
    snapshots.take_daily,
    lifecycle.purge_deleted_campaigns,
    _forget_expired,
]


def do_chores() -> None:
    for chore in CHORES:
        try:
            chore()
        except Exception:
            logger.exception("A chore failed, and will be tried again in an hour.")


def _keep_house() -> None:
    while True:
        do_chores()
        connection.close()
        time.sleep(60 * 60)


def start() -> None:
    threading.Thread(target=_keep_house, name="housekeeping", daemon=True).start()
