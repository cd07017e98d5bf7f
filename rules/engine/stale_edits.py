"""What an edit form starts from, so that a stale form never overwrites newer values."""

from collections.abc import Mapping
from typing import Any

from rules.basics.refusals import Stale
from rules.calendars.choosing import OWN, OwnCalendar
from rules.engine.actions import Edit
from rules.state.game import Game
from rules.state.records import (
    Character,
    Counter,
    Project,
    Skill,
    Source,
    Tallied,
    Tally,
)


def as_typed(value: object) -> str:
    """Return a value as a form holds it. Names go one to a line, dice side by side."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, list):
        return str(value)
    if value and isinstance(value[0], str):
        return "\n".join(map(str, value))
    return " ".join(map(str, value))


def _in_a_form(values: Mapping[str, Any]) -> dict[str, str]:
    return {field: as_typed(value) for field, value in values.items()}


def tally_values(tallies: tuple[Tally, ...], record: Tallied) -> dict[str, int | bool]:
    values: dict[str, int | bool] = {}
    for tally in tallies:
        if tally.tick:
            values[tally.name] = bool(record[tally.name])
        else:
            values[tally.name] = record[tally.name]
    return values


def character_values(game: Game, character: Character) -> dict[str, str]:
    values: dict[str, Any] = {
        "name": character.name,
        "npc": character.npc,
        "known": character.known,
        "status": character.status,
        "students": character.students,
        "notes": character.notes,
    }
    values |= _fee_values(game, character)
    values |= tally_values(game.rules.character_tallies, character)
    for name, value in character.attributes.items():
        values[f"attributes:{name}"] = value
    for counter, value in game.counters_of(character):
        values[f"counters:{counter.name}"] = value
    for pool in game.sheet(character.id).values():
        skill = game.skills[pool.skill].name
        values[f"skills:{skill}"] = pool.level
        for name, value in tally_values(game.rules.pool_tallies, pool).items():
            values[f"{name}:{skill}"] = value
    return _in_a_form(values)


def skill_values(game: Game, skill: Skill) -> dict[str, str]:
    own = {"name": skill.name, "attribute": skill.attribute, "retired": skill.retired}
    return _in_a_form(own | tally_values(game.rules.skill_tallies, skill))


def counter_values(counter: Counter) -> dict[str, str]:
    fields = ("name", "low", "high", "rollable", "hidden")
    return _in_a_form({field: getattr(counter, field) for field in fields})


def source_values(game: Game, source: Source) -> dict[str, str]:
    values = {
        "name": source.name,
        "min_level": source.min_level,
        "max_level": source.max_level,
        "obscurity": source.obscurity,
        "readers": source.readers,
        "known": source.known,
        "retired": source.retired,
        "notes": source.notes,
        "skill": game.skills[source.skill].name,
    }
    return _in_a_form(values | _fee_values(game, source))


def project_values(game: Game, project: Project) -> dict[str, str]:
    fields = ("name", "needed", "progress", "per_week", "standing")
    values = {field: getattr(project, field) for field in fields}
    return _in_a_form(values | _fee_values(game, project))


def _fee_values(game: Game, record: Character | Source | Project) -> dict[str, Any]:
    if not record.fee:
        return {}
    counter = game.counters[record.fee_counter]
    return {"fee:counter": counter.name, "fee:amount": record.fee}


def option_values(game: Game) -> dict[str, str]:
    options = game.rules.options
    values = dict(options) | {"start_day": options.written_start}
    del values["earlier_turns"]
    own = dict.fromkeys(OwnCalendar.model_fields, "")
    if isinstance(options.calendar, OwnCalendar):
        values["calendar"] = OWN
        own = options.calendar.as_typed()
    for name, typed in own.items():
        values[f"calendar:{name}"] = typed
    return _in_a_form({f"options:{name}": value for name, value in values.items()})


def refuse_if_stale(edit: Edit, current: Mapping[str, str]) -> None:
    for field, was in edit.was.items():
        now = current.get(field, "")
        if now != was:
            what = f"This changed to “{now[:80]}” while you were editing."
            column, _, row = field.partition(":")
            if row and column not in ("options", "fee"):
                what = f"{row}: {what}"
            raise Stale(f"{what} Save again to replace that.", field)
