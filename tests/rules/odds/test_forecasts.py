"""Forecasts, against icepool and against the real tick."""

from collections import Counter
from math import sqrt

import pytest
from icepool import Die, d

from rules.odds import forecast, plan_steps
from rules.odds.chances import mean
from rules.odds.outlook import outlook
from rules.odds.routes import fastest_route
from tests.rules.odds.judge import assert_agree, basic_roleplaying, exactly, improved, pools_weeks
from tests.rules.odds.tables import Table


@pytest.mark.parametrize("ties", ["succeed", "fail", "slow", "ask"])
@pytest.mark.parametrize("means", [["teacher"], ["source"], ["teacher", "source"]], ids="+".join)
def test_pools_forecasts_agree_with_icepool(ties, means):
    table = Table("pools", ties=ties, teaching_earns_xp=True, weekly_cap=2).ann(
        1, xp={"Lore": 1}, attributes={"Wit": 1}
    )
    table.teacher("Ted", 4, 3, attributes={"Wit": 2}, npc=False).book("Tome", 3, 4, 13)
    table.plan(**{each: {"teacher": "Ted", "source": "Tome"}[each] for each in means})
    teacher, book = (4, 5) if "teacher" in means else None, (3, 4, 13) if "source" in means else None
    assert_agree(table.forecast(20), pools_weeks(1, 1, 20, teacher=teacher, book=book, wit=1, ties=ties))


def taught(score, teach, fumble_die=3, ceiling=75):
    grade = d(100).map(lambda face: basic_roleplaying(teach, face, base=10)).sign()
    return grade.map({1: (d(6) + score).clip(0, ceiling), 0: score, -1: (score - d(fumble_die)).clip(0)})


@pytest.mark.parametrize(
    ("options", "plan", "start", "weeks_for", "roll"),
    [
        ({}, {"source": "Tome"}, 88, lambda score: 16, improved),
        (
            {"study_weeks": 5, "gain_die": 4},
            {"teacher": "Ted"},
            70,
            lambda score: 5,
            lambda s: improved(s, gain=4) if s < 80 else s,
        ),
        (
            {"preset": "d100_int"},
            {"teacher": "Ted"},
            35,
            lambda score: -(-score // 40),
            lambda s: taught(s, 45) if s < 75 else s,
        ),
        (
            {"preset": "d100_int", "taught_ceiling": 20, "fumble_die": 6, "hours_per_week": 8},
            {"teacher": "Ted"},
            3,
            lambda score: -(-score // 8),
            lambda score: taught(score, 45, 6, 20) if score < 20 else score,
        ),
        (
            {"preset": "d100_int", "research_penalty": 3},
            {"source": "Tome"},
            78,
            lambda score: -(-score // 40),
            lambda score: improved(score, gain=6, bonus=6, always=100, plus=-3),
        ),
        (
            {"preset": "d20", "lesson_weeks": 9, "teacher_minimum": 70},
            {"teacher": "Ted"},
            15,
            lambda score: 9,
            lambda score: improved(score, die=20, gain=1) if score == 15 else score,
        ),
    ],
)
def test_mark_and_roll_forecasts_agree_with_icepool(options, plan, start, weeks_for, roll):
    table = Table("marks", **options).ann(start, attributes={"INT": 11}).teacher("Ted", 80, 45)
    (table.book("Tome") if "source" in plan else table).plan(**plan)

    def week(score, banked):
        return (
            Die([roll(score)]).map(lambda after: (after, 0)) if banked + 1 >= weeks_for(score) else (score, banked + 1)
        )

    assert_agree(table.forecast(33), Die([(start, 0)]).map(week, star=True, repeat=33).marginals[0])


@pytest.mark.parametrize(("month", "first_month_lists"), [(4, True), (4, False), (1, True), (3, True)])
def test_a_kore_forecast_is_what_then_happens_even_when_the_teacher_must_wait(month, first_month_lists):
    table = Table("kore", weeks_per_month=month, first_month_lists=first_month_lists).ann()
    table.teacher("Ted", 7, npc=False).do("add_character", name="Sage", npc=True, skills={"Chess": 10})
    table.pass_weeks(month)
    table.do("plan", character="Ted", skill="Chess", teacher="Sage")
    table.pass_weeks(1)
    table.do("end_plan", character="Ted", skill="Chess")
    table.teacher("Una", 10).plan(teacher="Ted", then_teacher="Una")
    for foreseen in [table.forecast(weeks) for weeks in range(1, 26)]:
        table.pass_weeks(1)
        assert foreseen == {table.pool.level: 1}
    assert table.pool.level == 5


def pools_with_a_follow_up(ties):
    table = Table("pools", ties=ties).ann(1).teacher("Ted", 4, 7).book("Tome", 1, 2, 11)
    table.pass_weeks(3)
    table.do("check", character="Ann", skill="Lore", outcome="success")
    return table.plan(source="Tome", until=3, then_teacher="Ted")


def marks_with_a_follow_up(preset):
    table = Table("marks", preset=preset, study_weeks=4).ann(36, weeks={"Lore": 1}).teacher("Ted", 44, 40)
    return table.book("Tome").plan(teacher="Ted", then_source="Tome")


@pytest.mark.parametrize(
    ("set_up", "option"),
    [
        *((pools_with_a_follow_up, ties) for ties in ("succeed", "fail", "slow", "ask")),
        *((marks_with_a_follow_up, preset) for preset in ("d100", "d100_int")),
    ],
)
def test_forecasts_agree_with_seeded_runs_of_the_real_tick(set_up, option):
    table, runs, reached = set_up(option), 400, Counter()
    foreseen, savepoint = table.forecast(10), table.game.savepoint()
    for _ in range(runs):
        table.pass_weeks(10)
        reached[table.pool.level] += 1
        table.game.rewind(savepoint)
    assert reached.keys() <= foreseen.keys()
    for level in foreseen:
        chance = sum(each for other, each in foreseen.items() if other <= level)
        seen = sum(each for other, each in reached.items() if other <= level) / runs
        assert abs(seen - chance) <= 4 * sqrt(abs(chance * (1 - chance)) / runs) + 1 / runs


def test_a_tie_that_is_waiting_now_counts_as_a_success():
    table = Table("pools", ties="ask").ann(0).teacher("Ted", 4, 5).plan(teacher="Ted")
    table.do("pass_time", dice=[{"week": 1, "character": "Ann", "skill": "Lore", "roll": "lesson", "faces": [5, 6]}])
    foreseen = table.forecast(6)
    assert fastest_route(*table.subject, 1).journey.weeks == 0
    (tie,) = table.game.pending
    table.do("decide", pending=tie, choice="succeed")
    assert table.forecast(6) == foreseen


def test_without_a_plan_and_for_an_npc_nothing_changes():
    assert Table("chimera").ann(-2).forecast(520) == {-2: 1}
    assert Table("pools").ann(2, npc=True).book("Tome", 1, 9, 2).plan(source="Tome").forecast(9) == {2: 1}


def test_a_remembered_week_is_not_used_once_anything_has_changed():
    table = Table("pools").ann(0).teacher("Ted", 4, 5).plan(teacher="Ted")
    chances = [table.forecast(1)[1]]
    for kind, fields in (
        ("edit_character", {"character": "Ted", "skills": {"Teaching": 6}, "reason": "Practice"}),
        ("edit_character", {"character": "Ann", "attributes": {"Wit": 1}, "reason": "Sleep"}),
        ("edit_skill", {"skill": "Lore", "attribute": "Sense"}),
        ("set_options", {"options": {"ties": "fail"}}),
    ):
        table.do(kind, **fields)
        chances.append(table.forecast(1)[1])
    assert chances == exactly([0.55, 0.64, 0.72, 0.64, 0.55])


def test_a_new_start_date_finds_nothing_remembered():
    """The benchmark's `cold` section relies on it."""
    table = Table("pools").ann(0).teacher("Ted", 4, 5).plan(teacher="Ted")
    table.forecast(3)
    table.do("set_options", options={"start_date": "1234-05-06"})
    hits = plan_steps._step.cache_info().hits
    table.forecast(3)
    assert plan_steps._step.cache_info().hits == hits


def test_a_lesson_is_one_step_however_many_weeks_it_banks():
    table = Table("marks", study_weeks=51).ann(30, weeks={"Lore": 1}).book("Tome").plan(source="Tome")
    before = plan_steps._step.cache_info().misses
    assert table.forecast(49) == {30: 1}
    assert table.forecast(50)[30] == exactly(0.3)
    assert plan_steps._step.cache_info().misses - before == 1


def test_a_plan_whose_teacher_has_fallen_behind_moves_on_before_any_week_is_banked():
    table = Table("marks").ann(30).teacher("Ted", 80).book("Tome").plan(teacher="Ted", then_source="Tome")
    table.do("edit_character", character="Ted", skills={"Lore": 20}, reason="Age")
    assert_agree(table.forecast(16), improved(30))


def test_ten_years_play_each_state_once_and_lose_no_chance():
    table = Table("pools", ties="slow").ann(0).book("Tome", 0, 999, 12).plan(source="Tome")
    before = plan_steps._step.cache_info().misses
    assert sum(table.forecast(520).values()) == exactly(1)
    assert plan_steps._step.cache_info().misses - before < 1100


def test_a_forecast_with_too_many_ways_is_a_labelled_estimate(monkeypatch):
    table = Table("marks", study_weeks=1).ann(20).book("Tome").plan(source="Tome")
    exact = table.forecast(10)
    monkeypatch.setattr(forecast, "ALLOWANCE", 50)
    levels, estimated = forecast.levels_after(*table.subject, 10)
    assert estimated
    assert mean(levels) == pytest.approx(mean(exact), abs=4)
    assert forecast.levels_after(*table.subject, 10).levels == levels


def test_an_outlook_names_the_week_in_which_a_teacher_is_likely_outgrown():
    table = Table("pools").ann(1).teacher("Ted", 4, 6).plan(teacher="Ted")
    seen = outlook(table.game, table.planned, 26)
    median = next(weeks for weeks in range(99) if table.forecast(weeks).get(4, 0) >= 0.5)
    assert seen.outgrown == {table.planned.teacher: median}
    assert seen.attempt == (1, exactly(0.55))
    assert [week.level for week in seen.weeks[:4]] == [1, 1, 2, 2]
    assert seen.weeks[1].chance_of_more == exactly(0.55**2)


def test_a_teacher_who_is_left_for_the_follow_up_is_not_called_outgrown():
    table = Table("pools").ann(1).teacher("Ted", 4, 9).book("Tome", 1, 9, 5)
    assert outlook(table.plan(teacher="Ted", until=2, then_source="Tome").game, table.planned, 52).outgrown == {}


def test_the_next_attempt_passes_over_weeks_that_only_bank_time():
    table = Table("marks").ann(30, weeks={"Lore": 6}).book("Tome").plan(source="Tome")
    assert outlook(table.game, table.planned, 1).attempt == (10, exactly(0.7))


def test_an_outlook_with_too_many_ways_stops_short():
    table = Table("marks", study_weeks=1, gain_die=20, always_improves=1).ann(0).book("Tome").plan(source="Tome")
    assert 5 < len(outlook(table.game, table.planned, 52).weeks) < 52
