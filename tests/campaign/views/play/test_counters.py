"""Counters and conditions, on the party's cards and on a character's own page."""

import re

import pytest
from playwright.sync_api import expect

from tests.campaign.views.play import tables
from tests.campaign.views.play.hands import keys, press
from tests.campaign.views.play.tables import counters_of
from tests.support.browser import assert_accessible, catch_up

pytestmark = pytest.mark.django_db


def value(page, character, counter):
    return page.get_by_role("button", name=f"Change {character}’s {counter},")


def test_a_table_without_counters_sees_nothing_of_them(as_gm, bakery):
    for address in (bakery.url, bakery.page_of("Bill")):
        assert not re.search("counter|condition|adjust", as_gm.get(address).text, re.IGNORECASE)


def test_a_player_changes_only_their_own_counters_and_never_sees_a_hidden_one(client):
    group = tables.cthulhu()
    client.force_login(group.seat("Ida"))
    for address in (f"{group.url}party/", group.page_of("Harvey")):
        text = client.get(address).text
        assert "Sanity" in text
        assert "Doom" not in text
        assert "Change Harvey’s" not in text
    assert "Change Ida’s Sanity, now 65" in client.get(f"{group.url}party/").text


def test_a_loss_is_told_with_no_dash_before_its_sign(client):
    group = tables.cthulhu()
    group.do("adjust", character="Ida", counter="Sanity", amount=-4)
    client.force_login(group.gm)
    assert "Sanity −4: now 61." in client.get(f"{group.url}history/").text


def test_the_gm_takes_sanity_with_one_click_and_the_amount(visit):
    group = tables.cthulhu()
    desk = visit(group.url, group.gm)
    expect(desk.locator(".counters .secret")).to_have_text("DoomHidden3")
    value(desk, "Ida", "Sanity").click()
    assert_accessible(desk)
    keys(desk, "-1d6⇥7⏎")
    expect(desk.get_by_label("Real dice")).to_have_accessible_description(re.compile("A d6 has no 7"))
    keys(desk, "4⏎")
    expect(value(desk, "Ida", "Sanity")).to_have_text("61")
    expect(desk.locator("#adjust")).to_be_hidden()
    expect(desk.locator("#toasts")).to_have_text("Ida: −1d6 Sanity. −4: now 61.")
    assert (counters_of(group, "Ida")["Sanity"], counters_of(group, "Harvey")["Sanity"]) == (61, 65)


def test_a_rollable_counter_and_a_characteristic_fill_the_check_form(visit):
    group = tables.cthulhu()
    desk = visit(group.url, group.gm)
    card = desk.locator(f"#card-{group.character('Ida').id}")
    for button, subject in (("Luck", "Luck"), ("POW 65", "POW")):
        card.get_by_role("button", name=button, exact=True).click()
        press(desk, "Roll")
        expect(desk.locator("#result h2")).to_contain_text(f"Ida · {subject}")


def test_an_open_form_stays_on_its_counter_through_renamings(visit):
    group = tables.cthulhu()
    desk = visit(group.url, group.gm)
    value(desk, "Harvey", "Doom").click()
    keys(desk, "+2")
    group.do("edit_counter", counter="Doom", name="Dread")
    group.do("edit_character", character="Harvey", name="Walters")
    group.do("edit_character", character="Ida", name="Harvey")
    catch_up(desk)
    press(desk, "Change it")
    assert counters_of(group, "Walters")["Dread"] == 5
    assert "Doom" not in [counter.name for counter in group.game.counters.values()]


def test_what_was_typed_for_one_counter_is_not_carried_to_the_next(visit):
    group = tables.cthulhu()
    desk = visit(group.url, group.gm)
    value(desk, "Ida", "Luck").click()
    keys(desk, "lots⏎")
    expect(desk.locator("#adjust .refusal")).to_contain_text("Give a number or dice")
    desk.get_by_role("button", name="Cancel").click()
    value(desk, "Harvey", "Sanity").click()
    expect(desk.get_by_label("Change by")).to_be_empty()
    expect(desk.locator("#adjust .refusal")).to_have_count(0)


def test_a_player_on_a_phone_loses_hit_points_and_sets_and_clears_a_condition(visit):
    group = tables.dragonbane()
    phone = visit(group.page_of("Krisanna"), group.seat("Krisanna"), width=360)
    value(phone, "Krisanna", "Hit points").click()
    # A numeric keypad would have neither a sign nor a "d".
    assert phone.get_by_label("Change by").get_attribute("inputmode") is None
    phone.get_by_role("button", name="−3").click()
    press(phone, "Change it")
    expect(value(phone, "Krisanna", "Hit points")).to_have_text("11")
    press(phone, "Dazed AGL")
    expect(phone.get_by_role("button", pressed=True)).to_have_text("Dazed AGL")
    assert group.character("Krisanna").conditions == ["Dazed"]
    assert_accessible(phone)
    press(phone, "Dazed AGL")
    assert group.character("Krisanna").conditions == []
