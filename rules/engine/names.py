"""Actions are asked for by name, and names change. So a stored action keeps the id behind each name that it uses."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Annotated

from pydantic import PlainSerializer, SerializationInfo

from rules.basics.fields import Name
from rules.basics.wording import key
from rules.state.game import Game
from rules.state.records import Character, Skill, Source

# By table and then by id, the name that an action knew each character, skill and source by.
Legend = dict[str, dict[str, str]]
# Given a table and a name, returns the name to write in its place.
Rename = Callable[[str, str], str]
# By table and `key` of its name, the id to give a record that an action makes.
Ids = dict[tuple[str, str], str]

# Two letters swapped in five are this alike.
ALIKE = 0.8


def renamed(record_type: str, name: str, info: SerializationInfo) -> str:
    rename: Rename | None = info.context
    return rename(record_type, name) if rename else name


def _naming(record_type: str) -> PlainSerializer:
    """Marks a field, so that `write_action` can find every name in an action."""

    def write(name: str, info: SerializationInfo) -> str:
        return renamed(record_type, name, info)

    return PlainSerializer(write, return_type=str)


CharacterName = Annotated[Name, _naming(Character.record_type)]
SkillName = Annotated[Name, _naming(Skill.record_type)]
SourceName = Annotated[Name, _naming(Source.record_type)]


def add_to_legend(legend: Legend, game: Game, names: Iterable[tuple[str, str]]) -> None:
    for record_type, name in names:
        if record := game.named_in(record_type, name):
            legend.setdefault(record_type, {}).setdefault(record.id, record.name)


def ids_in(legend: Legend) -> Ids:
    return {
        (record_type, key(name)): id
        for record_type, names in legend.items()
        for id, name in names.items()
    }


def as_in(game: Game, ids: Ids) -> Rename:
    """Gives each name as its record has it in this game. One that has no record there stays as it is."""

    def rename(record_type: str, name: str) -> str:
        record = game.record(record_type, ids.get((record_type, key(name)), ""))
        if isinstance(record, Character | Skill | Source) and key(record.name) != key(
            name
        ):
            return record.name
        return name

    return rename


def misspelt(name: str, known: Iterable[str]) -> str | None:
    """The known name that this one looks like a typo of. A typo is seldom in the first letter: Riding is not Hiding."""
    by_key = {key(each): each for each in known if key(each)[:1] == key(name)[:1]}
    for close in get_close_matches(key(name), by_key, 1, ALIKE):
        return by_key[close]
    return None
