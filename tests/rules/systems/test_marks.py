import pytest

from rules.systems import RULESETS
from tests.rules.tabletop import Tabletop, outcome, words


def library(score, preset="d100", teacher=90, marked=False, **options):
    table = Tabletop("marks", preset=preset, **options)
    table.add("Ida", skills={"Latin": score}, marked={"Latin": marked}, attributes={"INT": 13})
    table.add("Don", skills={"Latin": teacher, "Teach": 40})
    return table


def score(table):
    return table.pool("Ida", "Latin").level


@pytest.mark.parametrize(
    ("level", "die", "difficulty", "result"),
    [
        (55, 55, "regular", "success"),
        (55, 56, "regular", "failure"),
        (55, 27, "hard", "success"),
        (55, 28, "hard", "failure"),
        (55, 11, "extreme", "success"),
        (55, 12, "extreme", "failure"),
        (30, 60, "easy", "success"),
        (49, 95, "regular", "failure"),
        (49, 96, "regular", "fumble"),
        (50, 99, "regular", "failure"),
        (120, 99, "regular", "success"),
        (120, "00", "regular", "fumble"),
    ],
)
def test_a_d100_at_or_under_the_score_succeeds_and_marks(level, die, difficulty, result):
    table = library(level)
    assert outcome(table.check("Ida", "Latin", die, difficulty=difficulty)) == result
    assert table.pool("Ida", "Latin")["marked"] == (result == "success")


@pytest.mark.parametrize(
    ("preset", "die", "check", "marked"),
    [
        ("d100", 7, {"aided": True}, False),
        ("d100", 7, {"meaningful": False}, False),
        ("d100_int", 7, {"aided": True}, True),
        ("d100_int", 7, {"difficulty": "easy"}, False),
        ("d20", 7, {}, False),
        ("d20", 1, {}, True),
        ("d20", 20, {}, True),
    ],
)
def test_what_marks_under_each_preset(preset, die, check, marked):
    table = library(12, preset)
    table.check("Ida", "Latin", die, **check)
    assert table.pool("Ida", "Latin")["marked"] == marked


def test_a_skill_that_is_never_marked_never_rises():
    table = library(50, marked=True, criticals_teach=True)
    table.do("edit_skill", skill="Latin", never_marked=True)
    assert "untested" in words(table.close("Ida", {"Latin": [99, 9]}))
    assert "never marked" in words(table.check("Ida", "Latin", 11))
    assert score(table) == 50


@pytest.mark.parametrize(
    ("ours", "theirs", "results"),
    [
        (25, 46, ["success", "failure"]),
        (26, 46, ["failure", "success"]),
        (50, 91, ["success", "failure"]),
        (51, 91, ["failure", "failure"]),
    ],
)
def test_only_the_winner_is_marked_by_grade_then_score(ours, theirs, results):
    table = library(50)
    played = table.check("Ida", "Latin", ours, opponent={"character": "Don", "die": theirs})
    assert [each.outcome for each in played.entries] == results
    assert all("against" in each.working for each in played.entries)
    assert [table.pool(name, "Latin")["marked"] for name in ("Ida", "Don")] == [each == "success" for each in results]


@pytest.mark.parametrize(
    ("preset", "options", "level", "dice", "after"),
    [
        ("d100", {}, 50, [50, 7], 50),
        ("d100", {}, 50, [51, 0], 60),
        ("d100", {}, 98, [95, 7], 98),
        ("d100", {}, 98, [96, 7], 105),
        ("d100", {}, 120, [96, 7], 127),
        ("d100", {"ceiling": 99}, 98, [96, 7], 99),
        ("d100", {"ceiling": 5000}, 998, [96, 7], 999),
        ("d100", {"always_improves": 91, "gain_die": 1}, 98, [91], 99),
        ("d100_int", {}, 50, [43, 6], 50),
        ("d100_int", {}, 50, [44, 6], 56),
        ("d100_int", {}, 120, [92, 6], 120),
        ("d100_int", {}, 120, [93, 6], 126),
        ("d20", {}, 12, [12], 12),
        ("d20", {}, 17, [18], 18),
        ("d20", {}, 18, [20], 18),
    ],
)
def test_the_improvement_roll_at_its_edges(preset, options, level, dice, after):
    table = library(level, preset, marked=True, **options)
    table.close("Ida", {"Latin": dice})
    assert (score(table), table.pool("Ida", "Latin")["marked"]) == (after, 0)


def test_a_flat_3_can_be_declared_in_place_of_the_d6():
    table = library(50, "d100_int", marked=True)
    table.close("Ida", {"Latin": [90, 6]}, flat=True)
    assert score(table) == 53


@pytest.mark.parametrize(
    ("on", "die", "after"), [(True, 5, 51), (True, 44, 51), (True, 6, 50), (True, 55, 50), (False, 5, 50)]
)
def test_criticals_teach_on_doubles_and_01_to_05(on, die, after):
    table = library(50, criticals_teach=on)
    table.check("Ida", "Latin", die)
    assert score(table) == after


def test_sixteen_weeks_of_study_earn_one_roll():
    table = library(50)
    table.plan("Ida", "Latin", teacher="Don")
    assert table.do("pass_time", weeks=15).tape == []
    table.week("Ida", "Latin", lesson=[51, 4])
    assert (score(table), table.pool("Ida", "Latin")["weeks"]) == (54, 0)


@pytest.mark.parametrize(
    ("level", "weeks", "dice", "after"),
    [(40, 1, [40, 6], 46), (41, 2, [41, 6], 41), (40, 1, [97, 3], 37), (1, 1, [100, 3], 0), (73, 2, [1, 6], 75)],
)
def test_a_lesson_takes_the_scores_hours_and_the_teacher_rolls(level, weeks, dice, after):
    table = library(level, "d100_int")
    table.plan("Ida", "Latin", teacher="Don")
    for _ in range(weeks):
        assert score(table) == level
        table.week("Ida", "Latin", lesson=dice)
    assert (score(table), bool(table.game.plans)) == (after, after < 75)


@pytest.mark.parametrize(("dice", "after"), [([33, 6], 40), ([34, 6], 44), ([34, 1], 39)])
def test_research_needs_the_improvement_roll_and_gives_1d6_less_2(dice, after):
    table = library(40, "d100_int")
    table.do("add_source", name="Primer", skill="Latin")
    table.plan("Ida", "Latin", source="Primer")
    table.week("Ida", "Latin", study=dice)
    assert score(table) == after


def test_study_ends_at_the_ceiling():
    table = library(50, ceiling=52, study_weeks=1)
    table.do("add_source", name="Primer", skill="Latin")
    table.plan("Ida", "Latin", source="Primer")
    assert "The plan ends" in words(table.week("Ida", "Latin", study=[99, 9]))


def test_a_d20_teacher_needs_15_and_helps_again_only_after_experience():
    lessons = {"character": "Ida", "skill": "Latin", "teacher": "Don"}
    library(10, "d20", teacher=14).refuses("15 or more", "plan", **lessons)
    library(15, "d20", teacher=15).refuses("no better", "plan", **lessons)
    table = library(10, "d20", teacher=15, marked=True)
    table.do("plan", **lessons)
    table.week("Ida", "Latin", lesson=[11])
    table.refuses("by experience", "plan", **lessons)
    table.close("Ida", {"Latin": [12]})
    table.do("plan", **lessons)
    assert score(table) == 12


def test_a_change_of_preset_strands_nothing_that_was_waiting():
    table = library(50)
    table.do("add_source", name="Primer", skill="Latin")
    table.plan("Ida", "Latin", source="Primer")
    table.check("Ida", "Latin", 30, secret=True)
    table.do("request_roll", checks=[{"character": "Ida", "skill": "Latin", "difficulty": "hard"}], hidden_target=True)
    table.do("set_options", options={"preset": "d20"})
    table.week()
    assert (score(table), table.pool("Ida", "Latin")["marked"], table.game.plans) == (50, 1, {})
    refusal = table.refuses("ask again", "answer", pending=table.question().id, by=table.player("Ida"))
    assert "difficulty" not in refusal.message


def test_an_unlisted_skill_is_rolled_at_its_base_chance_and_listed_there_by_a_mark():
    table = Tabletop("marks")
    table.add("Ann")
    table.add("Bo")
    assert outcome(table.check("Ann", "Climb", 21, base=20)) == "failure"
    assert table.game.pools == {}
    marked = table.check("Bo", "Climb", 20, base=90).entries[0]
    assert (marked.working, marked.level_before, marked.level_after) == ("20, needing 20 or under", 20, 20)
    table.close("Bo", {"Climb": [21, 4]})
    assert (table.pool("Bo", "Climb").level, table.pool("Ann", "Climb").level) == (24, 20)


def test_a_held_mark_on_a_base_chance_is_not_told_as_a_rise():
    table = Tabletop("marks")
    table.add("Ann")
    table.check("Ann", "Listen", 5, base=25, secret=True)
    (told,) = (entry for entry in table.do("pass_time").entries if entry.kind == "learning")
    assert (told.text, told.level_before, told.level_after) == ("Listed at score 25, marked.", 25, 25)


@pytest.mark.parametrize(("preset", "offered"), [("d100", False), ("d100_int", False), ("d20", True)])
def test_forms_offer_already_taught_only_where_it_matters(preset, offered):
    rules = RULESETS["marks"].under({"preset": preset})
    assert ("taught" in [tally.name for tally in rules.pool_tallies_in_use]) == offered
