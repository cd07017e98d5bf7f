"""Live updates, with 500 streams open."""

import selectors
import socket
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle, islice
from random import Random
from statistics import median, quantiles
from threading import Event

from django.db import connection

from bench.harness import Bench
from bench.rows import Row, duration
from bench.wire import Person, Request, Wire
from campaign import services
from campaign.jinja import url
from campaign.live.streams import LOOK
from campaign.models import Membership, Role, User

STREAMS, PEOPLE, TABLES = 500, 50, 50
ACTIONS = 100
CHECK = {"kind": "check", "character": "Ada", "skill": "Climb", "target": 12}
MOST_PAGES = 20_000


def seat_everyone(bench: Bench, players: Sequence[User]) -> str:
    seat = services.start_campaign(
        user=bench.gm, values={"name": "Live", "ruleset": "pools"}
    )
    services.act(
        seat=seat,
        values={"kind": "add_character", "name": "Ada", "skills": {"Climb": 2}},
    )
    Membership.objects.bulk_create(
        Membership(campaign=seat.campaign, user=each, role=Role.PLAYER)
        for each in players
    )
    return seat.campaign_id


def hear(streams: Sequence[socket.socket]) -> list[float]:
    """When each stream's next event arrives."""
    times = []
    with selectors.DefaultSelector() as waiting:
        for stream in streams:
            waiting.register(stream, selectors.EVENT_READ, stream)
        deadline = time.perf_counter() + 60
        while waiting.get_map():
            assert time.perf_counter() < deadline, "an event never came"
            for key, _ in waiting.select(1):
                received = key.data.recv(4096)
                assert received, "a stream ended"
                if LOOK in received:
                    times.append(time.perf_counter())
                    waiting.unregister(key.data)
    return times


def open_stream(port: int, person: Person, campaign: str) -> socket.socket:
    stream = socket.create_connection(("127.0.0.1", port))
    head = (
        f"GET {url('events', campaign)} HTTP/1.1\r\n"
        "Host: 127.0.0.1\r\n"
        f"Cookie: sessionid={person.session}\r\n\r\n"
    )
    stream.sendall(head.encode())
    hear([stream])
    return stream


def keep_asking(wire: Wire, page: Request, enough: Event) -> list[float]:
    return [
        wire.send(page).seconds for _ in islice(iter(enough.is_set, True), MOST_PAGES)
    ]


def connections_in_use() -> int:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity "
            "WHERE datname = current_database() AND backend_type = 'client backend' "
            "AND pid <> pg_backend_pid()"
        )
        return int(cursor.fetchone()[0])


def watched(
    bench: Bench, layout: str, campaigns: list[str], people: list[Person]
) -> Iterator[Row]:
    """Make checks at random moments, while another client keeps the dashboard busy."""
    random, gm, enough = Random(bench.seed), bench.as_gm, Event()
    dashboard = gm.page(url("dashboard", bench.party.pk))
    with (
        bench.fresh_server() as site,
        ExitStack() as opened,
        ThreadPoolExecutor(2) as helpers,
    ):
        wire, watchers = Wire(site.port), cycle(people)
        alone = median(wire.send(dashboard).seconds for _ in range(bench.rounds))
        each = range(STREAMS // len(campaigns))
        streams = {
            id: [
                opened.enter_context(open_stream(site.port, next(watchers), id))
                for _ in each
            ]
            for id in campaigns
        }
        pages = helpers.submit(keep_asking, Wire(site.port), dashboard, enough)
        waits: list[float] = []
        try:
            for id in random.choices(campaigns, k=ACTIONS):
                time.sleep(random.uniform(0, 0.1))
                heard, pressed = helpers.submit(hear, streams[id]), time.perf_counter()
                wire.send(gm.form(url("dashboard", id), **CHECK))
                waits += [arrived - pressed for arrived in heard.result()]
        finally:
            enough.set()
        detail = (
            f"median {duration(median(waits))}, slowest {duration(max(waits))}, "
            f"of {len(waits):,}"
        )
        yield Row(
            f"{layout}: from a press to 95% of events",
            quantiles(waits, n=20)[-1] * 1000,
            "ms",
            250,
            detail=detail,
        )
        yield Row(
            f"{layout}: a dashboard",
            median(pages.result()) * 1000,
            "ms",
            detail=f"{duration(alone)} with none",
        )
        if connection.vendor == "postgresql":
            yield Row(f"{layout}: database connections", connections_in_use())
        pressed = time.perf_counter()
        site.stop()
        yield Row(f"{layout}: Ctrl-C", time.perf_counter() - pressed, "s", 2)


def measure(bench: Bench) -> Iterator[Row]:
    players = [User.objects.create_user(f"watcher{number}") for number in range(PEOPLE)]
    people = [bench.person(each) for each in players]
    campaigns = [seat_everyone(bench, players) for _ in range(TABLES)]
    yield from watched(
        bench, f"{STREAMS} streams at {TABLES} tables", campaigns, people
    )
    yield from watched(bench, f"{STREAMS} streams at one table", campaigns[:1], people)
