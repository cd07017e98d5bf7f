from contextlib import closing

import pytest

from tests.campaign.once.line import Line


@pytest.fixture
def line(server):
    with closing(Line(server.port)) as line:
        yield line
