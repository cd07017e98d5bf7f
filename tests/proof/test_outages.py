"""The database fails under a game in progress: a clear "not saved", nothing lost, and no restart of the app."""

import resource
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Event
from uuid import uuid4

import pytest

from tests.campaign.live.listener import LOOK, Listener
from tests.proof.load import SOAK, WORKERS, Writer, tally
from tests.support.network import free_port, wait_until
from tests.support.postgres import Postgres

pytestmark = [pytest.mark.soak, pytest.mark.once]

OUTAGES = 10 if SOAK else 1
WRITERS = 4
MOST_AWARDS = 2_000
A_TABLE = """
from campaign import services
from campaign.people import tokens
from django.test import Client
gm, browser = User.objects.create(username="Morgan"), Client()
seat = services.start_campaign(user=gm, values={"name": "Harbour Town", "ruleset": "pools"})
services.act(seat=seat, values={"kind": "add_character", "name": "Ada", "skills": {"Tally": 0}})
browser.force_login(gm)
print(seat.campaign_id, tokens.issue(user=gm, label="Proof"), browser.cookies["sessionid"].value)
"""


class Evening:
    """Writers who press again whenever they are told "not saved", and a page that stays open throughout."""

    def __init__(self, site):
        self.site = site.start("--workers", str(WORKERS))
        self.id, self.token, self.session = site.python(A_TABLE).split()
        self.saved, self.not_saved, self.over = [], [], Event()

    def award_until_over(self, _):
        with Writer(self.site, self.token, self.id) as writer:
            key = uuid4().hex
            for _ in range(MOST_AWARDS):
                reply = writer.post("award", key=key, **tally())
                if reply.status_code == 201:
                    self.saved.append(key)
                    key = uuid4().hex
                    if self.over.wait(0.05):
                        return
                else:
                    assert (reply.status_code, "Not saved" in reply.json()["detail"]) == (503, True)
                    self.not_saved.append(key)
                    self.over.wait(0.2)

    def wait_for_more(self, replies, what):
        enough = len(replies) + WRITERS
        wait_until(lambda: len(replies) >= enough, what)

    def play_through(self, outage, times=OUTAGES):
        page = Listener(self.site.client(cookies={"sessionid": self.session}), f"/c/{self.id}/events/")
        with closing(page), ThreadPoolExecutor(WRITERS) as crowd:
            writing = crowd.map(self.award_until_over, range(WRITERS))
            try:
                for _ in range(times):
                    self.wait_for_more(self.saved, "saves")
                    with outage():
                        self.wait_for_more(self.not_saved, "“not saved”")
                self.wait_for_more(self.saved, "the server to recover")
            finally:
                self.over.set()
            list(writing)

            page.skip_what_has_come()
            with Writer(self.site, self.token, self.id) as writer:
                writer.do("award", **tally())
                assert page.next() == LOOK
                assert writer.state()["characters"][0]["skills"]["Tally"]["level"] == len(self.saved) + 1
        self.site.run("verify")
        print(f"\n{outage.__name__} × {times}: {len(self.saved)} saved once each, {len(self.not_saved)} “not saved”")


def test_a_game_goes_on_after_postgresql_crashes_under_it(new_site):
    with Postgres(free_port()) as postgres:

        @contextmanager
        def postgresql_crashed():
            postgres.stop("immediate")
            yield
            postgres.start()

        Evening(new_site(postgres.url("postgres"))).play_through(postgresql_crashed)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="filling a disk is imitated with Linux's prlimit")
def test_a_game_goes_on_after_sqlites_disk_was_full(new_site, migrated):
    evening = Evening(migrated(new_site()))
    server = evening.site.process.pid
    processes = [int(pid) for pid in Path(f"/proc/{server}/task/{server}/children").read_text().split()]

    @contextmanager
    def disk_full():
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        for pid in processes:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, usual[1]))
        yield
        for pid in processes:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, usual)

    evening.play_through(disk_full)


if SOAK:

    def test_a_game_goes_on_after_another_program_held_sqlite_past_the_wait(new_site):
        evening = Evening(new_site())

        @contextmanager
        def sqlite_locked():
            with closing(sqlite3.connect(evening.site.data_dir / "sennight.sqlite3", timeout=20)) as other:
                other.execute("BEGIN IMMEDIATE")
                yield

        evening.play_through(sqlite_locked, times=1)
