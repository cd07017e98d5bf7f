"""Secrets that are shown once and kept only as a digest: invite codes, set-up codes and API tokens."""

import hashlib
import secrets
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest

CODE_LENGTH = 32


def new_code() -> str:
    # Hexadecimal, because chat apps read underscores as italics and shells read a leading dash as an option.
    return secrets.token_hex(CODE_LENGTH // 2)


def digest(code: str) -> str:
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()


def full_link(request: HttpRequest, path: str) -> str:
    """An address that works on other people's devices, even when the GM is browsing at localhost."""
    return (
        f"{settings.SITE_URL}{path}"
        if settings.SITE_URL
        else request.build_absolute_uri(path)
    )


def only_works_here(link: str) -> bool:
    return urlsplit(link).hostname in ("localhost", "127.0.0.1", "::1")
