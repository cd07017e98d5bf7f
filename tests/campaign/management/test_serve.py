import asyncio
import re
import signal
import socket
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

from campaign.management.commands import serve
from tests.support.network import free_port
from tests.support.site import PASSWORD, ROOT, submit


def test_the_first_start_prints_a_link_that_makes_the_owner_once(site):
    site.start()
    link = site.setup_path
    with site.client() as owner, site.client() as latecomer:
        site.make_owner(owner)
        assert "Morgan" in owner.get("/accounts/").text
        assert submit(latecomer, link, username="Late", password=PASSWORD, again=PASSWORD).status_code == 404
        assert site.stop() == 0

        site.start(port=site.port)
        assert "/setup/" not in site.output
        assert owner.get("/accounts/").status_code == 200


@pytest.mark.once
def test_a_port_in_use_gets_a_plain_message(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = site.run("serve", "--port", port, check=False)
    assert done.returncode == 1
    assert f"Port {port} is in use" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.once
def test_a_database_that_is_down_stops_the_start_with_the_cause(new_site):
    done = new_site(f"postgresql://gm@127.0.0.1:{free_port()}/games").run("serve", "--port", 0, check=False)
    assert done.returncode == 1
    assert "refused" in done.stderr
    assert "DATABASE_URL" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("workers", ["1", "2"])
def test_ctrl_c_stops_the_server_with_connections_open(site, workers):
    site.start("--workers", workers)
    with site.client() as idle, closing(socket.create_connection(("127.0.0.1", site.port))) as unfinished:
        unfinished.sendall(b"POST /accounts/login/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nuser")
        idle.get("/healthz")
        assert site.stop(signal.SIGINT) == 0
    assert "Traceback" not in site.output


def test_servers_that_start_together_migrate_once(site, new_site):
    others = [new_site(site.env["DATABASE_URL"]) for _ in range(2)]
    for other in others:
        # On SQLite they share a folder, and so a secret key. On PostgreSQL they stand for separate machines.
        if not site.env["DATABASE_URL"]:
            other.env["SENNIGHT_DATA_DIR"] = str(site.data_dir)
    for each in [site, *others]:
        each.launch()
    for each in [site, *others]:
        assert "Traceback" not in each.wait().output
    count = "from django.db.migrations.recorder import MigrationRecorder as R; "
    count += "print(R.Migration.objects.filter(app='campaign', name='0001_initial').count())"
    assert site.python(count) == "1"


@pytest.mark.once
def test_without_lan_only_this_computer_is_answered(site, migrated):
    migrated(site).start()
    with site.client() as client:
        reply = client.get("/healthz", headers={"Host": "192.168.1.20"})
    assert reply.status_code == 400
    assert "SENNIGHT_ALLOWED_HOSTS" in reply.text


@pytest.mark.once
def test_lan_prints_an_address_and_a_qr_code_and_every_worker_answers_to_it(new_site, migrated, tmp_path):
    # The machine's real adapters are unknown, so it is given one.
    script = tmp_path / "on_a_lan.py"
    script.write_text(
        "import ifaddr\nfrom campaign.cli import main\n"
        "ifaddr.get_adapters = lambda: [ifaddr.Adapter('wifi', 'wifi', [ifaddr.IP('192.168.1.20', 24, 'wifi')])]\n"
        "if __name__ == '__main__':\n    main()\n"
    )
    site = migrated(new_site(command=[sys.executable, script])).start("--lan", "--workers", "2")
    assert f"http://192.168.1.20:{site.port}/" in site.output
    assert "█▀" in site.output
    with site.client() as client:
        assert client.get("/healthz", headers={"Host": f"192.168.1.20:{site.port}"}).status_code == 200
        assert client.get("/healthz", headers={"Host": "192.168.1.21"}).status_code == 400


def test_the_wifi_address_comes_before_a_container_bridge(monkeypatch):
    adapters = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth1": "169.254.3.4", "wlan0": "10.0.0.7"}
    found = [SimpleNamespace(nice_name=n, ips=[SimpleNamespace(ip=ip, is_IPv4=True)]) for n, ip in adapters.items()]
    monkeypatch.setattr(serve.ifaddr, "get_adapters", lambda: found)
    assert serve.lan_addresses() == ["10.0.0.7", "172.17.0.1"]


def test_on_windows_one_worker_uses_the_event_loop_that_survives_a_failed_accept(monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setitem(sys.modules, "uvloop", None)
        windows.setattr(asyncio, "ProactorEventLoop", object, raising=False)
        loop = serve.server_config(workers=1).get_loop_factory()
    assert loop is asyncio.SelectorEventLoop


def test_an_idle_connection_is_kept_for_longer_than_caddys_two_minutes():
    assert serve.server_config(workers=1).timeout_keep_alive > 120


@pytest.mark.once
def test_the_built_wheel_serves_everything_away_from_the_checkout_and_calls_nobody(new_site, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    installed = tmp_path / "installed"
    subprocess.run([sys.executable, "-m", "zipfile", "--extract", next(tmp_path.glob("*.whl")), installed], check=True)
    assert "sennight = campaign.cli:main" in next(installed.glob("*.dist-info/entry_points.txt")).read_text()

    watched = (
        "import sys; calls = ('socket.connect', 'socket.sendto', 'socket.getaddrinfo', 'socket.gethostbyname')\n"
        "sys.addaudithook(lambda event, args: event in calls and print('OUTBOUND', args, flush=True))\n"
        "from campaign.cli import main; main()"
    )
    site = new_site(command=[sys.executable, "-c", watched], PYTHONPATH=str(installed))
    where = site.python("import rules; from django.conf import settings; print(settings.PAGES_DIR, rules.__file__)")
    assert where == f"{installed / 'campaign'} {installed / 'rules' / '__init__.py'}"
    with site.start().client() as client:
        site.make_owner(client)
        page = client.get("/").text
        files = re.findall(r'(?:src|href)="(/static/[^"]+)"', page)
        assert {file.rpartition(".")[2] for file in files} >= {"css", "js"}
        assert {client.get(file).status_code for file in files} == {200}
    assert "OUTBOUND" not in site.output
