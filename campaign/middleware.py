"""What is done around every request, whichever view answers it."""

import logging
from collections.abc import Callable
from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.csrf import get_token
from django.middleware.gzip import GZipMiddleware

from campaign.hosting.bodies import body_limit
from campaign.jinja import url
from campaign.views import errors

logger = logging.getLogger(__name__)


class PackPages(GZipMiddleware):
    """Compresses pages, and nothing else.

    An event must not wait in a buffer, and downloads and long API replies are not worth
    the time.

    BREACH needs a secret to be sent many times. Django pads each reply at random and
    masks the CSRF token afresh, a new API token or invite link is shown once, and
    another site's requests carry no cookie unless they open a window.
    """

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if response.get("Content-Type", "").startswith("text/html"):
            return super().process_response(request, response)
        return response


class SiteMiddleware:
    """Refuses what no view could take, and words the errors that any can meet."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        limit = body_limit(request.path)
        if int(request.META.get("CONTENT_LENGTH") or 0) > limit:
            return errors.too_large(request, limit)
        if _holds_nul(request):
            return errors.bad_request(request)

        response = self.get_response(request)
        from_htmx = "HTTP_HX_REQUEST" in request.META
        if from_htmx and response.get("Location", "").startswith(url("login")):
            response = _send_to_sign_in(request)
        elif response.status_code == 405:
            response = errors.wrong_method(request, response["Allow"])
        # The game's forms read their token from the cookie, so a browser that has lost
        # it gets another.
        if "CSRF_COOKIE" not in request.META and request.session.session_key:
            get_token(request)
        response.setdefault("Cache-Control", "no-store")
        return response

    def process_exception(
        self, request: HttpRequest, error: Exception
    ) -> HttpResponse | None:
        if not isinstance(error, errors.OUTAGES):
            return None
        logger.error("The database cannot be used: %s", error)
        # After a restart every pooled connection is dead, and the pool waits longer
        # after each one that it tries.
        if pool := getattr(connection, "pool", None):
            pool.check()
        return errors.unavailable(request)


def _holds_nul(request: HttpRequest) -> bool:
    """Whether the address or session key holds a NUL, which PostgreSQL cannot take."""
    session_key = request.session.session_key or ""
    query = request.META.get("QUERY_STRING", "")
    return "\0" in request.path or "\0" in session_key or "%00" in query


def _send_to_sign_in(request: HttpRequest) -> HttpResponse:
    """Move the whole window. After a redirect, htmx would draw the page in a part."""
    try:
        page = urlsplit(request.headers.get("HX-Current-URL", "")).path
    except ValueError:
        page = ""
    sign_in = redirect_to_login(page or "/").url
    return HttpResponse(status=401, headers={"HX-Redirect": sign_in})
