"""The form for real dice has a box for every roll that the week goes on to make."""

from random import Random

import pytest

from rules.basics.recording_dice import RecordingDice
from rules.basics.wording import key
from rules.checks.secret import release_quietly
from rules.downtime.upcoming_rolls import coming_week
from rules.downtime.week import pass_week
from rules.engine.context import ActionContext
from rules.systems import RULESETS
from tests.rules.whims import ramble

KINDS = ["plan", "schedule", "take_turns", "while_waiting", "start_project", "edit_project", "set_fee", "pass_time"]


def rolled_in_a_week(game, seed):
    savepoint = game.savepoint()
    release_quietly(ActionContext(game, RecordingDice(Random(seed))))
    dice = RecordingDice(Random(seed))
    pass_week(ActionContext(game, dice))
    game.rewind(savepoint)
    return {(label.character, label.skill, label.purpose) for label, _ in dice.tape}


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_roll_of_a_week_was_listed_beforehand(ruleset):
    purposes = set()
    for seed in range(4):
        for step, table in enumerate(ramble(ruleset, seed, 60, [*KINDS, "start_project", "settle"])):
            rolls = coming_week(table.game).rolls
            listed = {(key(roll.student.name), key(roll.subject.name), roll.purpose) for roll in rolls}
            rolled = rolled_in_a_week(table.game, step)
            assert rolled <= listed
            purposes |= {purpose for _, _, purpose in rolled}
    assert "project" in purposes
