"""The d100 preset: its bands, extra dice, pushes, Luck and Sanity."""

import pytest

from rules.checks.second_chances import offers_to
from rules.state.records import Skill
from rules.state.visibility import GM
from tests.rules.tabletop import Tabletop, outcome, words


def investigator(score=50, luck=50, **options):
    table = Tabletop("marks", **options)
    counters = {"Luck": luck, "Sanity": 60}
    table.add("Ola", attributes={"POW": 60, "DEX": 55, "EDU": 70}, counters=counters, skills={"Ride": score})
    return table


def told(played):
    """The grade of a success, or else the outcome."""
    return played.entries[0].facts.get("grade") or outcome(played)


def marked(table, skill="Ride"):
    return bool(table.pool("Ola", skill)["marked"])


@pytest.mark.parametrize(
    ("score", "difficulty", "bands"),
    [
        (49, "regular", {1: "critical", 2: "extreme", 9: "extreme", 10: "hard", 24: "hard", 25: "regular"}),
        (49, "regular", {49: "regular", 50: "failure", 95: "failure", 96: "fumble", 100: "fumble"}),
        (50, "regular", {10: "extreme", 11: "hard", 25: "hard", 26: "regular", 99: "failure", 100: "fumble"}),
        (98, "hard", {49: "hard", 50: "failure", 95: "failure", 96: "fumble"}),
        (100, "hard", {50: "hard", 51: "failure", 99: "failure", 100: "fumble"}),
        (4, "extreme", {1: "critical", 2: "failure"}),
        (0, "regular", {1: "critical", 2: "failure", 96: "fumble"}),
        (120, "regular", {99: "regular", 100: "fumble"}),
    ],
)
def test_each_band_at_its_edges(score, difficulty, bands):
    table = investigator(score)
    assert {die: told(table.check("Ola", "Ride", die, difficulty=difficulty)) for die in bands} == bands


@pytest.mark.parametrize(
    ("extra", "dice", "kept"),
    [
        (1, [74, 20], 24),
        (1, [74, 24], 24),
        (1, [74, 0], 4),
        (1, [74, 4], 4),
        (1, [100, 40], 40),
        (1, [40, 0], 40),
        (-1, [40, 0], 100),
        (-1, [40, 100], 100),
        (-1, [14, 40], 44),
        (2, [74, 90, 10], 14),
        (-2, [74, 90, 10], 94),
    ],
)
def test_tens_dice_share_the_units_die_and_are_typed_either_way(extra, dice, kept):
    table = investigator()
    played = table.check("Ola", "Ride", *dice, extra_dice=extra, ask=True)
    assert played.entries[0].facts["kept"] == kept
    assert table.correct(played, {"modifier": 0}).replayed[0].entries == played.entries


def test_extra_dice_that_cannot_be_right_are_refused_beside_their_field():
    table, ride = investigator(), {"character": "Ola", "skill": "Ride"}
    assert "dice" in table.refuses("A tens die has no 35", "check", dice=[74, 35], extra_dice=1, **ride).errors
    assert "dice" in table.refuses("24 would be left over", "check", dice=[74, 24], **ride).errors
    assert "dice" in table.refuses("Roll another", "check", dice=[74], extra_dice=1, ask=True, **ride).errors
    assert "extra_dice" in table.refuses("at most 2", "check", extra_dice=3, **ride).errors


def test_the_apps_tens_dice_keep_the_units():
    table = investigator()
    for _ in range(30):
        entry = table.check("Ola", "Ride", extra_dice=2).entries[0]
        (_, first), *tens = entry.dice
        assert [face % 10 for _, face in tens] == [0, 0]
        assert entry.facts["kept"] % 10 == first % 10


@pytest.mark.parametrize(
    ("extra", "options", "marks"), [(1, {}, False), (-1, {}, True), (-1, {"penalty_die_marks": False}, False)]
)
def test_a_bonus_die_forfeits_the_mark_and_a_penalty_die_does_not(extra, options, marks):
    table = investigator(**options)
    assert outcome(table.check("Ola", "Ride", 14, 40, extra_dice=extra)) == "success"
    assert marked(table) == marks


@pytest.mark.parametrize(("name", "value"), [("POW", 60), ("pow", 60), ("Luck", 50), ("Sanity", 60)])
def test_characteristics_luck_and_sanity_roll_like_skills_and_make_none(name, value):
    table = investigator()
    before = dict(table.game.skills), dict(table.game.pools)
    assert [told(table.check("Ola", name, die)) for die in (value // 2, value, value + 1)] == [
        "hard",
        "regular",
        "failure",
    ]
    assert (table.game.skills, table.game.pools) == before


def test_a_number_that_the_character_lacks_is_refused_and_makes_no_skill():
    table = investigator()
    table.add("Bo")
    table.refuses("Bo has no STR", "check", character="Bo", skill="STR")
    table.refuses("Bo has no Luck", "check", character="Bo", skill="luck")
    table.refuses("Bo has no POW", "check", character="Ola", skill="POW", opponent={"character": "Bo"})
    table.refuses("is not rolled", "check", character="Ola", skill="Hit points")


@pytest.mark.parametrize(
    ("skill", "base"),
    [
        ("Spot Hidden", 25),
        ("first aid", 30),
        ("Science (Botany)", 1),
        ("Language (Latin)", 1),
        ("Dodge", 27),
        ("Language (Own)", 70),
        ("Art/Craft (Oils)", 5),
        ("Juggling", 0),
    ],
)
def test_a_standard_skill_joins_with_its_base(skill, base):
    table = investigator()
    assert f"needing {base} or under" in words(table.check("Ola", skill, 1))
    assert table.pool("Ola", skill).level == base


@pytest.mark.parametrize("skill", ["Credit Rating", "Cthulhu Mythos"])
def test_two_skills_are_never_marked(skill):
    table = investigator()
    table.check("Ola", skill, 1)
    assert not marked(table, skill)


def test_luck_and_pow_that_are_listed_among_the_skills_go_where_they_belong():
    table = Tabletop("marks")
    table.add("Ola", skills={"Luck": 45, "POW": 60, "Ride": 30}, marked={"Luck": True})
    assert (table.counters("Ola"), table.character("Ola").attributes) == ({"Luck": 45}, {"POW": 60})
    assert [skill.name for skill in table.game.skills.values()] == ["Ride"]


def test_a_failure_is_pushed_once_with_the_same_difficulty_and_dice():
    table = investigator()
    failed = table.check("Ola", "Ride", 30, 10, difficulty="hard", extra_dice=-1)
    table.refuses("Roll another", "push", action=failed.id, dice=[20], ask=True)
    pushed = table.do("push", action=failed.id, dice=[20, 30], by=table.player("Ola"))
    assert (outcome(pushed), pushed.entries[0].facts["pushed"]) == ("failure", True)
    table.refuses("no second chance", "push", action=failed.id)
    table.refuses("only once", "push", action=pushed.id)
    table.refuses("pushed roll", "spend_luck", action=pushed.id)
    assert offers_to(table.game, GM) == []


@pytest.mark.parametrize("marks", [True, False])
def test_a_pushed_success_marks_unless_the_table_says_not(marks):
    table = investigator(pushed_success_marks=marks)
    assert told(table.do("push", action=table.check("Ola", "Ride", 90).id, dice=[20])) == "hard"
    assert marked(table) == marks


@pytest.mark.parametrize(
    ("skill", "check", "no_push", "no_luck"),
    [
        ("Ride", {"dice": [100]}, "fumble", "fumble"),
        ("Sanity", {"dice": [61]}, "Sanity cannot", "roll of Sanity"),
        ("Luck", {"dice": [51]}, "Luck cannot", "roll of Luck"),
        ("Ride", {"dice": [50]}, "no second chance", "no second chance"),
        ("Ride", {"dice": [60], "opponent": {"score": 90, "die": 1}}, "opposed", "No amount of Luck"),
    ],
)
def test_what_has_no_second_chance_says_why(skill, check, no_push, no_luck):
    table = investigator()
    played = table.do("check", character="Ola", skill=skill, **check)
    assert "action" in table.refuses(no_push, "push", action=played.id).errors
    table.refuses(no_luck, "spend_luck", action=played.id)
    assert offers_to(table.game, GM) == []


def test_the_gm_judges_which_skills_cannot_be_pushed():
    table = investigator()
    table.do("edit_skill", skill="Ride", never_pushed=True)
    table.refuses("Ride cannot be pushed", "push", action=table.check("Ola", "Ride", 60).id)


@pytest.mark.parametrize(
    ("skill", "check", "cost", "grade"),
    [
        ("Ride", {"dice": [57]}, 7, "regular"),
        ("Ride", {"dice": [57], "difficulty": "hard"}, 32, "hard"),
        ("Ride", {"dice": [77, 50], "extra_dice": 1}, 7, "regular"),
        ("Ride", {"dice": [40], "opponent": {"score": 70, "die": 60}}, 15, "hard"),
        ("Ride", {"dice": [60], "opponent": {"score": 70, "die": 80}}, 10, "regular"),
        ("POW", {"dice": [61]}, 1, "regular"),
    ],
)
def test_luck_buys_what_the_check_needs_and_forfeits_the_mark(skill, check, cost, grade):
    table = investigator()
    failed = table.do("check", character="Ola", skill=skill, **check)
    assert [offer.cost for offer in offers_to(table.game, table.player("Ola"))] == [cost]
    assert told(table.do("spend_luck", action=failed.id, by=table.player("Ola"))) == grade
    assert (table.counters("Ola")["Luck"], marked(table)) == (50 - cost, False)
    table.refuses("no second chance", "spend_luck", action=failed.id)
    table.refuses("no second chance", "push", action=failed.id)


def test_luck_that_is_not_there_is_not_offered_or_spent():
    table = investigator(luck=7)
    failed = table.check("Ola", "Ride", 58)
    assert [offer.cost for offer in offers_to(table.game, GM)] == [0]
    table.refuses("takes 8 Luck, and Ola has 7", "spend_luck", action=failed.id)
    table.do("spend_luck", action=table.check("Ola", "Ride", 57).id)
    assert table.counters("Ola")["Luck"] == 0
    table.add("Bo", skills={"Ride": 50})
    table.refuses("Bo has no Luck", "spend_luck", action=table.check("Bo", "Ride", 51).id)


@pytest.mark.parametrize(
    ("score", "dice", "mythos", "sanity"),
    [
        (89, [90, 1, 3, 4], 0, 67),
        (88, [90, 1], 0, 60),
        (90, [91, 5], 0, 60),
        (85, [90, 9, 6, 6], 35, 64),
        (89, [90, 1, 3, 4], 50, 60),
    ],
)
def test_passing_90_restores_sanity_up_to_99_less_the_mythos(score, dice, mythos, sanity):
    table = investigator(score)
    table.do("edit_character", character="Ola", skills={"Cthulhu Mythos": mythos}, reason="Books")
    table.check("Ola", "Ride", 50)
    table.close("Ola", {"Ride": dice})
    assert table.counters("Ola")["Sanity"] == sanity


@pytest.mark.parametrize(("luck", "dice", "after"), [(50, [50], 50), (50, [51, 6], 56), (95, [96, 0], 99)])
def test_luck_recovers_as_a_scenario_ends(luck, dice, after):
    table = investigator(luck=luck)
    ended = table.close("Ola", {"Luck": dice})
    assert table.counters("Ola")["Luck"] == after
    assert table.game.named(Skill, "Luck") is None
    assert table.correct(ended, {}).differences == []


def test_luck_waits_with_the_marks_for_a_player_who_rolls_later():
    table = investigator()
    table.do("end_scenario", wait=["Ola"])
    dice = [{"character": "Ola", "skill": "Luck", "faces": [51, 3]}]
    table.do("roll_owed", pending=table.question().id, dice=dice, by=table.player("Ola"))
    assert table.counters("Ola")["Luck"] == 53


def test_a_player_is_not_asked_for_the_dice_of_a_hidden_sanity():
    table = investigator(89, luck_spending=False)
    table.check("Ola", "Ride", 50)
    table.do("end_scenario", wait=["Ola"])
    dice = [{"character": "Ola", "skill": "Ride", "faces": [90, 1]}]
    rolled = {"pending": table.question().id, "dice": dice, "by": table.player("Ola"), "ask": True}
    table.refuses("another d6", "roll_owed", **rolled)
    table.do("edit_counter", counter="Sanity", hidden=True)
    assert "Sanity" not in words(table.do("roll_owed", **rolled), secrets=False)
    assert table.counters("Ola")["Sanity"] >= 62


def test_somebody_without_those_counters_skips_their_rolls():
    table = Tabletop("marks")
    table.add("Bo", skills={"Law": 89}, marked={"Law": True})
    assert [len(throw.dice) for _, throw in table.close("Bo", {"Law": [90, 5]}).tape] == [1, 1]
    assert table.game.counters == {}


def test_luck_can_be_left_out_of_the_game():
    table = investigator(luck_spending=False)
    table.refuses("not spent", "spend_luck", action=table.check("Ola", "Ride", 51).id)
    assert table.do("end_scenario").tape == []
