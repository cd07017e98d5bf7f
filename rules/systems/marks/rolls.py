"""The roll-under die, as any of the presets reads it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rules.basics.extra_dice import KeepOne
from rules.systems.marks.preset import Bands, Preset


class Standing(NamedTuple):
    """How well one side of an opposed roll did. The greater wins."""

    grade: int
    tiebreak: int


@dataclass(frozen=True, slots=True)
class RollUnder(KeepOne):
    """A die that is read by its bands, and may have an opponent's roll to beat."""

    narrated = True
    preset: Preset
    score: int
    bands: Bands
    to_beat: Standing | None = None

    def standing(self, result: int) -> Standing:
        grade = self.bands.grade(result)
        if not grade:
            return Standing(0, 0)
        return Standing(grade, self.preset.tiebreak(self.score, result))

    def outcome_of(self, result: int) -> str:
        if result >= self.bands.lowest_fumble:
            return "fumble"
        standing = self.standing(result)
        if not standing.grade:
            return "failure"
        if self.to_beat is None or standing > self.to_beat:
            return "success"
        if standing < self.to_beat:
            return "failure"
        if self.preset.asker_wins_ties:
            return "success"
        return "tie"

    def outcome(self, faces: Sequence[int]) -> str:
        return self.outcome_of(self.kept(faces))

    def special(self, result: int) -> bool:
        """Whether it is a d20's 1 or 20, or a d100's doubles or 01 to 05."""
        if self.die == 20:
            return result in (1, 20)
        return result <= 5 or result % 11 == 0

    def branch_key(self, faces: Sequence[int]) -> Hashable:
        result = self.kept(faces)
        return self.outcome_of(result), self.bands.grade(result), self.special(result)

    def nearest_success(self, result: int) -> int:
        """The highest lower result that would have won on its merits, or 0 if none."""
        if self.outcome_of(result) == "success":
            return 0
        # Against an opponent, a 1 could win only as a critical.
        lowest = 1 if self.to_beat is None else 2
        for lower in range(min(result - 1, self.bands.chance), lowest - 1, -1):
            if self.outcome_of(lower) == "success":
                return lower
        return 0


@dataclass(frozen=True, slots=True)
class OpponentsRoll(RollUnder):
    """The roll that is made first, and sets the standing to beat."""

    def branch_key(self, faces: Sequence[int]) -> Hashable:
        result = self.kept(faces)
        return self.outcome_of(result), self.standing(result), self.special(result)
