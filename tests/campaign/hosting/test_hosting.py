import re
import socket
from urllib.parse import urlsplit

import pytest
import yaml

from tests.support.network import free_port
from tests.support.nginx import nginx
from tests.support.site import PASSWORD, ROOT, submit

pytestmark = pytest.mark.once


def start_campaign(site):
    return site.python(
        "from campaign.services import start_campaign\n"
        "print(start_campaign(user=User.objects.get(), values={'name': 'Club', 'ruleset': 'pools'}).campaign_id)"
    )


def test_a_club_signs_in_invites_and_follows_along_behind_nginx_with_https(new_site, postgres, tmp_path):
    port = free_port()
    address = f"https://localhost:{port}"
    site = new_site(postgres.new_database(), SENNIGHT_URL=address, SENNIGHT_TRUSTED_PROXIES="127.0.0.1")
    site.start("--workers", "2")
    with (
        nginx(tmp_path, port, site) as trust,
        site.client(base_url=address, verify=trust) as gm,
        site.client(base_url=address, verify=trust) as player,
    ):
        assert f"{address}{site.setup_path}" in site.output
        site.make_owner(gm)
        submit(gm, "/accounts/logout/")
        signed_in = submit(gm, "/accounts/login/", username="Morgan", password=PASSWORD)
        assert signed_in.status_code == 302
        assert all(cookie.secure for cookie in gm.cookies.jar)
        assert "max-age" in signed_in.headers["Strict-Transport-Security"]

        seats = f"/c/{start_campaign(site)}/seats/"
        forged = {"X-CSRFToken": gm.cookies["csrftoken"], "Origin": "https://elsewhere.example"}
        assert gm.post(seats, data={"deed": "invite"}, headers=forged).status_code == 403
        shared = gm.get(submit(gm, seats, deed="invite").headers["Location"]).text
        link = re.search(rf">({address}/join/(\w+)/)<", shared)
        submit(player, link[1], way="new", username="Robin", password=PASSWORD, again=PASSWORD)
        assert "Morgan" in player.get(seats).text
        assert player.get(link[1]).headers["Location"] == seats.removesuffix("seats/")
        with site.client(base_url=address, verify=trust) as latecomer:
            assert latecomer.get(link[1]).status_code == 404

        with player.stream("GET", seats.replace("seats", "events")) as stream:
            news = (line for line in stream.iter_lines() if line == "data: look")
            next(news)
            submit(gm, seats, deed="rename", name="The Thursday Club")
            next(news)
        assert "The Thursday Club" in player.get(seats).text

    proxy_log = (tmp_path / "access.log").read_text() + (tmp_path / "error.log").read_text()
    assert seats in proxy_log
    assert link[2] not in proxy_log + site.output
    assert site.setup_path not in proxy_log


def test_the_nginx_example_offers_http_2(server, tmp_path):
    port = free_port()
    with nginx(tmp_path, port, server) as trust, socket.create_connection(("127.0.0.1", port)) as plain:
        trust.set_alpn_protocols(["h2", "http/1.1"])
        with trust.wrap_socket(plain, server_hostname="localhost") as secure:
            assert secure.selected_alpn_protocol() == "h2"


@pytest.mark.parametrize(("proxy", "status"), [("127.0.0.1", 200), ("127.0.0.9", 301)])
def test_forwarded_headers_count_only_from_the_named_proxy(new_site, migrated, proxy, status):
    site = migrated(new_site(SENNIGHT_URL="https://localhost", SENNIGHT_TRUSTED_PROXIES=proxy)).start()
    with site.client(headers={"X-Forwarded-Proto": "https"}) as client:
        assert client.get("/accounts/login/").status_code == status


def test_with_no_proxy_named_a_forwarded_address_earns_no_more_guesses(server):
    with server.client() as client:
        for number in range(2, 8):
            client.headers["X-Forwarded-For"] = f"127.0.0.{number}"
            reply = submit(client, "/accounts/login/", username="Morgan", password="wrong")
    assert reply.status_code == 429


def test_compose_has_no_default_secret_and_keeps_the_database_private_and_on_a_volume():
    compose = yaml.safe_load((ROOT / "docker-compose.yml").read_text(encoding="utf-8"))
    app, db, caddy = (compose["services"][name] for name in ("app", "db", "caddy"))
    assert db["environment"]["POSTGRES_PASSWORD"].startswith("${POSTGRES_PASSWORD:?")
    assert urlsplit(app["environment"]["DATABASE_URL"]).password is None
    assert "ports" not in db
    assert db["volumes"][0].split(":")[0] in compose["volumes"]
    # The image's data folder, where the snapshots go.
    assert "SENNIGHT_DATA_DIR=/data" in (ROOT / "Dockerfile").read_text(encoding="utf-8")
    assert "data:/data" in app["volumes"]
    assert caddy["networks"]["default"]["ipv4_address"] in app["environment"]["SENNIGHT_TRUSTED_PROXIES"]


def test_compose_publishes_the_udp_port_that_caddy_advertises_for_http_3():
    compose = yaml.safe_load((ROOT / "docker-compose.yml").read_text(encoding="utf-8"))
    assert "443:443/udp" in compose["services"]["caddy"]["ports"]
