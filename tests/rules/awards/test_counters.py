"""Counters, in every ruleset."""

import pytest

from rules.basics.refusals import Forbidden
from rules.state.records import Skill
from rules.state.visibility import seen_by
from rules.systems import RULESETS
from tests.rules.tabletop import Tabletop, outcome, words

every_ruleset = pytest.mark.parametrize("ruleset", RULESETS)


def purse(ruleset="pools", **counter):
    table = Tabletop(ruleset)
    table.do("add_counter", name="gold", **counter)
    table.add("Ann", counters={"Gold": 10})
    table.add("Bo", counters={"gold": 3})
    return table


def a_check(ruleset, skill):
    target = {"target": 12} if "target" in RULESETS[ruleset].Check.model_fields else {}
    return {"character": "Ann", "skill": skill} | target


@pytest.mark.parametrize(
    ("amount", "dice", "after"),
    [
        (5, [], 15),
        ("+5", [], 15),
        ("− 2", [], 8),
        ("-1d6", [4], 6),
        ("D6", [4], 14),
        ("2d6 + 3", [1, 2], 16),
        ("1−1d6", [4], 7),
        ("-(1d6+1)", [4], 5),
        ("1d10-1d4", [0, 3], 17),
        (40000, [], 40010),
    ],
)
def test_a_counter_moves_by_a_number_or_by_dice(amount, dice, after):
    table = purse()
    table.do("adjust", character="Ann", counter="gold", amount=amount, dice=dice, ask=True)
    assert table.counters("Ann") == {"gold": after}


@pytest.mark.parametrize(
    ("fields", "field", "why"),
    [
        ({"amount": "lots"}, "amount", "a number or dice"),
        ({"amount": "1 2"}, "amount", "a number or dice"),
        ({"amount": True}, "amount", "a number or dice"),
        ({"amount": 0}, "amount", "other than 0"),
        ({"amount": "−1D4 + 1"}, "amount", "To take away all of"),
        ({"amount": "0d6"}, "amount", "no such roll"),
        ({"amount": "21d6"}, "amount", "at most 20 dice"),
        ({"amount": "1d6", "dice": [7]}, "dice", "d6 has no 7"),
        ({"amount": "1d6", "dice": [1, 2]}, "dice", "left over"),
        ({"amount": "2d6", "dice": [1]}, "dice", "Roll another d6"),
        ({"amount": 3, "dice": [1]}, "dice", "has no dice"),
    ],
)
def test_an_amount_that_cannot_be_right_is_refused_beside_its_field(fields, field, why):
    refusal = purse().refuses(why, "adjust", character="Ann", counter="gold", ask=True, **fields)
    assert list(refusal.errors) == [field]


def test_it_stops_at_its_bounds_and_says_so():
    table = purse(low=0, high=12)
    assert "now 0, which is as low as it goes" in words(table.do("adjust", character="Bo", counter="gold", amount=-5))
    assert "now 12, which is as high" in words(table.do("adjust", character="Ann", counter="gold", amount=5))
    assert "counters:gold" in table.refuses("over 12", "edit_character", character="Ann", counters={"gold": 13}).errors
    table.do("edit_counter", counter="gold", high=5)
    table.do("adjust", character="Ann", counter="gold", amount=-1)
    assert table.counters("Ann") == {"gold": 11}
    table.refuses("cannot be below", "edit_counter", counter="gold", low=6)


def test_each_of_several_rolls_their_own_dice_and_a_correction_keeps_them():
    table = purse()
    played = table.do("adjust", characters=["Bo", "Ann"], counter="gold", amount="1d6", dice=[2, 5])
    assert [table.counters(name)["gold"] for name in ("Ann", "Bo")] == [15, 5]
    rolled = table.do("adjust", characters=["Bo", "Ann"], counter="gold", amount="3d6")
    table.correct(played, {"amount": "-1d6"})
    assert table.story[-1].tape == rolled.tape


def test_a_player_moves_only_their_own_and_only_what_their_sheet_shows():
    table = purse()
    ann = table.player("Ann")
    table.do("adjust", character="Ann", counter="gold", amount=-1, by=ann)
    assert isinstance(table.refuses("own", "adjust", character="Bo", counter="gold", amount=1, by=ann), Forbidden)
    table.refuses("has no “gems”", "adjust", character="Ann", counter="gems", amount=1, by=ann)
    table.do("edit_counter", counter="gold", hidden=True)
    table.refuses("has no “gold”", "adjust", character="Ann", counter="gold", amount=1, by=ann)


@every_ruleset
def test_nothing_done_with_a_hidden_counter_reaches_a_player(ruleset):
    table = purse(ruleset, hidden=True, rollable=True)

    def seen():
        return list(seen_by(table.game, table.player("Ann")).records())

    before = seen()
    assert "gold" not in str(before)
    played = [
        table.do("adjust", character="Ann", counter="gold", amount="1d6"),
        table.do("edit_character", character="Ann", counters={"gold": 4}),
        table.do("award_party", counter="gold", amount=2),
        table.do("check", **a_check(ruleset, "gold")),
    ]
    assert ([each.secret for each in played], seen(), table.game.pending) == ([True] * 4, before, {})
    assert table.correct(played[0], {"amount": 3}).summary.secret
    table.refuses("hidden from the players", "request_roll", checks=[a_check(ruleset, "gold")])


@every_ruleset
def test_a_rollable_counter_is_rolled_like_a_skill_and_teaches_nothing(ruleset):
    table = purse(ruleset)
    table.refuses("not rolled", "check", **a_check(ruleset, "gold"))
    table.do("edit_counter", counter="gold", rollable=True)
    table.do("request_roll", checks=[a_check(ruleset, "gold")])
    table.do("edit_counter", counter="gold", name="Wealth")
    assert outcome(table.do("answer", pending=table.question().id))
    table.do("reveal", action=table.do("check", secret=True, **a_check(ruleset, "wealth")).id)
    assert table.story[-1].entries[0].subject == "Wealth"
    assert (table.game.skills, table.game.pools, table.game.pending) == ({}, {}, {})


@pytest.mark.parametrize("ruleset", ["pools", "kore", "chimera"])
def test_where_attributes_are_not_rolled_one_is_refused_and_no_skill_is_made(ruleset):
    table = Tabletop(ruleset)
    table.add("Ann", attributes={"Nerve": 2})
    assert "skill" in table.refuses("is rolled by itself", "check", **a_check(ruleset, "nerve")).errors
    table.refuses("no bonus die", "check", extra_dice=1, **a_check(ruleset, "Law"))
    table.do("add_skill", name="Nerve")
    assert table.do("check", **a_check(ruleset, "Nerve")).entries[0].skill


def test_a_renamed_counter_keeps_its_history_and_its_part_in_the_rules():
    table = Tabletop("marks")
    added = table.add("Ann", counters={"Luck": 30}, skills={"Ride": 50})
    table.do("adjust", character="Ann", counter="Luck", amount=5)
    table.check("Ann", "Luck", 20)
    table.do("edit_counter", counter="Luck", name="Fortune")
    table.do("spend_luck", action=table.check("Ann", "Ride", 57).id)
    assert table.correct(added, {"counters": {"Fortune": 40}}).illegal == []
    assert (table.counters("Ann"), len(table.game.counters), len(table.game.skills)) == ({"Fortune": 38}, 1, 1)


@pytest.mark.parametrize(("skill", "to"), [("Luck", "counter"), ("POW", "attribute")])
def test_a_skill_that_should_have_been_something_else_is_turned_into_it(skill, to):
    table = Tabletop("marks")
    table.do("add_skill", name=skill)
    table.add("Ann", skills={skill: 45}, marked={skill: True})
    table.add("Bo", skills={skill: 1}, **{f"{to}s": {skill: 70}})
    assert table.check("Ann", skill, 40).entries[0].skill
    table.do("convert_skill", skill=skill, to=to)
    values = [table.counters(name) | table.character(name).attributes for name in ("Ann", "Bo")]
    assert (values, table.game.pools) == ([{skill: 45}, {skill: 70}], {})
    assert table.game.named(Skill, skill).retired
    (entry,) = table.check("Ann", skill, 45).entries
    assert (entry.skill, entry.outcome) == ("", "success")
