"""Reading a block's rows into a draft, once its columns have their meanings."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from campaign.importer.sheets import cells, headings, sides
from campaign.importer.sheets.blocks import Block
from campaign.importer.sheets.cells import is_empty, is_number, plain, quoted
from campaign.importer.sheets.columns import (
    NPC_WORDS,
    PC_WORDS,
    STATUSES,
    UNDECIDED,
    Column,
)
from campaign.importer.sheets.draft import Draft, DraftRecord, Origin
from campaign.importer.sheets.grids import Row
from campaign.importer.sheets.headings import (
    ATTRIBUTE,
    CONDITIONS,
    COUNTER,
    GOVERNS,
    HIDDEN_COUNTER,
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

# In these roles a cell such as "none" or "-" is text, and not an empty cell.
TEXT_ROLES = ("notes", SKILL_NAME, GOVERNS, CONDITIONS)


def _status(cell: str) -> str:
    if plain(cell) not in STATUSES:
        raise Refusal(f"{quoted(cell)} is not “active”, “retired” or “dead”.")
    return STATUSES[plain(cell)]


def _is_npc(cell: str) -> bool:
    return bool(sides.of_cell(cell)) or cells.tick(cell, NPC_WORDS, PC_WORDS)


def _is_known(cell: str) -> bool:
    return cells.tick(cell, yes=("known",), no=("hidden", "secret"))


def _is_not_hidden(cell: str) -> bool:
    return not cells.tick(cell, yes=("hidden", "secret"), no=("known",))


def _conditions(cell: str) -> list[str]:
    """Return the names in a cell such as "Dazed, Angry". "none" clears them all."""
    if is_empty(cell):
        return []
    names = map(tidy, re.split(r"[,;/&+]| and ", cell))
    return [name for name in names if name]


# By role: the field that it fills, and how its cell is read.
FIELDS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "npc": ("npc", _is_npc),
    "known": ("known", _is_known),
    "hidden": ("known", _is_not_hidden),
    "status": ("status", _status),
    "notes": ("notes", cells.text),
    CONDITIONS: (CONDITIONS, _conditions),
    "students": ("students", cells.whole),
    "readers": ("readers", cells.whole),
    "fee": ("fee", cells.fee),
    "obscurity": ("obscurity", cells.whole),
    "min_level": ("min_level", cells.whole),
    "max_level": ("max_level", cells.whole),
}


def _index_of(role: str, roles: list[str]) -> int | None:
    if role in roles:
        return roles.index(role)
    return None


def _describes_a_skill(role: str) -> bool:
    return role == GOVERNS or role.startswith(OF_SKILL)


def _is_about_the_rows_skill(meaning: Meaning) -> bool:
    """Whether a column describes whichever skill each row names."""
    if meaning.role.startswith(POOL):
        return not meaning.subject
    return meaning.role == LEVEL or _describes_a_skill(meaning.role)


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
        self.name_at = _index_of(NAME, roles)
        self.skill_at = _index_of(SKILL_NAME, roles)
        self.side = Side.UNSAID
        if self.name_at is not None:
            self.side = sides.of_title(self.columns[self.name_at].heading)
        self.value_columns: dict[int, Column] = {}
        self.about_the_rows_skill: set[int] = set()
        for at, column in enumerate(self.columns):
            if column.meaning.role not in (SKIP, UNDECIDED, NAME):
                self.value_columns[at] = column
            if _is_about_the_rows_skill(column.meaning):
                self.about_the_rows_skill.add(at)
        # A column that is not read may still say "NPC" or "secret", and one of NPCs may
        # say which are hidden.
        self.remarks = [at for at, role in enumerate(roles) if role in (SKIP, "npc")]

    def read_rows(self) -> None:
        at = self.skill_at if self.kind == "skills" else self.name_at
        if at is None:
            corner = self.block.address(self.block.header, self.block.first_column)
            self.draft.object_to(
                f"{corner}: this table has no column of names. Add one headed “Name”."
            )
            return
        # Beside a list of skills, a name is often written once, or in a merged cell.
        names_carry_down = self.kind == "characters" and self.skill_at is not None
        rows = self.block.rows
        name = ""
        for row in self.draft.progress_bar.through("Reading the rows", rows, len(rows)):
            if self.draft.hopeless:
                return
            if not row.cells[at] and self._has_no_values(row):
                continue
            if row.cells[at] or not names_carry_down:
                name = cells.text(row.cells[at])
            origin = Origin(self.block.address(row, at))
            if not name:
                self.draft.object_to(f"{origin.cell}: this needs a name.")
            elif self._lists_attributes(name, row):
                self._read_attributes(row)
            else:
                self._read_row(row, self.draft.record(self.kind, name, origin))

    def _has_no_values(self, row: Row) -> bool:
        return all(is_empty(row.cells[at]) for at in self.value_columns)

    def _lists_attributes(self, name: str, row: Row) -> bool:
        """Whether a row gives each skill's attribute, and is not a character."""
        if self.kind != "characters" or word(name) not in headings.GOVERNS_WORDS:
            return False
        said = []
        for at, column in self.value_columns.items():
            if column.meaning.role == SKILL and row.cells[at]:
                said.append(row.cells[at])
        return bool(said) and not any(map(is_number, said))

    def _read_attributes(self, row: Row) -> None:
        for at, column in self.value_columns.items():
            if column.meaning.role == SKILL and not is_empty(row.cells[at]):
                origin = Origin(self.block.address(row, at), column.heading)
                skill = self._skill(column.meaning.subject, origin)
                self._read_cell(skill, Meaning(GOVERNS), row.cells[at], origin)

    def _read_row(self, row: Row, record: DraftRecord) -> None:
        about = self._subject_of(row)
        blank = []
        for at, column in self.value_columns.items():
            meaning = column.meaning
            heading = column.heading
            if at in self.about_the_rows_skill:
                if about.role == SKIP:
                    continue
                if _describes_a_skill(meaning.role) and about.role != SKILL:
                    continue
                if meaning.role == LEVEL:
                    meaning = about
                    heading = about.subject
                else:
                    meaning = Meaning(meaning.role, about.subject)
                    heading = f"{about.subject} {heading}".strip()
            elif meaning.role == "retired" and self.kind == "characters":
                if about.role != SKILL:
                    continue
                meaning = Meaning("retired", about.subject)
            cell = row.cells[at]
            clears_a_fee = meaning.role == "fee" and plain(cell) == "none"
            is_text = meaning.role in TEXT_ROLES or clears_a_fee
            if not cell or (not is_text and is_empty(cell)):
                blank.append(meaning)
            else:
                origin = Origin(self.block.address(row, at), heading)
                self._read_cell(record, meaning, cell, origin)
        self._clear_progress(record, blank)
        if self.kind == "characters":
            self._take_side(row, record)

    def _subject_of(self, row: Row) -> Meaning:
        """Return the meaning of the row's cell under "Skill", which may be empty."""
        said = ""
        if self.skill_at is not None:
            said = row.cells[self.skill_at]
        if said and self.labels:
            return self.labels[key(said)].meaning
        return Meaning(SKILL, tidy(cells.text(said)))

    def _clear_progress(self, record: DraftRecord, blank: list[Meaning]) -> None:
        """Take an empty cell of progress, beside a level, to say that there is none."""
        for role, subject, _ in blank:
            if not role.startswith(POOL):
                continue
            tally = role.removeprefix(POOL)
            if record.has("skills", subject) and not record.has(tally, subject):
                nothing = False if tally in self.ticks else 0
                record.values.setdefault(tally, {})[subject] = nothing

    def _take_side(self, row: Row, record: DraftRecord) -> None:
        """Apply the words around a row, unless its NPC and Known cells settle it."""
        side = max(self.side, self.block.sides[row.number], sides.of_name(record.name))
        for at in self.remarks:
            if row.cells[at]:
                side = max(side, sides.of_cell(row.cells[at]))
        if side == Side.HIDDEN and not record.has("known"):
            record.values["known"] = False
        if side == Side.TEACHERS:
            # A player character who was listed earlier, and also teaches, stays one.
            here = self.block.address(row, self.name_at or 0)
            if record.origin.cell != here:
                return
        if side <= Side.PLAYERS or record.has("npc"):
            return
        if not self.game.named(Character, record.name):
            record.values["npc"] = True

    def _read_cell(
        self, record: DraftRecord, meaning: Meaning, cell: str, origin: Origin
    ) -> None:
        """Put a cell's value in the record, or else its problem in the draft."""
        self.draft.count(level=meaning.role == SKILL)
        try:
            self._take(record, meaning, cell, origin)
        except Refusal as refusal:
            self.draft.object_to(record.blame(origin, refusal.message))

    def _take(
        self, record: DraftRecord, meaning: Meaning, cell: str, origin: Origin
    ) -> None:
        role, subject, governed_by = meaning
        prefix, _, tally = role.rpartition(".")
        read_amount = cells.tick if tally in self.ticks else cells.whole
        if role == SKILL_NAME:
            if self.kind == "sources":
                skill = self._skill(cells.text(cell), origin)
                record.set("skill", "", skill.name, origin)
        elif role == "retired" or _describes_a_skill(role):
            self._take_for_skill(record, meaning, cell, origin)
        elif role in FIELDS:
            field, read = FIELDS[role]
            record.set(field, "", read(cell), origin)
        elif role == "levels":
            lowest, highest = cells.span(cell)
            record.set("min_level", "", lowest, origin)
            record.set("max_level", "", highest, origin)
        elif role.startswith(OWN):
            record.set(tally, "", read_amount(cell), origin)
        elif not subject:
            noun = self.game.rules.words.skill
            raise Refusal(f"Nothing says which {noun} {quoted(cell)} is for.")
        elif role == ATTRIBUTE:
            record.set("attributes", subject, cells.whole(cell), origin)
        elif role in (COUNTER, HIDDEN_COUNTER):
            record.set("counters", subject, cells.whole(cell), origin)
            if role == HIDDEN_COUNTER:
                counter = self.draft.record("counters", subject, origin)
                counter.set("hidden", "", True, origin)
        elif role.startswith(POOL) and self._is_no_skill(record, subject):
            if read_amount(cell):
                why = f"{subject} is not a {self.game.rules.words.skill}."
                self.draft.skipped.append(record.blame(origin, why))
        else:
            amount = read_amount(cell)
            is_level = not prefix
            record.set("skills" if is_level else tally, subject, amount, origin)
            if is_level or amount:
                skill = self._skill(subject, origin)
                if governed_by:
                    skill.set("attribute", "", governed_by, origin)

    def _is_no_skill(self, record: DraftRecord, name: str) -> bool:
        """Whether the file gives this name a value, but never as a skill."""
        if record.has("skills", name):
            return False
        return record.has("counters", name) or record.has("attributes", name)

    def _take_for_skill(
        self, record: DraftRecord, meaning: Meaning, cell: str, origin: Origin
    ) -> None:
        if meaning.subject:
            record = self._skill(meaning.subject, origin)
        field = meaning.role.removeprefix(OF_SKILL)
        if meaning.role == GOVERNS:
            if self.game.rules.attributes_govern:
                attribute = tidy(cells.text(cell))
                earlier = record.values.get("attribute", "")
                # The same attribute in other capitals is no disagreement.
                if key(earlier) == key(attribute):
                    attribute = earlier
                record.set("attribute", "", attribute, origin)
        elif field == "retired" or field in self.ticks:
            record.set(field, "", cells.tick(cell), origin)
        else:
            record.set(field, "", cells.whole(cell), origin)

    def _skill(self, name: str, origin: Origin) -> DraftRecord:
        return self.draft.record("skills", name, origin)
