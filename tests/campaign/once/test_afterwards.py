"""What a page shows once a form has been sent, or has changed under someone's hands."""

import pytest
from playwright.sync_api import expect

from campaign.people import lifecycle
from tests.campaign.api.caller import Caller
from tests.campaign.once.test_second_presses import button, lose_a_reply
from tests.campaign.views.play.hands import fill, settle
from tests.factories import Group

pytestmark = pytest.mark.once


def asked_for(*skills, ruleset="chimera", **sheet):
    group = Group(ruleset)
    group.add("Ann", skills={"Climb": 1, "Swim": 1}, **sheet)
    for skill in skills:
        group.do("request_roll", checks=[{"character": "Ann", "skill": skill, "target": 15}])
    return group, group.seat("Ann")


def centre_of(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize("clutch", ["0", "1"])
def test_a_roll_shows_above_the_requests_that_are_left(server, visit, clutch):
    group, player = asked_for("Climb", "Swim", level=2)
    page = visit(group.page_of("Ann"), player, width=360)
    page.locator("[name=clutch]").first.select_option(clutch)
    button(page, "Roll").first.click()
    if clutch == "1":
        page.locator(".choice").first.click()
    expect(page.locator("#result")).to_contain_text("needing 14")
    expect(page.locator("#announcer")).to_contain_text("needing 14")
    assert centre_of(page.locator("#result"))[1] < centre_of(page.locator(".attention"))[1]


@pytest.mark.parametrize("width", [360, 768])
def test_no_die_to_keep_appears_where_roll_was(server, visit, width):
    group, player = asked_for("Climb", level=2)
    page = visit(group.page_of("Ann"), player, width=width, has_touch=True, is_mobile=True)
    page.select_option("[name=clutch]", "1")
    roll = button(page, "Roll").bounding_box()
    button(page, "Roll").tap()
    assert page.locator(".choices").bounding_box()["y"] > roll["y"] + roll["height"]


def test_a_repeated_tap_presses_nothing_that_has_slid_under_it(server, visit):
    group, player = asked_for("Climb", level=2)
    page = visit(group.page_of("Ann"), player, width=360, has_touch=True, is_mobile=True)
    page.clock.set_fixed_time(1000)
    page.select_option("[name=clutch]", "1")
    spot = centre_of(button(page, "Roll"))
    page.touchscreen.tap(*spot)
    choice = page.locator(".choice").first
    page.evaluate("by => scrollBy(0, by)", centre_of(choice)[1] - spot[1])
    # Any sooner, and the browser would count a double tap.
    page.wait_for_timeout(600)
    page.touchscreen.tap(*spot)
    settle(page)
    assert group.game.pending
    page.clock.set_fixed_time(1002)
    page.wait_for_timeout(600)
    page.touchscreen.tap(*spot)
    expect(page.locator(".choice")).to_have_count(0)


def test_a_player_is_told_when_their_typed_dice_can_no_longer_be_used(server, visit):
    group, player = asked_for("Climb", ruleset="pools")
    page = visit(group.page_of("Ann"), player)
    page.fill("[name=dice]", "4 9")
    group.do("set_options", options={"player_dice": False})
    card = page.locator(".attention")
    expect(card).to_contain_text("“4 9” will not be used")
    expect(card).to_contain_text("The GM has the app roll")
    expect(page.locator("#announcer")).to_contain_text("“4 9” will not be used")


def test_going_back_finds_a_saved_form_empty(server, visit):
    group, _ = asked_for(ruleset="pools")
    caller = Caller(group.gm, group.id)
    file = {"name": "a.json", "mimeType": "text/plain", "buffer": caller.get(f"{caller.campaign}/export").getvalue()}
    page = visit("/healthz", group.gm)
    for path, form, emptied, typed in [
        ("/", "#start", "name", {"name": "Hill Town"}),
        (group.page_of("Ann") + "edit/", "#award", "reason", {"skill": "Climb", "reason": "A fine climb"}),
        (group.page_of("Ann") + "edit/", "#edit", "reason", {"skills:Climb": 3, "reason": "A slip"}),
        ("/import/", "#document", "file", {}),
    ]:
        page.goto(path)
        fill(page.locator(form), **typed)
        if not typed:
            page.set_input_files("[type=file]", file)
        with page.expect_navigation():
            page.locator(f"{form} .primary").click()
        page.go_back()
        page.wait_for_timeout(200)
        assert page.locator(f"{form} [name={emptied}]").input_value() == "", form


def test_a_doubt_that_is_settled_is_no_longer_read_out(server, visit):
    page = visit("/accounts/", Group().gm)
    lose_a_reply(page)
    page.fill("[name=label]", "Dice bot")
    button(page, "Make a token").click()
    expect(page.locator("#new-token")).to_be_visible()
    assert "may or may not" not in page.locator("#announcer").text_content()


def test_a_form_of_a_deleted_campaign_leads_to_the_reason(server, visit):
    group = Group()
    page = visit("/healthz", group.gm)
    page.route("**/events/**", lambda route: None)
    page.goto(group.url)
    lifecycle.delete_campaign(campaign_id=group.id, actor=group.gm)
    button(page, "Pass").click()
    expect(page.locator("#page")).to_contain_text("deleted the campaign")
