"""A forecast sees what play sees when students share a teacher."""

from collections import Counter
from dataclasses import replace

import pytest

from rules.basics.dice import Between
from rules.odds.chances import by
from rules.odds.outlook import outlook
from rules.odds.routes import fastest_route
from rules.systems import RULESETS
from tests.rules.odds.tables import Table, every_ending

PRESETS = [
    *((name, {}) for name, ruleset in RULESETS.items() if ruleset.has_teachers and name != "marks"),
    ("pools", {"ties": "slow"}),
    ("marks", {"study_weeks": 2, "gain_die": 3}),
    ("marks", {"preset": "d100_int", "gain_die": 2}),
    ("marks", {"preset": "d20"}),
]


class Crowded(type(RULESETS["pools"])):
    """A lesson gives two levels to a lone student, and one on a coin's toss to each of several."""

    classmates_matter = True

    def train(self, context, plan, week):
        game = context.game
        student, skill = game.characters[plan.character], game.skills[plan.skill]
        size = Counter(each.teacher for each in game.plans.values())[plan.teacher]
        gain = 2
        if size > 1:
            gain = context.dice.throw(context.label(student, skill, "lesson"), Between(2, 1, 1)).outcome == "success"
        pool = game.pool(student.id, skill.id)
        game.put(pool.but(level=pool.level + gain))


def played_every_way(table, weeks):
    """Ann's level after the whole campaign has passed its weeks, with every die falling every way."""
    return by(every_ending(table.game, weeks), lambda ended: ended.pools[table.pool.id].level)


def a_class(table, ann, bo, teacher, teaching=0, **bos_plan):
    table.ann(ann).teacher("Sage", teacher, teaching, students=2).teacher("Bo", bo, npc=False)
    table.do("plan", character="Bo", skill="Lore", teacher="Sage", **bos_plan)
    return table.plan(teacher="Sage")


@pytest.mark.parametrize(("ruleset", "options"), PRESETS, ids=str)
def test_in_every_ruleset_a_forecast_equals_play_with_a_shared_teacher(ruleset, options):
    table = Table(ruleset, **options)
    numbers = {10: (1, 2, 8, 5), 20: (8, 9, 17, 0), 100: (30, 35, 80, 60)}[table.game.rules.largest_die]
    a_class(table, *numbers, until=numbers[1] + 1)
    weeks = 9 if ruleset == "kore" else 4
    played = played_every_way(table, weeks)
    assert max(played) > numbers[0]
    assert table.forecast(weeks) == pytest.approx(played, abs=1e-9)


@pytest.fixture
def crowded(monkeypatch):
    monkeypatch.setitem(RULESETS, "crowded", Crowded())
    return Table("crowded")


def test_a_rule_that_counts_the_class_is_forecast_with_the_class(crowded):
    assert a_class(crowded, 0, 0, 20).forecast(2) == {0: 0.25, 1: 0.5, 2: 0.25}


def test_a_forecast_follows_a_classmate_until_they_leave(crowded):
    table = a_class(crowded, 0, 0, 20, until=2)
    played = played_every_way(table, 5)
    assert max(played) == 8
    assert table.forecast(5) == pytest.approx(played, abs=1e-9)
    assert outlook(table.game, table.planned, 5).attempt == (1, 0.5)


def test_an_npc_keeps_their_place_in_the_class(crowded):
    table = a_class(crowded, 0, 0, 20, until=1)
    table.game.put(replace(table.game.named(type(table.subject[1]), "Bo"), npc=True))
    assert table.forecast(4) == pytest.approx(played_every_way(table, 4), abs=1e-9)


def test_a_route_supposes_that_the_class_stays_as_it_is(crowded):
    table = a_class(crowded, 0, 0, 3, until=1)
    assert fastest_route(*table.subject, 3).journey.weeks == pytest.approx(6)
