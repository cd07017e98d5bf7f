import json
import os
import subprocess

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import RequestFactory
from playwright.sync_api import expect

from campaign.exports import downloads
from campaign.models import Campaign
from campaign.views import progress_bars
from tests.factories import Group, UserFactory
from tests.files.hands import browser_of, download
from tests.files.stories import in_mid_play
from tests.support.browser import assert_accessible

pytestmark = pytest.mark.django_db
KEY = {"Idempotency-Key": "k1"}


@pytest.fixture
def watch(monkeypatch):
    """`watch(user)` is a list of what that person's page would be told, if it asked after every step of the work."""
    monkeypatch.setattr(progress_bars, "SECONDS_BETWEEN_READINGS", 0)
    watchers, show = [], progress_bars.PageProgressBar.show

    def show_and_ask(*args):
        show(*args)
        for asking, told in watchers:
            told.append(json.loads(progress_bars.reading(asking, "k1").content))

    def watch(user):
        # Straight to the view: reading a session would wait for this thread's connection, which may be in a COPY.
        asking = RequestFactory().get("/")
        asking.user = user
        watchers.append((asking, []))
        return watchers[-1][1]

    monkeypatch.setattr(progress_bars.PageProgressBar, "show", show_and_ask)
    return watch


def reading(browser):
    return browser.get("/progress-bars/k1/").json()


def stages(told):
    return list(dict.fromkeys(each["stage"] for each in told))


def test_bringing_in_a_campaign_shows_its_steps_to_nobody_else(watch):
    file, user = SimpleUploadedFile("c.json", download(in_mid_play("pools"), "campaign.json")), UserFactory()
    own, others = watch(user), watch(UserFactory())
    assert browser_of(user).post("/import/", {"file": file}, headers=KEY).status_code == 302
    assert stages(own) == ["Step 1 of 2: checking the history", "Step 2 of 2: saving it"]
    saving = [each["percent"] for each in own if "saving" in each["stage"]]
    assert (saving[0], saving) == (0, sorted(saving))
    assert saving[-1] > 90
    assert not any(others)
    assert reading(browser_of(user)) == {}


def test_importing_sheets_counts_its_rows(watch):
    group = Group()
    told = watch(group.gm)
    browser_of(group.gm).post(f"{group.url}files/import/", {"pasted": "Name,Law\nAl,1\nBo,2\nCy,3\nDi,4"}, headers=KEY)
    assert [each["percent"] for each in told if each["stage"] == "Reading the rows"] == [0, 25, 50, 75]


def apprenticeship():
    group = Group()
    group.add("Ann", skills={"Law": 1})
    group.add("Judge", npc=True, skills={"Law": 9})
    group.do("plan", character="Ann", skill="Law", teacher="Judge")
    return group


def test_a_run_counts_its_weeks_and_a_check_has_no_progress_bar(watch):
    group = apprenticeship()
    told, browser = watch(group.gm), browser_of(group.gm)
    browser.post(group.url, {"kind": "pass_time", "weeks": 4}, headers=KEY)
    assert stages(told) == ["Passing time", "Saving"]
    assert [each["percent"] for each in told[:4]] == [0, 25, 50, 75]
    assert reading(browser) == {}
    told.clear()
    check = {"kind": "check", "character": "Ann", "skill": "Law", "target": 12}
    assert browser.post(group.url, check, headers={"Idempotency-Key": "k2"}).status_code == 200
    assert told == []


@pytest.mark.parametrize("saving", [False, True])
def test_a_correction_counts_the_actions_that_it_replays(watch, saving):
    group = apprenticeship()
    first, *_ = [group.do("check", character="Ann", skill="Law", target=12) for _ in range(3)]
    told = watch(group.gm)
    withdrawal = {"withdraw": "true"} | ({"revision": group.view().campaign.revision} if saving else {})
    browser_of(group.gm).post(f"{group.url}history/{first.id}/correct/", withdrawal, headers=KEY)
    assert [each["percent"] for each in told if each["stage"] == "Replaying what followed"] == [0, 50]
    assert reading(browser_of(group.gm)) == {}


@pytest.mark.once
def test_the_dashboard_draws_and_announces_a_runs_progress_bar_until_the_run_ends(visit):
    group = apprenticeship()
    page, held = visit(group.url, group.gm), []
    page.route(group.url, lambda route: held.append(route) if route.request.method == "POST" else route.continue_())
    with page.expect_request(lambda request: request.method == "POST") as sent:
        page.get_by_role("button", name="Pass", exact=True).click()
    asking = RequestFactory().post("/", headers={"Idempotency-Key": sent.value.headers["idempotency-key"]})
    asking.user = group.gm
    progress_bars.progress_bar_for(asking).show("Passing time", 13, 52)
    expect(page.get_by_role("progressbar", name="Passing time")).to_have_js_property("value", 25)
    expect(page.locator("#announcer")).to_have_text("Passing time, 25%")
    assert_accessible(page)
    held[0].continue_()
    expect(page.get_by_role("heading", name="Week 1 passes")).to_be_visible()


def test_a_refused_file_leaves_no_reading():
    browser = browser_of(UserFactory())
    assert browser.post("/import/", {"file": SimpleUploadedFile("c.json", b"{}")}, headers=KEY).status_code == 422
    assert reading(browser) == {}


def test_a_progress_bar_that_cannot_be_written_does_not_stop_the_import(monkeypatch, tmp_path):
    file = SimpleUploadedFile("c.json", download(Group(), "campaign.json"))
    (tmp_path / "a file").touch()
    monkeypatch.setattr(progress_bars._readings(), "_dir", str(tmp_path / "a file/progress bars"))
    browser_of(UserFactory()).post("/import/", {"file": file}, headers=KEY)
    assert Campaign.objects.count() == 2


@pytest.mark.parametrize("name", ["campaign.json", "history.csv"])
def test_a_download_is_sent_while_it_is_written(monkeypatch, name):
    monkeypatch.setattr(downloads, "BYTES_AT_A_TIME", 1)
    monkeypatch.setattr(downloads, "BYTES_LEFT_UNPACKED", 1)
    group = in_mid_play("pools")
    browser = browser_of(group.gm)
    pieces = iter(browser.get(f"{group.url}files/{name}?progress_bar=k1"))
    first = next(pieces)
    assert reading(browser) == {"stage": "Writing the file", "percent": None}
    assert first + b"".join(pieces) == download(group, name)
    assert reading(browser) == {}


def test_a_players_progress_bar_does_not_count_secret_actions(watch):
    group = Group()
    group.add("Ann", skills={"Law": 1})
    player = group.seat("Ann")
    told = watch(player)
    download(group, "history.csv?progress_bar=k1", player)
    before = told.copy()
    group.do("check", character="Ann", skill="Law", target=12, secret=True)
    download(group, "history.csv?progress_bar=k1", player)
    assert "Writing the history" in stages(before)
    assert told == before * 2


@pytest.mark.once
def test_a_command_draws_its_progress_bar_on_a_terminal_and_not_in_a_log(site, migrated, tmp_path):
    pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")
    assert migrated(site).run("backup", tmp_path / "site.sqlite3").stderr == ""
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    subprocess.run([*site.command, "restore", tmp_path / "site.sqlite3"], env=site.env, stderr=terminal, check=True)
    drawn = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert b"Checking the backup" in drawn
