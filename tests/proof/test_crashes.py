"""The server and its workers are killed outright while they pass run after run of weeks."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Event

import httpx
import pytest
from django.db import connection
from django.db.models import Count, Q

from tests.factories import Group, TokenFactory
from tests.proof.load import PARTY, SOAK, SUBJECTS, Writer, studying_party

pytestmark = pytest.mark.soak

KILLS = 50 if SOAK else 2
WEEKS = 52
# A server without workers starts in half the time.
SERVE = ("--workers", "2" if SOAK else "1")
MOST_RUNS = 500


def pass_runs_until_cut_off(writer, under_way):
    """The ids of the runs that were confirmed. The nth run's key is n."""
    confirmed = []
    with writer:
        for number in range(MOST_RUNS):
            try:
                confirmed.append(writer.do("pass_time", key=f"run {number}", weeks=WEEKS)["id"])
            except httpx.TransportError:
                return confirmed
            finally:
                under_way.set()
    raise AssertionError("The server was never killed.")


def whole_runs(group):
    """The ids of the campaign's runs, each of which must have every roll of every week."""
    runs = group.campaign.actions.filter(kind="pass_time").order_by("position")
    rolls = dict(runs.annotate(rolls=Count("entries", Q(entries__kind="study"))).values_list("ref", "rolls"))
    assert set(rolls.values()) == {WEEKS * len(PARTY) * len(SUBJECTS)}
    assert group.game.week == 1 + WEEKS * len(rolls)
    group.assert_verified()
    return list(rolls)


@pytest.mark.django_db(transaction=True)
def test_a_killed_server_leaves_each_run_whole_or_absent_and_keeps_what_it_confirmed(spare):
    random, fates, kept = Random(8), Counter(), {}
    spare.start(*SERVE)
    for _ in range(KILLS):
        group, under_way = Group(), Event()
        studying_party(group.do)
        token = TokenFactory(user=group.gm)
        # With nobody else in the database, it is the next server that has to recover it.
        connection.close()
        with ThreadPoolExecutor(1) as script:
            passing = script.submit(pass_runs_until_cut_off, Writer(spare, token, group.id), under_way)
            assert under_way.wait(60)
            time.sleep(random.uniform(0, 0.6))
            spare.kill()
        confirmed = passing.result()
        spare.start(*SERVE)

        found = whole_runs(group)
        assert confirmed in (found, found[:-1])
        fates["absent" if found == confirmed else "whole"] += 1
        # Whichever it was, pressing again leaves the interrupted run there exactly once.
        with Writer(spare, token, group.id) as writer:
            again = writer.do("pass_time", key=f"run {len(confirmed)}", weeks=WEEKS)["id"]
        kept[group] = [*confirmed, again]

    assert {group: whole_runs(group) for group in kept} == kept
    spare.run("verify")
    runs = sum(map(len, kept.values())) - KILLS
    print(f"\n{KILLS} kills: {runs} confirmed runs all kept; the interrupted runs were {dict(fates)}")
