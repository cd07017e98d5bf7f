import pytest

from rules.basics.refusals import NeedsDie
from tests.rules.tabletop import Tabletop, outcome, words


def odie(score=4, **options):
    table = Tabletop("kore", **options)
    skills = {"Occult Lore": score, "Architecture": 2, "Investigate": 4}
    table.add("Odie", skills=skills, attributes={"IKE": 2})
    table.add("Woz", skills={"Gamble": 7, "Drive": 5})
    return table


def test_odie_has_a_flash_and_then_tests_four_marks():
    table = odie()
    table.check("Odie", "Occult Lore", 1, 6)
    assert table.pool("Odie", "Occult Lore").level == 5
    for skill, dice in (("Club", (1, 1)), ("Architecture", [2]), ("Investigate", [4]), ("Investigate", [9])):
        table.check("Odie", skill, *dice)
    rolls = {"Club": [3], "Occult Lore": [7], "Architecture": [1], "Investigate": [4]}
    assert all(table.pool("Odie", skill)["marked"] for skill in rolls)
    table.close("Odie", rolls)
    assert [table.pool("Odie", skill).level for skill in rolls] == [2, 6, 2, 4]
    assert not any(table.pool("Odie", skill)["marked"] for skill in rolls)


@pytest.mark.parametrize(
    ("die", "modifier", "result"), [(4, 0, "success"), (5, 0, "failure"), (6, 2, "success"), (1, -9, "success")]
)
def test_a_d10_at_or_under_the_score_succeeds_and_marks(die, modifier, result):
    table = odie()
    assert outcome(table.check("Odie", "Investigate", die, modifier=modifier)) == result
    assert table.pool("Odie", "Investigate")["marked"] == (result == "success")


@pytest.mark.parametrize(
    ("dice", "theirs", "result", "score"),
    [([10, 5], 6, "success", 5), ([10, 5], 9, "tie", 4), ([10, 5], 10, "failure", 4), ([9, 10], 1, "success", 4)],
)
def test_an_opposed_win_flashes_on_a_natural_10(dice, theirs, result, score):
    table = odie()
    assert outcome(table.check("Odie", "Investigate", *dice, opponent={"score": 5, "die": theirs})) == result
    assert table.pool("Odie", "Investigate").level == score


def test_the_opponent_can_have_the_flash():
    table = odie()
    table.check("Odie", "Drive", 3, opponent={"character": "Woz", "dice": [10, 6]})
    assert (table.pool("Woz", "Drive").level, table.pool("Odie", "Drive").level) == (6, 0)


@pytest.mark.parametrize(
    ("flash", "score", "dice", "after"),
    [
        ("standard", 4, [1, 4], 4),
        ("standard", 10, [1, 10], 10),
        ("twice", 9, [1, 1], 10),
        ("twice", 4, [1, 10], 4),
        ("twice", 10, [1, 1], 10),
        ("twice_then_beat", 4, [1, 1, 5], 5),
        ("twice_then_beat", 4, [1, 1, 4], 4),
        ("twice_then_beat", 4, [1, 2, 10], 4),
        ("off", 4, [1], 4),
    ],
)
def test_each_variant_of_the_flash(flash, score, dice, after):
    table = odie(score, flash=flash)
    table.check("Odie", "Occult Lore", *dice)
    assert (table.pool("Odie", "Occult Lore").level, table.pool("Odie", "Occult Lore")["marked"]) == (after, 1)


def test_a_flash_with_real_dice_asks_for_its_die():
    assert isinstance(odie().refuses("Flash", "check", character="Odie", skill="Club", dice=[1], ask=True), NeedsDie)


def test_a_gated_mark_goes_on_only_after_a_1():
    table = Tabletop("kore", trial="gated")
    rolls = {"One": [1, 7], "Two": [6, 10], "Three": [3, 10]}
    table.add("Odie", skills=dict.fromkeys(rolls, 3), marked=dict.fromkeys(rolls, True))
    table.close("Odie", rolls)
    assert [table.pool("Odie", skill).level for skill in rolls] == [4, 3, 3]


def test_with_trial_and_error_off_a_success_still_lists_the_skill():
    table = odie(trial="off")
    table.check("Odie", "Club", 1, 1)
    assert (table.pool("Odie", "Club").level, table.pool("Odie", "Club")["marked"]) == (1, 0)


def test_under_the_ike_cap_the_player_chooses_and_the_next_scenario_is_kept_apart():
    table, skills = odie(ike_cap=True), ["Occult Lore", "Architecture", "Investigate"]
    for skill in skills:
        table.check("Odie", skill, 2)
    table.do("end_scenario")
    table.check("Odie", "Architecture", 2)
    owed = {"pending": table.question().id, "by": table.player("Odie")}
    table.refuses("Choose 2 of the 3", "roll_owed", **owed)
    dice = [{"character": "Odie", "skill": skill, "faces": [10]} for skill in skills[:2]]
    assert "IKE allows 2 marks The mark clears untested" in words(table.do("roll_owed", dice=dice, **owed))
    assert [table.pool("Odie", skill).level for skill in skills] == [5, 3, 4]
    assert table.pool("Odie", "Architecture")["marked"]


@pytest.mark.parametrize(
    ("options", "weeks"), [({}, 12), ({"first_month_lists": False}, 8), ({"weeks_per_month": 2}, 6)]
)
def test_woz_takes_odie_from_unlisted_to_3_and_no_further(options, weeks):
    table = odie(**options)
    table.plan("Odie", "Gamble", teacher="Woz")
    table.do("pass_time", weeks=52)
    assert (table.pool("Odie", "Gamble").level, table.game.week, table.game.plans) == (3, 1 + weeks, {})
    table.refuses("up to 3", "plan", character="Odie", skill="Gamble", teacher="Woz")
    table.refuses("above 5", "plan", character="Odie", skill="Drive", teacher="Woz")


def test_nobody_teaches_and_learns_in_one_month_and_banked_weeks_survive():
    table = odie(6)
    table.plan("Odie", "Gamble", teacher="Woz")
    table.refuses("teaches and learns", "plan", character="Woz", skill="Occult Lore", teacher="Odie")
    assert "out of action" in words(table.check("Woz", "Drive", 9))
    table.week()
    table.do("end_plan", character="Odie", skill="Gamble")
    table.plan("Woz", "Occult Lore", teacher="Odie")
    assert words(table.do("pass_time", weeks=4)).count("Woz taught earlier this month") == 3
    assert (table.pool("Woz", "Occult Lore")["weeks"], table.pool("Odie", "Gamble")["weeks"]) == (1, 1)


def test_a_teacher_has_one_student_and_there_are_no_sources():
    table = odie()
    table.add("Pip")
    table.plan("Odie", "Gamble", teacher="Woz")
    table.refuses("held by Odie", "plan", character="Pip", skill="Gamble", teacher="Woz")
    table.refuses("no study sources", "add_source", name="Book", skill="Gamble")
