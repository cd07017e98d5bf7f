"""A workbook on standard input becomes its worksheets, as JSON, on standard output.

This runs as a process of its own. Calamine fills in the whole rectangle between a
sheet's furthest cells, and aborts when memory runs out, so a 2 KB file could otherwise
take gigabytes, or the server, with it.
"""

import json
import sys
from contextlib import suppress
from io import BytesIO

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

TOO_BIG = 3


def as_text(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, float):
        # Spreadsheets show 15 digits, so a formula's 2.9999999999999996 is seen as 3.
        return f"{cell:.15g}"
    return str(cell)


def main(memory: int, cells_left: int, letters_left: int) -> int:
    # Windows has no such limits, and macOS may refuse one.
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    workbook = CalamineWorkbook.from_filelike(BytesIO(sys.stdin.buffer.read()))
    sheets: list[tuple[str, list[list[str]] | None]] = []
    for about in workbook.sheets_metadata:
        is_worksheet = about.typ == SheetTypeEnum.WorkSheet
        if not is_worksheet or about.visible != SheetVisibleEnum.Visible:
            sheets.append((about.name, None))
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
        bottom, right = sheet.end or (0, 0)
        cells_left -= (bottom + 1) * (right + 1)
        if cells_left < 0:
            return TOO_BIG
        rows = []
        for values in sheet.to_python(skip_empty_area=False, preserve_errors=True):
            row = list(map(as_text, values))
            letters_left -= sum(map(len, row))
            rows.append(row)
        if letters_left < 0:
            return TOO_BIG
        sheets.append((about.name, rows))
    sys.stdout.write(json.dumps(sheets))
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(*map(int, sys.argv[1:])))
    except MemoryError:
        sys.exit(TOO_BIG)
