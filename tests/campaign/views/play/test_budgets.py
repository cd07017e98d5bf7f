"""Quicker than a pencil: each moment at the table, in clicks and keys."""

import re

import pytest
from playwright.sync_api import expect

from tests.campaign.views.play.hands import check, fill, follow, keys, press, settle
from tests.campaign.views.play.tables import cthulhu, dragonbane
from tests.support.browser import wait_with

pytestmark = pytest.mark.once


@pytest.fixture
def desk(visit, bakery):
    page = visit(bakery.url, bakery.gm)
    page.evaluate("window.neverReloaded = true")
    return page


def assert_ready_for_the_next(page):
    settle(page)
    expect(page.get_by_role("combobox", name="Who")).to_be_focused()
    assert page.evaluate("window.neverReloaded")


def keys_to_roll(page, **wanted):
    """Enters a check as a person would who watches the screen, and returns how many keys the page made them press."""
    pressed = 0
    for name, text in wanted.items():
        field = page.locator(f"#check [name={name}]").last
        while not field.evaluate("field => field === document.activeElement"):
            pressed += keys(page, "⇥")
            assert pressed < 50, f"Tab never reaches {name}"
        for letter in text:
            pressed += keys(page, letter)
            if page.get_by_role("option", name=text, exact=True, selected=True).count():
                break
    return pressed + keys(page, "⏎")


def test_the_cursor_starts_in_the_check_form(desk):
    expect(desk.get_by_role("combobox", name="Who")).to_be_focused()


def test_a_check_with_the_apps_dice_takes_eight_keys(desk):
    assert keys_to_roll(desk, character="Bill", skill="Pastry Chef", target="17") <= 8
    expect(desk.locator("#result")).to_contain_text(re.compile(r"Bill · Pastry Chef.*against 17", re.S))
    assert_ready_for_the_next(desk)
    expect(desk.locator("#announcer")).to_contain_text("against 17")


def test_a_check_with_the_apps_dice_takes_three_clicks(desk):
    desk.locator(".party .card", has_text="Ted").get_by_role("button", name=re.compile("Pastry Chef")).click()
    desk.locator("#check").get_by_role("button", name="15", exact=True).click()
    press(desk, "Roll")
    expect(desk.locator("#result")).to_contain_text(re.compile(r"Ted · Pastry Chef.*against 15", re.S))
    assert_ready_for_the_next(desk)


def test_a_check_with_real_dice_takes_twelve_keys(desk):
    assert keys_to_roll(desk, character="Bill", skill="Pastry Chef", target="17", dice="4 9") <= 12
    expect(desk.locator("#result")).to_contain_text("4 + 9 + 3 level = 16, against 17")
    assert_ready_for_the_next(desk)


def test_a_check_typed_ahead_of_a_slow_reply_is_its_own(desk, bakery):
    held = []
    desk.route(
        "**/*", lambda route: held.append(route) if route.request.method == "POST" and not held else route.continue_()
    )
    keys(desk, "b⇥pa⇥17⇥4 9⏎t⇥pa⇥17⏎")
    wait_with(desk, lambda: held, "the first check to be sent")
    held[0].continue_()
    expect(desk.locator("#result h2")).to_contain_text("Ted · Pastry Chef")
    asked = bakery.campaign.actions.filter(kind="check").order_by("position").values_list("request", flat=True)
    assert [(each["character"], each["target"], each.get("dice")) for each in asked] == [
        ("Bill", 17, [4, 9]),
        ("Ted", 17, None),
    ]
    assert_ready_for_the_next(desk)


def test_a_new_skill_takes_its_name_and_one_key(desk, bakery):
    keys(desk, "b⇥Juggle⇥10⇥9 9⏎")
    expect(desk.locator("#result")).to_contain_text("Juggle rises to 1")
    assert bakery.pool("Bill", "Juggle").level == 1
    assert_ready_for_the_next(desk)


def test_a_plan_takes_two_clicks_from_the_table(desk, bakery):
    follow(desk, "No plan for Bill")
    press(desk, re.compile("^Pastry Arts"))
    assert len(bakery.game.plans) == 1


def test_six_weeks_take_two_clicks_and_a_double_click_passes_them_once(desk, bakery):
    desk.locator("#time").get_by_role("button", name="6", exact=True).click()
    desk.get_by_role("button", name="Pass", exact=True).dblclick(delay=150)
    expect(desk.locator(".week")).to_have_text("Week 7")
    settle(desk)
    assert bakery.game.week == 7


def test_a_regrade_takes_one_click(desk, bakery):
    check(desk, "Bill", "Pastry Chef", target=17, dice="1 1")
    assert bakery.pool("Bill", "Pastry Chef").xp == 1
    press(desk, "Success")
    expect(desk.locator("#result")).to_contain_text("regraded from great failure")
    assert bakery.pool("Bill", "Pastry Chef").xp == 2
    assert_ready_for_the_next(desk)


def test_an_undo_too_many_is_put_back_with_one_key(desk, bakery):
    check(desk, "Bill", "Pastry Chef", target=17, dice="9 9")
    expect(desk.locator("#redo")).to_have_count(0)
    keys(desk, ["Escape", "U"])
    expect(desk.locator("#redo")).to_have_text("Redo Bill: Pastry Chef")
    keys(desk, ["Escape", "R"])
    expect(desk.locator("#result")).to_contain_text("9 + 9 + 3 level")
    expect(desk.locator("#redo")).to_have_count(0)
    assert bakery.pool("Bill", "Pastry Chef").xp == 2


@pytest.mark.parametrize(("way", "rolled"), [("Yes, Pastry Chef", "Pastry Chef"), ("No, it is new", "Pastry Cheff")])
def test_a_slip_in_a_skills_name_is_asked_about_and_settled_in_one_click(desk, bakery, way, rolled):
    skills = len(bakery.game.skills)
    keys(desk, "b⇥Pastry Cheff⇥17⇥4 9⏎")
    expect(desk.locator(".refusal")).to_contain_text("Did you mean Pastry Chef?")
    assert len(bakery.game.skills) == skills
    press(desk, way)
    expect(desk.locator("#result h2")).to_contain_text(re.compile(f"Bill · {rolled} "))
    assert len(bakery.game.skills) == skills + (rolled == "Pastry Cheff")
    assert_ready_for_the_next(desk)


def test_enter_takes_the_skill_that_was_probably_meant(desk):
    keys(desk, "b⇥Clmb⇥17⏎")
    expect(desk.get_by_role("button", name="Yes, Climb")).to_be_focused()
    keys(desk, "⏎")
    expect(desk.locator("#result h2")).to_contain_text("Bill · Climb")


@pytest.mark.parametrize("by", ["key", "click"])
def test_half_a_name_means_the_suggestion_however_the_field_is_left(desk, by):
    fill(desk.locator("#check"), character="Bill", target=15)
    desk.locator("#check [name=skill]").press_sequentially("pa")
    expect(desk.locator("#check-odds")).to_contain_text("45% to succeed")
    desk.keyboard.press("Alt+a") if by == "key" else desk.get_by_role("button", name="Ask the player").click()
    expect(desk.locator("#waiting")).to_contain_text("Bill is asked to roll Pastry Chef against 15")


def test_what_arrives_by_itself_is_read_out_too(desk, visit, bakery):
    phone = visit(bakery.page_of("Bill"), bakery.seat("Bill"), width=360)
    bakery.do("request_roll", checks=[{"character": "Bill", "skill": "Climb", "target": 15}])
    expect(phone.locator("#announcer")).to_contain_text("Bill, roll Climb against 15")
    press(phone, "Roll")
    for page in (phone, desk):
        expect(page.locator("#announcer")).to_contain_text("+ 1 level − 1 Wit =")


def test_a_wrong_die_three_checks_ago_takes_three_clicks_and_the_digit(desk, bakery):
    check(desk, "Bill", "Pastry Chef", target=17, dice="4 1")
    for skill in ("Climb", "Swim"):
        check(desk, "Ted", skill, target=17)
    follow(desk, "Fix Bill: Pastry Chef")
    desk.get_by_role("img", name="d10 showing 1").click()
    keys(desk, "9")
    expect(desk.locator("#on-the-sheets")).to_contain_text("XP 1 → 2")
    press(desk, "Save the correction")
    expect(desk.locator("#undo")).to_contain_text("Corrected Bill: Pastry Chef")
    assert bakery.pool("Bill", "Pastry Chef").xp == 2


def test_everyone_rolls_from_the_same_form(desk, bakery):
    keys(desk, "e⇥pa⇥15")
    desk.get_by_label("Bill’s dice").fill("0 0")
    desk.get_by_label("Ted’s dice").fill("11 1")
    press(desk, "Roll")
    expect(desk.get_by_label("Ted’s dice")).to_have_accessible_description(re.compile("A d10 has no 11"))
    desk.get_by_label("Ted’s dice").fill("1,1")
    press(desk, "Roll")
    expect(desk.locator("#result summary")).to_have_count(2)
    assert (bakery.pool("Bill", "Pastry Chef").xp, bakery.pool("Ted", "Pastry Chef").xp) == (2, 0)


def test_a_tie_stops_a_run_which_then_goes_on(desk, bakery):
    bakery.do("set_options", options={"ties": "ask"})
    bakery.do("plan", character="Bill", skill="Pastry Chef", source="Pastry Arts")
    tie = {"week": 1, "character": "Bill", "skill": "Pastry Chef", "roll": "study", "faces": [7, 8]}
    bakery.do("pass_time", weeks=3, dice=[tie])
    expect(desk.locator(".attention")).to_contain_text("Pastry Arts: 7 + 8 + 3 level − 1 Wit = 17, against 17")
    desk.get_by_label("Make this the rule").check()
    press(desk, "It does")
    press(desk, "Go on: 2 more weeks")
    expect(desk.get_by_role("heading", level=1)).to_have_text("Weeks 2–3 pass")
    assert bakery.game.rules.options.ties == "succeed"


def test_the_table_types_its_own_dice_for_a_week(desk, bakery):
    bakery.do("plan", character="Bill", skill="Pastry Chef", teacher="Pierre", source="Pastry Arts")
    follow(desk, "Use real dice for this week")
    expect(desk.get_by_text("Lesson: Pierre. Succeeds on 14 or more.")).to_be_visible()
    desk.get_by_label(re.compile("Pastry Chef lesson")).fill("1 2")
    desk.get_by_label(re.compile("Pastry Chef study")).fill("0+9")
    press(desk, "Pass the week")
    expect(desk.get_by_text("Pastry Arts: 10 + 9 + 3 level − 1 Wit = 21, against 17")).to_be_visible()


def test_a_clash_over_a_book_names_both_people_and_offers_a_way_out(visit, bakery):
    bakery.do("edit_source", source="Pastry Arts", readers=1)
    bakery.do("plan", character="Ted", skill="Pastry Chef", source="Pastry Arts")
    page = visit(f"{bakery.page_of('Bill')}plan/", bakery.gm)
    press(page, re.compile("^Pastry Arts"))
    expect(page.locator(".refusal")).to_contain_text(re.compile("Bill.*Ted"))
    press(page, "Take Ted’s place")
    assert [plan.character for plan in bakery.game.plans.values()] == [bakery.character("Bill").id]


def test_a_teacher_is_one_short_form(visit, bakery):
    page = visit(f"{bakery.url}teachers/", bakery.gm)
    fill(page.locator("#add-teacher"), **{"name": "Hale", "rows:0:name": "Parry", "rows:0:skills": 6})
    page.locator("#add-teacher").get_by_label("The new skill is governed by").select_option("Agility")
    press(page, "Add the teacher")
    assert (bakery.pool("Hale", "Parry").level, bakery.character("Hale").known) == (6, False)
    assert bakery.game.skills[bakery.pool("Hale", "Parry").skill].attribute == "Agility"


def test_the_shortcuts_are_listed_and_work(desk):
    keys(desk, ["Escape", "?"])
    expect(desk.get_by_role("dialog")).to_contain_text("Make it secret")
    keys(desk, ["Escape", "s"])
    expect(desk.get_by_label("Secret", exact=True)).to_be_checked()
    keys(desk, "m")
    expect(desk.get_by_label("Modifier", exact=True)).to_be_focused()


@pytest.fixture
def keeper(visit):
    group = cthulhu()
    page = visit(group.url, group.gm)
    page.evaluate("window.neverReloaded = true")
    return page


@pytest.mark.parametrize(("skill", "needing"), [("Spot Hidden", 57), ("POW", 65), ("Luck", 50), ("Library Use", 20)])
def test_a_d100_check_with_real_dice_takes_twelve_keys_whatever_is_rolled(keeper, skill, needing):
    assert keys_to_roll(keeper, character="Ida", skill=skill, dice="74") <= 12
    expect(keeper.locator("#result")).to_contain_text(re.compile(f"Ida · {skill}.*74, needing {needing}", re.S))
    assert_ready_for_the_next(keeper)


@pytest.mark.parametrize("by", ["key", "click"])
def test_a_bonus_die_takes_one_more_key_or_click_and_does_not_stick(keeper, by):
    keys(keeper, "i⇥s⇥")
    keeper.keyboard.press("Alt+b") if by == "key" else keeper.get_by_role("button", name="Bonus die").click()
    expect(keeper.locator("#check-odds")).to_contain_text("81% to succeed")
    keys(keeper, "74 20⏎")
    expect(keeper.locator("#result")).to_contain_text("24 (kept from 74 and 24, with a bonus die)")
    assert_ready_for_the_next(keeper)
    keys(keeper, "⇥s⇥74⏎")
    expect(keeper.locator("#result .sum")).to_have_text("74, needing 57 or under")


@pytest.mark.parametrize("by", ["key", "click"])
@pytest.mark.parametrize(("button", "key", "badge"), [("Push", "o", "Pushed"), ("Spend 7 Luck", "k", "Bought")])
def test_a_push_or_spending_luck_takes_one_more_key_or_click(keeper, by, button, key, badge):
    keys(keeper, "i⇥s⇥64⏎")
    expect(keeper.get_by_role("button", name=button)).to_be_visible()
    keeper.keyboard.press(f"Alt+{key}") if by == "key" else press(keeper, button)
    expect(keeper.locator("#result h2")).to_contain_text(badge)
    assert_ready_for_the_next(keeper)


def test_a_push_for_a_condition_takes_one_click_and_enter_chooses_none(visit):
    group = dragonbane()
    group.do("check", character="Krisanna", skill="Swords", dice=[18])
    page = visit(group.url, group.gm)
    page.get_by_label("Real dice for pushing").press_sequentially("3\n")
    expect(page.locator(".refusal")).to_contain_text("Choose the condition")
    press(page, re.compile("Push, and become Scared"))
    expect(page.locator("#result .sum")).to_contain_text("Pushed: 3, needing 14")
    assert group.character("Krisanna").conditions == ["Scared"]


def test_xp_for_the_whole_party_is_one_form(desk, visit, bakery):
    follow(desk, "Award the party")
    fill(desk.locator("#award-party"), **{"awards:0:amount": 2, "awards:0:reason": "The great bake"})
    press(desk, "Award")
    expect(desk.locator("#waiting h2")).to_have_text(["Bill has 2 XP to place", "Ted has 2 XP to place"])
    phone = visit(bakery.url, bakery.seat("Bill"), width=360)
    phone.locator(".picks").get_by_label("Pastry Chef").select_option("2")
    press(phone, "Place 2 XP")
    assert bakery.pool("Bill", "Pastry Chef").xp == 3
