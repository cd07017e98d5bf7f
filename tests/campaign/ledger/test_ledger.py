from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign import history_pages, models, selectors, services
from campaign.access import seat_of
from rules.basics import limits
from rules.basics.refusals import Refusal, Stale
from tests.factories import Group

CHECK = {"character": "Ann", "skill": "Law", "target": 15}


@pytest.fixture
def group(db):
    group = Group(teacher_places=99)
    group.add("Ann", skills={"Law": 2}, xp={"Law": 2})
    group.add("Judge", npc=True, skills={"Law": 3, "Teaching": 30})
    return group


def public_revision(group):
    return models.Campaign.objects.get(pk=group.id).public_revision


def test_undo_restores_the_level_the_plan_the_weekly_limit_and_the_week(group):
    states = []
    plan = {"character": "Ann", "skill": "Law", "teacher": "Judge"}
    for kind, fields in (("plan", plan), ("check", CHECK | {"dice": [9, 9]}), ("pass_time", {"weeks": 3})):
        states.append(group.state())
        group.do(kind, **fields)
    assert (group.pool("Ann", "Law").level, group.game.plans) == (3, {})
    while states:
        group.do("undo")
        assert group.state() == states.pop()
    assert group.do("check", dice=[9, 9], **CHECK).entries[0].level_after == 3


def test_undo_takes_back_only_what_it_names_and_frees_a_name(group):
    first = group.add("Bo")
    group.add("Cy")
    with pytest.raises(Stale, match="Added Cy"):
        group.do("undo", action=first.id)
    for _ in range(4):
        group.do("undo")
    with pytest.raises(Refusal, match="nothing to undo"):
        group.do("undo")
    assert group.add("Ann").title == "Added Ann"


def test_redo_puts_back_the_same_dice_until_something_else_is_played(group):
    group.do("plan", character="Ann", skill="Law", teacher="Judge")
    check, run = group.do("check", **CHECK), group.do("pass_time", weeks=6)
    before = group.state(), selectors.log(group.view())
    for kind in ("undo", "undo"):
        group.do(kind)
    with pytest.raises(Stale, match="Ann: Law"):
        group.do("redo", action=run.id)
    assert group.do("redo", action=check.id).entries[0].text == "Put back “Ann: Law”."
    for _ in range(2):
        group.do("redo", key="pressed twice")
    assert (group.state(), selectors.log(group.view())) == before

    group.do("undo")
    group.add("Bo")
    with pytest.raises(Refusal, match="nothing to redo"):
        group.do("redo")
    group.assert_verified()


@pytest.mark.parametrize("meanwhile", [None, "undo", "correct"])
def test_a_repeated_key_gets_the_first_reply_and_changes_nothing(group, meanwhile):
    first = group.do("check", key="k", **CHECK)
    if meanwhile:
        group.do(meanwhile, action=first.id, **{"replacement": None} if meanwhile == "correct" else {})
    before = group.state()
    again = group.do("check", key="k", **CHECK)
    assert (again.id, again.entries[0].working, group.state()) == (first.id, first.entries[0].working, before)


def test_a_key_belongs_to_one_person_and_one_action(group):
    group.do("pass_time", key="k")
    with pytest.raises(Refusal, match="different action"):
        group.do("pass_time", weeks=2, key="k")
    group.do("pass_time", key="k", by=group.seat(role=models.Role.CO_GM))
    for _ in range(2):
        group.do("undo", key="u")
    assert group.game.week == 2


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("guard", [{"key": "k"}, {"from_week": 1}])
def test_simultaneous_presses_pass_one_week(group, guard):
    def press(_):
        try:
            return group.do("pass_time", **guard).id
        except Stale:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(press, range(4)))
    assert (len(set(replies) - {None}), replies.count(None), group.game.week) == (1, 0 if "key" in guard else 3, 2)


def test_corrections_before_earlier_corrections_are_undone_in_turn(group):
    first = group.do("check", dice=[9, 9], **CHECK)
    group.do("pass_time")
    second = group.do("check", dice=[9, 9], **CHECK)
    states = []
    for told, dice in ((second, [1, 1]), (first, [1, 1]), (second, [8, 8]), (first, None)):
        states.append(group.state())
        group.do("correct", action=told.id, replacement=dice and {"kind": "check", "dice": dice, **CHECK})
        group.assert_verified()
    assert [told.fate for told in history_pages.history(group.view()).items if told.id == first.id] == [
        "withdrawn",
        "corrected",
    ]
    while states:
        group.do("undo")
        assert group.state() == states.pop()
        group.assert_verified()


def test_saving_rolls_the_dice_that_the_preview_showed(group):
    told = group.do("check", outcome="success", **CHECK)
    asked = {"action": told.id, "replacement": {"kind": "check", **CHECK}}
    preview, revision, _ = services.preview_correction(seat=seat_of(group.gm, group.id), values=asked)
    group.do("correct", revision=revision, **asked)
    assert selectors.report(group.view(), told.id).entries[0].working == preview.replayed[0].entries[0].working
    with pytest.raises(Stale):
        group.do("correct", revision=revision, **asked)


def test_an_action_that_would_be_illegal_must_be_dropped_by_name(group):
    added = group.add("Bo")
    check = group.do("check", **CHECK | {"character": "Bo"})
    with pytest.raises(Refusal, match="1 later action could no longer be played"):
        group.do("correct", action=added.id, replacement=None)
    group.do("correct", action=added.id, replacement=None, drop=[check.id])
    assert group.character("Bo") is None


def test_players_are_woken_by_a_secret_check_only_once_it_is_corrected_into_the_open(group):
    check, before = CHECK | {"outcome": "great_failure"}, public_revision(group)
    told = group.do("check", secret=True, **check)
    group.do("regrade", action=told.id, outcome="solid_failure")
    assert public_revision(group) == before
    group.do("correct", action=told.id, replacement={"kind": "check", **check})
    group.do("undo")
    assert public_revision(group) == before + 2


def test_a_check_can_be_regraded_where_it_was_revealed(group):
    shown = group.do("reveal", action=group.do("check", secret=True, dice=[1, 1], **CHECK).id)
    group.do("regrade", action=shown.id, outcome="success")
    assert (selectors.report(group.view(), shown.id).outcome, group.pool("Ann", "Law").level) == ("success", 3)


def test_a_correction_reaches_back_past_500_actions_and_no_further_than_its_limit(group, monkeypatch):
    typo = group.do("check", dice=[1, 1], **CHECK)
    for _ in range(510):
        group.do("pass_time")
    fix = {"action": typo.id, "replacement": {"kind": "check", "dice": [9, 9], **CHECK}}
    for limit in ("CORRECTION_REACH", "REPLAYED_ENTRIES"):
        with monkeypatch.context() as patch:
            patch.setattr(limits, limit, 509)
            with pytest.raises(Refusal, match="509"):
                group.do("correct", **fix)
    group.do("correct", **fix)
    assert (group.pool("Ann", "Law").level, group.game.week) == (3, 511)
    group.assert_verified()


@pytest.mark.parametrize(
    ("model", "tampering"), [(models.SkillPool, {"xp": 1}), (models.Character, {"attributes": ["junk"]})]
)
def test_verify_catches_a_tampered_row(group, model, tampering, capsys):
    call_command("verify")
    model.objects.filter(campaign=group.id).update(**tampering)
    with pytest.raises(CommandError, match="1 campaign"):
        call_command("verify")
    assert f"Harbour Town ({group.id})" in capsys.readouterr().out


def test_queries_grow_with_neither_the_party_nor_the_history(group):
    def queries(students, weeks):
        group.do("edit_character", character="Judge", skills={"Law": 90 + weeks}, reason="Promotion")
        for name in students:
            group.add(name, skills={"Law": 9})
            group.do("plan", character=name, skill="Law", teacher="Judge")
            group.do("pass_time")
        with CaptureQueriesContext(connection) as seen:
            group.do("check", dice=[9, 9], **CHECK)
            group.do("pass_time", weeks=weeks)
            group.do("undo")
        return len(seen)

    assert queries(["Bo"], 1) == queries([f"Student {n}" for n in range(20)], 30)


def test_a_weeks_history_finds_the_run_through_it_and_the_later_ruling(group):
    group.do("set_options", options={"ties": "ask"})
    group.do("edit_character", character="Judge", skills={"Teaching": 0}, reason="Rusty")
    group.do("plan", character="Ann", skill="Law", teacher="Judge")
    lesson = {"character": "Ann", "skill": "Law", "roll": "lesson"}
    group.do("pass_time", weeks=2, dice=[lesson | {"week": 1, "faces": [1, 1]}, lesson | {"week": 2, "faces": [9, 9]}])
    group.do("decide", pending=next(iter(group.game.pending)), choice="fail")
    found = history_pages.history(group.view(), selectors.HistoryFilter(week=2)).items
    assert [told.kind for told in found] == ["decide", "pass_time"]


def test_a_closed_sheets_story_is_closed_too(group):
    group.add("Bo")
    ann, bo = group.character("Ann").id, group.seat("Bo")
    assert len(selectors.story_of(group.view(bo), ann).items) == 1
    group.do("set_options", options={"party_sheets": False})
    assert selectors.story_of(group.view(bo), ann).items == []
