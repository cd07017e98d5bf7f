"""The planner, forecasts, charts, the lab and the odds in forms, as they are served."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign import demos
from campaign.access import CampaignView
from campaign.jinja import url
from campaign.views.odds.charts import Chart, Series
from rules.systems import RULESETS
from tests.campaign.api.caller import Caller, accepted, refused
from tests.factories import Group, UserFactory

CHECK = {"kind": "check", "character": "Ann", "skill": "Rowing", "target": "14"}


def chimera():
    group = Group("chimera")
    group.add("Klar", level=2, adcost=10, bonus=1, skills={"Sneak": 2})
    return group


def test_the_check_form_shows_each_outcome_and_the_chance_to_learn(group, fetch):
    words = fetch(group, "check_odds", **CHECK | {"kind": ""}, dice="4 x", hidden_target="false")
    assert "55% to succeed or tie · 85% to earn XP · 85% to rise at once" in words
    assert "tie 10%" in words


@pytest.mark.parametrize(
    "fields",
    [
        {"target": ""},
        {"target": "1x"},
        {"character": "An"},
        {"skill": ""},
        {"checks": "1"},
        {"was": "["},
        {"opponent": "x"},
    ],
    ids=str,
)
def test_an_unfinished_form_gets_nothing(group, fetch, fields):
    assert fetch(group, "check_odds", **CHECK | fields) == ""


def test_the_check_form_says_what_would_be_earned(fetch):
    group = Group("kore")
    group.add("Ann", skills={"Club": 6})
    check = {"character": "Ann", "skill": "Club"}
    assert fetch(group, "check_odds", **check) == "60% to succeed · 60% to earn a mark · 4% to rise at once"
    group.do("check", outcome="success", **check)
    assert fetch(group, "check_odds", **check) == "60% to succeed · 4% to rise at once"


def test_a_group_gets_a_line_each(group, fetch):
    rows = {f"group:{name}:character": name for name in ("Ann", "Bo")}
    words = fetch(group, "check_odds", kind="check", skill="Rowing", target=14, **rows, **{"group:Bo:dice": "1x"})
    assert "Ann 55% to succeed" in words
    assert "Bo 36% to succeed" in words


def test_chimera_shows_a_clutch_beside_none_and_the_advancement_roll(fetch):
    words = fetch(chimera(), "check_odds", character="Klar", skill="Sneak", target=16)
    assert "No Clutch: 35% to succeed" in words
    assert "With 1 Clutch: 58% to succeed · 75% to bank +3, on a plain success or a critical failure" in words
    assert "50% with the bonus so far, 65% if this one is banked" in words


def test_a_damage_roll_has_no_odds_unless_it_has_something_to_reach(fetch):
    group, damage = chimera(), {"character": "Klar", "skill": "Sword", "action_roll": "false", "sides": 8, "clutch": 1}
    assert fetch(group, "check_odds", **damage) == ""
    assert "No Clutch: 50% to succeed" in fetch(group, "check_odds", **damage, target=5)


def test_a_clutch_that_can_earn_no_bonus_is_warned_of(fetch):
    words = fetch(chimera(), "check_odds", character="Klar", skill="Sneak", target=12, clutch=1)
    assert "can earn nothing. No bonus: the adjusted TN is under 12." in words


@pytest.mark.parametrize("hidden", [False, True])
def test_a_player_gets_odds_for_a_requested_roll_only_if_its_target_is_shown(fetch, hidden):
    group = chimera()
    group.do("request_roll", checks=[{"character": "Klar", "skill": "Sneak", "target": 16}], hidden_target=hidden)
    (request,) = group.game.pending
    words = fetch(group, "check_odds", user=group.seat("Klar"), pending=request, clutch=2, target=2)
    assert (words == "") if hidden else ("With 2 Clutch: 73% to succeed" in words)
    assert "73%" in fetch(group, "check_odds", pending=request, clutch=2)


def test_the_planner_shows_what_each_plan_will_bring(group, fetch):
    group.add("Cy", skills={"Rowing": 12})
    group.add("Di")
    group.do("plan", character="Ann", skill="Rowing", teacher="Ferryman", then_source="Tide Tables")
    group.do("plan", character="Cy", skill="Rowing", source="Tide Tables")
    words = fetch(group, "planner")
    assert "55% chance of XP this week. Likely 4 by week 10 (54%, and 74% by week 12)." in words
    assert "Ann, week 9: Ferryman Rowing 3 Ann, week 10: Ferryman Rowing 4 Ann, week 11: Tide Tables" in words
    assert "Around week 10, Ferryman can teach no more and the plan turns to studying Tide Tables." in words
    assert words.count("0% chance") == 1
    assert words.count("No plan") == 2


def test_the_planner_says_why_a_plan_waits_and_how_far_its_teacher_goes(group, fetch):
    group.do("plan", character="Bo", skill="Rowing", teacher="Ferryman")
    group.do("check", character="Bo", skill="Rowing", outcome="success")
    words = fetch(group, "planner", weeks=4)
    assert "55% chance of XP in week 2. (No roll: already gained this week.)" in words
    assert "Ferryman can teach up to level 4." in words


def taught(ruleset, level, teachers_level, **options):
    group = Group(ruleset)
    if options:
        group.do("set_options", options=options)
    group.add("Ann", skills={"Club": level})
    group.add_teacher("Sensei", skills={"Club": teachers_level})
    group.do("plan", character="Ann", skill="Club", teacher="Sensei")
    return group, group.character("Ann").id, group.pool("Ann", "Club").skill


def test_what_is_certain_is_said_with_no_talk_of_chances(fetch):
    group, ann, club = taught("kore", 2, 8)
    planner, forecast = fetch(group, "planner"), fetch(group, "forecast", ann, skill=club, goal=4)
    assert "Rises in week 4. Reaches 4 in week 8. After week 8, Sensei can teach no more and the plan ends." in planner
    assert "8 weeks Ann gets there in week 8." in forecast
    assert not re.search(r"%|[Ll]ikely|[Cc]hance|average|\btie\b", planner + forecast + fetch(group, "plan", ann))


def test_the_planner_opens_on_enough_weeks_for_a_whole_lesson(fetch):
    group, *_ = taught("marks", 30, 80)
    words = fetch(group, "planner")
    assert "week 26" in words
    assert "70% chance to rise in week 16. Likely 33 or more by week 16 (56%)." in words


def test_a_forecast_gives_its_weeks_once_and_offers_no_route_that_is_only_as_fast(fetch):
    group, ann, club = taught("marks", 30, 80)
    group.add("Master", npc=True, skills={"Club": 90})
    words = fetch(group, "forecast", ann, skill=club)
    assert words.count("22.9") == 1
    assert "22.9 weeks on average Four times in five it takes 16 to 32 weeks." in words
    assert "It is just as fast." in words
    assert "Make this the plan" not in words
    assert "Fastest route" not in words


def test_a_route_says_what_taking_it_would_reveal_and_why_it_would_be_refused(group, fetch):
    group.add("Smuggler", npc=True, skills={"Rowing": 9, "Teaching": 9}, students=1)
    group.do("add_character", name="Spy", npc=True)
    group.do("plan", character="Spy", skill="Rowing", teacher="Smuggler")
    words = fetch(group, "forecast", group.character("Ann").id, skill=group.rowing)
    assert "Smuggler is hidden, and this plan would tell the players." in words
    assert "Smuggler has no place for Ann: 1 place, held by Spy." in words


def test_a_player_can_change_only_their_own_plans_and_sees_only_open_sheets(group, fetch):
    ann, bo = group.seat("Ann"), group.character("Bo").id
    assert fetch(group, "planner", user=ann).count("Set a plan") == 1
    fetch(group, "plan", bo, user=ann, status=403)
    group.do("set_options", options={"party_sheets": False})
    assert "Bo" not in fetch(group, "planner", user=ann) + fetch(group, "progress", user=ann)
    fetch(group, "forecast", bo, user=ann, status=404)


def test_a_club_is_paged_at_a_flat_count_of_queries(group, fetch):
    def queries():
        with CaptureQueriesContext(connection) as made:
            pages = [fetch(group, name) for name in ("planner", "progress")]
        return len(made), ["Next" in page for page in pages]

    few = queries()
    for number in range(22):
        group.add(f"Member {number:02}", skills={"Rowing": 1})
    assert queries() == (few[0], [True, True])
    assert "Member 21" in fetch(group, "planner", page=2)


def test_nothing_hidden_shows_through_a_players_forecast(group, fetch):
    ann, player = group.character("Ann").id, group.seat("Ann")

    def seen(user):
        return [
            fetch(group, "forecast", ann, user=user, skill=group.rowing, goal=6),
            fetch(group, "forecast", ann, user=user, skill=group.rowing, goal=30),
            fetch(group, "plan", ann, user=user),
        ]

    before = seen(player)
    assert "Now: lessons with Ferryman" in before[0]
    assert "Never" in before[1]
    group.add("Smuggler", npc=True, skills={"Rowing": 40, "Teaching": 40, "Tunnelling": 3})
    group.add_source("Grimoire", "Rowing", min_level=0, max_level=40)
    group.do("check", character="Ann", skill="Rowing", outcome="success", secret=True)
    assert seen(player) == before
    assert all("Smuggler" in page for page in seen(group.gm))


@pytest.mark.parametrize(
    ("goal", "says"),
    [("2", "already at level 2"), ("x", "not a whole number"), ("10000", "9999 or less"), ("", "from 2 to 3")],
)
def test_a_goal_that_makes_no_sense_is_explained(group, fetch, goal, says):
    assert says in fetch(group, "forecast", group.character("Ann").id, skill=group.rowing, goal=goal)


def test_progress_follows_levels_through_time_and_forgets_what_was_undone(group, fetch):
    group.do("pass_time", weeks=2)
    group.do("check", character="Ann", skill="Rowing", outcome="success")
    group.do("pass_time", weeks=1)
    group.do("award", character="Ann", skill="Rowing", what="level", amount=4, reason="A slip")
    group.do("undo")
    assert "Week Rowing Start 2 1 2 2 2 3 3 4 3" in fetch(group, "character_progress", group.character("Ann").id)
    assert "Week Ann Bo Start 0 0 1 0 0 2 0 0 3 1 0 4 1 0" in fetch(group, "progress")
    assert "3 3 1 4 3 1" in fetch(group, "progress", skill=group.rowing)


def test_a_skill_first_written_above_its_base_has_gained_nothing(fetch):
    group = Group("marks")
    group.add("Ann")
    group.do("add_skill", name="Listen", base=20)
    group.do("edit_character", character="Ann", skills={"Listen": 60}, reason="Left off the sheet")
    ann = group.character("Ann").id
    assert "No skill has moved yet" in fetch(group, "character_progress", ann)
    group.do("award", character="Ann", skill="Listen", what="level", amount=3, reason="Sharp ears")
    assert "Gained Listen 60 63 3" in fetch(group, "character_progress", ann)


def test_a_route_of_one_step_makes_a_plan_that_stops_at_the_goal(group, client):
    client.force_login(group.gm)
    page = client.get(url("forecast", group.id, group.character("Ann").id), {"skill": group.rowing, "goal": 3}).text
    assert "until level 3" in page
    assert 'name="until" value="3"' in page


def test_a_route_of_two_steps_says_that_its_plan_goes_on_past_the_goal(group, fetch):
    words = fetch(group, "forecast", group.character("Ann").id, skill=group.rowing, goal=6)
    assert "A plan has one stop, so the second step goes on past level 6." in words


def test_progress_in_chimera_follows_the_characters_own_level(fetch):
    group = chimera()
    group.do("pass_time", weeks=1)
    for _ in range(2):
        group.do("award", character="Klar", what="points", amount=9, reason="A dragon")
        group.do("spend", character="Klar", on="level")
    group.do("undo")
    player = group.seat("Klar")
    assert "Week Level Start 2 1 2 2 3" in fetch(group, "character_progress", group.character("Klar").id, user=player)
    assert "Week Klar Start 2 1 2 2 3" in fetch(group, "progress", user=player)


def test_the_lab_shows_one_set_of_figures_until_the_two_differ(fetch):
    words = fetch(Group("kore"), "lab")
    assert "A and B are the same so far" in words
    assert "5 5.0% 25.0%" in words


def test_the_lab_offers_a_presets_options_only_when_a_side_has_that_preset(fetch):
    group = Group("marks")
    assert "Weeks in a lesson" not in fetch(group, "lab", scenarios=1)
    assert "Weeks in a lesson" in fetch(group, "lab", scenarios=1, **{"b:preset": "d20"})


def test_the_lab_sets_two_kore_tables_side_by_side(fetch):
    words = fetch(Group("kore"), "lab", **{"b:flash": "twice_then_beat", "b:trial": "gated"})
    assert "1 9.0% 0.9% 9.0% 0.9%" in words
    assert "5 5.0% 0.5% 25.0% 2.5%" in words
    assert "Adopt B" in words
    assert "Adopt A" not in words


@pytest.mark.parametrize(
    ("ruleset", "query", "says"),
    [
        ("kore", {"b:weeks_per_month": "0"}, "B: This must be 1 or more."),
        ("kore", {"checks": "21"}, "Checks a scenario: This must be 20 or less."),
        ("kore", {"start": "11"}, "no score of 11"),
        ("pools", {"check:target": "x"}, "Target: “x” is not a whole number."),
        ("chimera", {"tallies:level": "-1"}, "0 or more"),
        ("marks", {"b:preset": "d20", "check:difficulty": "hard"}, "Weeks of lessons"),
    ],
)
def test_the_lab_explains_what_it_cannot_use(fetch, ruleset, query, says):
    assert says in fetch(Group(ruleset), "lab", **query)


def test_the_rules_form_shows_an_unsaved_change(fetch):
    group = Group("kore")
    assert fetch(group, "option_effect", **{"options:flash": "standard", "options:party_sheets": "false"}) == ""
    assert fetch(group, "option_effect", **{"options:weeks_per_month": "x"}) == ""
    words = fetch(group, "option_effect", **{"options:weeks_per_month": "2"})
    assert "Score Weeks of lessons Now After 1 4 2" in words
    assert group.game.rules.options.weeks_per_month == 4


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_page_opens_for_each_demo(fetch, ruleset):
    group = Group(ruleset)
    seat = demos.load(user=group.gm, ruleset=ruleset)
    group.id, game = seat.campaign_id, CampaignView.of(seat).game
    for character in game.party()[:2]:
        assert character.name in fetch(group, "character_progress", character.id)
        fetch(group, "plan", character.id, status=200 if game.rules.has_teachers else 404)
        for skill in {plan.skill for plan in game.plans.values()} or game.sheet(character.id):
            assert "How do I get there?" in fetch(group, "forecast", character.id, skill=skill)
    fetch(group, "planner")
    assert "Over a campaign" in fetch(group, "lab", scenarios=3)


def test_a_chart_has_round_ticks_that_hold_every_value():
    chart = Chart("", "", [Series("a", {0: -3, 7: 41, 23: 12})], stepped=True)
    assert [label for _, label in chart.y_ticks()] == ["−10", "0", "10", "20", "30", "40", "50"]
    assert [label for _, label in chart.x_ticks()] == ["0", "5", "10", "15", "20"]
    assert chart.path(chart.lines[0]) == "M0.0 88.33H30.43V15.0H100.0V63.33"
    assert Chart("", "", [Series("flat", {0: 0.0})], chances=True).y_ticks() == [(100, "0%"), (0, "1%")]


def test_equal_lines_are_drawn_apart():
    chart = Chart("", "", [Series(name, {0: 1, 5: 1}) for name in "abc"], stepped=True)
    assert [chart.nudge(index) for index in range(3)] == [-3, 0, 3]


def test_the_api_gives_odds_and_forecasts(group):
    gm = Caller(group.gm, group.id)
    group.do("plan", character="Ann", skill="Rowing", teacher="Ferryman")
    odds = accepted(gm.post(f"{gm.campaign}/odds", CHECK))
    assert (odds["success"], odds["rises"]) == pytest.approx((0.55, 0.85))
    levels = accepted(gm.get(f"{gm.campaign}/forecast", character=" ann ", skill="ROWING", weeks=1))["levels"]
    assert levels == pytest.approx({"2": 0.45, "3": 0.55})
    assert "520" in refused(gm.get(f"{gm.campaign}/forecast", character="Ann", skill="Rowing", weeks=521))
    assert "target" in refused(gm.post(f"{gm.campaign}/odds", CHECK | {"target": None}))
    refused(gm.post(f"{gm.campaign}/odds", {"kind": "pass_time"}))
    refused(Caller(UserFactory()).post(f"{gm.campaign}/odds", CHECK), 404)


def test_to_a_player_the_api_treats_the_hidden_as_it_does_the_unknown(group):
    ann = Caller(group.seat("Ann"), group.id)

    def answers():
        replies = (
            ann.post(f"{ann.campaign}/odds", CHECK | {"character": "Smuggler"}),
            ann.post(f"{ann.campaign}/odds", CHECK | {"skill": "Tunnelling"}),
            ann.post(f"{ann.campaign}/odds", CHECK | {"target": None, "opponent": {"character": "Smuggler"}}),
            ann.get(f"{ann.campaign}/forecast", character="Smuggler", skill="Rowing", weeks=1),
            ann.get(f"{ann.campaign}/forecast", character="Ann", skill="Tunnelling", weeks=1),
        )
        return [(reply.status_code, reply.json()) for reply in replies]

    before = answers()
    group.do("add_skill", name="Tunnelling", attribute="Agility")
    group.add("Smuggler", npc=True, skills={"Tunnelling": 9, "Rowing": 9})
    assert answers() == before
    assert [status for status, _ in before] == [403, 200, 422, 422, 422]
