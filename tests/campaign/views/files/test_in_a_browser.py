import re

import pytest
from django.db import transaction
from playwright.sync_api import expect

from campaign.models import Campaign
from rules.state.records import Skill
from tests.factories import Group, UserFactory
from tests.files.hands import party, xlsx
from tests.files.stories import RULESETS, SECRET, in_mid_play
from tests.support.browser import assert_accessible

pytestmark = pytest.mark.once


def upload(page, label, content):
    page.get_by_label(label).set_input_files(
        {"name": "file", "mimeType": "application/octet-stream", "buffer": content}
    )


def test_a_gm_mends_how_a_workbook_is_read_imports_it_and_undoes_it(visit):
    group = Group()
    page = visit(f"{group.url}files/", group.gm, width=360)
    upload(page, "A file", xlsx(Party=[["Name", "Luck", "Rowing", "Gold"], ["Al", 1, 2, 30], ["Bo", 0, 3, "lots"]]))
    expect(page.locator(".notice.error")).to_contain_text("D3 (Bo, Gold): “lots” is not a whole number.")
    assert_accessible(page)
    page.get_by_role("button", name="Preview", exact=True).click()
    expect(page.locator("#preview-title")).to_be_focused()
    page.get_by_label("Gold").select_option("skip")
    page.get_by_label("Luck").first.select_option("attribute")
    expect(page.get_by_text("Luck 1; Rowing 2")).to_be_visible()
    with page.expect_response("**/import/"):
        page.locator("[name='governs:rowing']").select_option("Luck")
    expect(page.get_by_text("Assumed")).to_have_count(0)
    assert party(group.game) == {}
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator("#saved")).to_contain_text("2 new characters and 1 new skill")
    assert party(group.game) == {"Al": {"Luck": 1, "Rowing": 2}, "Bo": {"Luck": 0, "Rowing": 3}}
    assert group.game.named(Skill, "Rowing").attribute == "Luck"
    page.get_by_role("button", name="Undo the import").click()
    expect(page.locator("#saved")).to_have_count(0)
    assert party(group.game) == {}


def test_pasted_cells_are_imported_once_their_layout_is_chosen(visit):
    group = Group("kore")
    page = visit(f"{group.url}files/", group.gm)
    page.get_by_label("Or cells").fill("\tZoë\nClub\t3\n")
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Layout").select_option("sideways")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator("#saved")).to_be_visible()
    assert party(group.game) == {"Zoë": {"Club": 3}}


def test_a_campaign_is_downloaded_and_brought_in_by_somebody_else(visit):
    group = in_mid_play("marks")
    page = visit(f"{group.url}files/", group.gm)
    with page.expect_download() as download:
        page.get_by_role("link", name="The whole campaign as JSON").click()
    assert download.value.suggested_filename == "harbour-town-marks.json"
    page = visit("/import/", UserFactory())
    upload(page, "The exported file", b"{}")
    page.get_by_role("button", name="Bring it in").click()
    expect(page.locator(".refusal")).to_contain_text("not a campaign exported from Sennight")
    assert_accessible(page)
    page.get_by_label("The exported file").set_input_files(download.value.path())
    page.get_by_role("button", name="Bring it in").click()
    expect(page.locator(".masthead")).to_contain_text("Harbour Town (marks)")
    assert group.id not in page.url


def test_one_click_copies_the_recap(visit):
    group = in_mid_play("kore")
    page = visit(f"{group.url}recap/?from=1", group.gm, width=360, permissions=["clipboard-read"])
    page.get_by_role("button", name="Copy").click()
    assert "- Rowing 2 → **3**, from 4 weeks with Ferryman; since then, 1 week with Ferryman;" in page.evaluate(
        "navigator.clipboard.readText()"
    )
    assert_accessible(page)


def sheets_of_paper(page):
    return [len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) for paper in ("A4", "Letter")]


@pytest.mark.parametrize(
    ("ruleset", "size", "skills"), [("pools", 8, 20), ("kore", 4, 9), ("chimera", 12, 6), ("marks", 6, 60)]
)
def test_a_sheet_and_the_party_each_print_on_one_page(visit, ruleset, size, skills):
    group = Group(ruleset)
    sheet = {f"Rowing at sea {number}": number % 8 + 1 for number in range(skills)}
    group.do("import", characters=[{"name": f"Hero {n}", "skills": sheet, "notes": SECRET} for n in range(size)])
    group.add(SECRET, npc=True, attributes={SECRET: 1})
    page = visit(f"{group.url}party/print/", group.gm, width=360)
    for lines in (size * skills, skills):
        assert SECRET not in page.content()
        expect(page.locator(".ruled > li:not(.blank)")).to_have_count(lines)
        assert sheets_of_paper(page) == [1, 1]
        if ruleset == RULESETS[0]:
            assert_accessible(page)
        page.goto(f"{group.page_of('Hero 1')}print/")


def test_a_slow_import_shows_and_announces_how_far_it_has_got(visit):
    group = Group()
    page = visit(f"{group.url}files/", group.gm, width=360)
    page.get_by_label("Or cells").fill("Name,Law\nAl,1")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("Ready to import").first).to_be_visible()
    # The import waits for this lock, for as long as the test needs.
    with transaction.atomic():
        Campaign.objects.select_for_update().get(pk=group.id)
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.get_by_role("progressbar", name="Saving the sheets")).to_be_visible()
        expect(page.locator("#announcer")).to_have_text("Saving the sheets…")
        assert_accessible(page)
    expect(page.locator("#saved")).to_contain_text("1 new character")
    expect(page.get_by_role("progressbar")).to_have_count(0)


@pytest.mark.parametrize("first", ["paste", "file"])
def test_import_never_saves_a_preview_that_the_paste_has_left_behind(visit, first):
    group = Group()
    page = visit(f"{group.url}files/", group.gm)
    if first == "file":
        upload(page, "A file", b"Name,Gold,Law\nAl,5,1")
    else:
        page.get_by_label("Or cells").fill("Name,Gold,Law\nAl,5,1")
        page.get_by_role("button", name="Preview").click()
    page.get_by_role("combobox", name="Gold").first.select_option("skip")
    expect(page.get_by_text("Column B, “Gold”.")).to_be_visible()
    page.get_by_label("Or cells").fill("Name,Law\nAl,4")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Nothing was saved")).to_be_visible()
    expect(page.get_by_text("Law 4")).to_be_visible()
    assert party(group.game) == {}
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator("#saved")).to_be_visible()
    assert party(group.game) == {"Al": {"Law": 4}}


@pytest.mark.parametrize("change", ["emptied", "unreadable file"])
def test_a_preview_goes_with_what_it_was_made_from(visit, change):
    group = Group()
    page = visit(f"{group.url}files/", group.gm)
    page.get_by_label("Or cells").fill("Name,Law\nAl,1")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("Ready to import").first).to_be_visible()
    if change == "emptied":
        page.get_by_label("Or cells").fill("")
    else:
        upload(page, "A file", b"%PDF\0\1")
    expect(page.get_by_role("button", name="Import", exact=True)).to_have_count(0)
