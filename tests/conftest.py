"""Fixtures for tests that need real parts.

`server` is the real server over the tests' own database, and `visit` opens it in Chromium. `site` is a separate
installation, not yet started. With TEST_DATABASE=postgresql, the tests that use a database run on PostgreSQL.
"""

import os
import shutil
from contextlib import suppress

import pytest
from django.conf import settings
from django.db import connections
from django.test import Client
from playwright.sync_api import Error as BrowserError
from playwright.sync_api import expect

from tests.support.postgres import Postgres, find_programs
from tests.support.site import Site

ON_POSTGRESQL = "postgresql" in settings.DATABASES["default"]["ENGINE"]
NO_SKIPS = bool(os.environ.get("TEST_NO_SKIPS"))
# The shell is Chromium without its toolbars, and opens a page in a third of the time.
CHROMIUMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]

# Only a test that fails waits this long. The usual five seconds can pass on a busy machine.
expect.set_options(timeout=30_000)


def pytest_xdist_auto_num_workers():
    """`make test` runs both passes at once. There are more workers than cores, since a test often waits."""
    cores = min(os.cpu_count() or 1, 8)
    return max(cores // 2, 1) if ON_POSTGRESQL else cores + 1


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart():
    if ON_POSTGRESQL and not find_programs():
        # One line, in place of the same one for each test.
        reason = "The tests were skipped on PostgreSQL, which is not installed (no initdb was found)"
        pytest.exit(reason, returncode=int(NO_SKIPS))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    # Kept together, so that a worker starts its browser only when it has nothing else to do.
    items.sort(key=lambda item: "browser" in item.fixturenames)
    if ON_POSTGRESQL:
        config.hook.pytest_deselected(items=[item for item in items if not depends_on_the_database(item)])
        items[:] = filter(depends_on_the_database, items)


def depends_on_the_database(item):
    uses_one = item.get_closest_marker("django_db") or {"django_db_setup", "site"} & set(item.fixturenames)
    return uses_one and not item.get_closest_marker("once")


def pytest_sessionfinish(session):
    if ON_POSTGRESQL and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
        # None of the tests that were asked for uses a database.
        session.exitstatus = pytest.ExitCode.OK
    if hasattr(session.config, "workerinput"):
        return
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and NO_SKIPS:
        print("\nTests were skipped, and TEST_NO_SKIPS is set.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line("On PostgreSQL:" if ON_POSTGRESQL else "On SQLite:")


@pytest.fixture(scope="session")
def postgres():
    """A cluster shared by all of one worker's tests. A test that stops PostgreSQL makes a `Postgres` of its own."""
    with Postgres(settings.POSTGRES_PORT) as cluster:
        # It would find the tables empty between tests, and the next test's queries would be planned for that.
        cluster.set("autovacuum", "off")
        yield cluster
        if ON_POSTGRESQL:
            connections["default"].close_pool()


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    if ON_POSTGRESQL:
        request.getfixturevalue("postgres")


@pytest.fixture(scope="session")
def django_db_keepdb():
    """The whole folder or cluster is thrown away, so there is no need to drop the database in it."""
    return True


@pytest.fixture
def new_site(tmp_path):
    """Makes installations that are stopped when the test ends: `new_site(database_url="", **environment)`."""
    sites = []

    def make(database_url="", **options):
        sites.append(Site(tmp_path / f"site{len(sites)}", database_url, **options))
        return sites[-1]

    yield make
    for site in sites:
        site.kill()


@pytest.fixture
def site(new_site, request):
    return new_site(request.getfixturevalue("postgres").new_database() if ON_POSTGRESQL else "")


@pytest.fixture(scope="session")
def _migrated_file(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("migrated"))
    site.run("migrate")
    return site.sqlite_file


@pytest.fixture
def migrated(_migrated_file):
    """`migrated(site)` gives an installation on SQLite its tables, for a test that is not about the first start."""

    def copy_tables_to(site):
        site.data_dir.mkdir(mode=0o700, exist_ok=True)
        shutil.copy(_migrated_file, site.sqlite_file)
        return site

    return copy_tables_to


@pytest.fixture(scope="session")
def _running_server(django_db_setup):
    site = Site(settings.DATA_DIR, os.environ.get("DATABASE_URL", ""))
    try:
        yield site.start()
    finally:
        site.kill()


@pytest.fixture
def server(_running_server, transactional_db):
    """Rows that the test makes are committed, so the server sees them."""
    seen = len(_running_server.output)
    yield _running_server
    assert "Traceback" not in (logged := _running_server.output[seen:]), logged


@pytest.fixture
def cookies_for(db):
    """The cookies of a browser in which this user has signed in."""

    def cookies(user):
        client = Client()
        client.force_login(user)
        return {"sessionid": client.cookies["sessionid"].value, "csrftoken": "t" * 32}

    return cookies


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args, pytestconfig):
    for name in CHROMIUMS:
        if "headless" in name and pytestconfig.getoption("headed"):
            continue
        if program := shutil.which(name):
            # Otherwise each visit to a blank page starts a new process.
            return browser_type_launch_args | {"executable_path": program, "args": ["--renderer-process-limit=1"]}
    pytest.skip("Chromium is not installed (no chromium or google-chrome on PATH)")


@pytest.fixture
def visit(new_context, server, cookies_for):
    """`visit(path, user=None, width=1280)` opens a page in a browser of its own.

    The test fails if a script throws or the content security policy blocks anything.
    """
    faults, pages = [], []

    def open_page(path, user=None, width=1280, **options):
        context = new_context(base_url=server.url, viewport={"width": width, "height": 800}, **options)
        if user:
            cookies = cookies_for(user).items()
            context.add_cookies([{"name": name, "value": value, "url": server.url} for name, value in cookies])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.goto(path)
        pages.append(page)
        return page

    yield open_page
    # Closed before the tables are emptied, so that no page is still asking for them.
    for page in pages:
        # Closing a page in the middle of a navigation can hang for good. This wait has an end.
        with suppress(BrowserError):
            page.goto("about:blank")
        page.context.close()
    assert not faults
