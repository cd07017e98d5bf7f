"""Nothing that a player can reach holds a secret, or so much as changes when the GM makes one."""

import re
from difflib import unified_diff

import pytest

from campaign.models import Campaign
from rules.systems import RULESETS
from tests.campaign.live.crawler import Crawler, addresses, readable
from tests.campaign.live.secret_table import MARKER, SecretTable

pytestmark = pytest.mark.django_db

TABLES = [pytest.param(name, {}, id=name, marks=[] if name == "pools" else pytest.mark.once) for name in RULESETS]
CLOSED_SHEETS = pytest.param("pools", {"party_sheets": False}, id="closed sheets", marks=pytest.mark.once)
# The hidden target, or any sum near enough to have been worked out from it.
NEAR_THE_TARGET = r"(?<![\w.,-])7,?[34]\d\d(?![\w-])"


def with_every_secret(ruleset, **options):
    table = SecretTable(ruleset, **options)
    table.hide_people_and_books()
    table.unmask()
    table.let_time_pass()
    table.take_secret_checks_back(*table.check_in_secret())
    table.roll_against_the_unknown()
    return table


def hidden_ids(table):
    whole, seen = ({record.id for record in game.records()} for game in (table.game, table.view(table.player).game))
    actions = table.campaign.actions
    secret = set(actions.filter(secret=True).values_list("ref", flat=True))
    characters = {id for id, each in table.game.characters.items() if each.known}
    return (whole - seen - characters) | secret


def leaks(table, replies):
    telltale = re.compile("|".join([rf"{MARKER}\w*", NEAR_THE_TARGET, *hidden_ids(table)]), re.IGNORECASE)
    # A reply may repeat what it was asked.
    found = ((address, word) for address, text in replies.items() for word in telltale.findall(text))
    return sorted({(word, address) for address, word in found if word.lower() not in address.lower()})


@pytest.mark.parametrize(("ruleset", "options"), [*TABLES, CLOSED_SHEETS])
def test_no_marker_reaches_a_player(ruleset, options):
    table = with_every_secret(ruleset, **options)
    replies = Crawler(table.player).crawl(addresses(table))
    assert leaks(table, replies) == []
    pages = [table.url + path for path in ("history/", "files/history.xlsx", "files/campaign.json")]
    for address in (table.page_of("Bill"), *pages, f"/api/v1/campaigns/{table.id}/actions"):
        assert replies[address].startswith("200")
        assert "Bill" in replies[address]


@pytest.mark.once
def test_no_marker_reaches_a_gm_who_is_looking_as_a_player():
    table = with_every_secret("pools")
    looking = f"as={table.character('Bill').id}"
    start = [f"{address}?{looking}" for address in addresses(table) if re.fullmatch(r"/c/[^?]*", address)]
    assert leaks(table, Crawler(table.gm).crawl(start, follow=lambda address: looking in address)) == []


@pytest.mark.once
def test_the_same_crawl_finds_every_marker_for_the_gm():
    table = with_every_secret("pools")
    start = [
        address for address in addresses(table) if re.search(r"(history|edit|sources/\w+|actions|export)/?$", address)
    ]
    found = {
        word
        for word, _ in leaks(table, Crawler(table.gm).crawl(start, follow=lambda address: "history/?page=" in address))
    }
    assert table.markers <= found
    assert "7391" in found


def guesses(table, crawler):
    """A player who has guessed a hidden name must get the answer that they got before it existed."""
    spy, poisons, diary = (f"{MARKER}{name}".lower() for name in ("Spy", "Poisons", "Diary"))
    api, replies = f"/api/v1/campaigns/{table.id}", {}
    asked = [
        ("actions", {"kind": "plan", "character": "Bill", "skill": "Climb", "teacher": spy}),
        ("actions", {"kind": "plan", "character": "Bill", "skill": "Lore", "source": diary}),
        ("actions", {"kind": "plan", "character": "Bill", "skill": poisons, "teacher": "Pierre"}),
        ("actions", {"kind": "plan", "character": spy, "skill": "Lore", "teacher": "Pierre"}),
        ("actions", {"kind": "end_plan", "character": "Bill", "skill": poisons}),
        ("actions", {"kind": "spend", "character": "Bill", "on": "skill", "name": poisons}),
        ("odds", {"kind": "check", **table.a_check("Climb", spy)}),
        ("odds", {"kind": "check", **table.a_check(poisons)}),
        ("odds", {"kind": "check", **table.a_check("Climb", opponent={"character": spy})}),
    ]
    for path, values in asked:
        reply = crawler.client.post(f"{api}/{path}", values, content_type="application/json")
        assert reply.status_code != 201
        replies[f"{path} {values}"] = readable(reply)
    target = "&target=10" if table.has_targets else ""
    for query in (f"character={spy}&skill=Climb", f"character=Bill&skill={poisons}"):
        for address in (
            f"{api}/forecast?{query}&weeks=2",
            f"{table.url}odds/check/?{query}{target}",
            f"{table.url}odds/plan/?{query}&teacher=Pierre",
            f"{table.url}history/?{query}",
        ):
            replies[address] = readable(crawler.client.get(address))
    return replies


@pytest.mark.parametrize(("ruleset", "options"), TABLES)
def test_nothing_that_a_player_can_reach_changes_while_the_gm_works_in_secret(ruleset, options):
    table = SecretTable(ruleset, **options)
    crawler, start = Crawler(table.player), list(addresses(table))

    def everything():
        # The stream speaks when this number moves.
        stream = Campaign.objects.get(pk=table.id).public_revision
        return crawler.crawl(start) | guesses(table, crawler) | {"the stream": str(stream)}

    def assert_unchanged():
        now = everything()
        for address, was in before.items():
            changes = unified_diff(was.splitlines(), now.get(address, "").splitlines(), address, n=0, lineterm="")
            assert now.get(address) == was, "\n".join(changes)

    before = everything()
    table.hide_people_and_books()
    checks = table.check_in_secret()
    assert_unchanged()
    table.take_secret_checks_back(*checks)
    assert_unchanged()


@pytest.mark.once
@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_roll_against_a_hidden_target_looks_the_same_whether_it_succeeds_or_fails(ruleset):
    table = SecretTable(ruleset)
    clutch = {"clutch": 1} if "clutch" in table.game.rules.declared else {}
    crawler = Crawler(table.player)
    # Five on every die is a plain success at the first of these, and a bad failure at the second.
    easy, hard = ({"target": 5}, {"target": 40}) if table.has_targets else ({"modifier": 7}, {"modifier": -40})

    def asking(against):
        return {"checks": [table.a_check("Lore", **against)], "hidden_target": True}

    asked = table.do("request_roll", **asking(easy))
    [request] = table.game.pending
    table.do("answer", by=table.player, pending=request, dice=[5] if ruleset == "marks" else [5, 5], **clutch)

    def outcomes():
        return [each.hidden.get("outcome") or each.hidden["outcomes"] for each in table.game.pending.values()]

    start = list(addresses(table))
    before, succeeded = crawler.crawl(start), outcomes()
    # A correction keeps every id, so this is the game in which the target was harder.
    harder = {"kind": "request_roll", **asking(hard)}
    table.do("correct", action=asked.id, replacement=harder, later_outcomes="recompute")
    assert outcomes() != succeeded
    assert crawler.crawl(start) == before
