from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.campaign.once.line import Line

expect.set_options(timeout=15_000)


@pytest.fixture
def line(server):
    with closing(Line(server.port)) as line:
        yield line
