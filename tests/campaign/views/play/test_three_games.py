"""Call of Cthulhu, Basic Roleplaying and Dragonbane each have their own name, sheet and rules page."""

import re

import pytest
from playwright.sync_api import expect

from campaign.demos import DEMOS
from campaign.models import Campaign
from tests.campaign.views.play import tables
from tests.factories import Group, UserFactory
from tests.support.browser import assert_accessible

pytestmark = pytest.mark.django_db
GAMES = [("Call of Cthulhu", "d100"), ("Basic Roleplaying", "d100_int"), ("Dragonbane", "d20")]


def words_of(html):
    return " ".join(re.sub("<[^>]*>", " ", html).split())


def players_sheet(client, group, name):
    client.force_login(group.seat(name))
    return words_of(client.get(group.page_of(name)).text)


@pytest.mark.parametrize(("game", "preset"), GAMES)
def test_a_campaign_is_started_and_listed_under_its_games_own_name(client, game, preset):
    client.force_login(UserFactory())
    home = client.get("/").text
    assert re.findall(r'name="demo" value="(.*?)"', home) == list(DEMOS)
    [value] = re.findall(rf'name="ruleset" value="([^"]*)".*Works with.*<b>{game}</b>', home)
    client.post("/", {"name": "Misty Vale", "ruleset": value})
    campaign = Campaign.objects.get()
    assert (campaign.ruleset, campaign.options["preset"]) == ("marks", preset)
    assert f"{game} · week 1" in client.get("/").text
    for address in ("/", *(f"/c/{campaign.pk}/{page}" for page in ("", "rules/", "history/"))):
        text = client.get(address).text
        assert game in text
        assert "Mark and roll" not in text


@pytest.mark.parametrize(("game", "preset"), GAMES)
def test_the_rules_page_tells_of_one_game_and_its_lab_gives_figures(client, game, preset):
    group = Group("marks", preset=preset)
    client.force_login(group.seat())
    rules = words_of(client.get(f"{group.url}rules/").text)
    assert f"This campaign works with {game}." in rules
    assert not re.search("Usually|preset|every 1 ", rules, re.IGNORECASE)
    assert ("Luck" in rules, "specials" in rules, "banes" in rules) == tuple(game == name for name, _ in GAMES)
    client.force_login(group.gm)
    for query in ("", "?b:gain_die=4", "?b:preset=d100_int"):
        lab = client.get(f"{group.url}lab/{query}").text
        assert "Over a campaign" in lab
        assert 'class="refusal"' not in lab


def test_a_cthulhu_sheet_shows_halves_and_fifths(client):
    sheet = players_sheet(client, tables.cthulhu(), "Ida")
    assert "DEX 71 35 14" in sheet
    assert "Spot Hidden 57 28 11" in sheet


def test_a_basic_roleplaying_sheet_shows_each_characteristics_roll(client):
    assert "STR 13 roll 65 INT 15 roll 75" in players_sheet(client, tables.basic_roleplaying(), "Orlan")


def test_a_dragonbane_sheet_shows_each_skills_attribute(client):
    listed, untrained = players_sheet(client, tables.dragonbane(), "Krisanna").split("Base chances")
    assert "Evade AGL 10 Swords STR 14" in listed
    assert "Awareness INT 4 Axes STR 7" in untrained
    assert "Swords STR" not in untrained


def test_a_player_reads_the_base_chances_that_would_be_rolled(client):
    group = tables.cthulhu()
    group.do("add_skill", name="Swim", base=45)
    group.do("add_skill", name="Track")
    group.do("edit_skill", skill="Track", retired=True)
    group.do("add_skill", name="Dreaming", base=9)
    untrained = players_sheet(client, group, "Ida").split("Base chances")[1]
    for line in ("Dodge 35", "Language (Own) 85", "Listen 20", "Swim 45"):
        assert line in untrained
    assert not re.search("Track|Dreaming", untrained)


def test_a_secret_check_in_a_standard_skill_does_not_tell_the_players_of_it():
    group = tables.cthulhu()
    player = group.seat("Ida")
    before = set(group.view(player).game.skills)
    group.do("check", character="Ida", skill="Psychology", secret=True)
    assert set(group.view(player).game.skills) == before


def test_a_rise_is_announced_in_the_middle_of_a_long_sheet(visit):
    group = tables.cthulhu(skills=45)
    player = group.seat("Harvey")
    group.do("check", character="Harvey", skill="Listen", dice=[2])
    group.do("end_scenario", dice=[{"character": "Harvey", "skill": "Listen", "faces": [99, 4]}])
    heading = visit(group.page_of("Harvey"), player).locator(".level-up h2").bounding_box()
    assert heading["x"] + heading["width"] / 2 == pytest.approx(640, abs=10)


def test_forty_five_skills_fit_on_a_laptop_screen_under_the_latest_roll(visit):
    group = tables.cthulhu(skills=45)
    group.do("check", character="Harvey", skill="Listen", dice=[10])
    laptop = visit(group.page_of("Harvey"), group.seat("Harvey"))
    assert laptop.viewport_size == {"width": 1280, "height": 800}
    skills = laptop.locator("#sheet .skill")
    expect(skills).to_have_count(45)
    assert max(skills.evaluate_all("rows => rows.map(row => row.getBoundingClientRect().bottom)")) <= 800
    expect(skills.first.get_by_role("img", name="half 11, fifth 4")).to_be_visible()
    laptop.get_by_text("Base chances in").click()
    assert_accessible(laptop)
