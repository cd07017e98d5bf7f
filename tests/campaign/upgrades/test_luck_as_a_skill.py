"""Version 0.1.0 had no counters and rolled no characteristics, so its tables made skills of Luck and POW.

The file is that version's own export. Ann has Luck 50 and Bo 35. A check made POW a skill, with a base of 60. The
scenario's end raised Ann's POW by 4 and Bo's Luck by 2, and a secret Luck roll of Ann's is still held.
"""

from pathlib import Path

import pytest

from rules.state.records import Skill
from tests.files.hands import bring_in, download

pytestmark = pytest.mark.django_db


@pytest.fixture
def table():
    return bring_in(Path(__file__).with_name("luck_as_a_skill-0.1.0.json").read_bytes())


def levels(table):
    return [table.pool(*pool).level for pool in (("Ann", "Luck"), ("Ann", "POW"), ("Bo", "Luck"))]


def checks(table):
    return list(table.campaign.actions.filter(kind="check", fate="standing").order_by("position"))


def test_it_opens_whole_and_they_go_on_as_skills(table):
    assert levels(table) == [50, 64, 37]
    assert not table.game.counters
    table.do("check", character="Ann", skill="POW", dice=[64])
    table.do("edit_character", character="Bo", skills={"Luck": 40}, reason="A rest")
    rolls = [{"character": "Ann", "skill": name, "faces": [95, 1]} for name in ("Luck", "POW")]
    table.do("end_scenario", dice=rolls)
    assert levels(table) == [51, 65, 40]
    table.assert_verified()


def test_a_correction_replays_them_as_skills_and_keeps_the_outcomes_that_were_told(table):
    added = table.campaign.actions.get(kind="add_character", request__name="Ann")
    table.do("correct", action=added.ref, replacement=added.request | {"skills": {"Luck": 55, "Listen": 40}})
    assert levels(table) == [55, 64, 37]
    assert (table.game.counters, table.character("Ann").attributes) == ({}, {"INT": 70})
    # Bo's 01 failed then, and would succeed today.
    assert checks(table)[3].entries.get(kind="check").outcome == "failure"
    table.assert_verified()


def test_they_convert_and_then_play_as_the_game_has_them(table):
    start = table.state()
    table.do("convert_skill", skill="Luck", to="counter")
    table.do("convert_skill", skill="POW", to="attribute")
    assert table.character("Ann").attributes == {"INT": 70, "POW": 64}
    assert table.game.named(Skill, "Luck").retired

    assert table.do("check", character="Ann", skill="POW", dice=[64]).outcome == "success"
    table.do("spend_luck", action=table.do("check", character="Bo", skill="Listen", dice=[30]).id)
    table.do("regrade", action=checks(table)[0].ref, outcome="success")
    luck = table.game.counter("Luck").id
    assert [table.character(name).counters[luck] for name in ("Ann", "Bo")] == [50, 32]
    assert table.character("Ann").attributes["POW"] == 64
    assert bring_in(download(table, "campaign.json")).state() == table.state()

    for _ in range(6):
        table.do("undo")
    assert table.state() == start
