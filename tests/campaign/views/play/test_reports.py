"""What the pages make of a run, a ruling and an advancement."""

import pytest
from django.contrib.messages import get_messages
from django.utils.html import strip_tags
from playwright.sync_api import expect

from tests.campaign.views.play.hands import keys
from tests.factories import Group

pytestmark = [pytest.mark.django_db, pytest.mark.once]


def read(client, user, path):
    client.force_login(user)
    return " ".join(strip_tags(client.get(path).text).split())


def test_weeks_that_only_bank_time_take_one_line_of_a_report(client):
    group = Group("marks", study_weeks=4)
    group.add("Ann", skills={"Latin": 10})
    group.add("Canon", npc=True, skills={"Latin": 90})
    group.do("plan", character="Ann", skill="Latin", teacher="Canon")
    run = group.do("pass_time", weeks=6)
    report = read(client, group.gm, f"{group.url}history/{run.id}/")
    assert (report.count("banked"), report.count("needing more than 10")) == (1, 1)
    assert "Week 2 of 4 banked" in report
    assert read(client, group.gm, f"{group.url}history/{run.id}/?character=Ann").count("banked") == 5


def test_a_report_shows_the_ruling_that_it_stopped_for_and_can_undo_it(client, bakery):
    bakery.do("set_options", options={"ties": "ask"})
    bakery.do("plan", character="Bill", skill="Pastry Chef", source="Pastry Arts")
    tie = {"week": 1, "character": "Bill", "skill": "Pastry Chef", "roll": "study", "faces": [7, 8]}
    path = f"{bakery.url}history/{bakery.do('pass_time', weeks=3, dice=[tie]).id}/"
    bakery.do("decide", pending=next(iter(bakery.game.pending)), choice="succeed")
    report = read(client, bakery.gm, path)
    assert "Settled sinceBill · Pastry Chef Success +1 XP: 2 of 4" in report
    assert "Undo Ruling on Bill" in report
    bakery.add("Cy")
    assert "Settled since" not in read(client, bakery.gm, path)


def test_an_advancement_and_a_bought_level_are_celebrated(client):
    group = Group("chimera")
    group.add("Klar", level=2)
    player = group.seat("Klar")
    closed = group.do("end_scenario", dice=[{"character": "Klar", "faces": [20]}])
    assert "Getting better Klar advances. Gains 2 IP." in read(client, group.gm, f"{group.url}history/{closed.id}/")
    assert "+2 Klar advances" in read(client, player, group.page_of("Klar"))
    group.do("spend", character="Klar", on="level", by=player)
    assert "Klar reaches level 3" in read(client, player, group.page_of("Klar"))


def test_a_player_reads_only_the_options_of_the_campaigns_preset(client):
    group = Group("marks", preset="d20")
    rules = read(client, group.seat(), f"{group.url}rules/")
    assert "Weeks in a lesson" in rules
    assert "Hours in a week" not in rules


def test_a_tie_is_offered_as_a_regrade_only_when_there_was_an_opponent(client):
    group = Group("kore")
    group.add("Odie", skills={"Club": 4})
    group.do("check", character="Odie", skill="Club", dice=[3])
    assert "Regrade FailureSuccess" in read(client, group.gm, group.url)
    group.do("check", character="Odie", skill="Club", dice=[3], opponent={"score": 2, "die": 2})
    assert "FailureTieSuccess" in read(client, group.gm, group.url)


def test_a_player_is_asked_about_a_slip_but_never_told_of_a_hidden_skill(client):
    group = Group("chimera")
    group.add("Klar", points=2, skills={"Sneak": 1})
    group.add("The spy", npc=True, skills={"Ciphers": 3})
    client.force_login(group.seat("Klar"))
    buy = {"kind": "spend", "character": "Klar", "on": "skill", "skill_field": "name"}
    assert 'name="skill_field" value="name"' in client.get(f"{group.page_of('Klar')}spend/").text
    assert "Did you mean Sneak?" in client.post(group.page_of("Klar"), buy | {"name": "Snaek"}).json()["detail"]
    assert "Ciphers" not in client.post(group.page_of("Klar"), buy | {"name": "Cyphers"}).text
    assert group.pool("Klar", "Cyphers").level == 1


def test_leaving_the_rolls_to_the_players_keeps_the_dice_that_the_gm_typed(client):
    group = Group("kore")
    for name in ("Ann", "Bo"):
        group.add(name, skills={"Club": 2}, marked={"Club": True})
    client.force_login(group.gm)
    rows = {
        f"dice:{name}:{field}": value
        for name in ("Ann", "Bo")
        for field, value in (("character", name), ("skill", "Club"))
    }
    client.post(
        f"{group.url}scenario/",
        {"kind": "end_scenario", "wait_unless_typed": "Ann\r\nBo", "dice:Ann:faces": "7", **rows},
    )
    assert group.pool("Ann", "Club").level == 3
    assert [each.character for each in group.game.pending.values()] == [group.character("Bo").id]


def test_fixing_a_choice_of_die_leads_to_the_roll(client):
    group = Group("chimera")
    group.add("Klar")
    rolled = group.do("check", character="Klar", skill="Sneak", target=16, clutch=1, dice=[8, 17])
    group.do("check", character="Klar", skill="Fight", target=8)
    kept = group.do("decide", pending=next(iter(group.game.pending)), choice=17)
    client.force_login(group.gm)
    assert f"history/{rolled.id}/correct/" in client.get(f"{group.url}history/{kept.id}/correct/").text


def test_a_week_with_real_dice_is_one_week_of_a_voyage_that_stopped(client, bakery):
    bakery.do("plan", character="Bill", skill="Pastry Chef", source="Pastry Arts", until=4)
    bakery.do("award", character="Bill", skill="Pastry Chef", what="xp", amount=2, reason="A good bake")
    study = {"week": 1, "character": "Bill", "skill": "Pastry Chef", "roll": "study", "faces": [10, 10]}
    bakery.do("pass_time", weeks=3, dice=[study])
    assert "Go on: 2 more weeks" in read(client, bakery.gm, bakery.url)
    week = bakery.do("pass_time")
    for path in (bakery.url, f"{bakery.url}history/{week.id}/"):
        assert "Go on: 1 more week" in read(client, bakery.gm, path)
    bakery.do("pass_time")
    assert "Go on" not in read(client, bakery.gm, bakery.url)


def test_a_teachers_death_says_whose_plans_it_ended(as_gm, bakery):
    bakery.do("plan", character="Bill", skill="Pastry Chef", teacher="Pierre")
    death = {"kind": "edit_character", "character": "Pierre", "status": "dead", "reason": "Lost at sea"}
    reply = as_gm.post(f"{bakery.page_of('Pierre')}edit/", death, follow=True)
    assert "Bill, Pastry Chef: Pierre is dead. The plan ends." in reply.text


def test_an_undo_from_a_report_says_what_it_took_back(as_gm, bakery):
    reply = as_gm.post(f"{bakery.url}history/{bakery.do('pass_time').id}/", {"kind": "undo"}, follow=True)
    assert [message.message for message in get_messages(reply.wsgi_request)] == ["Took back “Week 1 passes”."]


def test_a_hidden_target_is_never_rolled_in_the_open(as_gm, bakery):
    check = {"kind": "check", "character": "Bill", "skill": "Climb", "target": 24, "hidden_target": "true"}
    assert "Ask the player" in as_gm.post(bakery.url, check).json()["errors"]["hidden_target"]
    assert not bakery.campaign.actions.filter(kind="check").exists()
    assert as_gm.post(bakery.url, check | {"secret": "true"}).status_code == 200


def test_the_plan_page_gives_the_sum_behind_each_chance(client, bakery):
    page = read(client, bakery.seat("Bill"), f"{bakery.page_of('Bill')}plan/")
    assert "Pierre teaches: 2d10 + 4 Teaching + 1 Sense, against 19 (15 + 4 level sought)." in page
    assert "Pastry Arts: 2d10 + 3 level − 1 Wit, against 17." in page


@pytest.mark.django_db(transaction=True)
def test_a_run_is_announced_and_its_ties_are_ruled_on_from_the_keyboard(visit, bakery):
    bakery.do("set_options", options={"ties": "ask"})
    bakery.do("edit_source", source="Pastry Arts", max_level=9)
    ties = []
    for name, faces in (("Bill", [7, 8]), ("Ted", [6, 7])):
        bakery.do("plan", character=name, skill="Pastry Chef", source="Pastry Arts")
        ties.append({"week": 1, "character": name, "skill": "Pastry Chef", "roll": "study", "faces": faces})
    page = visit(f"{bakery.url}history/{bakery.do('pass_time', weeks=3, dice=ties).id}/", bakery.gm)
    expect(page.locator("#announcer")).to_contain_text("Stopped for a ruling")
    expect(page.locator("h1")).to_be_focused()
    keys(page, "⇥⇥⏎")
    expect(page.get_by_role("heading", name="Your ruling")).to_have_count(1)
    expect(page.get_by_role("heading", name="Your ruling")).to_be_focused()
    keys(page, "⇥⇥⇥⏎")
    expect(page.locator("#announcer")).to_contain_text("No XP")
    expect(page.locator("#announcer")).not_to_contain_text("+1 XP")
