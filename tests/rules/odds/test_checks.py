"""The odds of checks and of a scenario's last rolls, against icepool."""

from itertools import product

import icepool
import pytest
from icepool import d

from rules.basics.refusals import Refusal
from rules.odds.scenario import Closing
from tests.rules.odds.judge import (
    TWO_D10,
    assert_agree,
    band,
    basic_roleplaying,
    best_of,
    chance,
    cthulhu,
    dragonbane,
    exactly,
    improved,
    kept_d100,
)
from tests.rules.odds.tables import Table


@pytest.mark.parametrize(
    ("xp_from", "ties"), list(product(["near_miss", "success"], ["succeed", "fail", "slow", "ask"]))
)
def test_pools_checks_agree_with_icepool(xp_from, ties):
    least = -4 if xp_from == "near_miss" else 1 if ties == "fail" else 0
    for xp, target in product((0, 3), (2, 12, 17, 24, 40)):
        table = Table("pools", xp_from=xp_from, ties=ties).ann(3, xp={"Lore": xp}, attributes={"Wit": -1})
        against = {"target": target}, {"opponent": {"score": target - 11}}
        for fields, needed in zip(against, (target, TWO_D10 + target - 11), strict=True):
            odds, margin = table.odds(modifier=2, **fields), TWO_D10 + 4 - needed
            assert_agree(odds.outcomes, margin.map(band))
            assert odds.success == exactly(chance(margin >= 0))
            assert odds.learns == exactly(chance(margin >= least))
            assert odds.rises == (odds.learns if xp == 3 else 0)


@pytest.mark.parametrize(("cap", "learns"), [(1, 0), (2, 0.97)])
def test_the_weekly_limit_shows_in_the_odds(cap, learns):
    table = Table("pools", weekly_cap=cap).ann(3)
    table.do("check", character="Ann", skill="Lore", outcome="success")
    odds = table.odds(target=11)
    assert odds.learns == exactly(learns)
    assert ("already gained" in odds.why_not) == (not learns)


@pytest.mark.parametrize(
    ("flash", "trial"), list(product(["standard", "twice", "twice_then_beat", "off"], ["standard", "gated", "off"]))
)
def test_kore_agrees_with_icepool(flash, trial):
    for score in range(1, 11):
        table = Table("kore", flash=flash, trial=trial).ann(score)
        beats, repeats = d(10) > score, d(10) == 1
        flashes = {"standard": beats, "twice": repeats & (score < 10), "twice_then_beat": repeats & beats}
        rises = chance(flashes[flash]) if flash != "off" else 0
        for modifier in (-12, 0, 2):
            odds = table.odds(modifier=modifier)
            assert odds.success == exactly(chance(d(10).map(lambda face, top=score + modifier: face <= max(1, top))))
            assert odds.rises == exactly(rises / 10)
            assert odds.learns == exactly(odds.rises if trial == "off" else odds.success)
        odds, theirs = table.odds(opponent={"score": 6}), d(10) + 6
        assert_agree(odds.outcomes, (d(10) + score - theirs).sign().map({1: "success", 0: "tie", -1: "failure"}))
        assert odds.rises == exactly(chance(theirs < 10 + score) * rises / 10)
        tested = {"standard": chance(beats), "gated": chance(repeats & beats), "off": 0}[trial]
        assert rises_if_marked(table) == exactly(tested)


@pytest.mark.parametrize(("ike", "rises"), [(0, 0), (1, 0.6)])
def test_a_mark_cannot_rise_when_ike_allows_no_test(ike, rises):
    table = Table("kore", ike_cap=True).ann(4, attributes={"IKE": ike})
    assert rises_if_marked(table) == exactly(rises)


def test_an_opponents_die_stands_but_the_characters_own_are_left_out():
    table = Table("kore").ann(4)
    assert table.odds(opponent={"score": 4, "die": 7}, dice=[10]).success == exactly(0.3)
    with pytest.raises(Refusal, match="no 11"):
        table.odds(opponent={"score": 4, "die": 11})


@pytest.mark.parametrize(
    "options",
    [{}, {"risk_bonus": False}, {"halve_temporary": False}, {"bonus_cap": 2}, {"critical_margin": 3}],
    ids=str,
)
def test_chimera_agrees_with_icepool(options):
    order = ("critical_failure", "failure", "success", "critical_success")
    table = Table("chimera", **options)
    table.do("add_character", name="Ann", skills={"Lore": 2}, level=100)
    for needed, clutch in product((1, 11, 12, 18, 26), (0, 1, 2, 10, 100)):
        miss = needed - options.get("critical_margin", 10)
        rank = d(20).map(lambda f, n=needed, m=miss: 3 if f == 20 else 0 if f == 1 or f <= m else 1 + (f >= n))
        odds = table.odds(target=needed + 2, clutch=clutch, reward="temporary")
        assert_agree(odds.outcomes, best_of(clutch + 1, rank).map(order.__getitem__))
        assert odds.success == exactly(chance(best_of(clutch + 1, rank) >= 2))
        earns = bool(clutch) and needed >= 12 and options.get("risk_bonus", True)
        assert odds.learns == exactly(earns * chance((clutch + 1) @ rank.map(lambda each: int(each in (0, 2)))))
        bonus = max(1, (needed - 11) // (2 if options.get("halve_temporary", True) else 1))
        assert odds.banks == ({"bonus": min(bonus, options.get("bonus_cap", 99))} if earns else {})
        assert odds.rises == 0


def test_a_hundred_clutches_on_a_d1000_are_no_trouble():
    table = Table("chimera")
    table.do("add_character", name="Ann", level=100)
    odds = table.odds(action_roll=False, sides=1000, target=995, clutch=100, keep=3)
    assert odds.success == exactly(chance(101 @ (d(1000) >= 995).if_else(1, 0)))


@pytest.mark.parametrize(("bonus", "clutch"), list(product((0, 5, 30), (0, 1, 3))))
def test_the_advancement_roll_agrees_with_icepool(bonus, clutch):
    table = Table("chimera")
    table.do("add_character", name="Ann", level=3, adcost=14, bonus=bonus)
    assert Closing(table.game).advances(table.subject[1], clutch=clutch) == exactly(
        chance(best_of(clutch + 1, d(20)) >= 17 - bonus)
    )


OUTCOMES = {-1: "fumble", 0: "failure", 1: "success"}


@pytest.mark.parametrize("fumbles", [{}, {"fumble_from": 80, "fumble_under": 90}], ids=str)
@pytest.mark.parametrize("extra", [-2, -1, 0, 1, 2])
def test_cthulhu_checks_agree_with_icepool(fumbles, extra):
    kept = kept_d100(extra)
    for score in (0, 3, 49, 50, 99, 130):
        table = Table("marks", criticals_teach=True, **fumbles).ann(score)
        for difficulty in ("easy", "regular", "hard", "extreme"):
            grade = {face: cthulhu(score, face, difficulty, **fumbles) for face in range(1, 101)}
            odds = table.odds(difficulty=difficulty, extra_dice=extra)
            assert_agree(odds.outcomes, kept.map(grade).sign().map(OUTCOMES))
            teaches = kept.map({f: g > 0 and (f <= 5 or f % 11 == 0) for f, g in grade.items()})
            assert odds.rises == exactly(chance(teaches))
            assert odds.learns == exactly(odds.rises if extra > 0 else odds.success)
        ours = kept.map(lambda face, at=score: cthulhu(at, face, **fumbles))
        theirs = kept_d100(-extra).map(lambda face: cthulhu(50, face, **fumbles))
        wins = icepool.map(lambda a, b, score=score: a > 0 and (a, score) > (b, 50), ours, theirs)
        odds = table.odds(extra_dice=extra, opponent={"score": 50, "extra_dice": -extra})
        assert odds.success == exactly(chance(wins))


@pytest.mark.parametrize("base", [4, 5])
@pytest.mark.parametrize("score", [0, 3, 20, 21, 45, 98, 130])
def test_basic_roleplaying_checks_agree_with_icepool(score, base):
    table = Table("marks", preset="d100_int").ann(score)
    table.do("edit_skill", skill="Lore", base=base)
    for difficulty in ("easy", "regular", "hard"):
        odds = table.odds(difficulty=difficulty)
        grades = d(100).map(lambda face, difficulty=difficulty: basic_roleplaying(score, face, difficulty, base))
        assert_agree(odds.outcomes, grades.sign().map(OUTCOMES))
        assert odds.learns == exactly(0 if difficulty == "easy" else odds.success)

    def wins(ours, theirs):
        grade, their_grade = basic_roleplaying(score, ours, base=base), basic_roleplaying(30, theirs)
        return grade > 0 and (their_grade <= 0 or (grade, ours) > (their_grade, theirs))

    assert table.odds(opponent={"score": 30}).success == exactly(chance(icepool.map(wins, d(100), d(100))))


@pytest.mark.parametrize("score", [1, 12, 22])
@pytest.mark.parametrize("extra", [-3, -1, 0, 1, 5])
def test_dragonbane_checks_agree_with_icepool(score, extra):
    table = Table("marks", preset="d20").ann(score)
    kept = (d(20).lowest if extra > 0 else d(20).highest)(1 + abs(extra))
    odds = table.odds(modifier=-1, extra_dice=extra)
    assert_agree(odds.outcomes, kept.map(lambda face: dragonbane(score - 1, face)).sign().map(OUTCOMES))
    assert odds.learns == exactly(chance(kept.map(lambda face: face in (1, 20))))

    def wins(ours, theirs):
        return dragonbane(score, ours) > 0 and (dragonbane(14, theirs) <= 0 or ours <= theirs)

    opposed = table.odds(extra_dice=extra, opponent={"score": 14})
    assert opposed.success == exactly(chance(icepool.map(wins, kept, d(20))))


@pytest.mark.parametrize(
    ("options", "as_judged"),
    [
        ({}, {}),
        ({"always_improves": 80, "ceiling": 96}, {"always": 80, "ceiling": 96}),
        ({"preset": "d100_int"}, {"bonus": 7, "always": 100}),
        ({"preset": "d20"}, {"die": 20, "always": 99, "ceiling": 18}),
    ],
    ids=str,
)
def test_improvement_rolls_agree_with_icepool(options, as_judged):
    for score in (0, 17, 18, 60, 95, 96, 140, 999):
        table = Table("marks", **options).ann(score, attributes={"INT": 13})
        assert rises_if_marked(table) == exactly(chance(improved(score, **as_judged) > score))


def test_asking_changes_nothing_even_for_a_new_skill():
    table = Table("kore").ann(4)
    before, savepoint = list(table.game.records()), table.game.savepoint()
    assert table.odds(skill="Juggling", secret=True).rises == exactly(0.1)
    assert (list(table.game.records()), table.game.savepoint()) == (before, savepoint)


def test_what_the_rules_would_refuse_has_no_odds():
    table = Table("chimera").ann(1)
    for fields, why in (({"clutch": 2}, "1 Clutch Situation left"), ({"clutch": 1, "secret": True}, "secret roll")):
        with pytest.raises(Refusal, match=why):
            table.odds(target=12, **fields)


def rises_if_marked(table):
    game, character, skill = table.subject
    return Closing(game).rises(character, game.pool(character.id, skill.id).but(marked=True))
