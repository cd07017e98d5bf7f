import pytest

from tests.rules.tabletop import Tabletop, outcome, words


def klar(**options):
    table = Tabletop("chimera", **options)
    table.add("Klar", level=2, adcost=10, attributes={"WL": 3}, skills={"Sneak": 2, "Fight": 2})
    return table


def test_klars_two_adventures():
    table = klar()
    table.check("Klar", "Sneak", 8, 17, target=16, clutch=1, keep=17, reward="temporary")
    assert "needing 11" in words(table.close("Klar", {None: [11]}))
    table.do("spend", character="Klar", on="attribute", name="wl")
    table.do("spend", character="Klar", on="skill", name="Fight")
    assert (table.character("Klar").attributes, table.pool("Klar", "Fight").level) == ({"WL": 4}, 3)
    table.refuses("has 0", "spend", character="Klar", on="level")

    table.check("Klar", "Diplomacy", 10, 4, target=12, clutch=1)
    choice = table.question()
    assert table.game.rules.choices(choice) == [(10, "failure", 0), (4, "critical_failure", 5)]
    table.refuses("10 or 4", "decide", pending=choice.id, choice=20)
    table.refuses("still open", "end_scenario")
    table.do("decide", pending=choice.id, choice=4, by=table.player("Klar"))
    table.refuses("0 Clutch", "check", character="Klar", skill="Fight", target=16, clutch=1)
    assert "needing 7" in words(table.close("Klar", {None: [7]}))
    assert table.character("Klar")["points"] == 2


@pytest.mark.parametrize(
    ("die", "target", "options", "result"),
    [
        (14, 16, {}, "success"),
        (13, 16, {}, "failure"),
        (5, 16, {}, "failure"),
        (4, 16, {}, "critical_failure"),
        (9, 16, {"critical_margin": 5}, "critical_failure"),
        (1, 2, {}, "critical_failure"),
        (20, 40, {}, "critical_success"),
    ],
)
def test_a_d20_at_or_above_the_adjusted_tn_succeeds(die, target, options, result):
    assert outcome(klar(**options).check("Klar", "Sneak", die, target=target)) == result


@pytest.mark.parametrize(
    ("options", "check", "bonus"),
    [
        ({}, {}, 3),
        ({}, {"clutch": 2}, 3),
        ({}, {"clutch": 0}, 0),
        ({}, {"target": 14}, 1),
        ({}, {"target": 13}, 0),
        ({}, {"modifier": -2}, 5),
        ({}, {"target": 14, "reward": "temporary"}, 1),
        ({}, {"keep": 20}, 0),
        ({}, {"target": 20}, 0),
        ({}, {"action_roll": False}, 0),
        ({"halve_temporary": False}, {"reward": "temporary"}, 3),
        ({"bonus_cap": 2}, {"target": 19, "reward": "temporary"}, 2),
        ({"risk_bonus": False}, {}, 0),
    ],
)
def test_what_a_risk_banks(options, check, bonus):
    table, check = klar(**options), {"target": 16, "clutch": 1, "keep": 17} | check
    played = table.check("Klar", "Sneak", *[17, 20][: 1 + check["clutch"]], **check)
    assert (table.character("Klar")["bonus"], table.character("Klar")["clutch"]) == (bonus, 2 - check["clutch"])
    assert (f"Banks +{bonus}" if bonus else "No bonus") in words(played)


def test_bonuses_add_up_and_are_used_up_by_a_failed_advancement_roll():
    table = klar()
    for _ in range(2):
        table.check("Klar", "Sneak", 17, 2, target=16, clutch=1, keep=17)
    assert "needing 6" in words(table.close("Klar", {None: [5]}))
    assert (table.character("Klar")["bonus"], table.character("Klar")["points"]) == (0, 0)


def test_a_clutch_adds_a_die_to_the_advancement_roll():
    table = klar()
    table.close("Klar", {None: [3, 12]}, clutch=1)
    assert (table.character("Klar")["points"], table.character("Klar")["clutch"]) == (2, 1)


def test_points_buy_at_the_campaigns_prices_and_a_level_resets_clutch():
    table = klar(price_level=3)
    table.do("award", character="Klar", what="points", amount=5, reason="The finale")
    table.do("spend", character="Klar", on="skill", name="Ride")
    assert "2 unused Clutch Situations lost" in words(table.do("spend", character="Klar", on="level"))
    assert [table.character("Klar")[tally] for tally in ("level", "clutch", "points")] == [3, 3, 0]
    assert table.pool("Klar", "Ride").level == 1


def test_0_is_10_on_a_d10_and_nothing_on_a_d20():
    table = klar()
    assert table.check("Klar", "Damage", 0, action_roll=False, sides=10).entries[0].dice == ((10, 10),)
    table.refuses("A d20 has no 0", "check", character="Klar", skill="Sneak", target=12, dice=[0])


def test_there_are_no_plans_and_no_secret_clutch_but_time_passes():
    table = klar()
    table.refuses("no teachers", "plan", character="Klar", skill="Sneak", teacher="Klar")
    table.refuses("secret", "check", character="Klar", skill="Sneak", target=12, clutch=1, secret=True)
    table.do("pass_time", weeks=3)
    assert table.game.week == 4


def test_the_kept_die_can_be_regraded_by_the_gm_alone():
    table = klar()
    table.check("Klar", "Sneak", 13, 9, target=16, clutch=1)
    keep = {"pending": table.question().id, "choice": 13}
    table.refuses("Only the GM", "decide", outcome="success", by=table.player("Klar"), **keep)
    (again,) = table.regrade(table.do("decide", **keep), "success").replayed
    assert "regraded from failure" in words(again)
    assert table.character("Klar")["bonus"] == 3


def test_a_correction_keeps_the_die_that_the_player_kept_and_never_picks_another():
    table = klar()
    rolled = table.check("Klar", "Sneak", 8, 17, target=16, clutch=1)
    table.do("decide", pending=table.question().id, choice=17)
    assert table.correct(rolled, {"target": 18}).illegal == []
    assert table.character("Klar")["bonus"] == 5
    assert table.correct(rolled, {"dice": [18, 7]}).replayed[-1].title == "Klar: Sneak, keeping 7"
    assert "8, 9 or 18" in table.correct(rolled, {"dice": [8, 9, 18], "clutch": 2}).illegal[0][1]
    assert table.question().kind == "keep_die"


def test_against_a_hidden_target_a_player_is_told_which_die_they_kept_and_no_more():
    table = klar()
    table.do("request_roll", checks=[{"character": "Klar", "skill": "Sneak", "target": 16}], hidden_target=True)
    table.do("answer", pending=table.question().id, clutch=1, dice=[8, 17])
    told = words(table.do("decide", pending=table.question().id, choice=17), secrets=False)
    assert told.endswith("Rolled against a hidden target, and kept the 17.")
