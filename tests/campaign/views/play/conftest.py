import pytest

from tests.factories import Group


@pytest.fixture
def bakery(db):
    """Skill pools: Bill and Ted play; Pierre teaches; a spy and his cipher book are hidden."""
    group = Group()
    group.do("add_skill", name="Pastry Chef", attribute="Sense")
    group.add("Bill", attributes={"Wit": -1}, skills={"Pastry Chef": 3, "Climb": 1}, xp={"Pastry Chef": 1})
    group.add("Ted", attributes={"Wit": -2}, skills={"Pastry Chef": 6})
    group.add("Pierre", npc=True, known=True, attributes={"Sense": 1}, skills={"Pastry Chef": 5, "Teaching": 4})
    group.add("The spy", npc=True, skills={"Ciphers": 7}, notes="Works for the duke")
    group.do("add_source", name="Pastry Arts", skill="Pastry Chef", min_level=2, max_level=5, obscurity=17, known=True)
    group.do("add_source", name="Cipher book", skill="Ciphers", min_level=1, obscurity=12)
    return group


@pytest.fixture
def as_gm(client, bakery):
    client.force_login(bakery.gm)
    return client
