"""The names in an action, and the ids behind them.

Actions are asked for by name, and names change. So a stored action keeps the id behind
each name that it uses.
"""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Annotated

from pydantic import PlainSerializer, SerializationInfo

from rules.basics.fields import Name
from rules.basics.wording import key
from rules.state.game import Game, NamedRecord
from rules.state.records import Character, Counter, Project, Skill, Source

# By record type and then id: what an action called each thing that it named.
Legend = dict[str, dict[str, str]]
# Given a record type and a name, returns the name to write in its place.
Rename = Callable[[str, str], str]
# By record type and `key` of its name, the id to give a record that an action makes.
Ids = dict[tuple[str, str], str]

# Whatever an action can name.
Pinnable = NamedRecord | Project

# Two letters swapped in five are this alike.
ALIKE = 0.8


def renamed(record_type: str, name: str, info: SerializationInfo) -> str:
    rename: Rename | None = info.context
    if rename is None:
        return name
    return rename(record_type, name)


def _naming(record_type: str) -> PlainSerializer:
    """Return the annotation by which `write_action` finds each name in an action."""

    def write(name: str, info: SerializationInfo) -> str:
        return renamed(record_type, name, info)

    return PlainSerializer(write, return_type=str)


CharacterName = Annotated[Name, _naming(Character.record_type)]
SkillName = Annotated[Name, _naming(Skill.record_type)]
CounterName = Annotated[Name, _naming(Counter.record_type)]
SourceName = Annotated[Name, _naming(Source.record_type)]
ProjectName = Annotated[Name, _naming(Project.record_type)]


def add_to_legend(legend: Legend, game: Game, names: Iterable[tuple[str, str]]) -> None:
    projects = []
    for record_type, name in names:
        if record_type == Project.record_type:
            projects.append(name)
        for meant in _could_mean(record_type):
            if record := game.named_in(meant, name):
                legend.setdefault(meant, {}).setdefault(record.id, record.name)
    for name in projects:
        _add_a_project(legend, game, name)


def _add_a_project(legend: Legend, game: Game, name: str) -> None:
    """Two characters can have projects of one name. Those go by the name alone."""
    found = []
    for character in legend.get(Character.record_type, ()):
        for project in game.projects_of(character):
            if key(project.name) == key(name):
                found.append(project)
    if len(found) == 1:
        names = legend.setdefault(Project.record_type, {})
        names.setdefault(found[0].id, found[0].name)


def _could_mean(record_type: str) -> tuple[str, ...]:
    """A counter is rolled by giving its name in place of a skill's."""
    if record_type == Skill.record_type:
        return Skill.record_type, Counter.record_type
    return (record_type,)


def ids_in(legend: Legend) -> Ids:
    ids = {}
    for record_type, names in legend.items():
        for id, name in names.items():
            ids[record_type, key(name)] = id
    return ids


def as_in(game: Game, ids: Ids) -> Rename:
    """Return a function that gives each name as its record has it in this game.

    A name that has no record there stays as it is.
    """

    def rename(record_type: str, name: str) -> str:
        for meant in _could_mean(record_type):
            record = game.record(meant, ids.get((meant, key(name)), ""))
            if isinstance(record, Pinnable) and key(record.name) != key(name):
                return record.name
        return name

    return rename


def misspelt(name: str, known: Iterable[str]) -> str | None:
    """Return the known name that this one looks like a typo of, if any."""
    typed = key(name)
    by_key = {}
    for candidate in known:
        # A typo is seldom in the first letter: Riding is not Hiding.
        if key(candidate)[:1] == typed[:1]:
            by_key[key(candidate)] = candidate
    closest = get_close_matches(typed, by_key, n=1, cutoff=ALIKE)
    if not closest:
        return None
    return by_key[closest[0]]
