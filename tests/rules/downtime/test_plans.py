"""Plans, places, and what becomes of them when somebody leaves play."""

from datetime import date, timedelta

import pytest

from rules.basics.refusals import Stale
from tests.rules.tabletop import Tabletop, words


@pytest.fixture
def table():
    table = Tabletop(teacher_places=1)
    for name in ("Ann", "Bo"):
        table.add(name, skills={"Law": 1}, xp={"Law": 1})
    table.add("Clerk", npc=True, known=True, skills={"Law": 2, "Sums": 2, "Art": 2, "Teaching": 30})
    table.add("Judge", npc=True, skills={"Law": 9, "Teaching": 30})
    return table


def test_an_outgrown_teacher_ends_the_plan_and_stops_the_run_unless_told_not_to(table):
    table.plan("Ann", "Law", teacher="Clerk")
    assert "Stopped for a plan that ended, with 4 weeks" in words(table.do("pass_time", weeks=5))
    table.plan("Bo", "Law", teacher="Clerk")
    table.do("pass_time", weeks=5, stop_early=False)
    assert (table.game.week, table.progress("Bo", "Law"), table.game.plans) == (7, (2, 0), {})


def test_a_teacher_outgrown_by_a_check_gives_no_lesson(table):
    table.plan("Ann", "Law", teacher="Clerk")
    table.do("award", character="Ann", skill="Law", what="level", reason="A trial")
    assert (table.week().tape, table.game.plans) == ([], {})


def test_a_follow_up_holds_its_place_and_takes_over(table):
    table.plan("Ann", "Law", teacher="Clerk", then_teacher="Judge")
    table.refuses("held by Ann", "plan", character="Bo", skill="Law", teacher="Judge")
    table.do("pass_time", weeks=4)
    assert table.progress("Ann", "Law") == (3, 0)


def test_a_plan_ends_at_its_goal(table):
    table.refuses("already at", "plan", character="Ann", skill="Law", teacher="Judge", until=1)
    table.plan("Ann", "Law", teacher="Judge", until=3)
    table.do("pass_time", weeks=20)
    assert (table.progress("Ann", "Law"), table.game.week) == ((3, 0), 5)


@pytest.mark.parametrize(("way", "plans"), [(0, 2), (1, 1), (2, 2)])
def test_each_way_out_of_a_clash_works_and_is_the_gms_alone(table, way, plans):
    table.plan("Ann", "Law", teacher="Clerk")
    wanted = {"character": "Bo", "skill": "Law", "teacher": "Clerk"}
    wanted |= table.refuses("held by Ann", "plan", **wanted).remedies[way].values
    table.refuses("Only the GM", "plan", by=table.player("Bo"), **wanted)
    table.do("plan", **wanted)
    assert len(table.game.plans) == plans


def test_one_student_takes_a_place_for_each_subject_and_has_time_for_two(table):
    table.plan("Ann", "Law", teacher="Clerk")
    table.refuses("no place", "plan", character="Ann", skill="Sums", teacher="Clerk")
    table.plan("Ann", "Sums", teacher="Clerk", add_place=True)
    table.refuses("time for 2 plans", "plan", character="Ann", skill="Art", teacher="Clerk", add_place=True)


def test_an_npcs_plan_holds_a_place_and_neither_advances_nor_shows(table):
    table.add("Spy", npc=True)
    table.plan("Ann", "Law", teacher="Clerk")
    assert "Spy" not in words(table.plan("Spy", "Sums", teacher="Clerk", displace=["Ann"]), secrets=False)
    table.refuses("held by someone else", "plan", character="Bo", skill="Law", teacher="Clerk", by=table.player("Bo"))
    table.do("pass_time", weeks=3)
    table.check("Spy", "Sums", outcome="success")
    assert table.pool("Spy", "Sums").level == 0


@pytest.mark.parametrize("status", ["retired", "dead"])
def test_leaving_play_ends_plans_lessons_and_open_rolls_and_says_so(table, status):
    table.plan("Ann", "Law", teacher="Clerk", then_teacher="Judge")
    assert "now lessons with Judge" in words(table.do("edit_character", character="Clerk", status=status))
    table.do("request_roll", checks=[{"character": "Ann", "skill": "Law", "target": 9}])
    table.check("Ann", "Poison", outcome="success", secret=True)
    heard = words(table.do("edit_character", character="Ann", status=status), secrets=False)
    assert ("The requested roll is dropped" in heard, "Poison" in heard) == (True, False)
    assert (table.game.plans, table.game.pending, table.progress("Ann", "Law")) == ({}, {}, (1, 1))
    table.refuses("takes no part", "check", character="Ann", skill="Law", target=9)


def test_a_player_acts_only_for_their_own_player_character(table):
    ann, plan = table.player("Ann"), {"skill": "Law", "teacher": "Clerk"}
    table.refuses("your own", "plan", character="Bo", by=ann, **plan)
    table.refuses("nobody called", "plan", character="Ann", skill="Law", teacher="Judge", by=ann)
    table.refuses("Only the GM", "pass_time", by=ann)
    table.do("edit_character", character="Ann", npc=True)
    table.refuses("your own", "plan", character="Ann", by=ann, **plan)


def test_a_stale_form_overwrites_nothing(table):
    table.check("Ann", "Law", outcome="success")
    edit = {"character": "Ann", "xp": {"Law": 1}, "was": {"xp:Law": "1"}, "reason": "Typo"}
    assert isinstance(table.refuses("while you were editing", "edit_character", **edit), Stale)


@pytest.mark.parametrize("start", [date(1921, 2, 21), date(2024, 2, 26)])
def test_dates_match_the_calendar(start):
    assert Tabletop(start_date=start.isoformat()).game.date_of(60) == start + timedelta(days=59 * 7)


@pytest.mark.parametrize("dice", [" 4 9 ", "4,9", "4+9", "3 0", ["4", "9"]])
@pytest.mark.parametrize(("modifier", "total"), [("+3", 17), ("−2", 12), ("- 2", 12)])
def test_numbers_are_read_as_people_type_them(table, dice, modifier, total):
    played = table.do("check", character=" aNN ", skill="law", dice=dice, modifier=modifier, target=10)
    assert f"= {total}," in words(played)
