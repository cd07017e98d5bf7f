"""Many people writing to one campaign at once, through several worker processes."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Barrier
from uuid import uuid4

import pytest

from campaign.models import Role
from tests.factories import Group, TokenFactory
from tests.proof.load import PARTY, SOAK, Writer, studying_party, tally

pytestmark = pytest.mark.soak

WRITERS = 16
ACTIONS = 2_000 if SOAK else 192
MIX = {"award": 6, "check": 5, "pass_time": 2, "add_character": 1, "repeat": 1, "undo": 2, "withdraw": 1, "correct": 1}


class Scribe:
    """Writes a share of the actions, and keeps its own account of what the server confirmed."""

    def __init__(self, writer, number):
        self.writer, self.random = writer, Random(number)
        self.confirmed, self.refused = {}, 0
        # By kind, the ids of its own actions that should still stand.
        self.standing = {kind: [] for kind in MIX}

    def write(self, count):
        with self.writer:
            for _ in range(count * 5):
                if len(self.confirmed) < count:
                    getattr(self, self.random.choices(list(MIX), MIX.values())[0])()
        assert len(self.confirmed) >= count
        return self

    def do(self, kind, may_fail=(), **fields):
        reply = self.writer.post(kind, **fields)
        if reply.status_code in may_fail:
            self.refused += 1
            return None
        assert reply.status_code == 201, reply.text
        id = reply.json()["id"]
        self.confirmed[id] = kind
        self.standing.setdefault(kind, []).append(id)
        return id

    def a_check(self):
        dice = [self.random.randint(1, 10) for _ in range(2)]
        return {"character": self.random.choice(PARTY), "skill": "Climb", "target": 12, "dice": dice}

    def award(self):
        self.do("award", **tally())

    def check(self):
        self.do("check", secret=self.random.random() < 0.2, **self.a_check())

    def pass_time(self):
        self.do("pass_time", weeks=1)

    def add_character(self):
        self.do("add_character", name=uuid4().hex, npc=True)

    def repeat(self):
        key = uuid4().hex
        assert self.writer.do("award", key=key, **tally())["id"] == self.do("award", key=key, **tally())

    def undo(self):
        # Refused whenever somebody else has got in between.
        if self.standing["award"] and self.do("undo", may_fail=[409], action=self.standing["award"][-1]):
            self.standing["award"].pop()

    def withdraw(self):
        if self.standing["award"]:
            self.do("correct", action=self.standing["award"].pop(), replacement=None)

    def correct(self):
        if self.standing["check"]:
            self.do("correct", action=self.standing["check"].pop(), replacement={"kind": "check", **self.a_check()})


def test_sixteen_writers_lose_no_update(workers):
    group = Group()
    studying_party(group.do)
    before = set(group.campaign.actions.values_list("ref", flat=True))
    writers = [Writer(workers, TokenFactory(user=group.seat(role=Role.CO_GM)), group.id) for _ in range(WRITERS)]
    with ThreadPoolExecutor(WRITERS) as crowd:
        scribes = list(crowd.map(lambda n: Scribe(writers[n], n).write(ACTIONS // WRITERS), range(WRITERS)))

    confirmed = {id: kind for scribe in scribes for id, kind in scribe.confirmed.items()}
    standing = Counter(kind for scribe in scribes for kind, ids in scribe.standing.items() for _ in ids)
    assert set(group.campaign.actions.values_list("ref", flat=True)) - before == set(confirmed)
    assert group.pool("Ada", "Tally").level == standing["award"]
    assert group.game.week == 1 + standing["pass_time"]
    assert len(group.game.characters) == len(PARTY) + standing["add_character"]
    workers.run("verify")
    refused = sum(scribe.refused for scribe in scribes)
    print(
        f"\n{len(confirmed)} confirmed, none lost: {dict(Counter(confirmed.values()))}; {refused} stale undos refused"
    )


def test_sixteen_presses_of_time_passes_at_once_pass_one_week(workers, cookies_for):
    group, rounds = Group(), 50 if SOAK else 3
    studying_party(group.do)
    browsers = [cookies_for(group.seat(role=Role.CO_GM)) for _ in range(WRITERS)]
    together = Barrier(WRITERS, timeout=60)

    def press_each_week(cookies):
        with workers.client(cookies=cookies, headers={"X-CSRFToken": cookies["csrftoken"]}) as client:
            for week in range(1, rounds + 1):
                form = {"kind": "pass_time", "weeks": "1", "from_week": week}
                together.wait()
                yield week, client.post(group.url, data=form, headers={"Idempotency-Key": uuid4().hex}).status_code

    with ThreadPoolExecutor(WRITERS) as crowd:
        replies = sum(crowd.map(lambda cookies: Counter(press_each_week(cookies)), browsers), Counter())
    for week in range(1, rounds + 1):
        assert (replies[week, 200] + replies[week, 302], replies[week, 409]) == (1, WRITERS - 1)
    assert group.game.week == 1 + rounds
    group.assert_verified()
    print(f"\n{rounds} rounds of {WRITERS} presses passed {rounds} weeks")
