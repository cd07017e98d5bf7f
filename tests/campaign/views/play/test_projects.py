"""Projects, fees, turns and scheduled weeks, on every page but the planner."""

import re
from html import unescape

import pytest
from playwright.sync_api import expect

from campaign.exports.recap import recap
from tests.campaign.live.markup import Markup
from tests.campaign.once.test_pins import opened
from tests.campaign.views.play.hands import fill, follow, press
from tests.factories import Group
from tests.support.browser import assert_accessible

pytestmark = pytest.mark.django_db
GOLD = {"counter": "Gold", "amount": 5}
PASTRY = {"skill": "Pastry Chef", "source": "Pastry Arts"}
# For each game: its options, what its check needs, and dice that succeed and that fail.
GAMES = {
    "pools": ({}, {"target": 15}, "9 9", "1 2", "Succeeds on 1"),
    "kore": ({}, {}, "3", "9", "or under"),
    "chimera": ({}, {"target": 12}, "15", "3", "or more"),
    "marks": ({"preset": "d100"}, {}, "3", "90", "5 or under"),
    "marks d20": ({"preset": "d20"}, {}, "3", "18", "5 or under"),
}


def words(client, address):
    text = re.sub(r"<[^>]+>", "", client.get(address, follow=True).text)
    return " ".join(unescape(text).split())


def start(group, name="A cake", character="Bill", **fields):
    group.do("start_project", **{"character": character, "name": name, "needed": 4} | fields)
    return f"{group.page_of(character)}projects/{project(group, name).id}/"


def project(group, name="A cake"):
    (found,) = [each for each in group.game.projects.values() if each.name == name]
    return found


def gold(group, name="Bill"):
    return group.character(name).counters[group.game.counter("Gold").id]


def take_turns(group):
    group.do("edit_source", source="Pastry Arts", readers=1)
    group.do("plan", character="Ted", **PASTRY)
    group.do("plan", character="Bill", **PASTRY, take_turns="Ted")


def fix(client, group, action, typed):
    address = f"{group.url}history/{action.id}/correct/"
    (form,) = [form for form in Markup(client.get(address).text).forms if "later_outcomes" in form.fields]
    assert typed.keys() <= form.fields.keys()
    group.campaign.refresh_from_db()
    reply = client.post(address, form.fields | typed | {"revision": group.campaign.revision})
    assert reply.status_code == 302, reply.text
    group.assert_verified()


def test_a_paid_project_stops_time_when_the_purse_is_empty_and_again_when_it_is_finished(visit, bakery):
    bakery.do("adjust", character="Bill", counter="Gold", amount=12)
    page = visit(bakery.page_of("Bill"), bakery.gm)
    follow(page, "Start a project")
    form = page.locator("#start-project")
    fill(form, name="A wedding cake", needed=6)
    form.get_by_label("Counted in").select_option("points")
    page.get_by_text("A fee", exact=True).click()
    fill(form, **{"per_week": 2, "fee:amount": 5})
    page.get_by_text("An award at the end").click()
    form.get_by_label("Award").select_option("skill:xp")
    fill(form, **{"award:skill": "Pastry Chef"})
    press(page, "Start the project")
    expect(form.get_by_label("Paid in")).to_have_accessible_description(re.compile("Say what it is paid in"))
    assert_accessible(page)
    fill(form, **{"fee:counter": "Gold"})
    press(page, "Start the project")
    expect(page.get_by_role("img", name="0 of 6 done")).to_be_visible()

    follow(page, "Table")
    fill(page.locator("#time"), weeks=6)
    press(page, "Pass")
    expect(page.locator(".notice")).to_contain_text("Stopped for a fee that could not be paid, with 3 weeks to go.")
    expect(page.locator(".notice")).to_contain_text("A wedding cake costs 5 Gold, and Bill has 2 to spend.")
    bakery.do("adjust", character="Bill", counter="Gold", amount=3)
    follow(page, "Back to the table")
    expect(page.locator(".party .project")).to_have_text("A wedding cake 4 of 6")
    fill(page.locator("#time"), weeks=3)
    press(page, "Pass")
    expect(page.locator(".notice")).to_contain_text("Bill has finished A wedding cake.")
    assert (gold(bakery), bakery.pool("Bill", "Pastry Chef").xp, bakery.game.week) == (0, 2, 5)


def test_taking_turns_is_two_clicks_on_the_plan_page(visit, bakery):
    bakery.do("edit_source", source="Pastry Arts", readers=1)
    bakery.do("plan", character="Ted", **PASTRY)
    page = visit(bakery.page_of("Bill") + "plan/", bakery.gm)
    press(page, re.compile("^Pastry Arts"))
    press(page, "Take turns")
    expect(page.locator("#other-work")).to_contain_text("This week: waiting for their turn.")
    fill(page.locator("[id^=waiting-]"), **{"plan:skill": "Pastry Chef", "plan:teacher": "Pierre"})
    press(page, "Save")
    expect(page.locator("#other-work")).to_contain_text("This week: lessons with Pierre")
    assert_accessible(page)


def test_the_form_starts_a_project_with_a_check_a_fee_an_award_and_a_source(as_gm, bakery):
    typed = {
        **{"kind": "start_project", "character": "Bill", "name": "A cake", "needed": "3", "counted_in": "checks"},
        **{"check:skill": "Climb", "check:target": "15", "check:modifier": "−1", "fee:amount": "5"},
        **{"fee:counter": "Gold", "award:of": "counter:", "award:counter": "Fame", "award:amount": "2"},
        **{"makes_a_source": "true", "source:skill": "Climb", "source:min_level": "1", "source:obscurity": "12"},
    }
    address = bakery.page_of("Bill") + "projects/"
    assert "Did you mean Climb" in as_gm.post(address, typed | {"check:skill": "Climbb"}).json()["detail"]
    assert list(as_gm.post(address, typed | {"check:target": "high"}).json()["errors"]) == ["check:target"]
    assert as_gm.post(address, typed).status_code == 302
    sheet = words(as_gm, bakery.page_of("Bill"))
    assert "3 successes in Climb, at a roll a week, and costs 5 Gold a week. It brings +2 Fame and a source" in sheet


@pytest.mark.parametrize(
    ("typed", "after"),
    [
        ({"fee:amount": "7"}, (7, "Gold")),
        ({"fee:counter": "Silver"}, (5, "Silver")),
        ({"fee:amount": ""}, (0, None)),
        ({"fee:amount": "0"}, (0, None)),
        ({"name": "Pastry"}, (5, "Gold")),
    ],
)
def test_either_box_of_a_fee_can_be_changed_by_itself(as_gm, bakery, typed, after):
    bakery.do("edit_source", source="Pastry Arts", fee=GOLD)
    (id,) = [id for id, source in bakery.game.sources.items() if source.fee]
    assert opened(as_gm, f"{bakery.url}sources/{id}/", "edit")(typed).status_code == 302
    source = bakery.game.sources[id]
    assert (source.fee, (source.fee and bakery.game.counters[source.fee_counter].name) or None) == after


def test_a_fee_shows_where_it_is_offered_unless_its_counter_is_hidden(client, bakery):
    bakery.do("edit_character", character="Pierre", fee=GOLD)
    bakery.do("add_counter", name="Soul", hidden=True)
    bakery.do("edit_source", source="Pastry Arts", fee={"counter": "Soul", "amount": 1})
    player = bakery.seat("Bill")
    for address in (f"{bakery.url}teachers/", bakery.page_of("Bill") + "plan/"):
        client.force_login(bakery.gm)
        assert "1 Soul a week, in secret" in words(client, address)
        client.force_login(player)
        assert "5 Gold a week" in words(client, address)
        assert "Soul" not in client.get(address).text


def test_a_player_pauses_their_own_project_and_nothing_more(client, bakery):
    address = start(bakery)
    client.force_login(bakery.seat("Ted"))
    assert "edit_project" not in client.get(address).text
    client.force_login(bakery.seat("Bill"))
    assert "end_project" not in client.get(address).text
    assert opened(client, address, "pause-project")({"standing": "false"}).status_code == 200
    assert "No plan for Bill A cake 0 of 4, paused" in words(client, f"{bakery.url}party/")


def test_a_player_sees_nothing_of_an_npcs_project(client, bakery):
    address = start(bakery, "A poison", "Pierre")
    client.force_login(bakery.seat("Bill"))
    assert client.get(address).status_code == 404
    assert "poison" not in client.get(bakery.page_of("Pierre")).text


def test_a_form_ends_the_project_that_it_showed_whatever_that_is_now_called(as_gm, bakery):
    send = opened(as_gm, start(bakery), "end-project")
    bakery.do("edit_project", character="Bill", project="A cake", name="A pie")
    start(bakery, standing=False)
    assert send({}).status_code == 302
    assert [each.name for each in bakery.game.projects.values()] == ["A cake"]


def test_cards_and_teachers_tell_of_this_week(as_gm, bakery):
    take_turns(bakery)
    bakery.do("schedule", character="Pierre", weeks=[1], plans=[])
    assert "This week: waiting for their turn" in words(as_gm, bakery.url)
    teachers = words(as_gm, f"{bakery.url}teachers/")
    assert "With Ted. Places taken this week: 1 of 1. In other weeks: Bill." in teachers
    assert "Away this week." in teachers
    bakery.do("pass_time")
    assert "With Bill. Places taken this week: 1 of 1. In other weeks: Ted." in words(as_gm, f"{bakery.url}teachers/")


def test_the_plan_page_promises_no_roll_in_a_week_that_has_none(as_gm, bakery):
    take_turns(bakery)
    assert "21% chance of XP in week 2." in words(as_gm, bakery.page_of("Bill") + "plan/")
    bakery.do("schedule", character="Bill", weeks=[2], plans=[])
    assert "21% chance of XP in week 4." in words(as_gm, bakery.page_of("Bill") + "plan/")


def test_a_projects_page_gives_the_chance_of_its_check(as_gm, bakery):
    address = start(bakery, check={"skill": "Climb", "target": 19})
    assert "Each roll’s chance is 3%." in words(as_gm, address)


def test_a_level_up_names_its_skill_as_it_is_now_called(as_gm, bakery):
    bakery.do("award", character="Bill", skill="Climb", what="level", reason="A long fall")
    bakery.do("edit_skill", skill="Climb", name="Scaling")
    assert "Scaling rises to 2" in words(as_gm, bakery.page_of("Bill"))


def test_a_scheduled_week_is_not_called_no_plan(as_gm, bakery):
    bakery.do("schedule", character="Bill", weeks=[1, 2], plans=[PASTRY])
    bakery.do("schedule", character="Ted", weeks=[2], plans=[])
    cards = words(as_gm, bakery.url)
    assert "Bill This week: studying Pastry Arts (Pastry Chef)" in cards
    assert "Ted No plan this week" in cards
    for page in ("", "plan/", "print/"):
        assert "Weeks 1–2: studying Pastry Arts" in words(as_gm, bakery.page_of("Bill") + page)


@pytest.mark.parametrize("game", GAMES)
def test_a_projects_check_takes_real_dice_and_can_be_fixed(client, game):
    options, check, good, bad, hint = GAMES[game]
    group = Group(game.split()[0], **options)
    group.add("Bill", skills={"Craft": 5})
    start(group, check={"skill": "Craft", **check})
    client.force_login(group.gm)
    assert "Use real dice" in words(client, group.url)
    assert hint in words(client, f"{group.url}week/")
    (box,) = re.findall(r'name="([^"]*:faces)"', client.get(f"{group.url}week/").text)
    report = words(client, opened(client, f"{group.url}week/", "week")({box: good}).url)
    assert "Bill · A cake" in report
    assert "advances" not in report
    assert project(group).progress == 1
    run = group.campaign.actions.get(kind="pass_time")
    assert "Bill: A cake, project" in words(client, f"{group.url}history/{run.ref}/correct/")
    run.id = run.ref
    fix(client, group, run, {"dice:0:faces": bad})
    assert project(group).progress == 0


def test_the_dice_form_lists_scheduled_tasks_and_what_needs_no_dice(as_gm, bakery):
    bakery.do("schedule", character="Bill", weeks=[1], plans=[PASTRY])
    bakery.do("schedule", character="Ted", weeks=[1], plans=[])
    page = words(as_gm, f"{bakery.url}week/")
    assert "Bill · Pastry Chef Study: Pastry Arts" in page
    assert "With no dice Ted – Away." in page


def test_fixing_a_projects_name_and_fee_keeps_its_weeks_and_its_dice(as_gm, bakery):
    bakery.do("adjust", character="Bill", counter="Gold", amount=100)
    check = {"skill": "Climb", "target": 12}
    begun = bakery.do("start_project", character="Bill", name="A caek", needed=20, check=check, standing=False)
    bakery.do("schedule", character="Bill", weeks=list(range(1, 9)), plans=[{"project": "A caek"}])
    bakery.do("pass_time", weeks=8, dice=[{"week": 1, "character": "Bill", "skill": "A caek", "roll": "project"}])

    def dice():
        run = bakery.campaign.actions.get(kind="pass_time", fate="standing")
        return list(run.entries.filter(kind="project").order_by("pk").values_list("dice", flat=True))

    before = dice()
    fix(as_gm, bakery, begun, {"name": "A cake", "fee:counter": "Gold", "fee:amount": "5", "check:target": "11"})
    assert (dice(), len(before), gold(bakery), project(bakery).weekly_check["target"]) == (before, 8, 60, 11)


def test_a_schedule_is_fixed_in_its_weeks_and_its_tasks(as_gm, bakery):
    booked = bakery.do("schedule", character="Bill", weeks=[1, 2], plans=[PASTRY])
    fix(as_gm, bakery, booked, {"weeks": "2 3", "plans:0:source": "", "plans:0:teacher": "Pierre"})
    assert "Weeks 2–3: lessons with Pierre" in words(as_gm, bakery.page_of("Bill"))


def test_a_recap_tells_of_projects_and_fees(bakery):
    bakery.do("adjust", character="Bill", counter="Gold", amount=20)
    start(bakery, fee=GOLD)
    start(bakery, "A poison", "Pierre")
    bakery.do("pass_time", weeks=4)
    assert "A cake (a project): begun; 0 → **4** of 4; finished" in recap(bakery.view(), 1, 5)
    assert "poison" not in recap(bakery.view(), 1, 5)
    middle = recap(bakery.view(), 2, 3)
    assert "A cake (a project): 1 → **3** of 4\n- Gold 15 → **5** (−10), from fees" in middle


def test_a_fee_a_wait_and_one_of_several_schedules_can_each_be_fixed(as_gm, bakery):
    charged = bakery.do("edit_character", character="Pierre", fee=GOLD)
    take_turns(bakery)
    start(bakery, standing=False)
    waits = bakery.do("while_waiting", character="Bill", skill="Pastry Chef", plan={"project": "A cake"})
    away = [{"character": name, "weeks": [3], "plans": []} for name in ("Bill", "Ted")]
    both = bakery.do("schedule_many", schedules=away)
    fix(as_gm, bakery, both, {"schedules:1:weeks": "4"})
    fix(as_gm, bakery, waits, {"plan:project": "", "plan:skill": "Pastry Chef", "plan:teacher": "Pierre"})
    fix(as_gm, bakery, charged, {"fee:amount": "2"})
    assert "Week 4: away." in words(as_gm, bakery.page_of("Ted"))
    assert "This week: lessons with Pierre" in words(as_gm, bakery.page_of("Bill"))
    assert bakery.character("Pierre").fee == 2


def test_emptying_its_boxes_takes_an_award_and_a_fee_out_of_a_project(as_gm, bakery):
    begun = bakery.do("start_project", character="Bill", name="A cake", needed=2, fee=GOLD, award=GOLD)
    fix(as_gm, bakery, begun, dict.fromkeys(["fee:counter", "fee:amount", "award:counter", "award:amount"], ""))
    assert (project(bakery).fee, project(bakery).award) == (0, {})
