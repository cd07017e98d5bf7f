"""The rules lab, against KORE's published tables and icepool."""

import pytest
from icepool import Die, d

from rules.engine.change_options import read_options
from rules.odds.lab import lab_options, try_options
from rules.systems import RULESETS
from tests.rules.odds.judge import TWO_D10, best_of, chance, exactly, improved

FLASH = {
    "standard": [9, 8, 7, 6, 5, 4, 3, 2, 1, 0],
    "twice": [1, 1, 1, 1, 1, 1, 1, 1, 1, 0],
    "twice_then_beat": [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0],
    "off": [0] * 10,
}
TRIAL = {
    "standard": [9, 16, 21, 24, 25, 24, 21, 16, 9, 0],
    "gated": [0.9, 1.6, 2.1, 2.4, 2.5, 2.4, 2.1, 1.6, 0.9, 0],
    "off": [0] * 10,
}


def tried(name, checks=1, scenarios=1, sample=None, **options):
    return try_options(RULESETS[name], read_options(RULESETS[name], options), sample or {}, checks, scenarios)


@pytest.mark.parametrize("flash", FLASH)
@pytest.mark.parametrize("trial", TRIAL)
def test_the_lab_reproduces_the_published_kore_tables(flash, trial):
    rows = tried("kore", flash=flash, trial=trial).rows
    assert list(rows) == list(range(1, 11))
    assert [100 * row.from_checks for row in rows.values()] == exactly(FLASH[flash])
    assert [100 * row.at_the_end for row in rows.values()] == exactly(TRIAL[trial])


def assert_growth(growth, die):
    assert growth == (exactly(float(die.mean())), die.quantile_low(10), die.quantile_low(90))


def test_kore_growth_agrees_with_icepool():
    def check(score, marked):
        flash = (d(10) > score).if_else((score + 1, True), (score, True))
        return d(10).map(lambda face: flash if face == 1 else (score, marked or face <= score))

    def scenario(score):
        used = Die([(score, False)]).map(check, star=True, repeat=3)
        return used.map(lambda score, marked: (d(10) > score).if_else(score + 1, score) if marked else score, star=True)

    found = tried("kore", checks=3, scenarios=8)
    assert_growth(found.growth[8], Die([2]).map(scenario, repeat=8))
    assert found.rows[5].overall == exactly(chance(scenario(5) > 5))
    assert [found.rows[score].lessons for score in (4, 5)] == [4, float("inf")]


@pytest.mark.parametrize("cap", [1, 2])
def test_pools_growth_agrees_with_icepool(cap):
    def check(level, xp, gained):
        earned = (level + 1, 0, gained + 1) if xp == level else (level, xp + 1, gained + 1)
        return (TWO_D10 + level > 12).if_else(earned, (level, xp, gained)) if gained < cap else (level, xp, gained)

    def scenario(level, xp):
        return Die([(level, xp, 0)]).map(check, star=True, repeat=3).marginals[:2]

    found = tried("pools", checks=3, scenarios=7, weekly_cap=cap)
    assert_growth(found.growth[7], Die([(2, 0)]).map(scenario, star=True, repeat=7).marginals[0])
    assert found.rows[2].lessons == pytest.approx(3 / chance(TWO_D10 + 6 >= 18))
    assert found.rows[2].study == pytest.approx(3 / chance(TWO_D10 + 2 >= 15))


def test_percentile_growth_agrees_with_icepool():
    def scenario(score):
        return (2 @ (d(100) <= min(score, 99)).if_else(1, 0) > 0).if_else(improved(score), score)

    assert_growth(tried("marks", checks=2, scenarios=6).growth[6], Die([40]).map(scenario, repeat=6))


def test_chimera_spends_its_clutch_while_it_lasts_and_keeps_the_die_that_banks():
    banks = best_of(2, d(20).map(lambda face: 2 if face <= 6 or 16 <= face < 20 else 0))
    advances = d(20) + 2 @ banks >= 12
    found = tried("chimera", checks=5, scenarios=4, sample={"start": 0})
    assert found.rows[0].overall == exactly(chance(advances))
    assert_growth(found.growth[4], 4 @ advances.if_else(2, 0))


def test_the_largest_question_stops_short_of_its_last_scenario():
    assert 1 < len(tried("pools", checks=20, scenarios=50, weekly_cap=20).growth) < 51


@pytest.mark.parametrize("ruleset", RULESETS.values())
def test_the_lab_offers_only_options_that_bear_on_learning(ruleset):
    assert lab_options(ruleset)
    assert not {"party_sheets", "start_date", "teacher_places"} & lab_options(ruleset).keys()
