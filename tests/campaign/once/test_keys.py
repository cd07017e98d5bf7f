"""What a key does on the server, for the writes that are not actions."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from campaign import once
from campaign.api.v1 import api
from campaign.models import ApiToken, Campaign, Invite, SavedRequest, User
from campaign.people import tokens
from tests.campaign.api.caller import Caller, accepted, refused
from tests.factories import Group, InviteFactory, UserFactory, bearer
from tests.support.site import PASSWORD

NEW = {"name": "Hill Town", "ruleset": "kore"}
KEY = {"Idempotency-Key": "k1"}
NEWCOMER = {"way": "new", "username": "Robin", "password": PASSWORD, "again": PASSWORD, "idempotency_key": "k1"}


@pytest.fixture
def group(db):
    return Group()


@pytest.fixture
def gm(group):
    return Caller(group.gm, group.id)


@pytest.fixture
def laptop(client, group):
    client.force_login(group.gm)
    return client


def test_every_post_of_the_api_that_can_save_takes_a_key():
    saves_nothing = {"read_odds", "preview_correction", "read_proposal"}
    posts = [path["post"] for path in api.get_openapi_schema()["paths"].values() if "post" in path]
    keyless = {each["operationId"] for each in posts if "Idempotency-Key" not in str(each["parameters"])}
    # An import reads the header for itself, and has its own test.
    assert keyless - {"import_campaign"} == saves_nothing


def test_a_repeat_starts_no_second_campaign(gm):
    first, again = (accepted(gm.post("/campaigns", NEW, **KEY), 201) for _ in range(2))
    assert first == again
    assert Campaign.objects.filter(name="Hill Town").count() == 1
    assert "different request" in refused(gm.post("/campaigns", NEW | {"name": "Dale"}, **KEY))


def test_a_key_is_one_persons_at_one_address(gm):
    mine = accepted(gm.post("/campaigns", NEW, **KEY), 201)
    assert accepted(Caller(UserFactory()).post("/campaigns", NEW, **KEY), 201)["id"] != mine["id"]
    accepted(gm.post(f"{gm.campaign}/invites", {}, **KEY), 201)


def test_a_refused_request_leaves_its_key_unused(gm):
    refused(gm.post("/campaigns", NEW | {"ruleset": "chess"}, **KEY))
    accepted(gm.post("/campaigns", NEW, **KEY), 201)


def test_a_repeat_shows_the_same_invite_and_takes_the_same_seat(gm):
    first, again = (accepted(gm.post(f"{gm.campaign}/invites", {}, **KEY), 201) for _ in range(2))
    assert first == again
    assert Invite.objects.count() == 1
    robin = Caller(UserFactory())
    assert [robin.post(f"/invites/{first['code']}", **KEY).status_code for _ in range(2)] == [200, 200]
    assert first["code"] not in str(list(SavedRequest.objects.values()))


def test_an_old_key_is_forgotten_and_does_not_bring_back_its_link(gm):
    first = accepted(gm.post(f"{gm.campaign}/invites", {}, **KEY), 201)
    SavedRequest.objects.update(made=timezone.now() - timedelta(days=once.DAYS_A_KEY_IS_KEPT))
    assert accepted(gm.post(f"{gm.campaign}/invites", {}, **KEY), 201)["code"] != first["code"]
    assert SavedRequest.objects.count() == 1


def test_reloading_the_new_tokens_page_shows_the_same_token(laptop, group):
    form = {"label": "Dice bot", "idempotency_key": "k1"}
    first, again = (laptop.post("/accounts/", form).text.split('id="new-token">')[1].split("<")[0] for _ in range(2))
    assert (again, ApiToken.objects.count()) == (first, 1)
    assert tokens.user_for(first) == group.gm
    assert first.removeprefix("sennight_") not in str(list(SavedRequest.objects.values()))


def test_a_repeat_of_joining_lets_in_only_the_same_form_while_its_password_stands(group):
    link = f"/join/{InviteFactory(campaign=group.campaign)}/"

    def gets_in(**changed):
        phone = Client()
        phone.post(link, NEWCOMER | changed)
        return phone.get("/accounts/").status_code == 200

    assert [gets_in(), gets_in()] == [True, True]
    assert [gets_in(password="a guess"), gets_in(idempotency_key="k2")] == [False, False]
    robin = User.objects.get(username="Robin")
    robin.set_password("another one altogether")
    robin.save()
    assert not gets_in()


def test_only_its_sender_is_told_that_a_key_was_saved(laptop, group):
    def saved(client, key):
        return client.get(f"/saved/{key}/", {"campaign": group.id}).json()["saved"]

    laptop.post(group.url, {"kind": "pass_time"}, headers=KEY)
    laptop.post("/", NEW, headers={"Idempotency-Key": "k2"})
    player = Client()
    player.force_login(group.seat())
    assert [saved(laptop, key) for key in ("k1", "k2", "k3")] == [True, True, False]
    assert [saved(player, key) for key in ("k1", "k2")] == [False, False]


def test_sendings_that_arrive_together_start_one_campaign(server):
    headers = KEY | bearer(UserFactory())

    def start(_):
        with server.client(headers=headers) as client:
            return client.post("/api/v1/campaigns", json=NEW).json()["id"]

    with ThreadPoolExecutor(6) as crowd:
        assert set(crowd.map(start, range(6))) == {Campaign.objects.get().pk}
