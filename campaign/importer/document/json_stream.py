"""A JSON document of any length, read a piece at a time."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Container, Iterator
from contextlib import contextmanager
from typing import IO, Any

from campaign.importer import limits
from rules.basics.refusals import Refusal

GZIP = b"\x1f\x8b"
LOOK_AHEAD = 2**20
NOT_SPACE = re.compile(r"[^ \t\r\n]")
NOT_A_DOCUMENT = "That is not a campaign exported from Sennight"
MOST_MEMBERS = 50
# No word or escape in JSON is longer. So a fault that is further than this from the
# end of the text in hand is a real one.
LONGEST_TOKEN = 20


class Unreadable(Refusal):
    """The fault is in the file as a whole, and not in what one part of it says."""


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error, UnicodeError):
        raise Unreadable(f"{NOT_A_DOCUMENT}, or it is damaged.") from None


def _unpacked(sent: IO[bytes]) -> Any:
    sent.seek(0)
    packed = sent.read(len(GZIP)) == GZIP
    sent.seek(0)
    if packed:
        return gzip.GzipFile(fileobj=sent, mode="rb")
    return sent


def unpacked_size(sent: IO[bytes], most: int) -> int:
    """Returns the size unpacked, counting no further than just past `most`.

    A file that was damaged or cut short is found out here, quickly.
    """
    file = _unpacked(sent)
    size = 0
    ending = b""
    with _unpacking():
        while block := file.read(LOOK_AHEAD):
            size += len(block)
            if size > most:
                return size
            if not block.isspace():
                ending = block
            elif len(block) == LOOK_AHEAD:
                raise _runs_on(LOOK_AHEAD)
    if not ending.rstrip().endswith(b"}"):
        raise Unreadable(
            f"{NOT_A_DOCUMENT}, or it is cut short: it does not end as JSON does."
        )
    return size


def _runs_on(most: int) -> Unreadable:
    fault = f"one part of it runs on for more than {most // limits.MB} MB"
    return Unreadable(f"{NOT_A_DOCUMENT}: {fault}.")


@contextmanager
def reading(sent: IO[bytes]) -> Iterator["Reader"]:
    """Yields a reader at the file's beginning, and leaves the file open afterwards."""
    text = io.TextIOWrapper(_unpacked(sent), encoding="utf-8-sig", newline="")
    try:
        yield Reader(text)
    finally:
        text.detach()


class Reader:
    """A cursor in the document.

    Each step of `names` and `items` leaves it at a value, which the caller must read
    before the next step.
    """

    def __init__(self, file: io.TextIOWrapper) -> None:
        self._file = file
        # The text in hand, the cursor's index in it, and how much has been read in all.
        self._text = ""
        self._at = 0
        self._read = 0
        self._decode = json.JSONDecoder().raw_decode

    @property
    def offset(self) -> int:
        """How many characters have been gone through."""
        return self._read - len(self._text) + self._at

    def names(self) -> Iterator[str]:
        """Yields the name of each member of an object."""
        seen: set[str] = set()
        for _ in self._between("{", "}"):
            name = self.value()
            if not isinstance(name, str) or name in seen or len(seen) == MOST_MEMBERS:
                raise self._broken()
            seen.add(name)
            self._take(":")
            yield name

    def items(self) -> Iterator[None]:
        """Stops at each item of a list."""
        return self._between("[", "]")

    def parts(
        self, lists: Container[str], long_values: Container[str] = ()
    ) -> Iterator[dict[str, Any]]:
        """Yields an object, whole if it is short.

        A long one comes a member at a time, and its `lists` in several parts.
        """
        whole = self._short_object()
        if whole is not None:
            yield whole
            return
        for name in self.names():
            if name in lists and self._peek() == "[":
                for batch in self._batches():
                    yield {name: batch}
            elif name in long_values:
                yield {name: self.value(limits.DOCUMENT_REQUEST_BYTES)}
            else:
                yield {name: self.value()}

    def value(self, most: int = 0) -> Any:
        """Returns the next value, which may be up to `most` characters long."""
        most = most or limits.DOCUMENT_VALUE_BYTES
        self._top_up()
        while True:
            try:
                value, self._at = self._decode(self._text, self._at)
                return value
            except json.JSONDecodeError as fault:
                near_the_end = fault.pos > len(self._text) - LONGEST_TOKEN
                wants_more = near_the_end or fault.msg.startswith("Unterminated")
            except (ValueError, RecursionError):
                wants_more = False
            if not wants_more:
                raise self._broken()
            held = len(self._text) - self._at
            if held >= most:
                raise _runs_on(most)
            if not self._more(min(held + 1, most - held)):
                raise self._broken()

    def finish(self) -> None:
        if self._peek():
            raise self._broken()

    def _short_object(self) -> dict[str, Any] | None:
        """Returns an object that is all in hand, which is several times quicker."""
        self._top_up()
        try:
            value, end = self._decode(self._text, self._at)
        except (ValueError, RecursionError):
            return None
        if not isinstance(value, dict):
            return None
        self._at = end
        return value

    def _batches(self) -> Iterator[list[Any]]:
        batch = []
        start = self.offset
        for _ in self.items():
            batch.append(self.value())
            if self.offset - start >= LOOK_AHEAD // 2:
                yield batch
                batch = []
                start = self.offset
        yield batch

    def _between(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        if self._peek() != closing:
            yield
            while self._peek() == ",":
                self._at += 1
                yield
        self._take(closing)

    def _take(self, expected: str) -> None:
        if self._peek() != expected:
            raise self._broken()
        self._at += 1

    def _top_up(self) -> None:
        """Moves to the next value, with enough in hand that no number is cut in two."""
        self._peek()
        if len(self._text) - self._at < LOOK_AHEAD // 2:
            self._more(LOOK_AHEAD)

    def _peek(self) -> str:
        """Moves past any space, and returns the next character or "" at the end."""
        start = self.offset
        found = NOT_SPACE.search(self._text, self._at)
        while not found:
            self._at = len(self._text)
            if self.offset - start > limits.DOCUMENT_VALUE_BYTES:
                raise _runs_on(limits.DOCUMENT_VALUE_BYTES)
            if not self._more(LOOK_AHEAD):
                return ""
            found = NOT_SPACE.search(self._text, self._at)
        self._at = found.start()
        return found[0]

    def _more(self, size: int) -> bool:
        with _unpacking():
            more = self._file.read(size)
        if more:
            self._text = self._text[self._at :] + more
            self._at = 0
            self._read += len(more)
        return bool(more)

    def _broken(self) -> Unreadable:
        fault = f"it cannot be read as JSON from character {self.offset + 1:,}"
        return Unreadable(f"{NOT_A_DOCUMENT}, or it is cut short: {fault}.")
