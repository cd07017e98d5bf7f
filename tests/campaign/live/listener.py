"""A stream of events, read as a browser would read it."""

from contextlib import suppress
from queue import Queue
from socket import SHUT_RDWR
from threading import Thread

import httpx

LOOK, END = "data: look", "the end"


class Listener:
    def __init__(self, client, path):
        self.client, self.events = client, Queue()
        self.reply = client.send(client.build_request("GET", path), stream=True)
        assert self.reply.status_code == 200
        self.socket = self.reply.extensions["network_stream"].get_extra_info("socket")
        self.reader = Thread(target=self._read)
        self.reader.start()
        assert self.next() == LOOK

    def _read(self):
        with suppress(httpx.TransportError):
            for line in self.reply.iter_lines():
                if line and "beat" not in line:
                    self.events.put(line)
        self.events.put(END)

    def next(self):
        return self.events.get(timeout=20)

    def skip_what_has_come(self):
        while not self.events.empty():
            assert self.next() == LOOK

    def close(self):
        with suppress(OSError):
            self.socket.shutdown(SHUT_RDWR)
        self.reader.join()
        self.client.close()
