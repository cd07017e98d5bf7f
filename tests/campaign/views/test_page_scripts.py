"""What the page scripts promise of every form, tried on the real pages."""

import re

import pytest
from playwright.sync_api import expect

from tests.campaign.views.play.hands import settle
from tests.factories import Group
from tests.support.browser import catch_up, wait_with

pytestmark = pytest.mark.once


@pytest.fixture
def group(server):
    group = Group(weekly_cap=9)
    group.add("Bill", skills={"Climb": 2, "Parry": 5})
    group.add("Cora", skills={"Swim": 3})
    return group


@pytest.fixture
def gm(group, visit):
    return visit(group.url, group.gm)


def field(page, name):
    return page.locator(f'#check [name="{name}"]').last


def type_a_check(page, dice=""):
    for name, value in {"character": "Bill", "skill": "Parry", "target": "12", "dice": dice}.items():
        field(page, name).fill(value)


def week_passes_elsewhere(group, page):
    group.do("pass_time")
    expect(page.locator(".masthead")).to_contain_text(f"Week {group.game.week}")


def count(group, kind):
    return group.campaign.actions.filter(kind=kind).count()


def hold_posts(page):
    """Returns the POSTs that are waiting to be let through."""
    held = []
    page.route(page.url, lambda route: held.append(route) if route.request.method == "POST" else route.continue_())
    return held


def first_of(held, page):
    wait_with(page, lambda: held, "the form to be sent")
    return held.pop(0)


def test_text_ticks_the_caret_suggestions_and_scroll_survive_an_update(group, gm):
    gm.set_viewport_size({"width": 360, "height": 640})
    gm.locator("#check-more summary").click()
    field(gm, "outcome").select_option("success")
    field(gm, "secret").check()
    field(gm, "skill").press_sequentially("pay")
    gm.keyboard.press("ArrowLeft")
    gm.evaluate("scrollTo(0, 90)")
    week_passes_elsewhere(group, gm)
    assert gm.evaluate("scrollY") == 90
    expect(gm.get_by_role("listbox")).to_be_visible()
    gm.keyboard.type("rr")
    expect(field(gm, "skill")).to_have_value("parry")
    expect(field(gm, "outcome")).to_have_value("success")
    expect(field(gm, "outcome")).to_be_visible()
    expect(field(gm, "secret")).to_be_checked()


def test_typing_in_a_part_that_a_script_has_shown_survives_an_update(group, gm):
    field(gm, "character").fill("Everyone")
    gm.keyboard.press("Tab")
    dice = gm.get_by_label("Cora’s dice")
    dice.press_sequentially("49")
    gm.keyboard.press("ArrowLeft")
    week_passes_elsewhere(group, gm)
    gm.keyboard.type(" ")
    expect(dice).to_have_value("4 9")


def test_typed_dice_stay_with_their_own_request_when_a_neighbour_goes(group, visit):
    group.do("request_roll", checks=[{"character": who, "skill": "Swim", "target": 9} for who in ("Bill", "Cora")])
    gm = visit(group.url, group.gm)
    requests = {group.game.characters[each.character].name: id for id, each in group.game.pending.items()}
    for name, dice in (("Bill", "1 1"), ("Cora", "2 2")):
        gm.locator(f"#answer-{requests[name]} [name=dice]").fill(dice)
    group.do("answer", pending=requests["Bill"])
    expect(gm.locator("[id^=answer-] [name=dice]")).to_have_count(1)
    expect(gm.locator("[id^=answer-] [name=dice]")).to_have_value("2 2")


def test_rows_that_were_added_survive_an_update(group, visit):
    gm = visit(f"{group.page_of('Bill')}edit/", group.gm)
    gm.get_by_role("button", name="Add another skill").click()
    gm.keyboard.type("Jug")
    week_passes_elsewhere(group, gm)
    gm.keyboard.type("gle")
    expect(gm.locator("#edit [data-client] input").first).to_have_value("Juggle")


def test_a_double_click_or_a_held_key_sends_once(group, gm):
    type_a_check(gm)
    gm.locator("#check").get_by_role("button", name="Roll", exact=True).dblclick(delay=150)
    expect(gm.locator("#result")).to_contain_text("Parry")
    gm.locator("#time [name=weeks]").focus()
    gm.keyboard.down("Enter")
    expect(gm.locator(".masthead")).to_contain_text("Week 2")
    gm.keyboard.down("Enter")
    gm.keyboard.up("Enter")
    gm.get_by_role("button", name="Pass", exact=True).dblclick(delay=150)
    expect(gm.locator(".masthead")).to_contain_text("Week 3")
    settle(gm)
    assert (count(group, "check"), count(group, "pass_time")) == (1, 2)


def test_a_check_that_was_not_saved_keeps_its_text_and_can_be_sent_again(group, gm):
    held = hold_posts(gm)
    type_a_check(gm, "4 9")
    gm.keyboard.press("Enter")
    first_of(held, gm).fulfill(status=503)
    expect(gm.locator("#check")).to_contain_text("Not saved")
    gm.unroute(gm.url)
    field(gm, "dice").press("Enter")
    expect(gm.locator("#result")).to_contain_text("4 + 9 + 5 level")
    assert count(group, "check") == 1


def test_a_refusal_stands_beside_its_field_as_text_and_survives_an_update(group, gm):
    type_a_check(gm)
    gm.locator("#check-more summary").click()
    field(gm, "modifier").fill("<b>2")
    gm.locator("#check-more summary").click()
    field(gm, "target").press("Enter")
    expect(field(gm, "modifier")).to_be_focused()
    week_passes_elsewhere(group, gm)
    expect(field(gm, "modifier")).to_have_accessible_description(re.compile("“<b>2” is not a whole number."))
    expect(field(gm, "modifier")).to_have_attribute("aria-invalid", "true")
    expect(field(gm, "skill")).to_have_value("Parry")
    gm.keyboard.type("2")
    expect(gm.locator(".refusal")).to_have_count(0)


def test_what_is_typed_while_a_check_is_on_its_way_is_kept(group, gm):
    held = hold_posts(gm)
    type_a_check(gm)
    gm.keyboard.press("Enter")
    route = first_of(held, gm)
    field(gm, "skill").fill("Climb")
    route.continue_()
    expect(gm.locator("#result")).to_contain_text("Parry")
    expect(field(gm, "skill")).to_have_value("Climb")
    expect(field(gm, "skill")).to_be_focused()
    expect(field(gm, "target")).to_have_value("")


def test_weeks_typed_before_somebody_else_passed_time_are_refused_once(group, gm):
    weeks = gm.locator("#time [name=weeks]")
    weeks.fill("6")
    week_passes_elsewhere(group, gm)
    weeks.press("Enter")
    expect(gm.locator("#time")).to_contain_text("It is already week 2")
    expect(gm.locator("#time [name=from_week]")).to_have_value("2")
    weeks.press("Enter")
    expect(gm.locator(".masthead")).to_contain_text("Week 8")


def start_editing(group, visit):
    page = visit(f"{group.page_of('Bill')}edit/", group.gm)
    page.locator("#edit [name=reason]").fill("A slip of the pen")
    return page, page.get_by_label("Parry XP"), page.locator("#edit").get_by_role("button", name="Save")


def earn_xp(group, page):
    group.do("award", character="Bill", skill="Parry", what="xp", reason="Earned meanwhile")
    week_passes_elsewhere(group, page)


def test_an_edit_form_leaves_alone_the_xp_that_was_earned_while_it_was_open(group, visit):
    page, xp, save = start_editing(group, visit)
    page.get_by_label("Climb level").fill("4")
    earn_xp(group, page)
    expect(xp).to_have_value("1")
    # This lands after the page last looked, so the form cannot know of it.
    page.route(page.url, lambda route: route.continue_() if route.request.method == "POST" else route.abort())
    group.do("award", character="Bill", skill="Parry", what="xp", reason="Earned again")
    with page.expect_response(lambda reply: reply.request.method == "POST"):
        save.click()
    assert (group.pool("Bill", "Climb").level, group.pool("Bill", "Parry").xp) == (4, 2)


def test_an_edit_of_xp_that_has_since_changed_says_so_before_it_replaces_it(group, visit):
    page, xp, save = start_editing(group, visit)
    xp.fill("4")
    earn_xp(group, page)
    save.click()
    expect(xp).to_have_accessible_description(
        "Parry: This changed to “1” while you were editing. Save again to replace that."
    )
    assert group.pool("Bill", "Parry").xp == 1
    catch_up(page)
    with page.expect_response(lambda reply: reply.request.method == "POST"):
        save.click()
    assert group.pool("Bill", "Parry").xp == 4


def test_neither_a_save_nor_an_update_scrolls_to_the_anchor_in_the_address(group, visit):
    gm = visit(f"{group.url}#time", group.gm)
    gm.set_viewport_size({"width": 360, "height": 300})
    type_a_check(gm)
    gm.keyboard.press("Enter")
    expect(gm.locator("#result")).to_contain_text("Parry")
    expect(gm.locator("#check :focus")).to_be_in_viewport()
    week_passes_elsewhere(group, gm)
    expect(gm.locator("#check :focus")).to_be_in_viewport()


def test_a_save_does_not_wait_for_an_update_and_the_update_is_made_afterwards(group, gm):
    held = []
    gm.route(gm.url, lambda route: route.continue_() if held or route.request.method == "POST" else held.append(route))
    with gm.expect_request(gm.url):
        gm.evaluate("void sennight.refresh()")
    type_a_check(gm)
    gm.keyboard.press("Enter")
    expect(gm.locator("#result")).to_contain_text("Parry")
    week_passes_elsewhere(group, gm)


def test_a_press_whose_form_goes_while_it_waits_is_said_not_to_be_saved_and_holds_up_no_other(group, visit):
    group.do("pass_time")
    group.do("undo")
    gm = visit(group.url, group.gm)
    held = hold_posts(gm)
    type_a_check(gm)
    gm.keyboard.press("Enter")
    check = first_of(held, gm)
    gm.locator("#redo button").click()
    gm.get_by_role("button", name="Pass", exact=True).click()
    check.continue_()
    expect(gm.locator("#toasts")).to_contain_text("Not saved")
    first_of(held, gm).continue_()
    expect(gm.locator(".masthead")).to_contain_text("Week 2")
    assert (count(group, "check"), count(group, "redo")) == (1, 0)
