"""Whoever a file calls an NPC, hidden or secret never arrives as somebody that players can read."""

import pytest

from rules.basics.recording_dice import RecordingDice
from rules.catalogue import read_action
from rules.engine.ruleset import ruleset_of
from rules.services import play
from rules.state.records import Character
from rules.state.visibility import Viewer, seen_by
from tests.files.hands import imported, look, new_game, xlsx

PARTY = [["Name", "Sword"], ["Al", 1]]
TRAITOR = [["Name", "Sword"], ["The Traitor", 9]]


def assert_only_al_is_seen(game):
    assert [each.name for each in seen_by(game, Viewer()).characters.values()] == ["Al"]
    [traitor] = [each for each in game.characters.values() if each.name != "Al"]
    assert (traitor.name[:11], traitor.npc, traitor.known) == ("The Traitor", True, False)
    assert [pool.level for pool in game.sheet(traitor.id).values()] == [9]
    assert not game.named(Character, "Al").npc


@pytest.mark.parametrize(
    ("heading", "open", "hidden"),
    [
        ("Known", "yes", "no"),
        ("Known?", "", "FALSE"),
        ("Visible to players", "1", "0"),
        ("Public", "yes", "no"),
        ("Revealed", "yes", "no"),
        ("Secret", "no", "yes"),
        ("Secret", "", "secret"),
        ("Hidden", "", "hidden"),
        ("Hidden from players", "", "x"),
        ("GM only", "no", "yes"),
        ("Is NPC", "no", "yes"),
        ("Type", "PC", "Hidden NPC"),
        ("Role", "Healer", "NPC (secret)"),
        ("Status", "", "hidden"),
        ("Visibility", "everyone", "GM only"),
        ("Player", "Sam", "NPC"),
        ("Notes", "tall", "Secret!"),
    ],
)
def test_a_row_that_says_so_is_a_hidden_npc(heading, open, hidden):
    assert_only_al_is_seen(imported(f"Name,{heading},Sword\nAl,{open},1\nThe Traitor,{hidden},9"))
    assert_only_al_is_seen(imported(f"Skill,Al,The Traitor\n{heading},{open},{hidden}\nSword,1,9"))
    assert_only_al_is_seen(imported(f"Name,{heading},Skill,Level\nAl,{open},Sword,1\nThe Traitor,{hidden},Sword,9"))


@pytest.mark.parametrize(
    "divider",
    [
        *("NPCs", "NPC", "--- NPCs ---", "npcs:", "# NPCs", "NPC’s", "NPCs,-", "NPCs,NPCs", ",NPCs", "Teachers"),
        *("Non-player characters", "Hidden NPCs", "NPCs (do not show to the players)", "Secret", "GM only", "Villains"),
    ],
)
@pytest.mark.parametrize(
    "layout",
    [
        "Name,Sword\nAl,1\n{}\nThe Traitor,9",
        "Name,Sword\nAl,1\n\n{}\n\nThe Traitor,9",
        "Name,Sword\nAl,1\n{}\nName,Sword\nThe Traitor,9",
        "Name,Sword\n{}\nThe Traitor,9\nPlayer characters\nAl,1",
        "Name,Skill,Level\nAl,Sword,1\n{}\nThe Traitor,Sword,9",
    ],
    ids=range(5),
)
def test_those_under_a_divider_are_hidden_npcs_and_the_divider_is_nobody(layout, divider):
    assert_only_al_is_seen(imported(layout.format(divider)))


@pytest.mark.parametrize(
    "content",
    [
        "Name,Sword\nAl,1\nThe Traitor (NPC),9",
        "Name,Sword\nAl,1\nThe Traitor [secret],9",
        "Skill,Al,NPCs,The Traitor\nSword,1,,9",
        ",PCs,NPCs\nSkill,Al,The Traitor\nSword,1,9",
        "NPCs\nAs they stood in March\nName,Sword\nThe Traitor,9\n\nThe party\nName,Sword\nAl,1",
        "Name,Sword\nAl,1\nThe Traitor,9\n\nNPC,Wit\nThe Traitor,1",
        xlsx(**{"Party": PARTY, "Secret NPCs": TRAITOR}),
        xlsx(**{"PCs and NPCs": PARTY, "GM only": TRAITOR}),
        xlsx(Party=PARTY, NPCs=[["Characters"], *TRAITOR]),
    ],
    ids=range(9),
)
def test_a_name_a_title_or_a_worksheet_can_say_so_too(content):
    assert_only_al_is_seen(imported(content))


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("Name,NPC,Known\nBo,no,no", "C2 (Bo, Known): A player character cannot be hidden."),
        ("Name,Secret\nAl,yes", "B2 (Al, Secret): A player character cannot be hidden."),
        ("Name,Sword\nHidden\nAl,9", "A3 (Al): A player character cannot be hidden."),
        ("Name,Secret\nBo,yes until act two", "B2 (Bo, Secret): “yes until act two” is not"),
        ("Name,Hidden\nBo,until act two", "B2 (Bo, Hidden): “until act two” is not"),
        ("Name,NPC\nBo,cultist", "B2 (Bo, NPC): “cultist” is not"),
    ],
)
def test_a_row_that_contradicts_itself_or_the_campaign_stops_the_import(content, problem):
    [said] = look(content, imported("Name,Sword\nAl,1")).problems
    assert said.startswith(problem)


@pytest.mark.parametrize("divider", ["2,NPCs,,", ",NPCs,,do not show", ",Secret,0,"])
def test_a_divider_with_something_else_in_its_row_still_hides_those_under_it(divider):
    game = imported(f"#,Name,Sword,Notes\n1,Al,1,\n{divider}\n3,The Traitor,9,")
    assert [each.name for each in seen_by(game, Viewer()).characters.values()] == ["Al"]


def test_words_that_only_look_like_it_hide_nobody():
    content = "Note: the NPCs are kept in another file\nName,Rank,Secret,Sword\nAl,Private,afraid of bees,1\n"
    game = imported(content + "Secret Squirrel\nNPC Hunter,,,2\nTeacher,,,3")
    assert [each.name for each in game.party()] == ["Al", "NPC Hunter", "Secret Squirrel", "Teacher"]


def test_the_preview_says_what_a_divider_does_and_a_row_can_still_be_known():
    seen = look("Name,Known,Sword\nNPCs\nFerryman,yes,7")
    assert seen.skipped == ["A2: “NPCs” is taken for a divider, with NPCs after it."]
    assert seen.added == [("Ferryman", "known NPC; Sword 7")]


def test_a_programs_import_of_somebody_not_known_makes_a_hidden_npc():
    game = new_game()
    characters = [{"name": "Al"}, {"name": "The Traitor", "known": False, "skills": {"Sword": 9}}]
    play(game, read_action(ruleset_of(game), {"kind": "import", "characters": characters}), RecordingDice(None), id="1")
    assert_only_al_is_seen(game)
