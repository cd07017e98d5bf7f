"""Who is sending a request, from its headers alone."""

from io import BytesIO

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.core.handlers.asgi import ASGIRequest

from campaign.people import tokens


def sender_of(scope: dict[str, object]) -> int | None:
    """Return the id of the account behind the API's token or a page's session."""
    request = ASGIRequest(scope, BytesIO())
    if request.path.startswith("/api/"):
        _, _, token = request.headers.get("Authorization", "").partition(" ")
        user = tokens.user_for(token.strip())
        return user.pk if user else None
    session_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
    if not session_key.isalnum():
        return None
    request.session = SessionStore(session_key)
    return get_user(request).pk
