"""Tables written as CSV or XLSX, with people's text kept as text."""

import csv
import re
from codecs import getwriter
from collections.abc import Sequence
from typing import IO, Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from campaign.exports.sheets import Cell, Worksheet
from campaign.importer.cells import FORMULA, GUARDED

# A workbook spells what XML cannot hold as _xHHHH_, so text that looks like that is spelled out too.
NOT_FOR_XML = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
BOLD = Font(bold=True)


def write_csv(tables: Sequence[Worksheet], file: IO[bytes]) -> None:
    """One table under another. Excel needs the byte-order mark to read it as UTF-8."""
    writer = csv.writer(getwriter("utf-8-sig")(file))
    for place, table in enumerate(tables):
        if place:
            writer.writerow([])
        writer.writerow(map(_guarded, table.headings))
        writer.writerows(map(_guarded, row) for row in table.rows)


def _guarded(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def write_xlsx(tables: Sequence[Worksheet], file: IO[bytes]) -> None:
    workbook = Workbook(write_only=True)
    for table in tables:
        sheet = workbook.create_sheet(table.name)
        sheet.freeze_panes = "B2"
        for place, heading in enumerate(table.headings, 1):
            wide = place == 1 or heading in ("Action", "Working", "What happened")
            sheet.column_dimensions[get_column_letter(place)].width = max(24 if wide else 12, len(heading) + 2)
        headings = [_text(sheet, heading) for heading in table.headings]
        for cell in headings:
            cell.font = BOLD
        sheet.append(headings)
        for row in table.rows:
            sheet.append(
                [_text(sheet, cell) if isinstance(cell, str) and cell else cell if cell != "" else None for cell in row]
            )
    workbook.save(file)


def _text(sheet: Any, text: str) -> Any:
    # The importer takes an apostrophe off such text, wherever it finds it.
    text = f"'{text}" if GUARDED.match(text) else text
    cell = WriteOnlyCell(sheet, NOT_FOR_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text))
    cell.data_type = "s"
    return cell
