"""A campaign played on the rules alone, with no database. It answers to the same calls as `Group`."""

from random import Random

import pytest

from rules import services
from rules.basics.recording_dice import RecordingDice
from rules.basics.refusals import Refusal
from rules.catalogue import read_action
from rules.engine.actions import Correct, Regrade
from rules.engine.ruleset import ruleset_of
from rules.history import corrections
from rules.state.records import Character, Skill
from rules.state.visibility import GM, Viewer
from rules.systems import RULESETS


class Tabletop:
    def __init__(self, ruleset="pools", **options):
        self.game, _ = services.begin(RULESETS[ruleset], options, id="begin")
        self.random, self.story, self.played = Random(7), [], 0

    def do(self, kind, /, by=GM, ask=False, **fields):
        action = read_action(ruleset_of(self.game), {"kind": kind, **fields})
        dice = RecordingDice(self.random, ask=ask)
        self.story.append(services.play(self.game, action, dice, id=f"a{self.played}", viewer=by))
        self.played += 1
        return self.story[-1]

    def refuses(self, words, kind, /, **fields):
        before = self.state()
        with pytest.raises(Refusal, match=words) as caught:
            self.do(kind, **fields)
        assert self.state() == before
        return caught.value

    def add(self, name, **fields):
        return self.do("add_character", name=name, **fields)

    def check(self, name, skill, *dice, **fields):
        return self.do("check", character=name, skill=skill, dice=list(dice), **fields)

    def plan(self, name, skill, **fields):
        return self.do("plan", character=name, skill=skill, **fields)

    def week(self, name=None, skill=None, **rolls):
        """One week, with one student's `lesson` and `study` dice."""
        about = {"week": self.game.week, "character": name, "skill": skill}
        return self.do("pass_time", dice=[about | {"roll": roll, "faces": faces} for roll, faces in rolls.items()])

    def close(self, name, faces_by_skill, **declared):
        dice = [{"character": name, "skill": skill, "faces": faces} for skill, faces in faces_by_skill.items()]
        return self.do("end_scenario", dice=[line | declared for line in dice])

    def correct(self, played, changes, **fields):
        """Play an earlier action with these fields changed, or withdraw it if they are None."""
        replacement = None if changes is None else played.request | changes
        return self._retell(Correct(action=played.id, replacement=replacement, **fields))

    def regrade(self, played, outcome, **fields):
        asked = Regrade(action=played.id, outcome=outcome, **fields)
        return self._retell(corrections.regrading(self.game, asked, self.story[self._index(played.id)]))

    def _index(self, id):
        return [each.id for each in self.story].index(id)

    def _retell(self, action):
        index = self._index(action.action)
        correction = corrections.correct(self.game, action, self.story[index:], id="correction", seed="")
        self.story[index:] = correction.replayed
        return correction

    def player(self, *names):
        return Viewer(characters=frozenset(self.character(name).id for name in names))

    def character(self, name):
        return self.game.named(Character, name)

    def pool(self, name, skill):
        found = self.game.named(Skill, skill)
        return self.game.pool(self.character(name).id, found.id if found else "")

    def progress(self, name, skill):
        return self.pool(name, skill).level, self.pool(name, skill).xp

    def counters(self, name):
        return {counter.name: value for counter, value in self.game.counters_of(self.character(name))}

    def question(self):
        (only,) = self.game.pending.values()
        return only

    def state(self):
        return {(record.record_type, record.id): record for record in self.game.records()}


def outcome(played):
    return next(entry.outcome for entry in played.entries if entry.kind == "check")


def words(played, secrets=True):
    """Everything that an action says, or with `secrets` off, everything that it says to players."""
    told = [entry for entry in played.entries if secrets or not entry.secret]
    parts = [played.title] * bool(told) + [f"{e.who} {e.subject} {e.working} {e.text}" for e in told]
    return " | ".join(parts)
