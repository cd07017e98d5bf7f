"""The preset for a d100 with INT: its bands, characteristics and opposed rolls."""

import pytest

from tests.rules.systems.test_cthulhu import told
from tests.rules.tabletop import Tabletop, outcome, words


def adventurer(score, skill="Lore", **options):
    table = Tabletop("marks", preset="d100_int", **options)
    table.add("Ola", attributes={"INT": 13, "DEX": 11}, skills={skill: score})
    return table


@pytest.mark.parametrize(
    ("score", "difficulty", "bands"),
    [
        (60, "regular", {3: "critical", 4: "special", 12: "special", 13: "regular", 60: "regular", 61: "failure"}),
        (60, "regular", {97: "failure", 98: "fumble"}),
        (61, "regular", {4: "critical", 5: "special", 13: "special", 14: "regular", 98: "failure", 99: "fumble"}),
        (20, "regular", {1: "critical", 2: "special", 95: "failure", 96: "fumble"}),
        (21, "regular", {2: "critical", 96: "failure", 97: "fumble"}),
        (98, "regular", {95: "regular", 96: "failure", 99: "failure", 100: "fumble"}),
        (150, "regular", {8: "critical", 30: "special", 96: "failure", 100: "fumble"}),
        (45, "hard", {2: "critical", 5: "special", 23: "regular", 24: "failure", 97: "fumble"}),
        (30, "easy", {3: "critical", 12: "special", 60: "regular", 61: "failure"}),
        (0, "regular", {1: "failure", 95: "failure", 96: "fumble"}),
    ],
)
def test_each_band_at_its_edges(score, difficulty, bands):
    table = adventurer(score)
    assert {die: told(table.check("Ola", "Lore", die, difficulty=difficulty)) for die in bands} == bands


def test_the_bands_can_round_to_the_nearest():
    table = adventurer(62, band_rounding="nearest")
    assert [told(table.check("Ola", "Lore", die)) for die in (3, 4, 12, 13)] == [
        "critical",
        "special",
        "special",
        "regular",
    ]


@pytest.mark.parametrize(("skill", "result"), [("Ride", "success"), ("Pilot", "failure")])
def test_01_to_05_succeeds_if_the_base_is_5_or_more(skill, result):
    table = adventurer(5, skill)
    assert [outcome(table.check("Ola", skill, die, modifier=-20)) for die in (5, 6)] == [result, "failure"]


def test_a_characteristic_rolls_at_five_times_its_value():
    table = adventurer(50)
    assert [outcome(table.check("Ola", "INT", die)) for die in (65, 66)] == ["success", "failure"]
    assert "needing 33 or under (difficult: half of INT × 5)" in words(table.check("Ola", "INT", 9, difficulty="hard"))


@pytest.mark.parametrize(
    ("ours", "theirs", "result"),
    [(24, 40, "failure"), (47, 30, "success"), (12, 60, "success"), (40, 40, "tie"), (61, 90, "failure")],
)
def test_an_opposed_roll_goes_to_the_better_grade_then_the_higher_roll(ours, theirs, result):
    assert outcome(adventurer(60).check("Ola", "Lore", ours, opponent={"score": 70, "die": theirs})) == result


@pytest.mark.parametrize(("skill", "base"), [("Climb", 40), ("Dodge", 22), ("Language (Own)", 65), ("Art (Song)", 5)])
def test_a_standard_skill_joins_with_its_base(skill, base):
    assert f"needing {base} or under" in words(adventurer(50).check("Ola", skill, 90))


def test_there_are_no_extra_dice_pushes_or_luck():
    table = adventurer(50)
    table.refuses("no bonus die or penalty die", "check", character="Ola", skill="Lore", extra_dice=1)
    table.refuses("no second chance", "push", action=table.check("Ola", "Lore", 60).id)


def test_research_goes_past_75():
    table = adventurer(75, hours_per_week=80)
    table.do("add_source", name="Primer", skill="Lore")
    table.plan("Ola", "Lore", source="Primer")
    table.week("Ola", "Lore", study=[90, 6])
    assert table.pool("Ola", "Lore").level == 79
