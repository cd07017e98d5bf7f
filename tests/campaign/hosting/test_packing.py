import gzip

import pytest

from tests.factories import Group

pytestmark = [pytest.mark.django_db, pytest.mark.once]
GZIP = {"Accept-Encoding": "gzip"}


@pytest.fixture
def group(client):
    group = Group()
    client.force_login(group.gm)
    return group


def test_a_page_is_packed_to_a_length_that_varies(client, group):
    replies = [client.get(group.url, headers=GZIP) for _ in range(8)]
    assert gzip.decompress(replies[0].content) == client.get(group.url).content
    assert len({len(reply.content) for reply in replies}) > 1


@pytest.mark.parametrize("address", ["events/", "files/history.csv", "files/sheets.xlsx"])
def test_streams_and_downloads_are_left_as_they_are(client, group, address):
    reply = client.get(group.url + address, headers=GZIP)
    assert (reply.status_code, reply.get("Content-Encoding")) == (200, None)
