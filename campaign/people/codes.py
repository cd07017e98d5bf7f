"""Invite codes, set-up codes and API tokens: shown once, and kept only as a digest."""

import hashlib
import secrets
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest

CODE_LENGTH = 32


def new_code() -> str:
    # Hexadecimal, because chat apps read underscores as italics and shells read a
    # leading dash as an option.
    return secrets.token_hex(CODE_LENGTH // 2)


def digest(code: str) -> str:
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()


def full_link(request: HttpRequest, path: str) -> str:
    """Return an address for other people's devices, even if the GM is at localhost."""
    if settings.SITE_URL:
        return f"{settings.SITE_URL}{path}"
    return request.build_absolute_uri(path)


def only_works_here(link: str) -> bool:
    return urlsplit(link).hostname in ("localhost", "127.0.0.1", "::1")
