"""A whole file, read into a draft: each table in it, with the GM's choices laid over the guesses."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from campaign.importer import limits
from campaign.importer.sheets import foundry, grids
from campaign.importer.sheets.blocks import (
    LAYOUTS,
    SIDEWAYS,
    SKILLS,
    SOURCES,
    UNCLEAR,
    Block,
    find_tables,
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
from campaign.importer.sheets.draft import Draft
from campaign.importer.sheets.headings import LEVEL, SKILL_NAME, SKIP, Vocabulary
from campaign.importer.sheets.rows import Reader, without_asides, without_dividers
from rules.basics.refusals import Refusal
from rules.state.game import Game

JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
NO_TABLE = "No table was found. It needs a row of headings, such as “Name, Sword, Navigation”, with the sheets below."


@dataclass
class Found:
    """How one table was understood. `name` is what the preview's form calls its layout."""

    name: str
    corner: str
    layout: str
    # Each with the roles that it could be given.
    columns: list[tuple[Column, dict[str, str]]] = field(default_factory=list)


def read_file(
    content: bytes, game: Game, choices: Mapping[str, str], draft: Draft
) -> list[Found]:
    if len(content) > limits.SHEET_BYTES:
        raise Refusal(
            f"That file is larger than the limit of {limits.SHEET_BYTES // limits.MB} MB."
        )
    if grids.is_workbook(content):
        sheets = grids.read_workbook(content)
    elif JSON.match(text := grids.decode(content)):
        foundry.read_actors(text, game, draft)
        return []
    else:
        sheets = [grids.read_text(text)]
    blocks = _tables(sheets, draft)
    labels = (
        cell
        for block in blocks
        for row in (block.header, *block.rows[:200])
        for cell in row.cells[:200]
    )
    vocabulary = Vocabulary(game, set(labels))
    found = [
        Found(
            f"table:{index}",
            block.address(block.header, block.first_column),
            layout_of(block, vocabulary),
        )
        for index, block in enumerate(blocks)
    ]
    # Beside a table that is understood, one that is not is more likely the loot than the party.
    unclear = SKIP if any(each.layout for each in found) else UNCLEAR
    for each, block in zip(found, blocks, strict=True):
        chosen = choices.get(each.name) or choices.get("layout")
        each.layout = chosen if chosen in LAYOUTS else each.layout or unclear
        _read_table(each, block, vocabulary, choices, draft)
    return found


def _tables(sheets: list[grids.Grid], draft: Draft) -> list[Block]:
    blocks: list[Block] = []
    several = sum(bool(grid.rows) for grid in sheets) > 1
    for grid in sheets:
        before = len(blocks)
        for block in find_tables(grid, grid.name if several else ""):
            blocks.append(block)
            if len(blocks) > limits.TABLES:
                raise Refusal(
                    f"That file has more than {limits.TABLES} tables, which is the limit."
                )
        if grid.hidden or (grid.rows and len(blocks) == before):
            draft.skipped.append(
                f"The worksheet {quoted(grid.name)} {'is hidden' if grid.hidden else 'has no table'}."
            )
    if not blocks:
        raise Refusal(NO_TABLE)
    return blocks


def _read_table(
    found: Found,
    block: Block,
    vocabulary: Vocabulary,
    choices: Mapping[str, str],
    draft: Draft,
) -> None:
    layout, rules = found.layout, vocabulary.rules
    if layout == UNCLEAR:
        draft.object_to(
            f"{found.corner}: it is not clear whether the characters run down or across. Choose a layout, or write "
            "“Name” in this cell for a row per character, or “Skill” for a column per character."
        )
        return
    if layout == SKIP or (layout == SOURCES and not rules.has_sources):
        why = "" if layout == SKIP else ": these rules have no study sources"
        draft.skipped.append(f"The table at {found.corner} is left out{why}.")
        return
    kind = layout if layout in (SOURCES, SKILLS) else "characters"
    if layout == SIDEWAYS:
        block = block.on_its_side()
    if kind == "characters":
        block = without_dividers(block, draft)
    block = without_asides(block, draft)
    prefix = f"{found.name}:{layout}"
    columns = read_columns(block, layout, vocabulary, prefix, choices)
    roles = [column.meaning.role for column in columns]
    listed = kind == "characters" and SKILL_NAME in roles
    names = (
        row.cells[roles.index(SKILL_NAME)] for row in (block.rows if listed else ())
    )
    labels = read_labels(names, vocabulary, prefix, choices)
    for index, column in enumerate(columns):
        if column.meaning.role == UNDECIDED:
            cell = next(
                block.address(row, index) for row in block.rows if row.cells[index]
            )
            draft.object_to(
                f"{cell}: this has no heading. Give it one, or skip it. Has a comma in a name moved the row?"
            )
        elif column.meaning.role == SKIP and column.sample:
            where = (
                f"{block.sheet}, {column.address.lower()}"
                if block.sheet
                else column.address
            )
            draft.skipped.append(
                f"{where}, {quoted(column.heading) if column.heading else 'which has no heading'}."
            )
    draft.skipped += [
        f"The rows for {quoted(each.heading)}."
        for each in labels.values()
        if each.meaning.role == SKIP
    ]
    if labels and LEVEL not in roles:
        where = columns[roles.index(SKILL_NAME)].address
        draft.skipped.append(
            f"{where} names {rules.words.skills}, but no column gives their {rules.words.level}."
        )
    Reader(vocabulary.game, draft, block, columns, labels, kind).read_rows()
    roles_offered, for_labels = (
        vocabulary.choices(sources=layout == SOURCES),
        label_choices(vocabulary),
    )
    found.columns = [
        (each, roles_offered) for each in columns if each.heading or each.sample
    ]
    found.columns += [(each, for_labels) for each in labels.values()]
