"""Plan it for us, on its page and through the API."""

import pytest
from playwright.sync_api import expect

from campaign.jinja import url
from tests.campaign.api.caller import Caller
from tests.campaign.live.markup import Markup
from tests.support.browser import assert_accessible


def accept_form(client, crew):
    crew.do("edit_source", source="Tide Tables", readers=2)
    client.force_login(crew.gm)
    page = client.get(url("proposal", crew.id))
    return next(form.fields for form in Markup(page.text).forms if "schedules" in form.fields)


def test_accepting_books_what_was_shown_as_one_action_that_can_be_undone(client, crew):
    fields = accept_form(client, crew)
    assert client.post(url("proposal", crew.id), fields).url == url("planner", crew.id)
    assert "Nothing to change" in client.get(url("proposal", crew.id)).text
    crew.do("undo")
    assert not crew.game.bookings


def test_a_stale_proposal_is_refused(client, crew):
    fields = accept_form(client, crew)
    crew.do("edit_source", source="Tide Tables", obscurity=25)
    reply = client.post(url("proposal", crew.id), fields)
    assert (reply.status_code, crew.game.bookings) == (409, {})
    assert "has changed since this was proposed" in reply.json()["detail"]


@pytest.mark.parametrize("schedules", ["", "{", "7", '[{"character": 1}]'])
def test_a_garbled_proposal_is_refused(client, crew, schedules):
    fields = accept_form(client, crew) | {"schedules": schedules}
    assert client.post(url("proposal", crew.id), fields).status_code == 422


def test_a_bad_level_is_refused_and_kept_as_it_was_typed(client, crew):
    id = crew.pool("Ann", "Rowing").id
    client.force_login(crew.gm)
    page = client.get(url("proposal", crew.id), {"sent": "true", "goal": id, f"level:{id}": "lots"}).text
    assert "“lots” is not a whole number" in page
    assert 'value="lots"' in page


def test_a_player_plans_only_their_own_and_a_secret_changes_nothing_on_their_page(client, crew):
    client.force_login(crew.seat("Bo"))

    def shown():
        page = client.get(url("proposal", crew.id), {"use_hidden": "true"}).text
        return page[page.index("<h1>") : page.index("</main>")]

    before = shown()
    assert "Bo: Rowing" in before
    assert "Ann" not in before
    crew.add("Smuggler", npc=True, known=False, skills={"Rowing": 9, "Teaching": 9})
    crew.add_source("Rutter", "Rowing", min_level=1, max_level=9, obscurity=5, known=False)
    assert shown() == before


def test_the_api_gives_the_action_that_accepts_its_proposal_and_the_forecast_then_agrees(crew):
    caller = Caller(crew.gm, crew.id)
    wishes = {"weeks": 6, "goals": [{"character": "Ann", "skill": "Rowing"}, {"character": "Cy", "skill": "Rowing"}]}
    proposal = caller.post(f"{caller.campaign}/proposal", wishes).json()
    assert proposal["best"]
    assert caller.post(f"{caller.campaign}/actions", proposal["action"]).status_code == 201
    for goal in proposal["goals"]:
        levels = caller.get(f"{caller.campaign}/forecast", character=goal["character"], skill="Rowing", weeks=6).json()
        reached = sum(chance for level, chance in levels["levels"].items() if int(level) >= goal["level"])
        assert goal["proposed"]["chance"] == pytest.approx(reached)


@pytest.mark.once
def test_a_goal_is_added_and_the_proposal_accepted_from_the_planner(server, crew, visit):
    page = visit(url("planner", crew.id), crew.gm)
    page.get_by_role("link", name="Plan it for us").click()
    page.get_by_label("Another goal for").select_option(label="Cy")
    page.get_by_label("Skill or project").fill("Rowing")
    page.get_by_label("Weeks", exact=True).fill("4")
    page.get_by_role("button", name="Work it out again").click()
    expect(page.get_by_role("heading", name="The best schedule")).to_be_visible()
    expect(page.locator(".proposed tbody th")).to_have_text(["Ann", "Bo", "Cy"])
    assert_accessible(page)
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("button", name="Accept this schedule").click()
    expect(page).to_have_url(server.url + url("planner", crew.id))
    assert crew.game.bookings_of(crew.character("Ann").id)


@pytest.mark.once
def test_a_stale_proposal_gives_way_to_a_new_one_that_can_be_accepted(server, crew, visit):
    page = visit(url("proposal", crew.id), crew.gm)
    crew.do("edit_source", source="Tide Tables", name="Almanac")
    page.get_by_role("button", name="Accept this schedule").click()
    expect(page.locator(".refusal")).to_contain_text("has changed since this was proposed")
    expect(page.locator(".proposed")).to_contain_text("Almanac")
    assert not crew.game.bookings
    # A second press that comes at once is taken for a double click.
    page.wait_for_timeout(800)
    page.get_by_role("button", name="Accept this schedule").click()
    expect(page).to_have_url(server.url + url("planner", crew.id))
