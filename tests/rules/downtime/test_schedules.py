"""Scheduled weeks and taking turns."""

from contextlib import suppress
from random import Random

import pytest

from rules.basics import limits
from rules.basics.refusals import Refusal
from rules.downtime import capacity
from rules.downtime.agenda import agenda_of
from rules.downtime.capacity import Holders, places
from rules.odds.offers import offers_for
from rules.state.game import Game
from rules.state.visibility import seen_by
from rules.systems import RULESETS
from tests.rules.tabletop import Tabletop, words
from tests.rules.whims import Whims, set_the_scene

READ = {"skill": "Navigation", "source": "Rutter"}
LESSONS = {"skill": "Navigation", "teacher": "Pilot"}
PLANNING = ["schedule"] * 4 + ["plan", "take_turns", "while_waiting", "start_project", "set_fee", "end_plan"]


@pytest.fixture
def table():
    table = Tabletop(ties="fail")
    for name in ("Mara", "Tess", "Ivo"):
        table.add(name, skills={"Navigation": 3})
    table.add("Pilot", npc=True, students=1, skills={"Navigation": 9, "Teaching": 5})
    book = {"skill": "Navigation", "min_level": 2, "max_level": 6, "obscurity": 12}
    table.do("add_source", name="Rutter", readers=1, known=True, **book)
    return table


def doing(table, name, weeks=4):
    """The first letter of the teacher or source that somebody has in each coming week."""
    game, letters = table.game, ""
    for week in range(game.week, game.week + weeks):
        plans = agenda_of(game, table.character(name).id, week).plans
        letters += "".join(game.means(id).name[0] for plan in plans for id in plan.means if id) or "-"
    return letters


def test_two_readers_take_turns_with_one_book_by_naming_their_weeks(table):
    table.do("schedule", character="Mara", weeks=[1, 3, 5], plans=[READ])
    table.refuses("no place for Tess in week 3", "schedule", character="Tess", weeks=[2, 3], plans=[READ])
    table.do("schedule", character="Tess", weeks=[2, 4], plans=[READ])
    table.do("schedule", character="Mara", weeks=[3], plans=[])
    rolls = {1: ("Mara", 9), 2: ("Tess", 9), 4: ("Tess", 1), 5: ("Mara", 9)}
    study = {"skill": "Navigation", "roll": "study"}
    dice = [study | {"week": week, "character": name, "faces": [face, face]} for week, (name, face) in rolls.items()]
    table.do("pass_time", weeks=5, stop_early=False, dice=dice)
    assert (table.progress("Mara", "Navigation"), table.progress("Tess", "Navigation")) == ((3, 2), (3, 1))
    assert not table.game.bookings
    table.refuses("Week 2 has passed", "schedule", character="Mara", weeks=[2], plans=[READ])


def test_a_standing_plan_fills_every_week_that_says_nothing_else(table):
    table.do("plan", character="Mara", **READ)
    table.do("schedule", character="Mara", weeks=[2], plans=[LESSONS])
    table.do("schedule", character="Mara", weeks=[3], plans=[])
    assert doing(table, "Mara") == "RP-R"
    table.do("schedule", character="Mara", weeks=[2, 3], plans=None)
    assert doing(table, "Mara") == "RRRR"


def test_a_week_cannot_go_back_to_a_standing_plan_whose_place_has_been_taken(table):
    table.do("plan", character="Mara", **READ)
    table.do("schedule", character="Mara", weeks=[2], plans=[])
    table.do("schedule", character="Tess", weeks=[2], plans=[READ])
    table.refuses("held by Tess", "schedule", character="Mara", weeks=[2], plans=None)


def test_a_standing_plan_needs_a_place_in_the_weeks_that_others_have_scheduled(table):
    table.do("schedule", character="Tess", weeks=[300], plans=[READ])
    table.refuses("in week 300", "plan", character="Mara", **READ)


def test_two_people_can_swap_in_one_action(table):
    table.do("plan", character="Mara", **READ)
    table.do("plan", character="Tess", **LESSONS)
    swap = [{"character": "Mara", "plans": [LESSONS]}, {"character": "Tess", "plans": [READ]}]
    table.do("schedule_many", schedules=[line | {"weeks": [2]} for line in swap])
    assert (doing(table, "Mara"), doing(table, "Tess")) == ("RPRR", "PRPP")


def test_taking_turns_swaps_a_book_and_a_teacher_until_it_is_changed(table):
    table.do("plan", character="Mara", **READ)
    table.do("plan", character="Tess", **LESSONS)
    remedy = table.refuses("held by Mara", "plan", character="Tess", **READ).remedies[0]
    table.do("plan", character="Tess", **READ, **remedy.values)
    assert (remedy.label, doing(table, "Mara"), doing(table, "Tess")) == ("Take turns", "RPRP", "PRPR")
    table.do("pass_time")
    assert doing(table, "Mara") == "PRPR"


def test_a_third_reader_joins_the_round_and_a_last_one_has_the_book_every_week(table):
    table.do("plan", character="Mara", **READ)
    table.do("plan", character="Tess", take_turns="Mara", **READ)
    table.do("plan", character="Ivo", take_turns="Mara", **READ)
    assert [doing(table, name) for name in ("Mara", "Tess", "Ivo")] == ["R--R", "-R--", "--R-"]
    table.do("end_plan", character="Mara", skill="Navigation")
    table.do("edit_character", character="Ivo", status="dead")
    assert doing(table, "Tess") == "RRRR"


def test_a_run_says_when_a_plan_that_took_turns_has_ended(table):
    table.do("plan", character="Mara", until=4, **READ)
    table.do("plan", character="Tess", take_turns="Mara", **READ)
    assert "can now stop taking turns" in words(table.do("pass_time", weeks=99))
    table.do("plan", character="Tess", every_week=True, **READ)
    assert doing(table, "Tess") == "RRRR"


def test_a_death_frees_the_scheduled_weeks(table):
    table.do("schedule", character="Mara", weeks=[1, 2], plans=[READ])
    table.do("schedule", character="Tess", weeks=[1, 2], plans=[LESSONS])
    assert "scheduled weeks are freed" in words(table.do("edit_character", character="Mara", status="dead"))
    table.do("schedule", character="Ivo", weeks=[1], plans=[READ])
    table.do("edit_character", character="Pilot", status="retired")
    assert doing(table, "Tess") == "----"


def test_a_teacher_who_is_away_gives_no_lesson(table):
    table.do("plan", character="Mara", **LESSONS)
    table.do("schedule", character="Pilot", weeks=[1], plans=[])
    assert "Pilot is away" in words(table.do("pass_time"))
    assert table.progress("Mara", "Navigation") == (3, 0)


def test_a_player_schedules_only_their_own_weeks_and_never_sees_an_npcs(table):
    mara = table.player("Mara")
    table.do("schedule", by=mara, character="Mara", weeks=[1], plans=[READ])
    table.refuses("only for your own", "schedule", by=mara, character="Tess", weeks=[2], plans=[READ])
    table.add("Spy", npc=True, skills={"Navigation": 3})
    secret = table.do("schedule", character="Spy", weeks=[2], plans=[READ])
    assert not words(secret, secrets=False)
    assert len(seen_by(table.game, mara).bookings) == 1
    table.refuses("held by someone else", "schedule", by=mara, character="Mara", weeks=[2], plans=[READ])


def test_a_player_is_offered_a_hidden_teacher_whom_they_have_in_a_scheduled_week(table):
    table.do("schedule", character="Mara", weeks=[3], plans=[LESSONS])
    mara = table.player("Mara")
    offers = offers_for(seen_by(table.game, mara), mara, table.character("Mara"))
    assert [teacher.name for offer in offers for teacher in offer.teachers] == ["Pilot"]
    table.do("plan", by=mara, character="Mara", **LESSONS)


def test_a_schedule_reaches_only_so_far(table):
    table.do("schedule", character="Mara", weeks=[limits.WEEKS_AHEAD], plans=[])
    table.refuses("reaches 520 weeks ahead", "schedule", character="Mara", weeks=[limits.WEEKS_AHEAD + 1], plans=[])


def planned_at_random(ruleset, seed):
    table, random = Tabletop(ruleset), Random(seed)
    set_the_scene(table)
    if ruleset == "pools":
        table.do("set_options", options={"ties": "fail"})
    for _ in range(40):
        values = Whims(table.game, random).action(random.choice(PLANNING))
        with suppress(Refusal):
            table.do(values.pop("kind"), **values)
    return table


@pytest.mark.parametrize("ruleset", RULESETS)
def test_single_weeks_equal_one_run_under_any_schedule(ruleset):
    for seed in range(15):
        whole = planned_at_random(ruleset, seed)
        singly = Tabletop(ruleset)
        singly.game = Game(whole.game.rules, whole.game.records())
        whole.random, singly.random = Random(seed), Random(seed)
        whole.do("pass_time", weeks=9, stop_early=False)
        for _ in range(9):
            singly.do("pass_time")
        assert without_source_ids(singly) == without_source_ids(whole)


def without_source_ids(table):
    """A source that a project wrote takes its id from the action."""
    state = {key: record for key, record in table.state().items() if key[0] != "sources"}
    return state, sorted(source.name for source in table.game.sources.values())


@pytest.mark.parametrize("ruleset", RULESETS)
def test_no_week_ever_has_more_people_than_places(ruleset):
    for seed in range(15):
        game = planned_at_random(ruleset, seed).game
        holders = Holders(game)
        for means in [*game.characters.values(), *game.sources.values()]:
            most = max(len(holders.of(means.id, week)) for week in range(1, 14))
            assert most == 0 or most <= places(game, means)


def test_the_work_of_scheduling_a_class_grows_no_faster_than_the_class(monkeypatch):
    asked = []
    monkeypatch.setattr(capacity, "agenda_of", lambda *about: asked.append(about) or agenda_of(*about))
    table = Tabletop()
    table.add("Pilot", npc=True, students=40, skills={"Navigation": 9})
    for number in range(40):
        table.add(f"Pupil {number}")
    lines = [{"character": f"Pupil {number}", "weeks": [1, 2], "plans": [LESSONS]} for number in range(40)]
    table.do("schedule_many", schedules=lines)
    assert len(asked) <= 3 * 40 * 2


def title_of(table, names, weeks=(1, 2, 3)):
    lines = [{"character": name, "weeks": list(weeks), "plans": []} for name in names]
    return table.do("schedule_many", schedules=lines).title


def test_a_schedule_for_several_is_titled_with_who_and_when_while_that_is_short(table):
    assert title_of(table, ["Tess", "Mara"]) == "Mara and Tess plan weeks 1–3"
    assert title_of(table, ["Tess", "Tess"]) == "Tess plans weeks 1–3"
    assert (
        title_of(table, ["Tess", "Mara", "Ivo"], range(1, 20, 2))
        == "3 people plan weeks 1, 3, 5, 7, 9, 11, 13, 15, 17 and 19"
    )
    assert title_of(table, ["Tess", "Mara"], range(1, 60, 2)) == "2 people plan 30 weeks"


def test_a_schedules_title_tells_nothing_of_an_npc_or_a_closed_sheet(table):
    assert title_of(table, ["Mara", "Pilot"]) == "The coming weeks are planned"
    table.do("set_options", options={"party_sheets": False})
    assert title_of(table, ["Mara", "Tess"]) == "The coming weeks are planned"


def test_the_run_and_the_question_before_the_next_say_where_to_free_wasted_weeks():
    table = Tabletop("kore")
    table.add("Ann", skills={"Lore": 1})
    table.add("Sage", npc=True, skills={"Lore": 10})
    lessons = {"skill": "Lore", "teacher": "Sage", "until": 2}
    table.do("schedule", character="Ann", weeks=[1, 2, 3, 4, 5, 6], plans=[lessons])
    report = words(table.do("pass_time", weeks=6))
    assert "The weeks that are still scheduled for this would be wasted. Change them in the planner." in report
    table.refuses("Their row of the planner can free such weeks", "pass_time", ask=True)
