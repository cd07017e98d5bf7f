"""Leaving out the rows of a block that are not records: dividers, notes and totals."""

from dataclasses import replace

from campaign.importer.sheets import headings, sides
from campaign.importer.sheets.blocks import Block, filled
from campaign.importer.sheets.cells import is_empty, is_number, is_value, quoted
from campaign.importer.sheets.draft import Draft
from campaign.importer.sheets.grids import Row
from campaign.importer.sheets.headings import word
from campaign.importer.sheets.sides import Side

TOTALS = ("total", "totals", "sum", "average", "grand total")


def without_dividers(block: Block, draft: Draft) -> Block:
    """Return the block without its dividers, and with the side of each other row.

    A divider that has other cells, such as a row number or a total, still divides. It
    is kept, as it could be somebody.
    """
    name_at = _name_column(block)
    kept = []
    row_sides = {}
    kept_divider = Side.UNSAID
    for row in block.rows:
        if side := sides.of_divider(row.cells):
            draft.skipped.append(_divider_in_words(block, row, side))
            kept_divider = Side.UNSAID
            continue
        side = sides.of_title(row.cells[name_at])
        if side >= Side.NPCS:
            kept_divider = side
        row_sides[row.number] = max(block.sides[row.number], kept_divider)
        kept.append(row)
    return replace(block, rows=kept, sides=row_sides)


def _divider_in_words(block: Block, row: Row, side: Side) -> str:
    at = next(index for index, cell in enumerate(row.cells) if not is_empty(cell))
    after = "player characters" if side == Side.PLAYERS else "NPCs"
    return (
        f"{block.address(row, at)}: {quoted(row.cells[at])} is taken for a divider, "
        f"with {after} after it."
    )


def without_asides(block: Block, draft: Draft) -> Block:
    """Return the block without footnotes, totals or, if turned, columns of notes."""
    name_at = _name_column(block)
    last = _last_full_row(block)
    kept = []
    # Whether an empty row has come since the last full one.
    apart = False
    for index, row in enumerate(block.rows):
        if index > last and row.number > block.rows[index - 1].number + 1:
            apart = True
        name = row.cells[name_at]
        said = filled(row)
        others = row.cells[:name_at] + row.cells[name_at + 1 :]
        values = [cell for cell in others if not is_empty(cell)]
        ends_the_block = index == last and index > 0
        if ends_the_block and word(name) in TOTALS and all(map(is_number, values)):
            aside = "a total"
        elif (
            _is_remark(name, said, apart)
            or _is_comment(said, values)
            or (block.turned and _is_column_of_notes(name, values))
        ):
            aside = "a note"
        else:
            kept.append(row)
            continue
        cell = block.address(row, row.cells.index(said[0]))
        draft.skipped.append(f"{cell}: {quoted(said[0])} is taken for {aside}.")
    return replace(block, rows=kept)


def _name_column(block: Block) -> int:
    if block.turned:
        return 0
    return block.first_column


def _last_full_row(block: Block) -> int:
    """Return the index of the last row with several cells, or one past the end."""
    for index in reversed(range(len(block.rows))):
        if len(filled(block.rows[index])) > 1:
            return index
    return len(block.rows)


def _is_remark(name: str, said: list[str], apart: bool) -> bool:
    """Whether a row is a single cell of text that does not look like a name."""
    if len(said) != 1 or is_number(said[0]):
        return False
    return apart or not name or ":" in name or len(name.split()) > 5


def _is_comment(said: list[str], values: list[str]) -> bool:
    return said[0].startswith(("#", "//")) and not any(map(is_value, values))


def _is_column_of_notes(heading: str, values: list[str]) -> bool:
    said = word(heading)
    if said in headings.GOVERNS_WORDS:
        return False
    only_words = bool(values) and not any(map(is_value, values))
    return only_words or said in headings.NOTE_WORDS
