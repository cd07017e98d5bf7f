"""What a section measures with: the real server, the baselines, and the campaigns."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from socket import socket

from django.conf import settings
from django.db import connection
from django.test import Client

from bench import worlds
from bench.wire import Person, Request, Wire
from campaign.models import Campaign, User
from campaign.people import tokens
from tests.support.network import free_port, wait_until
from tests.support.site import Site

BASELINE = [sys.executable, str(Path(__file__).with_name("baseline.py"))]


class Bench:
    """Makes each part when it is first asked for.

    Django is set up in this process too, over the server's database.
    """

    def __init__(self, seed: int, rounds: int, cleanup: ExitStack) -> None:
        self.seed, self.rounds, self.cleanup = seed, rounds, cleanup
        self.gm = User.objects.create_user("gm", is_superuser=True)

    def installation(self) -> Site:
        return Site(settings.DATA_DIR, os.environ["DATABASE_URL"])

    @contextmanager
    def fresh_server(self) -> Iterator[Site]:
        site = self.installation()
        try:
            site.start()
            # The day's snapshot is taken at the start, and would slow what is timed.
            folder = settings.DATA_DIR / "backups"
            wait_until(lambda: any(folder.glob("daily-*.sqlite3")), "the snapshot")
            yield site
        finally:
            site.stop()
            if "Traceback" in site.output:
                print(site.output, file=sys.stderr)

    @cached_property
    def site(self) -> Site:
        return self.cleanup.enter_context(self.fresh_server())

    @cached_property
    def wire(self) -> Wire:
        return Wire(self.site.port)

    def person(self, user: User) -> Person:
        browser = Client()
        browser.force_login(user)
        return Person(
            browser.cookies["sessionid"].value,
            tokens.issue(user=user, label="Benchmark"),
        )

    @cached_property
    def as_gm(self) -> Person:
        return self.person(self.gm)

    @cached_property
    def party(self) -> Campaign:
        return settled(worlds.party(self.gm, self.seed))

    @cached_property
    def old_party(self) -> Campaign:
        """The same sheets and last two years as `party`, after eighteen more."""
        return settled(worlds.party(self.gm, self.seed, ages=10))

    @cached_property
    def club(self) -> Campaign:
        return settled(worlds.club(self.gm, self.seed))

    @cached_property
    def _stock(self) -> tuple[Wire, Request]:
        port, folder = (
            free_port(),
            self.cleanup.enter_context(tempfile.TemporaryDirectory()),
        )
        server = self.cleanup.enter_context(
            subprocess.Popen([*BASELINE, "serve", folder, str(port)], env=_plain())
        )
        self.cleanup.callback(server.terminate)
        wait_until(lambda: _listening(port), "the baseline server")
        wire = Wire(port)
        cookies = wire.send(Request("/enter")).headers.get_all("Set-Cookie", [])
        page = Request(
            "/page",
            {"Cookie": "; ".join(cookie.partition(";")[0] for cookie in cookies)},
        )
        assert b"visitor" in wire.send(page).content
        return wire, page

    def baseline_page(self) -> float:
        """Seconds for stock Django's empty signed-in page, now."""
        wire, page = self._stock
        return wire.send(page).seconds

    def baseline_rows(self, count: int) -> float:
        """Time stock Django as it saves this many character-weeks, a row at a time."""
        with tempfile.TemporaryDirectory() as folder:
            return float(
                subprocess.check_output(
                    [*BASELINE, "rows", folder, str(count)], env=_plain()
                )
            )


def settled(campaign: Campaign) -> Campaign:
    """Gather PostgreSQL's statistics now. Left alone, it takes up to a minute."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
    return campaign


def _plain() -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("DJANGO_")
    }


def _listening(port: int) -> bool:
    with socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
