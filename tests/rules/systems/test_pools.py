import pytest

from rules.basics.refusals import Forbidden
from rules.state.records import Source
from rules.systems.pools.downtime import study_target
from tests.rules.tabletop import Tabletop, outcome, words

PASTRY = "Pastry Chef"


def bakery(**options):
    table = Tabletop("pools", **options)
    table.do("add_skill", name=PASTRY, attribute="Sense")
    table.add("Pierre", attributes={"Sense": 1}, skills={PASTRY: 5, "Teaching": 4}, xp={PASTRY: 5})
    table.add("Apprentice", attributes={"Sense": 2}, skills={PASTRY: 2})
    table.add("Bill", attributes={"Wit": -1}, skills={PASTRY: 3})
    table.add("Ted", attributes={"Wit": -2}, skills={PASTRY: 6})
    table.do("add_source", name="Book", skill=PASTRY, min_level=2, max_level=5, obscurity=17)
    return table


def apprenticeship(source=None, **options):
    """Dice of 10 and 1 tie the lesson, and 10 and 5 tie the book."""
    table = bakery(**options)
    table.plan("Apprentice", PASTRY, teacher="Pierre", source=source)
    return table, lambda **rolls: table.week("Apprentice", PASTRY, **rolls), lambda: table.pool("Apprentice", PASTRY).xp


def test_a_point_that_overfills_the_pool_raises_the_level_at_once():
    table = bakery()
    played = table.check("Pierre", PASTRY, 6, 7, target=17)
    assert table.progress("Pierre", PASTRY) == (6, 0)
    assert "6 + 7 + 5 level + 1 Sense = 19, against 17 +1 XP fills the pool: level 6." in words(played)


def test_an_unlisted_skill_is_level_0_governed_by_wit_and_rises_on_its_first_point():
    table = bakery()
    assert "− 1 Wit = 11" in words(table.check("Bill", "Law", 6, 6, target=10))
    assert table.progress("Bill", "Law") == (1, 0)


@pytest.mark.parametrize(
    ("margins", "band", "xp"),
    [
        ((-30, -10), "great_failure", 0),
        ((-9, -5), "solid_failure", 0),
        ((-4, -1), "failure", 1),
        ((0,), "tie", 1),
        ((1, 4), "success", 1),
        ((5, 9), "solid_success", 1),
        ((10, 30), "great_success", 1),
    ],
)
def test_the_outcome_the_message_and_the_sheet_agree_in_each_band(margins, band, xp):
    for margin in margins:
        table = bakery()
        played = table.check("Bill", PASTRY, 5, 5, modifier=2, target=15 - margin)
        assert (outcome(played), table.pool("Bill", PASTRY).xp, "+1 XP" in words(played)) == (band, xp, bool(xp))


@pytest.mark.parametrize(
    ("options", "check", "xp"),
    [
        ({}, {"outcome": "success", "meaningful": False}, 0),
        ({"xp_from": "success"}, {"outcome": "failure"}, 0),
        ({"xp_from": "success"}, {"outcome": "tie"}, 1),
        ({"xp_from": "success", "ties": "fail"}, {"outcome": "tie"}, 0),
        ({"ties": "fail"}, {"outcome": "tie"}, 1),
        ({}, {"total": 11, "target": 15}, 1),
        ({}, {"total": 10, "target": 15}, 0),
    ],
)
def test_which_checks_earn_xp(options, check, xp):
    table = bakery(**options)
    table.check("Bill", PASTRY, **check)
    assert table.pool("Bill", PASTRY).xp == xp


@pytest.mark.parametrize("route", ["check", "teacher", "source"])
@pytest.mark.parametrize(("checks", "xp"), [(0, 1), (1, 2), (2, 2), (3, 2)])
def test_the_weekly_limit_holds_by_every_route(route, checks, xp):
    table = bakery(weekly_cap=2)
    for _ in range(checks + (route == "check")):
        table.check("Bill", PASTRY, outcome="success")
    if route != "check":
        table.plan("Bill", PASTRY, **{route: "Pierre" if route == "teacher" else "Book"})
    week = table.week("Bill", PASTRY, lesson=[10, 10], study=[10, 10])
    assert table.pool("Bill", PASTRY).xp == xp
    assert ("No roll: already gained" in words(week)) == (route != "check" and checks >= 2)
    assert "+1 XP" in words(table.check("Bill", PASTRY, outcome="success"))


def test_an_award_passes_the_limit_and_can_cross_several_levels():
    table = bakery()
    table.check("Bill", PASTRY, outcome="success")
    table.do("award", character="Bill", skill=PASTRY, what="xp", amount=10, reason="A wedding cake")
    assert table.progress("Bill", PASTRY) == (5, 2)


def test_each_sides_total_is_the_others_target():
    table = bakery()
    played = table.check("Bill", PASTRY, 9, 9, opponent={"character": "Ted", "dice": [5, 5]})
    assert [(each.who, each.outcome) for each in played.entries] == [
        ("Bill", "solid_success"),
        ("Ted", "solid_failure"),
    ]
    assert (table.pool("Bill", PASTRY).xp, table.pool("Ted", PASTRY).xp) == (1, 0)
    assert outcome(table.check("Bill", PASTRY, 5, 5, opponent={"score": 4, "dice": [4, 5]})) == "tie"


@pytest.mark.parametrize(("ties", "xp"), [("succeed", 1), ("fail", 0), ("slow", 1), ("ask", 0)])
def test_pierre_ties_his_apprentices_target_of_16(ties, xp):
    _, week, pool = apprenticeship(ties=ties)
    assert "10 + 1 + 4 Teaching + 1 Sense = 16, against 16" in words(week(lesson=[10, 1]))
    assert pool() == xp


def test_a_slow_tie_sits_out_one_week_even_under_a_new_plan():
    table, week, xp = apprenticeship(ties="slow")
    week(lesson=[10, 1])
    table.plan("Apprentice", PASTRY, source="Book")
    assert "sitting out" in words(week(study=[10, 10]))
    assert xp() == 1
    week(study=[10, 10])
    assert xp() == 2


def test_a_tie_stops_the_run_and_its_ruling_counts_in_its_own_week():
    table, _, xp = apprenticeship(ties="ask")
    tied = {"week": 1, "character": "Apprentice", "skill": PASTRY, "roll": "lesson", "faces": [10, 1]}
    assert "Stopped for a ruling, with 5 weeks to go" in words(table.do("pass_time", weeks=6, dice=[tied]))
    table.refuses("still open", "pass_time")
    table.refuses("still open", "end_scenario")
    ruling = {"pending": table.question().id, "choice": "succeed"}
    assert isinstance(table.refuses("GM’s", "decide", by=table.player("Apprentice"), **ruling), Forbidden)
    assert table.do("decide", remember=True, **ruling).entries[0].week == 1
    table.check("Apprentice", PASTRY, outcome="success")
    assert (xp(), table.game.rules.options.ties) == (2, "succeed")


def test_a_tie_needs_no_ruling_when_the_book_succeeds_outright():
    table, week, xp = apprenticeship("Book", ties="ask")
    week(lesson=[10, 1], study=[10, 6])
    assert (xp(), table.game.pending) == (1, {})


def test_a_tutor_and_a_book_never_give_two_points():
    _, week, xp = apprenticeship("Book", weekly_cap=3)
    assert [label.purpose for label, _ in week(lesson=[10, 10], study=[10, 10]).tape] == ["lesson"]
    week(lesson=[1, 1], study=[10, 10])
    assert xp() == 2


@pytest.mark.parametrize(("level", "target"), [(0, 22), (1, 17), (4, 17), (5, 22), (6, 27)])
def test_a_book_is_harder_below_its_range_and_harder_still_above(level, target):
    assert study_target(Source("", "", "", 2, 5, 17), level) == target
    assert study_target(Source("", "", "", 20, 25, 17), level) == 22


def test_bill_learns_nothing_from_15_and_the_book_is_out_of_teds_reach():
    table = bakery()
    for name, dice, working in (("Bill", [4, 9], "− 1 Wit = 15, against 17"), ("Ted", [10, 10], "= 24, against 27")):
        table.plan(name, PASTRY, source="Book")
        assert working in words(table.week(name, PASTRY, study=dice))
        assert table.pool(name, PASTRY).xp == 0


@pytest.mark.parametrize(("level", "allowed"), [(5, True), (6, False), (7, False)])
def test_a_teacher_must_be_above_the_student(level, allowed):
    table = bakery()
    table.add("Newcomer", skills={PASTRY: level})
    if allowed:
        assert "lessons with Ted" in words(table.plan("Newcomer", PASTRY, teacher="Ted"))
    else:
        table.refuses("nothing to teach", "plan", character="Newcomer", skill=PASTRY, teacher="Ted")


def test_a_teachers_gain_counts_from_next_week():
    table = bakery()
    table.add("Abe", skills={"Teaching": 1, "Law": 4}, xp={"Teaching": 1})
    table.plan("Abe", "Teaching", teacher="Pierre")
    table.plan("Bill", "Law", teacher="Abe")
    assert "+ 1 Teaching" in words(table.week("Abe", "Teaching", lesson=[10, 10]))
    assert "+ 2 Teaching" in words(table.week())


@pytest.mark.parametrize(("option", "xp"), [(False, 0), (True, 1)])
def test_giving_lessons_earns_at_most_one_teaching_xp_and_only_as_an_option(option, xp):
    table, week, _ = apprenticeship(teaching_earns_xp=option)
    table.plan("Bill", PASTRY, teacher="Pierre")
    week()
    assert table.pool("Pierre", "Teaching").xp == xp


def test_a_phones_apostrophe_and_a_keyboards_name_the_same_character_and_skill():
    table = Tabletop()
    table.add("O'Brien", skills={"Thieves’ Cant": 3})
    checked = table.check("O’Brien", "Thieves' Cant", 4, 9, target=12)
    assert (checked.entries[0].who, checked.entries[0].subject) == ("O'Brien", "Thieves’ Cant")
    assert len(table.game.skills) == 1
