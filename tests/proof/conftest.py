import os

import pytest
from django.conf import settings

from tests.proof.load import WORKERS
from tests.support.site import Site


@pytest.fixture(scope="module")
def spare(django_db_setup):
    """An installation over the tests' own database, which a module may start and kill as it likes."""
    site = Site(settings.DATA_DIR, os.environ.get("DATABASE_URL", ""))
    yield site
    site.kill()


@pytest.fixture
def workers(spare, transactional_db):
    """That installation, serving with several workers."""
    yield spare if spare.process else spare.start("--workers", str(WORKERS))
    assert "Traceback" not in spare.output, spare.output
