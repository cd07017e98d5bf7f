import json

import pytest

from rules.basics.refusals import Refusal
from rules.state.records import Character, Skill
from tests.files.hands import imported, look, new_game, party


def actor(*skills, layout="system", kind="character", attribs=None, **scores):
    items = [{"name": name, "type": "skill", layout: fields} for name, fields in skills]
    characteristics = {name: {"value": scores.get(name)} for name in ("str", "dex", "int", "edu")}
    items.append({"name": "Cane", "type": "weapon", layout: {}})
    system = {"characteristics": characteristics, "attribs": attribs}
    return json.dumps({"name": "Iris Vane", "type": kind, layout: system, "items": items})


def sheet(content):
    return party(imported(content, new_game("marks")))["Iris Vane"]


@pytest.mark.parametrize("layout", ["data", "system"])
@pytest.mark.parametrize(
    ("fields", "score"),
    [
        ({"base": "5", "value": None}, 5),
        ({"base": 5, "value": "62"}, 62),
        ({"base": 5, "value": 0}, 0),
        ({"base": 5, "value": -1, "adjustments": None, "flags": None}, 5),
        ({"base": 20, "adjustments": {"personal": "10", "occupation": 30, "experience": None}}, 60),
        ({"base": "20", "adjustments": {"base": 20, "personal": 10, "experiencePackage": 5}}, 35),
        ({"base": "1/2 @DEX", "adjustments": {"personal": 3}}, 30),
        ({"base": "1/2*@DEX"}, 27),
        ({"base": "@dex/2 + 1"}, 28),
        ({"base": "@DEX*2"}, 110),
    ],
)
def test_a_score_is_worked_out_in_every_layout(layout, fields, score):
    assert sheet(actor(("Tumble", fields), layout=layout, dex="55")) == {"DEX": 55, "Tumble": score}


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"base": "@EDU"}, "its base is “@EDU”, and EDU is empty"),
        ({"base": "@EDU", "adjustments": {"base": 0, "personal": 9}}, "EDU is empty"),
        ({"base": "1d6"}, "its base is “1d6”"),
        ({"base": "__import__('os').getpid()"}, "its base is “__import__"),
        ({"base": "@DEX/0"}, "its base is"),
        ({"base": 5, "value": "lots"}, "its value is “lots”"),
        ({"base": 5, "adjustments": {"personal": 2.5}}, "an adjustment is “2.5”"),
        ({}, "it has no value and no base"),
    ],
)
def test_what_cannot_be_worked_out_is_listed_and_never_guessed(fields, why):
    content = actor(("Tumble", fields), dex=50)
    assert sheet(content) == {"DEX": 50}
    skipped = look(content, new_game("marks")).skipped[-1]
    assert "Tumble cannot be worked out" in skipped
    assert why in skipped


def test_specialities_marks_and_skills_that_never_improve_come_across():
    content = actor(
        ("Sabre", {"base": 20, "specialization": "Duelling", "flags": {"developement": True}}),
        ("Craft (Bells)", {"base": 5, "specialization": "Craft"}),
        ("Any", {"base": 1, "specialization": "Pilot"}),
        ("Standing", {"base": 0, "properties": {"noxpgain": True}}),
    )
    game = imported(content, new_game("marks"))
    assert party(game)["Iris Vane"] == {"Duelling (Sabre)": (20, {"marked": 1}), "Craft (Bells)": 5, "Standing": 0}
    assert game.named(Skill, "Standing")["never_marked"]
    again = look(content, game)
    assert not again.digest
    assert "Pilot (Any) is a placeholder" in again.skipped[-1]


@pytest.mark.parametrize("layout", ["data", "system"])
def test_luck_sanity_and_hit_and_magic_points_become_counters(layout):
    attribs = {
        "lck": {"value": "45"},
        "san": {"value": 0, "max": 99},
        "hp": {"value": 9, "max": 12},
        "mp": {"value": 8},
    }
    game = imported(actor(layout=layout, attribs=attribs), new_game("marks"))
    counters = {each.name: value for each, value in game.counters_of(game.named(Character, "Iris Vane"))}
    assert counters == {"Sanity": 0, "Luck": 45, "Hit points": 9, "Magic points": 8}
    assert game.counter("Luck").rollable


def test_a_counter_that_is_missing_or_out_of_bounds_is_listed():
    seen = look(actor(attribs={"lck": {"value": None}, "san": 5, "hp": {"value": -2}, "mp": {}}), new_game("marks"))
    assert seen.added == [("Iris Vane", "an empty sheet")]
    assert "Hit points is -2, which is outside its bounds" in seen.skipped[0]
    assert seen.skipped[1].endswith("EDU, Sanity, Luck.")


@pytest.mark.parametrize(
    ("name", "fields", "base"),
    [
        ("Tumble", {"base": "15"}, 15),
        ("Listen", {"base": 30}, 30),
        ("Tumble", {"base": "10 + @DEX/2"}, 50),
        ("Dodge", {"base": "@DEX"}, 80),
        # These two hold Iris's own number.
        ("Dodge", {"base": "27"}, 40),
        ("Language (Welsh)", {"base": 65, "properties": {"keepbasevalue": True}}, 1),
        ("Tumble", {"base": "@DEX + @INT"}, 0),
        ("Tumble", {"base": "@DEX/3"}, 0),
        ("Tumble", {"base": "99*@DEX"}, 0),
        ("Tumble", {"base": 5000}, 0),
        ("Tumble", {"base": None}, 0),
    ],
)
def test_a_new_skill_brings_its_base_chance_for_everybody_else(name, fields, base):
    game = imported(actor((name, fields | {"value": 70}), dex=55), new_game("marks"))
    assert game.rules.base_level(Character("a", "Al", attributes={"DEX": 80}), game.named(Skill, name)) == base


def test_an_actor_changes_nothing_about_a_skill_that_the_campaign_has():
    game = imported(actor(("Sabre", {"base": 20, "properties": {"push": False}})), new_game("marks"))
    imported(actor(("Sabre", {"base": 35, "properties": {"noxpgain": True}})), game)
    assert game.named(Skill, "Sabre").tallies == {"base": 20, "never_pushed": 1}


def test_a_keepers_creature_is_a_hidden_npc():
    assert not imported(actor(kind="creature"), new_game("marks")).named(Character, "Iris Vane").known


@pytest.mark.parametrize(
    ("content", "game", "why"),
    [
        (actor(), new_game("kore"), "does not roll a d100"),
        (actor(), new_game("marks", preset="d20"), "does not roll a d100"),
        (actor(), new_game("marks", preset="d100_int"), "on another scale: it rolls them at 5 times their value"),
        ('{"name": "Elf", "system": {"abilities": {}}}', new_game("marks"), "not a Call of Cthulhu 7e actor"),
        (actor()[:-9], new_game("marks"), "cannot be read"),
    ],
)
def test_the_wrong_file_or_the_wrong_campaign_is_refused(content, game, why):
    with pytest.raises(Refusal, match=why):
        look(content, game)
