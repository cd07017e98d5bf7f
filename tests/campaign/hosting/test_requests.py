"""What holds for every request: headers, limits, error pages and the log."""

import logging
import re
import socket
from contextlib import closing

import pytest
from django.db import OperationalError
from django.http import HttpResponse
from django.test import Client
from django.urls import path

from campaign import urls
from campaign.hosting.logs import DiscreetFormatter
from campaign.models import PasswordTry
from tests.factories import UserFactory
from tests.support.site import PASSWORD

pytestmark = pytest.mark.django_db


def fail_with(error):
    def view(request):
        raise error

    return view


urlpatterns = [
    *urls.urlpatterns,
    path("empty/", lambda request: HttpResponse(request.user.username)),
    path("broken/", fail_with(ZeroDivisionError("a detail for the log"))),
    path("down/", fail_with(OperationalError("disk I/O error"))),
    path("api/down/", fail_with(OperationalError("disk I/O error"))),
]
handler500 = urls.handler500
with_test_views = pytest.mark.urls(__name__)


@pytest.fixture
def morgan(db):
    return UserFactory(username="Morgan")


@with_test_views
def test_a_signed_in_request_costs_two_queries_before_its_view(client, morgan, django_assert_num_queries):
    client.force_login(morgan)
    with django_assert_num_queries(2):
        assert client.get("/empty/").text == "Morgan"


@pytest.mark.parametrize("address", ["/accounts/login/", "/no/such/page/", "/accounts/logout/", "/?q=%00", "/a%00/"])
def test_every_page_is_styled_and_has_a_strict_content_security_policy(client, address):
    reply = client.get(address)
    assert reply.status_code < 500
    assert 'rel="stylesheet"' in reply.text
    assert "default-src 'self'" in reply["Content-Security-Policy"]
    assert "unsafe" not in reply["Content-Security-Policy"]
    assert reply["Cache-Control"] == "no-store"


@with_test_views
def test_a_fault_shows_a_styled_page_without_its_details():
    reply = Client(raise_request_exception=False).get("/broken/")
    assert reply.status_code == 500
    assert "Something went wrong" in reply.text
    assert "a detail for the log" not in reply.text


@with_test_views
def test_a_database_that_is_down_says_not_saved(client):
    page, api = client.post("/down/"), client.post("/api/down/")
    assert (page.status_code, api.status_code) == (503, 503)
    assert "<h1>Not saved</h1>" in page.text
    assert api.json()["detail"].startswith("Not saved")


def test_a_form_without_its_token_is_not_saved(morgan):
    client = Client(enforce_csrf_checks=True)
    client.force_login(morgan)
    reply = client.post("/accounts/", {"label": "Dice bot"})
    assert (reply.status_code, morgan.tokens.count()) == (403, 0)
    assert "<h1>Not saved</h1>" in reply.text


@with_test_views
def test_a_signed_in_browser_that_lost_its_csrf_cookie_gets_another(client, morgan):
    client.force_login(morgan)
    assert "csrftoken" in client.get("/empty/").cookies
    assert "csrftoken" not in client.get("/empty/").cookies


def test_a_garbled_session_cookie_is_no_fault(client):
    assert client.get("/accounts/", headers={"Cookie": r'sessionid="\000garbled"'}).status_code == 400


def test_htmx_from_someone_signed_out_moves_the_window_to_sign_in_and_back(client):
    reply = client.post("/accounts/", headers={"HX-Request": "true", "HX-Current-URL": "http://localhost/c/1/"})
    assert (reply.status_code, reply["HX-Redirect"]) == (401, "/accounts/login/?next=/c/1/")


def test_codes_stay_out_of_the_log():
    said = "failed: /join/c0de/ /setup/c0de/ /api/v1/invites/c0de ?next=%2Fjoin%2Fc0de%2F /c/1/seats/"
    line = DiscreetFormatter().format(logging.makeLogRecord({"msg": said}))
    assert "c0de" not in line
    assert "/c/1/seats/" in line


@pytest.mark.once
class TestOnTheRealServer:
    FORM = b"username=Morgan&password=" + PASSWORD.replace(" ", "+").encode()
    HEADERS = {
        "Content-Type": "application/x-www-form-urlencoded",
        "Cookie": f"csrftoken={'t' * 32}",
        "X-CSRFToken": "t" * 32,
    }

    def test_static_files_are_compressed_and_kept_for_good(self, server):
        with server.client() as client:
            stylesheet = re.search(r"/static/[0-9a-f]{12}/[^\"]+\.css", client.get("/accounts/login/").text)[0]
            reply = client.get(stylesheet, headers={"Accept-Encoding": "gzip"})
        assert reply.headers["Content-Encoding"] == "gzip"
        assert "immutable" in reply.headers["Cache-Control"]

    def test_a_chunked_body_is_read_whole(self, server, morgan):
        with server.client(headers=self.HEADERS) as client:
            assert client.post("/accounts/login/", content=iter([self.FORM[:9], self.FORM[9:]])).status_code == 302

    @pytest.mark.parametrize("chunked", [False, True])
    def test_a_body_over_the_limit_is_refused_in_words(self, server, settings, chunked):
        body = b"x" * (settings.MAX_BODY_BYTES + 1)
        with server.client(headers=self.HEADERS) as client:
            page = client.post("/accounts/login/", content=iter([body]) if chunked else body)
            api = client.post("/api/v1/campaigns", content=iter([body]) if chunked else body)
            assert (page.status_code, api.status_code) == (413, 413)
            assert "4 MB" in page.text
            assert "4 MB" in api.json()["detail"]
            assert client.post("/accounts/login/", content=body[1:]).status_code == 200
            assert client.post("/api/v1/campaigns/import", content=body).status_code != 413

    def test_stalled_uploads_hold_up_nobody_and_count_for_nothing(self, server, settings, morgan):
        head = "".join(f"{name}: {value}\r\n" for name, value in self.HEADERS.items())
        start = f"POST /accounts/login/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999\r\n{head}\r\n".encode()
        stalled = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(settings.THREADS + 1)]
        with server.client(timeout=10) as client:
            for upload in stalled:
                upload.sendall(start + self.FORM[:-3])
            assert client.get("/healthz").status_code == 200
            for upload in stalled:
                upload.close()
            assert client.get("/healthz").status_code == 200
        assert not PasswordTry.objects.exists()

    def test_an_address_that_was_not_percent_encoded_is_no_fault(self, server):
        with closing(socket.create_connection(("127.0.0.1", server.port))) as raw:
            raw.sendall("GET /accounts/login/?next=/é HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            assert raw.recv(12) in (b"HTTP/1.1 200", b"HTTP/1.1 400")
