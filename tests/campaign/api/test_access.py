"""Every endpoint, called by every kind of person."""

import pytest

from campaign.api.v1 import api
from campaign.models import ApiToken
from campaign.people import tokens
from tests.campaign.api.caller import Caller, accepted, refused
from tests.factories import Group, InviteFactory, UserFactory

CHECK = {"kind": "check", "character": "Ann", "skill": "Rowing", "target": 15}
PLAN = {"kind": "plan", "character": "Ann", "skill": "Rowing", "teacher": "Ferryman"}
HERE = "/campaigns/{campaign_id}"

# What to send, or how to make it, and the status for: the GM, Ann's player, another player and an outsider.
ENDPOINTS = {
    ("get", "/campaigns"): ({}, 200, 200, 200, 200),
    ("post", "/campaigns"): ({"name": "New", "ruleset": "kore"}, 201, 201, 201, 201),
    ("get", HERE): ({}, 200, 200, 200, 404),
    ("post", f"{HERE}/actions"): (PLAN, 201, 201, 403, 404),
    ("get", f"{HERE}/actions"): ({}, 200, 200, 200, 404),
    ("get", f"{HERE}/actions/{{action_id}}"): ({}, 200, 200, 200, 404),
    ("get", f"{HERE}/actions/{{action_id}}/as-rolled"): ({}, 200, 403, 403, 404),
    ("post", f"{HERE}/preview"): (lambda gm, check: {"action": check, "replacement": None}, 200, 403, 403, 404),
    ("post", f"{HERE}/odds"): (CHECK, 200, 200, 403, 404),
    ("post", f"{HERE}/proposal"): ({"weeks": 4}, 200, 200, 200, 404),
    ("get", f"{HERE}/forecast"): ({"character": "Ann", "skill": "Rowing", "weeks": 4}, 200, 200, 200, 404),
    ("post", f"{HERE}/invites"): ({"role": "player"}, 201, 403, 403, 404),
    ("get", f"{HERE}/export"): ({}, 200, 200, 200, 404),
    ("post", "/campaigns/import"): (lambda gm, check: gm.get(f"{gm.campaign}/export").getvalue(), 201, 201, 201, 201),
    ("post", "/invites/{code}"): ({}, 200, 200, 200, 200),
}


def test_the_table_above_has_every_endpoint():
    paths = api.get_openapi_schema()["paths"]
    assert {(method, path.removeprefix("/api/v1")) for path in paths for method in paths[path]} == set(ENDPOINTS)


@pytest.mark.parametrize(("method", "path"), ENDPOINTS)
def test_each_endpoint_lets_in_only_whom_it_should(group, gm, ann, method, path):
    sent, *statuses = ENDPOINTS[method, path]
    gm.do("plan", **PLAN)
    check = gm.do("check", **CHECK)["id"]
    sent = sent(gm, check) if callable(sent) else sent
    # A browser's cookie is no token, so another site cannot make calls with it.
    signed_in = Caller()
    signed_in.client.force_login(group.gm)
    callers = [gm, ann, Caller(group.seat("Bo")), Caller(UserFactory()), Caller(), signed_in]
    found = []
    for caller in callers:
        code = InviteFactory(campaign=group.campaign)
        address = path.format(campaign_id=group.id, action_id=check, code=code)
        reply = caller.get(address, **sent) if method == "get" else caller.post(address, sent)
        assert reply.getvalue()
        found.append(reply.status_code)
    assert found == [*statuses, 401, 401]


def test_an_action_is_looked_for_only_in_the_campaign_that_is_named(group, gm):
    other = Group(gm=group.gm)
    elsewhere = other.add("Cy").id
    refused(gm.get(f"{gm.campaign}/actions/{elsewhere}"), 404)
    refused(gm.get(f"{gm.campaign}/actions/{elsewhere}/as-rolled"))
    refused(gm.send("correct", action=elsewhere, replacement=None))
    refused(gm.post(f"{gm.campaign}/invites", {"character": "Cy"}))


def test_a_revoked_token_stops_working_and_the_reply_says_how_to_get_one(group, gm):
    tokens.revoke(user=group.gm, token_id=ApiToken.objects.get().pk)
    reply = gm.get(gm.campaign)
    assert "account page" in refused(reply, 401)
    assert reply["WWW-Authenticate"] == "Bearer"


def test_an_invite_seats_one_person_as_the_character_named(group, gm):
    invite = accepted(gm.post(f"{gm.campaign}/invites", {"role": "player", "character": "bo"}), 201)
    assert invite["url"] == f"http://testserver/join/{invite['code']}/"
    state = accepted(Caller(UserFactory()).post(f"/invites/{invite['code']}"))
    assert (state["id"], state["role"]) == (group.id, "player")
    assert [each["name"] for each in state["characters"] if each["yours"]] == ["Bo"]
    assert "has been used" in refused(Caller(UserFactory()).post(f"/invites/{invite['code']}"), 404)


def test_an_invite_for_a_gm_seats_a_co_gm_who_cannot_invite_another(gm):
    code = accepted(gm.post(f"{gm.campaign}/invites", {"role": "gm"}), 201)["code"]
    helper = Caller(UserFactory())
    assert accepted(helper.post(f"/invites/{code}"))["role"] == "co_gm"
    assert "Only the GM" in refused(helper.post(f"{gm.campaign}/invites", {"role": "gm"}), 403)


def test_nobody_is_invited_to_play_a_hidden_character(gm):
    assert "hidden" in refused(gm.post(f"{gm.campaign}/invites", {"character": "Smuggler"}))
