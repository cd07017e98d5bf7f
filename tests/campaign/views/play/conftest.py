import pytest

from tests.factories import Group


@pytest.fixture
def bakery(db):
    """Skill pools: Bill and Ted play; Pierre teaches; a spy and his cipher book are hidden."""
    group = Group()
    group.do("add_skill", name="Pastry Chef", attribute="Sense")
    group.add("Bill", attributes={"Wit": -1}, skills={"Pastry Chef": 3, "Climb": 1}, xp={"Pastry Chef": 1})
    group.add("Ted", attributes={"Wit": -2}, skills={"Pastry Chef": 6})
    group.add_teacher("Pierre", attributes={"Sense": 1}, skills={"Pastry Chef": 5, "Teaching": 4})
    group.add("The spy", npc=True, skills={"Ciphers": 7}, notes="Works for the duke")
    group.add_source("Pastry Arts", "Pastry Chef", min_level=2, max_level=5, obscurity=17, known=True)
    group.add_source("Cipher book", "Ciphers")
    return group


@pytest.fixture
def as_gm(client, bakery):
    client.force_login(bakery.gm)
    return client
