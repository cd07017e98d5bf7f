"""A table for each of the three roll-under games, with a full sheet or two."""

from rules.systems.marks.presets import PRESETS
from tests.factories import Group


def cthulhu(skills=6):
    group = Group("marks", preset="d100")
    group.do("add_counter", name="Doom", hidden=True)
    names = sorted(skill.name for skill in PRESETS["d100"].skills)[:skills]
    characteristics = dict(zip(PRESETS["d100"].attributes, (45, 60, 55, 71, 50, 80, 65, 85), strict=True))
    counters = {"Sanity": 65, "Luck": 50, "Hit points": 11, "Magic points": 13}
    scores = {name: 23 + index for index, name in enumerate(names)}
    group.add("Harvey", attributes=characteristics, counters=counters | {"Doom": 3}, skills=scores)
    group.add("Ida", attributes=characteristics, counters=counters, skills={"Spot Hidden": 57})
    return group


def basic_roleplaying():
    group = Group("marks", preset="d100_int")
    group.add("Orlan", attributes={"STR": 13, "INT": 15, "DEX": 11}, counters={"Hit points": 12}, skills={"Spot": 45})
    return group


def dragonbane():
    group = Group("marks", preset="d20")
    attributes = dict(zip(PRESETS["d20"].attributes, (16, 14, 11, 8, 12, 9), strict=True))
    for name in ("Krisanna", "Makander"):
        counters = {"Hit points": 14, "Willpower points": 12}
        group.add(name, attributes=attributes, counters=counters, skills={"Swords": 14, "Evade": 10})
    return group


def counters_of(group, name):
    return {counter.name: value for counter, value in group.game.counters_of(group.character(name))}
