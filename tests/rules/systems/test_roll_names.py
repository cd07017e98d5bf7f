"""What a table calls a roll of an attribute: Strength, Idea, or Basic Roleplaying's Luck."""

import pytest

from rules.systems.marks.presets import PRESETS
from tests.rules.tabletop import Tabletop, outcome


@pytest.mark.parametrize(
    ("preset", "name", "attribute", "chance"),
    [
        ("d100", "strength", "STR", 12),
        ("d100", "Idea", "INT", 12),
        ("d100", "Know", "EDU", 12),
        ("d100_int", "Luck", "POW", 60),
        ("d100_int", "Effort", "STR", 60),
        ("d20", "Willpower", "WIL", 12),
    ],
)
def test_it_rolls_the_attribute_and_makes_no_skill(preset, name, attribute, chance):
    table = Tabletop("marks", preset=preset)
    table.add("Ola", attributes={attribute: 12})
    assert [outcome(table.check("Ola", name, die)) for die in (chance, chance + 1)] == ["success", "failure"]
    assert not table.game.skills
    table.add("Bo")
    table.refuses(f"Bo has no {attribute}", "check", character="Bo", skill=name)


@pytest.mark.parametrize("preset", PRESETS.values())
def test_every_attribute_has_such_a_name(preset):
    assert set(preset.roll_names.values()) == set(preset.attributes)


def test_a_skill_or_a_counter_of_the_campaigns_own_keeps_the_name():
    table = Tabletop("marks", preset="d100_int")
    table.do("add_counter", name="Luck", rollable=True)
    table.do("add_skill", name="Stamina")
    table.add("Ola", attributes={"POW": 18, "CON": 18}, counters={"Luck": 20})
    assert [outcome(table.check("Ola", name, 50)) for name in ("Luck", "Stamina")] == ["failure", "failure"]
