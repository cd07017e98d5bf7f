"""A slow download or upload holds nothing that other tables need."""

import asyncio
import http.client
import json
import select
import socket
from contextlib import ExitStack, closing

import pytest
from django.db import connection, transaction

from campaign.hosting import bodies
from campaign.hosting.downloads import DOWNLOADS_A_PERSON
from campaign.ledger import write
from rules.engine.entries import Entry
from tests.factories import Group, bearer
from tests.support.loops import run_async
from tests.support.network import wait_until

IMPORT = "/api/v1/campaigns/import"


@pytest.fixture
def group(server):
    """Its export is far longer than the buffers between the server and a reader."""
    group = Group()
    with transaction.atomic():
        write.write_lines([(group.campaign.actions.get(), Entry("begin", 1, "word " * 100))] * 25_000)
    return group


@pytest.fixture
def connect(server):
    with ExitStack() as stack:

        def connect():
            line = stack.enter_context(closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)))
            line.connect()
            line.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**16)
            return line

        yield connect


def paused(line, path, headers):
    line.request("GET", path, headers=headers)
    reply = line.getresponse()
    assert reply.status == 200
    return reply


def transactions_held():
    if connection.vendor == "sqlite":
        return 0
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_stat_activity WHERE state = 'idle in transaction'")
        return cursor.fetchone()[0]


@pytest.mark.parametrize("path", ["/api/v1/campaigns/{}/export", "/c/{}/files/history.csv"])
def test_paused_downloads_hold_up_nobody_and_go_on_whole(server, group, connect, settings, cookies_for, path):
    headers = bearer(group.gm) | {"Cookie": f"sessionid={cookies_for(group.gm)['sessionid']}"}
    path = path.format(group.id)
    with server.client(headers=headers, timeout=30) as client:
        whole = client.get(path).content
        # More than there are threads, or connections to PostgreSQL.
        replies = [paused(connect(), path, headers) for _ in range(settings.THREADS + 3)]
        assert client.get("/healthz").status_code == 200
        action = {"kind": "add_character", "name": "Ann"}
        assert client.post(f"/api/v1/campaigns/{group.id}/actions", json=action).status_code == 201
    wait_until(lambda: not transactions_held(), "the downloads to let go of the database")
    assert replies[0].read() == whole


@pytest.mark.once
def test_past_the_limit_a_persons_oldest_download_fails_and_nobody_elses(group, connect):
    path, own = f"/api/v1/campaigns/{group.id}/export", bearer(group.gm)
    others = paused(connect(), path, bearer(group.seat()))
    oldest, next_oldest, *_ = [paused(connect(), path, own) for _ in range(DOWNLOADS_A_PERSON + 1)]
    with pytest.raises(http.client.IncompleteRead):
        oldest.read()
    assert json.loads(next_oldest.read())["campaign"]["view"] == "whole"
    assert json.loads(others.read())["campaign"]["view"] == "player"


def begin_upload(line, size, headers):
    """Asks leave to send, which the server gives once it starts to read."""
    line.putrequest("POST", IMPORT)
    for name, value in (headers | {"Content-Length": size, "Expect": "100-continue"}).items():
        line.putheader(name, value)
    line.endheaders()
    return line


def first_words(line):
    return line.sock.recv(12, socket.MSG_PEEK | socket.MSG_WAITALL)


def test_a_strangers_long_upload_is_answered_without_being_read(connect):
    assert first_words(begin_upload(connect(), 60 * 2**20, {})) == b"HTTP/1.1 401"


def test_one_persons_long_uploads_take_turns_and_hold_up_nobody_else(server, group, connect):
    own, others = bearer(group.gm), bearer(group.seat())
    with server.client(headers=own) as client:
        content = client.get(f"/api/v1/campaigns/{group.id}/export").content
    stalled = begin_upload(connect(), len(content), own)
    assert first_words(stalled) == b"HTTP/1.1 100"
    waiting = begin_upload(connect(), len(content), own)
    with server.client(headers=others) as client:
        assert client.post(IMPORT, content=content).status_code == 201
    assert select.select([waiting.sock], [], [], 0)[0] == []
    stalled.close()
    waiting.send(content)
    assert waiting.getresponse().status == 201


def test_a_long_upload_from_the_page_is_taken_from_somebody_signed_in(server, group, cookies_for):
    with server.client(headers=bearer(group.gm), cookies=cookies_for(group.gm)) as client:
        file = {"file": client.get(f"/api/v1/campaigns/{group.id}/export").content}
        assert client.post("/import/", files=file, headers={"X-CSRFToken": "t" * 32}).status_code == 302
    assert group.gm.memberships.count() == 2


def test_a_body_that_stops_arriving_is_given_up(monkeypatch):
    monkeypatch.setattr(bodies, "SECONDS_OF_SILENCE", 0)
    scope, sent = {"path": "/", "query_string": b"", "headers": [(b"content-length", b"9")]}, []

    async def send(message):
        sent.append(message)

    run_async(bodies.WholeBodies(None, None, None)(scope, asyncio.Queue().get, send))
    assert sent[0]["status"] == 408
