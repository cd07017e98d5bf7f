"""A GM and two players, each in a browser of their own."""

import pytest
from playwright.sync_api import expect

from campaign.access import seat_of
from campaign.people import seating
from tests.factories import Group
from tests.support.browser import assert_accessible, catch_up

pytestmark = pytest.mark.once

CLIMB = {"character": "Bill", "skill": "Climb", "target": 10, "dice": [9, 9]}
SET_HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def group(server):
    group = Group()
    group.add("Bill", skills={"Climb": 2, "Notice": 0})
    group.add("Cora", skills={"Swim": 3})
    group.bill, group.cora = group.seat("Bill"), group.seat("Cora")
    return group


def requests_of(page):
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    return addresses


def fill_check(gm, **fields):
    for name, value in fields.items():
        gm.locator(f"#check [name={name}]").fill(value)


def test_an_evening_with_a_requested_roll_a_secret_typing_and_a_restart(group, visit, server):
    gm = visit(group.url, group.gm)
    bill, cora = visit(group.url, group.bill, width=360), visit(f"{group.url}party/", group.cora, width=360)
    for page in (gm, bill, cora):
        page.evaluate("window.neverReloaded = true")

    fill_check(gm, character="Bill", skill="Climb", target="12")
    gm.get_by_role("button", name="Ask the player").click()
    expect(bill.get_by_role("heading", name="Bill, roll Climb against 12")).to_be_visible()
    assert_accessible(bill)

    # The GM is halfway through the next check when the answer arrives.
    fill_check(gm, character="Bill", skill="Notice")
    gm.locator("#check [name=target]").press_sequentially("1")
    bill.get_by_label("Dice").fill("9 8")
    bill.get_by_role("button", name="Roll").click()
    for page in (gm, bill, cora):
        expect(page.locator("main")).to_contain_text("9 + 8 + 2 level = 19, against 12")
    gm.keyboard.type("5")
    expect(gm.locator("#check [name=target]")).to_have_value("15")

    for page in (bill, cora):
        catch_up(page)
    seen, asked = [page.content() for page in (bill, cora)], [requests_of(page) for page in (bill, cora)]
    fill_check(gm, dice="10 10")
    gm.get_by_label("Secret", exact=True).check()
    gm.locator("#check").get_by_role("button", name="Roll", exact=True).click()
    expect(gm.get_by_role("region", name="Held in secret")).to_contain_text("Notice")
    catch_up(gm)
    assert ([page.content() for page in (bill, cora)], asked) == (seen, [[], []])
    gm.get_by_role("button", name="Reveal").click()
    expect(bill.get_by_role("heading", name="Notice rises to 1")).to_be_visible()
    expect(cora.locator("main")).to_contain_text("10 + 10")
    # Each has looked once, for the reveal. Had the secret woken them too, that look would have come first.
    assert asked == [[bill.url], [cora.url]]

    fill_check(gm, skill="Half a tho")
    try:
        assert server.stop() == 0
        for page in (gm, bill, cora):
            expect(page.locator("#offline")).to_be_visible()
        group.do("pass_time", weeks=2)
    finally:
        server.start(port=server.port)
    for page in (gm, bill, cora):
        expect(page.locator(".masthead")).to_contain_text("Week 3")
        expect(page.locator("#offline")).to_be_hidden()
        assert page.evaluate("window.neverReloaded")
    expect(gm.locator("#check [name=skill]")).to_have_value("Half a tho")


def week_passes(group, page):
    """Once the page shows it, its stream is known to be open."""
    group.do("pass_time")
    expect(page.locator(".masthead")).to_contain_text(f"Week {group.game.week}")


def test_a_hidden_tab_gives_up_its_stream_and_catches_up_when_it_is_shown(group, visit):
    page, witness = visit(group.url, group.bill), visit(group.url, group.cora)
    week_passes(group, page)
    with page.expect_event("requestfailed", lambda request: request.url.endswith("/events/")):
        page.evaluate(SET_HIDDEN, True)
    catch_up(page)
    asked = requests_of(page)
    week_passes(group, witness)
    assert asked == []
    page.evaluate(SET_HIDDEN, False)
    expect(page.locator(".masthead")).to_contain_text("Week 3")


def test_a_stream_that_has_gone_quiet_is_replaced(group, visit):
    page = visit(group.url, group.bill)
    week_passes(group, page)
    with page.expect_request("**/events/"):
        # A minute passes between any two looks at the clock, however late the last event comes.
        page.evaluate("let time = Date.now(); Date.now = () => (time += 60_000); 0")


def test_a_refresh_that_fails_shows_offline_and_is_made_again(group, visit):
    page = visit(group.url, group.bill)
    page.route(page.url, lambda route: route.fulfill(status=503))
    group.do("pass_time")
    expect(page.locator("#offline")).to_be_visible()
    page.unroute(page.url)
    expect(page.locator(".masthead")).to_contain_text("Week 2")
    expect(page.locator("#offline")).to_be_hidden()


def test_the_page_of_a_revoked_seat_goes_away(group, visit):
    page = visit(group.url, group.bill)
    seating.unseat(campaign_id=group.id, actor=group.gm, seat_id=seat_of(group.bill, group.id).pk)
    expect(page.get_by_role("heading", name="You have no seat at this table")).to_be_visible()


def test_a_die_typed_wrongly_three_checks_ago_takes_three_clicks_and_the_digit(group, visit):
    group.do("check", **CLIMB | {"skill": "Notice", "dice": [1, 2]})
    for _ in range(2):
        group.do("check", **CLIMB)
    gm, bill = visit(group.url, group.gm), visit(group.url, group.bill)
    gm.get_by_role("link", name="Fix Bill: Notice").click()
    gm.wait_for_load_state()
    gm.get_by_label("Dice", exact=True).click(position={"x": 8, "y": 12})
    gm.keyboard.type("9")
    expect(gm.locator("#on-the-sheets")).to_contain_text("Level 0 → 1")
    assert_accessible(gm)

    # The preview follows the game as well as the typing.
    group.do("award", character="Bill", skill="Notice", what="level", reason="A good idea")
    expect(gm.locator("#on-the-sheets")).to_contain_text("Level 1 → 2")
    gm.get_by_role("button", name="Save the correction").click()
    expect(gm.locator("#notices")).to_contain_text("Corrected “Bill: Notice”")
    expect(bill.locator("main")).to_contain_text("9 + 2 = 11, against 10")
    assert group.pool("Bill", "Notice").level == 2


def test_what_a_withdrawal_makes_illegal_can_be_dropped_from_a_phone(group, visit):
    added = group.add("Dov")
    for skill in ("Swim", "Climb"):
        group.do("check", character="Dov", skill=skill, target=10)
    gm = visit(f"{group.url}history/{added.id}/correct/", group.gm, width=360)
    gm.get_by_label("Withdraw it").check()
    gm.get_by_role("button", name="Drop them all").click()
    expect(gm.locator("#in-the-way")).to_contain_text("Saving withdraws these too")
    assert_accessible(gm)
    gm.get_by_label("Drop Dov: Swim").uncheck()
    expect(gm.locator("#in-the-way")).to_contain_text("Drop each of these")
    gm.get_by_label("Drop Dov: Swim").check()
    expect(gm.locator("#in-the-way")).to_contain_text("Saving withdraws these too")
    gm.get_by_role("button", name="Save the correction").click()
    expect(gm.locator("#notices")).to_contain_text("Withdrew “Added Dov”")
    assert group.character("Dov") is None
