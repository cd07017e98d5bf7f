"""Reading a list of counters: their bounds, and whether each is rolled or hidden."""

from campaign.importer.sheets import cells
from campaign.importer.sheets.blocks import Block
from campaign.importer.sheets.draft import Draft, DraftRecord, Origin
from campaign.importer.sheets.headings import COUNTER_FIELDS, word
from rules.basics.refusals import Refusal


def read_counters(block: Block, draft: Draft) -> None:
    """Read the block into the draft. An empty cell changes nothing."""
    name_at = block.first_column
    fields = _fields_by_column(block, name_at, draft)
    for row in block.rows:
        origin = Origin(block.address(row, name_at))
        name = cells.text(row.cells[name_at])
        given = [at for at in fields if row.cells[at]]
        if not name:
            if given:
                draft.object_to(f"{origin.cell}: this needs a name.")
            continue
        counter = draft.record("counters", name, origin)
        for at in given:
            where = Origin(block.address(row, at), block.header.cells[at])
            try:
                _take(counter, fields[at], row.cells[at], where)
            except Refusal as refusal:
                draft.object_to(counter.blame(where, refusal.message))


def _fields_by_column(block: Block, name_at: int, draft: Draft) -> dict[int, str]:
    """Return the field that each column fills, and list the others as skipped."""
    fields = {}
    for at, heading in enumerate(block.header.cells):
        if at == name_at or not heading:
            continue
        for field, words in COUNTER_FIELDS.items():
            if word(heading) in words:
                fields[at] = field
        if at not in fields:
            where = block.address(block.header, at)
            draft.skipped.append(f"The column at {where}, {cells.quoted(heading)}.")
    return fields


def _take(counter: DraftRecord, field: str, cell: str, origin: Origin) -> None:
    if field in ("low", "high"):
        # "none" or a dash takes the bound away.
        bound = None if cells.is_empty(cell) else cells.whole(cell)
        counter.set(field, "", bound, origin)
    elif not cells.is_empty(cell):
        counter.set(field, "", cells.tick(cell), origin)
