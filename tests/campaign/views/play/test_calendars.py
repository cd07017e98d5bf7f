"""Turns and calendars through the API, the ledger, the files and the rules page."""

import json

import pytest
from playwright.sync_api import expect

from campaign.models import Campaign
from rules.state.options import TIME_OPTIONS
from tests.campaign.exports.test_spreadsheet_exports import assert_round_trip
from tests.campaign.live.markup import Markup
from tests.factories import Group, bearer
from tests.files.hands import bring_in, download
from tests.support.browser import assert_accessible

OWN = {"periods": [{"name": "<b>Thaw", "days": 20, "leap_days": 21}, {"name": "Ice", "days": 9}], "leap_every": 3}


def state_of(client, group):
    return client.get(f"/api/v1/campaigns/{group.id}", headers=bearer(group.gm)).json()


def form_on(client, address, having):
    return next(form for form in Markup(client.get(address).text).forms if having in form.fields).fields


def test_a_leap_day_in_a_calendar_of_festivals(db, client):
    group = Group(turn="day", turn_days=1, calendar="harptos", start_day={"year": 1492, "day": 1})
    assert state_of(client, group)["when"] == "1 Hammer 1492"
    for days, when in ((30, "Midwinter 1492"), (183, "Shieldmeet 1492"), (153, "1 Hammer 1493")):
        group.do("pass_time", weeks=days)
        assert state_of(client, group)["when"] == when
    assert state_of(client, group)["date"] is None


def test_a_campaign_stored_with_only_a_start_date_shows_what_it_showed(db, client):
    group = Group(start_date="1921-03-14")
    group.do("pass_time", weeks=2)
    stored = {name: value for name, value in group.game.options.items() if name not in TIME_OPTIONS - {"start_date"}}
    Campaign.objects.filter(pk=group.id).update(options=stored)
    state = state_of(client, group)
    assert (state["date"], state["when"], state["options"]["start_date"]) == (
        "1921-03-28",
        "28 March 1921",
        "1921-03-14",
    )
    client.force_login(group.gm)
    form = form_on(client, f"{group.url}rules/", "options:turn")
    assert (form["options:start_day"], "options:start_date" in form) == ("14 March 1921", False)
    assert "Week 3</b> · 28 March 1921" in client.post(f"{group.url}rules/", form | {"options:ties": "slow"}).text


def test_a_change_of_calendar_is_undone_and_redone(db, client):
    group = Group()
    group.do("set_options", options={"turn": "month", "calendar": OWN, "start_day": {"year": -3, "day": 22}})
    group.do("undo")
    assert state_of(client, group)["when"] == "Week 1"
    group.do("redo")
    state = state_of(client, group)
    assert (state["when"], state["options"]["calendar"]["leap_every"]) == ("Ice −3", 3)
    group.assert_verified()


def test_a_calendars_names_stay_text_and_one_part_of_it_can_be_changed_or_corrected(db, client):
    group = Group()
    chosen = group.do("set_options", options={"calendar": OWN, "start_day": {"year": 5, "day": 2}})
    client.force_login(group.gm)
    for page in ("", "rules/", "history/", "recap/", "rules/calendar/"):
        text = client.get(group.url + page).text
        assert ("&lt;b&gt;Thaw" in text, "<b>Thaw" in text) == (True, False), page
    form = form_on(client, f"{group.url}rules/", "options:turn")
    client.post(f"{group.url}rules/", form | {"options:calendar:weekdays": "Sun, Moon"})
    assert group.game.options["calendar"]["weekdays"] == ["Sun", "Moon"]
    assert json.loads(form["was"])["options:calendar:periods"] == "<b>Thaw 20/21\nIce 9"
    for action in group.campaign.actions.filter(kind="set_options"):
        assert client.get(f"{group.url}history/{action.ref}/correct/").status_code == 200
    boxes = form_on(client, f"{group.url}history/{chosen.id}/correct/", "options:calendar:periods")
    assert (boxes["options:calendar:leap_every"], boxes["options:start_day:year"]) == ("3", "5")


def test_a_campaign_in_its_own_calendar_leaves_and_comes_back(db):
    group = Group("kore", turn="season", calendar=OWN, start_day="Ice 7")
    group.add("Ann", skills={"Rowing": 3}, weeks={"Rowing": 2})
    group.do("pass_time", weeks=2)
    group.do("set_options", options={"turn": "day"})
    twin = bring_in(download(group, "campaign.json"), group.gm)
    assert twin.state() == group.state()
    assert twin.game.when(4) == "2 Ice 8"
    assert b"1,Ice 7," in download(twin, "history.csv")
    assert b"Days banked" in download(twin, "sheets.csv")
    assert_round_trip(twin, "csv")


@pytest.mark.once
@pytest.mark.parametrize("width", [1280, 390])
def test_a_gm_makes_their_own_calendar_with_a_preview(server, visit, width):
    group = Group()
    page = visit(f"{group.url}rules/", group.gm, width=width)
    months, preview = page.get_by_label("Months and festivals"), page.locator("#calendar-preview")
    expect(months).to_be_hidden()
    page.get_by_label("A turn is called").fill("month")
    page.get_by_label("Calendar", exact=True).select_option("own")
    months.fill("Thaw 30\nLeapfeast 0/1\nHighsun 45\nFrost 28")
    page.get_by_label("Date of week 1").fill("Frost -12")
    expect(preview).to_contain_text("Leapfeast changes in a leap year, so say how often one comes.")
    page.get_by_role("button", name="Save the rules").click()
    expect(page.locator(".refusal")).to_contain_text("say how often one comes")
    page.get_by_label("A leap year in every").fill("4")
    expect(preview).to_contain_text("Month 2 Thaw −11")
    expect(preview).to_contain_text("A year has 103 days, and a leap year 104")
    assert_accessible(page)
    page.get_by_role("button", name="Save the rules").click()
    expect(page.locator(".masthead")).to_contain_text("Month 1 · Frost −12")
    expect(page.get_by_label("Date of month 1")).to_have_value("1 Frost −12")
    players_page = visit(f"{group.url}rules/", group.seat(), width=width)
    expect(players_page.get_by_role("region", name="Time")).to_contain_text("Thaw 30, Leapfeast 0/1")
