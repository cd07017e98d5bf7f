"""How long a second chance lasts, who may take it, and that it gives no secret away."""

import pytest

from rules.basics.refusals import Forbidden
from rules.checks.second_chances import offers_to
from rules.state.visibility import GM, seen_by
from tests.rules.tabletop import Tabletop, outcome, words


@pytest.fixture
def table():
    table = Tabletop("marks")
    for name in ("Ola", "Bo"):
        table.add(name, counters={"Luck": 50}, skills={"Ride": 50, "Swim": 40})
    table.add("Lurker", npc=True, skills={"Ride": 70})
    return table


def offered(table, viewer):
    game = seen_by(table.game, viewer)
    return [(each.character.name, each.subject.name, each.can_push, each.cost) for each in offers_to(game, viewer)]


def as_ola_sees_it(table):
    return list(seen_by(table.game, table.player("Ola")).records())


def test_each_player_is_offered_their_own_and_the_gm_everybodys(table):
    checks = [{"character": name, "skill": "Ride", "dice": [57]} for name in ("Ola", "Bo", "Lurker")]
    group = table.do("group_check", checks=[*checks[:2], checks[2] | {"dice": [90]}])
    assert offered(table, table.player("Ola")) == [("Ola", "Ride", True, 7)]
    assert len(offered(table, GM)) == 2
    table.refuses("Say whose", "push", action=group.id)
    assert isinstance(table.refuses("own", "push", action=group.id, character="Bo", by=table.player("Ola")), Forbidden)
    assert table.do("spend_luck", action=group.id, by=table.player("Ola")).entries[0].who == "Ola"


def test_it_lasts_until_the_same_thing_is_rolled_again_or_three_more_fail(table):
    for skill in ("Ride", "Swim", "Ride", "Law"):
        table.check("Ola", skill, 60)
    assert [name for _, name, *_ in offered(table, GM)] == ["Swim", "Ride", "Law"]
    table.check("Ola", "Jump", 60)
    table.check("Ola", "Ride", 20)
    assert [name for _, name, *_ in offered(table, GM)] == ["Law", "Jump"]


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("pass_time", {}),
        ("end_scenario", {}),
        ("set_options", {"options": {"preset": "d20"}}),
        ("edit_character", {"character": "Ola", "status": "dead"}),
        ("edit_skill", {"skill": "Ride", "retired": True}),
    ],
)
def test_it_ends_when_the_game_moves_on(table, kind, fields):
    table.check("Ola", "Ride", 60)
    table.do(kind, **fields)
    assert table.game.second_chances == {}


def test_a_secret_check_neither_opens_one_nor_ends_one_until_it_is_revealed(table):
    ola = table.player("Ola")
    table.check("Ola", "Ride", 57)
    before = as_ola_sees_it(table)
    secret = table.check("Ola", "Ride", 59, secret=True)
    assert as_ola_sees_it(table) == before
    table.refuses("Reveal it first", "push", action=secret.id)
    to_a_player = [table.refuses(".", "push", action=id, by=ola).message for id in (secret.id, "unknown")]
    assert to_a_player[0] == to_a_player[1]
    table.do("reveal", action=secret.id)
    assert offered(table, ola) == [("Ola", "Ride", True, 9)]
    assert outcome(table.do("push", action=secret.id, dice=[5], by=ola)) == "success"


def test_a_roll_against_a_hidden_target_looks_the_same_whether_it_failed_or_not():
    seen = []
    for difficulty in ("regular", "extreme"):
        table = Tabletop("marks")
        table.add("Ola", counters={"Luck": 50}, skills={"Ride": 50})
        asked = {"character": "Ola", "skill": "Ride", "difficulty": difficulty}
        table.do("request_roll", checks=[asked], hidden_target=True)
        answer = table.do("answer", pending=table.question().id, dice=[30], by=table.player("Ola"))
        refusal = table.refuses(".", "spend_luck", action=answer.id, by=table.player("Ola"))
        seen.append((as_ola_sees_it(table), words(answer, secrets=False), refusal.message))
    assert seen[0] == seen[1]


def test_only_the_gm_learns_what_it_would_cost_to_beat_a_hidden_opponent(table):
    seen = []
    for their_die in (60, 1):
        failed = table.check("Ola", "Ride", 40, opponent={"character": "Lurker", "die": their_die})
        (chance,) = seen_by(table.game, table.player("Ola")).second_chances.values()
        refusal = table.refuses(".", "spend_luck", action=failed.id, by=table.player("Ola"))
        seen.append((chance.no_sale, chance.cost, chance.setup, refusal.message, offered(table, table.player("Ola"))))
        assert offered(table, GM) == ([("Ola", "Ride", False, 15)] if their_die == 60 else [])
    assert seen[0] == seen[1]


def test_a_hidden_luck_is_the_gms_to_spend(table):
    table.do("edit_counter", counter="Luck", hidden=True)
    failed = table.check("Ola", "Ride", 57)
    assert offered(table, table.player("Ola")) == [("Ola", "Ride", True, 0)]
    table.refuses("has no Luck", "spend_luck", action=failed.id, by=table.player("Ola"))
    assert "Luck" not in words(table.do("spend_luck", action=failed.id), secrets=False)


def test_correcting_the_die_changes_the_price_or_strands_the_purchase(table):
    failed = table.check("Ola", "Ride", 57)
    table.do("spend_luck", action=failed.id)
    table.correct(failed, {"dice": [52]})
    assert table.counters("Ola") == {"Luck": 48}
    assert [played.kind for played, _ in table.correct(failed, {"dice": [25]}).illegal] == ["spend_luck"]


def test_a_push_can_be_regraded(table):
    pushed = table.do("push", action=table.check("Ola", "Ride", 57).id, dice=[80])
    table.regrade(pushed, "success")
    assert table.pool("Ola", "Ride")["marked"]
