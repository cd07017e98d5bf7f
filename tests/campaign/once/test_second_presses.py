"""Lost replies and quick second presses, in a browser."""

import pytest
from playwright.sync_api import expect

from campaign.people import tokens
from tests.campaign.views.test_page_scripts import count, field, first_of, hold_posts, type_a_check
from tests.factories import Group

pytestmark = pytest.mark.once


@pytest.fixture
def group(server):
    group = Group(weekly_cap=9)
    group.add("Bill", skills={"Climb": 2, "Parry": 5})
    return group


@pytest.fixture
def gm(group, visit):
    return visit(group.url, group.gm)


def lose_a_reply(page):
    """The next save reaches the server, and its reply never comes back."""
    lost = []

    def carry(route):
        if lost or route.request.method != "POST":
            return route.continue_()
        lost.append(route.fetch())
        return route.abort()

    page.route(page.url, carry)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_second_enter_on_the_heels_of_the_reply_passes_no_more_time(group, gm):
    gm.clock.set_fixed_time(1000)
    gm.fill("#time [name=weeks]", "6")
    gm.keyboard.press("Enter")
    expect(gm.locator(".masthead")).to_contain_text("Week 7")
    gm.clock.set_fixed_time(1000.4)
    gm.keyboard.press("Enter")
    expect(gm.locator("[aria-busy]")).to_have_count(0)
    assert group.game.week == 7

    gm.clock.set_fixed_time(1002)
    gm.keyboard.press("Enter")
    expect(gm.locator(".masthead")).to_contain_text("Week 8")
    gm.fill("#time [name=weeks]", "2")
    gm.keyboard.press("Enter")
    expect(gm.locator(".masthead")).to_contain_text("Week 10")


def test_after_a_lost_reply_the_page_shows_the_saved_check_and_the_same_check_can_be_made_again(group, gm):
    lose_a_reply(gm)
    type_a_check(gm, "4 9")
    button(gm, "Roll").click()
    expect(gm.locator("#result")).to_contain_text("4 + 9 + 5 level")
    expect(gm.locator(".refusal")).to_have_count(0)
    gm.locator("#undo button").click()
    expect(gm.locator("#redo")).to_be_visible()
    type_a_check(gm, "4 9")
    button(gm, "Roll").click()
    expect(gm.locator("#redo")).to_have_count(0)
    assert group.campaign.actions.filter(kind="check", fate="standing").count() == 1


def test_a_check_that_arrives_late_is_found_and_nothing_is_sent_until_it_has(group, gm):
    held = hold_posts(gm)
    type_a_check(gm, "4 9")
    button(gm, "Roll").click()
    route = first_of(held, gm)
    route.abort()
    expect(gm.locator("#check")).to_contain_text("Not saved")
    with gm.expect_response("**/saved/**"):
        group.do("pass_time")
    assert (held, count(group, "check")) == ([], 0)

    gm.unroute(gm.url)
    gm.request.fetch(route.request)
    expect(gm.locator("#result")).to_contain_text("4 + 9 + 5 level")
    expect(gm.locator(".refusal")).to_have_count(0)
    assert count(group, "check") == 1


def test_other_dice_sent_while_in_doubt_make_no_second_check_and_stay_typed(group, gm):
    gm.route("**/saved/**", lambda route: route.abort())
    lose_a_reply(gm)
    type_a_check(gm, "4 9")
    button(gm, "Roll").click()
    expect(gm.locator("#check")).to_contain_text("safe to press again")
    field(gm, "dice").fill("1 1")
    button(gm, "Roll").click()
    expect(gm.locator("#toasts")).to_contain_text("Your earlier press was saved after all")
    gm.unroute("**/saved/**")
    expect(field(gm, "target")).to_have_value("")
    expect(field(gm, "dice")).to_have_value("1 1")
    assert count(group, "check") == 1


def test_a_token_whose_reply_was_lost_is_shown_and_stays_in_view(group, visit):
    page = visit("/accounts/", group.gm)
    lose_a_reply(page)
    page.fill("[name=label]", "Dice bot")
    page.keyboard.press("Enter")
    expect(page.locator("#new-token")).to_be_visible()
    page.evaluate("sennight.refresh()")
    assert tokens.user_for(page.inner_text("#new-token")) == group.gm
    page.reload()
    assert group.gm.tokens.count() == 1


def fix_page(group, visit):
    check = group.do("check", character="Bill", skill="Parry", target=12, dice=[1, 2])
    return visit(f"{group.url}history/{check.id}/correct/", group.gm)


def retype(page, dice):
    page.fill("#correction [name=dice]", dice)
    expect(page.locator("#preview")).to_contain_text(dice.replace(" ", " + "))


def test_a_correction_is_saved_once_though_the_page_catches_up_before_the_retry(group, visit):
    gm = fix_page(group, visit)
    retype(gm, "9 9")
    save = button(gm, "Save the correction")
    revision = save.get_attribute("value")
    gm.route("**/saved/**", lambda route: route.abort())
    lose_a_reply(gm)
    save.click()
    expect(gm.locator("#correction")).to_contain_text("safe to press again")
    expect(save).not_to_have_attribute("value", revision)
    with gm.expect_response(lambda reply: "revision" in (reply.request.post_data or "")):
        save.click()
    gm.unroute("**/saved/**")
    expect(gm.locator("#notices")).to_contain_text("Undo takes that back")
    assert count(group, "correct") == 1


@pytest.mark.parametrize("how", ["Enter", "click"])
def test_save_never_saves_dice_that_the_preview_has_not_shown(group, visit, how):
    gm = fix_page(group, visit)
    retype(gm, "9 9")
    save = button(gm, "Save the correction")
    gm.route(
        gm.url, lambda route: route.continue_() if "revision" in (route.request.post_data or "") else route.abort()
    )
    gm.fill("#correction [name=dice]", "8 7")
    gm.keyboard.press("Enter") if how == "Enter" else save.click()
    expect(gm.locator(".refusal")).to_contain_text("the preview had not caught up")
    assert count(group, "correct") == 0

    gm.unroute(gm.url)
    group.do("pass_time")
    expect(gm.locator(".masthead")).to_contain_text("Week 2")
    expect(gm.locator("#preview")).to_contain_text("8 + 7")
    save.click()
    expect(gm.locator("#notices")).to_contain_text("Undo takes that back")


@pytest.mark.parametrize("pressed_before_the_reply", [True, False])
def test_a_reply_does_not_untick_secret_while_the_next_check_is_being_typed(group, gm, pressed_before_the_reply):
    held = hold_posts(gm)
    field(gm, "secret").check()
    type_a_check(gm)
    gm.keyboard.press("Enter")
    first = first_of(held, gm)
    field(gm, "skill").fill("Climb")
    field(gm, "target").fill("9")
    if pressed_before_the_reply:
        gm.keyboard.press("Enter")
    first.continue_()
    expect(gm.locator("form[id^=held-]")).to_have_count(1)
    if not pressed_before_the_reply:
        gm.keyboard.press("Enter")
    first_of(held, gm).continue_()
    expect(gm.locator("#result")).to_contain_text("Climb")
    assert [each.secret for each in group.campaign.actions.filter(kind="check")] == [True, True]
    expect(field(gm, "secret")).not_to_be_checked()


def test_weeks_chosen_before_the_gms_own_undo_still_pass(group, visit):
    group.do("pass_time", weeks=10)
    gm = visit(group.url, group.gm)
    gm.locator("#time").get_by_role("button", name="4").click()
    gm.locator("#undo button").click()
    expect(gm.locator("#redo")).to_be_visible()
    button(gm, "Pass").click()
    expect(gm.locator(".masthead")).to_contain_text("Week 5")


@pytest.fixture
def marked(server):
    group = Group("kore")
    group.add("Bill", skills={"Climb": 2})
    group.do("award", character="Bill", skill="Climb", what="marked", reason="A fine try")
    return group


def test_a_die_typed_for_a_skill_is_used_though_the_skill_is_renamed(marked, visit):
    marked.do("end_scenario", wait=["Bill"])
    phone = visit(marked.page_of("Bill"), marked.seat("Bill"), width=360)
    phone.fill("[name$=faces]", "7")
    marked.do("edit_skill", skill="Climb", name="Scaling")
    expect(phone.locator("form[id^=owed-]")).to_contain_text("Scaling")
    with phone.expect_request(lambda request: request.method == "POST") as sent:
        button(phone, "Roll").click()
    assert "Scaling" in sent.value.post_data
    expect(phone.locator("form[id^=owed-]")).to_have_count(0)
    assert marked.campaign.actions.get(kind="roll_owed").entries.exclude(dice=[]).get().dice == [[10, 7]]


def test_a_tick_beside_a_character_survives_their_renaming(marked, visit):
    gm = visit(f"{marked.url}scenario/", marked.gm)
    gm.get_by_label("Roll these later").check()
    marked.do("edit_character", character="Bill", name="William")
    expect(gm.locator("#scenario")).to_contain_text("William")
    expect(gm.get_by_label("Roll these later")).to_be_checked()


def test_a_level_typed_on_a_sheet_is_saved_though_the_skill_and_the_character_are_renamed(group, visit):
    gm = visit(f"{group.page_of('Bill')}edit/", group.gm)
    gm.get_by_label("Climb level").fill("4")
    gm.fill("#edit [name=reason]", "A slip of the pen")
    group.do("edit_skill", skill="Climb", name="Scaling")
    group.do("edit_character", character="Bill", name="William")
    expect(gm.locator(".eyebrow")).to_have_text("William")
    expect(gm.get_by_label("Scaling level")).to_have_value("4")
    button(gm, "Save").click()
    expect(gm.get_by_role("heading", level=1)).to_contain_text("William")
    assert group.pool("William", "Scaling").level == 4


@pytest.mark.parametrize("clutch", [False, True])
@pytest.mark.parametrize("scrolled", [0, 190, 400])
def test_a_players_result_is_in_view_after_their_tap(server, visit, scrolled, clutch):
    group = Group("chimera")
    group.add("Bill", skills={f"Craft {number}": 1 for number in range(40)})
    group.do("request_roll", checks=[{"character": "Bill", "skill": "Craft 1", "target": 16}])
    if clutch:
        group.do("answer", pending=min(group.game.pending), clutch=1, dice=[3, 17])
    phone = visit(group.page_of("Bill"), group.seat("Bill"), width=360, has_touch=True, is_mobile=True)
    phone.evaluate(f"scrollTo(0, {scrolled})")
    phone.locator(".attention button").first.tap()
    expect(phone.locator("#result")).to_be_in_viewport(ratio=1)
