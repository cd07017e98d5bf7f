"""Forms sent from a second tab, or with nothing changed, and pages that are come back to."""

import pytest
from django.test import Client

from campaign.models import Membership, User
from campaign.people import invites, lifecycle
from tests.campaign.live.markup import Markup
from tests.factories import Group, UserFactory
from tests.support.site import PASSWORD

pytestmark = pytest.mark.django_db
CLIMB = {"character": "Bill", "skill": "Climb"}


@pytest.fixture
def group(client):
    group = Group()
    group.add("Bill", skills={"Climb": 2})
    group.add("Pierre", npc=True, known=True, skills={"Climb": 8, "Teaching": 4})
    client.force_login(group.gm)
    return group


def form_with(client, path, name, value):
    return next(form.fields for form in Markup(client.get(path).text).forms if form.fields.get(name) == value)


@pytest.mark.parametrize("kind", ["set_options", "plan", "regrade"])
def test_a_form_that_changes_nothing_says_so_and_leaves_redo_open(client, group, kind):
    group.do("plan", **CLIMB, teacher="Pierre")
    check = group.do("check", **CLIMB, target=30, dice=[1, 2])
    group.add("Cora")
    group.do("undo")
    fields = {
        "set_options": form_with(client, group.url + "rules/", "kind", "set_options"),
        "plan": CLIMB | {"teacher": "Pierre"},
        "regrade": {"action": check.id, "character": "Bill", "outcome": check.entries[0].outcome},
    }
    reply = client.post(group.url, fields[kind] | {"kind": kind})
    assert reply.status_code == 422
    assert "already" in reply.json()["detail"]
    group.do("redo")
    assert group.character("Cora")


def test_the_api_still_takes_rules_and_plans_that_are_as_they_were(group):
    assert group.do("set_options").title == "The rules change"
    assert group.do("plan", **CLIMB, teacher="Pierre").id != group.do("plan", **CLIMB, teacher="Pierre").id


def test_a_stale_rename_is_refused_and_so_is_one_that_changes_nothing(client, group):
    seats = group.url + "seats/"
    stale = form_with(client, seats, "deed", "rename")
    lifecycle.rename(campaign_id=group.id, actor=group.gm, name="Hill Town")
    reply = client.post(seats, stale)
    assert reply.status_code == 409
    assert "Hill Town" in reply.json()["errors"]["name"]
    fresh = form_with(client, seats, "deed", "rename")
    assert fresh["name"] == "Hill Town"
    assert client.post(seats, fresh).json()["errors"] == {"name": "That is its name already."}


def test_making_a_teacher_known_is_reported_as_that(client, group):
    group.add("The spy", npc=True)
    group.do("add_source", name="Knots", skill="Climb", min_level=1, obscurity=15)
    page = group.url + "teachers/"
    assert "The spy is made known." in client.post(page, form_with(client, page, "character", "The spy")).text
    assert "Knots is made known." in client.post(page, form_with(client, page, "source", "Knots")).text


def test_an_ended_scenario_says_who_still_owes_a_roll(client):
    group = Group("chimera")
    group.add("Bill")
    group.do("end_scenario", wait=["Bill"])
    client.force_login(group.gm)
    page = group.url + "scenario/?number=1"
    assert "Still to roll: Bill." in client.get(page).text
    group.do("roll_owed", pending=min(group.game.pending))
    assert "Its rolls have been made." in client.get(page).text


def test_a_player_with_two_characters_sees_their_roll_on_the_partys_page(client, group):
    group.add("Ted")
    client.force_login(group.seat("Bill", "Ted"))
    group.do("request_roll", checks=[CLIMB | {"target": 12}])
    client.post(group.url + "party/", {"kind": "answer", "pending": min(group.game.pending), "dice": "4 9"})
    group.add("Cora")
    assert "4 + 9" in client.get(group.url + "party/").text.partition('id="result"')[2].partition("</section>")[0]


def joining(group):
    """Returns a browser, an invite's address, and its form as it was before anyone joined."""
    browser = Client(enforce_csrf_checks=True)
    link = f"/join/{invites.invite(campaign_id=group.id, actor=group.gm, character=group.character('Bill').id)}/"
    typed = {"username": "Robin", "password": PASSWORD, "again": PASSWORD}
    return browser, link, form_with(browser, link, "way", "new") | typed


def test_someone_who_has_joined_lands_at_their_table_from_a_second_tab_or_by_going_back(group):
    browser, link, form = joining(group)
    assert browser.post(link, form).url == group.page_of("Bill")
    second_tab = browser.post(link, form | {"idempotency_key": "another", "username": "Robyn"}, follow=True)
    assert second_tab.redirect_chain[-1][0] == group.page_of("Bill")
    assert not User.objects.filter(username="Robyn").exists()
    assert browser.get(link).url == group.page_of("Bill")


def test_a_used_link_leads_nobody_else_anywhere(client, group):
    browser, link, form = joining(group)
    browser.post(link, form)
    client.force_login(UserFactory())
    Membership.objects.filter(user__username="Robin").delete()
    for reply in (client.get(link), browser.get(link)):
        assert reply.status_code == 404
        assert "sign in" not in reply.text


def test_signing_in_from_a_second_tab_leads_home(db):
    User.objects.create_user("Robin", password=PASSWORD)
    browser, page = Client(enforce_csrf_checks=True), "/accounts/login/"
    form = Markup(browser.get(page).text).forms[0].fields | {"username": "Robin", "password": PASSWORD}
    assert Client(enforce_csrf_checks=True).post(page, form).status_code == 403
    assert [browser.post(page, form).url for _ in range(2)] == ["/", "/"]
