import re
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from campaign.models import Campaign, Invite, Membership, Role, User
from campaign.people import invites
from tests.factories import Group, UserFactory
from tests.support.browser import assert_accessible
from tests.support.site import PASSWORD

pytestmark = pytest.mark.django_db
NEWCOMER = {"way": "new", "username": "Robin", "password": PASSWORD, "again": PASSWORD}


@pytest.fixture
def group():
    group = Group(gm=UserFactory(username="Morgan"))
    group.add("Bill", skills={"Sword": 1})
    group.add("The Masked Duke", npc=True)
    return group


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture
def link(group):
    fields = {"deed": "invite", "character": group.character("Bill").id}
    return browser_of(group.gm).post(f"{group.url}seats/", fields)["Location"]


def test_opening_a_link_changes_nothing_and_keeps_its_code_out_of_referrers(group, link, client):
    for visitor in (client, browser_of(group.gm), browser_of(Group().gm)):
        with CaptureQueriesContext(connection) as queries:
            reply = visitor.get(link)
        assert (reply.status_code, reply["Referrer-Policy"]) == (200, "strict-origin")
        assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_the_gm_gets_a_qr_code_and_an_address_that_phones_can_reach(group, link, settings):
    assert "works only on this computer" in browser_of(group.gm).get(link, headers={"Host": "localhost"}).text
    settings.SITE_URL = "http://192.168.1.20:8000"
    page = browser_of(group.gm).get(link, headers={"Host": "localhost"}).text
    assert f">http://192.168.1.20:8000{link}<" in page
    assert "QR code</title>" in page
    assert "works only on this computer" not in page


def test_a_newcomer_makes_an_account_on_the_link_and_lands_on_their_sheet(group, link, client):
    assert client.post(link, NEWCOMER)["Location"] == group.page_of("Bill")
    assert client.get(group.page_of("Bill")).status_code == 200
    assert Client().post(link, NEWCOMER | {"username": "Late"}).status_code == 404
    assert not User.objects.filter(username="Late").exists()


def test_someone_with_an_account_signs_in_on_the_link(group, link, client):
    robin = UserFactory(username="Robin")
    assert "do not match" in client.post(link, {"way": "sign_in", "username": "Robin", "password": "wrong"}).text
    assert client.post(link, {"way": "sign_in", "username": "Robin", "password": PASSWORD}).status_code == 302
    assert group.view(robin).viewer.characters == {group.character("Bill").id}


def test_a_link_cannot_be_used_to_take_over_an_account_or_to_guess_its_password(group, link, client):
    takeover = NEWCOMER | {"username": "morgan", "password": "a new password", "again": "a new password"}
    assert "already has that name" in client.post(link, takeover).text
    guesses = [client.post(link, {"way": "sign_in", "username": "Morgan", "password": "wrong"}) for _ in range(6)]
    assert "Too many wrong passwords" in guesses[-1].text
    assert User.objects.get().check_password(PASSWORD)
    assert Invite.objects.exists()


def test_a_player_sees_who_is_here_and_nothing_of_the_gms(group, link):
    robin = group.seat("Bill", "The Masked Duke")
    page = browser_of(robin).get(f"{group.url}seats/").text
    assert "Morgan" in page
    assert "plays Bill" in page
    assert "Masked" not in page
    assert group.character("The Masked Duke").id not in page
    assert re.findall(r'name="deed" value="(\w+)"', page) == ["leave"]
    assert browser_of(robin).post(f"{group.url}seats/", {"deed": "invite"}).status_code == 403


def test_the_gm_moves_a_character_between_people_already_at_the_table(group):
    old, new, bill = group.seat("Bill"), group.seat(), group.character("Bill").id
    client, fields = browser_of(group.gm), {"seat": new.memberships.get().pk, "character": bill}
    client.post(f"{group.url}seats/", fields | {"deed": "give"})
    assert (old.memberships.get().characters, new.memberships.get().characters) == ([], [bill])
    assert "has no player yet" in client.post(f"{group.url}seats/", fields | {"deed": "take"}).text


def test_someone_removed_loses_the_campaign_at_once(group):
    robin = group.seat("Bill")
    phone = browser_of(robin)
    browser_of(group.gm).post(f"{group.url}seats/", {"deed": "unseat", "seat": robin.memberships.get().pk})
    assert [phone.get(page).status_code for page in (group.url, group.page_of("Bill"))] == [404, 404]


def test_someone_removed_is_told_so_in_the_words_that_any_stranger_gets(group):
    phone = browser_of(Group().gm)
    page = phone.get(group.url).text
    assert "<h1>You have no seat at this table</h1>" in page
    assert "ask your GM for a new invite link" in page
    assert phone.get("/c/nothing/").text == page


def test_an_npc_is_neither_offered_nor_given_to_a_player(group):
    group.add_teacher("Pierre")
    client, robin = browser_of(group.gm), group.seat().memberships.get()
    assert "Pierre" not in client.get(f"{group.url}seats/").text
    for deed in ("give", "invite"):
        reply = client.post(
            f"{group.url}seats/", {"deed": deed, "seat": robin.pk, "character": group.character("Pierre").id}
        )
        assert "Pierre is an NPC" in reply.json()["detail"]


def test_a_gm_who_signs_in_on_their_own_link_leaves_it_unused(group, link, client):
    signing_in = {"way": "sign_in", "username": "Morgan", "password": PASSWORD}
    assert "Copy the link" in client.post(link, signing_in, follow=True).text
    assert "Copy the link" in client.post(link, follow=True).text
    assert (Invite.objects.count(), group.gm.memberships.get().characters) == (1, [])


@pytest.mark.once
def test_a_real_date_is_in_the_readers_time_zone_and_a_game_date_is_not(visit, group):
    group.do("set_options", options={"start_date": "1921-02-21"})
    group.campaign.actions.update(created=datetime(2026, 3, 7, 2, 30, tzinfo=UTC))
    page = visit(f"{group.url}history/", group.gm, timezone_id="America/Chicago")
    expect(page.locator("main")).to_contain_text("6 March 2026")
    expect(page.locator(".masthead")).to_contain_text("21 February 1921")
    group.do("pass_time")
    expect(page.locator(".masthead")).to_contain_text("Week 2")
    expect(page.locator("main")).not_to_contain_text("7 March 2026")


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"deed": "abdicate"},
        {"deed": "unseat"},
        {"deed": "unseat", "seat": "a\0b"},
        {"deed": "invite", "role": "king"},
        {"deed": "invite", "character": "x" * 40},
        {"deed": "rename", "name": "x" * 81},
        {"deed": "rename", "name": "a\0b"},
        {"deed": "leave"},
    ],
)
def test_a_bad_deed_is_refused_in_words(group, fields):
    reply = browser_of(group.gm).post(f"{group.url}seats/", fields)
    assert reply.status_code in (409, 422)
    assert reply.json()["detail"]


def test_the_seats_page_costs_the_same_for_a_crowd(group, link, django_assert_num_queries):
    client = browser_of(group.gm)
    with CaptureQueriesContext(connection) as few:
        client.get(f"{group.url}seats/")
    count = len(few)
    for number in range(10):
        group.add(f"Extra {number}")
        invites.invite(campaign_id=group.id, actor=group.seat(f"Extra {number}", role=Role.CO_GM))
    with django_assert_num_queries(count):
        client.get(f"{group.url}seats/")


def test_a_gm_is_told_what_to_hand_over_before_deleting_their_account(group):
    client = browser_of(group.gm)
    assert f"{group.url}seats/" in client.post("/accounts/delete/", {"current": PASSWORD}).text
    client.post(f"{group.url}seats/", {"deed": "delete"})
    assert "go for good: Harbour Town" in client.get("/accounts/delete/").text
    assert client.post("/accounts/delete/", {"current": PASSWORD}).status_code == 302
    assert (User.objects.count(), Campaign.objects.count()) == (0, 0)


@pytest.mark.once
def test_a_player_is_seated_promoted_and_handed_the_campaign_in_the_browser(visit, group):
    gm = visit(f"{group.url}seats/", group.gm, width=360)
    assert_accessible(gm)
    gm.get_by_role("button", name="Invite their player").click()
    address = gm.locator("#invite-link").inner_text()
    assert_accessible(gm)

    phone = visit(address, width=360)
    assert_accessible(phone)
    for field in ("username", "password", "again"):
        phone.fill(f"#new_{field}", NEWCOMER[field])
    phone.get_by_role("button", name="Make my account and join").click()
    expect(phone.get_by_role("heading", level=1)).to_contain_text("Bill")

    gm.get_by_role("link", name="Back to the seats").click()
    robin = gm.locator(f"#seat-{Membership.objects.get(role=Role.PLAYER).pk}")
    robin.locator("summary").click()
    robin.get_by_role("button", name="Make a co-GM").click()
    expect(robin.locator(".badge")).to_have_text("Co-GM")
    gm.get_by_text("Hand it over").click()
    assert_accessible(gm)
    gm.get_by_label("The new GM").select_option(label="Robin")
    gm.get_by_role("button", name="Hand over").click()
    expect(robin.locator(".badge")).to_have_text("GM")

    phone.goto(f"{group.url}seats/")
    phone.get_by_text("Delete it").click()
    phone.get_by_role("button", name="Delete Harbour Town").click()
    expect(phone.locator("#notices")).to_contain_text("Harbour Town is deleted")
    phone.get_by_role("link", name="Account", exact=True).click()
    assert_accessible(phone)
    phone.get_by_role("button", name="Take back").click()
    expect(phone.locator("#notices")).to_contain_text("The campaign is back")

    for page in ("/accounts/password/", "/accounts/delete/", "/no/such/page/"):
        phone.goto(page)
        assert_accessible(phone)
    phone.goto("/")
    phone.get_by_role("button", name="Sign out").click()
    expect(phone.get_by_role("heading", name="Sign in")).to_be_visible()
    assert_accessible(phone)
