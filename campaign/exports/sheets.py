"""The sheets and a blank template as worksheets, with the importer's own headings."""

from collections.abc import Iterator

from campaign.access import CampaignView
from campaign.exports.spreadsheets import Cell, Worksheet, yes_or_no
from campaign.importer.sheets.headings import (
    ATTRIBUTE,
    COUNTER,
    SKILL,
    Meaning,
    Vocabulary,
    titled,
    word,
)
from rules.engine.ruleset import AnyRuleset, ruleset_of
from rules.state.game import Game, by_name
from rules.state.records import Character, Counter, Skill, Source, Tallied, Tally

GRADES = ["Min level", "Max level", "Obscurity"]
# The importer takes an empty cell to change nothing, and this to clear it.
NONE = "none"


def _labels(tallies: tuple[Tally, ...]) -> list[str]:
    return [titled(tally.label) for tally in tallies]


def _values(tallies: tuple[Tally, ...], record: Tallied) -> list[Cell]:
    cells: list[Cell] = []
    for tally in tallies:
        if tally.tick:
            cells.append(yes_or_no(record[tally.name]))
        else:
            cells.append(record[tally.name])
    return cells


def _fee(game: Game, means: Character | Source, *, gm: bool) -> Cell:
    """A player cannot tell no fee from a hidden one, so their file clears none."""
    if means.fee:
        return f"{means.fee} {game.counters[means.fee_counter].name}"
    return NONE if gm else None


def sheets(view: CampaignView) -> list[Worksheet]:
    """Returns the worksheets of all that this person may read."""
    game = view.game
    everyone = by_name(game.characters.values())
    characters = [character for character in everyone if character.id in view.readable]
    worksheets = [
        _characters(game, characters, gm=view.gm),
        _levels(game, characters),
        _skills(game),
    ]
    if game.counters:
        worksheets.append(_counters(game, gm=view.gm))
    if game.sources:
        worksheets.append(_sources(game, gm=view.gm))
    return worksheets


def _characters(game: Game, characters: list[Character], *, gm: bool) -> Worksheet:
    rules = game.rules
    attributes = game.attributes()
    headings = ["Character", "NPC", "Known", "Status", "Students"]
    headings += _labels(rules.character_tallies)
    for name in attributes:
        if name in rules.attributes:
            headings.append(name)
        else:
            # A campaign that lacks this attribute would take the bare name for a skill.
            headings.append(f"{name} ({ATTRIBUTE})")
    counters = [counter for counter in game.counters_on_offer() if counter.id]
    headings += [f"{counter.name} ({COUNTER})" for counter in counters]
    # A condition outlasts a change to rules that have none.
    with_conditions = rules.conditions or any(each.conditions for each in characters)
    if with_conditions:
        headings.append("Conditions")
    with_fees = any(character.fee for character in characters)
    if with_fees:
        headings.append("Fee")
    if gm:
        headings.append("GM notes")

    def row_of(character: Character) -> list[Cell]:
        row: list[Cell] = [
            character.name,
            yes_or_no(character.npc),
            yes_or_no(character.known),
            character.status,
            character.students,
        ]
        row += _values(rules.character_tallies, character)
        row += map(character.attributes.get, attributes)
        row += [character.counters.get(counter.id) for counter in counters]
        if with_conditions:
            row.append(", ".join(character.conditions) or NONE)
        if with_fees:
            row.append(_fee(game, character, gm=gm))
        if gm:
            row.append(character.notes)
        return row

    return Worksheet("Characters", headings, map(row_of, characters))


def _levels(game: Game, characters: list[Character]) -> Worksheet:
    rules = game.rules
    labels = _skill_labels(game)
    headings = ["Character", titled(rules.words.skill), titled(rules.words.level)]
    headings += _labels(rules.pool_tallies)

    def rows() -> Iterator[list[Cell]]:
        for character in characters:
            sheet = game.sheet(character.id)
            for skill in by_name(game.skills[id] for id in sheet):
                pool = sheet[skill.id]
                tallies = _values(rules.pool_tallies, pool)
                yield [character.name, labels[skill.id], pool.level, *tallies]

    return Worksheet("Sheets", headings, rows())


def _skill_labels(game: Game) -> dict[str, str]:
    """Returns each skill's name by id, marked as a skill where it could be misread."""
    # A campaign that has none of these skills is the likeliest to misread their names.
    bare = game.with_only([*game.characters.values(), *game.counters.values()])
    vocabulary = Vocabulary(bare, [skill.name for skill in game.skills.values()])
    endings: list[str] = []
    for attribute in game.attributes():
        endings += [word(attribute), f"({word(attribute)})"]
    labels = {}
    for id, skill in game.skills.items():
        reads_as_itself = vocabulary.label(skill.name) == Meaning(SKILL, skill.name)
        ends_in_an_attribute = word(skill.name).endswith(tuple(endings))
        if reads_as_itself and not ends_in_an_attribute:
            labels[id] = skill.name
        else:
            labels[id] = f"{skill.name} ({SKILL})"
    return labels


def _skills(game: Game) -> Worksheet:
    rules = game.rules
    headings = [titled(rules.words.skill)]
    if rules.attributes_govern:
        headings.append("Governed by")
    headings += ["Retired", *_labels(rules.skill_tallies)]

    def row_of(skill: Skill) -> list[Cell]:
        row: list[Cell] = [skill.name]
        if rules.attributes_govern:
            row.append(skill.attribute)
        return [*row, yes_or_no(skill.retired), *_values(rules.skill_tallies, skill)]

    skills = by_name(game.skills.values())
    return Worksheet(titled(rules.words.skills), headings, map(row_of, skills))


def _counters(game: Game, *, gm: bool) -> Worksheet:
    headings = ["Counter", "Lowest", "Highest", "Rollable"]
    if gm:
        headings.append("Hidden")

    def row_of(counter: Counter) -> list[Cell]:
        row: list[Cell] = [counter.name]
        for bound in (counter.low, counter.high):
            row.append(NONE if bound is None else bound)
        row.append(yes_or_no(counter.rollable))
        if gm:
            row.append(yes_or_no(counter.hidden))
        return row

    counters = by_name(game.counters.values())
    return Worksheet("Counters", headings, map(row_of, counters))


def _sources(game: Game, *, gm: bool) -> Worksheet:
    sources = by_name(game.sources.values())
    any_has_grades = any(source.max_level or source.obscurity for source in sources)
    graded = game.rules.graded_sources or any_has_grades
    headings = ["Source", "Subject"]
    if graded:
        headings += GRADES
    headings += ["Readers", "Known", "Retired"]
    with_fees = any(source.fee for source in sources)
    if with_fees:
        headings.append("Fee")
    if gm:
        headings.append("GM notes")

    def row_of(source: Source) -> list[Cell]:
        row: list[Cell] = [source.name, game.skills[source.skill].name]
        if graded:
            row += [source.min_level, source.max_level, source.obscurity]
        row += [source.readers, yes_or_no(source.known), yes_or_no(source.retired)]
        if with_fees:
            row.append(_fee(game, source, gm=gm))
        if gm:
            row.append(source.notes)
        return row

    return Worksheet("Sources", headings, map(row_of, sources))


def template(game: Game) -> list[Worksheet]:
    """Returns headings, with one row under each to show how they are filled in."""
    rules = ruleset_of(game)
    level = 2
    if rules.pool_tallies:
        level = min(rules.largest_die, 100) // 3
    worksheets = [_example_character(rules, level)]
    if rules.has_teachers:
        worksheets.append(_example_teacher(rules, level))
    if rules.has_sources:
        worksheets.append(_example_source(rules))
    return worksheets


def _example(name: str, columns: list[tuple[str, Cell]]) -> Worksheet:
    """Returns a worksheet of one row, given each heading with the cell under it."""
    headings, cells = zip(*columns, strict=True)
    return Worksheet(name, list(headings), [list(cells)])


def _example_character(rules: AnyRuleset, level: int) -> Worksheet:
    columns: list[tuple[str, Cell]] = [("Character", "Example Hero")]
    starting = rules.starting_tallies({})
    for tally in rules.character_tallies:
        columns.append((titled(tally.label), starting.get(tally.name, 0)))
    if rules.usual_attribute:
        score = 1
        climb = f"Climb ({rules.attributes[0]})"
    else:
        score = level
        climb = "Climb"
    for attribute in rules.attributes:
        columns.append((attribute, score))
    for counter in rules.counters:
        columns.append((counter.name, level))
    columns.append((climb, level))
    for tally in rules.pool_tallies_in_use:
        columns.append((f"Climb {titled(tally.label)}", "yes" if tally.tick else 1))
    columns.append(("History", 1))
    return _example("Characters", columns)


def _example_teacher(rules: AnyRuleset, level: int) -> Worksheet:
    columns: list[tuple[str, Cell]] = [
        ("Teacher", "Example Teacher"),
        ("Known", "yes"),
        ("History", 2 * level + 1),
    ]
    if rules.teaching_skill:
        columns.append((rules.teaching_skill, level))
    return _example("Teachers", columns)


def _example_source(rules: AnyRuleset) -> Worksheet:
    columns: list[tuple[str, Cell]] = [("Source", "Example Book")]
    columns.append(("Subject", "History"))
    if rules.graded_sources:
        columns += zip(GRADES, (1, 4, 15), strict=True)
    columns.append(("Known", "yes"))
    return _example("Sources", columns)
