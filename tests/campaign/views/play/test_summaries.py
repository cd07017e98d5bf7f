"""Summaries tell of the whole ledger, however little of it fits on their page."""

import pytest

from campaign.history_pages import LINES_AN_ACTION
from campaign.selectors import LOG_LINES
from campaign.views.play.report import LINES_A_REPORT
from tests.campaign.views.play.test_queries import queries
from tests.campaign.views.play.test_reports import read
from tests.factories import Group

pytestmark = pytest.mark.django_db
STUDENTS, SUBJECTS = ("Ann", "Bo", "Cy", "Di"), ("Law", "Rowing")


@pytest.fixture
def school():
    """Four students with two plans each, and a teacher whom nobody outgrows."""
    group = Group()
    group.add("Sage", npc=True, students=8, skills={"Law": 60, "Rowing": 60, "Teaching": 20})
    for name in STUDENTS:
        group.add(name)
        for skill in SUBJECTS:
            group.do("plan", character=name, skill=skill, teacher="Sage")
    return group


def report_of(group, told, query=""):
    return f"{group.url}history/{told.id}/{query}"


def marked_scout(marks, **options):
    group = Group("kore", **options)
    skills = [f"Craft {number:02}" for number in range(marks)]
    group.add("Ann", attributes={"IKE": 2}, skills=dict.fromkeys(skills, 2), marked=dict.fromkeys(skills, True))
    return group, skills


def result_card(client, group):
    client.force_login(group.seat("Ann"))
    return client.get(group.page_of("Ann")).text.partition('id="result"')[2].partition("</section>")[0]


@pytest.mark.parametrize("query", ["", "?page=2"])
def test_a_long_run_announces_the_levels_that_it_ended_on(client, school, query):
    run = school.do("pass_time", weeks=52)
    assert len(run.entries) > LINES_A_REPORT
    report = read(client, school.gm, report_of(school, run, query))
    for name in STUDENTS:
        for skill in SUBJECTS:
            assert f"{name}’s {skill} rises to {school.pool(name, skill).level}" in report


def test_a_filtered_report_announces_only_the_rises_that_match(client, school):
    run = school.do("pass_time", weeks=6)
    report = read(client, school.gm, report_of(school, run, "?character=Bo&skill=Law&week=3"))
    assert "Getting better Bo’s Law rises to 2 Week 3" in report


def test_a_stop_late_in_a_long_run_says_whose_plan_ended(client, school):
    school.do("plan", character="Di", skill="Law", teacher="Sage", until=9)
    run = school.do("pass_time", weeks=99)
    assert len(run.entries) > LINES_A_REPORT
    report = read(client, school.gm, report_of(school, run))
    assert "to go. Di · Law – Reached level 9. The plan ends. Make Di a new plan" in report


def test_go_on_outlasts_the_log(client, school):
    school.do("plan", character="Di", skill="Law", teacher="Sage", until=1)
    run = school.do("pass_time", weeks=6)
    for _ in range(LOG_LINES):
        school.do("check", character="Ann", skill="Law", target=12)
    for path in (school.url, report_of(school, run)):
        assert "Go on: 5 more weeks" in read(client, school.gm, path)
    school.do("pass_time", weeks=5)
    assert "Go on" not in read(client, school.gm, school.url)


def test_weeks_banked_on_a_sheet_are_not_weeks_to_go_on_with(client):
    group = Group("kore")
    group.add("Ann", skills={"Law": 2}, weeks={"Law": 3})
    assert "Go on" not in read(client, group.gm, group.url)


def test_a_report_counts_more_late_rolls_than_the_log_holds(client):
    group, skills = marked_scout(LOG_LINES)
    ended = group.do("end_scenario", wait=["Ann"])
    dice = [{"character": "Ann", "skill": skill, "faces": [9]} for skill in skills]
    group.do("roll_owed", pending=next(iter(group.game.pending)), dice=dice)
    assert read(client, group.gm, report_of(group, ended)).count("rises to 3") == LOG_LINES


def test_a_filtered_history_says_where_it_cuts_a_run_short(client, school):
    history = f"{school.url}history/?character=Ann&skill=Law"
    school.do("pass_time", weeks=LINES_AN_ACTION)
    assert "Read the rest" not in read(client, school.gm, history)
    run = school.do("pass_time", weeks=LINES_AN_ACTION + 1)
    assert read(client, school.gm, history).count("These are the first 50 lines. Read the rest") == 1
    assert f'{run.id}/?character=Ann&amp;skill=Law">Read the rest' in client.get(history).text


@pytest.mark.parametrize("marks", [12, 45])
def test_a_players_result_card_has_every_roll_of_the_scenarios_end(client, marks):
    group, skills = marked_scout(marks)
    group.do("end_scenario", dice=[{"character": "Ann", "skill": skill, "faces": [9]} for skill in skills])
    assert result_card(client, group).count("Now 3") == marks


def test_a_players_result_card_has_the_rolls_around_a_mark_that_the_cap_left_untested(client):
    group, (first, _, third, _) = marked_scout(4, ike_cap=True)
    dice = [{"character": "Ann", "skill": skill, "faces": [9], "chosen": True} for skill in (first, third)]
    group.do("end_scenario", dice=dice)
    card = result_card(client, group)
    assert (card.count("Now 3"), card.count("clears untested")) == (2, 2)


def test_the_level_up_card_tells_of_every_skill_that_a_run_raised(client, school):
    school.do("pass_time", weeks=3)
    sheet = read(client, school.seat("Ann"), school.page_of("Ann"))
    assert "Rowing rises to 2" in sheet
    assert "Also Law, to 2" in sheet


def test_no_summary_asks_more_as_the_history_grows(client, school):
    def counts():
        run = school.do("pass_time", weeks=12)
        sheet = school.page_of("Ann")
        paths = [report_of(school, run), f"{school.url}recap/", f"{school.url}progress/", f"{sheet}progress/", sheet]
        return [queries(lambda path=path: client.get(path)) for path in paths]

    client.force_login(school.seat("Ann"))
    young = counts()
    for _ in range(10):
        school.do("check", character="Bo", skill="Law", target=2)
        school.do("pass_time")
    assert counts() == young
    assert young[-1] <= 8
