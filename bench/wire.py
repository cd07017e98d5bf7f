"""Requests over one open loopback connection.

The client is the standard library's, which adds least to each time.
"""

import gzip
import json
import secrets
from collections.abc import Mapping
from http.client import HTTPConnection, HTTPMessage
from time import perf_counter
from typing import Any, NamedTuple
from urllib.parse import urlencode


class Request(NamedTuple):
    path: str
    headers: Mapping[str, str] = {}
    body: bytes | None = None
    redirects: bool = False

    @property
    def method(self) -> str:
        return "GET" if self.body is None else "POST"


class Reply(NamedTuple):
    seconds: float
    status: int
    headers: HTTPMessage
    sent: bytes

    @property
    def content(self) -> bytes:
        return (
            gzip.decompress(self.sent)
            if self.headers["Content-Encoding"] == "gzip"
            else self.sent
        )

    def json(self) -> Any:
        return json.loads(self.content)


class Person(NamedTuple):
    """Makes the requests that one person's browser or script would."""

    session: str
    token: str

    def page(self, path: str, **query: object) -> Request:
        cookie = f"sessionid={self.session}; csrftoken={'t' * 32}"
        return Request(
            f"{path}?{urlencode(query)}" if query else path, {"Cookie": cookie}
        )

    def fragment(self, path: str, **query: object) -> Request:
        page = self.page(path, **query)
        return page._replace(headers={**page.headers, "HX-Request": "true"})

    def form(self, path: str, **fields: object) -> Request:
        headers = {
            **self.fragment(path).headers,
            "Content-Type": "application/x-www-form-urlencoded",
            "X-CSRFToken": "t" * 32,
            "Idempotency-Key": secrets.token_hex(8),
        }
        return Request(path, headers, urlencode(fields).encode())

    def api(self, path: str, body: object = None, **query: object) -> Request:
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Content-Type": "application/json",
        }
        content = (
            body
            if body is None or isinstance(body, bytes)
            else json.dumps(body).encode()
        )
        return Request(self.page(path, **query).path, headers, content)


class Wire:
    # uvicorn hangs up after five idle seconds.
    IDLE = 3

    def __init__(self, port: int) -> None:
        self.connection = HTTPConnection("127.0.0.1", port, timeout=120)
        self.used = float("-inf")

    def send(self, request: Request) -> Reply:
        """Time a request to its last byte. An error or a redirect stops the run."""
        if perf_counter() - self.used > self.IDLE:
            self.connection.close()
            self.connection.connect()
        began = perf_counter()
        self.connection.request(
            request.method,
            request.path,
            request.body,
            {"Accept-Encoding": "gzip", **request.headers},
        )
        response = self.connection.getresponse()
        sent = response.read()
        self.used = perf_counter()
        reply = Reply(self.used - began, response.status, response.headers, sent)
        if reply.status >= 300 and not (request.redirects and reply.status == 302):
            raise RuntimeError(
                f"{request.method} {request.path} answered {reply.status}: "
                f"{reply.content[:300]!r}"
            )
        return reply
