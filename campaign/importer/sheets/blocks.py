"""Finding the tables in a grid, and which way each is laid out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from xlsxwriter.utility import xl_col_to_name

from campaign.importer.sheets import headings, sides
from campaign.importer.sheets.cells import is_number, is_yes_or_no
from campaign.importer.sheets.grids import Grid, Row
from campaign.importer.sheets.headings import Vocabulary, word
from campaign.importer.sheets.sides import Side
from rules.state.records import Character

WIDE, SIDEWAYS, LONG, SOURCES, SKILLS, UNCLEAR = (
    "wide",
    "sideways",
    "long",
    "sources",
    "skills",
    "",
)
LAYOUTS = {
    WIDE: "A row per character",
    SIDEWAYS: "A column per character",
    LONG: "A row per character and skill",
    SOURCES: "A row per study source",
    SKILLS: "A row per skill, with no characters",
    headings.SKIP: "Skip this table",
}
PEOPLE = headings.CHARACTER_WORDS | headings.NAME_WORDS | headings.TEACHER_WORDS
OPENERS = PEOPLE | headings.SOURCE_WORDS | headings.SKILL_WORDS
ROWS_ABOVE_A_HEADING = 50


@dataclass(frozen=True)
class Block:
    sheet: str
    # The worksheet's name, or else a line of its own just above the headings.
    title: str
    header: Row
    rows: list[Row]
    # By a row's number, what the dividers above it say.
    sides: dict[int, Side]
    # The row over the headings, which may divide a table that has a column for each character.
    banner: list[str]
    # In a turned table, each row's number is a column's, and this holds the number of each column's row.
    turned: tuple[int, ...] = ()

    def address(self, row: Row, column: int) -> str:
        across, down = (
            (row.number, self.turned[column])
            if self.turned
            else (column + 1, row.number)
        )
        return (
            f"{self.sheet}{'!' if self.sheet else ''}{xl_col_to_name(across - 1)}{down}"
        )

    def column_address(self, column: int) -> str:
        return (
            f"Row {self.turned[column]}"
            if self.turned
            else f"Column {xl_col_to_name(column)}"
        )

    def on_its_side(self) -> "Block":
        lines = [self.header, *self.rows]
        columns = [
            Row(number, list(cells))
            for number, cells in enumerate(
                zip(*(row.cells for row in lines), strict=True), 1
            )
        ]
        first = self.first_column
        # To the left of the labels there may be row numbers, which have no heading.
        rest = [
            each
            for at, each in enumerate(columns)
            if at != first and (each.cells[0] if at < first else any(each.cells))
        ]
        across, side = {}, self.sides[self.header.number]
        for column, over in zip(columns, self.banner, strict=True):
            side = sides.of_divider(column.cells) or sides.of_title(over) or side
            across[column.number] = side
        return replace(
            self,
            header=columns[first],
            rows=rest,
            sides=across,
            turned=tuple(row.number for row in lines),
        )

    @property
    def first_column(self) -> int:
        """Where the names are: under a heading that says so, or else in the first column of text."""
        for index, heading in enumerate(self.header.cells):
            if word(heading) in OPENERS:
                return index
        texts = (
            index
            for index in range(len(self.header.cells))
            if any(
                row.cells[index] and not is_number(row.cells[index])
                for row in self.rows
            )
        )
        return next(texts, 0)


def filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def find_tables(grid: Grid, sheet: str) -> Iterator[Block]:
    """Tables may follow one another down a sheet, each after an empty row or a title."""
    rows = grid.rows
    start = _first_heading(rows)
    if start is None:
        return
    starts = [start]
    for index in range(start + 1, len(rows)):
        row, above = rows[index], rows[index - 1]
        set_apart = row.number > above.number + 1 or (
            index - 1 != starts[-1] and len(filled(above)) == 1
        )
        if row.cells == rows[starts[-1]].cells or (set_apart and _opens_a_table(row)):
            starts.append(index)
    titles = [_title(rows, index) for index in starts]
    ends = [
        index - bool(title) for index, title in zip(starts[1:], titles[1:], strict=True)
    ]
    divided = _sides_down(grid, starts)
    for index, end, title in zip(starts, [*ends, len(rows)], titles, strict=True):
        header, named = rows[index], title if word(title) in OPENERS else grid.name
        banner = (
            rows[index - 1].cells if index == start > 0 else [""] * len(header.cells)
        )
        yield Block(sheet, named, header, rows[index + 1 : end], divided, banner)


def _sides_down(grid: Grid, starts: list[int]) -> dict[int, Side]:
    """A divider holds until the next, through any further tables. Only a title of teachers ends with its own table."""
    rows, usual = grid.rows, sides.of_title(grid.name)
    others = {
        index
        for before, index in pairwise(starts)
        if rows[index].cells != rows[before].cells
    }
    found, side, just_said = {}, usual, Side.UNSAID
    for index, row in enumerate(rows):
        if index in others and side == Side.TEACHERS and not just_said:
            side = usual
        just_said = sides.of_divider(row.cells)
        side = found[row.number] = just_said or side
    return found


def _title(rows: list[Row], heading: int) -> str:
    above = filled(rows[heading - 1]) if heading else []
    apart = heading <= 1 or rows[heading - 1].number > rows[heading - 2].number + 1
    return above[0] if len(above) == 1 and (apart or word(above[0]) in OPENERS) else ""


def _opens_a_table(row: Row) -> bool:
    first, *others = filled(row)
    return (
        word(first) in OPENERS
        and bool(others)
        and not any(is_number(cell) or is_yes_or_no(cell) for cell in others)
    )


def _first_heading(rows: list[Row]) -> int | None:
    """The last line that could be the headings before the numbers start; one that says "Name" is preferred."""
    top = rows[:ROWS_ABOVE_A_HEADING]
    widths = [len(filled(row)) for row in top]
    for index, row in enumerate(top):
        wide_enough = widths[index] > 1 and 2 * widths[index] >= max(
            widths[index : index + 3]
        )
        if (
            wide_enough
            and any(word(cell) in OPENERS for cell in row.cells)
            and not _is_a_banner(top, index)
        ):
            return index
    for index, (row, below) in enumerate(pairwise(top)):
        if (
            not any(map(is_number, row.cells))
            and any(map(is_number, below.cells))
            and widths[index + 1] > 1
        ):
            return index
    return next(
        (index for index, row in enumerate(top) if word(filled(row)[0]) in PEOPLE), None
    )


def _is_a_banner(rows: list[Row], index: int) -> bool:
    """As "Attributes" and "Skills" are, over groups of columns, when the real headings come next."""
    below = rows[index + 1 : index + 2]
    return any(
        len(filled(row)) > len(filled(rows[index])) and _opens_a_table(row)
        for row in below
    )


def _divides(block: Block, column: int) -> bool:
    """Whether a column is headed "NPCs", or the like, and has nothing in it."""
    is_a_divider = column > 0 and sides.of_title(block.header.cells[column])
    return bool(is_a_divider) and not any(row.cells[column] for row in block.rows)


def layout_of(block: Block, vocabulary: Vocabulary) -> str:
    said = {
        word(cell)
        for at, cell in enumerate(block.header.cells)
        if cell and not _divides(block, at)
    }
    people, skill = said & PEOPLE, said & headings.SKILL_WORDS
    named_sources = said & headings.SOURCE_WORDS and not people
    if skill and (
        named_sources
        or "obscurity" in said
        or word(block.title) in headings.SOURCE_WORDS
    ):
        return SOURCES
    if skill and (people or "player" in said):
        return LONG
    if skill:
        about_skills = (
            headings.GOVERNS_WORDS
            | headings.NOTE_WORDS
            | {"retired", *vocabulary.of_skill}
        )
        if said - skill <= about_skills:
            return SKILLS
        return LONG if said & headings.LEVEL_WORDS else SIDEWAYS
    first = block.first_column
    across = [cell for cell in block.header.cells[first + 1 :] if cell]
    down = [row.cells[first] for row in block.rows[:500] if row.cells[first]]
    for_rows, for_columns = (
        sum(map(vocabulary.recognises, labels))
        + sum(bool(vocabulary.game.named(Character, name)) for name in names)
        for labels, names in ((across, down), (down, across))
    )
    # A heading such as "Name" settles it, unless what is known all points the other way.
    if people:
        return SIDEWAYS if for_columns > 1 and not for_rows else WIDE
    return (
        WIDE
        if for_rows > for_columns
        else SIDEWAYS
        if for_columns > for_rows
        else UNCLEAR
    )
