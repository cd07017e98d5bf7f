"""Schedules, turns, projects and fees leave in files and come back. A damaged file is refused, or does no harm."""

import copy
from contextlib import suppress

import pytest

from rules.basics.refusals import Refusal
from rules.state.records import Character, Source
from tests.campaign.api.caller import Caller
from tests.campaign.importer.test_documents import copy_of, exported
from tests.factories import Group
from tests.files.hands import browser_of, download, imported, look, new_game

pytestmark = pytest.mark.django_db
GOLD = {"counter": "Gold", "amount": 5}
HUGE = 10**12
# By record type and the path to a field, what a hand might put there.
DAMAGE = {
    "projects": {
        "name": ["", "x" * 81, "A raft"],
        "needed": [0, 1, HUGE, "x"],
        "progress": [-1, 50],
        "per_week": [0, 7],
        "skill": ["", "nothing"],
        "fee": [0, -5],
        "fee_counter": ["", "nothing"],
        "weekly_check": [{}, {"skill": "Lore"}, {"target": 5}],
        "weekly_check.dice": [[1, 1], [11, 11, 11]],
        "weekly_check.outcome": ["success", "moonlight"],
        "weekly_check.secret": [True],
        "weekly_check.opponent": [{"character": "Nobody"}],
        "weekly_check.extra_dice": [3],
        "weekly_check.target": [None, "x"],
        "award": [{"amount": 5}, {"what": "moonlight", "amount": 1}, {"counter": "nothing"}, {"luck": 1}],
        "award.what": ["moonlight", ""],
        "award.amount": [0, -9999, 999_999_999],
        "source": [{"name": "x"}],
        "source.skill": ["", "nothing"],
        "source.name": ["", "Annals"],
        "source.min_level": [-1, 9999],
    },
    "bookings": {
        "character": ["nobody"],
        "weeks": [[], [0], [1], [9, 8], [HUGE], [90_000], "x"],
        "work": [[], [{}], [{"project": "nothing"}], [{"skill": "nothing", "teacher": "nobody"}], ["x"]],
        "away": [True],
    },
    "plans": {"turns": [0, 1, 5, 7], "turn": [-1, 0, 2], "waiting": [{}, {"project": "nothing"}, {"until": 3}]},
}


def voyage():
    group = Group()
    for name in ("Ann", "Bo", "Cy"):
        group.add(name, skills={"Lore": 1}, counters={"Gold": 12})
    group.add_teacher("Sage", skills={"Lore": 8, "Teaching": 4}, fee=GOLD)
    group.add_source("Annals", "Lore", max_level=6, readers=1, fee={"counter": "Gold", "amount": 1})
    group.do("plan", character="Ann", skill="Lore", source="Annals")
    group.do("plan", character="Bo", skill="Lore", source="Annals", take_turns="Ann")
    group.do("while_waiting", character="Bo", skill="Lore", plan={"skill": "Lore", "teacher": "Sage"})
    group.do("start_project", character="Cy", name="A raft", needed=999_999_999, per_week=2_000_000)
    group.do("schedule", character="Cy", weeks=[2], plans=[])
    group.do("pass_time", weeks=6, stop_early=False)
    group.do("award_party", counter="Gold", amount=100)
    ends_in = {
        "award": {"what": "xp", "skill": "Lore"},
        "source": {"skill": "Lore", "min_level": 1, "obscurity": 12},
    }
    check = {"skill": "Lore", "target": 4}
    group.do("start_project", character="Cy", name="A book", needed=2, check=check, fee=GOLD, standing=False, **ends_in)
    group.do("schedule", character="Cy", weeks=[7, 8, 9], plans=[{"project": "A book"}])
    return group


def play_on(group):
    """Open the pages and pass some time. Returns whether the rules let it pass."""
    cy = group.page_of("Cy")
    pages = [cy, f"{cy}plan/", f"{cy}print/", *(f"{cy}projects/{id}/" for id in group.game.projects)]
    pages += [group.url + page for page in ("", "week/", "teachers/", "planner/", "recap/?first=1")]
    browser = browser_of(group.gm)
    assert [browser.get(page).status_code for page in pages] == [200] * len(pages)
    assert Caller(group.seat("Ann"), group.id).state()["week"] == 7
    with suppress(Refusal):
        group.do("pass_time", weeks=3, stop_early=False)
    return group.game.week == 10


def test_the_copy_has_it_all_plays_alike_and_undoes_to_the_beginning():
    group = voyage()
    document = exported(group)
    kinds = {line["kind"] for action in document["history"] for line in action["entries"]}
    assert kinds >= {"project", "unpaid", "away", "schedule"}
    twin = copy_of(document)
    assert (exported(twin), twin.state()) == (document, group.state())
    assert play_on(twin)
    while len(twin.state()) > 2:
        twin.do("undo")
    twin.assert_verified()


def damage(document, record_type, path, value):
    """Change the latest such record, as it stands and as it was last written, so that the history still adds up."""
    changes = [change for action in document["history"] for change in action["changes"]]
    *route, last = path.split(".")
    id = [id for kind, id, _, after in changes if kind == record_type and after][-1]
    field = path.split(".")[0]
    written = [after for kind, each, _, after in changes if (kind, each) == (record_type, id) and field in after]
    listed = document["campaign"][record_type]
    (record,) = [each for each in listed if (each.get("id") or f"{each['character']}:{each['skill']}") == id]
    for holder in (record, written[-1]):
        for step in route:
            holder = holder[step]
        holder[last] = value


@pytest.mark.once
@pytest.mark.parametrize("record_type", DAMAGE)
def test_a_damaged_document_is_refused_or_time_still_passes(record_type):
    sound = exported(voyage())
    stuck, fates = [], set()
    for path, values in DAMAGE[record_type].items():
        for value in values:
            damage(document := copy.deepcopy(sound), record_type, path, value)
            try:
                twin = copy_of(document)
            except Refusal:
                fates.add("refused")
                continue
            fates.add("played")
            try:
                assert play_on(twin)
            except Exception as error:
                stuck.append((path, value, repr(error)[:120]))
    assert (stuck, fates) == ([], {"refused", "played"})


@pytest.mark.parametrize("value", ["many", True])
def test_a_line_with_damaged_facts_about_a_project_is_still_drawn(value):
    document = exported(voyage())
    for action in document["history"]:
        for line in action["entries"]:
            line["facts"] = dict.fromkeys(["project", "progress", "points", "needed", "finished", "fee"], value)
    twin = copy_of(document)
    run = twin.campaign.actions.get(kind="pass_time")
    assert browser_of(twin.gm).get(f"{twin.url}history/{run.ref}/").status_code == 200
    assert play_on(twin)


def fees(game):
    charging = [game.named(Character, "Sage"), game.named(Source, "Annals")]
    return [each.fee and f"{each.fee} {game.counters[each.fee_counter].name}" for each in charging]


@pytest.mark.parametrize("name", ["sheets.csv", "sheets.xlsx"])
def test_fees_leave_in_a_spreadsheet_and_come_back(name):
    group = voyage()
    assert fees(imported(download(group, name))) == ["5 Gold", "1 Gold"]
    assert look(download(group, name), group.game).changed == []


def test_a_hidden_fee_is_not_in_a_players_spreadsheet():
    group = voyage()
    group.do("edit_counter", counter="Gold", hidden=True)
    assert b"Gold" not in download(group, "sheets.csv", group.seat("Ann"))


def test_a_fee_cell_sets_keeps_or_clears_and_a_bad_one_is_named():
    content = "Teacher,Fee,Lore\nSage,{},8\n\nSource,Subject,Level,Obscurity,Fee\nAnnals,Lore,1,12,{}"
    game = new_game()
    assert "fee 5 gp a week" in dict(look(content.format("5gp", ""), game).added)["Sage"]
    assert fees(imported(content.format("5gp", "2 gp"), game)) == ["5 gp", "2 gp"]
    assert fees(imported(content.format("", "none"), game)) == ["5 gp", 0]
    (problem,) = look(content.format("", "5"), game).problems
    assert problem == "E5 (Annals, Fee): “5” is not a fee such as “5 Gold”, or “none”."
