"""Luck, Sanity, gold and the game's characteristics, as people put them in spreadsheets."""

import pytest

from rules.state.records import Character, Counter
from tests.files.hands import imported, look, new_game


def sheet(game, name="Al"):
    """The character's counters, attributes and skills."""
    character = game.named(Character, name)
    skills = {game.skills[id].name: pool.level for id, pool in game.sheet(character.id).items()}
    return {each.name: value for each, value in game.counters_of(character)}, character.attributes, skills


@pytest.mark.parametrize(
    "content",
    [
        "Name,POW,Luck,SAN,HP,Listen\nAl,60,50,55,11,40",
        "Investigator,Power,luck:,Current Sanity,Hit Points,Listen\nAl,60,50%,55,11,40",
        "Skill,Al\nPOW,60\nLCK,50\nSanity,55\nHP (current),11\nListen,40",
        ",Al\nPOW,60\nLuck,50\nSan,55\nhp,11\nListen,40",
        "Name,Skill,Score,Base chance\nAl,POW,60,1\n,Luck,50,1\n,SAN,55,\n,HP,11,\n,Listen,40,20",
    ],
)
def test_the_games_counters_and_characteristics_are_recognised_in_every_layout(content):
    game = imported(content, new_game("marks"))
    assert sheet(game) == ({"Sanity": 55, "Luck": 50, "Hit points": 11}, {"POW": 60}, {"Listen": 40})
    assert [skill.name for skill in game.skills.values()] == ["Listen"]


def test_each_game_knows_its_own_counters_and_no_others():
    content = "Name,WP,PP,Luck\nAl,12,13,14"
    assert sheet(imported(content, new_game("marks", preset="d20")))[0] == {"Willpower points": 12}
    assert sheet(imported(content, new_game("marks", preset="d100_int")))[0] == {"Power points": 13}
    assert sheet(imported(content, new_game("pools"))) == ({}, {}, {"WP": 12, "PP": 13, "Luck": 14})


def test_a_maximum_or_a_mark_beside_a_counter_is_listed_as_skipped_and_makes_no_skill():
    content = "Name,Listen,Marked,HP,Max HP,Luck,Marked\nAl,40,no,9,11,50,yes"
    assert sheet(imported(content, new_game("marks"))) == ({"Luck": 50, "Hit points": 9}, {}, {"Listen": 40})
    skipped = look(content, new_game("marks")).skipped
    assert skipped == ["Column E, “Max HP”.", "G2 (Al, Marked): Luck is not a skill."]


def test_any_column_can_be_made_a_counter_and_the_campaign_then_knows_it():
    choices = {"heading:gold": "counter", "table:0:wide:2": "hidden counter"}
    content = "Name,Gold,Taint,Law\nAl,12000,3,2"
    seen = look(content, **choices)
    assert seen.summary == "1 new character, 2 new counters and 1 new skill"
    assert ("Taint", "hidden counter") in seen.added
    game = imported(content, **choices)
    assert game.named(Counter, "Taint").hidden
    assert sheet(imported("Name,GP,taint\nAl,5,4", game)) == ({"Gold": 5, "Taint": 4}, {}, {"Law": 2})


def test_a_renamed_counter_is_found_by_the_games_name_for_it():
    game = imported("Name,Luck\nAl,50", new_game("marks"))
    game.put(Counter(game.counter("Luck").id, "Fortune"))
    assert sheet(imported("Name,Luck\nAl,45", game))[0] == {"Fortune": 45}


def test_a_campaigns_own_skill_comes_before_the_games_counter_and_the_gm_can_still_choose_a_skill():
    game = imported("Name,Luck\nAl,50", new_game("marks"), **{"heading:luck": "skill"})
    assert sheet(imported("Name,Luck\nAl,45", game)) == ({}, {}, {"Luck": 45})


def test_a_list_of_counters_holds_for_the_whole_file_and_an_empty_cell_changes_nothing():
    content = "Name,Taint,Luck,Counter\nAl,3,120,2\n\nCounter,Min,Max,Secret,Colour\nTaint,0,,yes,red\nLuck,,none,,"
    game = imported(content, new_game("marks"))
    assert sheet(game) == ({"Luck": 120, "Taint": 3}, {}, {"Counter": 2})
    bounds = [(each.name, each.low, each.high, each.rollable, each.hidden) for each in game.counters.values()]
    assert bounds == [("Taint", 0, None, False, True), ("Luck", 0, None, True, False)]
    assert look(content, game).skipped == ["The column at E4, “Colour”."]
    assert look("Counter,Max\nTaint,9", game).changed == [("", "Taint: highest: not given → 9.")]


@pytest.mark.parametrize(
    "content",
    [
        "Name,Taint （hidden counter）\nAl,3",
        "Name,Taint\nAl,3\n\nHidden,Lowest,Counter\nyes,0,Taint",
        "Counter,Hidden,Lowest\nTaint,yes,0\nTotal,,0\n\nName,Taint\nAl,3",
    ],
)
def test_a_hidden_counter_stays_hidden_however_the_file_is_typed_or_ordered(content):
    game = imported(content)
    assert sheet(game) == ({"Taint": 3}, {}, {})
    assert [each.hidden for each in game.counters.values()] == [True]


@pytest.mark.parametrize(
    ("content", "preset", "problem"),
    [
        ("Name,SAN\nAl,120", "d100", "B2 (Al, SAN): Sanity cannot be over 99."),
        ("Name;HP\nAl;1,200", "d100", "B2 (Al, HP): “1,200” is not a whole number. Write thousands with nothing"),
        ("Name,HP\nAl,9/11", "d100", "B2 (Al, HP): “9/11” is not a whole number."),
        ("Name,SAN,Sanity\nAl,50,40", "d100", "C2 (Al, Sanity): This is given twice, and differently in B2."),
        ("Counter,Lowest,Highest\nGold,5,1", "d100", "C2 (Gold, Highest): The highest cannot be below the lowest, 5."),
        ("Counter,Hidden\nGold,maybe", "d100", "B2 (Gold, Hidden): “maybe” is not “yes” or “no”."),
        ("Counter,Lowest\n,5", "d100", "A2: this needs a name."),
        ("Name,Conditions\nAl,Dazed and Sleepy", "d20", "B2 (Al, Conditions): A condition is Exhausted"),
    ],
)
def test_a_bad_cell_is_named(content, preset, problem):
    [said] = look(content, new_game("marks", preset=preset)).problems
    assert said.startswith(problem)
