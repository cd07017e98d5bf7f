"""A database that cannot be used gives "not saved", and the server recovers by itself."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.network import free_port, wait_until
from tests.support.postgres import Postgres
from tests.support.site import submit

pytestmark = pytest.mark.once


def make_token(client, label):
    return submit(client, "/accounts/", label=label)


def assert_not_saved(reply):
    assert reply.status_code == 503
    assert "Not saved" in reply.text


def test_postgresql_can_stop_and_turn_read_only_under_a_running_server(new_site):
    with Postgres(free_port()) as postgres:
        site = new_site(postgres.url("postgres")).start()
        with site.client() as client, ThreadPoolExecutor(8) as crowd:
            site.make_owner(client)
            # Fills the pool, so that there are many dead connections to get past.
            list(crowd.map(client.get, ["/accounts/"] * 40))

            postgres.stop()
            health = crowd.submit(client.get, "/healthz")
            assert_not_saved(make_token(client, "While stopped"))
            assert health.result().status_code == 503
            postgres.start()
            wait_until(lambda: client.get("/healthz").status_code == 200, "the server to recover", 20)
            assert make_token(client, "After the stop").status_code == 200

            postgres.set("default_transaction_read_only", "on")
            assert_not_saved(make_token(client, "While read-only"))
            assert client.get("/healthz").status_code == 503
            postgres.set("default_transaction_read_only", "off")
            assert make_token(client, "After read-only").status_code == 200

            page = client.get("/accounts/").text
            assert ("After the stop" in page, "After read-only" in page, "While" in page) == (True, True, False)
        site.kill()
