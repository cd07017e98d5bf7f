"""What must be true of plans, bookings, projects and fees, from play or from a file."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from rules.basics import limits
from rules.basics.fields import Count, CounterValue, Id, Model, Name, Notes, Whole, Word
from rules.basics.wording import key
from rules.state.game import Game
from rules.state.records import Booking, Character, Plan, Project, Record, Source, Task
from rules.state.sheet_rules import AnySheetRules


class StoredTask(Model):
    skill: Id = ""
    teacher: Id = ""
    source: Id = ""
    until: Count | None = None
    project: Id = ""


class StoredReward(Model):
    amount: CounterValue = 0
    what: Word = ""
    skill: Id = ""
    counter: Id = ""


class StoredSource(Model):
    name: Name
    skill: Id
    min_level: Count
    max_level: Count
    obscurity: Whole
    readers: Count | None
    notes: Notes


class StoredWeeks(Model):
    weeks: Annotated[
        list[Annotated[int, Field(ge=1, le=limits.LAST_WEEK)]],
        Field(min_length=1, max_length=limits.WEEKS_AHEAD),
    ]


def downtime_problems(rules: AnySheetRules, record: Record) -> Iterator[str]:
    """Yield what is wrong with the record's own fields."""
    if isinstance(record, Character | Source | Project):
        in_range = 0 <= record.fee <= limits.COUNTER_VALUE
        if not in_range or bool(record.fee) != bool(record.fee_counter):
            yield "a fee is a positive amount of one counter."
    match record:
        case Plan():
            if not 0 <= record.turn < record.turns <= limits.PEOPLE_TAKING_TURNS:
                yield "its turns cannot be read."
            if record.waiting and not _is_a_task(rules, record.waiting):
                yield "what is done while waiting cannot be read."
        case Booking():
            if not _is_a_booking(rules, record):
                yield "its scheduled weeks cannot be read."
        case Project():
            if not _is_a_project(rules, record):
                yield "the project cannot be read."


def _fits(model: type[Model], values: Any) -> bool:
    try:
        model.model_validate(values, strict=True)
    except ValueError:
        return False
    return True


def _is_a_task(rules: AnySheetRules, stored: Any) -> bool:
    if not _fits(StoredTask, stored):
        return False
    task = Task(**stored)
    if task.project:
        return task == Task(project=task.project)
    return bool(rules.has_teachers and task.skill and (task.teacher or task.source))


def _is_a_booking(rules: AnySheetRules, booking: Booking) -> bool:
    if not _fits(StoredWeeks, {"weeks": booking.weeks}):
        return False
    if booking.weeks != sorted(set(booking.weeks)) or (booking.away and booking.work):
        return False
    if not all(_is_a_task(rules, stored) for stored in booking.work):
        return False
    subjects = {task.skill or task.project for task in booking.tasks}
    return len(subjects) == len(booking.work)


def _is_a_project(rules: AnySheetRules, project: Project) -> bool:
    most = limits.COUNTER_VALUE
    if not (0 <= project.progress <= most and 1 <= project.needed <= most):
        return False
    if not 1 <= project.per_week <= most or not _fits(StoredReward, project.award):
        return False
    source = project.source
    if source and not _fits(StoredSource, source):
        return False
    if source and source["min_level"] > source["max_level"]:
        return False
    if not project.weekly_check:
        return not project.skill
    try:
        check = rules.Check.model_validate(project.weekly_check | {"character": "x"})
    except ValueError:
        return False
    return not unfit_for_a_project(rules, check)


def unfit_for_a_project(rules: AnySheetRules, check: Any) -> str:
    """Return the first field that a check has, and that a project's cannot have."""
    declared = getattr(rules, "declared", ())
    for field in ("secret", "opponent", *check.after_the_dice, *declared):
        if getattr(check, field, None):
            return field
    return ""


def schedule_problems(game: Game, record: Record) -> Iterator[str]:
    """Yield what is wrong between such a record and the rest of the game."""
    if isinstance(record, Project):
        for project in game.projects_of(record.character):
            if project is not record and key(project.name) == key(record.name):
                yield "two of their projects have one name."
    if not isinstance(record, Plan | Booking):
        return
    for task in record.tasks:
        if task.project and game.projects[task.project].character != record.character:
            yield "it names somebody else’s project."
        hidden = task.source and not game.sources[task.source].known
        if hidden and not game.characters[record.character].npc:
            yield "a player character’s sources cannot be hidden."
    if isinstance(record, Booking):
        for other in game.bookings_of(record.character):
            if other is not record and not set(other.weeks).isdisjoint(record.weeks):
                yield "one week is scheduled twice."
