"""A player's roll cards, at a phone's size and by touch, in Chromium and in Firefox."""

import pytest

from tests.factories import Group
from tests.support.firefox import Firefox
from tests.support.phones import ChromiumPhone, FirefoxPhone

pytestmark = pytest.mark.once


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with Firefox(tmp_path_factory.mktemp("firefox")) as running:
        yield running


@pytest.fixture(params=["chromium", "firefox"])
def phone_at(request, visit, server, cookies_for):
    def open_page(path, user):
        if request.param == "chromium":
            return ChromiumPhone(visit(path, user, has_touch=True, is_mobile=True))
        phone = FirefoxPhone(firefox, server.url + path, cookies_for(user))
        request.addfinalizer(phone.close)
        return phone

    firefox = request.getfixturevalue("firefox") if request.param == "firefox" else None
    return open_page


def with_long_sheets(ruleset, options=None, **fields):
    group = Group(ruleset, **options or {})
    for name in ("Ann", "Bo"):
        group.add(name, skills={f"Skill {number}": 3 for number in range(18)}, **fields)
    return group, group.seat("Ann")


def ask(group, **check):
    group.do("request_roll", checks=[{"character": "Ann", "skill": "Skill 1"} | check])


def test_real_dice_are_typed_and_the_result_is_in_view(phone_at):
    group, player = with_long_sheets("pools")
    ask(group, target=15)
    phone = phone_at(group.page_of("Ann"), player)
    phone.wait_for(".odds", "to succeed")
    phone.scroll_to(190)
    phone.tap("[name=dice]")
    phone.press("4")
    phone.tap("button", "Roll")
    phone.wait_to_see(".refusal", "Roll another d10")
    phone.press("9")
    phone.tap("button", "Roll")
    phone.wait_to_see("#result", "4 + 9 + 3 level = 16")


def test_a_clutch_die_is_chosen_and_the_result_is_in_view(phone_at):
    group, player = with_long_sheets("chimera", level=2)
    group.do("check", character="Ann", skill="Skill 1", target=18, clutch=1, dice=[4, 17])
    phone = phone_at(group.page_of("Ann"), player)
    phone.scroll_to(190)
    phone.tap(".choice", "Banks +4")
    phone.wait_to_see("#result", "Banks +4")


def test_marks_left_from_a_scenario_are_chosen_and_rolled(phone_at):
    group, player = with_long_sheets("kore", {"ike_cap": True}, attributes={"IKE": 1})
    group.do("edit_character", character="Ann", marked={"Skill 1": True, "Skill 2": True}, reason="Practice")
    group.do("end_scenario")
    phone = phone_at(group.page_of("Ann"), player)
    card = phone.evaluate("document.querySelector('.attention').innerText")
    assert "rolls a d10" in card
    assert "the player" not in card
    phone.scroll_to(190)
    phone.tap(".faces")
    phone.press("2")
    phone.tap("button", "Roll")
    phone.wait_to_see("#result", "2, needing more than 3")


@pytest.mark.parametrize("reading", ["Ann", "Bo"])
def test_a_request_reaches_a_player_wherever_they_are_reading(phone_at, reading):
    group, player = with_long_sheets("pools")
    phone = phone_at(group.page_of(reading), player)
    phone.scroll_to(700)
    ask(group, target=15)
    phone.tap("#calling a", "The table is waiting for Ann to roll")
    phone.wait_for(".odds", "to succeed")
    phone.tap("button", "Roll")
    phone.wait_to_see("#result", "against 15")
    assert phone.evaluate("document.getElementById('calling')") is None
