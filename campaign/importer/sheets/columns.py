"""What each column of a block is taken for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from campaign.importer.sheets import headings
from campaign.importer.sheets.blocks import LONG, SKILLS, SOURCES, Block
from campaign.importer.sheets.cells import (
    is_a_fee,
    is_empty,
    is_number,
    is_yes_or_no,
    plain,
    text,
)
from campaign.importer.sheets.headings import (
    COUNTER,
    GOVERNS,
    HIDDEN_COUNTER,
    LEVEL,
    NAME,
    POOL,
    SKILL,
    SKILL_NAME,
    SKIP,
    Meaning,
    Vocabulary,
    word,
)
from rules.basics.wording import key, tidy
from rules.state.records import Skill

UNDECIDED = ""
NPC_WORDS = ("npc", "teacher", "tutor")
PC_WORDS = ("pc", "player", "player character", "character")
STATUSES = {
    "active": "active",
    "alive": "active",
    "in play": "active",
    "retired": "retired",
    "dead": "dead",
}
# The headings that a column of names may have, best first.
SOURCE_NAMES = [headings.SOURCE_WORDS, headings.NAME_WORDS]
CHARACTER_NAMES = [
    headings.CHARACTER_WORDS,
    headings.NAME_WORDS,
    headings.TEACHER_WORDS,
    frozenset({"player"}),
]


def _says_npc_or_not(cell: str) -> bool:
    return is_yes_or_no(cell) or plain(cell) in NPC_WORDS + PC_WORDS


def _says_a_status(cell: str) -> bool:
    return plain(cell) in STATUSES


def _says_secret_or_not(cell: str) -> bool:
    return is_yes_or_no(cell) or plain(cell).startswith("yes")


# A column with one of these headings, but nothing of the kind in it, is the GM's own:
# a "Role" of "Healer".
FITS = {
    "type": _says_npc_or_not,
    "kind": _says_npc_or_not,
    "role": _says_npc_or_not,
    "status": _says_a_status,
    "secret": _says_secret_or_not,
    "fee": is_a_fee,
    "fees": is_a_fee,
}


@dataclass
class Column:
    """One column, or one of the names under "Skill"."""

    # What the preview's form calls it.
    field: str
    address: str
    heading: str
    sample: str
    meaning: Meaning


def read_columns(
    block: Block,
    layout: str,
    vocabulary: Vocabulary,
    prefix: str,
    choices: Mapping[str, str],
) -> list[Column]:
    """Return the block's columns, each with the GM's choice of meaning, or a guess."""
    allowed = vocabulary.choices(sources=layout == SOURCES)
    name_at = _name_column(block, layout)
    columns = []
    last_skill = ""
    for index, heading in enumerate(block.header.cells):
        cells = _cells_under(block, index)
        if index == name_at:
            guess = Meaning(NAME)
        elif heading:
            guess = _guess(heading, cells, block, layout, vocabulary)
        elif index > (name_at or 0) and any(map(is_number, cells)):
            # Numbers with no heading usually mean that a row has slipped sideways.
            # Those left of the names only count the rows.
            guess = Meaning(UNDECIDED)
        else:
            guess = Meaning(SKIP)
        column = Column(
            field=f"{prefix}:{index}",
            address=block.column_address(index),
            heading=heading,
            sample="; ".join(cells[:3]),
            meaning=guess,
        )
        _apply_choice(column, vocabulary, allowed, choices)
        role, subject, _ = column.meaning
        if role in (SKILL, COUNTER):
            last_skill = subject
        elif role.startswith(POOL) and not subject and layout != LONG:
            # A bare "XP" belongs to the skill on its left.
            column.meaning = column.meaning._replace(subject=last_skill)
        columns.append(column)
    return columns


def _cells_under(block: Block, index: int) -> list[str]:
    return [row.cells[index] for row in block.rows if not is_empty(row.cells[index])]


def read_labels(
    cells: Iterable[str],
    vocabulary: Vocabulary,
    prefix: str,
    choices: Mapping[str, str],
) -> dict[str, Column]:
    """Return what each name under "Skill" means, as attributes are listed there too."""
    allowed = label_choices(vocabulary)
    labels: dict[str, Column] = {}
    for cell in cells:
        if not cell or key(cell) in labels:
            continue
        meaning = vocabulary.label(cell)
        if not meaning.subject:
            meaning = Meaning(SKILL, tidy(text(cell)))
        label = Column(f"{prefix}:label:{len(labels)}", "", cell, "", meaning)
        _apply_choice(label, vocabulary, allowed, choices)
        labels[key(cell)] = label
    return labels


def label_choices(vocabulary: Vocabulary) -> dict[str, str]:
    """Return each role that the GM may give to a name under "Skill"."""
    roles = {SKIP, SKILL, headings.ATTRIBUTE, COUNTER, HIDDEN_COUNTER}
    roles.update(vocabulary.own.values(), vocabulary.pool.values())
    offered = vocabulary.choices()
    return {role: words for role, words in offered.items() if role in roles}


def _apply_choice(
    column: Column,
    vocabulary: Vocabulary,
    allowed: Mapping[str, str],
    choices: Mapping[str, str],
) -> None:
    """Give a column the role that the GM chose for it, if any."""
    # The preview names a column by its index, and the command by its heading.
    by_heading = choices.get(f"heading:{key(column.heading)}", "")
    role = choices.get(column.field) or by_heading
    if role not in allowed or role == column.meaning.role:
        return
    label = vocabulary.label(column.heading)
    reads_as_progress = label.role.startswith(POOL)
    if role.startswith(POOL) == reads_as_progress:
        subject = label.subject
    elif reads_as_progress:
        # "Sword XP", taken as a skill, is called just that.
        subject = tidy(text(column.heading))
    else:
        subject = ""
    column.meaning = Meaning(role, subject)


def _name_column(block: Block, layout: str) -> int | None:
    """Return the index of the characters' or sources' names, if they have a column."""
    if layout == SKILLS:
        return None
    if block.turned:
        return 0
    said = [word(cell) for cell in block.header.cells]
    preferred = SOURCE_NAMES if layout == SOURCES else CHARACTER_NAMES
    for words in preferred:
        for index, heading in enumerate(said):
            if heading in words:
                return index
    first = block.first_column
    numbers = all(is_number(row.cells[first]) for row in block.rows if row.cells[first])
    if numbers or said[first] in headings.SKILL_WORDS:
        return None
    return first


def _guess(
    heading: str, cells: list[str], block: Block, layout: str, vocabulary: Vocabulary
) -> Meaning:
    said = word(heading)
    if layout == SOURCES:
        return Meaning(_about_a_source(said))
    if layout == SKILLS:
        return Meaning(_about_the_rows_skill(said, block, vocabulary) or SKIP)
    if layout == LONG:
        role = _about_the_rows_skill(said, block, vocabulary)
        if role:
            return Meaning(role)
    return _about_a_character(heading, cells, vocabulary)


def _about_a_source(said: str) -> str:
    for role, words in headings.SOURCE_FIELDS.items():
        if said in words:
            return role
    return SKIP


def _about_a_character(
    heading: str, cells: list[str], vocabulary: Vocabulary
) -> Meaning:
    said = word(heading)
    label = vocabulary.label(heading)
    has_numbers = any(map(is_number, cells))
    is_flag = said in vocabulary.flags
    is_note = said in headings.NOTE_WORDS
    if said not in headings.RESERVED:
        if label.role != SKILL:
            return label
        # A skill may be called "Notes", but then its column has numbers in it.
        could_be_a_skill = has_numbers or not (is_flag or is_note)
        if could_be_a_skill and vocabulary.game.named(Skill, heading):
            return label
    if is_flag:
        if said in FITS and cells and not any(map(FITS[said], cells)):
            return Meaning(SKIP)
        return Meaning(vocabulary.flags[said])
    if is_note or said.startswith("unnamed:") or (cells and not has_numbers):
        return Meaning(SKIP)
    # With no skill to go with it, a "Level" is the character's, which is not kept.
    if said in ("level", "lvl"):
        return Meaning(SKIP)
    return label


def _about_the_rows_skill(said: str, block: Block, vocabulary: Vocabulary) -> str:
    """Return the role of a column that describes the skill in each row, or else ""."""
    if said in headings.SKILL_WORDS:
        return SKILL_NAME
    if said in headings.LEVEL_WORDS and said == _level_heading(block, vocabulary):
        return LEVEL
    if said in headings.GOVERNS_WORDS:
        if vocabulary.rules.attributes_govern:
            return GOVERNS
        return SKIP
    if said == "retired":
        return "retired"
    return vocabulary.pool.get(said) or vocabulary.of_skill.get(said, "")


def _level_heading(block: Block, vocabulary: Vocabulary) -> str:
    """Of the headings that could mean a level, pick the ruleset's own or the first."""
    said = map(word, block.header.cells)
    levels = [heading for heading in said if heading in headings.LEVEL_WORDS]
    own = vocabulary.rules.words.level
    if own in levels:
        return own
    return levels[0]
