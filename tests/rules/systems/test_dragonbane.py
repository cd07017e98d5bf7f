"""The d20 preset: dragons and demons, boons and banes, conditions, and the end of a session."""

import pytest

from rules.checks.second_chances import offers_to
from rules.state.visibility import GM
from tests.rules.systems.test_cthulhu import marked, told
from tests.rules.tabletop import Tabletop, outcome, words

CONDITIONS = ["Exhausted", "Sickly", "Dazed", "Angry", "Scared", "Disheartened"]


def hero(score=12, **sheet):
    table = Tabletop("marks", preset="d20")
    table.add("Ola", skills={"Riding": score}, **{"attributes": {"AGL": 13, "STR": 10}} | sheet)
    return table


@pytest.mark.parametrize(
    ("score", "bands"),
    [
        (12, {1: "critical", 2: "regular", 12: "regular", 13: "failure", 19: "failure", 20: "fumble"}),
        (0, {1: "critical", 2: "failure"}),
        (25, {19: "regular", 20: "fumble"}),
    ],
)
def test_a_dragon_and_a_demon_hold_whatever_the_score_and_only_they_mark(score, bands):
    for die, result in bands.items():
        table = hero(score)
        assert (told(table.check("Ola", "Riding", die)), marked(table, "Riding")) == (result, die in (1, 20))


@pytest.mark.parametrize(
    ("extra", "dice", "result"),
    [
        (1, [12, 13], "regular"),
        (-1, [12, 13], "failure"),
        (1, [20, 1], "critical"),
        (-2, [1, 1, 20], "fumble"),
        (1, [20, 15], "failure"),
        (-1, [1, 5], "regular"),
    ],
)
def test_only_the_kept_die_counts(extra, dice, result):
    table = hero()
    assert told(table.check("Ola", "Riding", *dice, extra_dice=extra)) == result
    assert marked(table, "Riding") == (result in ("critical", "fumble"))


@pytest.mark.parametrize(
    ("agility", "base"), [(1, 3), (5, 3), (6, 4), (8, 4), (9, 5), (12, 5), (13, 6), (15, 6), (16, 7), (18, 7)]
)
def test_an_untrained_skill_follows_its_attribute(agility, base):
    table = hero(attributes={"AGL": agility})
    assert f"needing {base} or under" in words(table.check("Ola", "Sneaking", 9))
    assert f"needing {base} or under" in words(table.check("Ola", "Juggling", 9, attribute="AGL"))


@pytest.mark.parametrize(
    ("ours", "theirs", "result"),
    [(3, 13, "success"), (9, 9, "success"), (9, 8, "failure"), (12, 15, "success"), (13, 15, "failure")],
)
def test_when_both_succeed_the_lower_die_wins_and_the_active_side_takes_a_tie(ours, theirs, result):
    assert outcome(hero().check("Ola", "Riding", ours, opponent={"score": 14, "die": theirs})) == result


def test_a_push_costs_a_condition_which_is_a_bane_until_it_is_cleared():
    table = hero()
    ola, failed = table.player("Ola"), table.check("Ola", "Riding", 15)
    assert "condition" in table.refuses("Choose the condition", "push", action=failed.id).errors
    table.refuses("A condition is", "push", action=failed.id, condition="Peckish")
    # The bane starts after the push.
    assert outcome(table.do("push", action=failed.id, dice=[4], condition="dazed", by=ola, ask=True)) == "success"
    assert "a bane, being Dazed" in words(table.check("Ola", "Riding", 2, 14))
    assert [len(table.check("Ola", name).entries[0].dice) for name in ("AGL", "Sneaking", "STR", "Swords")] == [
        2,
        2,
        1,
        1,
    ]
    assert "a boon cancels Dazed" in words(table.check("Ola", "Riding", 2, extra_dice=1, ask=True))
    table.refuses("Dazed already", "push", action=table.check("Ola", "STR", 15).id, condition="Dazed")
    table.do("set_condition", character="Ola", condition="Dazed", present=False, by=ola)
    assert len(table.check("Ola", "Riding").entries[0].dice) == 1


def test_a_demon_cannot_be_pushed_and_nor_can_somebody_with_every_condition():
    table = hero()
    table.refuses("demon", "push", action=table.check("Ola", "Riding", 20).id, condition="Angry")
    table = hero(conditions=CONDITIONS)
    table.refuses("every condition", "push", action=table.check("Ola", "Riding", 15, 15).id, condition="Angry")
    assert offers_to(table.game, GM) == []


def test_a_pushed_opposed_roll_meets_the_same_die_and_tells_nothing_of_a_hidden_opponent():
    table = hero()
    table.add("Lurker", npc=True, skills={"Riding": 14})
    failed = table.check("Ola", "Riding", 9, opponent={"character": "Lurker", "die": 7})
    pushed = table.do("push", action=failed.id, dice=[8], condition="Angry", by=table.player("Ola"))
    assert pushed.entries[0].working == "Pushed: 8, needing 12 or under, against an opponent who did better"
    assert outcome(table.correct(pushed, {"dice": [7]}).replayed[0]) == "success"


def test_a_session_ends_with_marks_to_place_and_then_their_rolls():
    table = hero(17)
    ola = table.player("Ola")
    table.check("Ola", "Riding", 1)
    table.refuses("1 to 6", "end_scenario", awards=[{"what": "marked", "amount": 7}])
    table.do("end_scenario", awards=[{"what": "marked", "amount": 2}])
    table.refuses("only once", "place", pending=table.question().id, skills=["Riding", "Swords"], by=ola)
    table.do("place", pending=table.question().id, skills=["Sneaking", "Swords"], by=ola)
    faces = {"Riding": [18], "Sneaking": [6], "Swords": [6]}
    dice = [{"character": "Ola", "skill": skill, "faces": each} for skill, each in faces.items()]
    rolled = table.do("roll_owed", pending=table.question().id, dice=dice, by=ola)
    assert {skill: table.pool("Ola", skill).level for skill in faces} == {"Riding": 18, "Sneaking": 6, "Swords": 6}
    assert words(rolled).count("heroic ability") == 1
    assert table.game.pending == {}
