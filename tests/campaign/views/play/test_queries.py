import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

PAGES = [
    "",
    "party/",
    "characters/",
    "skills/",
    "counters/",
    "teachers/",
    "week/",
    "history/",
    "history/?character=Bill",
    "rules/",
]
SHEET_PAGES = ["", "edit/", "plan/"]
CHECK = {"kind": "check", "character": "Bill", "skill": "Climb", "target": 2}


def queries(request):
    with CaptureQueriesContext(connection) as captured:
        assert request().status_code == 200
    # Inside a test, the transaction that a real request begins and commits is a savepoint and its release.
    return len(captured)


def counts(client, group):
    addresses = [group.url + page for page in PAGES] + [group.page_of("Bill") + page for page in SHEET_PAGES]
    found = {address: queries(lambda address=address: client.get(address)) for address in addresses}
    group.do("pass_time")
    return found | {"check": queries(lambda: client.post(group.url, CHECK))}


def test_no_page_asks_more_as_the_party_and_the_history_grow(as_gm, bakery):
    small = counts(as_gm, bakery)
    for number in range(30):
        bakery.add(f"Extra {number}", skills={f"Skill {each}": each for each in range(10)})
        bakery.do("check", character=f"Extra {number}", skill="Skill 3", target=12)
    assert counts(as_gm, bakery) == small
    assert max(small[bakery.url], small["check"]) <= 12


@pytest.mark.parametrize("who", ["gm", "player"])
def test_the_character_page_takes_at_most_eight_queries(client, bakery, who):
    client.force_login(bakery.gm if who == "gm" else bakery.seat("Bill"))
    address = bakery.page_of("Bill")
    assert queries(lambda: client.get(address)) <= 8


def test_a_check_in_a_new_skill_takes_at_most_twelve_queries(as_gm, bakery):
    check = CHECK | {"skill": "Juggling"}
    assert queries(lambda: as_gm.post(bakery.url, check)) <= 12
    assert bakery.pool("Bill", "Juggling").id in bakery.game.pools
