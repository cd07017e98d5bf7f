"""A new installation, from the owner's link to a level gained on a phone and taken back."""

import re

import pytest
from playwright.sync_api import expect

from tests.campaign.views.play.hands import check, fill, follow, level_on, press
from tests.support.browser import assert_accessible
from tests.support.site import PASSWORD


def make_account(page, name, button):
    form = page.locator("form").filter(has=page.get_by_role("button", name=button))
    fill(form, username=name, password=PASSWORD, again=PASSWORD)
    page.get_by_role("button", name=button).click()


@pytest.mark.once
def test_a_game_night_and_its_downtime(site, new_context):
    site.start()
    gm = new_context(base_url=site.url, viewport={"width": 1280, "height": 800}).new_page()
    phone = new_context(viewport={"width": 360, "height": 740}, has_touch=True).new_page()

    gm.goto(site.setup_path)
    make_account(gm, "Morgan", "Make my account")
    fill(gm.locator("#start"), name="Harbour Town")
    press(gm, "Start the campaign")
    assert_accessible(gm)

    follow(gm, "Add a character")
    sheet = {"name": "Bill", "attributes:Wit": "−1", "rows:first0:name": "Pastry Chef", "rows:first0:skills": 2}
    fill(gm.locator("#add-character"), **sheet)
    gm.locator("[name='rows:first0:governs']").select_option("Sense")
    press(gm, "Add the character")
    follow(gm, "Teachers")
    # Teaching 20 never fails, so the story needs no luck.
    teacher = {"name": "Pierre", "rows:0:name": "Pastry Chef", "rows:0:skills": 9, "skills:Teaching": 20}
    fill(gm.locator("#add-teacher"), **teacher)
    gm.locator("#add-teacher").get_by_label("Known to the players").check()
    press(gm, "Add the teacher")

    follow(gm, "Seats")
    press(gm, re.compile("Invite their player"))
    phone.goto(gm.locator("#invite-link").inner_text())
    make_account(phone, "Sam", "Make my account and join")
    expect(phone.get_by_role("heading", level=1)).to_have_text("Bill")
    bookmark = phone.url

    follow(gm, "Back to the seats")
    follow(gm, "Table")
    check(gm, "bill", "pastry chef", target=15, dice="6 7")
    expect(gm.locator("#result")).to_contain_text("6 + 7 + 2 level = 15, against 15")
    expect(gm.locator("#result")).to_contain_text("+1 XP")
    expect(phone.get_by_role("img", name="1 of 3 XP")).to_be_visible()
    assert_accessible(gm)

    follow(phone, "Make a plan")
    with phone.expect_response(lambda reply: reply.request.method == "POST"):
        phone.locator("form", has_text="Pastry Chef").get_by_role("button", name=re.compile("^Pierre")).click()
    expect(phone.get_by_text("lessons with Pierre")).to_be_visible()
    assert_accessible(phone)
    phone.goto(bookmark)

    gm.locator("#time").get_by_role("button", name="6", exact=True).click()
    press(gm, "Pass")
    expect(gm.get_by_role("heading", level=1)).to_have_text("Weeks 1–6 pass")
    expect(gm.get_by_text("No roll: already gained this week.")).to_be_visible()
    expect(gm.get_by_text(re.compile("Pierre teaches"))).to_have_count(5)
    assert_accessible(gm)

    expect(phone.get_by_role("heading", name="Pastry Chef rises to 3")).to_be_visible()
    expect(level_on(phone, "Pastry Chef")).to_have_text("3")
    expect(phone.get_by_role("img", name="3 of 4 XP")).to_be_visible()
    assert_accessible(phone)

    press(gm, "Undo Weeks 1–6 pass")
    expect(gm.locator(".week")).to_have_text("Week 1")
    expect(level_on(phone, "Pastry Chef")).to_have_text("2")
    expect(phone.get_by_role("img", name="1 of 3 XP")).to_be_visible()
    expect(phone.get_by_role("heading", name="Pastry Chef rises to 3")).to_have_count(0)
    assert "agrees with the ledger" in site.run("verify").stdout
