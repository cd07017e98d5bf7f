"""What must be true of a game's records, whether they come from play, from a file or from the database."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from rules.basics import limits
from rules.basics.fields import Name, Notes
from rules.basics.refusals import Refusal
from rules.basics.wording import key, number
from rules.state.game import Game
from rules.state.pending import COMMON_FACTS, RequestFacts
from rules.state.records import (
    Calendar,
    Change,
    Character,
    ChosenOptions,
    Pending,
    Plan,
    Pool,
    Record,
    Skill,
    Source,
    Tallied,
    Tally,
)

ID = re.compile(r"[0-9A-Za-z]{1,16}")
NAME, NOTES = TypeAdapter[str](Name), TypeAdapter[str](Notes)


def refuse_outgrown(game: Game, changes: Sequence[Change]) -> None:
    """No action may leave more than could be typed in again, whichever rule it came by."""
    for _, _, before, after in changes:
        if isinstance(after, Pool | Character | Calendar) and (
            problem := next(_numbers(game, after), "")
        ):
            raise Refusal(f"{_called(game, after)}: {problem}")
        if isinstance(after, Pool) and before is None:
            _refuse_long_sheet(game, after.character)
            limits.keep_within(
                len(game.pools),
                limits.LISTED_SKILLS,
                "skills across all the sheets",
                "skill",
            )
        if isinstance(after, Pending) and before is None:
            limits.keep_within(
                len(game.pending),
                limits.OPEN_QUESTIONS,
                "open questions and held results",
            )


def refuse_unsound(game: Game) -> None:
    """For a whole game that was not made by playing it."""
    for records, limit, what in (
        (game.characters, limits.CHARACTERS, "characters in one campaign"),
        (game.skills, limits.SKILLS, "skills in one campaign"),
        (game.sources, limits.SOURCES, "sources in one campaign"),
        (game.pools, limits.LISTED_SKILLS, "skills across all the sheets"),
        (game.pending, limits.OPEN_QUESTIONS, "open questions and held results"),
    ):
        limits.keep_within(len(records), limit, what)
    for record in game.records():
        if problem := record_problem(game, record) or next(_links(game, record), ""):
            raise Refusal(f"{_called(game, record)}: {problem}")
    for id in game.characters:
        _refuse_long_sheet(game, id)


def record_problem(game: Game, record: Record) -> str:
    """What is wrong with a record's own fields. The game only supplies the rules."""
    for problems in (_text(record), _numbers(game, record), _contents(game, record)):
        if problem := next(problems, ""):
            return problem
    return ""


def _refuse_long_sheet(game: Game, id: str) -> None:
    what = f"{game.rules.words.skills} on {game.characters[id].name}’s sheet"
    limits.keep_within(len(game.sheet(id)), limits.SKILLS_ON_A_SHEET, what, "skill")


def _called(game: Game, record: Record) -> str:
    if isinstance(record, Calendar):
        return "The calendar"
    if isinstance(record, ChosenOptions):
        return "The options"
    parts: list[Any] = [record]
    if isinstance(record, Pool | Plan | Pending):
        parts = [game.characters.get(record.character), game.skills.get(record.skill)]
    names = ", ".join(
        part.name for part in parts if part and _reads_back(NAME, part.name)
    )
    return names or f"One of the {record.record_type}"


def _reads_back(reader: TypeAdapter[str], text: str) -> bool:
    try:
        return reader.validate_python(text) == text
    except ValidationError:
        return False


def _text(record: Record) -> Iterator[str]:
    names = list(record.attributes) if isinstance(record, Character) else []
    names += (
        [record.attribute] if isinstance(record, Skill) and record.attribute else []
    )
    names += [record.name] if isinstance(record, Character | Skill | Source) else []
    if not all(_reads_back(NAME, name) for name in names):
        yield f"a name is one line of 1 to {limits.NAME_LENGTH} characters."
    if isinstance(record, Character | Source) and not _reads_back(NOTES, record.notes):
        yield f"notes are plain text of up to {limits.NOTES_LENGTH:,} characters."
    ids = record.id.split(":") if isinstance(record, Pool | Plan) else [record.id]
    if not all(map(ID.fullmatch, ids)):
        yield "an id is 1 to 16 letters and digits."


def _numbers(game: Game, record: Record) -> Iterator[str]:
    rules = game.rules
    match record:
        case Calendar():
            yield from _within("the week", record.week, 1, limits.LAST_WEEK)
            yield from _within("the scenario", record.scenario, 1, limits.LAST_SCENARIO)
        case Pending():
            yield from _within("the week", record.week, 1, limits.LAST_WEEK)
        case Character():
            yield from _tallies(game, rules.character_tallies, record)
            yield from _within(
                "the number of attributes",
                len(record.attributes),
                0,
                limits.ATTRIBUTES_ON_A_SHEET,
            )
            for name, value in record.attributes.items():
                yield from _within(name, value, -limits.NUMBER, limits.NUMBER)
            yield from _within(
                "places for students", record.students or 0, 0, limits.NUMBER
            )
        case Skill():
            yield from _tallies(game, rules.skill_tallies, record)
        case Pool():
            yield from _within(
                f"the {rules.words.level}",
                record.level,
                rules.levels[0],
                rules.levels[-1],
            )
            yield from _tallies(game, rules.pool_tallies, record)
            if problem := rules.pool_problem(record):
                yield problem[1]
        case Source():
            yield from _within("the lowest level", record.min_level, 0, limits.NUMBER)
            yield from _within(
                "the highest level", record.max_level, record.min_level, limits.NUMBER
            )
            yield from _within(
                "the obscurity", record.obscurity, -limits.NUMBER, limits.NUMBER
            )
            yield from _within(
                "places for readers", record.readers or 0, 0, limits.NUMBER
            )
        case Plan():
            yield from _within("the goal", record.until or 0, 0, limits.NUMBER)


def _within(label: str, value: int, low: int, high: int) -> Iterator[str]:
    if not low <= value <= high:
        yield f"{label} cannot be {number(value)}. It runs from {number(low)} to {high:,}."


def _tallies(game: Game, declared: tuple[Tally, ...], record: Tallied) -> Iterator[str]:
    kept = record.tallies | (
        {"xp": record.xp} if isinstance(record, Pool) and record.xp else {}
    )
    for name, value in kept.items():
        tally = next((each for each in declared if each.name == name), None)
        if tally and not (name in record.own_fields and name in record.tallies):
            yield from _within(
                tally.label, value, tally.low, 1 if tally.tick else tally.high
            )
        elif name in game.rules.bookkeeping:
            yield from _within(name, value, 0, limits.LAST_WEEK)
        else:
            yield f"{game.rules.title} keeps no such tally as {name[:30]!r}."


def _contents(game: Game, record: Record) -> Iterator[str]:
    if isinstance(record, Character) and not (record.npc or record.known):
        yield "a player character cannot be hidden."
    if isinstance(record, Plan) and not (
        game.rules.has_teachers and (record.teacher or record.source)
    ):
        yield "a plan needs a teacher or a source."
    try:
        if isinstance(record, ChosenOptions):
            game.rules.Options.model_validate(record.values)
        elif isinstance(record, Pending):
            shape = {**COMMON_FACTS, **game.rules.question_facts}[record.kind]
            facts = shape.model_validate_json(
                to_json(record.facts | record.hidden), strict=True, context=game.rules
            )
            if isinstance(facts, RequestFacts):
                game.rules.Check.model_validate(facts.check)
            if (
                not shape.hidden_keys <= record.hidden.keys()
                or not shape.open_keys <= record.facts.keys()
            ):
                raise KeyError
    except (KeyError, ValueError):
        what = "options" if isinstance(record, ChosenOptions) else "open question"
        yield f"{game.rules.title} cannot read the {what}."


def references(record: Record) -> Iterator[tuple[str, str]]:
    """The table and id of each record that this one needs."""
    if isinstance(record, Pool | Plan | Pending):
        yield Character.record_type, record.character
    if isinstance(record, Pool | Plan | Source):
        yield Skill.record_type, record.skill
    if isinstance(record, Plan):
        yield from (
            (Character.record_type, id)
            for id in (record.teacher, record.then_teacher)
            if id
        )
        yield from (
            (Source.record_type, id) for id in (record.source, record.then_source) if id
        )
    if isinstance(record, Pending):
        yield from ((Skill.record_type, id) for id in record.skills)
        tables = {"character": Character.record_type, "skill": Skill.record_type}
        yield from (
            (tables[field], id)
            for field, id in record.hidden.get("opponent", {}).items()
        )


def _links(game: Game, record: Record) -> Iterator[str]:
    tables: dict[str, Any] = {
        Character.record_type: game.characters,
        Skill.record_type: game.skills,
        Source.record_type: game.sources,
    }
    kind: Any = type(record)
    if (
        isinstance(record, Character | Skill | Source)
        and game.named(kind, record.name) is not record
    ):
        yield f"the name “{key(record.name)}” is used twice."
    if not all(id in tables[record_type] for record_type, id in references(record)):
        yield "it refers to something that is not in the campaign."
    elif isinstance(record, Plan) and not game.characters[record.character].npc:
        sources = (game.sources[id] for id in (record.source, record.then_source) if id)
        if not all(each.known for each in sources):
            yield "a player character’s sources cannot be hidden."
