"""The rules where the GM's awards, edits and options meet them."""

import pytest

from rules.basics.refusals import NeedsInput, Stale
from rules.downtime.upcoming_rolls import coming_week
from rules.state.options import TIME_OPTIONS
from rules.systems import RULESETS
from tests.rules.tabletop import Tabletop, words


def award(table, who, what, amount=1, **fields):
    return table.do("award", character=who, what=what, amount=amount, reason="Well played", **fields)


def school(**options):
    """Dice of 12 tie Ann's lesson."""
    table = Tabletop(**options)
    table.add("Ann", skills={"Law": 2})
    table.add("Judge", npc=True, skills={"Law": 3, "Teaching": 6})
    table.plan("Ann", "Law", teacher="Judge")
    return table


def test_a_scenario_is_ended_once():
    table = Tabletop("chimera")
    table.add("Klar")
    table.do("end_scenario", from_scenario=1)
    assert isinstance(table.refuses("already ended", "end_scenario", from_scenario=1), Stale)
    assert table.game.calendar.scenario == 2


def test_an_awarded_level_renews_clutch():
    table = Tabletop("chimera")
    table.add("Klar", level=2, clutch=0)
    award(table, "Klar", "level")
    assert (table.character("Klar")["level"], table.character("Klar")["clutch"]) == (3, 3)


def test_a_chimera_character_has_a_level():
    table = Tabletop("chimera")
    table.refuses("1 or more", "add_character", name="Klar", level=0)
    table.add("Klar")
    table.refuses("1 or more", "edit_character", character="Klar", level=0, reason="Drained")
    table.refuses("1 or more", "award", character="Klar", what="level", amount=-1, reason="Drained")


def test_nothing_is_bought_at_another_price_than_the_one_shown():
    table = Tabletop("chimera")
    table.add("Klar", points=3, skills={"Sneak": 2})
    table.refuses("costs Klar 1 IP, not 2", "spend", character="Klar", on="skill", name="Sneak", price=2)


@pytest.mark.parametrize(("face", "score"), [(1, 0), (2, 2)])
def test_a_mark_in_an_unlisted_kore_skill_rolls_against_1(face, score):
    table = Tabletop("kore")
    table.add("Odie")
    award(table, "Odie", "marked", skill="Club")
    assert "needing more than 1" in words(table.close("Odie", {"Club": [face]}))
    assert table.pool("Odie", "Club").level == score


def test_a_mark_is_not_awarded_twice():
    table = Tabletop("kore")
    table.add("Odie", skills={"Club": 3})
    fields = {"character": "Odie", "skill": "Club", "what": "marked", "reason": "Practice"}
    table.refuses("Odie’s Club is not marked", "award", amount=-1, **fields)
    table.do("award", **fields)
    table.refuses("Odie’s Club is already marked", "award", **fields)


@pytest.mark.parametrize(("score", "offered"), [(4, True), (10, False)])
def test_the_point_for_good_play_is_offered_only_while_it_can_be_given(score, offered):
    table = Tabletop("kore")
    table.add("Odie", skills={"Club": score})
    flash = table.check("Odie", "Club", 1, 2).entries[1]
    assert table.game.rules.good_play_is_open(table.game, flash) == offered
    if offered:
        award(table, "Odie", "level", skill="Club")
        assert not table.game.rules.good_play_is_open(table.game, flash)


def test_teachers_keep_their_bonus_when_teaching_is_renamed():
    table = school()
    table.do("edit_skill", skill="Teaching", name="Pedagogy")
    assert "5 + 5 + 6 Pedagogy = 16" in words(table.week("Ann", "Law", lesson=[5, 5]))


def test_teachers_roll_without_teaching_while_it_is_retired():
    table = school()
    assert "Teachers now roll without it" in words(table.do("edit_skill", skill="Teaching", retired=True))
    assert "5 + 5 = 10" in words(table.week("Ann", "Law", lesson=[5, 5]))


def test_a_plan_can_be_changed_after_the_limits_are_lowered():
    table = school()
    table.add("Bo")
    table.plan("Bo", "Law", teacher="Judge")
    table.plan("Ann", "Teaching", teacher="Judge")
    table.do("set_options", options={"plans_per_character": 1, "teacher_places": 1})
    table.plan("Ann", "Law", teacher="Judge", until=3)
    table.do("add_source", name="Primer", skill="Latin", min_level=1, obscurity=10)
    table.refuses("has time for 1 plan", "plan", character="Ann", skill="Latin", source="Primer")


def test_research_that_loses_a_point_is_no_success():
    table = Tabletop("marks", preset="d100_int")
    table.add("Ida", skills={"Latin": 40})
    table.do("add_source", name="Primer", skill="Latin")
    table.plan("Ida", "Latin", source="Primer")
    entry = table.week("Ida", "Latin", study=[90, 1]).entries[1]
    assert (entry.level_after, entry.outcome) == (39, "")


def test_a_change_to_the_d20_preset_warns_of_scores_and_sources():
    table = Tabletop("marks")
    table.add("Ida", skills={"Latin": 55, "Law": 20})
    table.do("add_source", name="Primer", skill="Latin")
    table.plan("Ida", "Latin", source="Primer")
    said = words(table.do("set_options", options={"preset": "d20"}))
    assert "run from 20 to 55, and from now on are rolled on a d20" in said
    assert "1 plan will lose theirs" in said


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("add_character", {"name": "Bo", "skills": {"Rowing": 2}}),
        ("edit_character", {"character": "Ann", "skills": {"rowing": 2}, "reason": "Forgot"}),
        ("add_source", {"name": "Oars", "skill": "Rowing", "min_level": 1, "obscurity": 10}),
    ],
)
def test_a_retired_skill_is_not_put_on_a_sheet_or_a_source(kind, fields):
    table = school()
    table.do("add_skill", name="Rowing")
    table.do("edit_skill", skill="Rowing", retired=True)
    table.refuses("Rowing is retired", kind, **fields)


def test_a_new_skill_takes_its_attribute_from_an_award_or_an_opponent():
    table = school()
    award(table, "Ann", "xp", skill="Climb", attribute="Agility")
    table.check("Ann", "Law", opponent={"character": "Judge", "skill": "Stare", "attribute": "Sense"})
    governing = {skill.name: skill.attribute for skill in table.game.skills.values()}
    assert (governing["Climb"], governing["Stare"]) == ("Agility", "Sense")


def test_a_source_with_no_top_level_covers_one():
    table = school()
    table.do("add_source", name="Primer", skill="Law", min_level=2, max_level=5, obscurity=10)
    assert "highest level 5 → 2" in words(table.do("edit_source", source="Primer", max_level=None))


@pytest.mark.parametrize(
    ("ties", "lowest", "footnote"),
    [
        ("succeed", 12, ""),
        ("fail", 13, ""),
        ("slow", 12, "12 ties. A tie earns the XP, but the skill sits out the next week."),
        ("ask", 13, "12 ties. A tie waits for the GM."),
    ],
)
def test_the_coming_week_says_what_a_tie_does(ties, lowest, footnote):
    (lesson,) = coming_week(school(ties=ties).game).rolls
    assert (lesson.succeeds_on[0], lesson.roll.footnote) == (lowest, footnote)


def test_the_coming_week_names_the_teacher_who_will_really_roll():
    table = school()
    table.add("Sage", npc=True, skills={"Law": 9})
    table.plan("Ann", "Law", teacher="Judge", then_teacher="Sage")
    award(table, "Ann", "level", skill="Law")
    assert [each.means for each in coming_week(table.game).rolls] == ["Sage"]


def test_the_table_is_asked_before_a_week_is_spent_on_a_plan_that_has_run_out():
    table = school()
    award(table, "Ann", "level", skill="Law")
    assert isinstance(table.refuses("Ann’s plan for Law has run out", "pass_time", ask=True), NeedsInput)
    table.do("pass_time", ask=True, anyway=True)
    assert (table.game.week, table.game.plans) == (2, {})


# These are about who sees what, or about places, which have pages of their own.
NOT_RULES_OF_PLAY = {
    "party_sheets",
    "player_dice",
    *TIME_OPTIONS,
    "plans_per_character",
    "teacher_places",
    "source_places",
}


def other_values(about, usual):
    if about.choices:
        return [choice for choice in about.choices if choice != usual]
    if isinstance(usual, bool):
        return [not usual]
    return ["Pedagogy"] if isinstance(usual, str) else [7]


@pytest.mark.parametrize("name", RULESETS)
def test_how_it_plays_follows_every_option(name):
    ruleset = RULESETS[name]
    for option, about in ruleset.Options.about().items():
        start = {"preset": about.presets[0]} if about.presets else {}
        usual = ruleset.Options(**start)
        for value in other_values(about, getattr(usual, option)) if option not in NOT_RULES_OF_PLAY else ():
            changed = ruleset.Options(**start | {option: value})
            assert ruleset.under(changed).how_it_plays() != ruleset.under(usual).how_it_plays(), (option, value)


def test_the_rules_in_words_are_those_in_force():
    assert "earns 1 XP on a tie or anything better" in str(Tabletop(xp_from="success").game.rules.how_it_plays())
    assert "must roll a 1 on a d10" in Tabletop("kore", trial="gated").game.rules.how_it_closes
