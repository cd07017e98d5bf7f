"""The sheets and a blank template as tables, headed in the words that the importer reads."""

from collections.abc import Iterator

from campaign.access import CampaignView
from campaign.exports.spreadsheets import Cell, Worksheet, yes_or_no
from campaign.importer.sheets.headings import (
    ATTRIBUTE,
    SKILL,
    Meaning,
    Vocabulary,
    titled,
    word,
)
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game, by_name
from rules.state.records import Character, Tallied, Tally

GRADES = ["Min level", "Max level", "Obscurity"]


def _labels(tallies: tuple[Tally, ...]) -> list[str]:
    return [titled(tally.label) for tally in tallies]


def _values(tallies: tuple[Tally, ...], record: Tallied) -> list[Cell]:
    return [
        yes_or_no(record[tally.name]) if tally.tick else record[tally.name]
        for tally in tallies
    ]


def sheets(view: CampaignView) -> list[Worksheet]:
    game = view.game
    characters = [
        each for each in by_name(game.characters.values()) if each.id in view.readable
    ]
    tables = [
        _characters(game, characters, gm=view.gm),
        _levels(game, characters),
        _skills(game),
    ]
    return [*tables, _sources(game, gm=view.gm)] if game.sources else tables


def _characters(game: Game, characters: list[Character], *, gm: bool) -> Worksheet:
    rules, attributes = game.rules, game.attributes()
    headings = [
        "Character",
        "NPC",
        "Known",
        "Status",
        "Students",
        *_labels(rules.character_tallies),
    ]
    # A campaign that imports this may not have the attribute yet, and would take it for a skill.
    headings += [
        name if name in rules.attributes else f"{name} ({ATTRIBUTE})"
        for name in attributes
    ]
    rows: Iterator[list[Cell]] = (
        [
            *(
                each.name,
                yes_or_no(each.npc),
                yes_or_no(each.known),
                each.status,
                each.students,
            ),
            *_values(rules.character_tallies, each),
            *map(each.attributes.get, attributes),
            *[each.notes] * gm,
        ]
        for each in characters
    )
    return Worksheet("Characters", headings + ["GM notes"] * gm, rows)


def _levels(game: Game, characters: list[Character]) -> Worksheet:
    rules = game.rules
    # A campaign with none of these skills reads their names the most eagerly, so that is the one to be clear for.
    bare = game.with_only(game.characters.values())
    vocabulary = Vocabulary(bare, [skill.name for skill in game.skills.values()])
    governing = {word(name) for name in game.attributes()}
    labels = {
        id: skill.name
        if vocabulary.label(skill.name) == Meaning(SKILL, skill.name)
        and not any(
            word(skill.name).endswith((f"({name})", name)) for name in governing
        )
        else f"{skill.name} ({SKILL})"
        for id, skill in game.skills.items()
    }
    headings = [
        "Character",
        titled(rules.words.skill),
        titled(rules.words.level),
        *_labels(rules.pool_tallies),
    ]
    rows: Iterator[list[Cell]] = (
        [
            character.name,
            labels[skill.id],
            pool.level,
            *_values(rules.pool_tallies, pool),
        ]
        for character in characters
        for skill in by_name(game.skills[id] for id in game.sheet(character.id))
        for pool in [game.pool(character.id, skill.id)]
    )
    return Worksheet("Sheets", headings, rows)


def _skills(game: Game) -> Worksheet:
    rules = game.rules
    governed = bool(rules.usual_attribute)
    headings = [
        titled(rules.words.skill),
        *["Governed by"] * governed,
        "Retired",
        *_labels(rules.skill_tallies),
    ]
    rows: Iterator[list[Cell]] = (
        [
            each.name,
            *[each.attribute] * governed,
            yes_or_no(each.retired),
            *_values(rules.skill_tallies, each),
        ]
        for each in by_name(game.skills.values())
    )
    return Worksheet(titled(rules.words.skills), headings, rows)


def _sources(game: Game, *, gm: bool) -> Worksheet:
    graded = game.rules.graded_sources or any(
        each.max_level or each.obscurity for each in game.sources.values()
    )
    headings = [
        "Source",
        "Subject",
        *GRADES * graded,
        "Readers",
        "Known",
        "Retired",
        *["GM notes"] * gm,
    ]
    rows: Iterator[list[Cell]] = (
        [
            *(each.name, game.skills[each.skill].name),
            *(each.min_level, each.max_level, each.obscurity) * graded,
            *(each.readers, yes_or_no(each.known), yes_or_no(each.retired)),
            *[each.notes] * gm,
        ]
        for each in by_name(game.sources.values())
    )
    return Worksheet("Sources", headings, rows)


def template(game: Game) -> list[Worksheet]:
    """Headings, and one row under each to show how they are filled in."""
    rules = ruleset_of(game)
    sample = min(rules.largest_die, 100) // 3 if rules.pool_tallies else 2
    tallies = rules.pool_tallies_in_use
    progress = [f"Climb {label}" for label in _labels(tallies)]
    climb = f"Climb ({rules.attributes[0]})" if rules.usual_attribute else "Climb"
    own = rules.starting_tallies({})
    headings = [
        "Character",
        *_labels(rules.character_tallies),
        *rules.attributes,
        climb,
        *progress,
        "History",
    ]
    example: list[Cell] = [
        "Example Hero",
        *(own.get(tally.name, 0) for tally in rules.character_tallies),
        *(1 if rules.usual_attribute else sample for _ in rules.attributes),
        sample,
        *("yes" if tally.tick else 1 for tally in tallies),
        1,
    ]
    tables = [Worksheet("Characters", headings, [example])]
    if rules.has_teachers:
        teaching = [rules.teaching_skill] if rules.teaching_skill else []
        teacher: list[Cell] = [
            "Example Teacher",
            "yes",
            2 * sample + 1,
            *[sample] * len(teaching),
        ]
        tables.append(
            Worksheet("Teachers", ["Teacher", "Known", "History", *teaching], [teacher])
        )
    if rules.has_sources:
        book: list[Cell] = [
            "Example Book",
            "History",
            *[1, 4, 15] * rules.graded_sources,
            "yes",
        ]
        tables.append(
            Worksheet(
                "Sources",
                ["Source", "Subject", *GRADES * rules.graded_sources, "Known"],
                [book],
            )
        )
    return tables
