"""A whole evening of two games, from the home page to the last roll, with a player on a phone."""

import re

import pytest
from playwright.sync_api import expect

from campaign.ledger.read import discrepancies
from campaign.models import Campaign
from tests.campaign.views.play.hands import check, fill, follow, keys, level_on, press, settle
from tests.campaign.views.play.tables import cthulhu
from tests.factories import UserFactory
from tests.support.browser import assert_accessible

pytestmark = pytest.mark.once


def sit_down(visit, game, sheets):
    """Returns the GM's table, and the phone of whoever plays the first character."""
    gm = visit("/", UserFactory())
    fill(gm.locator("#start"), name="Thursdays")
    gm.get_by_role("radio", name=re.compile(game)).check()
    press(gm, "Start the campaign")
    follow(gm, "Add a character")
    for sheet in sheets:
        follow(gm, "Characters")
        fill(gm.locator("#add-character"), **sheet)
        press(gm, "Add the character")
    follow(gm, "Seats")
    with gm.expect_response(lambda reply: reply.request.method == "POST"):
        gm.get_by_role("button", name=re.compile("Invite their player")).first.click()
    phone = visit(gm.locator("#invite-link").inner_text(), UserFactory(), width=360, has_touch=True)
    phone.get_by_role("button", name="Take my seat").click()
    expect(phone.get_by_role("heading", level=1)).to_have_text(sheets[0]["name"])
    follow(gm, "Back to the seats")
    follow(gm, "Table")
    expect(gm.get_by_role("combobox", name="Who")).to_be_focused()
    gm.wait_for_load_state()
    return gm, phone


def counter(page, name):
    return page.get_by_role("button", name=re.compile(f"^Change {name},"))


def change(page, name, **typed):
    counter(page, name).click()
    fill(page.locator("#adjust"), **typed)
    press(page, "Change it")


def answer(phone, dice):
    phone.get_by_label("Dice", exact=True).fill(dice)
    press(phone, "Roll")


def test_a_cthulhu_evening(visit):
    ida = {"name": "Ida", "attributes:POW": 60, "counters:Sanity": 60, "counters:Luck": 50}
    ida |= {"skills:Spot Hidden": 57, "skills:Library Use": 88}
    gm, phone = sit_down(visit, "Call of Cthulhu", [ida, {"name": "Jack", "attributes:DEX": 70, "counters:Luck": 30}])

    # The Keeper rolls for her, and she buys the success.
    keys(gm, "i⇥sp⇥64⏎")
    expect(phone.locator("#result")).to_contain_text("64, needing 57")
    assert_accessible(phone)
    assert_accessible(gm)
    press(phone, "Spend 7 Luck")
    expect(phone.locator("#result")).to_contain_text("Bought")
    expect(counter(gm, "Ida’s Luck")).to_have_text("43")

    # She is asked, with a penalty die, and pushes the failure.
    fill(gm.locator("#check"), character="Ida", skill="Library Use")
    gm.get_by_role("button", name="Penalty die").click()
    press(gm, "Ask the player")
    expect(phone.locator(".which-dice")).to_contain_text("roll a d100 and a tens die, and the highest counts")
    expect(phone.locator(".odds")).to_contain_text("to succeed")
    answer(phone, "34")
    expect(phone.locator(".ask")).to_contain_text("Roll another tens die")
    keys(phone, "90⏎")
    phone.get_by_label("Real dice for pushing").fill("12 00")
    press(phone, "Push")
    expect(gm.locator("#result")).to_contain_text(re.compile("Extreme success.*Pushed.*Marked", re.S))

    # Both sneak away, untrained, and each has a second chance of their own.
    fill(gm.locator("#check"), character="Everyone", skill="Stealth")
    gm.get_by_label("Ida’s dice").fill("80")
    gm.get_by_label("Jack’s dice").fill("24")
    press(gm, "Roll")
    expect(phone.locator("#result")).to_contain_text("80, needing 20")
    expect(phone.get_by_role("button", name="Push")).to_be_visible()
    press(gm, "Spend 4 Luck")
    expect(counter(gm, "Jack’s Luck")).to_have_text("26")

    check(gm, "Ida", "POW", dice="1")
    expect(gm.locator("#result h2")).to_contain_text("Ida · POW Critical success")
    check(gm, "Ida", "Sanity", dice="75")
    expect(phone.locator("#result")).to_contain_text("75, needing 60")
    expect(phone.locator("#result button")).to_have_count(0)
    change(phone, "Ida’s Sanity", amount="-1d6", dice="5")
    expect(counter(gm, "Ida’s Sanity")).to_have_text("55")

    follow(gm, "End scenario")
    gm.get_by_label("An award for the party").select_option(label="Sanity")
    fill(
        gm.locator("#awards"),
        **{"awards:0:amount": "1d6", "awards:0:dice": "3", "awards:0:reason": "The rite is stopped"},
    )
    gm.locator("#awards").get_by_role("checkbox", name="Jack").uncheck()
    gm.get_by_label("Jack’s dice for Luck").fill("90 4")
    assert_accessible(gm)
    press(gm, "End it, and let each player roll their own")

    expect(phone.locator(".mark").first).to_contain_text("run on to 2d6 of Sanity")
    phone.get_by_label("Ida’s dice for Library Use").fill("93 5 2 4")
    phone.get_by_label("Ida’s dice for Luck").fill("70 6")
    press(phone, "Roll")
    expect(level_on(phone, "Library Use")).to_have_text("93")
    expect(counter(phone, "Ida’s Sanity")).to_have_text("64")
    expect(counter(phone, "Ida’s Luck")).to_have_text("49")
    expect(gm.locator("main").get_by_text("Ida’s Library Use rises to 93")).to_be_visible()
    follow(gm, "Back to the table")
    expect(counter(gm, "Jack’s Luck")).to_have_text("30")
    expect(gm.locator(".attention, .chance")).to_have_count(0)
    assert list(discrepancies(Campaign.objects.get())) == []


def test_a_dragonbane_session(visit):
    kris = {"name": "Kris", "attributes:STR": 16, "attributes:AGL": 11, "counters:Hit points": 14}
    kris |= {"skills:Swords": 17, "skills:Evade": 10}
    gm, phone = sit_down(visit, "Dragonbane", [kris, {"name": "Mak", "attributes:INT": 14, "skills:Bows": 12}])

    keys(gm, "k⇥ev⇥15⏎")
    expect(phone.locator("#result")).to_contain_text("15, needing 10")
    assert_accessible(phone)
    phone.get_by_label("Real dice for pushing").fill("6")
    press(phone, re.compile("Push, and become Exhausted"))
    expect(phone.locator("#result")).to_contain_text(re.compile("Success.*Pushed.*Is Exhausted", re.S))

    # The condition is a bane on her next swing.
    fill(gm.locator("#check"), character="Kris", skill="Swords")
    press(gm, "Ask the player")
    expect(phone.locator(".which-dice")).to_contain_text(re.compile("roll 2d20.*being Exhausted"))
    expect(phone.locator(".odds")).to_contain_text("72% to succeed")
    answer(phone, "3 20")
    expect(phone.locator("#result")).to_contain_text(re.compile("Demon.*Marked", re.S))
    expect(phone.locator("#result button")).to_have_count(0)
    change(gm, "Kris’s Hit points", amount="-1d8", dice="6")
    expect(counter(phone, "Kris’s Hit points")).to_have_text("8")
    press(phone, "Exhausted STR")
    expect(phone.get_by_role("button", pressed=True)).to_have_count(0)

    # A skill of the GM's own, with a boon.
    fill(gm.locator("#check"), character="Mak", skill="Riddles", dice="14 1")
    gm.locator("#check").get_by_role("combobox", name="Attribute").select_option("INT")
    gm.get_by_role("button", name="Boon").click()
    press(gm, "Roll")
    expect(gm.locator("#result")).to_contain_text(re.compile("Dragon.*with a boon\\), needing 6", re.S))

    follow(gm, "End scenario")
    gm.get_by_label("An award for the party").select_option(label="Marks, for each player to place")
    fill(gm.locator("#awards"), **{"awards:0:amount": 2})
    press(gm, "Roll and end the scenario")

    expect(phone.get_by_role("heading", name="Kris, you have 2 marks to place")).to_be_visible()
    phone.get_by_role("checkbox", name="Evade").check()
    phone.get_by_text("Other skills", exact=True).click()
    phone.get_by_role("checkbox", name="Axes").check()
    assert_accessible(phone)
    press(phone, "Place 2 marks")
    for skill, face in {"Axes": "8", "Evade": "10", "Swords": "19"}.items():
        phone.get_by_label(f"Kris’s dice for {skill}").fill(face)
    press(phone, "Roll")
    expect(phone.locator("#result")).to_contain_text("earns a heroic ability")
    for skill, score in {"Axes": "8", "Evade": "10", "Swords": "18"}.items():
        expect(level_on(phone, skill)).to_have_text(score)

    # Mak's player has gone home.
    expect(gm.locator(".attention")).to_have_count(1)
    gm.get_by_text("Place it for them").click()
    gm.get_by_role("checkbox", name=re.compile("^Bows")).check()
    press(gm, "Place 2 marks")
    press(gm, "Give up the rest")
    gm.get_by_label("Mak’s dice for Bows").fill("13")
    press(gm, "Roll")
    expect(gm.locator("main").get_by_text("Mak’s Bows rises to 13")).to_be_visible()
    expect(gm.locator(".attention")).to_have_count(0)
    assert list(discrepancies(Campaign.objects.get())) == []


def spot_of(button):
    box = button.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_repeated_tap_never_takes_a_second_chance_or_anything_that_follows_it(visit):
    group = cthulhu()
    group.do("request_roll", checks=[{"character": "Ida", "skill": "Spot Hidden"}])
    phone = visit(group.page_of("Ida"), group.seat("Ida"), width=360, has_touch=True)
    phone.get_by_label("Dice", exact=True).fill("64")
    roll = phone.get_by_role("button", name="Roll", exact=True).bounding_box()
    press(phone, "Roll")
    assert phone.locator(".chance button").first.bounding_box()["y"] > roll["y"] + roll["height"]

    # Whatever the reply to a push puts under the finger, a slow second tap leaves it alone.
    group.do("request_roll", checks=[{"character": "Ida", "skill": "Listen"}])
    phone.get_by_text("1 earlier failure").click()
    phone.get_by_label("Real dice for pushing").fill("90")
    push = spot_of(phone.get_by_role("button", name="Push"))
    phone.clock.set_fixed_time(0)
    phone.touchscreen.tap(*push)
    expect(phone.locator("#result")).to_contain_text("Pushed")
    settle(phone)
    next_roll = phone.get_by_role("button", name="Roll", exact=True)
    next_roll.evaluate(
        "(button, [x, y]) => button.style.cssText = `position: fixed; margin: -20px; left: ${x}px; top: ${y}px`", push
    )

    def tap_again(seconds_later):
        phone.clock.set_fixed_time(seconds_later)
        # Any sooner, and the browser would count it as a double tap.
        phone.wait_for_timeout(600)
        phone.touchscreen.tap(*push)
        settle(phone)

    tap_again(1.5)
    assert len(group.game.pending) == 1
    tap_again(2.5)
    expect(phone.locator("#result")).to_contain_text("Listen")
