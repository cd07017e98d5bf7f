"""A long JSON document read a piece at a time. Ten years of a club would take a gigabyte if it were read whole."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from typing import Any

from campaign.importer import limits
from rules.refusals import Refusal

GZIP = b"\x1f\x8b"
LOOK_AHEAD = 2**20
NOT_SPACE = re.compile(r"[^ \t\r\n]")
NOT_A_DOCUMENT = "That is not a campaign exported from Sennight"


def pieces(sent: io.BytesIO, listed: str) -> Iterator[tuple[str, Any]]:
    """Each member of the document with its name, and for the member `listed`, each of its items."""
    file = gzip.GzipFile(fileobj=sent) if sent.getvalue().startswith(GZIP) else sent
    with io.TextIOWrapper(file, encoding="utf-8-sig", newline="") as text:
        reader = _Reader(text)
        for _ in reader.items("{", "}"):
            name = reader.value()
            reader.take(":")
            if not isinstance(name, str):
                raise reader.broken()
            for _ in reader.items("[", "]") if name == listed else [None]:
                yield name, reader.value()
        if reader.peek():
            raise reader.broken()


class _Reader:
    def __init__(self, file: io.TextIOWrapper) -> None:
        self._file, self._text, self._at, self._read = file, "", 0, 0
        self._decode = json.JSONDecoder().raw_decode

    def broken(self) -> Refusal:
        place = self._read - len(self._text) + self._at
        return Refusal(f"{NOT_A_DOCUMENT}, or it is cut short: it cannot be read as JSON from character {place + 1:,}.")

    def _more(self, size: int = LOOK_AHEAD) -> bool:
        try:
            more = self._file.read(size)
        except (OSError, EOFError, zlib.error, UnicodeError):
            raise Refusal(f"{NOT_A_DOCUMENT}, or it is damaged.") from None
        self._text, self._at, self._read = self._text[self._at :] + more, 0, self._read + len(more)
        if self._read > limits.DOCUMENT_BYTES:
            raise Refusal(f"That document unpacks to more than {limits.DOCUMENT_BYTES // limits.MB} MB.")
        return bool(more)

    def peek(self) -> str:
        while not (found := NOT_SPACE.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._more():
                return ""
        self._at = found.start()
        return found[0]

    def take(self, expected: str) -> None:
        if self.peek() != expected:
            raise self.broken()
        self._at += 1

    def items(self, opening: str, closing: str) -> Iterator[None]:
        self.take(opening)
        if self.peek() != closing:
            yield
            while self.peek() == ",":
                self.take(",")
                yield
        self.take(closing)

    def value(self) -> Any:
        self.peek()
        # With this much in hand, a number is never cut in two.
        if len(self._text) - self._at < LOOK_AHEAD // 2:
            self._more()
        while True:
            try:
                value, self._at = self._decode(self._text, self._at)
                return value
            except json.JSONDecodeError:
                held = len(self._text) - self._at
                if held >= limits.DOCUMENT_PIECE_BYTES:
                    most = limits.DOCUMENT_PIECE_BYTES // limits.MB
                    raise Refusal(f"{NOT_A_DOCUMENT}: one part of it runs on for more than {most} MB.") from None
                if not self._more(min(3 * held + 1, limits.DOCUMENT_PIECE_BYTES - held)):
                    raise self.broken() from None
            except (ValueError, RecursionError):
                raise self.broken() from None
