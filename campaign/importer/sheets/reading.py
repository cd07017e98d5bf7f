"""Reading a whole file into a draft, with the GM's choices laid over the guesses."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from campaign.importer import limits
from campaign.importer.sheets import foundry, grids
from campaign.importer.sheets.asides import without_asides, without_dividers
from campaign.importer.sheets.blocks import (
    COUNTERS,
    LAYOUTS,
    SIDEWAYS,
    SKILLS,
    SOURCES,
    UNCLEAR,
    Block,
    find_blocks,
    layout_of,
)
from campaign.importer.sheets.cells import quoted
from campaign.importer.sheets.columns import (
    UNDECIDED,
    Column,
    label_choices,
    read_columns,
    read_labels,
)
from campaign.importer.sheets.counters import read_counters
from campaign.importer.sheets.draft import Draft
from campaign.importer.sheets.headings import LEVEL, SKILL_NAME, SKIP, Vocabulary
from campaign.importer.sheets.rows import Reader
from rules.basics.refusals import Refusal
from rules.state.game import Game

JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
NO_TABLE = (
    "No table was found. It needs a row of headings, "
    "such as “Name, Sword, Navigation”, with the sheets below."
)


@dataclass
class Found:
    """How one block was understood."""

    # What the preview's form calls its layout.
    name: str
    corner: str
    layout: str
    # Each with the roles that it could be given.
    columns: list[tuple[Column, dict[str, str]]] = field(default_factory=list)


def read_file(
    content: bytes, game: Game, choices: Mapping[str, str], draft: Draft
) -> list[Found]:
    """Read a file into the draft, and return how each of its blocks was understood."""
    if len(content) > limits.SHEET_BYTES:
        most = limits.SHEET_BYTES // limits.MB
        raise Refusal(f"That file is larger than the limit of {most} MB.")
    if grids.is_workbook(content):
        sheets = grids.read_workbook(content)
    else:
        text = grids.decode(content)
        if JSON.match(text):
            foundry.read_actors(text, game, draft)
            return []
        sheets = [grids.read_text(text)]
    blocks = _blocks(sheets, draft)
    headings = _possible_headings(blocks)
    vocabulary = Vocabulary(game, headings)
    guesses = [layout_of(block, vocabulary) for block in blocks]
    # Beside a block that is understood, an unclear one is more likely loot than people.
    fallback = SKIP if any(guesses) else UNCLEAR
    understood = []
    for index, block in enumerate(blocks):
        name = f"table:{index}"
        layout = choices.get(name) or choices.get("layout", "")
        if layout not in LAYOUTS:
            layout = guesses[index] or fallback
        corner = block.address(block.header, block.first_column)
        understood.append(Found(name, corner, layout))
        if layout == COUNTERS:
            read_counters(without_asides(block, draft), draft)
    # The counters that the file lists are known in all of it, wherever that list is.
    if listed := draft.records["counters"].values():
        vocabulary = Vocabulary(game, headings, [counter.name for counter in listed])
    for found, block in zip(understood, blocks, strict=True):
        if found.layout != COUNTERS:
            _read_block(found, block, vocabulary, choices, draft)
    return understood


def _possible_headings(blocks: list[Block]) -> set[str]:
    """Return the cells near each block's corner, as its headings may run either way."""
    cells = set()
    for block in blocks:
        for row in (block.header, *block.rows[:200]):
            cells.update(row.cells[:200])
    return cells


def _blocks(sheets: list[grids.Grid], draft: Draft) -> list[Block]:
    blocks: list[Block] = []
    several = sum(bool(grid.rows) for grid in sheets) > 1
    for grid in sheets:
        before = len(blocks)
        for block in find_blocks(grid, grid.name if several else ""):
            blocks.append(block)
            if len(blocks) > limits.TABLES:
                raise Refusal(
                    f"That file has more than {limits.TABLES} tables, "
                    "which is the limit."
                )
        if grid.hidden:
            draft.skipped.append(f"The worksheet {quoted(grid.name)} is hidden.")
        elif grid.rows and len(blocks) == before:
            draft.skipped.append(f"The worksheet {quoted(grid.name)} has no table.")
    if not blocks:
        raise Refusal(NO_TABLE)
    return blocks


def _read_block(
    found: Found,
    block: Block,
    vocabulary: Vocabulary,
    choices: Mapping[str, str],
    draft: Draft,
) -> None:
    layout = found.layout
    if layout == UNCLEAR:
        draft.object_to(
            f"{found.corner}: it is not clear whether the characters run down or "
            "across. Choose a layout, or write “Name” in this cell for a row per "
            "character, or “Skill” for a column per character."
        )
        return
    left_out = f"The table at {found.corner} is left out"
    if layout == SKIP:
        draft.skipped.append(f"{left_out}.")
        return
    if layout == SOURCES and not vocabulary.rules.has_sources:
        draft.skipped.append(f"{left_out}: these rules have no study sources.")
        return

    kind = layout if layout in (SOURCES, SKILLS) else "characters"
    if layout == SIDEWAYS:
        block = block.on_its_side()
    if kind == "characters":
        block = without_dividers(block, draft)
    block = without_asides(block, draft)

    prefix = f"{found.name}:{layout}"
    columns = read_columns(block, layout, vocabulary, prefix, choices)
    _report_unread_columns(block, columns, draft)
    roles = [column.meaning.role for column in columns]
    labels = {}
    if kind == "characters" and SKILL_NAME in roles:
        skill_at = roles.index(SKILL_NAME)
        names = (row.cells[skill_at] for row in block.rows)
        labels = read_labels(names, vocabulary, prefix, choices)
        for label in labels.values():
            if label.meaning.role == SKIP:
                draft.skipped.append(f"The rows for {quoted(label.heading)}.")
        if labels and LEVEL not in roles:
            words = vocabulary.rules.words
            draft.skipped.append(
                f"{columns[skill_at].address} names {words.skills}, "
                f"but no column gives their {words.level}."
            )
    Reader(vocabulary.game, draft, block, columns, labels, kind).read_rows()

    column_roles = vocabulary.choices(sources=layout == SOURCES)
    for column in columns:
        if column.heading or column.sample:
            found.columns.append((column, column_roles))
    label_roles = label_choices(vocabulary)
    for label in labels.values():
        found.columns.append((label, label_roles))


def _report_unread_columns(block: Block, columns: list[Column], draft: Draft) -> None:
    for index, column in enumerate(columns):
        if column.meaning.role == UNDECIDED:
            row = next(row for row in block.rows if row.cells[index])
            draft.object_to(
                f"{block.address(row, index)}: this has no heading. "
                "Give it one, or skip it. Has a comma in a name moved the row?"
            )
        elif column.meaning.role == SKIP and column.sample:
            where = column.address
            if block.sheet:
                where = f"{block.sheet}, {where.lower()}"
            if column.heading:
                draft.skipped.append(f"{where}, {quoted(column.heading)}.")
            else:
                draft.skipped.append(f"{where}, which has no heading.")
