import pytest

from tests.campaign.api.caller import accepted, refused

HIT = {"character": "Ann", "skill": "Rowing", "target": 15, "dice": [10, 4]}


def test_a_check_replies_with_its_outcome_its_dice_and_its_reasons(gm):
    receipt = gm.do("check", **HIT)
    [entry] = receipt["entries"]
    assert receipt["outcome"] == entry["outcome"] == "success"
    assert (entry["character"], entry["skill"], entry["dice"]) == ("Ann", "Rowing", [[10, 10], [10, 4]])
    assert (entry["level_before"], entry["level_after"]) == (2, 3)
    assert "= 17, against 15" in entry["working"]
    assert entry["character_id"] == gm.character("Ann")["id"]


def test_a_run_of_weeks_does_not_borrow_the_outcome_of_a_held_check(gm):
    gm.do("check", **HIT, secret=True)
    assert gm.do("pass_time")["outcome"] is None


def test_a_repeat_with_the_same_key_gets_the_same_bytes_and_is_applied_once(gm):
    gm.do("plan", character="Ann", skill="Rowing", teacher="Ferryman")
    first = gm.send("pass_time", weeks=6, key="voyage")
    gm.do("check", **HIT)
    again = gm.send("pass_time", weeks=6, key="voyage")
    assert (again.status_code, again.content) == (201, first.content)
    assert gm.state()["week"] == 7
    assert "different action" in refused(gm.send("pass_time", weeks=2, key="voyage"))


def test_a_key_is_not_used_up_by_a_refusal(gm):
    refused(gm.send("check", key="one", **HIT | {"dice": [11, 1]}))
    gm.do("check", key="one", **HIT)


def test_each_kind_of_refusal_has_its_status_and_changes_nothing(group, gm, ann):
    check = gm.do("check", **HIT)
    gm.do("pass_time")
    before = group.state()
    assert "already week 2" in refused(gm.send("pass_time", from_week=1), 409)
    assert "Nothing was undone" in refused(gm.send("undo", action=check["id"]), 409)
    assert "Only the GM" in refused(ann.send("check", **HIT), 403)
    assert "your own" in refused(ann.send("plan", character="Bo", skill="Rowing", teacher="Ferryman"), 403)
    assert "no 11" in refused(gm.send("check", **HIT | {"dice": [11, 1]}))
    assert "pass_time" in refused(gm.send("spend", character="Ann", on="level"))
    errors = accepted(gm.send("check", character="Ann", taget=3), 422)["errors"]
    assert errors.keys() == {"skill", "taget"}
    assert group.state() == before


def test_a_refusal_offers_the_ways_past_it(gm):
    gm.do("edit_character", character="Ferryman", students=1)
    gm.do("plan", character="Ann", skill="Rowing", teacher="Ferryman")
    plan = {"character": "Bo", "skill": "Rowing", "teacher": "Ferryman"}
    way = accepted(gm.send("plan", **plan), 422)["ways"][1]
    gm.do("plan", **plan | way["values"])
    assert [each["character"] for each in gm.state()["plans"]] == ["Bo"]


def test_the_history_comes_newest_first_and_next_leads_through_all_of_it(group, gm):
    made = [group.do("check", **HIT).id for _ in range(35)]
    group.do("check", **HIT | {"character": "Bo"})
    first = gm.history(character="ann", kind="check")
    second = accepted(gm.client.get(first["next"]))
    assert [each["id"] for each in first["items"] + second["items"]] == made[::-1]
    assert second["next"] is None
    assert gm.history(page=9) == {"items": [], "next": None}


def test_the_history_keeps_what_was_undone(group, gm):
    check = gm.do("check", **HIT)
    gm.do("undo")
    undo, undone = gm.history()["items"][:2]
    assert (undo["kind"], undone["id"], undone["fate"]) == ("undo", check["id"], "undone")
    assert undone["actor"] == group.gm.username


@pytest.mark.parametrize("query", [{"page": 0}, {"page": "two"}, {"week": 10**30}, {"character": "Nobody"}])
def test_a_bad_query_names_its_parameter(gm, query):
    assert accepted(gm.get(f"{gm.campaign}/actions", **query), 422)["errors"].keys() == query.keys()


def test_to_a_player_a_hidden_name_is_the_same_as_none(ann):
    hidden, absent = (refused(ann.get(f"{ann.campaign}/actions", character=name)) for name in ("Smuggler", "Nobody"))
    assert hidden.replace("Smuggler", "Nobody") == absent


def test_a_report_has_every_roll_and_can_be_narrowed(gm):
    for name in ("Ann", "Bo"):
        gm.do("plan", character=name, skill="Rowing", teacher="Ferryman")
    run = gm.do("pass_time", weeks=5)
    address = f"{gm.campaign}/actions/{run['id']}"
    assert accepted(gm.get(address))["entries"] == run["entries"]
    assert sum(entry["kind"] == "lesson" for entry in run["entries"]) == 10
    [lesson] = accepted(gm.get(address, character="Bo", week=3))["entries"]
    assert (lesson["character"], lesson["week"]) == ("Bo", 3)
    assert "no such action" in refused(gm.get(f"{gm.campaign}/actions/none"), 404)


def test_a_correction_starts_from_the_dice_that_were_rolled_and_is_previewed_first(group, gm):
    check = gm.do("check", character="Ann", skill="Rowing", target=-20)
    rolled = accepted(gm.get(f"{gm.campaign}/actions/{check['id']}/as-rolled"))
    assert rolled["dice"] == [face for _, face in check["entries"][0]["dice"]]

    before = group.state()
    correction = {"action": check["id"], "replacement": rolled | {"target": 60}}
    preview = accepted(gm.post(f"{gm.campaign}/preview", {"kind": "correct", **correction}))
    assert group.state() == before
    assert preview["replacement"][0]["outcome"] == "great_failure"
    assert any("3 → 2" in entry["text"] for entry in preview["entries"])

    saved = gm.do("correct", revision=preview["revision"], **correction)
    assert saved["entries"] == preview["entries"]
    assert "since that preview" in refused(gm.send("correct", revision=preview["revision"], **correction), 409)
    assert "cannot be corrected" in refused(gm.get(f"{gm.campaign}/actions/{saved['id']}/as-rolled"))
    group.assert_verified()


def test_a_preview_lists_the_later_actions_that_must_be_dropped(gm):
    added = gm.do("add_character", name="Cy")
    check = gm.do("check", **HIT | {"character": "Cy"})
    withdrawal = {"action": added["id"], "replacement": None}
    [illegal] = accepted(gm.post(f"{gm.campaign}/preview", withdrawal))["illegal"]
    assert illegal["id"] == check["id"]
    assert check["id"] in refused(gm.send("correct", **withdrawal))
    gm.do("correct", drop=[check["id"]], **withdrawal)
    assert "Cy" not in [each["name"] for each in gm.state()["characters"]]
