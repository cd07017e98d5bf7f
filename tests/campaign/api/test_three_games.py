"""Worked cases from each of Mark and roll's games, played through the API."""

import pytest

from tests.campaign.api.caller import Caller, accepted, refused
from tests.factories import UserFactory

pytestmark = pytest.mark.django_db


class Table(Caller):
    """A GM's script, in a new campaign with one character."""

    def __init__(self, preset, **sheet):
        super().__init__(UserFactory())
        state = accepted(self.post("/campaigns", {"name": "A", "ruleset": "marks", "options": {"preset": preset}}), 201)
        self.campaign = f"/campaigns/{state['id']}"
        self.do("add_character", name="Ola", **sheet)

    def check(self, skill, *dice, **fields):
        return self.do("check", character="Ola", skill=skill, dice=dice, **fields)

    def result(self, skill, *dice, **fields):
        """The grade of a success, or else the outcome."""
        reply = self.check(skill, *dice, **fields)
        assert (reply["outcome"] == "success") == bool(reply["grade"])
        return reply["grade"] or reply["outcome"]

    def chance(self, skill, **fields):
        check = {"kind": "check", "character": "Ola", "skill": skill} | fields
        return accepted(self.post(f"{self.campaign}/odds", check))["success"]

    def marked(self):
        return {name for name, skill in self.character("Ola")["skills"].items() if skill["marked"]}

    def numbers(self, *names):
        ola = self.character("Ola")
        numbers = ola["counters"] | {name: skill["level"] for name, skill in ola["skills"].items()}
        return [numbers[name] for name in names]


@pytest.fixture
def cthulhu():
    skills = {"Ride": 50, "Swim": 49, "Law": 98, "Occult": 4, "Climb": 50, "Credit Rating": 40}
    return Table("d100", attributes={"POW": 60}, skills=skills)


def test_cthulhu_fumbles_by_the_number_needed_and_01_always_succeeds(cthulhu):
    assert cthulhu.result("Swim", 96) == "fumble"
    assert cthulhu.result("Ride", 96) == "failure"
    assert cthulhu.result("Law", 96, difficulty="hard") == "fumble"
    assert cthulhu.result("Occult", 1, difficulty="extreme") == "critical"
    assert [cthulhu.result("Swim", face) for face in (9, 24, 25)] == ["extreme", "hard", "regular"]


def test_cthulhus_extra_dice_share_the_units_and_only_a_bonus_die_forfeits_the_mark(cthulhu):
    assert cthulhu.result("Ride", 100, 40, extra_dice=1) == "regular"
    assert cthulhu.result("Ride", 40, 0, extra_dice=-1) == "fumble"
    assert cthulhu.result("Climb", 14, 40, extra_dice=-1) == "regular"
    assert cthulhu.marked() == {"Climb"}
    assert cthulhu.chance("Ride", extra_dice=1) == pytest.approx(0.75)
    for wrong, field in (({"dice": [74, 24]}, "dice"), ({"dice": [74, 20, 10, 0], "extra_dice": 3}, "extra_dice")):
        assert field in accepted(cthulhu.send("check", character="Ola", skill="Ride", **wrong), 422)["errors"]


def test_a_characteristic_and_credit_rating_are_never_marked_and_a_standard_skill_has_its_base(cthulhu):
    assert cthulhu.result("POW", 30) == "hard"
    assert cthulhu.result("Credit Rating", 30) == "regular"
    assert cthulhu.result("Spot Hidden", 25) == "regular"
    assert cthulhu.marked() == {"Spot Hidden"}
    assert cthulhu.numbers("Spot Hidden") == [25]
    assert "POW" not in [skill["name"] for skill in cthulhu.state()["skills"]]


def test_a_cthulhu_evening_of_luck_pushing_and_sanity_ends_in_development():
    table = Table("d100", counters={"Luck": 50, "Sanity": 60}, skills={"Ride": 45, "Swim": 30, "Law": 89})
    near = table.check("Ride", 52)["id"]
    table.do("spend_luck", action=near)
    assert (table.numbers("Luck"), table.marked()) == ([43], set())
    assert "no second chance" in refused(table.send("spend_luck", action=near))

    far = table.check("Swim", 90)["id"]
    assert "takes 60 Luck" in refused(table.send("spend_luck", action=far))
    assert table.do("push", action=far, dice=[20])["outcome"] == "success"
    assert table.marked() == {"Swim"}
    assert "no second chance" in refused(table.send("push", action=far, dice=[20]))

    fright = table.check("Sanity", 61)
    assert fright["outcome"] == "failure"
    assert "cannot be pushed" in refused(table.send("push", action=fright["id"], dice=[5]))
    table.do("adjust", character="Ola", counter="Sanity", amount="-1d6", dice=[4])

    table.check("Law", 50)
    faces = {"Law": [90, 1, 3, 4], "Swim": [30], "Luck": [44, 6]}
    table.do("end_scenario", dice=[{"character": "Ola", "skill": name, "faces": faces[name]} for name in faces])
    assert table.numbers("Law", "Swim", "Sanity", "Luck") == [90, 30, 63, 49]
    table.do("undo")
    assert table.numbers("Law", "Swim", "Sanity", "Luck") == [89, 30, 56, 43]


def test_basic_roleplaying_has_its_own_bands_and_opposed_rolls():
    table = Table("d100_int", attributes={"INT": 13}, skills={"Ride": 60, "Swim": 40, "Lore": 98, "Climb": 45})
    results = [table.result("Ride", face) for face in (3, 12, 13, 97, 98)]
    assert results == ["critical", "special", "regular", "failure", "fumble"]
    assert [table.result("Swim", face) for face in (96, 97)] == ["failure", "fumble"]
    assert table.result("Lore", 97) == "failure"
    assert table.result("Climb", 23, difficulty="hard") == "regular"
    assert [table.result("INT", face) for face in (65, 66)] == ["regular", "failure"]
    assert table.result("Ride", 24, opponent={"score": 70, "die": 40}) == "failure"
    assert table.result("Ride", 47, opponent={"score": 78, "die": 30}) == "regular"
    assert table.marked() == {"Ride", "Climb"}


@pytest.fixture
def dragonbane():
    return Table("d20", attributes={"AGL": 13, "STR": 10}, skills={"Ride": 12, "Swim": 18, "Sneaking": 10})


def test_dragonbane_keeps_one_die_and_is_marked_by_dragons_and_demons(dragonbane):
    assert dragonbane.result("Ride", 12, 13, extra_dice=1) == "regular"
    assert dragonbane.result("Ride", 12, 13, extra_dice=-1) == "failure"
    assert dragonbane.result("AGL", 13) == "regular"
    assert dragonbane.result("Sneaking", 3, opponent={"score": 14, "die": 13}) == "regular"
    assert dragonbane.marked() == set()
    assert dragonbane.result("Ride", 20, 1, extra_dice=1) == "critical"
    assert dragonbane.result("Swim", 20, modifier=2) == "fumble"
    assert dragonbane.marked() == {"Ride", "Swim"}
    assert dragonbane.chance("Ride", extra_dice=1) == pytest.approx(0.84)


def test_a_dragonbane_push_costs_a_condition_which_is_a_bane_and_a_demon_stands(dragonbane):
    demon = dragonbane.check("Swim", 20)["id"]
    assert "demon cannot be pushed" in refused(dragonbane.send("push", action=demon, dice=[5], condition="Angry"))
    lift = dragonbane.check("STR", 15)
    assert lift["outcome"] == "failure"
    assert dragonbane.do("push", action=lift["id"], dice=[4], condition="Dazed")["outcome"] == "success"
    assert dragonbane.character("Ola")["conditions"] == ["Dazed"]
    assert dragonbane.result("AGL", 2, 14) == "failure"
