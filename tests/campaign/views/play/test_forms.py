"""The pages' forms, posted as a browser would post them."""

import json

import pytest

from campaign.models import Campaign
from rules.engine.stale_edits import character_values, option_values
from rules.state.records import Source
from tests.factories import Group


def edit_form(group, name, **changed):
    was = character_values(group.game, group.character(name))
    return was | {"kind": "edit_character", "character": name, "was": json.dumps(was), "reason": "Errata"} | changed


@pytest.mark.parametrize("dice", [" 4 9 ", "4,9", "4+9", "4, 9"])
@pytest.mark.parametrize(("modifier", "total"), [("+3", 19), ("−2", 14), ("- 2", 14)])
def test_dice_and_modifiers_are_read_as_people_type_them(as_gm, bakery, dice, modifier, total):
    form = {"kind": "check", "character": "bill ", "skill": "PASTRY CHEF", "target": "17", "total": "", "outcome": ""}
    page = as_gm.post(bakery.url, form | {"dice": dice, "modifier": modifier})
    assert f"= {total}, against 17" in page.text


def test_each_refusal_names_its_field_and_nothing_is_saved(as_gm, bakery):
    before = bakery.state()
    reply = as_gm.post(
        bakery.url, {"kind": "check", "character": "Bill", "skill": "Hop", "target": "hard", "dice": "x"}
    )
    assert (reply.status_code, set(reply.json()["errors"])) == (422, {"target", "dice"})
    assert bakery.state() == before


def test_a_refusal_about_a_new_row_lands_in_that_row(as_gm, bakery):
    form = {"kind": "add_character", "name": "Zoë", "rows:7:name": "Lore: Demons", "rows:7:skills": "2"}
    assert set(as_gm.post(f"{bakery.url}characters/", form | {"rows:7:xp": "5"}).json()["errors"]) == {"rows:7:xp"}
    assert as_gm.post(f"{bakery.url}characters/", form | {"rows:7:xp": "2"}).status_code == 200
    assert bakery.pool("Zoë", "Lore: Demons").xp == 2


@pytest.mark.parametrize(
    ("row", "field"), [({"rows:1:name": "Hop"}, "rows:1:skills"), ({"rows:1:xp": "1"}, "rows:1:name")]
)
def test_half_a_row_is_refused_not_dropped(as_gm, bakery, row, field):
    reply = as_gm.post(f"{bakery.url}characters/", {"kind": "add_character", "name": "Zoë"} | row)
    assert set(reply.json()["errors"]) == {field}


def test_an_old_form_leaves_alone_the_xp_earned_since(as_gm, bakery):
    form = edit_form(bakery, "Bill", **{"attributes:Wit": "2"})
    bakery.do("check", character="Bill", skill="Pastry Chef", outcome="success")
    as_gm.post(f"{bakery.page_of('Bill')}edit/", form)
    assert (bakery.character("Bill").attributes["Wit"], bakery.pool("Bill", "Pastry Chef").xp) == (2, 2)


def test_an_old_form_cannot_overwrite_the_xp_earned_since(as_gm, bakery):
    form = edit_form(bakery, "Bill", **{"xp:Pastry Chef": "0"})
    bakery.do("check", character="Bill", skill="Pastry Chef", outcome="success")
    reply = as_gm.post(f"{bakery.page_of('Bill')}edit/", form)
    assert (reply.status_code, set(reply.json()["errors"])) == (409, {"xp:Pastry Chef"})
    assert bakery.pool("Bill", "Pastry Chef").xp == 2


def test_emptied_fields_clear_the_notes_and_take_a_skill_off(as_gm, bakery):
    as_gm.post(f"{bakery.page_of('The spy')}edit/", edit_form(bakery, "The spy", notes="", **{"skills:Ciphers": ""}))
    spy = bakery.character("The spy")
    assert (spy.notes, bakery.game.sheet(spy.id)) == ("", {})


def test_a_character_retires_and_comes_back(as_gm, bakery):
    for status in ("retired", "active"):
        as_gm.post(f"{bakery.page_of('Ted')}edit/", edit_form(bakery, "Ted", status=status))
        assert (f'id="card-{bakery.character("Ted").id}"' in as_gm.get(bakery.url).text) == (status == "active")


def test_a_source_is_made_known_from_the_library(as_gm, bakery):
    as_gm.post(f"{bakery.url}teachers/", {"kind": "edit_source", "source": "Cipher book", "known": "true"})
    assert bakery.game.named(Source, "Cipher book").known


def test_the_rules_page_dates_each_change_and_shows_a_calendar(as_gm, bakery):
    bakery.do("pass_time", weeks=2)
    was = option_values(bakery.game)
    changed = {"options:ties": "slow", "options:start_date": "1921-02-21"}
    page = as_gm.post(f"{bakery.url}rules/", was | changed | {"kind": "set_options", "was": json.dumps(was)}).text
    assert "A tie earns the XP → A tie earns the XP, but" in page
    assert "Week 3 (7 March 1921)" in page


def test_a_second_tab_cannot_pass_the_same_week_or_undo_something_else(as_gm, bakery):
    first = bakery.do("check", character="Bill", skill="Climb", outcome="success")
    replies = [as_gm.post(bakery.url, {"kind": "pass_time", "weeks": 1, "from_week": 1}) for _ in range(2)]
    replies.append(as_gm.post(bakery.url, {"kind": "undo", "action": first.id}))
    assert [reply.status_code for reply in replies] == [200, 409, 409]
    assert bakery.game.week == 2


def test_a_retry_is_applied_once(as_gm, bakery):
    form = {"kind": "award", "character": "Bill", "skill": "Pastry Chef", "what": "xp", "reason": "A fine cake"}
    for _ in range(2):
        assert as_gm.post(bakery.url, form, headers={"Idempotency-Key": "once"}).status_code == 200
    assert bakery.pool("Bill", "Pastry Chef").xp == 2


def test_a_gm_looking_as_a_player_sees_their_page_and_changes_nothing(as_gm, bakery, client):
    bakery.do("check", character="Bill", skill="Notice", target=5, secret=True)
    address = f"{bakery.page_of('Bill')}?as={bakery.character('Bill').id}"
    assert "Notice</b>" in as_gm.get(bakery.page_of("Bill")).text
    assert "Notice</b>" not in as_gm.get(address).text
    assert as_gm.post(address, {"kind": "pass_time"}).status_code == 403


def test_names_stay_text_on_every_page(as_gm, bakery):
    name = """</script><img src=x onerror='a("b")'>"""
    bakery.add(name, skills={name: 3}, attributes={name: 1}, notes=name)
    bakery.add_source(name, name, obscurity=9)
    bakery.do("plan", character=name, skill=name, source=name)
    bakery.do("check", character=name, skill=name, target=99)
    sheet = bakery.page_of(name).removeprefix(bakery.url)
    for page in (
        "",
        "characters/",
        sheet,
        f"{sheet}edit/",
        f"{sheet}plan/",
        "skills/",
        "teachers/",
        "history/",
        "week/",
    ):
        text = as_gm.get(bakery.url + page).text
        assert "onerror" in text
        assert "<img src=x" not in text


@pytest.mark.parametrize(
    ("query", "found", "missing"),
    [
        ("character=bill", "Bill: Climb", "Ted: Swim"),
        ("skill=Swim", "Ted: Swim", "Bill: Climb"),
        ("week=2", "Ted: Swim", "Bill: Climb"),
        ("kind=time", "Week 1 passes", "Bill: Climb"),
        ("character=Nobody", "Nothing matches", "Bill: Climb"),
        ("week=soon", "Nothing matches", "Bill: Climb"),
    ],
)
def test_the_history_is_filtered(as_gm, bakery, query, found, missing):
    bakery.do("check", character="Bill", skill="Climb", target=9)
    bakery.do("pass_time")
    bakery.do("check", character="Ted", skill="Swim", target=9)
    text = as_gm.get(f"{bakery.url}history/?{query}").text
    assert found in text
    assert missing not in text


def test_the_history_is_paged(as_gm, bakery):
    for _ in range(30):
        bakery.do("pass_time")
    first, second = (as_gm.get(f"{bakery.url}history/?page={page}").text for page in (1, 2))
    assert ("Added Bill" in first, 'rel="next"' in first) == (False, True)
    assert ("Added Bill" in second, 'rel="next"' in second) == (True, False)


@pytest.mark.parametrize(
    ("level", "xp", "drawn"), [(0, 0, "<i></i>"), (4, 4, "<b></b>" * 4 + "<i></i>"), (40, 7, "7/41")]
)
def test_pips_are_right_at_level_0_when_full_and_at_level_40(as_gm, bakery, level, xp, drawn):
    bakery.add("Zoë", skills={"Hop": level}, xp={"Hop": xp})
    text = as_gm.get(bakery.page_of("Zoë")).text
    assert f'aria-label="{xp} of {level + 1} XP">' in text
    assert f">{drawn}</span>" in text


def test_a_campaign_starts_with_the_preset_that_was_chosen(as_gm):
    as_gm.post("/", {"name": "Misty Vale", "ruleset": "marks", "options:preset": "d20"})
    assert Campaign.objects.get(name="Misty Vale").options["preset"] == "d20"


def test_a_stopped_run_says_whose_plan_ended_and_offers_a_new_one(as_gm, bakery):
    bakery.do("edit_character", character="Pierre", skills={"Teaching": 30}, reason="A genius")
    bakery.do("plan", character="Bill", skill="Pastry Chef", teacher="Pierre", until=4)
    page = as_gm.post(bakery.url, {"kind": "pass_time", "weeks": 6}, follow=True).text
    assert "Make Bill a new plan" in page
    assert "Go on: 3 more weeks" in page


def test_a_die_too_many_is_refused_not_dropped(as_gm, bakery):
    reply = as_gm.post(
        bakery.url, {"kind": "check", "character": "Bill", "skill": "Climb", "target": 9, "dice": "1 0 4"}
    )
    assert "4 would be left over" in reply.json()["errors"]["dice"]


def test_a_player_hears_of_a_request_on_any_page(client, bakery):
    client.force_login(bakery.seat("Bill"))
    bakery.do("request_roll", checks=[{"character": name, "skill": "Climb", "target": 9} for name in ("Bill", "Ted")])
    page = client.get(f"{bakery.url}history/").text
    assert ("waiting for Bill" in page, "waiting for Ted" in page) == (True, False)


@pytest.mark.django_db
def test_end_scenario_shows_scores_as_held_learning_will_leave_them(client):
    group = Group("kore")
    group.add("Odie", skills={"Notice": "6%"})
    group.do("check", character="Odie", skill="Sneak", dice=[1, 9], secret=True)
    before = group.state()
    client.force_login(group.gm)
    assert "<b>Sneak</b> 2 <small>80% to rise" in client.get(f"{group.url}scenario/", follow=True).text
    assert group.state() == before


def test_progress_and_the_recap_keep_to_their_own_weeks(as_gm, bakery):
    bakery.do("award", character="Bill", skill="Climb", what="level", amount=4, reason="Long ago")
    bakery.do("pass_time", weeks=200)
    bakery.do("award", character="Bill", skill="Climb", what="level", reason="Lately")
    bakery.do("pass_time", weeks=2)
    assert "Climb, 5 to 6" in as_gm.get(f"{bakery.url}progress/").text
    assert "Climb, 1 to 6" in as_gm.get(f"{bakery.url}progress/?whole=1").text
    assert "Climb 5 → **6**" in as_gm.get(f"{bakery.url}recap/?from=150&to=201").text
    assert "Climb 1 → **5**" in as_gm.get(f"{bakery.url}recap/?from=1&to=200").text


@pytest.mark.django_db
def test_a_secret_d100_typed_as_two_dice_is_refused_too(client):
    group = Group("marks")
    group.add("Iris", skills={"Listen": 40})
    client.force_login(group.gm)
    form = {"kind": "check", "character": "Iris", "skill": "Listen", "dice": "7 5", "secret": "true"}
    assert "Type a d100 as one number." in client.post(group.url, form).json()["errors"]["dice"]
