"""What the pages make of a run, a ruling and an advancement."""

import pytest
from django.utils.html import strip_tags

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
    assert "weeks in a lesson" in rules
    assert "hours in a week" not in rules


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
    buy = {"kind": "spend", "character": "Klar", "on": "skill"}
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
