"""A table's rows, read into a draft once its columns have their meanings."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from campaign.importer.sheets import cells, headings, sides
from campaign.importer.sheets.blocks import Block, filled
from campaign.importer.sheets.cells import (
    is_empty,
    is_number,
    is_yes_or_no,
    plain,
    quoted,
)
from campaign.importer.sheets.columns import NPC_WORDS, PC_WORDS, STATUSES, Column
from campaign.importer.sheets.draft import Draft, DraftRecord, Origin
from campaign.importer.sheets.grids import Row
from campaign.importer.sheets.headings import (
    ATTRIBUTE,
    GOVERNS,
    LEVEL,
    NAME,
    OF_SKILL,
    OWN,
    POOL,
    SKILL,
    SKILL_NAME,
    SKIP,
    Meaning,
    word,
)
from campaign.importer.sheets.sides import Side
from rules.basics.refusals import Refusal
from rules.basics.wording import key, tidy
from rules.state.game import Game
from rules.state.records import Character

TOTALS = ("total", "totals", "sum", "average", "grand total")


def _status(cell: str) -> str:
    if plain(cell) not in STATUSES:
        raise Refusal(f"{quoted(cell)} is not “active”, “retired” or “dead”.")
    return STATUSES[plain(cell)]


# By role: the field that it fills, and how its cell is read.
FIELDS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "npc": (
        "npc",
        lambda cell: bool(sides.of_cell(cell)) or cells.tick(cell, NPC_WORDS, PC_WORDS),
    ),
    "known": ("known", lambda cell: cells.tick(cell, ("known",), ("hidden", "secret"))),
    "hidden": (
        "known",
        lambda cell: not cells.tick(cell, ("hidden", "secret"), ("known",)),
    ),
    "status": ("status", _status),
    "notes": ("notes", cells.text),
    "retired": ("retired", cells.tick),
} | {
    name: (name, cells.whole)
    for name in ("students", "readers", "obscurity", "min_level", "max_level")
}


def without_dividers(block: Block, draft: Draft) -> Block:
    """One that has other cells, such as a row number or a total, still divides. It stays, as it could be somebody."""
    first = 0 if block.turned else block.first_column
    kept, found, named = [], {}, Side.UNSAID
    for row in block.rows:
        if side := sides.of_divider(row.cells):
            at = next(at for at, cell in enumerate(row.cells) if not is_empty(cell))
            after = "player characters" if side == Side.PLAYERS else "NPCs"
            said = f"{quoted(row.cells[at])} is taken for a divider, with {after} after it."
            draft.skipped.append(f"{block.address(row, at)}: {said}")
            named = Side.UNSAID
            continue
        if (side := sides.of_title(row.cells[first])) >= Side.NPCS:
            named = side
        found[row.number] = max(block.sides[row.number], named)
        kept.append(row)
    return replace(block, rows=kept, sides=found)


def without_asides(block: Block, draft: Draft) -> Block:
    """Footnotes, totals and, in a turned table, columns of notes are not characters."""
    first = 0 if block.turned else block.first_column
    fuller = [index for index, row in enumerate(block.rows) if len(filled(row)) > 1]
    last, kept, apart = fuller[-1] if fuller else len(block.rows), [], False
    for index, row in enumerate(block.rows):
        name, said = row.cells[first], filled(row)
        values = [
            cell
            for column, cell in enumerate(row.cells)
            if column != first and not is_empty(cell)
        ]
        apart |= index > last and row.number > block.rows[index - 1].number + 1
        remark = (
            len(said) == 1
            and not is_number(said[0])
            and (apart or not name or ":" in name or len(name.split()) > 5)
        )
        comment = said[0].startswith(("#", "//")) and not any(
            is_number(cell) or is_yes_or_no(cell) for cell in values
        )
        total = (
            index == last > 0 and word(name) in TOTALS and all(map(is_number, values))
        )
        wordy = bool(values) and not any(
            is_number(cell) or is_yes_or_no(cell) for cell in values
        )
        notes = (
            block.turned
            and word(name) not in headings.GOVERNS_WORDS
            and (wordy or word(name) in headings.NOTE_WORDS)
        )
        if remark or comment or total or notes:
            cell = block.address(row, row.cells.index(said[0]))
            draft.skipped.append(
                f"{cell}: {quoted(said[0])} is taken for {'a total' if total else 'a note'}."
            )
        else:
            kept.append(row)
    return replace(block, rows=kept)


@dataclass
class Reader:
    game: Game
    draft: Draft
    block: Block
    columns: list[Column]
    labels: dict[str, Column]
    # "characters", "sources" or "skills": what each row is.
    kind: str

    def __post_init__(self) -> None:
        rules = self.game.rules
        tallies = (*rules.pool_tallies, *rules.character_tallies, *rules.skill_tallies)
        self.ticks = {tally.name for tally in tallies if tally.tick}
        roles = [column.meaning.role for column in self.columns]
        self.name_at, self.skill_at = (
            roles.index(role) if role in roles else None for role in (NAME, SKILL_NAME)
        )
        self.read = [
            (at, each)
            for at, each in enumerate(self.columns)
            if each.meaning.role not in (SKIP, "", NAME)
        ]
        heading = "" if self.name_at is None else self.columns[self.name_at].heading
        self.side = sides.of_title(heading)
        # A column that is not read may still say "NPC" or "secret", and one of NPCs may say which are hidden.
        self.remarks = [at for at, role in enumerate(roles) if role in (SKIP, "npc")]

    def read_rows(self) -> None:
        at = self.skill_at if self.kind == "skills" else self.name_at
        if at is None:
            corner = self.block.address(self.block.header, self.block.first_column)
            self.draft.object_to(
                f"{corner}: this table has no column of names. Add one headed “Name”."
            )
            return
        name = ""
        for row in self.draft.progress_bar.through(
            "Reading the rows", self.block.rows, len(self.block.rows)
        ):
            if self.draft.hopeless:
                return
            if not row.cells[at] and all(
                is_empty(row.cells[index]) for index, _ in self.read
            ):
                continue
            # Beside a list of skills, a name is often written only once, or in a merged cell.
            carried = self.kind == "characters" and self.skill_at is not None
            name = cells.text(row.cells[at]) or (name if carried else "")
            origin = Origin(self.block.address(row, at))
            if not name:
                self.draft.object_to(f"{origin.cell}: this needs a name.")
            elif (
                self.kind == "characters"
                and word(name) in headings.GOVERNS_WORDS
                and self._lists_attributes(row)
            ):
                self._read_attributes(row)
            else:
                self._read_row(row, self.draft.line(self.kind, name, origin))

    def _lists_attributes(self, row: Row) -> bool:
        said = [
            row.cells[at]
            for at, column in self.read
            if column.meaning.role == SKILL and row.cells[at]
        ]
        return bool(said) and not any(map(is_number, said))

    def _read_attributes(self, row: Row) -> None:
        for at, column in self.read:
            if column.meaning.role == SKILL and not is_empty(row.cells[at]):
                origin = Origin(self.block.address(row, at), column.heading)
                self._try(
                    self._skill(column.meaning.subject, origin),
                    Meaning(GOVERNS),
                    row.cells[at],
                    origin,
                )

    def _read_row(self, row: Row, line: DraftRecord) -> None:
        said = "" if self.skill_at is None else row.cells[self.skill_at]
        about = (
            self.labels[key(said)].meaning
            if said and self.labels
            else Meaning(SKILL, tidy(cells.text(said)))
        )
        blank = []
        for at, column in self.read:
            meaning, cell, heading = column.meaning, row.cells[at], column.heading
            of_the_rows_skill = meaning.role in (
                LEVEL,
                GOVERNS,
            ) or meaning.role.startswith(OF_SKILL)
            if of_the_rows_skill or (
                meaning.role.startswith(POOL) and not meaning.subject
            ):
                if about.role == SKIP or (
                    about.role != SKILL and meaning.role == GOVERNS
                ):
                    continue
                meaning = (
                    about
                    if meaning.role == LEVEL
                    else Meaning(meaning.role, about.subject)
                )
                heading = (
                    about.subject
                    if column.meaning.role == LEVEL
                    else f"{about.subject} {heading}".strip()
                )
            elif meaning.role == "retired" and self.kind == "characters":
                meaning = Meaning("retired", about.subject)
            if not cell or (
                meaning.role not in ("notes", SKILL_NAME, GOVERNS) and is_empty(cell)
            ):
                blank.append(meaning)
            else:
                self._try(
                    line, meaning, cell, Origin(self.block.address(row, at), heading)
                )
        # Beside a level, an empty cell for its progress says that there is none.
        for role, subject, _ in blank:
            tally = role.removeprefix(POOL)
            if (
                role.startswith(POOL)
                and line.has("skills", subject)
                and not line.has(tally, subject)
            ):
                line.values.setdefault(tally, {})[subject] = (
                    False if tally in self.ticks else 0
                )
        if self.kind == "characters":
            self._take_side(row, line)

    def _take_side(self, row: Row, line: DraftRecord) -> None:
        """What the words around a row say of it. Its own NPC and Known cells come first."""
        remarks = (sides.of_cell(row.cells[at]) for at in self.remarks if row.cells[at])
        side = max(
            self.side, self.block.sides[row.number], sides.of_name(line.name), *remarks
        )
        if side == Side.HIDDEN and not line.has("known"):
            line.values["known"] = False
        # A player character who also teaches stays one.
        if side == Side.TEACHERS and line.origin.cell != self.block.address(
            row, self.name_at or 0
        ):
            return
        if (
            side > Side.PLAYERS
            and not line.has("npc")
            and not self.game.named(Character, line.name)
        ):
            line.values["npc"] = True

    def _try(
        self, line: DraftRecord, meaning: Meaning, cell: str, origin: Origin
    ) -> None:
        self.draft.count(level=meaning.role == SKILL)
        try:
            self._take(line, meaning, cell, origin)
        except Refusal as refusal:
            self.draft.object_to(line.blame(origin, refusal.message))

    def _take(
        self, line: DraftRecord, meaning: Meaning, cell: str, origin: Origin
    ) -> None:
        role, subject, governed_by = meaning
        prefix, _, tally = role.rpartition(".")
        value: Callable[[str], int] = cells.tick if tally in self.ticks else cells.whole
        if role == SKILL_NAME:
            if self.kind == "sources":
                line.set(
                    "skill", "", self._skill(cells.text(cell), origin).name, origin
                )
        elif role in (GOVERNS, "retired") or role.startswith(OF_SKILL):
            self._take_for_skill(line, meaning, cell, origin)
        elif role in FIELDS:
            line.set(FIELDS[role][0], "", FIELDS[role][1](cell), origin)
        elif role == "levels":
            for field, level in zip(
                ("min_level", "max_level"), cells.span(cell), strict=True
            ):
                line.set(field, "", level, origin)
        elif role.startswith(OWN):
            line.set(tally, "", value(cell), origin)
        elif not subject:
            raise Refusal(
                f"Nothing says which {self.game.rules.words.skill} {quoted(cell)} is for."
            )
        elif role == ATTRIBUTE:
            line.set("attributes", subject, cells.whole(cell), origin)
        else:
            amount = value(cell)
            line.set(tally if prefix else "skills", subject, amount, origin)
            if amount or not prefix:
                skill = self._skill(subject, origin)
                if governed_by:
                    skill.set("attribute", "", governed_by, origin)

    def _take_for_skill(
        self, line: DraftRecord, meaning: Meaning, cell: str, origin: Origin
    ) -> None:
        role, subject, _ = meaning
        target = self._skill(subject, origin) if subject else line
        if role == GOVERNS:
            usual = self.game.rules.usual_attribute
            if usual:
                known = target.values.get("attribute", "")
                named = tidy(cells.text(cell))
                target.set(
                    "attribute",
                    "",
                    known if key(known) == key(named) else named,
                    origin,
                )
        else:
            field = role.removeprefix(OF_SKILL)
            target.set(
                field,
                "",
                (cells.tick if field in ("retired", *self.ticks) else cells.whole)(
                    cell
                ),
                origin,
            )

    def _skill(self, name: str, origin: Origin) -> DraftRecord:
        return self.draft.line("skills", name, origin)
