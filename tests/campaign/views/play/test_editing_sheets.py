"""The GM's forms for a character's counters and standard skills, for counters, and for skills."""

import re

import pytest
from playwright.sync_api import expect

from rules.state.records import Counter, Skill
from tests.campaign.once.test_pins import opened
from tests.campaign.views.play import tables
from tests.campaign.views.play.hands import fill, keys, press
from tests.factories import Group
from tests.support.browser import assert_accessible

pytestmark = pytest.mark.django_db


@pytest.fixture
def group(client):
    group = tables.cthulhu()
    client.force_login(group.gm)
    return group


def skill_page(group, name):
    return f"{group.url}skills/{group.game.named(Skill, name).id}/"


def test_an_investigator_is_typed_in_from_top_to_bottom(visit):
    group = Group("marks")
    page = visit(f"{group.url}characters/", group.gm)
    expect(page.get_by_label("Name", exact=True)).to_be_focused()
    keys(page, "Ida⇥45⇥60⇥55⇥70⇥50⇥80⇥65⇥85⇥65⇥50⇥11⇥13⇥⇥⏎")
    keys(page, "Cash⇥200")
    page.get_by_label("Accounting").focus()
    keys(page, "40⇥⇥30")
    page.get_by_role("combobox").first.press_sequentially("spot")
    page.get_by_role("option", name="Spot Hidden").click()
    keys(page, "57")
    assert_accessible(page)
    press(page, "Add the character")
    ida = group.character("Ida")
    assert (ida.attributes["STR"], ida.attributes["EDU"]) == (45, 85)
    counters = {"Sanity": 65, "Luck": 50, "Hit points": 11, "Magic points": 13, "Cash": 200}
    assert tables.counters_of(group, "Ida") == counters
    levels = {skill.name: group.pool("Ida", skill.name).level for skill in group.game.skills.values()}
    assert levels == {"Accounting": 40, "Appraise": 30, "Spot Hidden": 57}


def test_a_new_counter_needs_a_value(client, group):
    reply = client.post(f"{group.url}characters/", {"kind": "add_character", "name": "Al", "rows:c0:name": "Cash"})
    assert reply.json()["errors"] == {"rows:c0:counters": "Give a number for Cash."}


@pytest.mark.parametrize("counter", ["Sanity", "Doom"], ids=["that they had", "that they lacked"])
def test_a_counter_that_moved_during_an_edit_is_not_overwritten(client, group, counter):
    send = opened(client, group.page_of("Ida") + "edit/", "edit")
    group.do("adjust", character="Ida", counter=counter, amount=2)
    moved = tables.counters_of(group, "Ida")[counter]
    reply = send({f"counters:{counter}": "40"})
    assert reply.status_code == 409
    assert f"This changed to “{moved}”" in reply.json()["errors"][f"counters:{counter}"]
    assert send({"notes": "Brave"}).status_code == 302
    assert tables.counters_of(group, "Ida")[counter] == moved


def test_an_edit_follows_a_renamed_counter_and_takes_off_an_emptied_one(client, group):
    send = opened(client, group.page_of("Harvey") + "edit/", "edit")
    group.do("edit_counter", counter="Doom", name="Dread")
    assert send({"counters:Doom": "9", "counters:Luck": ""}).status_code == 302
    assert tables.counters_of(group, "Harvey") == {"Sanity": 65, "Hit points": 11, "Magic points": 13, "Dread": 9}


def test_the_gm_adds_a_counter_and_changes_one_of_the_games_own(visit):
    group = Group("marks")
    page = visit(f"{group.url}counters/", group.gm, width=360)
    form = page.locator("#add-counter")
    fill(form, name="Cash", low=5, high=1)
    form.get_by_label("Hidden from the players").check()
    press(page, "Add the counter")
    expect(form.get_by_label("Highest")).to_have_accessible_description(re.compile("cannot be below"))
    fill(form, high="")
    press(page, "Add the counter")
    page.locator("summary", has_text="Luck").click()
    fill(page.locator("#counter-2"), high="")
    assert_accessible(page)
    press(page, "Save Luck")
    expect(page.locator("summary", has_text="Luck")).to_contain_text("0 or more")
    cash, luck = (group.game.named(Counter, name) for name in ("Cash", "Luck"))
    assert (cash.low, cash.hidden, cash.rollable) == (5, True, False)
    assert (luck.low, luck.high, luck.rollable) == (0, None, True)


@pytest.mark.parametrize(
    ("preset", "fields"),
    [
        ("d100", {"base", "base_share", "attribute", "never_marked", "never_pushed"}),
        ("d100_int", {"base", "base_share", "attribute", "never_marked"}),
        ("d20", {"base", "attribute", "never_marked", "never_pushed"}),
    ],
)
def test_a_skills_page_offers_what_its_game_has(client, preset, fields):
    group = Group("marks", preset=preset)
    group.do("add_skill", name="Juggle")
    client.force_login(group.gm)
    names = re.findall(r'name="(base\w*|never\w*|attribute)"', client.get(skill_page(group, "Juggle")).text)
    assert set(names) == fields


def test_a_base_chance_follows_a_characteristic_until_that_is_taken_away(client, group):
    address = skill_page(group, "Appraise")
    opened(client, address, "edit")({"base_share": "50", "attribute": "INT"})
    assert group.pool("Ida", "Appraise").level == 45
    opened(client, address, "edit")({"attribute": ""})
    assert group.pool("Ida", "Appraise").level == 5


def test_a_standard_skill_that_is_added_keeps_what_the_game_says_of_it(visit):
    group = Group("marks")
    page = visit(f"{group.url}skills/", group.gm)
    page.get_by_role("combobox", name="New skill").press_sequentially("cred")
    page.get_by_role("option", name="Credit Rating").click()
    press(page, "Add")
    assert group.game.named(Skill, "Credit Rating")["never_marked"]


def test_the_gm_is_told_of_skills_that_the_game_keeps_elsewhere(client):
    group = Group("marks")
    for name in ("Luck", "POW"):
        group.do("add_skill", name=name)
    group.add("Ida", skills={"Luck": 50, "POW": 65, "Listen": 40})
    client.force_login(group.gm)
    address = f"{group.url}skills/"
    assert client.get(address).text.count("Turn it into") == 2
    for name in ("Luck", "POW"):
        reply = opened(client, address, f"convert-{group.game.named(Skill, name).id}")({})
    assert "Not skills in" not in reply.text
    assert (tables.counters_of(group, "Ida"), group.character("Ida").attributes) == ({"Luck": 50}, {"POW": 65})


def test_any_skill_can_be_turned_into_a_counter(as_gm, bakery):
    opened(as_gm, skill_page(bakery, "Climb"), "convert")({"to": "counter"})
    assert tables.counters_of(bakery, "Bill") == {"Climb": 1}
