"""Request bodies are gathered here, on the event loop, before one of Django's few threads is spent on them."""

import re
from collections.abc import Awaitable, Callable
from string import punctuation
from tempfile import SpooledTemporaryFile
from typing import Any
from urllib.parse import quote

from django.conf import settings

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Message, Receive, Send], Awaitable[None]]

IMPORT_PATH = re.compile(r"/import(/|$)")
CHUNK = 2**20
# An escape, not an escaped backslash followed by "u0000".
NUL = re.compile(rb"(?<!\\)(?:\\\\)*+\\u0000")


def body_limit(path: str) -> int:
    return settings.MAX_IMPORT_BYTES if IMPORT_PATH.search(path) else settings.MAX_BODY_BYTES


def holds_nul(json: bytes) -> bool:
    """PostgreSQL cannot store one."""
    return b"\\u0000" in json and NUL.search(json) is not None


class WholeBodies:
    """Hands on a request once its body is all here, with the true length, which WSGI needs and chunking omits.

    A body over the limit is left unread; `SiteMiddleware` sees its length and refuses it.
    """

    def __init__(self, app: App) -> None:
        self.app = app

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if not scope["query_string"].isascii():
            scope = scope | {"query_string": quote(scope["query_string"], safe=punctuation).encode()}
        headers = dict(scope["headers"])
        size, limit = int(headers.get(b"content-length", 0)), body_limit(scope["path"])
        if size > limit or (size == 0 and b"transfer-encoding" not in headers):
            return await self.app(scope, receive, send)

        with SpooledTemporaryFile(CHUNK) as body:
            more = True
            while more and body.tell() <= limit:
                message = await receive()
                if message["type"] == "http.disconnect":
                    # Half a form must not be taken for a whole one.
                    return None
                body.write(message.get("body", b""))
                more = message.get("more_body", False)
            size = body.tell()
            body.seek(0)

            async def replay() -> Message:
                return {"type": "http.request", "body": body.read(CHUNK), "more_body": body.tell() < size}

            kept = [pair for pair in scope["headers"] if pair[0] not in (b"content-length", b"transfer-encoding")]
            return await self.app(scope | {"headers": [*kept, (b"content-length", b"%d" % size)]}, replay, send)
