import csv
import io
from dataclasses import replace

import pytest
from openpyxl import load_workbook

from rules.state.records import Character, Skill, Source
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
        if isinstance(record, Source):
            return replace(record, id="", skill=game.skills[record.skill].name)
        kept = {name: value for name, value in record.tallies.items() if name not in game.rules.bookkeeping}
        return replace(record, id="", tallies=kept)

    named = {
        (each.record_type, each.name): shown(each)
        for each in game.records()
        if isinstance(each, Character | Skill | Source)
    }
    sheets = {
        name: {k: v for k, v in sheet.items() if k not in game.rules.bookkeeping} for name, sheet in party(game).items()
    }
    return named, sheets


def assert_round_trip(group, format):
    content, game = download(group, f"sheets.{format}"), group.game
    again = look(content, game)
    # Sources outlast a change to a preset that has none. They are exported, and the import says why they stay out.
    dormant = [True] if game.sources and not game.rules.has_sources else []
    assert ["these rules have no study sources" in why for why in again.skipped] == dormant
    assert (again.problems, again.changed, again.digest) == ([], [], "")
    assert comparable(imported(content, new_game(game.rules.name))) == comparable(game)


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
