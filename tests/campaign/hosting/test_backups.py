import json
import os
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import date, timedelta
from itertools import count
from threading import Event

import psycopg
import pytest
from django import conf
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from campaign.hosting import backups, snapshots
from campaign.models import Campaign
from rules.basics.progress_bars import ProgressBar
from tests.factories import Group, TokenFactory, UserFactory
from tests.support.network import wait_until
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
    group = Group(name="Café ‘100%’ 🎲", gm=UserFactory(username="Morgan"))
    group.add("Bill", skills={"Sword": 1})
    group.add("Ted", npc=True, skills={"Sword": 9, "Teaching": 5})
    group.do("plan", character="Bill", skill="Sword", teacher="Ted")
    group.do("pass_time", weeks=6)
    group.seat("Bill")
    TokenFactory(user=group.gm)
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


def test_every_check_confirmed_during_a_restore_is_in_the_site_or_the_copy_kept(group, file):
    confirmed, done = [], Event()

    def play():
        while not done.is_set() and len(confirmed) < 5_000:
            confirmed.append(group.do("check", character="Bill", skill="Sword", target=99).id)
        connection.close()

    class Dawdling(ProgressBar):
        """Gives the table time to play at each stage. A table that is held back ends the wait by its limit."""

        stage = ""

        def show(self, stage, done=0, total=0):
            if stage != self.stage:
                self.stage, enough = stage, len(confirmed) + 2
                with suppress(AssertionError):
                    wait_until(lambda: len(confirmed) >= enough, "two checks", 0.5)

    with ThreadPoolExecutor(1) as table:
        playing = table.submit(play)
        try:
            wait_until(lambda: confirmed, "the first check")
            kept = backups.restore(file, replace=True, progress_bar=Dawdling())
            so_far = len(confirmed)
            wait_until(lambda: len(confirmed) > so_far or playing.done(), "play to go on")
        finally:
            done.set()
        playing.result()
    with closing(sqlite3.connect(kept)) as copy:
        in_the_copy = {ref for (ref,) in copy.execute("SELECT ref FROM campaign_action")}
    in_the_site = set(group.campaign.actions.values_list("ref", flat=True))
    assert set(confirmed) - in_the_copy - in_the_site == set()
    group.campaign.refresh_from_db()
    group.assert_verified()


@pytest.mark.once
def test_a_restore_waits_for_a_writer_that_takes_its_locks_in_another_order(file, new_site, postgres):
    club = new_site(postgres.new_database())
    club.run("restore", file)
    with psycopg.connect(club.env["DATABASE_URL"]) as writer, ThreadPoolExecutor(1) as host:
        # So that it is the restore that finds the deadlock, if it has not looked too soon.
        writer.execute("SET deadlock_timeout = '1min'")
        writer.execute("UPDATE campaign_user SET username = 'Robin' WHERE username = 'Morgan'")
        restoring = host.submit(club.run, "restore", file, "--replace")
        waiting = "SELECT 1 FROM pg_locks WHERE NOT granted"
        wait_until(lambda: writer.execute(waiting).fetchone(), "the restore to wait")
        writer.execute("SELECT 1 FROM campaign_campaign FOR UPDATE")
        writer.commit()
        restoring.result()
    (kept,) = club.data_dir.glob("backups/before-restore-*")
    assert b"Robin" in kept.read_bytes()


def test_two_restores_in_one_second_each_keep_what_they_replaced(group, file, monkeypatch):
    second, ticks = timezone.now().replace(microsecond=0), count()
    monkeypatch.setattr(timezone, "now", lambda: second + timedelta(microseconds=next(ticks)))
    group.do("pass_time", weeks=1)
    played = everything()
    first_kept = backups.restore(file, replace=True)
    backups.restore(file, replace=True)
    backups.restore(first_kept, replace=True)
    assert everything() == played


def test_play_goes_on_after_a_restore_that_was_refused_at_its_end(group, file):
    alter(file, "DELETE FROM campaign_user")
    group.do("pass_time", weeks=1)
    with pytest.raises(CommandError, match="nothing was changed"):
        call_command("restore", file, replace=True)
    group.do("pass_time", weeks=1)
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


def snapshots_after(monkeypatch, days):
    """Does the daily chore at each of these times, in days from now, and returns the days whose snapshots are left."""
    start = timezone.now()
    for day in days:
        monkeypatch.setattr(timezone, "now", lambda day=day: start + timedelta(days=day))
        snapshots.take_daily()
    dates = [date.fromisoformat(path.name[6:16]) for path in (conf.settings.DATA_DIR / "backups").iterdir()]
    return sorted((each - start.date()).days for each in dates)


@pytest.mark.once
def test_a_snapshot_is_taken_daily_and_old_ones_are_pruned(group, settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    days_kept = snapshots_after(monkeypatch, [half / 2 for half in range(34)])
    assert days_kept == list(range(3, 17))


@pytest.mark.once
@pytest.mark.parametrize("days_ahead", [[365], range(365, 380)], ids=["once", "for a fortnight"])
def test_daily_snapshots_go_on_after_the_clock_was_a_year_ahead(group, settings, tmp_path, monkeypatch, days_ahead):
    settings.DATA_DIR = tmp_path
    days_kept = snapshots_after(monkeypatch, [*days_ahead, 0, 0.5, 1, 2])
    assert days_kept[:3] == [0, 1, 2]


def test_a_running_site_takes_a_daily_snapshot_that_restores(group, file, site):
    before = everything()
    site.run("restore", file)
    site.start()
    (snapshot,) = wait_until(lambda: list(site.data_dir.glob("backups/daily-*")), "the snapshot", 30)
    group.do("pass_time", weeks=1)
    call_command("restore", snapshot, replace=True)
    assert everything() | {"SetupCode": []} == before


def test_a_migration_is_preceded_by_a_snapshot_that_a_later_version_can_restore(group, settings, tmp_path):
    settings.DATA_DIR, before = tmp_path, everything()
    call_command("migrate", verbosity=0)
    assert not (tmp_path / "backups").exists()

    # Without its sessions table, the database is one migration behind the code.
    with connection.cursor() as cursor:
        cursor.execute("DROP TABLE django_session")
        cursor.execute("DELETE FROM django_migrations WHERE app = 'sessions'")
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
