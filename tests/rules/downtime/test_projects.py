"""Projects and fees."""

import pytest

from rules.state.records import Source
from rules.state.visibility import seen_by
from rules.systems import RULESETS
from tests.rules.tabletop import Tabletop, words

GOLD = {"counter": "Gold", "amount": 10}


def ola(ruleset="pools", gold=25, **options):
    table = Tabletop(ruleset, **options)
    table.add("Ola", skills={"Smithing": 3}, counters={"Gold": gold})
    return table


def progress(table):
    (project,) = table.game.projects.values()
    return project.progress, project.done, table.counters("Ola")["Gold"]


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_paid_project_stops_when_the_purse_is_empty(ruleset):
    table = ola(ruleset)
    table.do("start_project", character="Ola", name="Mail", needed=12, per_week=3, fee=GOLD)
    table.do("pass_time", weeks=2)
    assert progress(table) == (6, False, 5)
    said = words(table.do("pass_time", weeks=4))
    assert "Stopped for a fee that could not be paid, with 3 weeks to go" in said
    assert "Mail costs 10 Gold, and Ola has 5 to spend" in said
    assert progress(table) == (6, False, 5)
    table.do("adjust", character="Ola", counter="Gold", amount=100)
    table.do("pass_time", weeks=6, stop_early=False)
    assert progress(table) == (12, True, 85)


def test_a_finished_project_stops_the_run_and_gives_its_award_and_its_source_once():
    table = ola()
    brings = {
        "award": {"what": "level", "skill": "Smithing"},
        "source": {"skill": "Smithing", "min_level": 1, "obscurity": 12},
    }
    table.do("start_project", character="Ola", name="On Iron", needed=2, **brings)
    assert "Stopped for a project that is finished" in words(table.do("pass_time", weeks=9))
    table.do("edit_project", character="Ola", project="On Iron", progress=1)
    table.do("pass_time")
    assert table.progress("Ola", "Smithing") == (4, 0)
    assert [table.game.named(Source, "On Iron")] == list(table.game.sources.values())


def test_a_projects_check_adds_one_for_a_success_and_teaches_nothing():
    table = ola()
    table.do("start_project", character="Ola", name="Blade", needed=5, check={"skill": "Smithing", "target": 15})
    table.week("Ola", "Blade", project=[10, 10])
    table.week("Ola", "Blade", project=[1, 1])
    assert (progress(table), table.progress("Ola", "Smithing")) == ((1, False, 25), (3, 0))


def test_a_project_takes_a_plans_place_in_the_week():
    table = ola(plans_per_character=1)
    table.add("Smith", npc=True, skills={"Smithing": 9})
    table.plan("Ola", "Smithing", teacher="Smith")
    mail = {"character": "Ola", "name": "Mail", "needed": 9}
    table.do(
        "start_project", **mail, **table.refuses("has time for 1 plan", "start_project", **mail).remedies[0].values
    )
    table.do("schedule", character="Ola", weeks=[2], plans=[{"project": "mail"}])
    run = table.do("pass_time", weeks=3, stop_early=False)
    assert [entry.week for entry in run.entries if entry.kind == "lesson"] == [1, 3]
    assert progress(table)[0] == 1


@pytest.fixture
def pupil():
    table = ola(ties="fail")
    table.add("Smith", npc=True, skills={"Smithing": 9}, fee=GOLD)
    table.do("add_source", name="Manual", skill="Smithing", min_level=1, obscurity=12, fee=GOLD | {"amount": 1})
    table.plan("Ola", "Smithing", teacher="Smith", source="Manual")
    return table


def test_a_fee_is_paid_only_for_what_was_used(pupil):
    pupil.week("Ola", "Smithing", lesson=[10, 10])
    assert pupil.counters("Ola") == {"Gold": 15}
    pupil.week("Ola", "Smithing", lesson=[1, 1])
    assert pupil.counters("Ola") == {"Gold": 4}


def test_somebody_who_cannot_pay_the_teacher_keeps_the_plan_and_still_reads(pupil):
    pupil.do("adjust", character="Ola", counter="Gold", amount=-20)
    plans = dict(pupil.game.plans)
    kinds = [entry.kind for entry in pupil.do("pass_time").entries]
    assert ("lesson" in kinds, "unpaid" in kinds, "study" in kinds) == (False, True, True)
    assert (pupil.game.plans, pupil.counters("Ola")) == (plans, {"Gold": 4})


def test_a_fee_in_a_hidden_counter_tells_players_nothing_about_it(pupil):
    pupil.do("edit_counter", counter="Gold", hidden=True)
    assert "Gold" not in words(pupil.do("pass_time", weeks=9, stop_early=False), secrets=False)
    seen = seen_by(pupil.game, pupil.player("Ola"))
    assert not seen.counters
    assert not any(record.fee for record in [*seen.characters.values(), *seen.sources.values()])
