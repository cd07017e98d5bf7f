"""Renaming and correcting never move history or a seat to another character, skill or source."""

import pytest

from campaign.ledger import read
from rules.catalogue import write_action
from rules.state.records import Skill
from tests.factories import Group

pytestmark = pytest.mark.django_db


@pytest.fixture
def group():
    return Group(weekly_cap=9)


def as_rolled(group, told):
    return write_action(read.as_rolled(group.campaign, group.game, told.id))


def fix(group, told, **fields):
    group.do("correct", action=told.id, replacement=as_rolled(group, told) | fields)
    group.assert_verified()


def names(records):
    return sorted(each.name for each in records.values())


def roll(group, who, skill, **fields):
    return group.do("check", character=who, skill=skill, target=10, dice=[6, 6], **fields)


def test_a_later_import_follows_a_corrected_name(group):
    book = {"name": "Primr", "skill": "Law", "min_level": 1, "obscurity": 12}
    added, shelved = group.add("Bil"), group.do("add_source", **book)
    group.do("import", characters=[{"name": "Bil", "skills": {"Law": 4}}], sources=[book | {"obscurity": 14}])
    fix(group, added, name="Bill")
    fix(group, shelved, name="Primer")
    assert (names(group.game.characters), group.pool("Bill", "Law").level) == (["Bill"], 4)
    assert [(each.name, each.obscurity) for each in group.game.sources.values()] == [("Primer", 14)]


@pytest.mark.parametrize("people", [["Bob", "Cy"], ["Cy", "Dee", "Bob"], ["Bobb"]])
def test_a_seat_stays_with_its_character_when_an_import_is_corrected(group, people):
    imported = group.do("import", characters=[{"name": name} for name in ("Ann", "Bob", "Cy")])
    bobs, anns = group.seat("Bob"), group.seat("Ann")
    roll(group, "Bob", "Law")
    fix(group, imported, characters=[{"name": name} for name in people])
    (played,) = filter(group.view(bobs).viewer.plays, group.game.party())
    assert played.name.startswith("Bob")
    assert group.pool(played.name, "Law").level == 1
    assert not list(filter(group.view(anns).viewer.plays, group.game.party()))


@pytest.mark.parametrize("first_used_in", ["add_skill", "sheet", "check"])
def test_fixing_a_skills_spelling_takes_its_gains_along(group, first_used_in):
    added = group.add("Ann", skills={"Swrod": 0} if first_used_in == "sheet" else {})
    if first_used_in == "add_skill":
        first, fields = group.do("add_skill", name="Swrod"), {"name": "Sword"}
    elif first_used_in == "check":
        first, fields = roll(group, "Ann", "Swrod", meaningful=False), {"skill": "Sword"}
    else:
        first, fields = added, {"skills": {"Sword": 0}}
    roll(group, "Ann", "Swrod")
    fix(group, first, **fields)
    assert (names(group.game.skills), group.pool("Ann", "Sword").level) == (["Sword"], 1)


def test_a_check_moved_to_quite_another_skill_leaves_later_checks_where_they_were(group):
    group.add("Ann")
    first = roll(group, "Ann", "Climb")
    roll(group, "Ann", "Climb")
    fix(group, first, skill="Swim")
    assert [group.pool("Ann", skill).level for skill in ("Climb", "Swim")] == [1, 1]


def test_an_older_check_is_fixed_under_todays_names(group):
    group.add("Bill")
    group.add("Ted")
    check = roll(group, "Bill", "Swrod")
    group.do("edit_character", character="Bill", name="William")
    group.do("edit_character", character="Ted", name="Bill")
    group.do("edit_skill", skill="Swrod", name="Blade")
    assert (as_rolled(group, check)["character"], as_rolled(group, check)["skill"]) == ("William", "Blade")
    fix(group, check, dice=[9, 9])
    assert (group.pool("William", "Blade").level, group.pool("Bill", "Blade").level) == (1, 0)
    fix(group, check, character="Bill")
    assert (group.pool("William", "Blade").level, group.pool("Bill", "Blade").level) == (0, 1)
    assert group.game.named(Skill, "Swrod") is None


def test_a_revealed_flash_keeps_its_die_when_its_character_is_respelt():
    group = Group("kore")
    added = group.add("Odi", skills={"Club": 4})
    secret = group.do("check", character="Odi", skill="Club", dice=[1], secret=True)
    revealed = group.do("reveal", action=secret.id)
    for name in ("Odie", "Odo", "Otto"):
        fix(group, added, name=name)
        (again,) = read.as_played([read.find(group.campaign, revealed.id)])
        assert again.entries[-1].dice == revealed.entries[-1].dice
