"""What each column of a table is taken for."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from campaign.importer.sheets import headings
from campaign.importer.sheets.blocks import LONG, SKILLS, SOURCES, Block
from campaign.importer.sheets.cells import (
    is_empty,
    is_number,
    is_yes_or_no,
    plain,
    text,
)
from campaign.importer.sheets.headings import (
    GOVERNS,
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


def _says_npc_or_not(cell: str) -> bool:
    return is_yes_or_no(cell) or plain(cell) in NPC_WORDS + PC_WORDS


# A column with one of these headings, but nothing of the kind in it, is somebody's own: a "Role" of "Healer".
FITS = dict.fromkeys(("type", "kind", "role"), _says_npc_or_not) | {
    "status": lambda cell: plain(cell) in STATUSES,
    "secret": lambda cell: is_yes_or_no(cell) or plain(cell).startswith("yes"),
}


@dataclass
class Column:
    """One column, or one of the names under "Skill". `field` is what the preview's form calls it."""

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
    allowed = vocabulary.choices(sources=layout == SOURCES)
    name_at = None if layout == SKILLS else _name_column(block, layout)
    columns, last_skill = [], ""
    for index, heading in enumerate(block.header.cells):
        cells = [
            row.cells[index] for row in block.rows if not is_empty(row.cells[index])
        ]
        if index == name_at:
            guess = Meaning(NAME)
        elif not heading:
            # Numbers with no heading usually mean that a row has slipped sideways. Those left of the names count rows.
            guess = Meaning(
                UNDECIDED
                if index > (name_at or 0) and any(map(is_number, cells))
                else SKIP
            )
        else:
            guess = _guess(heading, cells, block, layout, vocabulary)
        column = Column(
            f"{prefix}:{index}",
            block.column_address(index),
            heading,
            "; ".join(cells[:3]),
            guess,
        )
        _choose(column, vocabulary, allowed, choices)
        if column.meaning.role == SKILL:
            last_skill = column.meaning.subject
        elif (
            column.meaning.role.startswith(POOL)
            and not column.meaning.subject
            and layout != LONG
        ):
            column.meaning = column.meaning._replace(subject=last_skill)
        columns.append(column)
    return columns


def read_labels(
    cells: Iterator[str],
    vocabulary: Vocabulary,
    prefix: str,
    choices: Mapping[str, str],
) -> dict[str, Column]:
    """What each name under "Skill" is taken for, since attributes are listed there too."""
    allowed = label_choices(vocabulary)
    labels: dict[str, Column] = {}
    for cell in cells:
        if cell and key(cell) not in labels:
            label = labels[key(cell)] = Column(
                f"{prefix}:label:{len(labels)}", "", cell, "", vocabulary.label(cell)
            )
            if not label.meaning.subject:
                label.meaning = Meaning(SKILL, tidy(text(cell)))
            _choose(label, vocabulary, allowed, choices)
    return labels


def label_choices(vocabulary: Vocabulary) -> dict[str, str]:
    roles = (
        SKIP,
        SKILL,
        headings.ATTRIBUTE,
        *vocabulary.own.values(),
        *vocabulary.pool.values(),
    )
    return {
        role: words for role, words in vocabulary.choices().items() if role in roles
    }


def _choose(
    column: Column,
    vocabulary: Vocabulary,
    allowed: Mapping[str, str],
    choices: Mapping[str, str],
) -> None:
    """The preview names a column by its place, and the command by its heading."""
    role = choices.get(column.field) or choices.get(
        f"heading:{key(column.heading)}", ""
    )
    if role in allowed and role != column.meaning.role:
        label = vocabulary.label(column.heading)
        # "Sword XP" as a skill is called just that; as anything's progress, it is Sword's.
        subject = (
            tidy(text(column.heading)) if label.role.startswith(POOL) else label.subject
        )
        if role.startswith(POOL):
            subject = label.subject if label.role.startswith(POOL) else ""
        column.meaning = Meaning(role, subject)


def _name_column(block: Block, layout: str) -> int | None:
    if block.turned:
        return 0
    said = [word(cell) for cell in block.header.cells]
    preferred = (
        (headings.SOURCE_WORDS, headings.NAME_WORDS)
        if layout == SOURCES
        else (
            headings.CHARACTER_WORDS,
            headings.NAME_WORDS,
            headings.TEACHER_WORDS,
            {"player"},
        )
    )
    for words in preferred:
        for index, each in enumerate(said):
            if each in words:
                return index
    first = block.first_column
    numbers = all(is_number(row.cells[first]) for row in block.rows if row.cells[first])
    return None if numbers or said[first] in headings.SKILL_WORDS else first


def _guess(
    heading: str, cells: list[str], block: Block, layout: str, vocabulary: Vocabulary
) -> Meaning:
    said = word(heading)
    if layout == SOURCES:
        return Meaning(
            next(
                (
                    role
                    for role, words in headings.SOURCE_FIELDS.items()
                    if said in words
                ),
                SKIP,
            )
        )
    if layout in (LONG, SKILLS) and (
        role := _about_the_rows_skill(said, block, vocabulary)
    ):
        return Meaning(role)
    if layout == SKILLS:
        return Meaning(SKIP)
    label, numbers = vocabulary.label(heading), any(map(is_number, cells))
    ours = said in vocabulary.flags or said in headings.NOTE_WORDS
    recognised = label.role != SKILL or (
        vocabulary.game.named(Skill, heading) and (numbers or not ours)
    )
    if recognised and said not in headings.RESERVED:
        return label
    if flag := vocabulary.flags.get(said):
        return Meaning(
            flag
            if said not in FITS or not cells or any(map(FITS[said], cells))
            else SKIP
        )
    if (
        said in headings.NOTE_WORDS
        or said.startswith("unnamed:")
        or (cells and not numbers)
    ):
        return Meaning(SKIP)
    # Without a skill to go with it, a "Level" is the character's, which this ruleset does not keep.
    return Meaning(SKIP) if said in ("level", "lvl") else label


def _about_the_rows_skill(said: str, block: Block, vocabulary: Vocabulary) -> str:
    rules = vocabulary.rules
    if said in headings.SKILL_WORDS:
        return SKILL_NAME
    if said in headings.LEVEL_WORDS:
        levels = [
            each
            for each in map(word, block.header.cells)
            if each in headings.LEVEL_WORDS
        ]
        if said == (rules.words.level if rules.words.level in levels else levels[0]):
            return LEVEL
    if said in headings.GOVERNS_WORDS:
        return GOVERNS if rules.usual_attribute else SKIP
    return (
        "retired"
        if said == "retired"
        else vocabulary.pool.get(said) or vocabulary.of_skill.get(said, "")
    )
