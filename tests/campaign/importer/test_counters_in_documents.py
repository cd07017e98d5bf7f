"""A document with counters, second chances and awards to place comes back, and a forged one does no harm."""

import copy
from contextlib import suppress

import pytest

from rules.basics.refusals import Refusal
from tests.campaign.api.caller import Caller
from tests.campaign.importer.test_documents import copy_of, exported
from tests.factories import Group
from tests.files.hands import browser_of, download
from tests.files.stories import with_second_chances

pytestmark = pytest.mark.django_db
PRESETS = pytest.mark.parametrize("preset", ["d100", "d20"])
HUGE = 10**12
# By record type and the path to a field, what a hand might put there.
FORGERIES = {
    "counters": {"low": [HUGE, 98, "x"], "high": [-5], "name": ["", "Law"], "hidden": [True, 2], "rollable": [False]},
    "characters": {
        "counters": [{"nothing": 1}, {}, []],
        "conditions": [["Dazed", "Dazed"], ["Smitten"], [""], "Dazed"],
        "npc": [True],
        "status": ["dead"],
    },
    "second_chances": {
        "character": ["nobody"],
        "skill": ["", "nothing"],
        "subject": ["", "Moonlight"],
        "told_in": ["", "a/b c"],
        "number": [0],
        "cost": [-5, 0, 9999],
        "counter": ["Moonlight", "gold", ""],
        "no_push": ["", "\x07"],
        "no_sale": [""],
        "setup": [{}],
        "setup.grade": ["<b>"],
        "setup.check": [{"difficulty": "hard"}, {"opponent": {"score": 5}}, {"secret": True}, {"kind": "undo"}],
        "setup.side.level": [-99_990, HUGE],
        "setup.side.extra_dice": [-10, 10, 50],
        "setup.rival": [{"level": 5, "modifier": 0, "extra_dice": 10, "faces": [1000]}],
    },
    "pending": {
        "kind": ["owed", "tie"],
        "facts.what": ["moonlight", "xp", "weeks", ""],
        "facts.amount": [0, 50, 51, "2"],
        "facts.closing": [False, None],
        "facts.reason": ["x" * 1000],
        "hidden": [{"what": "moonlight"}, {"opponent": 5}, {"subject": "Luck"}],
    },
}


@PRESETS
def test_the_copy_has_it_all_and_undoes_to_the_beginning(preset):
    group = with_second_chances(preset)
    twin = copy_of(exported(group))
    assert exported(twin) == exported(group)
    assert play_on(twin) >= {"push", "place", "adjust", "end_scenario"}
    while len(twin.state()) > 2:
        twin.do("undo")
    twin.assert_verified()


def test_the_largest_counter_and_a_crowds_dice_leave_and_come_back():
    group = Group()
    group.do("import", characters=[{"name": f"Pupil {n}", "counters": {"gold": -999_999_999}} for n in range(8)])
    group.do("award_party", counter="gold", amount="20d6")
    assert copy_of(exported(group)).state() == group.state()


def forge(document, record_type, path, value):
    """Change the last such record as it stands and as it was last written, so that the history still adds up."""
    record = [each for each in document["campaign"][record_type] if each.get("kind", "placing") == "placing"][-1]
    changes = [change for action in document["history"] for change in action["changes"]]
    field, *inner = path.split(".")
    written = [after for kind, id, _, after in changes if (kind, id) == (record_type, record["id"]) and field in after]
    *route, last = field, *inner
    for holder in (record, written[-1]):
        for step in route:
            holder = holder[step]
        holder[last] = value


def play_on(group):
    """Open the pages, and try all that is waiting. Returns the kinds of action that were not refused."""
    game, player, played = group.game, group.seat("Ann", "Bo"), set()
    pages = ("", f"characters/{group.character('Bo').id}/", "recap/")
    for user in (group.gm, player):
        browser = browser_of(user)
        assert [browser.get(group.url + page, follow=True).status_code for page in pages] == [200] * len(pages)
        assert Caller(user, group.id).state()["week"] == 1
    assert download(group, "sheets.csv")
    attempts = []
    for chance in game.second_chances.values():
        condition = {"condition": "Angry"} if game.rules.conditions else {}
        attempts += [("spend_luck", {"action": chance.told_in}), ("push", {"action": chance.told_in} | condition)]
    for id in game.pending:
        attempts += [("place", {"pending": id, "skills": ["Law"], "give_up_the_rest": True})]
    attempts += [("adjust", {"character": "Bo", "counter": "Luck", "amount": "1d6"}), ("end_scenario", {})]
    for kind, fields in attempts:
        with suppress(Refusal):
            played.add(group.do(kind, **fields).kind)
            group.do("undo")
    return played


@pytest.mark.once
@pytest.mark.parametrize(
    ("preset", "record_type"), [*(("d100", record_type) for record_type in FORGERIES), ("d20", "second_chances")]
)
def test_a_forged_document_is_refused_or_plays(preset, record_type):
    sound = exported(with_second_chances(preset))
    fates = set()
    for path, values in FORGERIES[record_type].items():
        for value in values:
            forge(document := copy.deepcopy(sound), record_type, path, value)
            try:
                twin = copy_of(document)
            except Refusal:
                fates.add("refused")
                continue
            fates.add("played")
            try:
                play_on(twin)
            except Exception as error:
                error.add_note(f"With {path} as {value!r}")
                raise
    assert fates == {"refused", "played"}


@pytest.mark.parametrize("value", ["many", "", True, 7])
def test_a_line_with_forged_facts_about_a_counter_is_still_drawn(value):
    document = exported(with_second_chances("d100"))
    for action in document["history"]:
        for line in action["entries"]:
            line["facts"] = dict.fromkeys(["counter", "counters", "before", "after", "awarded", "kept"], value)
    twin = copy_of(document)
    assert "push" in play_on(twin)
    assert browser_of(twin.gm).get(f"{twin.url}history/", {"skill": "Luck"}).status_code == 200
