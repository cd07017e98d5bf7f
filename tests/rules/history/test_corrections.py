from contextlib import suppress
from random import Random

import pytest

from rules.basics.refusals import Refusal
from rules.history import corrections
from rules.systems import RULESETS
from tests.rules.tabletop import Tabletop, outcome, words
from tests.rules.whims import Whims, ramble, set_the_scene


def school(known=False, **options):
    """Dice of 10 and 8 tie Ann's lesson."""
    table = Tabletop(**options)
    table.add("Ann", skills={"Law": 2})
    table.add("Judge", npc=True, known=known, skills={"Law": 9})
    table.plan("Ann", "Law", teacher="Judge")
    return table


def faces(played):
    return [throw.dice for _, throw in played.tape]


@pytest.mark.parametrize(("mode", "result", "xp"), [("keep", "failure", 1), ("recompute", "solid_failure", 0)])
@pytest.mark.parametrize(
    "later", [{"target": 16, "dice": [5, 5]}, {"total": 12, "opponent": {"character": "Judge", "dice": [3, 4]}}]
)
def test_a_later_check_keeps_its_outcome_and_says_so_unless_recomputed(mode, result, xp, later):
    table = school(known=True)
    table.do("check", character="Ann", skill="Law", **later)
    index, skills = (0, {"Law": 1}) if "target" in later else (1, {"Law": 10})
    again = table.correct(table.story[index], {"skills": skills}, later_outcomes=mode).replayed[-1]
    assert (outcome(again), table.pool("Ann", "Law").xp) == (result, xp)
    assert ("stands as first told" in words(again)) == (mode == "keep")


@pytest.mark.parametrize(("mode", "week"), [("keep", 2), ("recompute", 4)])
def test_a_run_passes_the_weeks_that_it_passed_unless_recomputed(mode, week):
    table = school()
    edit = table.do("edit_character", character="Judge", skills={"Law": 2}, reason="Typo")
    table.do("pass_time", weeks=3)
    correction = table.correct(edit, None, later_outcomes=mode)
    assert (table.game.week, len(correction.moved)) == (week, mode == "recompute")


def test_a_moved_run_keeps_its_dice_its_tie_and_its_ruling():
    table = school(ties="ask")
    first = table.week("Ann", "Law", lesson=[1, 1])
    table.week("Ann", "Law", lesson=[10, 8])
    table.do("decide", pending=table.question().id, choice="succeed")
    assert table.correct(first, None).illegal == []
    assert (table.game.week, table.progress("Ann", "Law"), table.game.pending) == (2, (2, 1), {})


@pytest.mark.parametrize(("mode", "illegal"), [("keep", 0), ("recompute", 1)])
def test_a_tie_that_newly_arises_is_left_open(mode, illegal):
    table = school(ties="ask")
    check = table.check("Ann", "Law", outcome="success")
    table.week("Ann", "Law", lesson=[10, 8])
    table.week("Ann", "Law", lesson=[1, 1])
    assert len(table.correct(check, None, later_outcomes=mode).illegal) == illegal
    assert table.question().kind == "tie"


def test_later_actions_and_their_dice_follow_a_corrected_name():
    table = school()
    run = table.do("pass_time", weeks=4)
    table.check("Ann", "Law", target=3)
    before = table.progress("Ann", "Law")
    for old, new in (("Ann", "Anna"), ("Anna", "Hannah")):
        correction = table.correct(table.story[0], {"name": new})
        assert (correction.illegal, table.character(old), table.progress(new, "Law")) == ([], None, before)
        assert faces(correction.replayed[3]) == faces(run)


def test_withdrawing_a_skills_new_name_leaves_later_checks_on_that_skill():
    table = school()
    rename = table.do("edit_skill", skill="Law", name="Justice")
    table.check("Ann", "Justice", outcome="success")
    table.correct(rename, None)
    assert (table.progress("Ann", "Law"), len(table.game.skills)) == ((2, 1), 1)


def test_withdrawing_a_character_costs_their_own_actions_and_not_the_partys():
    table = school()
    table.week("Ann", "Law", lesson=[10, 10])
    table.do("end_scenario", wait=["Ann"])
    correction = table.correct(table.story[0], None)
    assert ([played.kind for played, _ in correction.illegal], table.game.week) == (["plan"], 2)


def test_a_group_check_goes_on_without_someone_who_was_never_there():
    table = school()
    joined = table.add("Bo")
    table.do("group_check", checks=[{"character": name, "skill": "Law", "outcome": "tie"} for name in ("Ann", "Bo")])
    table.do("group_check", checks=[{"character": "Bo", "skill": "Law", "outcome": "tie"}])
    correction = table.correct(joined, None)
    assert ([played.title for played in correction.replayed], table.progress("Ann", "Law")) == (["Ann: Law"], (2, 1))
    assert [why for _, why in correction.illegal] == ["There is nobody called “Bo” here."]


def test_a_regrade_keeps_the_dice_and_cannot_be_aimed_at_the_opponent():
    table = school()
    check = table.check("Ann", "Law", opponent={"character": "Judge", "modifier": 30})
    with pytest.raises(Refusal, match="opponent’s outcome follows"):
        table.regrade(check, "success", character="Judge")
    (again,) = table.regrade(check, "Solid success").replayed
    assert ([each.outcome for each in again.entries], faces(again)) == (
        ["solid_success", "solid_failure"],
        faces(check),
    )


def test_one_check_of_a_group_can_be_regraded():
    table = school()
    checks = [{"character": name, "skill": "Law", "target": 99} for name in ("Judge", "Ann")]
    (again,) = table.regrade(table.do("group_check", checks=checks), "tie", character="ann").replayed
    assert [each.outcome for each in again.entries] == ["great_failure", "tie"]


def test_a_refused_replacement_changes_nothing():
    table = school()
    before = table.state()
    with pytest.raises(Refusal, match="nobody called"):
        table.correct(table.story[2], {"teacher": "Nemo"})
    assert table.state() == before


class LoadedDice:
    """Every die of an action falls alike, so two tellings roll the same without sharing a tape."""

    def __init__(self, id):
        self.height = Random(id).random()

    def randrange(self, sides):
        return int(self.height * sides)


@pytest.mark.parametrize("ruleset", RULESETS)
def test_correcting_with_recompute_equals_having_entered_it_correctly(ruleset, monkeypatch):
    monkeypatch.setattr(corrections, "Random", LoadedDice)
    kinds, compared = [kind for kind in Whims.KINDS if kind not in ("rename", "add_character")], 0
    for seed in range(30):
        *_, table = ramble(ruleset, seed, 40, kinds, LoadedDice)
        random, right = Random(seed), Tabletop(ruleset)
        set_the_scene(right)
        story = table.story[right.played :]
        # Somebody whom an import added keeps their id through a correction, so the two tellings would differ in it.
        wrong = random.choice([played for played in story if played.kind != "import"])
        for played in story:
            values = played.request
            if played is wrong:
                values = replacement = Whims(right.game, random).action(random.choice(kinds)) if seed % 4 else None
            elif played.kind == "schedule":
                # Scheduled weeks stay as far ahead as they were.
                values = values | {"weeks": [week + right.game.week - played.week for week in values["weeks"]]}
            elif "checks" in values:
                present = [each.name for each in right.game.characters.values() if each.active]
                values = values | {"checks": [each for each in values["checks"] if each["character"] in present]}
            right.played, right.random = int(played.id[1:]), LoadedDice(played.id)
            with suppress(Refusal):
                if values:
                    right.do(values["kind"], **{name: value for name, value in values.items() if name != "kind"})
        if replacement is None or wrong.id in [played.id for played in right.story]:
            wrong.request, wrong.tape = {}, []
            table.correct(wrong, replacement, later_outcomes="recompute")
            assert table.state() == right.state(), seed
            assert [each.entries for each in table.story] == [each.entries for each in right.story], seed
            compared += 1
    assert compared >= 15


@pytest.mark.parametrize("ruleset", RULESETS)
@pytest.mark.parametrize("mode", ["keep", "recompute"])
def test_correcting_any_action_to_itself_changes_nothing(ruleset, mode):
    for seed in range(10):
        *_, table = ramble(ruleset, seed, 40)
        before, played = table.state(), Random(seed).choice(table.story)
        same = corrections.as_rolled(table.game, played).model_dump(mode="json", exclude_unset=True)
        assert (table.correct(played, same, later_outcomes=mode).illegal, table.state()) == ([], before), seed
