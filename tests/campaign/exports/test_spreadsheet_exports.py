import csv
import io
from dataclasses import replace

import pytest
from openpyxl import load_workbook

from rules.state.records import Character, ChosenOptions, Counter, Skill, Source
from tests.factories import Group
from tests.files.hands import browser_of, download, imported, look, new_game, party
from tests.files.stories import RULESETS, SECRET, in_mid_play

pytestmark = pytest.mark.django_db
FORMATS = pytest.mark.parametrize("format", ["csv", "xlsx"])
AWKWARD = [
    *(
        "=SUM(A1)",
        "+1",
        "-x",
        "@here",
        "'=quoted",
        "'Arry",
        "007",
        "Total",
        "Name",
        "Students",
        "Teacher",
        "Notes",
        "Attribute",
    ),
    *("Wit", "INT", "Level", "XP", "Marked", "Club XP", "Lore (Wit)", "Lore (skill)", "n/a", "# 1", "---", "yes"),
    *(
        '"Red" Jack',
        "a;b|c,d",
        "_x0041_",
        "#REF!",
        "<r>&</r>",
        "{=A1}",
        "Note: this is a rather long name to have",
        "STR",
        "CON",
        "DEX",
    ),
]


def comparable(game):
    """Everything that a sheet carries, without ids or the ruleset's own bookkeeping."""

    def shown(record):
        if isinstance(record, Character | Source) and record.fee:
            record = replace(record, fee_counter=game.counters[record.fee_counter].name)
        if isinstance(record, Source):
            return replace(record, id="", skill=game.skills[record.skill].name)
        if isinstance(record, Counter):
            return replace(record, id="")
        if isinstance(record, Character):
            record = replace(record, counters={each.name: value for each, value in game.counters_of(record)})
        kept = {name: value for name, value in record.tallies.items() if name not in game.rules.bookkeeping}
        return replace(record, id="", tallies=kept)

    named = {
        (each.record_type, each.name): shown(each)
        for each in game.records()
        if isinstance(each, Character | Skill | Source | Counter)
    }
    sheets = {
        name: {k: v for k, v in sheet.items() if k not in game.rules.bookkeeping} for name, sheet in party(game).items()
    }
    return named, sheets


def assert_round_trip(group, format):
    content, game = download(group, f"sheets.{format}"), group.game
    again = look(content, game)
    # Sources and conditions outlast a change to a preset that has none. They are exported, and listed as skipped.
    has_conditions = any(each.conditions for each in game.characters.values())
    dormant = ["“Conditions”"] * (has_conditions and not game.rules.conditions)
    dormant += ["these rules have no study sources"] * bool(game.sources and not game.rules.has_sources)
    assert len(again.skipped) == len(dormant)
    assert all(words in why for words, why in zip(dormant, again.skipped, strict=True))
    assert (again.problems, again.changed, again.digest) == ([], [], "")
    copy = imported(content, new_game(game.rules.name))
    if has_conditions:
        copy.put(ChosenOptions(copy.options | {"preset": "d20"}))
        imported(content, copy)
    assert comparable(copy) == comparable(game)


@FORMATS
@pytest.mark.parametrize("ruleset", RULESETS)
def test_exported_sheets_import_again_unchanged_here_or_into_a_new_campaign(ruleset, format):
    group = in_mid_play(ruleset)
    group.do("edit_skill", skill="Pâtisserie", retired=True)
    group.add("Old Tom", status="dead", students=0)
    assert_round_trip(group, format)


@FORMATS
def test_a_skill_that_has_just_been_taught_still_cannot_be_taught_in_the_copy(format):
    group = Group("marks", preset="d20")
    group.add("Ann", skills={"Swords": 1, "Bows": 1})
    group.add("Master", npc=True, skills={"Swords": 18})
    group.do("plan", character="Ann", skill="Swords", teacher="Master")
    group.do("pass_time", weeks=10)
    copy = imported(download(group, f"sheets.{format}"), new_game("marks", preset="d20"))
    ann = copy.named(Character, "Ann")
    pools = [copy.pool(ann.id, copy.named(Skill, name).id) for name in ("Swords", "Bows")]
    assert [(pool.level, pool["taught"]) for pool in pools] == [(2, 1), (1, 0)]
    assert "rise by experience" in copy.rules.teacher_problem(ann, 18, ann, pools[0])


@pytest.mark.parametrize("ruleset", RULESETS)
def test_the_sheets_leave_out_only_what_is_about_one_week_of_this_calendar(ruleset):
    assert all(name.endswith("_week") or name == "gained" for name in new_game(ruleset).rules.bookkeeping)


@FORMATS
@pytest.mark.parametrize("ruleset", RULESETS)
def test_names_that_look_like_formulas_numbers_or_headings_survive(ruleset, format):
    group = Group(ruleset)
    characters = [{"name": name, "notes": name, "skills": dict.fromkeys(AWKWARD, 1)} for name in AWKWARD]
    sources = [{"name": name, "skill": name} for name in AWKWARD] * group.game.rules.has_sources
    graded = {"min_level": 1, "obscurity": -2} if group.game.rules.graded_sources else {}
    group.do("import", characters=characters, sources=[source | graded for source in sources])
    group.add(
        "Zed", attributes=dict.fromkeys(["=A1", "Level", "Notes", "Skill", "Name", "Known", "Students"], 2), students=1
    )
    assert_round_trip(group, format)


@FORMATS
@pytest.mark.parametrize("ruleset", RULESETS)
def test_counters_keep_their_values_bounds_and_secrecy_whatever_they_are_called(ruleset, format):
    group = Group(ruleset)
    names = [*AWKWARD, "Counter", "Conditions", "HP", "Hit points", "Max HP", "NPCs"]
    group.add("Ann", counters=dict.fromkeys(names, 3), skills={"Counter": 1, "HP": 2, "Tea (counter)": 1})
    group.add("Bo", counters={"Luck": 80, "Debt": -123_456_789})
    group.do("edit_counter", counter="Luck", low=None, high=70, rollable=False)
    group.do("edit_counter", counter="Debt", high=0, hidden=True)
    group.do("add_counter", name="Glory", low=0, rollable=True)
    assert_round_trip(group, format)


@FORMATS
def test_conditions_come_back_and_an_export_from_before_them_clears_them(format):
    group = Group("marks", preset="d20")
    group.add("Ann", conditions=["Dazed", "Angry"], attributes={"AGL": 14}, skills={"Evade": 12})
    group.add("Bo")
    assert_round_trip(group, format)
    content = download(group, f"sheets.{format}")
    group.do("set_condition", character="Bo", condition="Scared")
    assert look(content, group.game).changed == [("Bo", "Is no longer Scared.")]
    group.do("set_options", options={"preset": "d100"})
    assert_round_trip(group, format)


@FORMATS
def test_skills_called_luck_and_pow_stay_skills_beside_the_counter_and_the_characteristic(format):
    group = Group("marks")
    for name in ("Luck", "POW"):
        group.do("add_skill", name=name)
    group.add("Ann", skills={"Luck": 40, "POW": 45}, counters={"Luck": 50}, attributes={"POW": 55})
    assert_round_trip(group, format)
    group.do("convert_skill", skill="Luck", to="counter")
    assert_round_trip(group, format)


def test_a_hidden_counter_is_in_no_export_of_a_players_and_moving_it_changes_none():
    group = Group("marks")
    group.do("add_counter", name=SECRET, hidden=True)
    group.do("edit_counter", counter="Sanity", hidden=True)
    group.add("Ann", counters={"Luck": 50, "Sanity": 61, SECRET: 4321})
    player, names = group.seat("Ann"), ("sheets.csv", "history.csv", "campaign.json")
    before = [download(group, name, player) for name in names]
    workbook = load_workbook(io.BytesIO(download(group, "sheets.xlsx", player)))
    assert list(workbook["Counters"].values) == [("Counter", "Lowest", "Highest", "Rollable"), ("Luck", 0, 99, "yes")]
    for text in (*map(bytes.decode, before), str([list(sheet.values) for sheet in workbook])):
        assert not [secret for secret in (SECRET, "Sanity", "4321") if secret in text]
    group.do("adjust", character="Ann", counter=SECRET, amount="1d6")
    group.do("import", characters=[{"name": "Ann", "counters": {"Sanity": 12}}])
    assert [download(group, name, player) for name in names] == before


@pytest.mark.parametrize("what", ["sheets", "history"])
def test_a_name_like_a_formula_stays_text(what):
    group = Group()
    group.add("=SUM(A1)", attributes={"Wit": -1})
    cells = [
        cell for sheet in load_workbook(io.BytesIO(download(group, f"{what}.xlsx"))) for row in sheet for cell in row
    ]
    assert {cell.data_type for cell in cells if cell.value == "=SUM(A1)"} == {"s"}
    written = [cell for row in csv.reader(io.StringIO(download(group, f"{what}.csv").decode())) for cell in row]
    assert "'=SUM(A1)" in written
    assert not [cell for cell in written if cell.startswith(("=", "+", "@", "'-1"))]


def test_the_history_has_each_line_with_its_dice_and_its_fate():
    rows = list(csv.DictReader(io.StringIO(download(in_mid_play("pools"), "history.csv").decode("utf-8-sig"))))
    sword = [(row["Date"], row["Dice"], row["Standing"]) for row in rows if row["Action"] == "Ann: Sword"]
    assert sword == [("1921-03-14", "d10:9 d10:9", "corrected"), ("1921-03-14", "d10:8 d10:8", "standing")]


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_players_spreadsheets_hold_no_secret(ruleset):
    group = in_mid_play(ruleset)
    player = group.seat("Ann")
    for what in ("sheets", "history"):
        assert SECRET.encode() in download(group, f"{what}.csv")
        text = download(group, f"{what}.csv", player).decode()
        workbook = load_workbook(io.BytesIO(download(group, f"{what}.xlsx", player)))
        for said in (text, str([list(sheet.values) for sheet in workbook])):
            assert "Ferryman" in said
            assert SECRET not in said


@pytest.mark.parametrize(
    ("name", "disposition"),
    [
        ('a"; x=../b\\', 'attachment; filename="a-xb-sheets.csv"'),
        ("Zoë", "attachment; filename*=utf-8''zo%C3%AB-sheets.csv"),
        ("???", 'attachment; filename="campaign-sheets.csv"'),
    ],
)
def test_a_downloads_name_is_safe_in_its_header(name, disposition):
    group = Group(name=name)
    reply = browser_of(group.gm).get(f"{group.url}files/sheets.csv")
    assert (reply["Content-Disposition"], reply.getvalue()[:3]) == (disposition, b"\xef\xbb\xbf")
