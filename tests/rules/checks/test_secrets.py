"""Hidden opponents, secret checks and requested rolls, in every ruleset that has them."""

import pytest

from rules.state.visibility import seen_by
from rules.systems import RULESETS
from tests.rules.tabletop import Tabletop, outcome, words

OPPOSABLE = [name for name, ruleset in RULESETS.items() if "opponent" in ruleset.Check.model_fields]


def alley(ruleset, score=9, **options):
    table = Tabletop(ruleset, **options)
    table.add("Ann", skills={"Sword": 4})
    table.add("Assassin", npc=True, skills={"Garrotte": score})
    return table


def as_seen(table):
    return list(seen_by(table.game, table.player("Ann")).records())


def dice(table, *faces):
    """As many of these as the ruleset's check takes."""
    return list(faces[: 2 if table.game.rules.name == "pools" else 1])


def against_a_target(table):
    return {"target": 10} if "target" in table.game.rules.Check.model_fields else {}


@pytest.mark.parametrize("ruleset", OPPOSABLE)
@pytest.mark.parametrize("ann_starts", [True, False])
def test_a_player_hears_the_same_whatever_the_hidden_opponents_score(ruleset, ann_starts):
    heard = set()
    for score in (9, 10):
        table = alley(ruleset, score)
        ann = {"character": "Ann", "skill": "Sword", "dice": dice(table, 5, 2)}
        assassin = {"character": "Assassin", "skill": "Garrotte", "dice": dice(table, 9, 9)}
        first, second = (ann, assassin) if ann_starts else (assassin, ann)
        heard.add(words(table.do("check", **first, opponent=second), secrets=False))
    (only,) = heard
    assert "against an opponent" in only
    assert not any(secret in only for secret in ("Assassin", "Garrotte"))


@pytest.mark.parametrize("ruleset", RULESETS)
@pytest.mark.parametrize("let_go", ["reveal", "discard", "pass_time", "end_scenario"])
def test_a_secret_check_shows_nothing_until_it_is_revealed(ruleset, let_go):
    table = alley(ruleset)
    before = as_seen(table)
    secret = table.check("Ann", "Sword", *dice(table, 3, 6), secret=True, **against_a_target(table))
    assert (secret.secret, as_seen(table)) == (True, before)
    played = table.do(let_go, **{"action": secret.id} if let_go in ("reveal", "discard") else {})
    assert table.game.pending == {}
    assert (secret.entries[0].working in words(played, secrets=False)) == (let_go == "reveal")


def test_held_learning_is_applied_in_order_before_the_weeks_plans():
    table = alley("pools")
    table.add("Coach", skills={"Sword": 9})
    table.plan("Ann", "Sword", teacher="Coach")
    for _ in range(2):
        table.check("Ann", "Sword", outcome="success", secret=True)
    assert (table.week().tape, table.progress("Ann", "Sword")) == ([], (4, 1))


def test_a_secret_flash_keeps_its_typed_die_through_a_regrade():
    table = alley("kore")
    secret = table.check("Ann", "Sword", 1, 5, secret=True)
    table.regrade(secret, "success")
    assert "5, needing more than 4" in words(table.do("reveal", action=secret.id))


@pytest.mark.parametrize("ruleset", RULESETS)
def test_against_a_hidden_target_a_player_sees_only_the_faces(ruleset):
    table = alley(ruleset)
    before = as_seen(table)
    check = {"character": "Ann", "skill": "Sword", "modifier": 777} | against_a_target(table)
    asked = table.do("request_roll", checks=[check], hidden_target=True)
    assert "777" not in f"{as_seen(table)} {words(asked)}"
    played = table.do("answer", pending=table.question().id, dice=dice(table, 2, 2), by=table.player("Ann"), ask=True)
    (shown,) = [entry for entry in played.entries if not entry.secret]
    assert (shown.dice[0][1], shown.outcome, shown.working, as_seen(table)) == (2, "", "", before)


def test_a_clutch_against_a_hidden_target_shows_no_meanings_and_holds_the_bonus():
    table = alley("chimera")
    ann = table.player("Ann")
    table.do("request_roll", checks=[{"character": "Ann", "skill": "Sword", "target": 20}], hidden_target=True)
    table.do("answer", pending=table.question().id, dice=[3, 17], clutch=1, by=ann)
    (choice,) = seen_by(table.game, ann).pending.values()
    assert table.game.rules.choices(choice) == [(3, "", 0), (17, "", 0)]
    kept = table.do("decide", pending=choice.id, choice=17, by=ann)
    assert table.character("Ann")["bonus"] == 0
    table.do("reveal", action=kept.id)
    assert table.character("Ann")["bonus"] == 5


@pytest.mark.parametrize("ruleset", OPPOSABLE)
def test_a_request_follows_renames_and_never_hands_a_player_the_opponents_dice(ruleset):
    table = alley(ruleset)
    check = {"character": "Ann", "skill": "Sword", "opponent": {"character": "Assassin", "skill": "Garrotte"}}
    table.do("request_roll", checks=[check])
    table.do("edit_character", character="Ann", name="Anna")
    table.do("edit_character", character="Assassin", name="Viper")
    table.do("edit_skill", skill="Garrotte", name="Wire")
    table.add("Assassin")
    played = table.do("answer", pending=table.question().id, dice=dice(table, 9, 9), by=table.player("Anna"), ask=True)
    assert [(e.who, e.subject) for e in played.entries if e.kind == "check"] == [("Anna", "Sword"), ("Viper", "Wire")]


def test_a_request_leaves_the_dice_to_the_player_and_the_outcome_to_the_gm():
    table, check = alley("pools", player_dice=False), {"character": "Ann", "skill": "Sword", "target": 2}
    table.refuses("Leave the dice", "request_roll", checks=[check | {"total": 0}])
    alley("chimera").refuses("player’s to declare", "request_roll", checks=[check | {"clutch": 1}])
    table.do("request_roll", checks=[check])
    table.week()
    answer = {"pending": table.question().id, "by": table.player("Ann")}
    table.refuses("Only the GM", "answer", outcome="success", **answer)
    table.refuses("the app rolls", "answer", dice=[10, 10], **answer)
    assert outcome(table.do("answer", **answer)).endswith("success")


def test_with_closed_sheets_a_title_names_nobody_elses_doings():
    table = alley("pools", party_sheets=False)
    table.add("Bo")
    checks = [{"character": who, "skill": skill, "target": 9} for who, skill in (("Ann", "Sword"), ("Bo", "Theft"))]
    assert table.do("group_check", checks=checks).title == "The group: several rolls"
    assert table.plan("Bo", "Garrotte", teacher="Assassin", make_known=True).title == "Plans change"


def test_a_player_can_read_an_owed_mark_whose_skill_has_left_the_sheet():
    table = alley("kore")
    table.check("Ann", "Sword", 2)
    table.do("end_scenario", wait=["Ann"])
    table.do("edit_character", character="Ann", skills={"Sword": None}, reason="Amnesia")
    assert set(table.question().skills) == seen_by(table.game, table.player("Ann")).skills.keys()


def secret_group(table):
    checks = [{"character": who, "skill": "Spot", "outcome": "success", "secret": True} for who in ("Ann", "Bill")]
    table.add("Bill")
    return table.do("group_check", checks=checks)


@pytest.mark.parametrize("ruleset", RULESETS)
def test_one_row_of_a_secret_group_check_is_revealed_or_discarded_alone(ruleset):
    table = alley(ruleset)
    secret = secret_group(table)
    revealed = table.do("reveal", action=secret.id, character="Bill")
    assert "Ann" not in words(revealed)
    assert table.question().character == table.character("Ann").id
    table.refuses("Nothing is held", "discard", action=secret.id, character="Bill")
    table.do("discard", action=secret.id, character="Ann")
    assert table.game.pending == {}


def test_discarding_one_side_of_an_opposed_check_keeps_the_others_learning():
    table = alley("pools")
    table.add("Bill", skills={"Sword": 4})
    secret = table.check("Ann", "Sword", 5, 5, secret=True, opponent={"character": "Bill", "dice": [5, 6]})
    table.do("discard", action=secret.id, character="Ann")
    table.week()
    assert (table.progress("Ann", "Sword"), table.progress("Bill", "Sword")) == ((4, 0), (4, 1))


def test_revealing_a_hidden_npcs_check_does_not_claim_to_show_anything():
    table = alley("chimera")
    secret = table.check("Assassin", "Garrotte", 9, target=12, secret=True)
    played = table.do("reveal", action=secret.id)
    assert (played.title, played.secret) == ("Still hidden from the players: Assassin: Garrotte", True)


@pytest.mark.parametrize("let_go", ["reveal", "pass_time"])
def test_a_held_result_is_judged_by_the_options_that_it_was_rolled_under(let_go):
    table = alley("pools")
    secret = table.check("Ann", "Sword", 4, 4, target=14, secret=True)
    table.do("set_options", options={"xp_from": "success"})
    table.do(let_go, **{"action": secret.id} if let_go == "reveal" else {})
    assert (outcome(secret), table.progress("Ann", "Sword")) == ("failure", (4, 1))


@pytest.mark.parametrize("ruleset", OPPOSABLE)
@pytest.mark.parametrize("ann_starts", [True, False])
@pytest.mark.parametrize("given", [None, "success"])
def test_fixing_a_hidden_opponents_score_changes_nothing_that_the_player_reads(ruleset, ann_starts, given):
    table = alley(ruleset)
    ann = {"character": "Ann", "skill": "Sword", "dice": dice(table, 3, 3)}
    assassin = {"character": "Assassin", "skill": "Garrotte", "dice": dice(table, 3, 3)}
    first, second = (ann, assassin) if ann_starts else (assassin, ann)
    check = table.do("check", **first, opponent=second, outcome=given)
    correction = table.correct(table.story[1], {"skills": {"Garrotte": 1}})
    assert words(correction.replayed[-1], secrets=False) == words(check, secrets=False)
    assert correction.summary.secret


def test_regrading_a_roll_against_a_hidden_target_is_secret_until_it_is_revealed():
    table = alley("pools")
    table.do("request_roll", checks=[{"character": "Ann", "skill": "Sword", "target": 20}], hidden_target=True)
    answer = table.do("answer", pending=table.question().id, dice=[4, 4], by=table.player("Ann"))
    assert table.regrade(answer, "success").summary.secret
    table.do("reveal", action=answer.id)
    told = words(table.regrade(answer, "solid_success").summary, secrets=False)
    assert "Corrected “Revealed: Ann: Sword” in week 1." in told


def test_a_change_to_a_requests_hidden_target_is_shown_to_the_gm_alone():
    table = alley("pools")
    check = {"character": "Ann", "skill": "Sword", "target": 20}
    asked = table.do("request_roll", checks=[check], hidden_target=True)
    correction = table.correct(asked, {"checks": [check | {"target": 15, "modifier": -2}]})
    assert [entry.text for entry in correction.differences] == [
        "The requested roll: target 20 → 15, modifier not given → −2."
    ]
    assert correction.summary.secret


def test_a_hidden_teacher_shows_only_what_the_lessons_rest_on():
    table = alley("pools")
    table.do("add_skill", name="Baking", attribute="Sense")
    sheet = {"skills": {"Baking": 5, "Poisons": 9, "Teaching": 2}, "attributes": {"Sense": 1, "Wit": 3}}
    table.add("Cook", npc=True, **sheet)
    table.plan("Ann", "Baking", teacher="Cook")
    seen = seen_by(table.game, table.player("Ann"))
    cook = seen.characters[table.character("Cook").id]
    assert {seen.skills[id].name: pool.level for id, pool in seen.sheet(cook.id).items()} == {
        "Baking": 5,
        "Teaching": 2,
    }
    assert (cook.attributes, table.player("Ann").reads(seen, cook)) == ({"Sense": 1}, False)
    assert "Poisons" not in str(list(seen.records()))
    table.do("edit_character", character="Cook", known=True)
    assert "Poisons" in str(as_seen(table))
