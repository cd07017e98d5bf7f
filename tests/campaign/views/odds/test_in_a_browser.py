"""The odds pages in Chromium, under the real content security policy."""

import pytest
from playwright.sync_api import expect

from campaign.jinja import url
from tests.factories import Group
from tests.support.browser import assert_accessible

pytestmark = pytest.mark.once


def test_a_plan_takes_two_clicks_and_a_clash_offers_a_way_out(server, group, visit):
    group.do("plan", character="Bo", skill="Rowing", teacher="Ferryman")
    page = visit(url("planner", group.id), group.gm)
    page.get_by_role("link", name="Set a plan for Ann").click()
    page.get_by_role("button", name="Ferryman 55% a week up to 4 Full: Bo", exact=True).click()
    expect(page.locator(".refusal")).to_contain_text("no place for Ann: 1 place, held by Bo")
    page.get_by_role("button", name="Take Bo’s place").click()
    expect(page.locator(".toasts")).to_contain_text("Ann plans to learn Rowing.")
    assert_accessible(page)
    page.get_by_role("link", name="planner", exact=True).click()
    expect(page.locator("#outlooks")).to_contain_text("Ferryman can teach no more")
    expect(page.get_by_role("row", name="Bo")).to_contain_text("No plan")
    assert_accessible(page)


def test_a_hidden_teacher_stays_hidden_when_chosen_and_a_second_press_leaves_only_the_book(server, group, visit):
    group.add("Smuggler", npc=True, skills={"Rowing": 9})
    group.do("plan", character="Ann", skill="Rowing", source="Tide Tables")
    page = visit(url("plan", group.id, group.character("Ann").id), group.gm, color_scheme="dark")
    page.get_by_role("button", name="Smuggler").click()
    expect(page.locator(".toasts")).to_have_text("Ann plans to learn Rowing.")
    assert not group.character("Smuggler").known
    expect(page.locator("#current")).to_contain_text("lessons with Smuggler and studying Tide Tables")
    assert_accessible(page)
    page.get_by_role("button", name="Smuggler", pressed=True).click()
    expect(page.locator("#current")).to_contain_text("Rowing: studying Tide Tables.")


def test_on_a_phone_a_full_teacher_cannot_be_pressed_and_every_week_is_in_view(server, group, visit):
    group.do("plan", character="Bo", skill="Rowing", teacher="Ferryman")
    page = visit(url("planner", group.id), group.seat("Ann"), width=360)
    weeks = [cell.bounding_box() for cell in page.locator("[data-week]").all()]
    assert len(weeks) == 2 * 12
    assert all(box["x"] + box["width"] <= 360 for box in weeks)
    assert_accessible(page)
    page.get_by_role("link", name="Set a plan for Ann").click()
    expect(page.get_by_role("button", name="up to 4 Full: Bo")).to_be_disabled()
    assert_accessible(page)


def test_a_player_finds_a_route_on_a_dark_phone_and_takes_it(server, group, visit):
    ann = group.character("Ann").id
    page = visit(url("character", group.id, ann), group.seat("Ann"), width=360, color_scheme="dark")
    page.get_by_label("Goal level").fill("6")
    page.get_by_role("button", name="Work it out").click()
    expect(page.locator(".route")).to_contain_text("At level 4: studying Tide Tables")
    page.get_by_role("button", name="Make this the plan").click()
    expect(page.locator("#answer")).to_contain_text("That is the current plan")
    page.get_by_text("As a table").click()
    assert_accessible(page)
    for address in (url("planner", group.id), url("progress", group.id), url("character_progress", group.id, ann)):
        page.goto(address)
        assert_accessible(page)


def test_the_odds_follow_the_check_form_as_the_gm_types(server, group, visit):
    page = visit(group.url, group.gm)
    for name, value in (("character", "Ann"), ("skill", "Rowing"), ("target", "14")):
        page.locator(f"form:has(#check-odds) input[name={name}]").fill(value)
    expect(page.locator("#check-odds")).to_contain_text("55% to succeed")
    page.locator("form:has(#check-odds) input[name=target]").fill("23")
    expect(page.locator("#check-odds")).to_contain_text("1% to succeed")


def test_a_gm_sees_a_house_rule_before_adopting_it(server, visit):
    group = Group("kore")
    page = visit(url("rules", group.id), group.gm, width=360)
    page.locator("[name='options:trial']").select_option("gated")
    expect(page.locator("#option-effect")).to_contain_text("What this would change")
    assert_accessible(page)
    page.get_by_role("link", name="Try it in the lab").click()
    expect(page.locator("[name='b:trial']")).to_have_value("gated")
    assert_accessible(page)
    page.get_by_role("button", name="Adopt B").click()
    expect(page.locator("#findings")).to_contain_text("B is in play")
    assert group.game.rules.options.trial == "gated"


def test_adopting_saves_the_side_as_it_is_on_screen_though_it_was_not_compared(server, visit):
    group = Group("kore")
    page = visit(url("lab", group.id) + "?b:trial=gated", group.gm)
    page.locator("[name='b:trial']").select_option("off")
    page.locator("[name='b:flash']").select_option("twice")
    page.get_by_role("button", name="Adopt B").click()
    expect(page.locator("#findings")).to_contain_text("B is in play")
    assert (group.game.rules.options.trial, group.game.rules.options.flash) == ("off", "twice")
    page.reload()
    expect(page.locator("[name='b:trial']")).to_have_value("off")
