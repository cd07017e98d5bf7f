import pytest

from tests.campaign.api.caller import Caller
from tests.factories import Group


@pytest.fixture
def group(db):
    """Ann and Bo, a known teacher and a hidden one, in Skill pools."""
    group = Group()
    group.add("Ann", attributes={"Wit": 1}, skills={"Rowing": 2}, xp={"Rowing": 2}, notes="Owes the guild")
    group.add("Bo", skills={"Rowing": 1})
    group.add_teacher("Ferryman", skills={"Rowing": 9, "Teaching": 3})
    group.add("Smuggler", npc=True, skills={"Tunnelling": 9})
    return group


@pytest.fixture
def gm(group):
    return Caller(group.gm, group.id)


@pytest.fixture
def ann(group):
    return Caller(group.seat("Ann"), group.id)
