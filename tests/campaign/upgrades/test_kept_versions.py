"""Every later version must open what an earlier one made. `tests.files.keep` makes the files."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from campaign.models import Campaign, Membership, Role
from tests.files.hands import bring_in, group_at
from tests.files.keep import KEPT
from tests.files.stories import RULESETS, SECRET, success, summary
from tests.support.site import PASSWORD, ROOT

VERSIONS = pytest.mark.parametrize("folder", sorted(KEPT.iterdir()), ids=lambda folder: folder.name)


def expected(folder):
    return json.loads((folder / "expected.json").read_text())


def respell_and_take_it_back(group):
    """Every old action that names Björn must follow him, with the dice that it had."""
    start, bjorn = group.state(), group.character("Björn")
    added = group.campaign.actions.get(kind="add_character", request__name="Björn", fate="standing")
    group.do("correct", action=added.ref, replacement=added.request | {"name": "Bjarne"})
    assert group.character("Bjarne") == replace(bjorn, name="Bjarne")
    sheets = [{id: record for id, record in state.items() if id[0] == "pools"} for state in (start, group.state())]
    assert sheets[0] == sheets[1]
    group.do("undo")
    assert group.state() == start


def play_on(group, was):
    """Answer what is open, finish the lessons, correct the past, and undo it all."""
    game, start = group.game, group.state()
    ruleset = game.rules.name
    now = summary(game)
    # A tally that came later is listed after those that the earlier version had.
    now["pools"] = {name: values[: len(was["pools"][name])] for name, values in now["pools"].items()}
    assert now == was
    group.assert_verified()
    assert game.calendar.scenario == 1 + group.campaign.actions.filter(kind="end_scenario", fate="standing").count()
    assert {"held", "request"} < {each.kind for each in game.pending.values()}
    respell_and_take_it_back(group)
    for each in game.pending.values():
        if each.kind == "request":
            group.do("answer", pending=each.id, dice=success(ruleset)["dice"])
        elif each.kind == "owed":
            group.do("roll_owed", pending=each.id)
        elif each.blocks:
            group.do("decide", pending=each.id, choice="succeed" if each.kind == "tie" else 17)
    if ruleset == "pools":
        group.do("set_options", options={"ties": "succeed"})
    run = group.do("pass_time", weeks=11, stop_early=False)
    assert not group.game.pending
    if game.rules.has_teachers:
        assert any((entry.kind == "lesson" and entry.outcome) or "month" in entry.text for entry in run.entries)
    first = group.campaign.actions.filter(kind="check", fate="standing").earliest("position")
    later = group.campaign.actions.filter(position__gt=first.position, fate="standing").values_list("ref", flat=True)
    group.do("correct", action=first.ref, replacement=None, drop=list(later))
    group.assert_verified()
    passed_through = []
    while len(group.state()) > 2:
        group.do("undo")
        passed_through.append(group.state())
    assert start in passed_through
    group.assert_verified()


@pytest.mark.django_db
@VERSIONS
@pytest.mark.parametrize("ruleset", RULESETS)
def test_an_earlier_versions_export_imports_and_plays_on(folder, ruleset):
    play_on(bring_in((folder / f"{ruleset}.json").read_bytes()), expected(folder)[ruleset])


def play_on_everywhere(version):
    """Runs inside the upgraded installation."""
    assert Campaign.objects.count() == len(RULESETS)
    for seat in Membership.objects.filter(role=Role.GM):
        assert seat.user.check_password(PASSWORD)
        group = group_at(seat)
        seen = group.view(seat.campaign.memberships.get(role=Role.PLAYER).user)
        assert seen.viewer.plays(group.character("Ann"))
        assert SECRET not in str(list(seen.game.records()))
        play_on(group, expected(KEPT / version)[seat.campaign.ruleset])


@pytest.mark.once
@VERSIONS
def test_an_earlier_versions_database_migrates_and_plays_on(new_site, folder):
    site = new_site(PYTHONPATH=str(ROOT))
    site.data_dir.mkdir(exist_ok=True)
    with closing(sqlite3.connect(site.data_dir / "sennight.sqlite3")) as database:
        database.executescript((folder / "site.sql").read_text(encoding="utf-8"))
    site.run("migrate")
    assert "in 4 campaigns" in site.run("verify").stdout
    site.python(f"from {__name__} import play_on_everywhere; play_on_everywhere({folder.name!r})")
