import pytest

from tests.campaign.live.listener import Listener


@pytest.fixture
def listeners():
    """`listeners(client, path)` opens a stream, and takes the event that it starts with."""
    opened = []

    def listen(client, path):
        opened.append(Listener(client, path))
        return opened[-1]

    yield listen
    for each in opened:
        each.close()


@pytest.fixture
def listen(server, cookies_for, listeners):
    def open_stream(group, user, query="", cookies=None):
        return listeners(server.client(cookies=cookies or cookies_for(user)), f"{group.url}events/{query}")

    return open_stream
