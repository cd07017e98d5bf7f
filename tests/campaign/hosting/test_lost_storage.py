"""On SQLite, a write is confirmed only if the next start would find it."""

import os
import shutil
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import OperationalError, connection, transaction

from campaign.hosting import snapshots
from campaign.models import User
from tests.support.site import ROOT, submit

pytestmark = pytest.mark.once

DATABASE = "sennight.sqlite3"
A_TABLE = """
from campaign import services
from campaign.people import tokens
gm = User.objects.get()
seat = services.start_campaign(user=gm, values={"name": "Harbour Town", "ruleset": "pools"})
services.act(seat=seat, values={"kind": "add_character", "name": "Ada", "skills": {"Climb": 2}})
print(seat.campaign_id, tokens.issue(user=gm, label="Dice bot"))
"""


@pytest.fixture
def site(new_site, migrated):
    """An installation that must obey file permissions, which root does not as a rule."""
    command = [sys.executable, ROOT / "manage.py"]
    if os.geteuid() == 0:
        command = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override", *command]
    return migrated(new_site(command=command))


class Table:
    def __init__(self, site, client):
        site.make_owner(client)
        self.client = client
        self.id, token = site.python(A_TABLE).split()
        self.api = f"/api/v1/campaigns/{self.id}"
        client.headers["Authorization"] = f"Bearer {token}"

    def check(self, _=None):
        action = {"kind": "check", "character": "Ada", "skill": "Climb", "target": 15}
        return self.client.post(f"{self.api}/actions", json=action).status_code

    def checks_saved(self):
        return len(self.client.get(f"{self.api}/actions", params={"kind": "check"}).json()["items"])

    def assert_nothing_is_confirmed(self):
        assert self.check() == 503
        # A single statement, where a check is a transaction.
        reply = submit(self.client, "/accounts/sign-out-everywhere/")
        assert reply.status_code == 503
        assert "Not saved" in reply.text
        assert self.client.get("/healthz").status_code == 503
        # A crowd wakes the threads that have no connection yet.
        with ThreadPoolExecutor(8) as crowd:
            assert set(crowd.map(self.check, range(24))) == {503}


@pytest.fixture
def table(site):
    with site.start().client() as client:
        table = Table(site, client)
        assert table.check() == 201
        yield table


def delete_the_folder(folder):
    shutil.rmtree(folder)


def delete_the_file(folder):
    (folder / DATABASE).unlink()


def delete_its_journal(folder):
    (folder / f"{DATABASE}-wal").unlink()


def replace_the_file(folder):
    with closing(sqlite3.connect(folder / DATABASE)) as old, closing(sqlite3.connect(folder / "copy")) as new:
        old.backup(new)
    (folder / "copy").replace(folder / DATABASE)


@pytest.mark.parametrize("mishap", [delete_the_folder, delete_the_file, delete_its_journal, replace_the_file])
def test_no_write_is_confirmed_once_the_database_is_gone(site, table, mishap):
    mishap(site.data_dir)
    left = set(site.data_dir.glob(DATABASE))
    table.assert_nothing_is_confirmed()
    assert set(site.data_dir.glob(DATABASE)) == left


def test_play_goes_on_when_the_data_folder_is_put_back(site, table):
    elsewhere = site.data_dir.rename(site.data_dir.with_name("elsewhere"))
    table.assert_nothing_is_confirmed()
    elsewhere.rename(site.data_dir)
    assert table.check() == 201
    assert table.checks_saved() == 2
    assert f"{site.data_dir / DATABASE} has been deleted, moved or replaced" in site.output


def test_a_folder_that_turns_read_only_can_be_read_and_exported_but_saves_nothing(site, table):
    site.data_dir.chmod(0o500)
    table.assert_nothing_is_confirmed()
    assert table.checks_saved() == 1
    assert "Ada" in table.client.get(f"{table.api}/export").text
    site.data_dir.chmod(0o700)
    assert table.client.get("/healthz").status_code == 200
    assert table.check() == 201
    assert table.checks_saved() == 2


@pytest.mark.parametrize("name", ["", DATABASE], ids=["folder", "database"])
def test_starting_on_something_read_only_gets_one_sentence(site, name):
    site.run("migrate")
    path = site.data_dir / name
    path.chmod(0o500)
    done = site.run("serve", "--port", 0, check=False)
    assert done.returncode == 1
    assert done.stderr == f"Sennight cannot start. {path} is read-only, so nothing could be saved.\n"


@pytest.mark.django_db(transaction=True)
def test_a_database_that_goes_in_the_middle_of_an_action_is_neither_written_nor_snapshotted(settings, tmp_path):
    file, settings.DATA_DIR = connection.settings_dict["NAME"], tmp_path
    aside = f"{file}.aside"

    @transaction.atomic
    def act():
        User.objects.create(username="Morgan")
        shutil.move(file, aside)

    try:
        with pytest.raises(OperationalError, match="deleted, moved or replaced"):
            act()
        with pytest.raises(OperationalError, match="deleted, moved or replaced"):
            snapshots.take_daily()
    finally:
        shutil.move(aside, file)
    assert not User.objects.exists()
    assert not list(tmp_path.glob("backups/*"))
