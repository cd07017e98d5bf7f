"""How much a file may hold. docs/import-export.md repeats these for users."""

from rules.basics.refusals import Refusal

MB = 2**20

SHEET_BYTES = 16 * MB
UNPACKED_WORKBOOK_BYTES = 100 * MB
WORKBOOK_MEMORY_BYTES = 768 * MB
WORKBOOK_SECONDS = 20
CELLS = 2_000_000
ROWS = 200_000
COLUMNS = 6_000
TABLES = 200

# A history has no limit. Each of its parts has one, above anything that play can make.
DOCUMENT_VALUE_BYTES = 4 * MB
DOCUMENT_REQUEST_BYTES = 128 * MB
DOCUMENT_PART_BYTES = 512 * MB
DOCUMENT_ITEMS = 1_000_000


def refuse_outsized(size: int, items: int) -> None:
    """Refuses sheets, or one action, beyond the limits."""
    if size > DOCUMENT_PART_BYTES or items > DOCUMENT_ITEMS:
        raise Refusal("It is longer than play can make it.")
