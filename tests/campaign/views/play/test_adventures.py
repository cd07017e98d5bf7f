"""One adventure to its end in each of the rulesets that close a scenario."""

import re

import pytest
from playwright.sync_api import expect

from tests.campaign.importer.test_foundry import actor
from tests.campaign.views.files.test_in_a_browser import upload
from tests.campaign.views.play.hands import check, fill, follow, keys, level_on, press
from tests.factories import Group
from tests.support.browser import assert_accessible

pytestmark = pytest.mark.once


def test_a_kore_adventure(visit):
    group = Group("kore")
    group.add("Odie", attributes={"IKE": 1}, skills={"Occult Lore": 4, "Investigate": 4})
    group.add("Woz", skills={"Gamble": 7}, attributes={"IKE": 3})
    gm, phone = visit(group.url, group.gm), visit(group.url, group.seat("Odie"), width=360)
    expect(gm.locator(".pips")).to_have_count(0)

    check(gm, "Odie", "Occult Lore", dice="1")
    expect(gm.locator(".ask")).to_contain_text("Flash of Brilliance")
    assert group.pool("Odie", "Occult Lore")["marked"] == 0
    keys(gm, "0⏎")
    expect(gm.locator("#result .special")).to_contain_text("Occult Lore rises to 5")
    expect(phone.get_by_role("heading", name="Occult Lore rises to 5")).to_be_visible()
    assert_accessible(gm)

    check(gm, "Odie", "Investigate", dice="1 2")
    press(gm, re.compile("Award the point for good play"))
    expect(level_on(phone, "Investigate")).to_have_text("5")
    check(gm, "Woz", "Gamble", dice="7")
    expect(phone.get_by_role("img", name="marked", exact=True)).to_have_count(2)

    group.do("set_options", options={"ike_cap": True})
    follow(gm, "End scenario")
    gm.get_by_label("Woz’s dice for Gamble").fill("8")
    assert_accessible(gm)
    press(gm, "Roll and end the scenario")
    expect(gm.locator("main").get_by_text("Woz’s Gamble rises to 8")).to_be_visible()

    phone.get_by_label("Test it: Investigate").check()
    phone.get_by_label("Odie’s dice for Investigate").fill("0")
    assert_accessible(phone)
    press(phone, "Roll")
    expect(level_on(phone, "Investigate")).to_have_text("6")
    expect(level_on(phone, "Occult Lore")).to_have_text("5")
    expect(phone.get_by_role("img", name="marked", exact=True)).to_have_count(0)

    group.do("plan", character="Odie", skill="Gamble", teacher="Woz")
    follow(gm, "Back to the table")
    fill(gm.locator("#time"), weeks=5)
    press(gm, "Pass")
    expect(phone.locator(".skill", has_text="Gamble")).to_contain_text("1 of 4 weeks banked")
    expect(phone.locator("[aria-labelledby=plan]")).to_contain_text("up to 4")
    group.assert_verified()


def test_a_chimera_adventure(visit):
    group = Group("chimera")
    group.add("Klar", level=2, adcost=10, attributes={"WL": 3}, skills={"Fight": 2, "Sneak": 2})
    gm, phone = visit(group.url, group.gm), visit(group.url, group.seat("Klar"), width=360)
    expect(gm.get_by_role("link", name="Teachers")).to_have_count(0)

    fill(gm.locator("#check"), character="Klar", skill="Sneak", target=16)
    gm.get_by_label("The reward is only temporary").check()
    press(gm, "Ask the player")
    phone.get_by_role("combobox", name="Clutch").select_option("1")
    phone.get_by_label("Dice").fill("8 17")
    press(phone, "Roll")
    phone.reload()
    expect(phone.locator(".choice")).to_have_text([re.compile("8.*Failure.*No bonus", re.S), re.compile(r"Banks \+1")])
    assert_accessible(phone)
    press(phone, re.compile("showing 17"))
    expect(gm.locator("#result")).to_contain_text("halved for a temporary reward")

    follow(gm, "End scenario")
    expect(gm.get_by_text("11 (10 AdCost + 2 level − 1 bonus)")).to_be_visible()
    gm.get_by_label("Klar’s dice").fill("11")
    press(gm, "Roll and end the scenario")
    expect(gm.locator("main").get_by_text("Klar advances. Gains 2 IP.")).to_be_visible()

    follow(phone, "Spend points")
    expect(phone.get_by_text("the 1 still unused would be lost")).to_be_visible()
    press(phone, re.compile("Fight"))
    press(phone, re.compile("Level up"))
    assert_accessible(phone)
    klar = group.character("Klar")
    assert (klar["level"], klar["clutch"], klar["points"], group.pool("Klar", "Fight").level) == (3, 3, 0, 3)
    group.assert_verified()


def test_an_imported_investigator_goes_through_a_scenario(visit):
    group = Group("marks")
    skills = [(f"Knack {number:02}", {"base": 5 + number}) for number in range(50)]
    skills += [("Tumble", {"base": "1/2 @DEX"}), ("Eavesdrop", {"base": 20, "adjustments": {"personal": 30}})]
    gm = visit(f"{group.url}files/", group.gm)
    upload(gm, "A file", actor(*skills, dex=60, int=70).encode())
    press(gm, "Import")
    phone = visit(group.url, group.seat("Iris Vane"), width=360)

    follow(gm, "Table")
    expect(gm.get_by_role("link", name="All 52 skills")).to_be_visible()
    keys(gm, "i⇥eav⇥42⏎")
    expect(gm.locator("#result")).to_contain_text("Marked.")
    keys(gm, "i⇥Juggle⏎15⇥15⏎")
    expect(gm.locator("#result")).to_contain_text("15, needing 15 or under")
    press(gm, "Undo Iris Vane: Juggle")
    gm.get_by_role("combobox", name="Who").focus()
    keys(gm, "⇥tum⇥⏎")
    press(gm, "Undo Iris Vane: Tumble")
    check(gm, "Iris Vane", "Tumble", dice="7 5")
    expect(gm.locator(".refusal")).to_contain_text("Type a d100 as one number.")
    check(gm, "Iris Vane", "Tumble", dice="00")
    expect(gm.locator("#result")).to_contain_text("Fumble")

    # Used and marked skills come first, and the rest are a search away.
    tumble = phone.locator("#sheet .in-play", has_text="Tumble")
    assert tumble.bounding_box()["y"] < phone.locator("#sheet li:not(.in-play)").first.bounding_box()["y"]
    phone.get_by_role("searchbox").fill("knack 4")
    expect(phone.locator("#sheet li:visible")).to_have_count(10)
    assert_accessible(phone)

    follow(gm, "End scenario")
    press(gm, "End it, and let each player roll their own")
    phone.get_by_label("Iris Vane’s dice for Eavesdrop").fill("51")
    press(phone, "Roll")
    expect(phone.locator(".ask")).to_contain_text("d10")
    keys(phone, " 7⏎")
    expect(phone.get_by_role("heading", name="Eavesdrop rises to 57")).to_be_visible()
    assert group.pool("Iris Vane", "Tumble").level == 30
    group.assert_verified()
