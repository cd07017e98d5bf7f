"""Which records each record needs."""

from collections.abc import Iterator

from rules.state.records import (
    Booking,
    Character,
    Counter,
    Pending,
    Plan,
    Pool,
    Project,
    Record,
    SecondChance,
    Skill,
    Source,
    Task,
)

# A record type and an id.
Address = tuple[str, str]
Belonging = Pool | Plan | Booking | Project | Pending | SecondChance


def references(record: Record) -> Iterator[Address]:
    """Yield the record type and id of each record that this one needs."""
    if isinstance(record, Belonging):
        yield Character.record_type, record.character
    if isinstance(record, Pool | Plan | Source):
        yield Skill.record_type, record.skill
    for record_type, id in _optional(record):
        if id:
            yield record_type, id


def _optional(record: Record) -> Iterator[Address]:
    if isinstance(record, Character | Source | Project):
        yield Counter.record_type, record.fee_counter
    if isinstance(record, Plan | Booking):
        for task in record.tasks:
            yield from _in_a_task(task)
    if isinstance(record, Pending | Project):
        for id in record.skills:
            yield Skill.record_type, id
    match record:
        case Character():
            for id in record.counters:
                yield Counter.record_type, id
        case Plan():
            yield from _in_a_task(record.task)
            yield Character.record_type, record.then_teacher
            yield Source.record_type, record.then_source
        case Project():
            yield Counter.record_type, record.reward.counter
        case SecondChance():
            yield Skill.record_type, record.skill
        case Pending():
            opponent = record.hidden.get("opponent", {})
            yield Character.record_type, opponent.get("character", "")
            yield Skill.record_type, opponent.get("skill", "")


def _in_a_task(task: Task) -> Iterator[Address]:
    yield Skill.record_type, task.skill
    yield Character.record_type, task.teacher
    yield Source.record_type, task.source
    yield Project.record_type, task.project
