"""The whole campaign, out and in again."""

import copy
import gzip
import json
from dataclasses import fields

import pytest

from campaign import demos
from campaign.importer.document import json_stream
from campaign.importer.document.format import LISTED_TYPES
from campaign.models import Campaign
from rules.basics.refusals import Refusal
from rules.state.records import RECORDS
from tests.campaign.api.caller import Caller, accepted, refused
from tests.factories import Group, UserFactory
from tests.files.hands import bring_in, download, group_at
from tests.files.stories import RULESETS, SECRET, in_mid_play, success

pytestmark = pytest.mark.django_db
EVERY_RULESET = pytest.mark.parametrize("ruleset", RULESETS)


def exported(group, user=None):
    return json.loads(download(group, "campaign.json", user))


def copy_of(document):
    content = document if isinstance(document, bytes) else json.dumps(document).encode()
    return bring_in(content)


@EVERY_RULESET
def test_a_copy_has_the_same_sheets_and_history_and_undoes_alike_to_the_beginning(ruleset):
    group = in_mid_play(ruleset)
    twin = copy_of(exported(group))
    assert exported(twin) == exported(group)
    twin.assert_verified()
    while len(group.state()) > 2:
        assert group.do("undo").entries == twin.do("undo").entries
        assert twin.state() == group.state()
        assert copy_of(exported(twin)).state() == group.state()


@EVERY_RULESET
def test_a_copy_can_be_corrected_and_played_on(ruleset):
    twin = copy_of(exported(in_mid_play(ruleset)))
    first = twin.campaign.actions.filter(kind="check", fate="standing").earliest("position")
    twin.do("regrade", action=first.ref, outcome="failure")
    twin.do("check", character="Ann", skill="Rowing", **success(ruleset))
    twin.assert_verified()
    assert copy_of(exported(twin)).state() == twin.state()


@pytest.mark.parametrize("ruleset", demos.DEMOS)
def test_each_demo_leaves_and_comes_back(ruleset):
    group = group_at(demos.load(user=UserFactory(), ruleset=ruleset))
    assert exported(copy_of(exported(group))) == exported(group)


def test_the_api_takes_what_it_gave_plain_or_gzipped_and_once_for_each_key():
    group = in_mid_play("kore")
    gm, stranger = Caller(group.gm, group.id), Caller(UserFactory())
    plain, packed = (gm.get(f"{gm.campaign}/export", gzip=flag).getvalue() for flag in ("false", "true"))
    assert gzip.decompress(packed) == plain
    states = [
        accepted(stranger.post("/campaigns/import", body, idempotency_key=key), 201)
        for body, key in ((plain, ""), (packed, "a"), (packed, "a"))
    ]
    assert [(state["role"], state["week"]) for state in states] == [("gm", 6)] * 3
    assert states[0]["id"] != states[1]["id"] == states[2]["id"]
    assert "not a campaign exported from Sennight" in refused(stranger.post("/campaigns/import", {"name": "x"}))


def test_a_document_reads_the_same_however_another_program_has_laid_it_out(monkeypatch):
    monkeypatch.setattr(json_stream, "LOOK_AHEAD", 64)
    document = exported(in_mid_play("pools"))
    content = json.dumps(dict(reversed(document.items())), indent=2, ensure_ascii=False).encode("utf-8-sig")
    assert exported(copy_of(content)) == document


def drop_defaults(record_type, stored):
    for field in fields(RECORDS[record_type]):
        if field.name in stored and stored[field.name] == field.default:
            del stored[field.name]


def test_a_document_from_before_a_field_existed_opens_and_undoes_through_its_default():
    group = in_mid_play("pools")
    document = exported(group)
    drop_defaults("calendar", document["campaign"])
    for record_type in LISTED_TYPES:
        for record in document["campaign"][record_type]:
            drop_defaults(record_type, record)
    for stored in document["history"]:
        for record_type, _, before, after in stored["changes"]:
            if before is None or after is None:
                drop_defaults(record_type, before or after)
    assert "scenario" not in document["campaign"]
    twin = copy_of(document)
    twin.assert_verified()
    while len(group.state()) > 2:
        assert twin.state() == group.state()
        group.do("undo")
        twin.do("undo")


def test_an_export_holds_no_password_token_or_request_key():
    group = Group(gm=UserFactory(password="hashed-password"))
    Caller(group.gm)
    group.do("add_character", name="Ann", key="retry")
    text = download(group, "campaign.json").decode()
    kept = [group.gm.password, group.gm.tokens.get().digest, group.campaign.actions.get(kind="add_character").key]
    assert not [secret for secret in kept if secret in text]


@EVERY_RULESET
def test_a_players_export_has_no_secret_and_no_secret_action_changes_it(ruleset):
    group = in_mid_play(ruleset)
    player = group.seat("Ann")
    names = ("campaign.json", "sheets.csv", "history.csv")
    before = [download(group, name, player) for name in names]
    assert b"Ferryman" in before[0]
    assert SECRET.encode() not in before[0]
    assert not {"position", "request", "changes", "tape", "secret"} & {
        k for each in json.loads(before[0])["history"] for k in each
    }
    group.do("check", character="Ann", skill="Lurking", secret=True, **success(ruleset))
    group.add("Nobody", npc=True)
    group.do("edit_character", character="Ann", notes="Changed")
    group.do("undo")
    assert [download(group, name, player) for name in names] == before
    with pytest.raises(Refusal, match="a player’s export"):
        copy_of(before[0])


def test_with_closed_sheets_a_player_exports_only_their_own():
    group = in_mid_play("pools")
    group.do("set_options", options={"party_sheets": False})
    assert "Björn" not in download(group, "campaign.json", group.seat("Ann")).decode()


def action(document, kind, **having):
    return next(each for each in document["history"] if each["kind"] == kind and having.items() <= each.items())


def forge_a_pool_that_only_the_past_has(document):
    pool = {"character": "nobody", "skill": "nothing", "level": 1}
    action(document, "plan")["changes"].append(["pools", "nobody:nothing", None, pool])
    action(document, "request_roll")["changes"].append(["pools", "nobody:nothing", pool, None])


def first_character_as_made(document):
    changes = action(document, "add_character")["changes"]
    return next(after for record_type, _, _, after in changes if record_type == "characters")


def forget_that_a_character_was_made_an_npc(document):
    for stored in document["history"]:
        for record_type, _, before, after in stored["changes"]:
            if record_type == "characters" and before is None:
                del after["npc"]


SPOILED = {
    "gives a record no “name”": lambda d: first_character_as_made(d).pop("name"),
    "changes do not match": forget_that_a_character_was_made_an_npc,
    "later one": lambda d: d.update(version=3),
    "no history": lambda d: d.update(history=[]),
    "no ruleset called": lambda d: d["campaign"].update(ruleset="chess"),
    "options:ties": lambda d: d["campaign"]["options"].update(ties="maybe"),
    "NUL": lambda d: d["history"][1].update(title="a\0"),
    "broken text": lambda d: d["history"][1].update(title="\ud800"),
    "cannot be 1000000": lambda d: d["campaign"]["pools"][0].update(level=10**6),
    "refers to something": lambda d: d["campaign"]["characters"].clear(),
    "Two records have one id": lambda d: d["campaign"]["skills"].append(d["campaign"]["skills"][0]),
    "cannot read the open question": lambda d: [each.update(hidden={}) for each in d["campaign"]["pending"]],
    "do not match the sheets": lambda d: d["campaign"]["characters"][0].update(students=7),
    "no action made": lambda d: d["campaign"]["skills"].append({"id": "abc", "name": "Flying"}),
    "that is missing": forge_a_pool_that_only_the_past_has,
    "out of its place": lambda d: d["history"].pop(0),
    "has its place": lambda d: d["history"].append(copy.deepcopy(d["history"][-1])),
    "no later correction made it": lambda d: action(d, "plan").update(born_of=2),
    "no later undo or correction struck it": lambda d: action(d, "add_character", fate="undone").update(struck_by=999),
    "does not have": lambda d: action(d, "check")["tape"][0][1].__setitem__(1, "triumph"),
    "a face": lambda d: action(d, "check")["entries"][0].update(dice=[[10, 11]]),
    "target": lambda d: action(d, "check")["request"].update(target="high"),
    "was not there": lambda d: action(d, "plan")["entries"][0].update(character="nobody"),
}


def test_a_spoiled_document_is_refused_with_the_reason_and_saves_nothing():
    sound = exported(in_mid_play("pools"))
    for why, spoil in SPOILED.items():
        spoil(document := copy.deepcopy(sound))
        with pytest.raises(Refusal, match=why):
            copy_of(document)
    assert Campaign.objects.count() == 1


def test_a_correction_that_left_a_later_action_unplayed_is_refused():
    group = Group()
    group.add("Ann")
    first = group.add("Bo")
    group.add("Cy")
    group.do("correct", action=first.id, replacement={"kind": "add_character", "name": "Bob"})
    document = exported(group)
    document["history"].remove(action(document, "add_character", title="Added Cy", fate="standing"))
    action(document, "add_character", title="Added Cy").update(fate="standing", struck_by=None)
    with pytest.raises(Refusal, match=f"{first.id}: it is out of its place"):
        copy_of(document)


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"Name,Sword", "from character 1"),
        (b'{"format": "sennight-campaign", "campaign": {"na', "cut short"),
        (b'{"a": ' + b"[" * 5000, "cannot be read"),
        (b"\xff\xfe{", "damaged"),
        (gzip.compress(b'{"a": 1}')[:-9], "damaged"),
        (gzip.compress(b'{"a": "' + b"x" * 2**23), "runs on for more than 4 MB"),
        (gzip.compress(b"{" + b" " * 2**23), "runs on for more than 4 MB"),
        (b'{"a": 1, "a": 1}', "from character 13"),
        (b'{"a": [1, oops' + b", 1" * 2**22, "from character 7"),
        (json.dumps(dict.fromkeys(range(99))).encode(), "cannot be read"),
    ],
    ids=range(10),
)
def test_what_is_no_document_or_is_past_a_limit_is_refused(content, why):
    with pytest.raises(Refusal, match=why):
        copy_of(content)
