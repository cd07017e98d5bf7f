"""A roll's own distribution, against listing every face and against icepool."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from random import Random

import icepool
import pytest

from rules.basics.dice import Label, Roll, Total
from rules.basics.distribution import branches, ways_to_fall
from rules.basics.recording_dice import RecordingDice
from rules.basics.refusals import NeedsDie
from tests.rules.brute_force import chances_by_branch

LABEL = Label(1, "ann", "", "check")


@dataclass(frozen=True)
class Several(Roll):
    count: int
    die: int

    @property
    def sides(self):
        return (self.die,) * self.count

    def outcome(self, faces):
        return str(self.branch_key(faces))


class SuccessPool(Several):
    def branch_key(self, faces):
        return sum(face >= 8 for face in faces)

    summary = branch_key


class KeepThree(Several):
    def branch_key(self, faces):
        return sum(self.summary(faces))

    def summary(self, faces):
        return tuple(sorted(faces)[-3:])


class Exploding(Several):
    """Each top face adds a die, up to four more."""

    def another_die(self, faces):
        more = len(faces) - self.count
        return self.die if more < min(4, faces.count(self.die)) else 0

    def branch_key(self, faces):
        return sum(faces)

    def summary(self, faces):
        return sum(faces), faces.count(self.die)


def chances(roll, shown=()):
    return {roll.branch_key(throw.faces): chance for throw, chance in branches(roll, shown)}


def as_floats(die):
    return pytest.approx({value: float(die.probability(value)) for value in die.outcomes()}, abs=1e-12)


@pytest.mark.parametrize("roll", [Total((6, 8, 10)), SuccessPool(4, 10), KeepThree(5, 6), Exploding(2, 4)], ids=repr)
@pytest.mark.parametrize("shown", [(), (4,)])
def test_the_chances_are_those_of_listing_every_face(roll, shown):
    assert chances(roll, shown) == pytest.approx(chances_by_branch(roll, shown), abs=1e-12)


def test_dice_too_many_to_list_agree_with_icepool():
    assert chances(Total((10,) * 20)) == as_floats(20 @ icepool.d10)
    assert chances(SuccessPool(30, 10)) == as_floats(30 @ (icepool.d10 >= 8))
    assert chances(KeepThree(10, 10)) == as_floats(icepool.d10.highest(10, 3))
    assert chances(Exploding(1, 6)) == as_floats(icepool.d6.explode(depth=4))


def test_six_d10_are_followed_by_their_55_totals():
    ways = list(ways_to_fall(Total((10,) * 6)))
    assert (len(ways), sum(Fraction(each.ways, each.out_of) for each in ways)) == (55, 1)


def test_an_exploding_die_is_rolled_in_play_as_the_odds_expect():
    dice = RecordingDice(Random(1))
    lengths = Counter(len(dice.throw(LABEL, Exploding(1, 2)).dice) for _ in range(4000))
    assert {length: round(times / 250) for length, times in lengths.items()} == {1: 8, 2: 4, 3: 2, 4: 1, 5: 1}


def test_an_exploding_die_is_typed_asked_for_and_replayed_like_any_other():
    at_the_table = RecordingDice(Random(1), ask=True)
    at_the_table.give(LABEL, [6], largest=6, field="dice")
    with pytest.raises(NeedsDie, match="Roll another d6"):
        at_the_table.throw(LABEL, Exploding(1, 6))
    at_the_table.give(LABEL, [6, 6, 2], largest=6, field="dice")
    first = at_the_table.throw(LABEL, Exploding(1, 6))
    again = RecordingDice(Random(2), earlier=at_the_table.tape).throw(LABEL, Exploding(1, 6))
    assert first.faces == again.faces == [6, 6, 2]
