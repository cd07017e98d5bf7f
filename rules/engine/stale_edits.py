"""What an edit form starts from, so that a stale form never overwrites something newer."""

from collections.abc import Mapping
from typing import Any

from rules.basics.refusals import Stale
from rules.engine.actions import Edit
from rules.state.game import Game
from rules.state.records import Character, Skill, Source, Tallied, Tally


def as_typed(value: object) -> str:
    """Names go one to a line, and dice side by side."""
    if isinstance(value, list):
        return ("\n" if value and isinstance(value[0], str) else " ").join(
            map(str, value)
        )
    return (
        ""
        if value is None
        else str(value).lower()
        if isinstance(value, bool)
        else str(value)
    )


def _in_a_form(values: Mapping[str, Any]) -> dict[str, str]:
    return {field: as_typed(value) for field, value in values.items()}


def tally_values(tallies: tuple[Tally, ...], record: Tallied) -> dict[str, int | bool]:
    return {
        tally.name: bool(record[tally.name]) if tally.tick else record[tally.name]
        for tally in tallies
    }


def character_values(game: Game, character: Character) -> dict[str, str]:
    values = {
        field: getattr(character, field)
        for field in ("name", "npc", "known", "status", "students", "notes")
    }
    values |= tally_values(game.rules.character_tallies, character)
    values |= {
        f"attributes:{name}": value for name, value in character.attributes.items()
    }
    for pool in game.sheet(character.id).values():
        skill = game.skills[pool.skill].name
        values[f"skills:{skill}"] = pool.level
        values |= {
            f"{name}:{skill}": value
            for name, value in tally_values(game.rules.pool_tallies, pool).items()
        }
    return _in_a_form(values)


def skill_values(game: Game, skill: Skill) -> dict[str, str]:
    own = {"name": skill.name, "attribute": skill.attribute, "retired": skill.retired}
    return _in_a_form(own | tally_values(game.rules.skill_tallies, skill))


def source_values(game: Game, source: Source) -> dict[str, str]:
    fields = (
        "name",
        "min_level",
        "max_level",
        "obscurity",
        "readers",
        "known",
        "retired",
        "notes",
    )
    return _in_a_form(
        {field: getattr(source, field) for field in fields}
        | {"skill": game.skills[source.skill].name}
    )


def option_values(game: Game) -> dict[str, str]:
    return _in_a_form({f"options:{name}": value for name, value in game.rules.options})


def refuse_if_stale(edit: Edit, current: Mapping[str, str]) -> None:
    for field, was in edit.was.items():
        if (now := current.get(field, "")) != was:
            raise Stale(
                f"This changed to “{now[:80]}” while you were editing. Save again to replace that.",
                field,
            )
