import pytest

from rules.basics.refusals import Refusal
from rules.downtime import running_plans
from rules.downtime.agenda import agenda_of
from rules.proposals import propose
from rules.state.records import Source
from tests.rules.proposals.cases import accept, goal, party, proposal_for
from tests.rules.tabletop import Tabletop


@pytest.fixture
def table():
    table = Tabletop()
    table.add("Ann", skills={"Lore": 1}, counters={"Gold": 5})
    table.add("Bo", skills={"Lore": 1})
    table.add("Sage", npc=True, known=True, students=1, skills={"Lore": 6, "Teaching": 7})
    return table


@pytest.fixture
def kore():
    table = Tabletop("kore")
    table.add("Ann", skills={"Lore": 2, "Knots": 8})
    table.add("Bo", skills={"Lore": 1, "Knots": 1})
    table.add("Sage", npc=True, known=True, skills={"Lore": 10})
    return table


def book(table, name, **fields):
    table.do("add_source", name=name, **{"skill": "Lore", "min_level": 1, "max_level": 5, "obscurity": 12} | fields)


def weeks_with(proposal, table, student, means):
    game = proposal.game
    id = (table.character(means) or game.named(Source, means)).id
    agendas = {week: agenda_of(game, table.character(student).id, week) for week in proposal.weeks}
    return [week for week, agenda in agendas.items() if any(plan.uses(id) for plan in agenda.plans)]


def test_whoever_can_be_done_sooner_has_the_teacher_first(kore):
    proposal = proposal_for(kore, 12, [goal("Ann", 4), goal("Bo", 2)])
    assert weeks_with(proposal, kore, "Bo", "Sage") == [1, 2, 3, 4]
    assert [each.proposed.likely_week for each in proposal.goals] == [12, 4]
    assert (proposal.best, proposal.weeks_short, proposal.weeks_short_now) == (True, 11 + 3, 24)


def test_nobody_is_asked_to_teach_and_learn_in_one_month(kore):
    proposal = proposal_for(kore, 8, [goal("Ann", 3), goal("Bo", 2, "Knots")])
    assert sorted(each.proposed.likely_week for each in proposal.goals) == [4, 8]


def test_a_pupil_with_no_goal_keeps_their_teacher_from_lessons_that_month(kore):
    kore.do("schedule", character="Bo", weeks=[4], plans=[{"skill": "Knots", "teacher": "Ann"}])
    assert weeks_with(proposal_for(kore, 8, [goal("Ann", 3)]), kore, "Ann", "Sage") == [5, 6, 7, 8]


def test_weeks_away_and_an_npcs_place_are_left_alone(table):
    table.add("Page", npc=True)
    table.do("schedule", character="Page", weeks=[1], plans=[{"skill": "Lore", "teacher": "Sage"}])
    table.do("schedule", character="Sage", weeks=[2], plans=[])
    table.do("schedule", character="Ann", weeks=[3], plans=[])
    proposal = proposal_for(table, 5, [goal("Ann", 2)])
    assert weeks_with(proposal, table, "Ann", "Sage") == [4, 5]
    assert agenda_of(proposal.game, table.character("Ann").id, 3).away


def test_whoever_gives_up_their_place_is_not_away(table):
    table.plan("Bo", "Lore", teacher="Sage")
    proposal = proposal_for(table, 3, [goal("Ann", 2), goal("Bo", 5)])
    assert weeks_with(proposal, table, "Ann", "Sage") == [1, 2, 3]
    assert agenda_of(proposal.game, table.character("Bo").id, 1) == ([], [], True, False)


def test_no_more_is_planned_than_can_be_paid_for_and_paying_stops_at_the_goal(table):
    table.do("edit_character", character="Sage", fee={"counter": "Gold", "amount": 2})
    proposal = proposal_for(table, 6, [goal("Ann", 2), goal("Bo", 2)])
    assert weeks_with(proposal, table, "Ann", "Sage") == [1, 2]
    assert proposal.action["schedules"][0]["plans"] == [{"skill": "Lore", "teacher": "Sage", "until": 2}]
    assert [each.has_means for each in proposal.goals] == [True, False]


def test_a_goal_that_is_out_of_reach_is_still_worked_towards(table):
    proposal = proposal_for(table, 2, [goal("Ann", 5)])
    assert (weeks_with(proposal, table, "Ann", "Sage"), proposal.goals[0].proposed.chance) == ([1, 2], 0)


def test_a_plan_with_no_goal_goes_on_where_there_is_room(table):
    book(table, "Ropes", skill="Knots")
    table.plan("Ann", "Knots", source="Ropes")
    assert weeks_with(proposal_for(table, 3, [goal("Ann", 2)]), table, "Ann", "Ropes") == [1, 2, 3]


def test_the_usual_goals_are_a_plans_end_or_the_next_level_and_any_project(table):
    book(table, "Primer")
    table.plan("Ann", "Lore", teacher="Sage", until=4)
    table.plan("Bo", "Lore", source="Primer")
    table.do("start_project", character="Bo", name="Raft", needed=3)
    goals = [each.goal for each in proposal_for(table, 4).goals]
    assert [(goal.name(table.game), goal.level) for goal in goals] == [("Lore", 4), ("Lore", 2), ("Raft", 0)]
    assert [each.goal for each in proposal_for(table, 4, by=table.player("Ann")).goals] == goals[:1]


def test_a_game_with_no_teachers_can_still_put_its_projects_in_order():
    table = Tabletop("chimera")
    table.add("Ann")
    for name, needed in (("Hall", 5), ("Raft", 1), ("Song", 2)):
        table.do("start_project", character="Ann", name=name, needed=needed, standing=name != "Raft")
    goals = [{"character": "Ann", "project": name} for name in ("Hall", "Raft", "Song")]
    proposal = proposal_for(table, 8, goals)
    assert [each.proposed.likely_week for each in proposal.goals] in ([6, 1, 2], [5, 1, 3])


def test_what_is_hidden_is_used_only_when_the_gm_asks_and_never_for_a_player(table):
    book(table, "Grimoire", known=False)
    table.add("Hermit", npc=True, known=False, skills={"Lore": 9, "Teaching": 12})
    goals = [goal("Ann", 3)]
    plain = proposal_for(table, 3, goals)
    assert (plain.more_hidden, plain.reveals) == (True, [])
    assert plain.action["schedules"][0]["plans"] == [{"skill": "Lore", "teacher": "Sage"}]

    asked = proposal_for(table, 3, goals, use_hidden=True)
    assert asked.action["schedules"][0]["plans"] == [{"skill": "Lore", "teacher": "Hermit", "source": "Grimoire"}]
    assert [source.name for source in asked.reveals] == ["Grimoire"]

    player = table.player("Ann")
    theirs = proposal_for(table, 3, goals, by=player, use_hidden=True)
    assert (theirs.action, theirs.more_hidden) == (plain.action, False)
    accept(table, theirs, by=player)


def test_a_players_proposal_does_not_betray_an_npcs_plan(table):
    player = table.player("Ann")
    before = proposal_for(table, 3, [goal("Ann", 2)], by=player)
    table.add("Page", npc=True)
    table.plan("Page", "Lore", teacher="Sage")
    assert proposal_for(table, 3, [goal("Ann", 2)], by=player).action == before.action
    with pytest.raises(Refusal, match="held by someone else"):
        accept(table, before, by=player)


def test_it_is_called_only_good_when_the_search_is_cut_short(monkeypatch):
    table, goals = party("pools", 0, people=4, weeks=8)
    monkeypatch.setattr(propose, "PROVING", 50)
    assert not proposal_for(table, 8, goals).best


def test_it_is_called_only_good_when_one_goal_bears_on_another(table):
    goals = [goal("Ann", 2), {"character": "Ann", "project": "Treatise"}]
    table.do("start_project", character="Ann", name="Treatise", needed=2, check={"skill": "Lore", "target": 12})
    assert not proposal_for(table, 2, goals).best


@pytest.mark.parametrize(
    ("goals", "weeks", "words"),
    [
        ([goal("Ann", 1)], 4, "already at level 1"),
        ([goal("Ann", 2), goal("Ann", 3)], 4, "has a goal for Lore already"),
        ([goal("Sage", 7)], 4, "NPCs do not advance"),
        ([goal("Ann", 2, "Lute")], 4, "No skill called “Lute”"),
        ([{"character": "Ann", "project": "Raft"}], 4, "no project called “Raft”"),
        ([{"character": "Ann"}], 4, "Name a skill or a project"),
        ([goal("Ann", 2)], 53, "52 or less"),
        ([goal("Ann", 2)] * 25, 4, "at most 24"),
    ],
)
def test_a_bad_wish_is_refused_with_its_cause(table, goals, weeks, words):
    with pytest.raises(Refusal, match=words):
        proposal_for(table, weeks, goals)


def test_a_player_cannot_set_somebody_elses_goal(table):
    with pytest.raises(Refusal, match="only for your own character"):
        proposal_for(table, 4, [goal("Bo", 2)], by=table.player("Ann"))


def test_too_much_work_is_refused(table, monkeypatch):
    monkeypatch.setattr(propose, "PLAYS", 10)
    with pytest.raises(Refusal, match="too many ways"):
        proposal_for(table, 12, [goal("Ann", 5)])


def test_when_the_forecasts_cannot_follow_the_proposal_stays_exact_and_the_present_is_estimated(table, monkeypatch):
    table.plan("Bo", "Lore", teacher="Sage")
    goals = [goal("Ann", 2), goal("Bo", 2)]
    exact = proposal_for(table, 6, goals)
    monkeypatch.setattr(propose, "FORECASTING", 0)
    rough = proposal_for(table, 6, goals)
    assert rough.goals[1].proposed.chances == pytest.approx(exact.goals[1].proposed.chances)
    assert rough.goals[1].present.estimated
    assert rough.goals[1].present.chances == pytest.approx(exact.goals[1].present.chances, abs=0.2)


def test_a_teacher_is_not_booked_once_they_are_certain_to_be_outgrown(kore):
    kore.add("Tutor", npc=True, known=True, skills={"Oars": 6})
    kore.add("Cy", skills={"Oars": 1})
    kore.plan("Cy", "Oars", teacher="Tutor")
    kore.do("schedule", character="Cy", weeks=[1, 2, 3, 4], plans=[], idle=True)
    top = running_plans.teaches_up_to(kore.game, kore.character("Tutor"), kore.pool("Cy", "Oars"))
    assert top > 2
    for level in (2, top):
        proposal = proposal_for(kore, 26, [goal("Cy", level, "Oars")])
        assert weeks_with(proposal, kore, "Cy", "Tutor") == list(range(1, 4 * (top - 1) + 1))
    accept(kore, proposal)
    assert kore.do("pass_time", ask=True, weeks=26, stop_early=False).title == "Weeks 1–26 pass"
    assert kore.pool("Cy", "Oars").level == top
