"""Server-sent events, held open on the event loop with no thread or connection each.

Django authorises a stream as it does any page. One poller in each process then reads
the revisions of the watched campaigns, which works alike on both databases and with any
number of workers.
"""

import asyncio
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from django.db import Error, close_old_connections, connection

from campaign.hosting.bodies import App, Message, Receive, Send
from campaign.live.watch import Watch, look

logger = logging.getLogger(__name__)

# An event says only that there is something to look at, so it has nothing to leak.
LOOK = b"data: look\n\n"
BEAT = b"event: beat\ndata: beat\n\n"
# A view adds a `Watch` to this list in the ASGI scope, to have its reply held open.
SCOPE_KEY = "sennight.watches"

POLL_SECONDS = 0.05
CHECK_ALL_SECONDS = 2
# static/js/live.js gives a stream up after missing two.
BEAT_SECONDS = 15
STREAMS_A_PERSON = 16


class Streams:
    def __init__(self, app: App) -> None:
        self.app = app
        # Oldest first. A stream ends when it is taken out of here and woken.
        self.open: dict[Watch, asyncio.Event] = {}
        self.poller: asyncio.Task[None] | None = None
        self.thread = ThreadPoolExecutor(1, "poller")

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        watches: list[Watch] = []

        async def send_but_keep_open(message: Message) -> None:
            if watches and message.get("status", 200) != 200:
                # A middleware failed after the view had agreed.
                watches.clear()
            if watches and "headers" in message:
                message["headers"] = _without_length(message["headers"])
            if watches and "body" in message:
                message = message | {"more_body": True}
            await send(message)

        await self.app(scope | {SCOPE_KEY: watches}, receive, send_but_keep_open)
        if watches:
            await self.hold(watches[0], receive, send)

    async def hold(self, watch: Watch, receive: Receive, send: Send) -> None:
        # The oldest go, since they are the likeliest to be from a phone that has
        # dropped off the network.
        own = [other for other in self.open if other.user == watch.user]
        for oldest in own[: 1 - STREAMS_A_PERSON]:
            self.end(oldest)
        woken = asyncio.Event()
        self.open[watch] = woken
        if self.poller is None or self.poller.done():
            self.poller = asyncio.create_task(self.poll())
        listener = asyncio.create_task(self.end_on_disconnect(watch, receive))
        try:
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(BEAT_SECONDS):
                        await woken.wait()
                if watch not in self.open:
                    break
                event = LOOK if woken.is_set() else BEAT
                woken.clear()
                message = {"type": "http.response.body", "body": event}
                await send(message | {"more_body": True})
            await send({"type": "http.response.body", "body": b""})
        finally:
            listener.cancel()
            self.end(watch)

    async def end_on_disconnect(self, watch: Watch, receive: Receive) -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        self.end(watch)

    def end(self, watch: Watch) -> None:
        if woken := self.open.pop(watch, None):
            woken.set()

    async def poll(self) -> None:
        """Wake the streams that have news, for as long as any is open.

        They stay open through an outage: nothing can change during one, and nothing
        after it is missed.
        """
        loop = asyncio.get_running_loop()
        checked = time.monotonic()
        failing = False
        while self.open:
            check_all = time.monotonic() - checked >= CHECK_ALL_SECONDS
            if check_all:
                checked = time.monotonic()
            try:
                behind, lapsed = await loop.run_in_executor(
                    self.thread, _look, list(self.open), check_all
                )
            except Exception as error:
                if not failing:
                    logger.error("Live updates are waiting for the database: %r", error)
                failing = True
            else:
                failing = False
                for watch in lapsed:
                    self.end(watch)
                for watch in behind:
                    if woken := self.open.get(watch):
                        woken.set()
            await asyncio.sleep(POLL_SECONDS)


def _without_length(headers: list[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    return [(name, value) for name, value in headers if name != b"content-length"]


def _look(watches: list[Watch], check_all: bool) -> tuple[list[Watch], list[Watch]]:
    try:
        return look(watches, check_all=check_all)
    except Error:
        # Otherwise it would take a poll to find each connection that a restart killed.
        if pool := getattr(connection, "pool", None):
            pool.check()
        raise
    finally:
        close_old_connections()
