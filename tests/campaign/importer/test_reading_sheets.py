import csv
import io

import pytest
from openpyxl import Workbook

from campaign.importer import limits
from rules.basics.refusals import Refusal
from rules.state.records import Character, Skill, Source
from tests.files.hands import imported, look, new_game, ods, party, xlsx, zipped

WIDE = [
    ["Name", "Agility", "Wit", "Rowing", "Rowing XP", "Crème brûlée"],
    ["Chloé", 2, -1, 4, 3, None],
    ["Reyes, Tom", 0, 1, None, None, 0],
]
SIDEWAYS = [["Skill", *line[1:]] if not at else list(line) for at, line in enumerate(zip(*WIDE, strict=True))]
LONG = [
    ["Character", "Skill", "Level", "XP"],
    *(["Chloé", *line] for line in (["Agility", 2, None], ["Wit", -1, None], ["Rowing", 4, 3])),
    *(["Reyes, Tom", *line, None] for line in (["Agility", 0], ["Wit", 1], ["Crème brûlée", 0])),
]
PARTY = {
    "Chloé": {"Agility": 2, "Wit": -1, "Rowing": (4, {"xp": 3})},
    "Reyes, Tom": {"Agility": 0, "Wit": 1, "Crème brûlée": 0},
}


def text(rows, **style):
    csv.writer(file := io.StringIO(), **style).writerows(rows)
    return file.getvalue()


def each_cell(rows, change):
    return [[change(cell) for cell in row] for row in rows]


def each_number(rows, change):
    return each_cell(rows, lambda cell: change(cell) if isinstance(cell, int) else cell)


SAVED = {
    "plain": text,
    "tabs": lambda rows: text(rows, delimiter="\t"),
    "a German Excel": lambda rows: text(each_number(rows, lambda n: f"{n},00"), delimiter=";").encode("cp1252"),
    "Unicode text": lambda rows: text(rows, delimiter="\t").encode("utf-16"),
    "a byte-order mark": lambda rows: text(rows).encode("utf-8-sig"),
    "old Mac lines": lambda rows: text(rows, lineterminator="\r"),
    "all quoted": lambda rows: text(rows, quoting=csv.QUOTE_ALL),
    "a separator line": lambda rows: "sep=;\n" + text(rows, delimiter=";"),
    "stray spaces": lambda rows: text(each_cell(rows, lambda cell: f" {'' if cell is None else cell}\xa0")),
    "signs": lambda rows: text(each_number(rows, lambda n: f"{n:+}".replace("-", "−"))),
    "exponents": lambda rows: text(each_number(rows, lambda n: f"{n:.2E}")),
    "dashes for nothing": lambda rows: text(each_cell(rows, lambda cell: "—" if cell is None else cell)),
    "shouting": lambda rows: text(each_cell(rows, lambda c: c.upper() if c in ("Name", "Skill", "Wit", "XP") else c)),
    "a title": lambda rows: text([["The crew"], ["Updated", "2024-03-01"], [], *rows]),
    "gaps": lambda rows: text([line for row in rows for line in (row, [None] * len(row))]),
    "a footnote": lambda rows: text([*rows, [], ["Kept by Sam"]]),
    "a margin": lambda rows: text([[None, None, *row] for row in rows]),
    "row numbers": lambda rows: text([[at or None, *row] for at, row in enumerate(rows)]),
    "notes": lambda rows: text([[*row, "see; p, 4" if at else "Notes"] for at, row in enumerate(rows)]),
    "other words": lambda rows: text([[*row, "tall" if at else "Looks"] for at, row in enumerate(rows)]),
    "columns reversed": lambda rows: text([row[::-1] for row in rows]),
    "the heading repeated": lambda rows: text([*rows[:2], rows[0], *rows[2:]]),
    "Markdown": lambda rows: "```\n" + text([rows[0], ["---"] * 3, *rows[1:]], delimiter="|") + "```",
    "XLSX": lambda rows: xlsx(Cover=[["Our game"]], Party=[["The crew"], [], *rows], Hidden=[["Name", "A"], ["B", 1]]),
    "ODS": ods,
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("rows", [WIDE, SIDEWAYS, LONG], ids=["wide", "sideways", "long"])
def test_a_file_as_people_save_it_gives_the_same_party(rows, saved):
    assert party(imported(SAVED[saved](rows))) == PARTY


@pytest.mark.parametrize(
    ("ruleset", "content", "sheet"),
    [
        ("pools", "Name,Club,XP,Swim,XP\nAl,2,1,3,\n", {"Club": (2, {"xp": 1}), "Swim": 3}),
        ("pools", "Name,Club level,Club (XP)\nAl,2,1\n", {"Club": (2, {"xp": 1})}),
        (
            "kore",
            "Name,IKE,Club,Club marked,Club weeks\nAl,3,4,x,2",
            {"IKE": 3, "Club": (4, {"marked": 1, "weeks": 2})},
        ),
        (
            "kore",
            "Name,Skill,Score,Marked,Weeks banked\nAl,Club,4,no,\n,Swim,1,✓,",
            {"Club": 4, "Swim": (1, {"marked": 1})},
        ),
        (
            "marks",
            "Name,Str,Con,INT,Spot,Spot tick\nAl,5,6,7,45%,TRUE",
            {"STR": 5, "CON": 6, "INT": 7, "Spot": (45, {"marked": 1})},
        ),
        ("marks", "Name,Con\nAl,30", {"CON": 30}),
        ("kore", "Name,Con\nAl,3", {"Con": 3}),
        (
            "chimera",
            "Name,Level,AdCost,Clutch,Bonus,IP,WL,Sneak\nAl,3,9,1,4,2,5,+2",
            {"level": 3, "adcost": 9, "clutch": 1, "bonus": 4, "points": 2, "WL": 5, "Sneak": 2},
        ),
        (
            "chimera",
            "Name,Level,Ability,Bonus\nAl,2,Sneak,-1\nAl,2,IP,4",
            {"level": 2, "adcost": 10, "clutch": 2, "points": 4, "Sneak": -1},
        ),
    ],
)
def test_progress_in_hand_comes_too_in_every_ruleset(ruleset, content, sheet):
    assert party(imported(content, new_game(ruleset))) == {"Al": sheet}


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("Name,Club,Swim\nAl,3,2\nBo,2,fair", "C3 (Bo, Swim): “fair” is not a whole number."),
        ("Skill,Al,Bo\nClub,3,2.5", "C2 (Bo, Club): “2.5” is not a whole number."),
        ("Name;Club\nAl;1.000", "B2 (Al, Club): “1.000” is not a whole number."),
        ("Name,Club,Club XP\nAl,3,2\nBo,2,7", "C3 (Bo, Club XP): A pool holds no more XP than the level"),
        ("Name,Skill,Level\nAl,Club,-3", "C2 (Al, Club): A level runs from 0"),
        ("Name,Wit\nAl,123456", "B2 (Al, Wit): This must be 9"),
        ("Name,Club\nAl,3\nAL,4", "B3 (Al, Club): This is given twice, and differently in B2."),
        ("Name,Club\nAl,3\n,4", "A3: this needs a name."),
        ("Name,Club\nAl,3,4", "C2: this has no heading."),
        (f"Name,Club\n{'a' * 81},3", "Keep this to 80 characters."),
        ("Name,NPC,Known\nAl,yes,maybe", "C2 (Al, Known): “maybe” is not “known” or “hidden”."),
        (",Al,Bo\nClub,3,2", "A1: it is not clear whether the characters run down or across."),
        ("Wit,Sense,Club\n1,2,3", "A1: this table has no column of names."),
        ("Name,Club\n", "nothing to import"),
        ("Source,Subject,Levels\nOars,Rowing,2-5", "A2 (Oars): Give its obscurity"),
        (
            xlsx(A=[["Name", "Club"], ["Al", 1]], B=[[], ["Name", "Club"], ["Bo", 1], ["Cy", "#REF!"]]),
            "B!B4 (Cy, Club): “#REF!”",
        ),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "xlsx",
)
def test_a_cell_that_cannot_be_read_is_named_with_the_cause(content, problem):
    seen = look(content)
    assert problem in seen.problems[0]
    assert not seen.digest


def test_an_unmarked_corner_is_settled_by_what_the_campaign_knows_or_by_the_gm():
    assert (
        party(imported(",Al\nWit,1\nClub,3")) == party(imported(",Wit,Club\nAl,1,3")) == {"Al": {"Wit": 1, "Club": 3}}
    )
    assert party(imported("Name,Al\nWit,1\nSense,2")) == {"Al": {"Wit": 1, "Sense": 2}}
    assert party(imported(",Al\nClub,3", layout="sideways")) == {"Al": {"Club": 3}}


def test_the_gm_can_change_what_a_column_is_taken_for():
    choices = {"table:0:wide:1": "attribute", "table:0:wide:2": "skip", "table:0:wide:3": "notes"}
    game = imported("Name,Luck,Gold,Notes,Club\nAl,2,300,A spy,1", **choices)
    assert party(game) == {"Al": {"Luck": 2, "Club": 1}}
    assert game.named(Character, "Al").notes == "A spy"
    game = imported(
        "Name,Skill,Level\nAl,Luck,-2\nAl,Gold,9", **{"table:0:long:label:0": "attribute", "heading:gold": "skip"}
    )
    assert party(game) == {"Al": {"Luck": -2}}


def test_whatever_is_left_out_is_listed():
    seen = look(xlsx(Party=[["Name", "Club", "Age"], ["Al", 1, 30], ["Bo", 2, 9], ["Total", 3, 39]], Hidden=[["x"]]))
    assert [name for name, _ in seen.added] == ["Al", "Bo"]
    assert seen.skipped == [
        "The worksheet “Hidden” is hidden.",
        "A4: “Total” is taken for a total.",
        "Column C, “Age”.",
    ]


@pytest.mark.parametrize(
    "content",
    [
        "Name,Club (Agility),Lore\nAl,1,2",
        "Name,Club,Lore\nAttribute,agility,\nAl,1,2",
        "Skill,Attribute,Al\nClub,Agility,1\nLore,,2",
        "Name,Skill,Level,Governed by\nAl,Club,1,Agility\nAl,Lore,2,",
    ],
)
def test_a_file_can_say_what_governs_a_skill_and_the_rest_are_assumed(content):
    assert sorted(look(content).new_skills) == [("Club", "Agility", False), ("Lore", "Wit", True)]
    assert imported(content, **{"governs:lore": "Sense"}).named(Skill, "Lore").attribute == "Sense"


def test_teachers_and_sources_are_hidden_unless_the_file_says_otherwise():
    game = imported(
        "Name,Rowing\nAl,1\n\nTeacher,Rowing,Known,Students\nFerryman,7,yes,2\nSmuggler,9,,\nAl,1,,\n\n"
        "Books\nTitle,Subject,Levels,Obscurity\nOars,Rowing,2–5,17\n"
    )
    people = {each.name: (each.npc, each.known, each.students) for each in game.characters.values()}
    assert people == {"Al": (False, True, None), "Ferryman": (True, True, 2), "Smuggler": (True, False, None)}
    book = game.named(Source, "Oars")
    assert (book.min_level, book.max_level, book.obscurity, book.known) == (2, 5, 17, False)


def test_a_worksheet_of_teachers_makes_npcs_and_sources_are_skipped_where_there_are_none():
    content = xlsx(NPCs=[["Name", "Club"], ["Woz", 7]], Sources=[["Name", "Skill"], ["Clubs", "Club"]])
    assert imported(content, new_game("kore")).named(Character, "Woz").npc
    assert "these rules have no study sources" in look(content, new_game("kore")).skipped[0]


def test_a_second_file_changes_only_what_it_gives():
    game = imported("Name,Wit,Club,Club XP,Swim,Swim XP,Lore,Lore XP\nAl,1,3,2,3,2,3,2")
    content = "name,club,Swim,Lore,Lore XP,Sense\nAL,3,1,3,,"
    assert [change for _, change in look(content, game).changed] == ["Level 3 → 1, XP 2 → 0.", "XP 2 → 0."]
    assert party(imported(content, game)) == {"Al": {"Wit": 1, "Club": (3, {"xp": 2}), "Swim": 1, "Lore": 3}}


@pytest.mark.parametrize("name", ["Nguyễn€", "✓Éowyn", "🎲", "李雷"])
def test_a_short_file_in_utf_8_is_never_taken_for_windows_1252(name):
    assert list(party(imported(f"★ Crew\nName,Club\n{name},1\n"))) == [name]


def test_a_pasted_nickname_keeps_its_quotation_marks():
    assert list(party(imported('Name\tClub\n"Red" Jack\t1\n'))) == ['"Red" Jack']


def far_corner(cell):
    workbook = Workbook()
    workbook.active["A1"], workbook.active[cell] = "Name", 1
    workbook.save(file := io.BytesIO())
    return file.getvalue()


REPEATED = '<table:table-row table:number-rows-repeated="500"><table:table-cell table:number-columns-repeated="16000" office:value-type="float" office:value="1"/></table:table-row>'  # noqa: E501


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: b"", "No table was found"),
        (lambda: b"%PDF-1.4\n\0\1\2", "not a file that can be imported"),
        (lambda: zipped({"word/document.xml": "<a/>"}), "not a file that can be imported"),
        (lambda: xlsx(A=WIDE)[:-50], "not a file that can be imported"),
        (lambda: 'Name,Club,Notes\nAl,1,"tall\nBo,2,\n', "Row 2 opens a quotation mark"),
        (lambda: b"x" * (limits.SHEET_BYTES + 1), "limit of 16 MB"),
        (lambda: zipped({"xl/a.xml": b" " * (limits.UNPACKED_WORKBOOK_BYTES + 1)}), "unpacks to more than 100 MB"),
        (lambda: far_corner("XFD1048576"), "too many cells"),
        (lambda: far_corner("CA1000000"), "That file spreads over too many cells"),
        (lambda: far_corner("Z100000"), "too many cells"),
        (lambda: ods(WIDE, REPEATED), "too many cells"),
        (
            lambda: text([["Name", *(f"s{n}" for n in range(101))], *[["Al", *[1] * 101]] * 1000]),
            "more than a campaign can hold",
        ),
        (lambda: "Name," + "a," * limits.COLUMNS, "too many cells"),
        (lambda: "Name,Club\n" + "".join(f"n{n},1\n" for n in range(5001)), "more than 5,000 characters"),
    ],
)
def test_what_is_no_sheet_or_is_past_a_limit_is_refused(make, why):
    with pytest.raises(Refusal, match=why):
        look(make())
