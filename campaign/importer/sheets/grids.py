"""A file's bytes become rows of text, within the stated limits."""

import csv
import json
import re
import subprocess
import sys
from collections.abc import Iterable
from io import BytesIO, StringIO
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

import charset_normalizer

from campaign.importer import limits
from campaign.importer.sheets import workbook
from campaign.importer.sheets.cells import is_number
from rules.basics.refusals import Refusal

ZIP = b"PK\x03\x04"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SEPARATORS = "\t;,|"
# Added after the text, where only an unclosed quotation mark can draw it into a cell.
LAST_LINE = "\x1f"
# What copying from a page or a chat leaves around a cell.
PADDING = " \t\r\n\xa0\u2009\u202f\u3000\u200b\u200e\u200f\ufeff\x1a"
RULED_LINE = re.compile(r":?[-=_]{3,}:?|```\w*")
# Pasted cells are quoted only when they must be, so a nickname in quotes can open one.
NICKNAME = re.compile(r'(?:^|\t)"[^"\t\n]+" +[^\s"]', re.MULTILINE)
UNREADABLE = (
    "That is not a file that can be imported. "
    "Save it as CSV, XLSX or ODS, or paste its cells."
)
TOO_BIG = (
    "That file spreads over too many cells. "
    f"The limits are {limits.ROWS:,} rows, {limits.COLUMNS:,} columns and "
    f"{limits.CELLS:,} cells, counting the empty ones between. "
    "Look for a stray cell far from the table."
)


class Row(NamedTuple):
    number: int
    cells: list[str]


class Grid(NamedTuple):
    """The rows that hold anything, all of one width.

    A text file's grid has no name, and a hidden worksheet's has no rows.
    """

    name: str
    rows: list[Row]
    hidden: bool = False


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, OLD_EXCEL))


def decode(content: bytes) -> str:
    # Scored as prose, a short table of names can look more like Windows-1252 than like
    # the UTF-8 that it is. With next to nothing sampled, the first encoding that can
    # read the whole file wins.
    match = charset_normalizer.from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=9,
        cp_isolation=ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match):
        raise Refusal(
            f"{UNREADABLE} "
            "Text must be in UTF-8, Windows-1252, or UTF-16 with a byte-order mark."
        )
    return str(match)


def read_text(text: str) -> Grid:
    if max(text.count("\n"), text.count("\r")) > 6 * limits.ROWS:
        raise Refusal(TOO_BIG)
    separator = max(SEPARATORS, key=lambda candidate: _fit(text[:20_000], candidate))
    try:
        return _grid("", _rows(text, separator))
    except csv.Error:
        raise Refusal(
            "A cell in that file is far too long. "
            "Look for a quotation mark that is never closed."
        ) from None


def _fit(sample: str, separator: str) -> tuple[int, int]:
    """Score a separator: the numbers that it puts under a heading, then its cells."""
    reader = csv.reader(StringIO(sample, newline=""), delimiter=separator)
    rows = [row for row in reader if len(row) > 1]
    heading_width = 0
    for row in rows:
        if not any(map(is_number, row)):
            heading_width = max(heading_width, len(row))
    numbers = 0
    for row in rows:
        for cell in row[:heading_width]:
            if is_number(cell.strip(' "')):
                numbers += 1
    return numbers, sum(map(len, rows))


def _rows(text: str, separator: str) -> Iterable[list[str]]:
    has_nickname = separator == "\t" and NICKNAME.search(text)
    reader = csv.reader(
        StringIO(f"{text}\n{LAST_LINE}", newline=""),
        delimiter=separator,
        skipinitialspace=True,
        quoting=csv.QUOTE_NONE if has_nickname else csv.QUOTE_MINIMAL,
    )
    for number, row in enumerate(reader, 1):
        if row == [LAST_LINE]:
            return
        if row and row[-1].endswith(LAST_LINE):
            raise Refusal(f"Row {number} opens a quotation mark that is never closed.")
        yield row


def read_workbook(content: bytes) -> list[Grid]:
    """Return a grid for each worksheet. A child process does the reading."""
    most = limits.UNPACKED_WORKBOOK_BYTES
    if content.startswith(ZIP) and _unpacked_size(content) > most:
        raise Refusal(f"That workbook unpacks to more than {most // limits.MB} MB.")
    bounds = (limits.WORKBOOK_MEMORY_BYTES, limits.CELLS, limits.SHEET_BYTES)
    command = [sys.executable, "-P", str(Path(workbook.__file__)), *map(str, bounds)]
    try:
        reader = subprocess.run(
            command, input=content, capture_output=True, timeout=limits.WORKBOOK_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise Refusal(TOO_BIG) from None
    if reader.returncode == 1:
        # Calamine has a limit of its own, far above ours, and does not always say that
        # it was the reason.
        raise Refusal(
            f"{UNREADABLE} "
            "If it is a workbook, it is damaged, or it spreads over too many cells."
        )
    if reader.returncode:
        raise Refusal(TOO_BIG)
    grids = []
    for name, rows in json.loads(reader.stdout):
        if rows is None:
            grids.append(Grid(name, [], hidden=True))
        else:
            grids.append(_grid(name, rows))
    return grids


def _unpacked_size(content: bytes) -> int:
    try:
        with ZipFile(BytesIO(content)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except (BadZipFile, NotImplementedError, ValueError, OverflowError):
        raise Refusal(UNREADABLE) from None


def _grid(name: str, lines: Iterable[list[str]]) -> Grid:
    rows: list[Row] = []
    width = 0
    for number, line in enumerate(lines, 1):
        if not any(line):
            continue
        cells = [cell.strip(PADDING) for cell in line]
        while cells and not cells[-1]:
            cells.pop()
        if all(RULED_LINE.fullmatch(cell) for cell in cells if cell):
            continue
        rows.append(Row(number, cells))
        width = max(width, len(cells))
        too_long = len(rows) > limits.ROWS
        if too_long or width > limits.COLUMNS or len(rows) * width > limits.CELLS:
            raise Refusal(TOO_BIG)
    for row in rows:
        row.cells.extend([""] * (width - len(row.cells)))
    return Grid(name, rows)
