from dataclasses import replace
from pathlib import Path

import pytest

from rules.basics import limits
from rules.basics.refusals import Refusal
from rules.state.invariants import refuse_unsound
from rules.state.records import Pending, Plan, Pool
from tests.rules.tabletop import Tabletop, words

CHECK = {"character": "Ann", "skill": "Law", "target": 9}


@pytest.fixture
def table():
    table = Tabletop()
    table.add("Ann", skills={"Law": 1})
    table.do("add_source", name="Book", skill="Law", min_level=1, obscurity=9)
    table.plan("Ann", "Law", source="Book")
    table.do("request_roll", checks=[CHECK])
    return table


@pytest.mark.parametrize(
    ("limit", "kind", "fields"),
    [
        ("CHARACTERS", "add_character", {"name": "Bo"}),
        ("SKILLS", "add_skill", {"name": "Art"}),
        ("SKILLS", "check", CHECK | {"skill": "Art"}),
        ("SOURCES", "add_source", {"name": "Scroll", "skill": "Law", "min_level": 1, "obscurity": 9}),
        ("SKILLS_ON_A_SHEET", "edit_character", {"character": "Ann", "skills": {"Art": 1}, "reason": "Why"}),
        ("SKILLS_ON_A_SHEET", "check", CHECK | {"skill": "Art", "dice": [9, 9]}),
        ("LISTED_SKILLS", "award", {"character": "Ann", "skill": "Art", "what": "xp", "reason": "Why"}),
        ("ATTRIBUTES_ON_A_SHEET", "add_character", {"name": "Bo", "attributes": {"Wit": 1, "Luck": 1}}),
        ("OPEN_QUESTIONS", "check", CHECK | {"secret": True}),
        ("PLAN_WEEKS_IN_A_RUN", "pass_time", {"weeks": 2}),
        ("LAST_WEEK", "pass_time", {}),
    ],
)
def test_a_count_is_allowed_at_its_limit_and_refused_past_it(table, monkeypatch, limit, kind, fields):
    monkeypatch.setattr(limits, limit, 1)
    table.refuses("the limit is 1", kind, **fields)
    monkeypatch.setattr(limits, limit, 2)
    assert table.do(kind, **fields).entries


@pytest.mark.parametrize(
    ("says", "kind", "fields"),
    [
        ("80 characters", "add_character", {"name": "x" * 81}),
        ("cannot be shown", "add_character", {"name": "a\0b"}),
        ("10000 characters", "add_character", {"name": "Bo", "notes": "x" * 10_001}),
        ("300 characters", "edit_character", {"character": "Ann", "reason": "x" * 301}),
        ("9999 or less", "check", CHECK | {"modifier": 10_000}),
        ("1000 or less", "check", CHECK | {"dice": [1001]}),
        ("at most 101", "check", CHECK | {"dice": [1] * 102}),
        ("at most 200", "group_check", {"checks": [CHECK] * 201}),
        ("520 or less", "pass_time", {"weeks": 521}),
        ("^choice: Give “succeed”", "decide", {"pending": "x", "choice": "maybe"}),
    ],
)
def test_a_field_past_its_limit_is_named(table, says, kind, fields):
    table.refuses(says, kind, **fields)


def test_play_never_makes_a_number_that_could_not_be_typed_in():
    pools = Tabletop()
    pools.add("Ann", skills={"Law": 9_999}, xp={"Law": 9_999})
    assert "highest" in words(pools.check("Ann", "Law", outcome="success"))
    table = Tabletop("chimera")
    table.add("Ann", level=100, bonus=9_998, points=9_998, skills={"Law": 9_999}, attributes={"WL": 9_999})
    table.check("Ann", "Art", 2, 2, target=9_999, clutch=1, keep=2)
    assert table.character("Ann")["bonus"] == 9_999
    table.do("end_scenario")
    assert table.character("Ann")["points"] == 9_999
    table.refuses("cannot be 10000", "spend", character="Ann", on="skill", name="Law")
    table.refuses("cannot be 10000", "spend", character="Ann", on="attribute", name="WL")
    table.refuses("the limit is 100", "spend", character="Ann", on="level")


@pytest.mark.parametrize(
    ("says", "spoil"),
    [
        ("no such tally", lambda ann, law: Pool(ann.id, law, 1, tallies={"marked": 1})),
        ("no more XP", lambda ann, law: Pool(ann.id, law, 1, 2)),
        ("cannot be −1", lambda ann, law: Pool(ann.id, law, -1)),
        ("not in the campaign", lambda ann, law: Plan(ann.id, law, teacher="gone")),
        ("used twice", lambda ann, law: replace(ann, id="twin", name="ANN")),
        ("one line", lambda ann, law: replace(ann, name="a\0")),
        ("cannot read", lambda ann, law: Pending("p", "held", ann.id, law, 1)),
        ("cannot read", lambda ann, law: Pending("p", "keep_die", ann.id, law, 1)),
    ],
)
def test_a_record_that_play_could_not_have_made_is_named(table, says, spoil):
    refuse_unsound(table.game)
    table.game.put(spoil(table.character("Ann"), table.pool("Ann", "Law").skill))
    with pytest.raises(Refusal, match=says):
        refuse_unsound(table.game)


def test_the_manual_states_every_limit():
    manual = (Path(__file__).parents[3] / "docs/limits.md").read_text(encoding="utf-8")
    assert [name for name, value in vars(limits).items() if name.isupper() and f" {value:,} " not in manual] == []
