"""What a recap, a report, Progress and the history's filter say of counters and awards to the party."""

import re
from html import unescape

import pytest

from campaign.exports.recap import recap
from campaign.views.odds.climbs import TOLD_BY_THEIR_LINES, Climbs
from campaign.views.play.history import KINDS
from rules.catalogue import catalogue
from rules.systems import RULESETS
from tests.campaign.api.caller import Caller, refused
from tests.campaign.exports.test_recap import told_of
from tests.factories import Group
from tests.files.hands import browser_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def table():
    group = Group("marks", luck_spending=False)
    group.add("Ann", skills={"Law": 40}, attributes={"POW": 50}, counters={"Sanity": 60, "Luck": 50})
    return group


def adjust(group, counter, amount):
    return group.do("adjust", character="Ann", counter=counter, amount=amount)


def test_a_recap_gives_each_counters_net_change(table):
    for counter, amount in (("Sanity", -7), ("Sanity", 3), ("Luck", -5), ("Luck", 5), ("gold", -2)):
        adjust(table, counter, amount)
    table.do("edit_character", character="Ann", counters={"Glory": 9})
    assert told_of(table) == [
        "- Sanity 60 → **56** (−4)",
        "- Glory **9**: new on the sheet",
        "- gold 0 → **−2** (−2)",
    ]


def test_a_recap_says_nothing_of_a_hidden_counter_or_of_how_one_moved_while_it_was_hidden(table):
    adjust(table, "Luck", -5)
    for counter in ("Luck", "Sanity"):
        table.do("edit_counter", counter=counter, hidden=True)
    table.do("edit_character", character="Ann", counters={"Sanity": 31}, attributes={"POW": 51}, reason="A slip")
    table.do("edit_counter", counter="Sanity", hidden=False)
    assert told_of(table) == ["- POW 50 → **51**, from the GM’s edit"]
    adjust(table, "Sanity", -1)
    assert told_of(table)[1:] == ["- Sanity 31 → **30** (−1)"]


def test_awards_to_the_party_are_the_gms_whether_given_placed_or_left_to_the_scenarios_end(table):
    table.do("award_party", what="level", skill="Swim", amount=2)
    table.do("award_party", what="level")
    table.do("place", pending=next(iter(table.game.pending)), skills=["Climb"])
    table.do("check", character="Ann", skill="Law", dice=[5])
    adjust(table, "Sanity", -1)
    awards = [{"what": "level", "skill": name} for name in ("Law", "Ride")]
    awards += [{"counter": name, "amount": 4} for name in ("gold", "Sanity")]
    table.do("end_scenario", awards=awards, dice=[{"character": "Ann", "skill": "Law", "faces": [90, 3]}])
    assert told_of(table) == [
        "- Climb 20 → **21**, from the GM’s award",
        "- Law 40 → **44**, from the GM’s award and practice",
        "- Ride 5 → **6**, from the GM’s award",
        "- Swim 20 → **22**, from the GM’s award",
        "- Sanity 60 → **63** (+3), from play and the GM’s award",
        "- gold 0 → **4** (+4), from the GM’s award",
    ]


def test_a_converted_skill_is_no_gain():
    group = Group()
    group.add("Ann", skills={"Gold": 9, "Grit": 2})
    group.do("pass_time")
    group.do("convert_skill", skill="Gold", to="counter")
    group.do("convert_skill", skill="Grit", to="attribute")
    lines = recap(group.view(), 2, 2).splitlines()[3:]
    assert lines == ["- Gold: no longer a skill", "- Grit: no longer a skill", "- Gold **9**: new on the sheet"]


def test_fees_are_counted_for_the_weeks_asked_for_and_a_projects_award_is_its_own(table):
    table.do("edit_character", character="Ann", counters={"gold": 20})
    table.do("pass_time")
    terms = {"fee": {"counter": "gold", "amount": 2}, "award": {"what": "level", "skill": "Law"}}
    table.do("start_project", character="Ann", name="A brief", needed=4, **terms)
    table.do("pass_time", weeks=4)
    assert "- gold 18 → **14** (−4)" in recap(table.view(), 3, 4)
    assert "- Law 40 → **41**, from a project\n" in recap(table.view(), 2, 5)
    assert "- gold 20 → **12** (−8), from fees" in recap(table.view(), 2, 5)


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("award_party", {"what": "level"}),
        ("end_scenario", {"awards": [{"what": "level"}], "wait": ["Klar"]}),
        ("start_project", {"character": "Klar", "name": "A quest", "needed": 1, "award": {"what": "level"}}),
    ],
)
def test_progress_starts_from_the_level_before_any_kind_of_award(kind, fields):
    group = Group("chimera")
    group.add("Klar", level=2)
    group.do("pass_time")
    group.do(kind, **fields)
    group.do("pass_time")
    [climb] = Climbs(group.view(), [group.character("Klar").id], 1).in_own_level().values()
    assert (climb.start, climb.now) == (2, 3)


@pytest.mark.parametrize("ruleset", RULESETS.values(), ids=RULESETS)
def test_every_common_kind_of_action_is_under_one_heading_of_the_history(ruleset):
    grouped = [kind for _, kinds in KINDS.values() for kind in kinds.split()]
    assert sorted(grouped) == sorted(catalogue(ruleset).keys() - ruleset.own_kinds.keys())
    assert set(grouped) > TOLD_BY_THEIR_LINES


def test_the_history_narrows_to_a_counter_through_a_renaming_or_to_an_attribute(table):
    adjust(table, "Luck", -5)
    adjust(table, "Sanity", -1)
    table.do("edit_character", character="Ann", counters={"Luck": 70})
    table.do("edit_counter", counter="Luck", name="Fortune")
    for name in ("Fortune", "POW", "Law"):
        table.do("check", character="Ann", skill=name, dice=[5])
    player = table.seat("Ann")

    def titles(**query):
        page = unescape(browser_of(player).get(f"{table.url}history/", query).text)
        return re.findall(r'<p><a href="[^"]*"><b>(.*?)</b>', page)

    fortune = ["Ann: Fortune", "Edited Ann", "Ann: −5 Luck"]
    assert titles(skill="fortune") == titles(skill="Fortune", character="Ann", week=1) == fortune
    assert titles(skill="pow") == ["Ann: POW"]
    assert titles(kind="counters") == ["Ann: −1 Sanity", "Ann: −5 Luck"]
    script = Caller(player, table.id)
    assert [each["title"] for each in script.history(skill="Fortune")["items"]] == fortune

    table.do("edit_counter", counter="Fortune", hidden=True)
    assert titles(skill="Fortune") == []
    assert "no skill called" in refused(script.get(f"{script.campaign}/actions", skill="Fortune"))
