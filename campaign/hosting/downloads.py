"""Long replies, sent from the event loop at the reader's pace.

A thread is borrowed to write each piece, and only once the last has been taken. So a
download that is slow, or paused, holds no thread and no database connection, and takes
no room on disk for what is still to come.
"""

import asyncio
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from functools import partial
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import close_old_connections
from django.http import StreamingHttpResponse

from campaign.hosting.bodies import App, Message, Receive, Send
from campaign.hosting.threads import in_a_thread

# The list in the ASGI scope to which a `Download` is handed over.
SCOPE_KEY = "sennight.downloads"
DOWNLOADS_A_PERSON = 16


class Download(StreamingHttpResponse):
    """A reply that is written piece by piece.

    Each piece may be written in a different thread, so none may leave a query or a
    transaction open.
    """

    def __init__(self, pieces: Iterator[bytes], *, person: int, **options: Any) -> None:
        super().__init__(pieces, **options)
        self.person = person


def handing_over_downloads(django: WSGIApplication) -> WSGIApplication:
    """Ends a download's request at its headers, and leaves the rest to `Downloads`."""

    def application(
        environ: WSGIEnvironment, start_response: StartResponse
    ) -> Iterable[bytes]:
        response = django(environ, start_response)
        if not isinstance(response, Download):
            return response
        environ["asgi.scope"][SCOPE_KEY].append(response)
        close_old_connections()
        return []

    return application


class Downloads:
    def __init__(self, app: App, threads: Executor) -> None:
        self.app = app
        self.threads = threads
        # Oldest first, each with the event that stops it.
        self.open: dict[Download, asyncio.Event] = {}

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        handed_over: list[Download] = []

        async def send_but_keep_open(message: Message) -> None:
            if not handed_over or message["type"] != "http.response.body":
                await send(message)

        await self.app(scope | {SCOPE_KEY: handed_over}, receive, send_but_keep_open)
        if handed_over:
            await self.deliver(handed_over[0], receive, send)

    async def deliver(self, download: Download, receive: Receive, send: Send) -> None:
        # Each keeps its campaign's sheets in memory. The oldest go, as the likeliest to
        # have been forgotten.
        own = [other for other in self.open if other.person == download.person]
        for oldest in own[: 1 - DOWNLOADS_A_PERSON]:
            self.open.pop(oldest).set()
        stopped = asyncio.Event()
        self.open[download] = stopped
        listener = asyncio.create_task(_stop_on_disconnect(stopped, receive))
        try:
            await self.pump(download, stopped, send)
        finally:
            listener.cancel()
            self.open.pop(download, None)
            await in_a_thread(self.threads, download.close)

    async def pump(
        self, download: Download, stopped: asyncio.Event, send: Send
    ) -> None:
        """Send each piece in turn, until the last or until stopped.

        An unfinished reply has its connection closed, so the reader knows it failed.
        """
        next_piece = partial(next, iter(download), None)
        stopping = asyncio.create_task(stopped.wait())
        try:
            more = True
            while more and not stopped.is_set():
                piece = await in_a_thread(self.threads, next_piece)
                more = piece is not None
                message = {
                    "type": "http.response.body",
                    "body": piece or b"",
                    "more_body": more,
                }
                sending = asyncio.ensure_future(send(message))
                either = [sending, stopping]
                await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
                sending.cancel()
        finally:
            stopping.cancel()


async def _stop_on_disconnect(stopped: asyncio.Event, receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    stopped.set()
