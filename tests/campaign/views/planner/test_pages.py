"""The planner and its chooser as they are served, and what each button does."""

import re
from html import unescape

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from campaign.jinja import url
from rules.systems import RULESETS
from tests.campaign.views.planner.agendas import weeks_of
from tests.factories import Group

BUTTON = re.compile(r"<button\b([^>]*?)value='([^']*)'([^>]*)>(.*?)</button>", re.DOTALL)
BOOK, TEACHER = "Tide Tables", "Ferryman"


def words_of(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", re.sub(r"</(td|th|p|button|small)>", " ", html))).split())


def client_for(group, user=None):
    client = Client()
    client.force_login(user or group.gm)
    return client


def planner(group, user=None, **query):
    reply = client_for(group, user).get(url("planner", group.id), query)
    assert reply.status_code == 200
    return words_of(reply.text)


class Chooser:
    def __init__(self, group, names, first, last=None, user=None, **query):
        self.group, self.client = group, client_for(group, user)
        query |= {"who": [group.character(name).id for name in names.split()], "first": first, "last": last or first}
        self.reply = self.client.get(url("planner_choices", group.id), query)
        self.words = words_of(self.reply.text)

    def press(self, label, **more):
        for _, whole, attributes, inside in BUTTON.findall(self.reply.text):
            spoken = re.search(r'aria-label="([^"]*)"', attributes)
            if (spoken[1] if spoken else words_of(inside)).startswith(label):
                pins = [unescape(each) for each in re.findall(r'name="pins" value="([^"]*)"', self.reply.text)]
                return self.client.post(url("planner", self.group.id), {"whole": whole, "pins": pins} | more)
        raise AssertionError(f"No button says {label}: {self.words}")


def test_a_choice_fills_the_selected_weeks_and_the_standing_plan_keeps_the_rest(crew):
    Chooser(crew, "Ann Bo", 2, 4).press("Away")
    Chooser(crew, "Cy", 2, 3).press(BOOK)
    Chooser(crew, "Ann", 4).press("Back to the standing plan")
    assert weeks_of(crew, "Ann", 5) == [TEACHER, "away", "away", TEACHER, TEACHER]
    assert weeks_of(crew, "Cy", 4) == ["", BOOK, BOOK, ""]
    assert "Cy, week 1: Free Cy, week 2: Tide Tables Rowing 2" in planner(crew)
    crew.assert_verified()


def test_each_choice_says_its_odds_its_fee_and_the_weeks_in_which_it_has_no_place(crew):
    crew.do("edit_character", character=TEACHER, fee={"counter": "Gold", "amount": 3})
    crew.do("schedule", character="Ann", weeks=[1, 3], plans=[])
    crew.do("schedule", character=TEACHER, weeks=[3], plans=[])
    words = Chooser(crew, "Cy", 1, 3).words
    assert re.search(r"Ferryman \d+% a week 3 Gold a week Full in week 2: Ann Away in week 3", words)
    assert re.search(r"Tide Tables \d+% a week Full: Bo", words)


def test_the_plus_adds_a_source_to_a_teacher_and_a_project_to_both(crew):
    crew.do("end_plan", character="Bo", skill="Rowing")
    crew.do("start_project", character="Ann", name="A boat", needed=4)
    Chooser(crew, "Ann", 1, 2).press(TEACHER)
    Chooser(crew, "Ann", 1, 2).press("Add Tide Tables")
    Chooser(crew, "Ann", 2).press("Add A boat")
    assert weeks_of(crew, "Ann", 2) == ["Ferryman + Tide Tables", "Ferryman + Tide Tables + A boat"]


def test_nothing_can_be_added_to_a_week_that_is_full(crew):
    crew.do("set_options", options={"plans_per_character": 1})
    crew.add_source("Knots", "Sailing", max_level=5, obscurity=15, known=True)
    html = Chooser(crew, "Ann", 1).reply.text
    assert "Add Tide Tables" in html
    assert "Add Knots" not in html


def test_one_cell_starts_turns_that_go_on_until_they_are_stopped(crew):
    Chooser(crew, "Ann", 1).press("Take turns with Bo")
    assert weeks_of(crew, "Ann", 40) == [TEACHER, BOOK] * 20
    assert weeks_of(crew, "Bo", 40) == [BOOK, TEACHER] * 20
    assert "Take turns with" not in Chooser(crew, "Ann", 1).words
    assert Chooser(crew, "Ann", 1).press("Have it every week").status_code == 422
    Chooser(crew, "Ann", 1).press("Give up the turn")
    assert weeks_of(crew, "Bo", 2) == [BOOK, BOOK]


def test_whoever_waits_can_be_given_something_else_or_nothing(crew):
    crew.add_source("Knots", "Sailing", max_level=5, obscurity=15, known=True)
    Chooser(crew, "Cy", 1).press("Take turns with Bo")
    assert "Cy, week 1: Waits" in planner(crew)
    rowing = crew.pool("Cy", "Rowing").skill
    Chooser(crew, "Cy", 1, waiting=rowing).press("Knots")
    assert weeks_of(crew, "Cy", 4) == ["Knots", BOOK] * 2
    Chooser(crew, "Cy", 1, waiting=rowing).press("Nothing")
    assert weeks_of(crew, "Cy", 2) == ["", BOOK]


def test_turns_within_selected_weeks_swap_what_the_two_had(crew):
    Chooser(crew, "Ann", 2, 5).press("Take turns in these weeks: Tide Tables")
    assert weeks_of(crew, "Ann", 6) == [TEACHER, TEACHER, BOOK, TEACHER, BOOK, TEACHER]
    assert weeks_of(crew, "Bo", 6) == [BOOK, BOOK, TEACHER, BOOK, TEACHER, BOOK]


def test_three_share_a_book_evenly_and_whoever_waits_is_not_away(crew):
    Chooser(crew, "Cy Di", 1, 6).press("Take turns in these weeks: Tide Tables")
    assert weeks_of(crew, "Bo", 6) == [BOOK, "", ""] * 2
    assert weeks_of(crew, "Cy", 6) == ["", BOOK, ""] * 2
    assert weeks_of(crew, "Di", 6) == ["", "", BOOK] * 2


def test_the_gm_can_take_a_place_for_the_selected_weeks_alone(crew):
    refusal = Chooser(crew, "Cy", 2).press(BOOK).json()
    assert [way["label"] for way in refusal["ways"]] == ["Take Bo’s place", "Add a place"]
    Chooser(crew, "Cy", 2).press(BOOK, **refusal["ways"][0]["values"])
    assert weeks_of(crew, "Bo", 3) == [BOOK, "", BOOK]


def test_a_choice_follows_its_records_through_a_renaming(crew):
    crew.do("start_project", character="Cy", name="A boat", needed=4)
    chooser = Chooser(crew, "Cy", 2)
    crew.do("edit_project", character="Cy", project="A boat", name="A raft")
    crew.do("edit_character", character="Cy", name="Cyril")
    crew.do("edit_character", character="Di", name="Cy")
    assert chooser.press("A boat").status_code == 200
    assert [booking.character for booking in crew.game.bookings.values()] == [crew.character("Cyril").id]


def test_a_week_that_has_passed_since_the_chooser_opened_is_refused(crew):
    chooser = Chooser(crew, "Cy", 1)
    crew.do("pass_time")
    assert "Week 1 has passed" in chooser.press("Away").json()["detail"]


@pytest.mark.parametrize("whole", ["{", "[]", "7", '{"kind": []}', '{"kind": "schedule", "weeks:0": 1}'])
def test_a_garbled_choice_is_refused(crew, whole):
    assert client_for(crew).post(url("planner", crew.id), {"whole": whole}).status_code == 422


def test_the_view_by_teacher_says_who_has_each_and_the_gm_marks_an_npc_away(crew):
    crew.do("schedule", character="Bo", weeks=[2], plans=[])
    Chooser(crew, TEACHER, 3).press("Away")
    words = planner(crew, by="teacher", weeks=4)
    assert "Tide Tables 1 place Bo 1 free Bo Bo" in words
    assert "Ferryman, week 2: Ann Ferryman, week 3: Ann Away" in words
    assert re.search(r"Ann, week 3: Ferryman Rowing \d teacher away", planner(crew))


def test_the_planner_says_what_a_schedule_costs_and_when_the_purse_runs_out(crew):
    crew.do("edit_character", character=TEACHER, fee={"counter": "Gold", "amount": 3})
    assert "Costs 9 Gold by week 3, leaving 1." in planner(crew, weeks=3)
    words = planner(crew, weeks=6)
    assert "Costs 18 Gold by week 6. The purse runs out in week 4." in words
    assert re.findall(r"Ann, week (\d): Ferryman Rowing \d purse short", words) == ["4", "5", "6"]


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_ruleset_plans_projects_and_weeks_away(db, ruleset):
    group = Group(ruleset)
    group.add("Ann")
    group.do("start_project", character="Ann", name="A boat", needed=2)
    Chooser(group, "Ann", 2).press("Away")
    cells = "Ann, week 1: A boat 1/2 Ann, week 2: Away Ann, week 3: A boat 2/2 Ann, week 4: Finished 2/2"
    assert cells in planner(group)


def test_later_weeks_can_be_reached_as_far_as_a_schedule_goes(crew):
    assert "Ann, week 41:" in planner(crew, weeks=4, **{"from": 41})
    last = planner(crew, weeks=4, **{"from": 9999})
    assert "Cy, week 520: Free" in last
    assert "Later" not in last


def test_a_player_edits_only_their_own_row(crew):
    player = crew.seat("Cy")
    words = planner(crew, player)
    assert set(re.findall(r"(\w+), week 1:", words)) == {"Cy"}
    assert "to pass" not in words
    assert Chooser(crew, "Ann", 1, user=player).reply.status_code == 403
    assert Chooser(crew, TEACHER, 1, user=player).reply.status_code == 403
    assert "Take turns" not in Chooser(crew, "Cy", 1, user=player).words
    assert "Take turns" not in Chooser(crew, "Cy", 1, 4, user=player).words
    assert Chooser(crew, "Cy", 1, user=player).press("Away").status_code == 200


def test_nothing_hidden_changes_what_a_player_is_shown(crew):
    player = crew.seat("Cy")
    crew.add("Sailor", npc=True, known=True)
    crew.do("end_plan", character="Bo", skill="Rowing")

    def seen():
        return planner(crew, player), planner(crew, player, by="teacher"), Chooser(crew, "Cy", 1, 6, user=player).words

    before = seen()
    crew.add("Smuggler", npc=True, skills={"Rowing": 9, "Bribery": 5})
    crew.add_source("Ledger", "Rowing", max_level=9, obscurity=15, known=False)
    crew.do("schedule", character="Smuggler", weeks=[2], plans=[])
    crew.do("plan", character="Sailor", skill="Rowing", source=BOOK)
    crew.do("start_project", character="Sailor", name="A mutiny", needed=3)
    assert seen() == before


def test_the_count_of_queries_does_not_grow_with_the_party_or_its_schedule(crew):
    client = client_for(crew)
    choices = url("planner_choices", crew.id) + f"?who={crew.character('Cy').id}&first=1&last=6"

    def queries():
        counts = []
        for address in (url("planner", crew.id), url("planner", crew.id) + "?by=teacher", choices):
            with CaptureQueriesContext(connection) as made:
                assert client.get(address).status_code == 200
            counts.append(len(made))
        return counts

    few = queries()
    for number in range(8):
        crew.add(f"Hand {number}")
        crew.do("schedule", character=f"Hand {number}", weeks=[number + 1], plans=[])
        crew.do("start_project", character=f"Hand {number}", name="A net", needed=3)
    assert queries() == few
    assert max(few) <= 5


def test_a_tie_says_what_each_answer_leads_to_and_asking_changes_nothing(crew):
    crew.do("set_options", options={"ties": "ask"})
    crew.do("award", character="Bo", skill="Rowing", what="xp", amount=2, reason="Practice")
    dice = [{"character": "Bo", "skill": "Rowing", "week": 1, "roll": "study", "faces": [6, 7]}]
    dice.append({"character": "Ann", "skill": "Rowing", "week": 1, "roll": "lesson", "faces": [1, 1]})
    crew.do("pass_time", dice=dice)
    words = planner(crew)
    assert "Bo · Rowing 2" in words
    (tie,) = crew.game.pending
    ruling = crew.do("decide", pending=tie, choice="succeed")
    assert crew.pool("Bo", "Rowing").level == 3
    assert f"It does {ruling.entries[0].text} It does not No XP." in words


def test_a_dead_characters_player_is_offered_a_successor_until_they_have_one(crew):
    player = crew.seat("Bo")
    crew.seat("Ann")
    crew.do("edit_character", character="Bo", status="dead")
    assert f"Bo is dead. Who does {player.username} play now?" in planner(crew)
    assert re.findall(r"Give them (\w+)", planner(crew)) == ["Cy", "Di"]
    assert "Tide Tables 1 place 1 free" in planner(crew, by="teacher")
    assert "play now" not in planner(crew, player)

    deed = {"deed": "succeed", "seat": crew.view(player).seat.pk, "name": "Eve"}
    assert client_for(crew, player).post(url("seats", crew.id), deed).status_code == 403
    assert client_for(crew).post(url("seats", crew.id), deed | {"seat": "nobody"}).status_code != 302
    assert "Eve" not in planner(crew)
    assert client_for(crew).post(url("seats", crew.id), deed).status_code == 302
    assert crew.view(player).viewer.plays(crew.character("Eve"))
    assert "play now" not in planner(crew)


def test_somebody_who_gives_lessons_is_not_shown_as_free(crew):
    crew.add("Ed", skills={"Rowing": 6})
    crew.do("schedule", character="Cy", weeks=[1, 2], plans=[{"skill": "Rowing", "teacher": "Ed"}])
    crew.do("schedule", character="Di", weeks=[2], plans=[{"skill": "Rowing", "teacher": "Ed"}])
    assert "Ed, week 1: Teaches Cy Ed, week 2: Teaches Cy and 1 more Ed, week 3: Free" in planner(crew)


def test_a_player_is_not_told_that_their_character_teaches_an_npc(crew):
    crew.add("Ed", skills={"Sailing": 6})
    crew.do("plan", character=TEACHER, skill="Sailing", teacher="Ed")
    assert "Ed, week 1: Teaches Ferryman" in planner(crew)
    assert "Ed, week 1: Free" in planner(crew, crew.seat("Ed"))


def test_with_no_standing_plan_to_go_back_to_a_week_is_left_free(crew):
    Chooser(crew, "Cy", 1).press("Away")
    assert "standing plan" not in Chooser(crew, "Cy", 1).words
    Chooser(crew, "Cy", 1).press("Leave free")
    assert weeks_of(crew, "Cy", 1) == [""]


def test_the_sheet_and_the_planner_agree_that_a_project_is_being_worked_on(crew):
    crew.do("start_project", character="Cy", name="A boat", needed=4)
    sheet = words_of(client_for(crew).get(crew.page_of("Cy")).text)
    assert "Working on A boat." in planner(crew)
    assert "Working on A boat." in sheet
    assert "No standing plan" not in sheet


def test_a_ties_answers_are_the_only_loud_buttons_on_the_report(crew):
    crew.do("set_options", options={"ties": "ask"})
    dice = [{"character": "Bo", "skill": "Rowing", "week": 1, "roll": "study", "faces": [6, 7]}]
    run = crew.do("pass_time", dice=dice)
    html = client_for(crew).get(url("report", crew.id, run.id)).text
    assert re.findall(r'class="[^"]*primary[^>]*>([^<]*)', html) == ["It does", "It does not"]


def test_one_press_fills_the_weeks_in_which_each_of_two_waits(crew):
    crew.do("end_plan", character="Bo", skill="Rowing")
    crew.add_source("Knots", "Sailing", max_level=5, obscurity=15, readers=1, known=True)
    assert "Only in the free" not in Chooser(crew, "Cy Di", 1, 6).words
    Chooser(crew, "Cy Di", 1, 6).press("Take turns in these weeks: Tide Tables")
    crew.do("schedule", character="Di", weeks=[5], plans=[])
    Chooser(crew, "Cy Di", 1, 6).press("Only in the free weeks: Knots")
    assert weeks_of(crew, "Cy", 7) == [BOOK, "Knots"] * 3 + [""]
    assert weeks_of(crew, "Di", 6) == ["Knots", BOOK, "Knots", BOOK, "away", BOOK]


def test_free_weeks_are_filled_only_as_far_as_the_places_go(crew):
    crew.do("schedule", character="Bo", weeks=[1, 2], plans=[])
    crew.do("schedule", character="Cy", weeks=[4], plans=[])
    Chooser(crew, "Cy Di", 1, 4).press("Only in the free weeks: Tide Tables")
    assert weeks_of(crew, "Cy", 4) == [BOOK, "", "", "away"]
    assert weeks_of(crew, "Di", 4) == ["", BOOK, "", ""]


def test_a_player_frees_their_wasted_weeks_in_one_press_and_keeps_the_rest(crew):
    player = crew.seat("Cy")
    crew.do("end_plan", character="Ann", skill="Rowing")
    crew.do("start_project", character="Cy", name="A boat", needed=4, standing=False)
    lesson = {"skill": "Rowing", "teacher": TEACHER}
    crew.do("schedule", character="Cy", weeks=[1, 40], plans=[lesson])
    crew.do("schedule", character="Cy", weeks=[2], plans=[lesson, {"project": "A boat"}])
    assert "Free those weeks" not in planner(crew)
    crew.do("edit_character", character="Cy", skills={"Rowing": 9}, reason="A gift")
    assert "Free those weeks" not in planner(crew, crew.seat("Di"))
    assert "Wasted in weeks 1–2 and 40: Ferryman (level 9) has nothing to teach" in planner(crew, player)

    client = client_for(crew, player)
    ((_, whole, _, _),) = BUTTON.findall(client.get(url("planner", crew.id)).text)
    assert client.post(url("planner", crew.id), {"whole": whole}).status_code == 200
    assert weeks_of(crew, "Cy", 3) == ["", "A boat", ""]
    assert [booking.weeks for booking in crew.game.bookings.values()] == [[2]]
    assert "Wasted" not in planner(crew)


def test_things_happen_on_a_day_and_in_any_longer_turn(db):
    group = Group("kore", turn="day")
    group.add("Ann", skills={"Lore": 2})
    group.add_teacher("Sensei", skills={"Lore": 10})
    group.do("plan", character="Ann", skill="Lore", teacher="Sensei")
    assert re.search(r"Rises on day \d+\. Reaches \d+ on day \d+", planner(group))
    assert " in day " not in planner(group)
