"""Forecasts follow scheduled weeks, turns, fees and projects, and equal play."""

from contextlib import suppress
from random import Random

import pytest

from rules.basics.refusals import Refusal
from rules.odds.chances import by, chance_that, quantile
from rules.odds.costs import costs_of
from rules.odds.forecast import levels_after
from rules.odds.outlook import outlook_for
from rules.odds.project_odds import project_outlook, weekly_chance
from rules.odds.routes import follow_plan
from rules.state.records import Skill
from tests.rules.odds.tables import Table, every_ending
from tests.rules.tabletop import Tabletop

GOLD = {"counter": "Gold", "amount": 10}
# Each game's options, a student's and a teacher's level, and the fields of a project's check.
GAMES = {
    "pools": ({"ties": "fail"}, 0, 8, {"target": 11}),
    "kore": ({"weeks_per_month": 2}, 0, 9, {"target": 8}),
    "marks": ({"preset": "d20", "study_weeks": 2}, 8, 17, {}),
}


def a_tangle(ruleset, seed):
    """Two students who share two teachers and a purse each, after some random planning."""
    options, low, high, check = GAMES[ruleset]
    table, random = Tabletop(ruleset, **options), Random(seed)
    pick = random.choice
    for name in ("Ann", "Bo"):
        table.add(name, skills={"Law": low, "Art": low}, counters={"Gold": pick([15, 35, 500])})
    for name in ("Sage", "Monk"):
        skills = dict.fromkeys(["Law", "Art", "Teaching"], high)
        table.add(name, npc=True, students=1, skills=skills, fee=pick([GOLD, None]))

    def task():
        lessons = {"skill": pick(["Law", "Art"]), "teacher": pick(["Sage", "Monk"]), "until": pick([None, low + 1])}
        return pick([lessons, lessons, {"project": "Blade"}])

    def project():
        award = pick([{"what": "level", "skill": "Law"}, {"counter": "Gold", "amount": 20}])
        fields = {"name": "Blade", "needed": 2, "fee": pick([GOLD, None]), "award": award}
        return fields | {"check": pick([None, {"skill": "Art"} | check]), "standing": pick([True, False])}

    actions = [("plan", {"character": "Bo", "skill": "Law", "teacher": "Sage"})]
    actions.append(("start_project", {"character": "Ann"} | project()))
    shared = {"skill": "Law", "teacher": pick(["Sage", "Monk"]), "until": pick([None, low + 1])}
    actions.append(("plan", {"character": "Ann", "take_turns": "Bo"} | shared))
    actions.append(("while_waiting", {"character": "Ann", "skill": "Law", "plan": task()}))
    for who in random.choices(["Ann", "Ann", "Bo", "Sage"], k=3):
        plans = [] if who == "Sage" else pick([[task()], [task()], []])
        actions.append(("schedule", {"character": who, "weeks": random.sample(range(1, 6), 2), "plans": plans}))
    actions += [("pass_time", {})] * pick([0, 1])
    for kind, fields in actions:
        with suppress(Refusal):
            table.do(kind, **fields)
    return table


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("ruleset", GAMES)
def test_a_forecast_equals_play_under_any_schedule(ruleset, seed):
    table = a_tangle(ruleset, seed)
    game, ann, weeks = table.game, table.character("Ann"), 4 if ruleset == "pools" else 6
    endings = every_ending(game, weeks)
    for name in ("Law", "Art"):
        skill = game.named(Skill, name)
        played = by(endings, lambda ended, skill=skill: ended.pool(ann.id, skill.id).level)
        assert levels_after(game, ann, skill, weeks) == (pytest.approx(played, abs=1e-9), False)
        assert outlook_for(game, ann, skill, weeks).weeks[-1].level == quantile(played, 0.5)
    for project in game.projects.values():
        done = chance_that(endings, lambda ended, id=project.id: ended.projects[id].done)
        assert project_outlook(game, project, weeks)[-1].chance_done == pytest.approx(done)


@pytest.fixture
def sharing():
    """Ann and Bo take turns with a KORE teacher, and Bo goes first."""
    table = Table("kore").ann(1).teacher("Sage", 9, fee=GOLD).teacher("Bo", 1, npc=False, counters={"Gold": 999})
    table.do("adjust", character="Ann", counter="Gold", amount=999)
    table.do("plan", character="Bo", skill="Lore", teacher="Sage")
    return table.plan(teacher="Sage", take_turns="Bo")


def test_the_way_to_a_goal_counts_the_weeks_spent_waiting_and_away(sharing):
    assert follow_plan(*sharing.subject, 3).journey.weeks == pytest.approx(16)
    sharing.do("schedule", character="Sage", weeks=[1, 2, 3, 4], plans=[])
    assert follow_plan(*sharing.subject, 3).journey.weeks == pytest.approx(20)


def test_a_goal_beyond_the_purse_is_never_reached(sharing):
    sharing.do("adjust", character="Ann", counter="Gold", amount=-950)
    assert follow_plan(*sharing.subject, 2).journey.weeks == pytest.approx(8)
    assert follow_plan(*sharing.subject, 3).journey is None


def test_the_cost_is_for_the_weeks_that_are_used_and_says_when_the_purse_runs_out(sharing):
    game, ann, _ = sharing.subject
    assert [cost[1:] for cost in costs_of(game, ann.id, 52)] == [(120, 879, None)]
    sharing.do("adjust", character="Ann", counter="Gold", amount=-974)
    assert [cost[1:] for cost in costs_of(game, ann.id, 12)] == [(60, -35, 6)]
    assert "Stopped for a fee" in sharing.do("pass_time", weeks=12).entries[0].text
    assert game.week == 7


def test_ten_years_of_turns_are_still_exact():
    table = Table("pools").ann(1).book("Tome", 0, 30, 12).teacher("Bo", 1, npc=False)
    table.do("edit_source", source="Tome", readers=1)
    table.plan(source="Tome")
    every_week = table.forecast(260)
    table.do("plan", character="Bo", skill="Lore", source="Tome", take_turns="Ann")
    assert table.forecast(520) == pytest.approx(every_week, abs=1e-9)


def test_a_projects_weekly_chance_is_its_checks():
    table = Table("marks").ann(40)
    table.do("start_project", character="Ann", name="Map", needed=2, check={"skill": "Lore"})
    (project,) = table.game.projects.values()
    assert weekly_chance(table.game, project) == pytest.approx(0.4)
    assert [week.chance_done for week in project_outlook(table.game, project, 2)] == pytest.approx([0, 0.16])
