"""Seeded parties in each game with teachers."""

import pytest

from rules.downtime.capacity import Holders, places
from rules.odds.forecast import levels_after
from rules.odds.project_odds import project_outlook
from rules.proposals import propose
from tests.rules.proposals.cases import GAMES, accept, party, proposal_for
from tests.rules.proposals.every_schedule import Judge


def small_case(game, seed):
    weeks = {"kore": 5, "d20": 4, "pools": 3}.get(game, 2)
    return *party(game, seed, people=2, weeks=weeks), weeks


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("game", GAMES)
def test_a_small_proposal_is_the_best_of_every_schedule_and_plays_as_it_says(game, seed, monkeypatch):
    table, goals, weeks = small_case(game, seed)
    judge = Judge(table.game, goals)
    present = judge.as_it_stands(weeks)
    best = pytest.approx(min(present, judge.best(weeks)), abs=1e-5)
    proposal = proposal_for(table, weeks, goals)
    assert proposal.best
    assert proposal.weeks_short == best
    assert proposal.weeks_short_now == pytest.approx(present)

    monkeypatch.setattr(propose, "IMPROVING", 0)
    assert proposal_for(table, weeks, goals).weeks_short == best, "The exact search needs no help."

    if proposal.action:
        accept(table, proposal)
    assert Judge(table.game, goals).as_it_stands(weeks) == best


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("game", GAMES)
def test_a_large_proposal_never_clashes_or_loses_to_the_present_plans_and_shows_the_forecasts(game, seed):
    table, goals = party(game, seed, people=5, weeks=10, skills=("Lore", "Oars"))
    before = table.state()
    proposal = proposal_for(table, 10, goals)
    assert table.state() == before
    assert proposal.weeks_short < proposal.weeks_short_now
    assert proposal_for(table, 10, goals).action == proposal.action

    accept(table, proposal)
    game = table.game
    holders = Holders(game)
    for means in [*game.characters.values(), *game.sources.values()]:
        assert all(len(holders.of(means.id, week)) <= places(game, means) for week in proposal.weeks)
    for goal, figures, *_ in proposal.goals:
        for weeks in (4, 10):
            assert figures.chances[weeks - 1] == pytest.approx(forecast_of(game, goal, weeks))
    assert proposal_for(table, 10, goals).action is None
    played = table.do("pass_time", weeks=10, stop_early=False)
    assert not [entry.text for entry in played.entries if entry.kind == "unpaid" or "No lesson" in entry.text]


def forecast_of(game, goal, weeks):
    if goal.project:
        return project_outlook(game, game.projects[goal.project], weeks)[-1].chance_done
    levels, _ = levels_after(game, game.characters[goal.character], game.skills[goal.skill], weeks)
    return sum(chance for level, chance in levels.items() if level >= goal.level)
