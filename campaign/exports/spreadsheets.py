"""Worksheets written as CSV or XLSX, with people's text kept as text."""

import csv
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO, StringIO
from itertools import chain, islice
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from xlsxwriter import Workbook

from campaign.importer.sheets.cells import FORMULA, FORMULA_OPENERS, GUARDED

Cell = str | int | None
ROWS_AT_A_TIME = 500
WIDE_COLUMNS = ("Action", "Working", "What happened")


class Worksheet(NamedTuple):
    name: str
    headings: list[str]
    rows: Iterable[list[Cell]]
    # Whether it grows with the history, and so may not fit in memory.
    endless: bool = False


def yes_or_no(flag: object) -> str:
    return "yes" if flag else "no"


def write_csv(worksheets: Sequence[Worksheet]) -> Iterator[bytes]:
    """Yields one worksheet under another, with an empty row between."""
    # Excel needs the byte-order mark to read the file as UTF-8.
    opening = BOM_UTF8
    for worksheet in worksheets:
        yield opening
        opening = b"\r\n"
        rows = chain([_guarded(worksheet.headings)], map(_guarded, worksheet.rows))
        while batch := list(islice(rows, ROWS_AT_A_TIME)):
            text = StringIO()
            csv.writer(text).writerows(batch)
            yield text.getvalue().encode()


def _guarded(row: Sequence[Cell]) -> list[Cell]:
    """Returns the row with an apostrophe before any text that looks like a formula."""
    cells = []
    for cell in row:
        if type(cell) is str and cell[:1] in FORMULA_OPENERS and FORMULA.match(cell):
            cell = f"'{cell}"
        cells.append(cell)
    return cells


def write_xlsx(worksheets: Sequence[Worksheet]) -> Iterator[bytes]:
    """Yields a workbook, which can be packed only once it is whole.

    The empty pieces that come first are pauses, in which the thread can serve
    somebody else.
    """
    file = BytesIO()
    storage = "in_memory"
    if any(worksheet.endless for worksheet in worksheets):
        # The rows wait on disk, which is slower.
        storage = "constant_memory"
    with (
        TemporaryDirectory() as scratch,
        Workbook(file, {storage: True, "tmpdir": scratch}) as workbook,
    ):
        bold = workbook.add_format({"bold": True})
        for worksheet in worksheets:
            sheet = workbook.add_worksheet(worksheet.name)
            _write_headings(sheet, worksheet.headings, bold)
            for down, row in enumerate(worksheet.rows, 1):
                for across, cell in enumerate(row):
                    if isinstance(cell, int):
                        sheet.write_number(down, across, cell)
                    elif cell:
                        sheet.write_string(down, across, _text(cell))
                if down % ROWS_AT_A_TIME == 0:
                    yield b""
    yield file.getvalue()


def _write_headings(sheet: Any, headings: list[str], bold: Any) -> None:
    sheet.freeze_panes(1, 1)
    for across, heading in enumerate(headings):
        width = 12
        if across == 0 or heading in WIDE_COLUMNS:
            width = 24
        sheet.set_column(across, across, max(width, len(heading) + 2))
        sheet.write_string(0, across, _text(heading), bold)


def _text(text: str) -> str:
    """Adds an apostrophe where the importer will take one off."""
    if GUARDED.match(text):
        return f"'{text}"
    return text
