import re
from html import unescape

import pytest
from django.test import Client

from campaign.jinja import url
from tests.factories import Group


@pytest.fixture
def group(db):
    """Ann and Bo in Skill pools, with a ferryman and a book that they know of."""
    group = Group()
    group.add("Ann", attributes={"Wit": 1}, skills={"Rowing": 2}, xp={"Rowing": 2})
    group.add("Bo", skills={"Rowing": 1})
    group.add_teacher("Ferryman", skills={"Rowing": 4, "Teaching": 6}, students=1)
    group.add_source("Tide Tables", "Rowing", min_level=4, max_level=7, obscurity=15, known=True)
    group.rowing = group.pool("Ann", "Rowing").skill
    return group


@pytest.fixture
def fetch(db):
    """`fetch(group, name, *args, user=, status=, **query)` gives a page's words, without its markup."""

    def words(group, name, *args, user=None, status=200, **query):
        client = Client()
        client.force_login(user or group.gm)
        reply = client.get(url(name, group.id, *args), query)
        assert reply.status_code == status
        return " ".join(unescape(_bare(reply.text)).split())

    return words


def _bare(html):
    return re.sub(r"<[^>]*>", " ", re.sub(r"</?(b|a|span)\b[^>]*>", "", html))
