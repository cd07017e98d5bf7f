"""Finding the blocks (a spreadsheet's tables) in a grid, and how each is laid out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from xlsxwriter.utility import xl_col_to_name

from campaign.importer.sheets import headings, sides
from campaign.importer.sheets.cells import is_number, is_value
from campaign.importer.sheets.grids import Grid, Row
from campaign.importer.sheets.headings import Vocabulary, word
from campaign.importer.sheets.sides import Side
from rules.state.records import Character

WIDE = "wide"
SIDEWAYS = "sideways"
LONG = "long"
SOURCES = "sources"
SKILLS = "skills"
COUNTERS = "counters"
UNCLEAR = ""
LAYOUTS = {
    WIDE: "A row per character",
    SIDEWAYS: "A column per character",
    LONG: "A row per character and skill",
    SOURCES: "A row per study source",
    SKILLS: "A row per skill, with no characters",
    COUNTERS: "A row per counter, with no characters",
    headings.SKIP: "Skip this table",
}
PEOPLE = headings.CHARACTER_WORDS | headings.NAME_WORDS | headings.TEACHER_WORDS
OPENERS = PEOPLE | headings.SOURCE_WORDS | headings.SKILL_WORDS
ROWS_ABOVE_A_HEADING = 50


@dataclass(frozen=True)
class Block:
    """A row of headings, and the rows under it."""

    sheet: str
    # The worksheet's name, or else a line of its own just above the headings.
    title: str
    header: Row
    rows: list[Row]
    # By a row's number, what the dividers above it say.
    sides: dict[int, Side]
    # The row over the headings, which may divide a block with a column per character.
    banner: list[str]
    # In a turned block, each row's number is really a column's, and this holds the
    # number of the row that each column came from.
    turned: tuple[int, ...] = ()

    def address(self, row: Row, column: int) -> str:
        """Return a cell's address in the file, such as "B4" or "Party!B4"."""
        if self.turned:
            cell = f"{xl_col_to_name(row.number - 1)}{self.turned[column]}"
        else:
            cell = f"{xl_col_to_name(column)}{row.number}"
        if self.sheet:
            return f"{self.sheet}!{cell}"
        return cell

    def column_address(self, column: int) -> str:
        if self.turned:
            return f"Row {self.turned[column]}"
        return f"Column {xl_col_to_name(column)}"

    def on_its_side(self) -> "Block":
        """Return the block with its rows and columns exchanged."""
        rows = [self.header, *self.rows]
        transposed = zip(*(row.cells for row in rows), strict=True)
        columns = [Row(at, list(cells)) for at, cells in enumerate(transposed, 1)]
        first = self.first_column
        # To the left of the labels there may be row numbers, which have no heading.
        kept = [column for column in columns[:first] if column.cells[0]]
        kept += [column for column in columns[first + 1 :] if any(column.cells)]
        across = {}
        side = self.sides[self.header.number]
        for column, over in zip(columns, self.banner, strict=True):
            side = sides.of_divider(column.cells) or sides.of_title(over) or side
            across[column.number] = side
        return replace(
            self,
            header=columns[first],
            rows=kept,
            sides=across,
            turned=tuple(row.number for row in rows),
        )

    @property
    def first_column(self) -> int:
        """The column of names: one whose heading says so, or else the first of text."""
        openers = OPENERS
        if _heads_counters(self.header):
            openers = headings.COUNTER_WORDS
        for index, heading in enumerate(self.header.cells):
            if word(heading) in openers:
                return index
        for index in range(len(self.header.cells)):
            for row in self.rows:
                if row.cells[index] and not is_number(row.cells[index]):
                    return index
        return 0


def filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def find_blocks(grid: Grid, sheet: str) -> Iterator[Block]:
    """Yield the blocks down a sheet. Each later one follows an empty row or a title."""
    rows = grid.rows
    starts = _heading_rows(rows)
    if not starts:
        return
    divided = _sides_down(grid, starts)
    for start, end in pairwise([*starts, len(rows)]):
        if end < len(rows) and _title(rows, end):
            # The last row is the next block's title.
            end -= 1
        header = rows[start]
        title = _title(rows, start)
        if word(title) not in OPENERS:
            title = grid.name
        if start == starts[0] and start > 0:
            banner = rows[start - 1].cells
        else:
            banner = [""] * len(header.cells)
        yield Block(sheet, title, header, rows[start + 1 : end], divided, banner)


def _heading_rows(rows: list[Row]) -> list[int]:
    """Return the index of each row that starts a block."""
    first = _first_heading(rows)
    if first is None:
        return []
    starts = [first]
    for index in range(first + 1, len(rows)):
        row = rows[index]
        above = rows[index - 1]
        after_a_gap = row.number > above.number + 1
        after_a_title = index - 1 != starts[-1] and len(filled(above)) == 1
        set_apart = after_a_gap or after_a_title
        repeated = row.cells == rows[starts[-1]].cells
        if repeated or (set_apart and _opens_a_block(row)):
            starts.append(index)
    return starts


def _sides_down(grid: Grid, starts: list[int]) -> dict[int, Side]:
    """Return each row's side, by the row's number.

    A divider holds until the next, through any further blocks. Only a title of teachers
    ends with its own block.
    """
    rows = grid.rows
    usual = sides.of_title(grid.name)
    new_headings = set()
    for before, index in pairwise(starts):
        if rows[index].cells != rows[before].cells:
            new_headings.add(index)
    found = {}
    side = usual
    just_said = Side.UNSAID
    for index, row in enumerate(rows):
        if index in new_headings and side == Side.TEACHERS and not just_said:
            side = usual
        just_said = sides.of_divider(row.cells)
        side = just_said or side
        found[row.number] = side
    return found


def _title(rows: list[Row], heading: int) -> str:
    """Return the title that stands alone above a row of headings, if there is one."""
    if heading == 0:
        return ""
    above = filled(rows[heading - 1])
    if len(above) != 1:
        return ""
    apart = heading == 1 or rows[heading - 1].number > rows[heading - 2].number + 1
    if apart or word(above[0]) in OPENERS:
        return above[0]
    return ""


def _heads_counters(row: Row) -> bool:
    """Whether these are the headings of a list of counters. A skill can be Counter."""
    said = set(map(word, filled(row)))
    if said.isdisjoint(headings.COUNTER_WORDS) or said & OPENERS:
        return False
    has_a_field = any(said & words for words in headings.COUNTER_FIELDS.values())
    return has_a_field and not any(map(is_value, row.cells))


def _opens_a_block(row: Row) -> bool:
    if _heads_counters(row):
        return True
    first, *others = filled(row)
    return word(first) in OPENERS and bool(others) and not any(map(is_value, others))


def _first_heading(rows: list[Row]) -> int | None:
    """Return the index of the first block's headings."""
    top = rows[:ROWS_ABOVE_A_HEADING]
    widths = [len(filled(row)) for row in top]
    # Best is a row of about the block's width that says "Name", or the like.
    for index, row in enumerate(top):
        if _heads_counters(row):
            return index
        width = widths[index]
        wide_enough = width > 1 and 2 * width >= max(widths[index : index + 3])
        if not wide_enough or OPENERS.isdisjoint(map(word, row.cells)):
            continue
        if not _is_a_banner(top, index):
            return index
    # Next best is the last row before the numbers start.
    for index, (row, below) in enumerate(pairwise(top)):
        if any(map(is_number, row.cells)):
            continue
        if any(map(is_number, below.cells)) and widths[index + 1] > 1:
            return index
    # Otherwise it may be a bare list of names.
    for index, row in enumerate(top):
        if word(filled(row)[0]) in PEOPLE:
            return index
    return None


def _is_a_banner(rows: list[Row], index: int) -> bool:
    """Whether a row only groups the headings under it, as "Attributes, Skills" does."""
    if index + 1 == len(rows):
        return False
    below = rows[index + 1]
    return len(filled(below)) > len(filled(rows[index])) and _opens_a_block(below)


def _divides(block: Block, column: int) -> bool:
    """Whether a column is headed "NPCs", or the like, and has nothing in it."""
    is_a_divider = column > 0 and sides.of_title(block.header.cells[column])
    return bool(is_a_divider) and not any(row.cells[column] for row in block.rows)


def layout_of(block: Block, vocabulary: Vocabulary) -> str:
    """Guess a block's layout from its headings and its first column."""
    if _heads_counters(block.header):
        return COUNTERS
    said = set()
    for index, cell in enumerate(block.header.cells):
        if cell and not _divides(block, index):
            said.add(word(cell))
    if said & headings.SKILL_WORDS:
        return _layout_with_a_skill_column(block, said, vocabulary)

    first = block.first_column
    across = [cell for cell in block.header.cells[first + 1 :] if cell]
    down = [row.cells[first] for row in block.rows[:500] if row.cells[first]]
    for_rows = _evidence(vocabulary, labels=across, names=down)
    for_columns = _evidence(vocabulary, labels=down, names=across)
    # A heading such as "Name" settles it, unless all that is known says otherwise.
    if said & PEOPLE:
        if for_columns > 1 and not for_rows:
            return SIDEWAYS
        return WIDE
    if for_rows > for_columns:
        return WIDE
    if for_columns > for_rows:
        return SIDEWAYS
    return UNCLEAR


def _layout_with_a_skill_column(
    block: Block, said: set[str], vocabulary: Vocabulary
) -> str:
    people = said & PEOPLE
    names_sources = said & headings.SOURCE_WORDS and not people
    titled_sources = word(block.title) in headings.SOURCE_WORDS
    if names_sources or titled_sources or "obscurity" in said:
        return SOURCES
    if people or "player" in said:
        return LONG
    about_skills = {"retired", *vocabulary.of_skill}
    about_skills |= headings.GOVERNS_WORDS | headings.NOTE_WORDS
    if said - headings.SKILL_WORDS <= about_skills:
        return SKILLS
    if said & headings.LEVEL_WORDS:
        return LONG
    return SIDEWAYS


def _evidence(vocabulary: Vocabulary, *, labels: list[str], names: list[str]) -> int:
    """Count the labels that belong on a sheet, and the names that are characters'."""
    characters = [name for name in names if vocabulary.game.named(Character, name)]
    return sum(map(vocabulary.recognises, labels)) + len(characters)
