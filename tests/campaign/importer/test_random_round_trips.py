"""The checks on a document must never turn away a campaign that was really played."""

import os
from random import Random

import pytest

from rules.basics.refusals import Refusal
from tests.campaign.exports.test_spreadsheet_exports import assert_round_trip
from tests.campaign.ledger.test_random_play import RandomPlay
from tests.files.hands import bring_in, download
from tests.files.stories import RULESETS


@pytest.mark.soak
@pytest.mark.django_db
@pytest.mark.parametrize("seed", range(8 if os.environ.get("TEST_SOAK") else 1))
@pytest.mark.parametrize("ruleset", RULESETS)
def test_whatever_is_played_corrected_and_undone_leaves_and_comes_back(ruleset, seed):
    table, random = RandomPlay(ruleset), Random(f"{ruleset} {seed}")
    for _ in range(40):
        move = random.choice(["play", "play", "play", "correct", "correct", "regrade", "undo", "undo", "redo"])
        if move == "correct":
            table.correct(random, random.choice(["keep", "recompute"]))
        elif move == "redo":
            table.redo()
        elif move != "undo":
            getattr(table, move)(random)
        elif table.earlier:
            table.undo()
    content = download(table.group, "campaign.json")
    twin = bring_in(content, table.group.gm)
    assert twin.state() == table.group.state()
    assert download(twin, "history.csv") == download(table.group, "history.csv")
    assert_round_trip(twin, "csv")
    with pytest.raises(Refusal, match="nothing to redo"):
        twin.do("redo")
    for before in reversed(table.earlier):
        twin.do("undo")
        assert twin.state() == before
