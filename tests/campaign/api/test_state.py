import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign.people import lifecycle
from tests.campaign.api.caller import Caller, accepted, refused
from tests.factories import Group, UserFactory

pytestmark = pytest.mark.django_db


def test_a_new_campaign_has_its_maker_as_gm_and_every_option_spelled_out():
    caller = Caller(UserFactory())
    wanted = {"name": " Harbour Town ", "ruleset": "pools", "options": {"ties": "ask", "start_date": "1921-03-14"}}
    state = accepted(caller.post("/campaigns", wanted), 201)
    assert (state["name"], state["role"], state["week"], state["date"]) == ("Harbour Town", "gm", 1, "1921-03-14")
    assert (state["options"]["ties"], state["options"]["weekly_cap"]) == ("ask", 1)
    assert accepted(caller.get(f"/campaigns/{state['id']}")) == state


def test_a_campaign_with_a_wrong_option_is_not_made():
    caller = Caller(UserFactory())
    reply = caller.post("/campaigns", {"name": "A", "ruleset": "kore", "options": {"ties": "ask"}})
    assert list(accepted(reply, 422)["errors"]) == ["options:ties"]
    assert accepted(caller.get("/campaigns")) == {"items": []}


def test_the_list_has_the_callers_campaigns_and_no_deleted_one(group, gm, ann):
    Group(name="Somebody else's")
    assert [(each["id"], each["role"]) for each in accepted(ann.get("/campaigns"))["items"]] == [(group.id, "player")]
    lifecycle.delete_campaign(campaign_id=group.id, actor=group.gm)
    assert accepted(gm.get("/campaigns"))["items"] == []
    assert "no such campaign" in refused(gm.get(gm.campaign), 404)


def test_the_addresses_in_the_state_are_the_pages(group, gm, client):
    client.force_login(group.gm)
    assert "Harbour Town" in client.get(gm.state()["url"]).text
    assert "Owes the guild" in client.get(gm.character("Ann")["url"]).text


@pytest.mark.parametrize(
    ("ruleset", "skill", "own"),
    [
        ("pools", {"level": 3, "xp": 0}, {}),
        ("kore", {"level": 3, "marked": False, "weeks": 0}, {}),
        ("marks", {"level": 3, "marked": False, "weeks": 0, "taught": False}, {}),
        ("chimera", {"level": 3}, {"level": 1, "adcost": 10, "clutch": 1, "bonus": 0, "points": 0}),
    ],
)
def test_a_sheet_has_its_rulesets_tallies_and_no_others(ruleset, skill, own):
    group = Group(ruleset)
    group.add("Ann", skills={"Rowing": 3})
    sheet = Caller(group.gm, group.id).character("Ann")
    assert sheet["skills"] == {"Rowing": skill}
    assert {name: value for name, value in sheet.items() if type(value) is int} == own


def test_plans_and_sources_go_by_name(gm):
    gm.do("add_source", name="Oars", skill="Rowing", min_level=2, max_level=5, obscurity=17)
    assert gm.state()["sources"][0]["known"] is False
    gm.do("plan", character=" ann ", skill="ROWING", teacher="Ferryman", until=4, then_source="Oars")
    state = gm.state()
    plan = {"character": "Ann", "skill": "Rowing", "teacher": "Ferryman", "source": None}
    plan |= {"until": 4, "then_teacher": None, "then_source": "Oars", "turns": 1, "next_week": 1, "waiting": None}
    assert state["plans"] == [plan]
    assert state["sources"][0].items() >= {"name": "Oars", "skill": "Rowing", "obscurity": 17, "known": True}.items()


def test_a_tie_lists_its_choices_and_holds_up_time(gm):
    gm.do("set_options", options={"ties": "ask"})
    gm.do("plan", character="Ann", skill="Rowing", teacher="Ferryman")
    tie = {"week": 1, "character": "Ann", "skill": "Rowing", "roll": "lesson", "faces": [7, 7]}
    stop = gm.do("pass_time", weeks=3, dice=[tie])["entries"][0]
    assert (stop["kind"], stop["outcome"]) == ("stop", "2")
    [question] = gm.state()["pending"]
    assert (question["kind"], question["character"], question["blocks"]) == ("tie", "Ann", True)
    assert [each["choice"] for each in question["choices"]] == ["succeed", "fail"]
    assert "still open" in refused(gm.send("pass_time"))
    gm.do(question["settle_with"], pending=question["id"], choice="succeed")
    assert gm.character("Ann")["skills"]["Rowing"] == {"level": 3, "xp": 0}


@pytest.mark.parametrize("hidden", [False, True])
def test_a_player_answers_a_request_and_chooses_a_die_from_the_state_alone(hidden):
    group = Group("chimera")
    group.add("Klar", level=2, skills={"Sneak": 2})
    gm, klar = Caller(group.gm, group.id), Caller(group.seat("Klar"), group.id)
    gm.do("request_roll", checks=[{"character": "Klar", "skill": "Sneak", "target": 16}], hidden_target=hidden)
    assert gm.state()["pending"][0]["check"]["target"] == 16
    [request] = klar.state()["pending"]
    assert (request["blocks"], "check" in request, "16" in request["against"]) == (False, not hidden, not hidden)
    assert klar.do(request["settle_with"], pending=request["id"], clutch=1, dice=[8, 17])["outcome"] is None

    meant = [{"choice": 8, "outcome": "failure", "bonus": 0}, {"choice": 17, "outcome": "success", "bonus": 3}]
    assert gm.state()["pending"][0]["choices"] == meant
    [choice] = klar.state()["pending"]
    assert choice["choices"] == ([each | {"outcome": None, "bonus": 0} for each in meant] if hidden else meant)
    assert klar.do("decide", pending=choice["id"], choice=17)["outcome"] == (None if hidden else "success")


def test_marks_left_for_an_absent_player_are_listed_by_name():
    group = Group("kore")
    group.add("Odie", skills={"Lore": 4}, marked={"Lore": True})
    group.do("end_scenario", wait=["Odie"])
    odie = Caller(group.seat("Odie"), group.id)
    [owed] = odie.state()["pending"]
    assert (owed["owed"], owed["blocks"]) == ({"marks": ["Lore"]}, False)
    odie.do(owed["settle_with"], pending=owed["id"], dice=[{"character": "Odie", "skill": "Lore", "faces": [9]}])
    assert odie.character("Odie")["skills"]["Lore"]["level"] == 5


def test_a_secret_check_is_held_for_the_gm_and_moves_nothing_that_a_player_reads(gm, ann):
    before = ann.state(), ann.history()
    check = gm.do("check", character="Ann", skill="Scrying", target=10, dice=[6, 6], secret=True)
    assert (ann.state(), ann.history()) == before
    assert refused(ann.get(f"{ann.campaign}/actions/{check['id']}"), 404)
    state = gm.state()
    assert state["pending"] == []
    assert [(each["action"], each["dice"]) for each in state["held"]] == [(check["id"], [[10, 6], [10, 6]])]
    gm.do("reveal", action=check["id"])
    assert ann.character("Ann")["skills"]["Scrying"]["level"] == 1


def test_a_player_gets_no_notes_and_nothing_hidden(gm, ann):
    gm.do("add_source", name="Ledger", skill="Forgery", min_level=1, obscurity=9)
    gm.do("add_source", name="Oars", skill="Rowing", min_level=1, obscurity=9, known=True, notes="A fake")
    everything, seen = (str([each.state(), each.history()]) for each in (gm, ann))
    for secret in ("Smuggler", "Tunnelling", "Ledger", "Forgery", "Owes the guild", "A fake"):
        assert secret in everything
        assert secret not in seen
    assert [each["name"] for each in ann.state()["characters"] if each["yours"]] == ["Ann"]


def test_a_teacher_with_a_closed_sheet_shows_only_what_their_lessons_do(gm, ann):
    gm.do("add_character", name="Cy", skills={"Rowing": 6, "Singing": 2}, xp={"Rowing": 4})
    gm.do("set_options", options={"party_sheets": False})
    gm.do("plan", character="Ann", skill="Rowing", teacher="Cy")
    assert [each["name"] for each in ann.state()["characters"]] == ["Ann", "Cy", "Ferryman"]
    teacher = ann.character("Cy")
    assert (teacher["skills"], teacher["url"]) == ({"Rowing": {"level": 6}}, None)


def test_queries_do_not_grow_with_the_party_or_the_history(group, gm, ann):
    def counts():
        calls = [gm.state, ann.state, gm.history, ann.history, lambda: gm.do("pass_time", weeks=2)]
        found = []
        for call in calls:
            with CaptureQueriesContext(connection) as queries:
                call()
            found.append(len(queries))
        return found

    def grow(*names):
        for name in names:
            group.add(name, skills={"Rowing": 0})
            group.do("plan", character=name, skill="Rowing", source="Oars")

    group.add_source("Oars", "Rowing", max_level=20, obscurity=1, readers=99)
    grow("First")
    few = counts()
    grow(*(f"Rower {number}" for number in range(20)))
    assert counts() == few
    assert few[0] == 3
