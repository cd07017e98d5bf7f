"""What must be true of a game's records, whether from play, a file or the database.

Each function named `…_problems` yields what is wrong. Only the first is reported.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from rules.basics import limits
from rules.basics.fields import Name, Notes
from rules.basics.refusals import Refusal
from rules.basics.wording import key, number
from rules.state.downtime_invariants import downtime_problems, schedule_problems
from rules.state.game import Game, NamedRecord
from rules.state.pending import COMMON_FACTS, HeldFacts, RequestFacts, Setup
from rules.state.records import (
    HELD,
    REQUEST,
    Calendar,
    Change,
    Character,
    ChosenOptions,
    Counter,
    Pending,
    Plan,
    Pool,
    Project,
    Record,
    SecondChance,
    Skill,
    Source,
    Tallied,
    Tally,
)
from rules.state.references import Belonging, references
from rules.state.sheet_rules import AnySheetRules

ID = re.compile(r"[0-9A-Za-z]{1,16}")
NAME = TypeAdapter[str](Name)
NOTES = TypeAdapter[str](Notes)


def refuse_outgrown(game: Game, changes: Sequence[Change]) -> None:
    """Refuse changes that leave a number or a list too large to be typed in again."""
    for _, _, before, after in changes:
        if isinstance(after, Pool | Character | Calendar):
            problem = next(_number_problems(game, after), "")
            if problem:
                raise Refusal(f"{_name_of(game, after)}: {problem}")
        if before is None and isinstance(after, Pool):
            _refuse_long_sheet(game, after.character)
            _refuse_too_many_pools(game, "skill")
        if before is None and isinstance(after, Pending):
            _refuse_too_many_questions(game)


def refuse_unsound(game: Game) -> None:
    """Check the whole of a game that was not made by playing it."""
    for records, limit, what in (
        (game.characters, limits.CHARACTERS, "characters in one campaign"),
        (game.skills, limits.SKILLS, "skills in one campaign"),
        (game.sources, limits.SOURCES, "sources in one campaign"),
        (game.counters, limits.COUNTERS, "counters in one campaign"),
        (game.projects, limits.PROJECTS, "projects in one campaign"),
    ):
        limits.keep_within(len(records), limit, what)
    _refuse_too_many_pools(game)
    _refuse_too_many_questions(game)
    # Links are followed only once every record's own fields can be trusted.
    for record in game.records():
        if problem := record_problem(game, record):
            raise Refusal(f"{_name_of(game, record)}: {problem}")
    for record in game.records():
        if problem := next(_link_problems(game, record), ""):
            raise Refusal(f"{_name_of(game, record)}: {problem}")
    for id in game.characters:
        _refuse_long_sheet(game, id)


def record_problem(game: Game, record: Record) -> str:
    """Return what is wrong with a record's own fields. The game only supplies rules."""
    problems = chain(
        _text_problems(record),
        _number_problems(game, record),
        _content_problems(game, record),
        downtime_problems(game.rules, record),
    )
    return next(problems, "")


def _refuse_long_sheet(game: Game, id: str) -> None:
    what = f"{game.rules.words.skills} on {game.characters[id].name}’s sheet"
    limits.keep_within(len(game.sheet(id)), limits.SKILLS_ON_A_SHEET, what, "skill")


def _refuse_too_many_pools(game: Game, field: str = "") -> None:
    what = "skills across all the sheets"
    limits.keep_within(len(game.pools), limits.LISTED_SKILLS, what, field)


def _refuse_too_many_questions(game: Game) -> None:
    what = "open questions and held results"
    limits.keep_within(len(game.pending), limits.OPEN_QUESTIONS, what)


def _name_of(game: Game, record: Record) -> str:
    """Return what a message calls a record, leaving out any name that is unsound."""
    if isinstance(record, Calendar):
        return "The calendar"
    if isinstance(record, ChosenOptions):
        return "The options"
    parts: list[Any] = [record]
    if isinstance(record, Belonging):
        skill = game.skills.get(getattr(record, "skill", ""))
        parts = [game.characters.get(record.character), skill]
    names = [part.name for part in parts if part and _reads_back(NAME, part.name)]
    return ", ".join(names) or f"One of the {record.record_type}"


def _reads_back(reader: TypeAdapter[str], text: str) -> bool:
    """Return whether this text would be accepted, unchanged, if it were typed."""
    try:
        return reader.validate_python(text) == text
    except ValidationError:
        return False


def _text_problems(record: Record) -> Iterator[str]:
    for name in _names_in(record):
        if not _reads_back(NAME, name):
            yield f"a name is one line of 1 to {limits.NAME_LENGTH} characters."
    if isinstance(record, Character | Source) and not _reads_back(NOTES, record.notes):
        yield f"notes are plain text of up to {limits.NOTES_LENGTH:,} characters."
    ids = [record.id]
    if isinstance(record, Pool | Plan):
        ids = record.id.split(":")
    for id in ids:
        if not ID.fullmatch(id):
            yield "an id is 1 to 16 letters and digits."


def _names_in(record: Record) -> Iterator[str]:
    if isinstance(record, Character):
        yield from record.attributes
        yield from record.conditions
    if isinstance(record, SecondChance):
        yield record.subject
    if isinstance(record, Skill) and record.attribute:
        yield record.attribute
    if isinstance(record, NamedRecord | Project):
        yield record.name


def _number_problems(game: Game, record: Record) -> Iterator[str]:
    rules = game.rules
    most = limits.NUMBER
    largest = limits.COUNTER_VALUE
    match record:
        case Calendar():
            yield from _within("the week", record.week, 1, limits.LAST_WEEK)
            yield from _within("the scenario", record.scenario, 1, limits.LAST_SCENARIO)
        case Pending():
            yield from _within("the week", record.week, 1, limits.LAST_WEEK)
        case Character():
            yield from _tally_problems(game, rules.character_tallies, record)
            count = len(record.attributes)
            room = limits.ATTRIBUTES_ON_A_SHEET
            yield from _within("the number of attributes", count, 0, room)
            for name, value in record.attributes.items():
                yield from _within(name, value, -most, most)
            yield from _within("places for students", record.students or 0, 0, most)
            yield from _within(
                "the number of conditions", len(record.conditions), 0, room
            )
            for value in record.counters.values():
                yield from _within("a counter", value, -largest, largest)
        case Counter():
            low = -largest if record.low is None else record.low
            high = largest if record.high is None else record.high
            yield from _within("the lowest value", low, -largest, largest)
            yield from _within("the highest value", high, low, largest)
        case SecondChance():
            yield from _within("the cost", record.cost, 0, most)
            yield from _within("the number", record.number, 1, largest)
        case Skill():
            yield from _tally_problems(game, rules.skill_tallies, record)
        case Pool():
            label = f"the {rules.words.level}"
            yield from _within(label, record.level, rules.levels[0], rules.levels[-1])
            yield from _tally_problems(game, rules.pool_tallies, record)
            if problem := rules.pool_problem(record):
                _field, why = problem
                yield why
        case Source():
            lowest = record.min_level
            yield from _within("the lowest level", lowest, 0, most)
            yield from _within("the highest level", record.max_level, lowest, most)
            yield from _within("the obscurity", record.obscurity, -most, most)
            yield from _within("places for readers", record.readers or 0, 0, most)
        case Plan():
            yield from _within("the goal", record.until or 0, 0, most)


def _within(label: str, value: int, low: int, high: int) -> Iterator[str]:
    """Yield a problem if the value is out of range."""
    if not low <= value <= high:
        allowed = f"It runs from {number(low)} to {high:,}."
        yield f"{label} cannot be {number(value)}. {allowed}"


def _tally_problems(
    game: Game, declared: tuple[Tally, ...], record: Tallied
) -> Iterator[str]:
    values = record.tallies
    if isinstance(record, Pool) and record.xp:
        values = values | {"xp": record.xp}
    for name, value in values.items():
        tally = _tally_named(declared, name)
        # One that has a field of its own must not be among the other tallies too.
        misplaced = name in record.own_fields and name in record.tallies
        if tally and not misplaced:
            highest = 1 if tally.tick else tally.high
            yield from _within(tally.label, value, tally.low, highest)
        elif name in game.rules.bookkeeping:
            yield from _within(name, value, 0, limits.LAST_WEEK)
        else:
            yield f"{game.rules.title} keeps no such tally as {name[:30]!r}."


def _tally_named(tallies: tuple[Tally, ...], name: str) -> Tally | None:
    for tally in tallies:
        if tally.name == name:
            return tally
    return None


def _content_problems(game: Game, record: Record) -> Iterator[str]:
    rules = game.rules
    match record:
        case Character():
            if not (record.npc or record.known):
                yield "a player character cannot be hidden."
        case Plan():
            if not (rules.has_teachers and (record.teacher or record.source)):
                yield "a plan needs a teacher or a source."
        case ChosenOptions():
            if not _options_are_readable(rules, record):
                yield f"{rules.title} cannot read the options."
        case Pending():
            if not _question_is_readable(rules, record):
                yield f"{rules.title} cannot read the open question."
        case SecondChance():
            if not _second_chance_is_readable(rules, record):
                yield f"{rules.title} cannot read the second chance."


def _second_chance_is_readable(rules: AnySheetRules, chance: SecondChance) -> bool:
    texts = (chance.no_push, chance.no_sale, chance.counter)
    ids = (chance.rolled_in, chance.told_in)
    try:
        _check_setup(rules, Setup.model_validate(chance.setup, strict=True))
    except ValueError:
        return False
    plain = all(_reads_back(NOTES, text) for text in texts)
    return plain and all(_reads_back(NAME, id) for id in ids)


def _check_setup(rules: AnySheetRules, setup: Setup) -> None:
    rules.Check.model_validate(setup.check | {"character": "x", "skill": "x"})
    for side in (setup.side, setup.rival):
        if side and abs(side.extra_dice) > 2 * limits.EXTRA_DICE:
            raise ValueError


def _options_are_readable(rules: AnySheetRules, options: ChosenOptions) -> bool:
    try:
        rules.Options.model_validate(options.values)
    except (KeyError, ValueError):
        return False
    return True


def _question_is_readable(rules: AnySheetRules, pending: Pending) -> bool:
    shapes = {**COMMON_FACTS, **rules.question_facts}
    try:
        shape = shapes[pending.kind]
        as_json = to_json(pending.facts | pending.hidden)
        facts = shape.model_validate_json(as_json, strict=True, context=rules)
        if isinstance(facts, RequestFacts):
            rules.Check.model_validate(facts.check)
        if isinstance(facts, HeldFacts) and facts.setup:
            _check_setup(rules, facts.setup)
    except (KeyError, ValueError):
        return False
    if pending.kind in (HELD, REQUEST) and not (pending.skill or pending.subject):
        return False
    has_hidden_keys = shape.hidden_keys <= pending.hidden.keys()
    has_open_keys = shape.open_keys <= pending.facts.keys()
    return has_hidden_keys and has_open_keys


def _link_problems(game: Game, record: Record) -> Iterator[str]:
    if isinstance(record, NamedRecord):
        found = game.named_in(record.record_type, record.name)
        if found is not record:
            yield f"the name “{key(record.name)}” is used twice."
    for record_type, id in references(record):
        if game.record(record_type, id) is None:
            yield "it refers to something that is not in the campaign."
            return
    yield from schedule_problems(game, record)
    if isinstance(record, Plan) and not game.characters[record.character].npc:
        for id in (record.source, record.then_source):
            if id and not game.sources[id].known:
                yield "a player character’s sources cannot be hidden."
