"""Tables written as CSV or XLSX, with people's text kept as text."""

import csv
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO, StringIO
from itertools import chain, islice
from tempfile import TemporaryDirectory
from typing import NamedTuple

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


def write_csv(tables: Sequence[Worksheet]) -> Iterator[bytes]:
    """One table under another. Excel needs the byte-order mark to read it as UTF-8."""
    for index, table in enumerate(tables):
        yield b"\r\n" if index else BOM_UTF8
        rows = chain([_guarded(table.headings)], map(_guarded, table.rows))
        while batch := list(islice(rows, ROWS_AT_A_TIME)):
            csv.writer(text := StringIO()).writerows(batch)
            yield text.getvalue().encode()


def _guarded(row: Sequence[Cell]) -> list[Cell]:
    return [
        f"'{cell}"
        if type(cell) is str and cell[:1] in FORMULA_OPENERS and FORMULA.match(cell)
        else cell
        for cell in row
    ]


def write_xlsx(tables: Sequence[Worksheet]) -> Iterator[bytes]:
    """A workbook can be packed only once it is whole. Until then a history's rows wait on disk, which is slower.

    The empty pieces that come first are pauses, in which the thread can serve somebody else.
    """
    file, keeping = (
        BytesIO(),
        "constant_memory" if any(table.endless for table in tables) else "in_memory",
    )
    with (
        TemporaryDirectory() as scratch,
        Workbook(file, {keeping: True, "tmpdir": scratch}) as workbook,
    ):
        bold = workbook.add_format({"bold": True})
        for table in tables:
            sheet = workbook.add_worksheet(table.name)
            sheet.freeze_panes(1, 1)
            for across, heading in enumerate(table.headings):
                wide = across == 0 or heading in WIDE_COLUMNS
                sheet.set_column(
                    across, across, max(24 if wide else 12, len(heading) + 2)
                )
                sheet.write_string(0, across, _text(heading), bold)
            for down, row in enumerate(table.rows, 1):
                for across, cell in enumerate(row):
                    if isinstance(cell, int):
                        sheet.write_number(down, across, cell)
                    elif cell:
                        sheet.write_string(down, across, _text(cell))
                if down % ROWS_AT_A_TIME == 0:
                    yield b""
    yield file.getvalue()


def _text(text: str) -> str:
    """The importer takes an apostrophe off such text, wherever it finds it."""
    return f"'{text}" if GUARDED.match(text) else text
