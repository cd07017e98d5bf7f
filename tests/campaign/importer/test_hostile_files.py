"""Whatever a file holds, it is imported or refused. What is imported can be shown, corrected and undone."""

import copy
import json
import os
from contextlib import suppress

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from campaign.importer.sheets.blocks import LAYOUTS
from campaign.importer.sheets.headings import Vocabulary
from rules.basics.refusals import Refusal
from rules.state.invariants import refuse_unsound
from tests.campaign.importer.test_foundry import actor
from tests.campaign.importer.test_reading_sheets import LONG, SIDEWAYS, WIDE, text
from tests.files.hands import bring_in, browser_of, download, imported, look, new_game, ods, xlsx
from tests.files.stories import RULESETS, in_mid_play

pytestmark = pytest.mark.soak


def examples(count):
    longer = int(os.environ.get("TEST_SOAK", "") != "") * 29 + 1
    return settings(
        max_examples=count * longer, derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
    )


WORDS = (
    "Name,Skill,Level,XP,Teacher,Source,Subject,Obscurity,Levels,Attribute,Notes,GM notes,NPC,Known,Status,Retired,"
    "Marked,Weeks,Never marked,Bonus,IP,Wit,Club,Club XP,Club (Wit),Al,Bo,Total,yes,no,dead,2-5,0,1,3,-1,99999,,,,"
)
CELLS = st.sampled_from(WORDS.split(",")) | st.text(max_size=3)
ANYTHING = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 120)
    | st.sampled_from([10**20, 1.5, "", "a\0", "\ud800", "@DEX", "tie"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["kind", "value", "x"]), inner),
    max_leaves=3,
)


def import_or_refuse(content, ruleset, **choices):
    try:
        seen = look(content, new_game(ruleset), **choices)
    except Refusal:
        return
    if not seen.problems:
        game = imported(content, new_game(ruleset), **choices)
        refuse_unsound(game)


@st.composite
def tables(draw):
    rows = copy.deepcopy(draw(st.sampled_from([WIDE, SIDEWAYS, LONG, []])))
    rows += draw(st.lists(st.lists(CELLS, max_size=6), max_size=5))
    for row in draw(st.lists(st.sampled_from(rows), max_size=4)) if rows else ():
        if row:
            row[draw(st.integers(0, len(row) - 1))] = draw(CELLS)
    return rows


@examples(300)
@given(tables(), st.sampled_from(RULESETS), st.sampled_from(",;\t"), st.data())
def test_any_table_with_any_choices_is_imported_or_refused(rows, ruleset, separator, data):
    vocabulary = Vocabulary(new_game(ruleset))
    roles = st.sampled_from(sorted(vocabulary.choices() | vocabulary.choices(sources=True)))
    columns = st.sampled_from([f"table:0:{layout}:{place}" for layout in LAYOUTS for place in (0, 1, 2, 3, "label:0")])
    choices = data.draw(st.dictionaries(columns, roles, max_size=12)) | {
        "layout": data.draw(st.sampled_from(["", *LAYOUTS]))
    }
    content = text(rows, delimiter=separator, escapechar="\\")
    import_or_refuse(content, ruleset)
    import_or_refuse(content, ruleset, **choices)


@examples(15)
@given(
    st.sampled_from([xlsx(A=WIDE), ods(WIDE), text(WIDE).encode("utf-16")]), st.integers(0, 999), st.binary(max_size=9)
)
def test_a_damaged_file_is_imported_or_refused(content, place, damage):
    at = place * len(content) // 1000
    import_or_refuse(content[:at] + damage + content[at + len(damage) :], "pools")


def places_in(value):
    """Every (holder, key) in a JSON value."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


def spoiled(document, random, value):
    """One part is dropped, replaced, or given the value of another of its name. Its twins may change alike."""
    document = copy.deepcopy(document)
    places = list(places_in(document))
    holder, key = random.choice(places)
    namesakes = [other for other, name in places if name == key]
    how = random.choice(["drop", "replace", "borrow", "borrow"])
    value = copy.deepcopy(random.choice(namesakes)[key]) if how == "borrow" else value
    # A record stands in the sheets and in several changes, and only a forgery of them all can add up.
    twins = [other for other in namesakes if other == holder] if random.random() < 0.7 else [holder]
    for twin in twins:
        if how == "drop":
            del twin[key]
        else:
            twin[key] = value
    return json.dumps(document).encode()


@examples(100)
@given(st.randoms(use_true_random=True), ANYTHING)
def test_a_spoiled_actor_is_imported_or_refused(random, value):
    skill = {"base": "1/2 @DEX", "value": None, "adjustments": {"personal": 1}, "specialization": "", "flags": {}}
    import_or_refuse(spoiled(json.loads(actor(("Tumble", skill), dex=50)), random, value), "marks")


def look_around(group, player):
    ann = group.game.party()[0].id if group.game.party() else ""
    for user in (group.gm, player):
        for page in ("", "history/", "scenario/", "recap/?from=1", "party/print/", f"characters/{ann}/"):
            assert browser_of(user).get(group.url + page).status_code < 500


@pytest.mark.django_db
@pytest.mark.once
@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_spoiled_campaign_is_refused_or_else_plays_like_any_other(ruleset):
    original = in_mid_play(ruleset)
    document = json.loads(download(original, "campaign.json"))

    @examples(12)
    @given(st.randoms(use_true_random=True), ANYTHING)
    @transaction.atomic
    def attempt(random, value):
        try:
            group = bring_in(spoiled(document, random, value), original.gm)
        except Refusal:
            return
        group.assert_verified()
        look_around(group, group.seat(*(each.name for each in group.game.party())))
        standing = list(group.campaign.actions.filter(fate="standing").values_list("ref", flat=True))
        for kind, fields in (
            *(("answer", {"pending": id}) for id in group.game.pending),
            *(("decide", {"pending": id, "choice": 17}) for id in group.game.pending),
            ("pass_time", {}),
            ("correct", {"action": random.choice(standing), "replacement": None, "drop": standing}),
        ):
            with suppress(Refusal):
                group.do(kind, **fields)
        while len(group.state()) > 2:
            group.do("undo")
        transaction.set_rollback(True)

    attempt()


@pytest.mark.django_db
@pytest.mark.once
@pytest.mark.parametrize("ruleset", RULESETS)
def test_no_page_relies_on_an_imported_line_being_what_its_kind_says(ruleset):
    original = in_mid_play(ruleset)
    sound = download(original, "campaign.json")
    bare = dict.fromkeys(("character", "skill", "who", "subject", "means", "text"), "") | {"dice": []}
    rises = {"level_before": 0, "level_after": 10**6, "week": 100_000}
    for forgery in (bare | rises, rises, bare | {"kind": "check", "outcome": ""}, {"kind": "lesson", "outcome": ""}):
        document = json.loads(sound)
        for action in document["history"]:
            action["entries"] = [line | forgery for line in action["entries"]]
        group = bring_in(json.dumps(document).encode(), original.gm)
        ann, latest = group.character("Ann").id, {each["kind"]: each["id"] for each in document["history"]}
        pages = ["", "party/", "history/", "progress/", "recap/?from=1", "rules/", "files/history.csv"]
        pages += [
            f"characters/{ann}/{more}" for more in ("", "progress/", f"skills/{group.pool('Ann', 'Sword').skill}/")
        ]
        pages += [f"history/{latest[kind]}/{more}" for kind in ("check", "pass_time") for more in ("", "correct/")]
        browser = browser_of(group.gm)
        for page in pages:
            reply = browser.get(group.url + page)
            assert (page, reply.status_code, bool(reply.getvalue())) == (page, 200, True)
