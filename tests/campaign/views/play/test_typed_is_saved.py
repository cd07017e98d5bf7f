"""What is saved is what was typed and shown."""

import re

import pytest
from playwright.sync_api import expect

from tests.campaign.views.play.hands import fill, follow, keys, press
from tests.factories import Group

pytestmark = pytest.mark.once


@pytest.mark.parametrize(("typed", "rolled"), [("Art", "Art"), ("Lore", "Lore"), ("car", "Cartography")])
def test_a_check_completes_the_start_of_a_name_and_never_its_middle(visit, bakery, typed, rolled):
    bakery.add("Ann", skills={"Cartography": 2, "Folklore": 2})
    page = visit(bakery.url, bakery.gm)
    keys(page, f"a⇥{typed}⇥10⏎")
    expect(page.locator("#result h2")).to_contain_text(f"Ann · {rolled} ")


def test_a_box_for_new_names_completes_nothing_unasked(visit, bakery):
    page = visit(f"{bakery.url}teachers/", bakery.gm)
    form = page.locator("#add-teacher")
    form.get_by_label("Name").focus()
    keys(page, "Mei⇥Tea⇥4")
    press(page, "Add the teacher")
    assert bakery.pool("Mei", "Tea").level == 4
    form.get_by_label("Name").focus()
    keys(page, [*"Lin⇥pa", "ArrowDown", *"⇥6"])
    press(page, "Add the teacher")
    assert bakery.pool("Lin", "Pastry Chef").level == 6


def test_a_new_ability_is_the_one_typed_at_the_price_shown(visit, db):
    group = Group("chimera")
    group.add("Klar", points=5, skills={"Sneak": 1})
    group.add("Wolf", npc=True, known=True, skills={"Claw": 2})
    page = visit(f"{group.page_of('Klar')}spend/", group.gm)
    page.get_by_role("combobox").focus()
    keys(page, "Law⏎")
    expect(page.locator("#abilities + ul")).to_contain_text("Law +1")
    fill(page.locator("#buy-new"), name="Sneak")
    press(page, "Buy for 2 IP")
    expect(page.locator(".refusal")).to_contain_text("costs Klar 1 IP, not 2")
    assert group.character("Klar")["points"] == 3


def test_a_d100_typed_after_the_skill_is_the_roll(visit, db):
    group = Group("marks")
    group.add("Ida", skills={"Listen": 50})
    page = visit(group.url, group.gm)
    keys(page, "i⇥l⇥17⏎")
    expect(page.locator("#result .sum")).to_contain_text("17, needing 50 or under")


def test_enter_goes_down_the_real_dice_and_passes_the_week_from_the_last(visit, bakery):
    bakery.do("plan", character="Bill", skill="Pastry Chef", teacher="Pierre", source="Pastry Arts")
    page = visit(f"{bakery.url}week/", bakery.gm)
    expect(page.locator("#week")).not_to_contain_text("bank")
    page.get_by_label("Bill’s Pastry Chef lesson").focus()
    keys(page, "1 2⏎")
    expect(page.get_by_label("Bill’s Pastry Chef study")).to_be_focused()
    keys(page, "9 8⏎")
    expect(page.locator(".weeks")).to_contain_text(re.compile(r"1 \+ 2 .*9 \+ 8 ", re.S))


def test_everyone_is_the_whole_party_however_many_cards_are_shown(visit, db):
    group = Group()
    group.do("import", characters=[{"name": f"Hero {number}"} for number in range(30)])
    page = visit(group.url, group.gm)
    fill(page.locator("#check"), character="Everyone", skill="Spot", target=12)
    page.get_by_label("Hero 9’s dice").fill("3 3")
    page.get_by_role("checkbox", name="Hero 9").uncheck()
    press(page, "Roll")
    expect(page.locator(".refusal")).to_have_text("Tick this character, or empty their dice.")
    page.get_by_role("checkbox", name="Hero 9").check()
    press(page, "Roll")
    assert group.campaign.actions.get(kind="group_check").entries.count() == 30


def test_an_option_that_is_out_of_sight_is_not_sent(visit, db):
    group = Group("marks")
    group.add("Ida", skills={"Listen": 55})
    page = visit(f"{group.url}rules/", group.gm)
    page.locator("[name='options:study_weeks']").fill("")
    page.locator("[name='options:preset']").select_option("d20")
    expect(page.locator("#option-effect .warning")).to_contain_text("run from 55 to 55")
    press(page, "Save the rules")
    assert (group.game.rules.options.preset, group.game.rules.options.study_weeks) == ("d20", 16)


def test_a_new_skill_is_offered_its_attribute_wherever_it_is_typed(visit, bakery):
    page = visit(bakery.url, bakery.gm)
    page.locator("#check-more summary").click()
    fill(
        page.locator("#check"),
        character="Bill",
        skill="Climb",
        **{"opponent:character": "Ted", "opponent:skill": "Hurl"},
    )
    page.locator("[name='opponent:attribute']").select_option("Agility")
    press(page, "Roll")
    page.goto(f"{bakery.page_of('Bill')}edit/")
    fill(page.locator("#award"), skill="Whistle", reason="A fine tune")
    page.locator("#award [name=attribute]").select_option("Sense")
    press(page, "Award")
    governing = {skill.name: skill.attribute for skill in bakery.game.skills.values()}
    assert (governing["Hurl"], governing["Whistle"]) == ("Agility", "Sense")


def test_each_held_row_acts_alone(visit, bakery):
    checks = [{"character": who, "skill": "Spot", "outcome": "success", "secret": True} for who in ("Bill", "Ted")]
    bakery.do("group_check", checks=checks)
    page = visit(bakery.url, bakery.gm)
    page.locator("form[id^=held]", has_text="Ted").get_by_role("button", name="Reveal").click()
    expect(page.locator("form[id^=held]")).to_have_text([re.compile("Bill")])
    assert (bakery.pool("Bill", "Spot").level, bakery.pool("Ted", "Spot").level) == (0, 1)


def test_each_faded_flash_in_a_group_keeps_its_offer_until_it_is_taken(visit, db):
    group = Group("kore")
    for name in ("Odie", "Woz"):
        group.add(name, skills={"Club": 5})
    group.do("group_check", checks=[{"character": name, "skill": "Club", "dice": [1, 2]} for name in ("Odie", "Woz")])
    page = visit(group.url, group.gm)
    for name in ("Odie", "Woz"):
        press(page, re.compile(f"good play.*{name}"))
    expect(page.get_by_role("button", name="good play")).to_have_count(0)
    assert [group.pool(name, "Club").level for name in ("Odie", "Woz")] == [6, 6]


def test_a_mark_that_will_not_be_tested_has_no_box(visit, db):
    group = Group("kore", ike_cap=True)
    group.add("Odie", skills={"Club": 5}, marked={"Club": True})
    page = visit(f"{group.url}scenario/", group.gm)
    expect(page.locator(".mark")).to_contain_text("Clears untested. IKE allows 0 marks.")
    expect(page.locator(".faces")).to_have_count(0)


def test_a_scenario_open_in_two_tabs_ends_once(visit, db):
    group = Group("chimera")
    group.add("Klar")
    first, second = (visit(f"{group.url}scenario/", group.gm) for _ in range(2))
    press(first, "Roll and end the scenario")
    expect(first.locator("h1")).to_have_text("The scenario ends")
    first.go_back()
    for page in (first, second):
        expect(page.locator("h1")).to_have_text("That scenario has ended")
        expect(page.locator("#scenario")).to_have_count(0)
    assert group.game.calendar.scenario == 2


def test_the_pages_show_a_plan_as_it_will_be_when_time_passes(visit, bakery):
    bakery.do("plan", character="Bill", skill="Pastry Chef", teacher="Pierre")
    bakery.do("award", character="Bill", skill="Pastry Chef", what="level", amount=2, reason="A prize")
    page = visit(bakery.url, bakery.gm)
    expect(page.locator(".card .plan.none").first).to_contain_text("run out. Pierre (level 5) has nothing to teach")
    press(page, "Pass")
    expect(page.locator(".refusal")).to_contain_text("Bill’s plan for Pastry Chef has run out")
    assert bakery.game.week == 1
    bakery.add("Marie", npc=True, skills={"Pastry Chef": 9})
    bakery.do("edit_character", character="Bill", skills={"Pastry Chef": 4}, reason="Too soon")
    bakery.do("plan", character="Bill", skill="Pastry Chef", teacher="Pierre", then_teacher="Marie")
    bakery.do("award", character="Bill", skill="Pastry Chef", what="level", reason="Another prize")
    for path in ("", "week/", f"characters/{bakery.character('Bill').id}/plan/"):
        page.goto(bakery.url + path)
        shown = page.locator(".party .plan, #week .why, #current").first
        expect(shown).to_contain_text("Marie")
        expect(shown).not_to_contain_text("Pierre")


def test_a_player_can_reach_a_known_npc_in_any_ruleset(visit, db):
    group = Group("chimera")
    group.add("Klar")
    group.add("The reeve", npc=True, known=True)
    page = visit(f"{group.url}party/", group.seat("Klar"))
    follow(page, "The reeve")
    expect(page.locator("h1")).to_contain_text("The reeve")


def test_a_card_shows_the_whole_of_a_long_name_and_large_text_breaks_no_word(visit, db):
    group = Group()
    for name in "ABCDEF":
        group.add(name, skills={"Language (Ancient Mesopotamian)": 3, "Language (Ancient Mycenaean)": 3})
    page = visit(group.url, group.gm)
    assert page.evaluate("[...document.querySelectorAll('.skill > span')].every((e) => e.scrollWidth <= e.clientWidth)")
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    lines = "(e) => { const range = new Range(); range.selectNodeContents(e); return range.getClientRects().length }"
    assert page.locator("#time label > span").evaluate(lines) == 1


def test_a_request_card_keeps_its_odds_apart_from_their_reason(visit, bakery):
    bakery.do("request_roll", checks=[{"character": "Bill", "skill": "Climb", "target": 40}])
    page = visit(bakery.page_of("Bill"), bakery.seat("Bill"), width=360)
    expect(page.locator(".odds > p").first).to_have_text("0% to succeed · 0% to earn XP")
    expect(page.locator(".odds > p").nth(1)).to_have_text("No XP: a great failure teaches nothing.")
