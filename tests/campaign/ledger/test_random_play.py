"""Random play through the real services, in every ruleset."""

from dataclasses import replace
from random import Random

import pytest
from django.db import transaction
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from campaign.ledger import read
from campaign.models import Campaign
from rules.basics.refusals import Refusal
from rules.history.undo import REVERSALS
from rules.systems import RULESETS
from tests.factories import Group
from tests.rules.whims import Whims, set_the_scene

SEEDS = st.integers(0, 2**32).map(Random)


class RandomPlay(RuleBasedStateMachine):
    def __init__(self, ruleset):
        super().__init__()
        self.group = Group(ruleset)
        set_the_scene(self.group)
        # The state before each action that undo can still take back.
        self.earlier = []
        # The state and the history before each undo that redo can still take back.
        self.undone = []

    def attempt(self, values):
        before, revision = self.group.state(), Campaign.objects.get(pk=self.group.id).revision
        try:
            self.group.do(values.pop("kind"), **values)
        except Refusal:
            assert (self.group.state(), Campaign.objects.get(pk=self.group.id).revision) == (before, revision)
            return False
        self.earlier.append(before)
        self.undone.clear()
        return True

    @rule(random=SEEDS)
    def play(self, random):
        for _ in range(4):
            self.attempt(Whims(self.group.game, random).action(random.choice(Whims.KINDS)))

    @rule(random=SEEDS, mode=st.sampled_from(["keep", "recompute"]))
    def correct(self, random, mode):
        ids = list(read.standing(self.group.campaign).values_list("ref", flat=True))
        instead = Whims(self.group.game, random).action(random.choice(Whims.KINDS)) if random.random() < 0.6 else None
        asked = {"action": random.choice(ids), "replacement": instead, "later_outcomes": mode, "drop": ids}
        self.attempt({"kind": "correct"} | asked)

    @rule(random=SEEDS)
    def regrade(self, random):
        checks = read.standing(self.group.campaign).filter(entries__kind="check").values_list("ref", flat=True)
        outcome = random.choice(self.group.game.rules.outcomes)
        self.attempt({"kind": "regrade", "action": random.choice([*checks, "none"]), "outcome": outcome})

    @precondition(lambda self: self.earlier)
    @rule()
    def undo(self):
        self.undone.append((self.group.state(), self.fates()))
        self.group.do("undo")
        assert self.group.state() == self.earlier.pop()

    @rule()
    def redo(self):
        if not self.undone:
            assert not self.attempt({"kind": "redo"})
            return
        self.earlier.append(self.group.state())
        self.group.do("redo")
        assert (self.group.state(), self.fates()) == self.undone.pop()

    def fates(self):
        return set(self.group.campaign.actions.exclude(kind__in=REVERSALS).values_list("pk", "fate", "struck_by"))

    @rule(weeks=st.integers(2, 6), seed=st.integers(0, 2**32))
    def single_weeks_equal_one_run(self, weeks, seed):
        def outcome():
            # A tie's id comes from the action that rolled it.
            return sorted(
                repr(replace(r, id="") if r.record_type == "pending" else r) for r in self.group.game.records()
            )

        self.group.random = Random(seed)
        if self.attempt({"kind": "pass_time", "weeks": weeks, "stop_early": False}):
            in_one_run, last = outcome(), self.group.game.week
            self.undo()
            self.group.random = Random(seed)
            while self.group.game.week < last:
                assert self.attempt({"kind": "pass_time"})
            assert outcome() == in_one_run

    @invariant()
    def the_sheets_equal_the_ledger(self):
        self.group.assert_verified()

    def teardown(self):
        while self.earlier and not transaction.get_rollback():
            self.undo()
        while self.undone and not transaction.get_rollback():
            self.redo()
        self.group.assert_verified()


@pytest.mark.django_db
@pytest.mark.parametrize("ruleset", RULESETS)
def test_the_ledger_holds_whatever_is_played(ruleset):
    seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(
        lambda: RandomPlay(ruleset), settings=settings(seeded, max_examples=6, stateful_step_count=20)
    )
