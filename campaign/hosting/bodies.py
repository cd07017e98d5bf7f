"""Gathering a request's body on the event loop, before it takes up a Django thread."""

import asyncio
import re
import shutil
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor
from functools import partial
from io import BytesIO
from string import punctuation
from tempfile import SpooledTemporaryFile, gettempdir
from typing import IO, Any
from urllib.parse import quote
from weakref import WeakValueDictionary

from django.conf import settings
from django.db import Error

from campaign.hosting.threads import in_a_thread

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Message, Receive, Send], Awaitable[None]]

IMPORT_PATH = re.compile(r"/import(/|$)")
CAMPAIGN_IMPORT_PATHS = ("/import/", "/api/v1/campaigns/import")
CHUNK = 2**20
SECONDS_OF_SILENCE = 120
LENGTH_HEADERS = (b"content-length", b"transfer-encoding")
# A file is copied as it is gathered, handed to Django, checked and saved.
COPIES_OF_A_FILE = 4
# An escape, not an escaped backslash followed by "u0000".
NUL = re.compile(rb"(?<!\\)(?:\\\\)*+\\u0000")


def body_limit(path: str) -> int:
    """Return the most bytes that may be sent to an address."""
    if path in CAMPAIGN_IMPORT_PATHS:
        # A history has no limit, so an exported campaign has none but the disk's.
        return shutil.disk_usage(gettempdir()).free // COPIES_OF_A_FILE
    if IMPORT_PATH.search(path):
        return settings.MAX_IMPORT_BYTES
    return settings.MAX_BODY_BYTES


def holds_nul(json: bytes) -> bool:
    """Whether JSON text holds a NUL character, which PostgreSQL cannot store."""
    return b"\\u0000" in json and NUL.search(json) is not None


class WholeBodies:
    """Hands on a request once its body is all here, with its true length.

    WSGI needs the length, and a chunked request omits it. A body over the limit is left
    unread: `SiteMiddleware` sees its length and refuses it. A body longer than a form's
    is taken only from somebody with an account, and from each person one at a time.
    """

    def __init__(
        self, app: App, threads: Executor, sender_of: Callable[[Message], int | None]
    ) -> None:
        self.app = app
        self.threads = threads
        self.sender_of = sender_of
        self.turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if not scope["query_string"].isascii():
            escaped = quote(scope["query_string"], safe=punctuation)
            scope = scope | {"query_string": escaped.encode()}
        headers = dict(scope["headers"])
        size = int(headers.get(b"content-length", 0))
        chunked = b"transfer-encoding" in headers
        if not (size or chunked):
            return await self.app(scope, receive, send)
        limit = body_limit(scope["path"])
        if size > limit:
            return await self.hand_on(scope, BytesIO(), size, send)
        largest_possible = limit if chunked else size
        if largest_possible <= settings.MAX_BODY_BYTES:
            return await self.gather(scope, receive, send, limit)
        return await self.gather_in_turn(scope, receive, send, limit)

    async def gather_in_turn(
        self, scope: Message, receive: Receive, send: Send, limit: int
    ) -> None:
        try:
            person = await in_a_thread(self.threads, partial(self.sender_of, scope))
        except Error:
            person = None
        if person is None:
            # Django needs no body to ask a stranger to sign in, or to say that the
            # database is away.
            return await self.hand_on(scope, BytesIO(), 0, send)
        async with self.turns.setdefault(person, asyncio.Lock()):
            return await self.gather(scope, receive, send, limit)

    async def gather(
        self, scope: Message, receive: Receive, send: Send, limit: int
    ) -> None:
        """Read a body and hand it on. One that stops coming goes no further."""
        with SpooledTemporaryFile(CHUNK) as body:
            more = True
            while more and body.tell() <= limit:
                try:
                    async with asyncio.timeout(SECONDS_OF_SILENCE):
                        message = await receive()
                except TimeoutError:
                    return await _give_up(send)
                if message["type"] == "http.disconnect":
                    return None
                body.write(message.get("body", b""))
                more = message.get("more_body", False)
            return await self.hand_on(scope, body, body.tell(), send)

    async def hand_on(
        self, scope: Message, body: IO[bytes], size: int, send: Send
    ) -> None:
        body.seek(0)

        async def replay() -> Message:
            piece = body.read(CHUNK)
            return {
                "type": "http.request",
                "body": piece,
                "more_body": bool(piece) and body.tell() < size,
            }

        headers = [pair for pair in scope["headers"] if pair[0] not in LENGTH_HEADERS]
        headers.append((b"content-length", b"%d" % size))
        await self.app(scope | {"headers": headers}, replay, send)


async def _give_up(send: Send) -> None:
    headers = [(b"connection", b"close")]
    body = b"Nothing was saved, because the request stopped arriving.\n"
    await send({"type": "http.response.start", "status": 408, "headers": headers})
    await send({"type": "http.response.body", "body": body})
