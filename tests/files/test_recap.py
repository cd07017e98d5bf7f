import pytest

from campaign.exports.recap import recap
from tests.factories import Group
from tests.files.hands import browser_of
from tests.files.stories import RULESETS, SECRET, in_mid_play, success

pytestmark = pytest.mark.django_db


def test_a_recap_says_who_learned_what_from_whom_and_who_is_close():
    group = Group(start_date="1921-03-14")
    group.add("Ann", skills={"Rowing": 1, "Baking": 1, "Sword": 0})
    group.add("Ferryman", npc=True, skills={"Rowing": 9})
    group.do("add_source", name="Cakes", skill="Baking", min_level=2, obscurity=20)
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
    assert recap(group.table(), 1, 5).splitlines() == [
        "## Harbour Town: weeks 1–5, from 14 March 1921",
        "",
        "**Ann**",
        "- Baking: 4 weeks studying Cakes, with no rise yet",
        "- Rowing 1 → **2**, from 2 weeks with Ferryman; since then, 2 weeks with Ferryman",
        "- Sword 0 → **1**, from practice",
        "",
        "### Close to rising, as of week 5",
        "- **Ann**: Rowing (one point from a level)",
    ]
    assert "- Rowing 1 → **2**, from 1 week with Ferryman" in recap(group.table(), 2, 2)
    assert "Nobody learned anything new." in recap(group.table(), 5, 5)
    group.do("undo")
    group.do("undo")
    assert "Rowing" not in recap(group.table(), 1, 5)


@pytest.mark.parametrize(("ruleset", "weeks"), [("kore", 4), ("marks", 5)])
def test_lessons_name_their_teacher_in_the_marking_rulesets(ruleset, weeks):
    assert f"{weeks} weeks with Ferryman" in recap(in_mid_play(ruleset).table(), 1, 6)


def test_advancement_and_what_it_bought_are_in_a_chimera_recap():
    group = Group("chimera")
    group.add("Klar", level=2, skills={"Fight": 1})
    group.do("end_scenario", dice=[{"character": "Klar", "faces": [20]}])
    group.do("spend", character="Klar", on="skill", name="Fight")
    text = recap(group.table(), 1, 1)
    assert "- Fight 1 → **2**, from points spent" in text
    assert "- Gains 2 IP." in text


@pytest.mark.parametrize("ruleset", RULESETS)
def test_even_the_gms_recap_has_nothing_secret(ruleset):
    group = in_mid_play(ruleset)
    before = recap(group.table(), 1, 6)
    group.do("check", character="Björn", skill="Pâtisserie", secret=True, **success(ruleset))
    group.do("award", character=f"{SECRET} the Smuggler", skill="Rowing", what="level", reason=SECRET)
    assert before == recap(group.table(), 1, 6) == recap(group.table(group.seat("Ann")), 1, 6)
    assert SECRET not in before


def test_closed_sheets_stay_out_of_the_gms_recap_and_in_their_own_players():
    group = in_mid_play("kore")
    group.do("set_options", options={"party_sheets": False})
    assert "Ann" not in recap(group.table(), 1, 6)
    own = recap(group.table(group.seat("Ann")), 1, 6)
    assert ("Ann" in own, "Björn" in own) == (True, False)


def test_names_stay_text_and_call_nobody():
    group = Group(name="@everyone <@12>")
    group.add("**[x](https://a.b)**", skills={"- `@here`": 0})
    assert recap(group.table(), 1, 1).splitlines()[::5] == [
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
