"""Second chances, hidden counters and awards to place tell a player nothing of what the GM keeps secret."""

import pytest

from campaign.models import Campaign
from tests.campaign.live.crawler import Crawler, addresses, readable
from tests.campaign.live.secret_table import MARKER
from tests.campaign.live.test_secrets import leaks
from tests.factories import Group

pytestmark = [pytest.mark.django_db, pytest.mark.once]
SPOT = {"character": "Ida", "skill": "Spot Hidden"}
DOOM, GHOUL = f"{MARKER}Doom", f"{MARKER}Ghoul"


class Seance(Group):
    """Ida's player has a failure to push or buy off, and a mark to place."""

    def __init__(self):
        super().__init__("marks", preset="d100")
        self.add("Ida", attributes={"POW": 60}, counters={"Luck": 50}, skills={"Spot Hidden": 57, "Listen": 40})
        self.player = self.seat("Ida")
        self.crawler = Crawler(self.player)
        self.do("award_party", what="marked")
        self.failed = self.do("check", **SPOT, dice=[64])

    def everything(self, start):
        stream = Campaign.objects.get(pk=self.id).public_revision
        return self.crawler.crawl(start) | {"the stream": str(stream)}

    def answer_to(self, **action):
        reply = self.crawler.client.post(self.page_of("Ida"), action)
        assert reply.status_code == 422
        return readable(reply)


def test_secret_failures_and_hidden_counters_leave_a_players_offers_and_placing_as_they_were():
    table = Seance()
    start = list(addresses(table))
    before = table.everything(start)
    for shown in ("Spend 7 Luck", "1 mark to place"):
        assert shown in before[table.page_of("Ida")]

    table.do("add_counter", name=DOOM, hidden=True, rollable=True)
    table.do("adjust", character="Ida", counter=DOOM, amount=30, reason=f"{MARKER}Curse")
    table.do("award_party", counter=DOOM, amount="1d6", reason=f"{MARKER}Omen")
    # An open roll of the same skill would take the place of the earlier failure.
    secret = [table.do("check", **SPOT | {"skill": name}, dice=[70], secret=True) for name in ("Spot Hidden", "POW")]
    table.do("check", **SPOT | {"skill": "Library Use"}, dice=[2], secret=True)
    table.do("check", **SPOT | {"skill": f"{MARKER}Sense"}, dice=[70], secret=True)
    table.do("check", **SPOT | {"skill": DOOM}, dice=[90])

    assert table.everything(start) == before
    assert leaks(table, table.crawler.crawl(addresses(table))) == []
    for kind in ("push", "spend_luck"):
        assert table.answer_to(kind=kind, action=secret[0].id) == table.answer_to(kind=kind, action="nothing")


def test_a_roll_against_a_hidden_target_offers_nothing_whether_it_succeeds_or_fails():
    table = Seance()

    def asking(difficulty):
        return {
            "checks": [SPOT | {"skill": "Listen", "extra_dice": 1, "difficulty": difficulty}],
            "hidden_target": True,
        }

    asked = table.do("request_roll", **asking("regular"))
    (request,) = [id for id, pending in table.game.pending.items() if pending.kind == "request"]
    table.do("answer", by=table.player, pending=request, dice=[75, 30])
    start = list(addresses(table))
    before = table.everything(start)
    assert "tens die showing 30, kept" in before[table.page_of("Ida")]

    harder = {"kind": "request_roll", **asking("hard")}
    table.do("correct", action=asked.id, replacement=harder, later_outcomes="recompute")
    assert [held.hidden["outcome"] for held in table.game.pending.values() if held.kind == "held"] == ["failure"]
    assert table.everything(start) == before


def test_the_price_of_beating_a_hidden_opponent_is_the_gms_alone(client):
    table = Seance()
    table.add(GHOUL, npc=True, skills={"Stealth": 50})
    table.do("check", **SPOT, dice=[70], opponent={"character": GHOUL, "skill": "Stealth", "dice": [20]})
    client.force_login(table.gm)
    assert "Spend 42 Luck" in client.get(table.url).text
    replies = table.crawler.crawl(addresses(table))
    assert "Spend" not in replies[table.page_of("Ida")]
    assert leaks(table, replies) == []


def test_a_hidden_luck_is_neither_offered_nor_owed_a_roll():
    table = Seance()
    table.do("edit_counter", counter="Luck", hidden=True)
    table.do("check", **SPOT | {"skill": "Listen"}, dice=[12])
    table.do("check", **SPOT, dice=[64])
    page = table.crawler.client.get(table.page_of("Ida")).text
    assert ">Push<" in page
    assert "Spend" not in page
    table.do("end_scenario", wait=["Ida"])
    page = table.crawler.client.get(table.page_of("Ida")).text
    assert "dice for Listen" in page
    assert "dice for Luck" not in page
