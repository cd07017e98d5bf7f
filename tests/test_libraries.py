"""One visit to everything that leans on a library. `make lowest` runs it on the oldest versions that we declare."""

import os
import re
import sys

from tests.support.site import ROOT

PYTHON = os.environ.get("TEST_PYTHON", sys.executable)
PAGES = ["", "history/", "seats/", "recap/", "files/", "party/print/"]


def test_a_site_starts_serves_exports_and_imports_on_the_installed_libraries(site, tmp_path):
    site.command = [PYTHON, ROOT / "manage.py"]
    site.run("demo")
    with site.start("--workers", "2").client() as client:
        site.make_owner(client)
        table = re.search(r"/c/([\w-]+)/", client.get("/").text)
        for page in PAGES:
            reply = client.get(table[0] + page)
            assert reply.status_code == 200, page
            for file in re.findall(r'(?:src|href)="(/static/[^"]+)"', reply.text):
                assert client.get(file).status_code == 200, file

        for name in ("sheets.xlsx", "sheets.csv"):
            (tmp_path / name).write_bytes(client.get(f"{table[0]}files/{name}").content)
            assert "nothing changed" in site.run("importsheet", table[1], tmp_path / name).stdout

        client.headers["Authorization"] = f"Bearer {site.run('token', 'Morgan').stdout.strip()}"
        assert "paths" in client.get("/api/v1/openapi.json").json()
        api = f"/api/v1/campaigns/{table[1]}"
        assert client.post(f"{api}/actions", json={"kind": "add_character", "name": "Zed"}).status_code == 201
        assert client.post(f"{api}/actions", json={"kind": "add_character"}).status_code == 422
        assert client.post("/api/v1/campaigns/import", json=client.get(f"{api}/export").json()).status_code == 201

    site.run("backup", tmp_path / "site.sqlite3")
    site.run("restore", tmp_path / "site.sqlite3", "--replace")
    assert "in 2 campaigns" in site.run("verify").stdout
    assert "Traceback" not in site.output
