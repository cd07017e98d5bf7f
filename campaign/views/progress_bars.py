"""The progress bar of a slow request, which static/js/progress-bar.js asks about.

Readings are files in the data folder. Every worker can read those, and the work's own
transaction cannot hide them.
"""

import time
from contextlib import suppress
from functools import cache

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.cache.backends.filebased import FileBasedCache
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import salted_hmac
from django.views.decorators.http import require_safe

from rules.basics.progress_bars import UNWATCHED, ProgressBar

SECONDS_BETWEEN_READINGS = 0.2


@cache
def _readings() -> FileBasedCache:
    return FileBasedCache(str(settings.DATA_DIR / "progress-bars"), {"TIMEOUT": 120})


def _name(request: HttpRequest, key: str) -> str:
    return salted_hmac("progress_bar", f"{request.user.pk} {key}").hexdigest()


class PageProgressBar(ProgressBar):
    def __init__(self, name: str) -> None:
        self.name = name
        self.stage = ""
        self.due = 0.0

    def show(self, stage: str, done: int = 0, total: int = 0) -> None:
        if stage == self.stage and time.monotonic() < self.due:
            return
        self.stage = stage
        self.due = time.monotonic() + SECONDS_BETWEEN_READINGS
        percent = None
        if total:
            percent = 100 * done // total
        # The work matters more than its progress bar.
        with suppress(OSError):
            _readings().set(self.name, {"stage": stage, "percent": percent})

    def clear(self) -> None:
        with suppress(OSError):
            _readings().delete(self.name)


def progress_bar_for(request: HttpRequest) -> ProgressBar:
    """Return the bar named by a form's key, or by a download's `?progress_bar=`."""
    key = request.headers.get("Idempotency-Key") or request.GET.get("progress_bar")
    if not key:
        return UNWATCHED
    return PageProgressBar(_name(request, key))


@login_required
@require_safe
def reading(request: HttpRequest, key: str) -> HttpResponse:
    """Return the latest reading, which is empty if this person has no such work."""
    return JsonResponse(_readings().get(_name(request, key), {}))
