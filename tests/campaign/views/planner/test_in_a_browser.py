"""The planner by mouse, keyboard and touch."""

import pytest
from playwright.sync_api import expect

from campaign.jinja import url
from tests.campaign.views.planner.agendas import weeks_of
from tests.campaign.views.play.hands import follow
from tests.support.browser import assert_accessible

pytestmark = pytest.mark.once
BOOK, TEACHER = "Tide Tables", "Ferryman"
COUNT_CLICKS = "addEventListener('pointerdown', () => sessionStorage.clicks = Number(sessionStorage.clicks) + 1, true)"


def cell(page, name, week):
    return page.get_by_role("button", name=f"{name}, week {week}:")


def choice(page, name):
    return page.get_by_role("dialog").get_by_role("button", name=name).first


def selected(page):
    return page.locator(".cell[aria-pressed=true]")


def clicks_since_last_asked(page):
    return page.evaluate("() => { const made = Number(sessionStorage.clicks); sessionStorage.clicks = 0; return made }")


def test_a_voyage_with_turns_an_absence_and_a_death_stays_within_the_budgets(server, crew, visit):
    player = crew.seat("Cy")
    crew.add_source("Knots", "Sailing", max_level=9, obscurity=15, readers=1, known=True)
    page = visit(url("planner", crew.id), crew.gm)
    page.add_init_script(COUNT_CLICKS)
    page.reload()
    clicks_since_last_asked(page)

    cell(page, "Ann", 1).click()
    expect(choice(page, "Take turns with Bo")).to_be_visible()
    assert_accessible(page)
    choice(page, "Take turns with Bo").click()
    expect(cell(page, "Ann", 12)).to_contain_text(BOOK)
    assert clicks_since_last_asked(page) == 2

    cell(page, "Di", 3).click()
    choice(page, "Away").click()
    expect(cell(page, "Di", 3)).to_contain_text("Away")
    assert clicks_since_last_asked(page) == 2

    follow(page, "Set a plan for Cy")
    page.get_by_role("button", name="Knots").click()
    expect(page.locator("#current")).to_contain_text("Knots")
    follow(page, "Planner")
    assert clicks_since_last_asked(page) == 3

    page.locator("#passing").get_by_role("button", name="6", exact=True).click()
    page.get_by_role("button", name="Pass").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Weeks 1–6 pass")
    assert clicks_since_last_asked(page) == 2
    for week, ann, bo in ((1, TEACHER, BOOK), (2, BOOK, TEACHER), (5, TEACHER, BOOK), (6, BOOK, TEACHER)):
        lines = page.locator(".weeks > li").nth(week - 1).locator(".log > li")
        expect(lines.filter(has_text="Ann").first).to_contain_text(ann)
        expect(lines.filter(has_text="Bo").first).to_contain_text(bo)

    page.goto(crew.page_of("Cy") + "edit/")
    page.locator("#edit [name=status]").select_option("dead")
    page.locator("#edit button.primary").click()
    expect(page.get_by_role("button", name="Give them Di")).to_be_visible()
    assert_accessible(page)
    clicks_since_last_asked(page)
    page.get_by_role("button", name="Give them Di").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Di")
    assert clicks_since_last_asked(page) == 1
    assert crew.view(player).viewer.plays(crew.character("Di"))

    follow(page, "Planner")
    follow(page, "Teachers and sources")
    expect(page.get_by_role("row", name="Knots").get_by_role("cell").first).to_have_text("1 free")
    assert_accessible(page)
    crew.assert_verified()


def test_a_drag_or_a_shift_click_selects_across_rows_and_undo_is_at_hand(server, crew, visit):
    page = visit(url("planner", crew.id), crew.gm)
    cell(page, "Ann", 2).drag_to(cell(page, "Bo", 4))
    expect(page.get_by_role("dialog")).to_have_accessible_name("Ann, Bo, weeks 2–4")
    cell(page, "Cy", 3).click(modifiers=["Shift"])
    expect(page.get_by_role("dialog")).to_have_accessible_name("Ann, Bo, Cy, weeks 2–3")
    choice(page, "Away").click()
    expect(page.locator("td.away")).to_have_count(6)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("td.away")).to_have_count(0)


def test_the_keyboard_selects_chooses_and_gets_its_cell_back(server, crew, visit):
    page = visit(url("planner", crew.id), crew.gm)
    page.get_by_role("link", name="Change for Ann").focus()
    for key in ("Tab", "ArrowDown", "ArrowRight", "Shift+ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog")).to_have_accessible_name("Bo, weeks 2–3")
    expect(choice(page, "Away")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(cell(page, "Bo", 3)).to_be_focused()

    page.keyboard.press("Enter")
    expect(choice(page, "Away")).to_be_focused()
    page.keyboard.press("ArrowDown")
    expect(choice(page, TEACHER)).to_be_focused()
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Add a place").press("Enter")
    expect(cell(page, "Bo", 3)).to_contain_text(TEACHER)
    expect(cell(page, "Bo", 3)).to_be_focused()
    assert weeks_of(crew, "Bo", 4) == [BOOK, BOOK, TEACHER, BOOK]


def test_a_player_plans_several_weeks_by_touch_on_a_phone(server, crew, visit):
    phone = {"width": 360, "has_touch": True, "is_mobile": True, "color_scheme": "dark"}
    page = visit(url("planner", crew.id), crew.seat("Cy"), **phone)
    cell(page, "Cy", 2).tap()
    expect(choice(page, BOOK)).to_be_disabled()
    choice(page, "One week more").tap()
    expect(page.get_by_role("dialog")).to_have_accessible_name("Cy, weeks 2–3")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    chosen = cell(page, "Cy", 3).bounding_box()
    assert chosen["y"] + chosen["height"] <= page.get_by_role("dialog").bounding_box()["y"] + 1
    assert_accessible(page)
    choice(page, "Away").tap()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert weeks_of(crew, "Cy", 4) == ["", "away", "away", ""]


def test_an_open_chooser_and_its_selection_follow_what_others_do(server, crew, visit):
    page = visit(url("planner", crew.id), crew.seat("Cy"))
    cell(page, "Cy", 1).drag_to(cell(page, "Cy", 3))
    expect(choice(page, BOOK)).to_be_disabled()
    crew.do("end_plan", character="Bo", skill="Rowing")
    expect(choice(page, BOOK)).to_be_enabled()
    expect(selected(page)).to_have_count(3)
    expect(choice(page, "Away")).to_be_focused()
    crew.do("pass_time")
    expect(page.get_by_role("dialog")).to_have_accessible_name("Cy, weeks 2–3")
    choice(page, BOOK).click()
    expect(selected(page)).to_have_count(0)
    assert weeks_of(crew, "Cy", 3) == [BOOK, BOOK, ""]


def test_the_chooser_closes_once_all_of_its_weeks_have_passed(server, crew, visit):
    page = visit(url("planner", crew.id), crew.seat("Cy"))
    cell(page, "Cy", 1).click()
    expect(page.get_by_role("dialog")).to_have_accessible_name("Cy, week 1")
    crew.do("pass_time")
    expect(page.get_by_text("The time that you had selected has passed.").first).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(selected(page)).to_have_count(0)


def test_a_project_that_is_started_from_the_planner_leads_back_to_it(server, crew, visit):
    page = visit(url("planner", crew.id), crew.gm)
    cell(page, "Cy", 1).click()
    follow(page, "Start a project")
    page.get_by_label("Name", exact=True).fill("A boat")
    page.get_by_label("It takes").fill("4")
    page.get_by_role("button", name="Start the project").click()
    expect(cell(page, "Cy", 2)).to_contain_text("2/4")
