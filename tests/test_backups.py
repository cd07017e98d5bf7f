import json
import os
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from threading import Event

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from campaign.hosting import backups, snapshots
from campaign.models import Campaign, User
from campaign.people import tokens
from tests.factories import Group, UserFactory
from tests.support.site import PASSWORD, submit

pytestmark = pytest.mark.django_db(transaction=True)


def everything():
    """Every row, less the revisions, which a restore moves on."""
    return {
        table.__name__: [
            {name: value for name, value in row.items() if "revision" not in name}
            for row in table.objects.order_by("pk").values()
        ]
        for table in apps.get_app_config("campaign").get_models()
    }


@pytest.fixture
def group():
    group = Group(name="Café ‘100%’ 🎲", gm=User.objects.create_user("Morgan", password=PASSWORD))
    group.add("Bill", skills={"Sword": 1})
    group.add("Ted", npc=True, skills={"Sword": 9, "Teaching": 5})
    group.do("plan", character="Bill", skill="Sword", teacher="Ted")
    group.do("pass_time", weeks=6)
    group.seat("Bill")
    tokens.issue(user=group.gm, label="Dice bot")
    return group


@pytest.fixture
def file(group, tmp_path):
    call_command("backup", tmp_path / "site.sqlite3")
    return tmp_path / "site.sqlite3"


def alter(file, sql):
    with closing(sqlite3.connect(file)) as database:
        database.executescript(sql)


def test_a_restore_brings_back_every_row_and_play_goes_on(group, file):
    before = everything()
    call_command("flush", interactive=False)
    call_command("restore", file)
    assert everything() == before
    UserFactory()
    group.do("undo")
    group.do("pass_time", weeks=2)
    group.assert_verified()


def test_a_restore_overwrites_only_when_told_and_keeps_what_it_replaced(group, file, client):
    saved = everything()
    group.do("pass_time", weeks=1)
    Group()
    client.force_login(group.gm)
    later, revision = everything(), Campaign.objects.get(pk=group.id).revision
    with pytest.raises(CommandError, match="--replace"):
        call_command("restore", file)
    assert everything() == later

    kept = backups.restore(file, replace=True)
    assert everything() == saved
    assert Campaign.objects.get().revision > revision
    assert client.get("/accounts/").status_code == 302
    backups.restore(kept, replace=True)
    assert everything() == later


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: file.unlink(), "no file"),
        (lambda file: file.write_bytes(b""), "not a Sennight backup"),
        (lambda file: file.write_text(json.dumps({"format": "an export"})), "not a Sennight backup"),
        (lambda file: file.write_bytes(file.read_bytes()[:-9000]), "damaged"),
        (
            lambda file: alter(file, "INSERT INTO django_migrations VALUES (999, 'campaign', '9_x', '2099-01-01')"),
            "newer",
        ),
        # Found only as the transaction ends, when every table has been emptied and filled.
        (lambda file: alter(file, "DELETE FROM campaign_user"), "nothing was changed"),
    ],
)
def test_a_bad_file_is_refused_and_changes_nothing(group, file, spoil, message):
    spoil(file)
    before = everything()
    with pytest.raises(CommandError, match=message):
        call_command("restore", file, replace=True)
    assert everything() == before


def test_a_backup_is_private_and_holds_no_session(group, client, tmp_path):
    client.force_login(group.gm)
    call_command("backup", tmp_path / "site.sqlite3")
    (file,) = tmp_path.iterdir()
    assert client.cookies["sessionid"].value.encode() not in file.read_bytes()
    assert os.name != "posix" or stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_backup_replaces_an_older_backup_and_nothing_else(file, tmp_path, settings):
    call_command("backup", file)
    notes = tmp_path / "notes.txt"
    notes.write_text("Ted owes Bill a pie.")
    for precious in [notes, tmp_path] + [settings.DATA_DIR / "sennight.sqlite3"] * (connection.vendor == "sqlite"):
        with pytest.raises(CommandError, match="left alone"):
            call_command("backup", precious)
    with pytest.raises(CommandError, match="No such file or directory"):
        call_command("backup", tmp_path / "missing" / "site.sqlite3")


def test_a_backup_made_during_play_is_one_moment(group, tmp_path):
    done = Event()

    def play():
        for _ in range(400):
            if not done.is_set():
                group.do("check", character="Bill", skill="Sword", target=10)
                group.do("pass_time", weeks=1)
        connection.close()

    with ThreadPoolExecutor(1) as table:
        playing = table.submit(play)
        try:
            for number in range(3):
                call_command("backup", tmp_path / f"{number}.sqlite3")
        finally:
            done.set()
        playing.result()
    for file in tmp_path.iterdir():
        call_command("restore", file, replace=True)
        group.campaign.refresh_from_db()
        group.assert_verified()


@pytest.mark.once
def test_a_site_moves_to_a_running_postgresql_server_and_back(group, file, new_site, postgres, tmp_path):
    before = everything()
    club = new_site(postgres.new_database()).start()
    club.run("restore", file)
    club.run("backup", tmp_path / "back.sqlite3")
    with club.client() as client:
        assert submit(client, "/accounts/login/", username="Morgan", password=PASSWORD).status_code == 302
        assert "Bill" in client.get(group.url).text
    call_command("restore", tmp_path / "back.sqlite3", replace=True)
    assert everything() == before


@pytest.mark.once
def test_a_snapshot_is_taken_daily_and_old_ones_are_pruned(group, settings, tmp_path, monkeypatch):
    settings.DATA_DIR, start = tmp_path, timezone.now()
    for hours in range(0, 17 * 24, 12):
        monkeypatch.setattr(timezone, "now", lambda hours=hours: start + timedelta(hours=hours))
        snapshots.take_daily()
    days = sorted(path.name[6:16] for path in (tmp_path / "backups").iterdir())
    assert days == [f"{start + timedelta(days=day):%Y-%m-%d}" for day in range(3, 17)]


@pytest.mark.once
def test_a_migration_is_preceded_by_a_snapshot_that_a_later_version_can_restore(group, settings, tmp_path):
    settings.DATA_DIR, before = tmp_path, everything()
    call_command("migrate", verbosity=0)
    assert not (tmp_path / "backups").exists()

    # Without its sessions table, the database is one migration behind the code.
    alter(
        connection.settings_dict["NAME"],
        "DROP TABLE django_session; DELETE FROM django_migrations WHERE app='sessions'",
    )
    call_command("migrate", verbosity=0)
    (snapshot,) = (tmp_path / "backups").glob("before-migration-*")
    group.do("pass_time", weeks=1)
    call_command("restore", snapshot, replace=True)
    assert everything() == before


def test_an_older_sennight_will_not_open_a_newer_database():
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('campaign', '9_x', '2099-01-01')")
        try:
            with pytest.raises(CommandError, match="newer Sennight"):
                call_command("migrate")
        finally:
            cursor.execute("DELETE FROM django_migrations WHERE name = '9_x'")
