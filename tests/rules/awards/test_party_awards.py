"""One award for the whole party, and awards that each player places."""

import pytest

from rules.awards.party import open_to_placing
from rules.basics.refusals import Forbidden
from rules.state.records import OWED, PLACING
from tests.rules.tabletop import Tabletop, words


def party(ruleset="pools", **sheet):
    table = Tabletop(ruleset)
    for name in ("Ann", "Bo"):
        table.add(name, skills={"Law": 2, "Swim": 3}, **sheet)
    table.add("Spy", npc=True, skills={"Ciphers": 4})
    return table


def waiting(table, name):
    (only,) = (each for each in table.game.pending.values() if each.character == table.character(name).id)
    return only


def test_xp_in_one_skill_goes_to_everybody_in_the_party():
    table = party()
    table.do("award_party", what="xp", skill="Law", amount=3, reason="The trial")
    assert [table.progress(name, "Law") for name in ("Ann", "Bo", "Spy")] == [(3, 0), (3, 0), (0, 0)]


def test_a_characters_own_number_can_go_to_only_some():
    table = party("chimera")
    table.do("award_party", characters=["Bo"], what="points", amount=2)
    assert [table.character(name)["points"] for name in ("Ann", "Bo")] == [0, 2]


def test_a_mark_for_everybody_passes_over_those_who_have_it():
    table = party("kore")
    table.do("award", character="Ann", skill="Law", what="marked", reason="Why")
    assert "Already marked" in words(table.do("award_party", what="marked", skill="Law"))
    assert table.pool("Bo", "Law")["marked"]


def test_each_player_places_their_own_xp():
    table = party()
    table.do("award_party", what="xp", amount=4)
    ann, pending = table.player("Ann"), waiting(table, "Ann").id
    assert isinstance(table.refuses("own", "place", pending=waiting(table, "Bo").id, by=ann), Forbidden)
    table.refuses("That is 5", "place", pending=pending, skills=["Law"] * 5, by=ann)
    hidden, unknown = (
        table.refuses("not on", "place", pending=pending, skills=[name] * 4, by=ann).message.replace(name, "")
        for name in ("Ciphers", "Nonsense")
    )
    assert hidden == unknown
    table.do("pass_time")
    table.do("place", pending=pending, skills=["Law", "Swim", "law", "Law"], by=ann)
    assert [table.progress("Ann", skill) for skill in ("Law", "Swim")] == [(3, 0), (3, 1)]


def test_placing_too_few_is_asked_about():
    table = party("kore")
    table.do("award_party", what="marked", amount=2)
    fields = {"pending": waiting(table, "Ann").id, "skills": ["Law"]}
    (remedy,) = table.refuses("leaves 1 mark", "place", **fields).remedies
    assert "Gives up 1 mark" in words(table.do("place", **fields, **remedy.values))


def test_marks_can_go_on_the_sheets_skills_and_standard_ones_that_can_take_one():
    table = party("marks", marked={"Law": True})
    table.do("award_party", what="marked")
    names = [skill.name for skill in open_to_placing(table.game, waiting(table, "Ann"))]
    assert (names[0], "Spot Hidden" in names) == ("Swim", True)
    assert not {"Law", "Credit Rating", "Ciphers"} & set(names)
    table.refuses("cannot be improved", "place", pending=waiting(table, "Ann").id, skills=["Credit Rating"])


def test_a_scenario_ends_with_awards_whose_dice_a_correction_keeps():
    table = party("kore", counters={"gold": 0})
    awards = [{"counter": "gold", "amount": "1d6", "dice": [2, 5]}, {"counter": "Glory", "amount": "2d6"}]
    ended = table.do("end_scenario", awards=awards)
    assert [table.counters(name)["gold"] for name in ("Ann", "Bo")] == [2, 5]
    assert table.correct(ended, {}).differences == []
    refusal = table.refuses("a number", "end_scenario", awards=[awards[0], {"what": "marked", "amount": "1d6"}])
    assert list(refusal.errors) == ["awards:1:amount"]


def test_the_scenarios_rolls_wait_for_marks_to_be_placed_or_called_off():
    table = party("marks", marked={"Law": True})
    award = {"what": "marked", "characters": ["Ann"]}
    table.refuses(
        "place first", "end_scenario", awards=[award], dice=[{"character": "Ann", "skill": "Law", "faces": [9]}]
    )
    table.do("end_scenario", awards=[award])
    assert [bool(table.pool(name, "Law")["marked"]) for name in ("Ann", "Bo")] == [True, False]
    assert waiting(table, "Ann").kind == PLACING
    table.do("dismiss", pending=waiting(table, "Ann").id)
    assert waiting(table, "Ann").kind == OWED


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({}, "Say what"),
        ({"what": "xp", "counter": "gold"}, "not both"),
        ({"what": "fame"}, "no “fame”"),
        ({"what": "xp", "amount": -1}, "from 1 to 50"),
        ({"what": "xp", "characters": []}, "nobody"),
        ({"what": "xp", "characters": ["Ann", "ann"]}, "once"),
        ({"what": "xp", "characters": ["Spy"]}, "NPC"),
    ],
)
def test_an_award_that_cannot_be_given_says_why(fields, why):
    party().refuses(why, "award_party", **fields)
