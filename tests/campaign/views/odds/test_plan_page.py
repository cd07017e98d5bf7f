"""Choosing a plan: the odds on each choice, and what is said before the click."""

import pytest

from campaign.views.odds.plan import SKILLS_SHOWN
from tests.factories import Group


@pytest.fixture
def page(fetch):
    return lambda group, name, **query: fetch(group, "plan", group.character(name).id, **query)


def test_each_choice_shows_its_chance_and_how_far_it_goes(group, page):
    words = page(group, "Ann")
    assert "Ferryman 55% a week up to 4" in words
    assert "Tide Tables 10% a week levels 4–7" in words
    assert "Each figure is the chance of XP" in words


def test_a_full_teacher_names_who_holds_the_place(group, page):
    group.do("plan", character="Bo", skill="Rowing", teacher="Ferryman")
    before = group.state()
    assert "Full: Bo" in page(group, "Ann", user=group.seat("Ann"))
    assert "Ferryman 55% a week up to 4 Ann" in page(group, "Bo")
    assert group.state() == before


@pytest.mark.parametrize("holder", ["Spy", "Bo"])
def test_a_place_held_in_secret_leaves_no_trace_on_a_players_page(group, page, holder):
    group.do("set_options", options={"party_sheets": False})
    group.add("Spy", npc=True)
    ann = group.seat("Ann")
    before = page(group, "Ann", user=ann)
    group.do("plan", character=holder, skill="Rowing", teacher="Ferryman")
    assert page(group, "Ann", user=ann) == before
    assert f"Full: {holder}" in page(group, "Ann")


@pytest.fixture
def dojo(db):
    group = Group("kore")
    group.add("Ann", skills={"Club": 4})
    group.add("Woz", skills={"Gamble": 8})
    group.add_teacher("Sensei", skills={"Club": 8})
    group.add_teacher("Cook", skills={"Stew": 6})
    return group


def test_a_teacher_who_cannot_help_is_listed_with_the_reason(dojo, page):
    words = page(dojo, "Ann")
    assert "Club 4 Sensei can teach up to 4 and no further." in words
    assert "Woz rises after 4 weeks up to 4" in words


def test_a_reason_that_rules_out_every_choice_is_given_once(dojo, page):
    dojo.do("plan", character="Ann", skill="Gamble", teacher="Woz")
    assert page(dojo, "Woz").count("Woz is teaching Ann, and nobody teaches and learns at once.") == 1
    assert page(dojo, "Ann").count("Ann has time for 1 plan: Gamble. End one first.") == 1


def test_skills_beyond_the_first_few_are_one_click_away(group, page):
    group.add("Sage", npc=True, skills={f"Art {number:02}": 5 for number in range(SKILLS_SHOWN + 2)})
    words = page(group, "Ann")
    assert "Other skills on offer Art 10" in words
    assert "Ferryman 55%" not in words
    assert "Ferryman 55%" in page(group, "Ann", skill=group.rowing)


def test_the_whole_plan_form_says_what_would_come_of_it_and_changes_nothing(group, fetch):
    group.add_source("Cipher", "Rowing", min_level=9, obscurity=30)
    group.do("plan", character="Bo", skill="Rowing", teacher="Ferryman")
    before, plan = group.state(), {"character": "Ann", "skill": "Rowing"}
    assert "0% chance" in fetch(group, "plan_odds", **plan, source="Cipher")
    assert "held by Bo. 55% chance of XP this week." in fetch(group, "plan_odds", **plan, teacher="Ferryman")
    assert fetch(group, "plan_odds", **plan, source="Cipher", until=1) == "Ann is already at level 2."
    assert fetch(group, "plan_odds", **plan, teacher="Ferr") == ""
    assert fetch(group, "plan_odds", user=group.seat("Ann"), **plan, source="Cipher") == ""
    assert group.state() == before


def test_a_teacher_with_a_closed_sheet_is_offered_at_the_true_chance(group, page):
    group.do("add_skill", name="Sailing", attribute="Agility")
    group.add("Cy", attributes={"Agility": 1, "Wit": 3, "Sense": 2}, skills={"Sailing": 6, "Teaching": 2})
    group.do("set_options", options={"party_sheets": False})
    group.do("plan", character="Ann", skill="Sailing", teacher="Cy")
    for words in (page(group, "Ann"), page(group, "Ann", user=group.seat("Ann"))):
        assert "Cy teaches: 2d10 + 2 Teaching + 1 Agility" in words
        assert "Sense" not in words
    assert "Cy teaches: 2d10 + 2 Teaching + 3 Wit" in page(group, "Ann")
    assert "3 Wit" not in words
