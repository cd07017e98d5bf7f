"""At the table a typed die is never dropped, and the app never rolls one that the table meant to roll."""

import pytest

from rules.basics.refusals import NeedsDie
from tests.rules.tabletop import Tabletop, words


def table_for(ruleset, **options):
    table = Tabletop(ruleset, **options)
    table.add("Ann", skills={"Sword": 4, "Law": 3, "Lore": 2}, attributes={"IKE": 2})
    table.add("Guard", npc=True, skills={"Sword": 2})
    return table


def asked(table, hidden_target=False, **check):
    table.do("request_roll", checks=[{"character": "Ann", "skill": "Sword"} | check], hidden_target=hidden_target)
    return {"pending": table.question().id, "by": table.player("Ann"), "ask": True}


@pytest.mark.parametrize(
    ("ruleset", "request_", "answer", "whole"),
    [
        ("pools", {"target": 15, "hidden_target": True}, {"dice": [4]}, [4, 9]),
        ("pools", {"opponent": {"character": "Guard"}}, {"dice": [4]}, [4, 9]),
        ("chimera", {"target": 15, "hidden_target": True}, {"dice": [4], "clutch": 1}, [4, 9]),
        ("kore", {"opponent": {"character": "Guard"}}, {"dice": [0]}, [0, 9]),
        ("kore", {"modifier": -2, "hidden_target": True}, {"dice": [1]}, [1, 9]),
    ],
)
def test_a_player_who_types_one_die_is_asked_for_the_next(ruleset, request_, answer, whole):
    table = table_for(ruleset)
    answering = asked(table, **request_) | answer
    assert isinstance(table.refuses("Roll another d", "answer", **answering), NeedsDie)
    played = table.do("answer", **answering | {"dice": whole})
    if held := [each for each in table.game.pending.values() if each.kind == "held"]:
        played.entries += table.do("reveal", action=held[0].hidden["action"]).entries
    assert 9 in [face for entry in played.entries if entry.who == "Ann" for _, face in entry.dice]


def test_the_flash_die_is_asked_for_whether_or_not_the_hidden_roll_succeeds():
    for score in (1, 10):
        table = table_for("kore")
        answering = asked(table, hidden_target=True, opponent={"score": score, "modifier": score * 2})
        table.refuses("That may be a Flash of Brilliance", "answer", dice=[10], **answering)
        table.do("answer", dice=[10, 6], **answering)


def test_a_secret_check_with_real_dice_is_asked_for_its_flash_at_once():
    table = table_for("kore", flash="twice_then_beat")
    check = {"character": "Ann", "skill": "Sword", "secret": True, "ask": True}
    table.refuses("Roll another d10", "check", dice=[1], **check)
    table.refuses("Roll another d10", "check", dice=[1, 1], **check)
    table.refuses("7 would be left over", "check", dice=[1, 2, 7], **check)
    table.refuses("7 would be left over", "check", dice=[3, 7], **check)
    secret = table.do("check", dice=[1, 1, 7], **check)
    assert "1, needing another 1; then 7, needing more than 4" in words(table.do("reveal", action=secret.id))


@pytest.mark.parametrize(
    ("ruleset", "check"),
    [
        ("marks", {"dice": [74, 24]}),
        ("marks", {"dice": [74], "opponent": {"score": 40, "dice": [7, 5]}}),
        ("pools", {"dice": [1, 6, 9], "target": 12}),
        ("kore", {"dice": [1, 6, 9]}),
        ("chimera", {"dice": [4, 17], "target": 12}),
    ],
)
def test_a_program_may_not_send_dice_that_a_check_could_never_need(ruleset, check):
    table_for(ruleset).refuses("would be left over", "check", character="Ann", skill="Sword", **check)


def test_a_program_may_send_a_die_that_the_check_only_might_need():
    assert table_for("kore").check("Ann", "Sword", 3, 9).entries[0].dice == ((10, 3),)


@pytest.mark.parametrize(
    ("ruleset", "check", "retyped", "why"),
    [
        ("marks", {"dice": [57]}, [7, 5], "5 would be left over. Type a d100 as one number"),
        ("pools", {"dice": [1, 6], "target": 12}, [1, 6, 9], "9 would be left over"),
        ("pools", {"dice": [1, 6], "target": 12}, [4], "Roll another d10"),
        ("kore", {"dice": [3]}, [1], "Roll another d10"),
        ("kore", {"dice": [3]}, [4, 4], "4 would be left over"),
    ],
)
def test_a_correction_reads_retyped_dice_as_a_check_does(ruleset, check, retyped, why):
    table = table_for(ruleset)
    played = table.do("check", character="Ann", skill="Sword", **check)
    with pytest.raises(Exception, match=why):
        table.correct(played, {"dice": retyped}, real_dice=True)


def test_a_correction_lets_a_die_go_that_the_retyped_one_no_longer_calls_for():
    table = table_for("kore")
    played = table.check("Ann", "Sword", 1, 9)
    (again,) = table.correct(played, {"dice": [3, 9]}, real_dice=True).replayed
    assert ([entry.kind for entry in again.entries], table.pool("Ann", "Sword").level) == (["check"], 4)


def with_three_marks(**options):
    table = table_for("kore", ike_cap=True, **options)
    for skill in ("Sword", "Law", "Lore"):
        table.do("award", character="Ann", skill=skill, what="marked", reason="Practice")
    return table


def lines(**by_skill):
    return [{"character": "Ann", "skill": skill} | line for skill, line in by_skill.items()]


@pytest.mark.parametrize(
    "dice",
    [
        lines(Sword={"faces": [9]}),
        lines(Sword={"chosen": True}),
        lines(Sword={"faces": [9]}, Law={"faces": [9]}, Lore={"faces": [9]}),
    ],
)
def test_half_a_choice_of_marks_is_refused_with_its_dice(dice):
    with_three_marks().refuses("Ann: IKE allows 2 marks to be tested. Choose 2 of the 3", "end_scenario", dice=dice)


def test_one_mark_can_be_chosen_by_its_tick_and_another_by_its_die():
    table = with_three_marks()
    table.do("end_scenario", dice=lines(Sword={"faces": [9]}, Law={"chosen": True}), ask=True)
    assert (table.pool("Ann", "Sword").level, table.game.pending) == (5, {})


def test_dice_for_something_that_is_not_rolled_are_refused():
    table = with_three_marks()
    dice = lines(Sword={"chosen": True}, Law={"chosen": True}, Lore={"faces": [9]})
    assert list(table.refuses("would be lost", "end_scenario", dice=dice, ask=True).errors) == ["dice:2:faces"]
    waiting = lines(Sword={"faces": [9]}, Law={"faces": [9]})
    table.refuses("would be lost", "end_scenario", dice=waiting, wait=["Ann"], ask=True)
    given = {"outcome": "success", "opponent": {"score": 3, "dice": [4]}}
    table.refuses("would be lost", "check", character="Ann", skill="Sword", ask=True, **given)


def test_a_mark_that_cannot_be_tested_uses_none_of_the_ike():
    table = with_three_marks()
    table.do("edit_skill", skill="Lore", retired=True)
    table.do("end_scenario", dice=lines(Sword={"faces": [9]}, Law={"faces": [9]}), ask=True)
    assert [table.pool("Ann", skill).level for skill in ("Sword", "Law", "Lore")] == [5, 4, 2]
