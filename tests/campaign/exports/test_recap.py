import pytest

from campaign.exports.recap import recap
from tests.factories import Group
from tests.files.hands import browser_of
from tests.files.stories import RULESETS, SECRET, in_mid_play, success

pytestmark = pytest.mark.django_db


def told_of(group):
    """The lines about the first character in week 1, after the one that says that they joined."""
    return recap(group.view(), 1, 1).split("\n\n")[1].splitlines()[2:]


def test_a_recap_says_who_learned_what_from_whom_and_who_is_close():
    group = Group(start_date="1921-03-14")
    group.add("Ann", skills={"Rowing": 1, "Baking": 1, "Sword": 0})
    group.add("Ferryman", npc=True, skills={"Rowing": 9})
    group.add_source("Cakes", "Baking", min_level=2, obscurity=20)
    group.do("plan", character="Ann", skill="Rowing", teacher="Ferryman")
    group.do("plan", character="Ann", skill="Baking", source="Cakes")
    group.do("check", character="Ann", skill="Sword", outcome="success")
    rolls = (("Rowing", "lesson", [10, 10]), ("Baking", "study", [1, 1]))
    dice = [
        {"week": week, "character": "Ann", "skill": skill, "roll": roll, "faces": faces}
        for week in (1, 2, 3, 4)
        for skill, roll, faces in rolls
    ]
    group.do("pass_time", weeks=4, dice=dice)
    group.do("edit_character", character="Ann", skills={"Sword": 5}, reason="Copied wrongly")
    assert recap(group.view(), 1, 5).splitlines() == [
        "## Harbour Town: weeks 1–5, from 14 March 1921",
        "",
        "**Ann**",
        "- Joins the campaign",
        "- Baking: 4 weeks studying Cakes, with no rise yet",
        "- Rowing 1 → **2**, from 2 weeks with Ferryman; since then, 2 weeks with Ferryman; XP 0 → 2",
        "- Sword 0 → **5**, from practice and the GM’s edit",
        "",
        "### Close to rising, as of week 5",
        "- **Ann**: Rowing (one point from a level)",
    ]
    assert "- Rowing 1 → **2**, from 1 week with Ferryman" in recap(group.view(), 2, 2)
    group.do("undo")
    assert "Nobody learned anything new." in recap(group.view(), 5, 5)
    group.do("undo")
    assert "Rowing" not in recap(group.view(), 1, 5)


@pytest.mark.parametrize(("ruleset", "weeks"), [("kore", 4), ("marks", 5)])
def test_lessons_name_their_teacher_in_the_marking_rulesets(ruleset, weeks):
    assert f"{weeks} weeks with Ferryman" in recap(in_mid_play(ruleset).view(), 1, 6)


def test_advancement_and_what_it_bought_are_in_a_chimera_recap():
    group = Group("chimera")
    group.add("Klar", level=2, skills={"Fight": 1})
    group.do("end_scenario", dice=[{"character": "Klar", "faces": [20]}])
    group.do("spend", character="Klar", on="skill", name="Fight")
    assert told_of(group) == [
        "- IP 0 → **1**: 2 gained and 1 used",
        "- Fight 1 → **2**, from points spent",
    ]


def test_a_level_that_was_set_back_is_not_news_and_one_that_was_edited_up_is():
    group = Group()
    group.add("Ann", skills={"Sword": 3, "Law": 1})
    group.do("award", character="Ann", skill="Sword", what="level", reason="A duel")
    group.do("edit_character", character="Ann", skills={"Sword": 3, "Law": 2, "Swim": 4}, reason="Copied wrongly")
    assert told_of(group) == ["- Law 1 → **2**, from the GM’s edit", "- Swim **4**: new on the sheet"]
    group.do("pass_time")
    group.do("edit_character", character="Ann", skills={"Swim": None}, reason="Not hers")
    assert "- Swim: taken off the sheet" in recap(group.view(), 2, 2)
    group.do("edit_character", character="Ann", skills={"Swim": 4}, reason="Hers after all")
    assert "Swim" not in recap(group.view(), 2, 2)


def test_a_skill_that_is_taken_off_the_sheet_and_marked_again_starts_from_its_base():
    group = Group("kore")
    group.add("Ann", skills={"Swim": 4})
    group.do("edit_character", character="Ann", skills={"Swim": None}, reason="Not hers")
    group.do("award", character="Ann", skill="Swim", what="marked", reason="A dip")
    (line,) = told_of(group)
    assert line.startswith(f"- Swim 4 → **{group.pool('Ann', 'Swim').level}**")
    assert line.endswith("; marked")


@pytest.mark.parametrize(
    ("ruleset", "kind", "fields", "line"),
    [
        ("pools", "check", {"skill": "Law", "outcome": "success"}, "- Law: XP 0 → 1"),
        ("kore", "award", {"skill": "Law", "what": "marked", "reason": "Why"}, "- Law: marked"),
        ("chimera", "award", {"what": "level", "reason": "Why"}, "- Level 1 → **2**, from the GM’s award"),
        (
            "chimera",
            "check",
            {"skill": "Law", "target": 18, "clutch": 1, "dice": [17, 2], "keep": 17},
            "- Banked bonus 0 → **4**",
        ),
    ],
)
def test_progress_short_of_a_skills_level_is_still_learning(ruleset, kind, fields, line):
    group = Group(ruleset)
    group.add("Ann", skills={"Law": 3})
    group.do(kind, character="Ann", **fields)
    assert line in told_of(group)
    assert "Nobody learned" not in recap(group.view(), 1, 1)


def test_deaths_and_changes_of_rules_are_in_the_recap():
    group = Group()
    group.add("Ann")
    group.add_teacher("Sage")
    group.add("Spy", npc=True)
    group.do("pass_time")
    for name in ("Ann", "Sage", "Spy"):
        group.do("edit_character", character=name, status="dead")
    for cap in (3, 2):
        group.do("set_options", options={"plans_per_character": cap, "teacher_places": 1})
    assert recap(group.view(), 2, 2).split("\n\n")[1:] == [
        "**Ann**\n- Has died",
        "**Sage**\n- Has died",
        "Nobody learned anything new.",
        "### The rules change\n- Students per teacher: 3 → 1.\n",
    ]


def test_a_recap_of_part_of_a_run_says_what_it_cannot_count():
    group = Group()
    group.add("Ann", skills={"Law": 5})
    group.add("Sage", npc=True, skills={"Law": 60, "Teaching": 20})
    group.do("plan", character="Ann", skill="Law", teacher="Sage")
    group.do("pass_time", weeks=4)
    assert recap(group.view(), 2, 3).split("\n\n")[1:] == [
        "**Ann**\n- Law: 2 weeks with Sage, with no rise yet",
        "A run of weeks goes beyond these dates. Of that run, only training, levels, projects and counters are told.\n",
    ]


def test_what_was_done_to_somebody_while_hidden_stays_out_of_the_recap():
    group = Group()
    group.add("Spy", npc=True, skills={"Law": 2})
    group.do("pass_time")
    group.do("award", character="Spy", skill="Law", what="level", reason="Why")
    group.do("import", characters=[{"name": "Spy", "skills": {"Law": 5}}, {"name": "Ann"}])
    group.do("edit_character", character="Spy", npc=False, skills={"Law": 7}, reason="Unmasked")
    assert "Spy" not in recap(group.view(), 2, 2)


@pytest.mark.parametrize("ruleset", RULESETS)
def test_even_the_gms_recap_has_nothing_secret(ruleset):
    group = in_mid_play(ruleset)
    before = recap(group.view(), 1, 6)
    group.do("check", character="Björn", skill="Pâtisserie", secret=True, **success(ruleset))
    group.do("award", character=f"{SECRET} the Smuggler", skill="Rowing", what="level", reason=SECRET)
    assert before == recap(group.view(), 1, 6) == recap(group.view(group.seat("Ann")), 1, 6)
    assert SECRET not in before


def test_closed_sheets_stay_out_of_the_gms_recap_and_in_their_own_players():
    group = in_mid_play("kore")
    group.do("set_options", options={"party_sheets": False})
    assert "Ann" not in recap(group.view(), 1, 6)
    assert "Nobody learned" not in recap(group.view(), 1, 6)
    own = recap(group.view(group.seat("Ann")), 1, 6)
    assert ("Ann" in own, "Björn" in own) == (True, False)


def test_names_stay_text_and_call_nobody():
    group = Group(name="@everyone <@12>")
    group.add("**[x](https://a.b)**", skills={"- `@here`": 0})
    assert recap(group.view(), 1, 1).splitlines()[::8] == [
        "## @\u200beveryone \\<@\u200b12\\>: week 1",
        "- **\\*\\*\\[x\\](https:/\u200b/a.b)\\*\\***: \\- \\`@\u200bhere\\` (one point from a level)",
    ]
    page = browser_of(group.gm).get(f"{group.url}recap/").text
    assert "<h2>@\u200beveryone &lt;@\u200b12&gt;: week 1</h2>" in page
    assert "<li><strong>**[x](https:/\u200b/a.b)**</strong>: - `@\u200bhere` (one point from a level)</li>" in page


def test_a_skill_that_starts_with_a_number_starts_no_list():
    group = Group()
    group.add("Ann", skills={"3) Law": 0})
    group.do("check", character="Ann", skill="3) Law", outcome="success")
    assert "<li>3) Law 0 → <strong>1</strong>" in browser_of(group.gm).get(f"{group.url}recap/").text


def test_the_usual_span_cuts_no_run_in_two():
    group = Group()
    for weeks in (2, 9, 1):
        group.do("pass_time", weeks=weeks)
    assert ": weeks 3–13" in browser_of(group.gm).get(f"{group.url}recap/").text


@pytest.mark.parametrize(
    ("query", "span"), [("", "weeks 1–6"), ("from=5&to=2", "weeks 2–5"), ("from=x&to=99", "weeks 1–6")]
)
def test_any_span_that_is_typed_is_understood(query, span):
    group = in_mid_play("kore")
    assert f": {span}, from" in browser_of(group.gm).get(f"{group.url}recap/?{query}").text
