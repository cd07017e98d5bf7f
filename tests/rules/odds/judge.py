"""The rules again, written for icepool from their description. It shares no code with the app."""

import icepool
import pytest
from icepool import Die, d

TWO_D10 = 2 @ d(10)


def chances(die):
    return {outcome: quantity / die.denominator() for outcome, quantity in die.items() if quantity}


def chance(die):
    return sum(each for outcome, each in chances(die).items() if outcome)


def assert_agree(ours, theirs):
    theirs = chances(theirs) if isinstance(theirs, Die) else theirs
    keys = ours.keys() | theirs.keys()
    assert {key: ours.get(key, 0) for key in keys} == exactly({key: theirs.get(key, 0) for key in keys})


def exactly(expected):
    return pytest.approx(expected, abs=1e-9, rel=0)


def band(margin):
    bands = [(-10, "great_failure"), (-5, "solid_failure"), (-1, "failure"), (0, "tie"), (4, "success")]
    return next((name for top, name in [*bands, (9, "solid_success")] if margin <= top), "great_success")


def pools_weeks(level, xp, weeks, *, teacher=None, book=None, wit=0, ties="succeed"):
    """Levels after so many weeks. `teacher` is (level, bonus) and `book` is (lowest, highest, obscurity)."""

    def week(level, xp, resting):
        if resting:
            return level, xp, False
        earned = (level + 1, 0) if xp == level else (level, xp + 1)

        def roll(bonus, target, otherwise):
            tie = {"fail": otherwise, "slow": (*earned, True)}.get(ties, (*earned, False))
            return (TWO_D10 + bonus - target).sign().map({1: (*earned, False), 0: tie, -1: otherwise})

        result = level, xp, False
        if book:
            low, high, obscurity = book
            harder = 5 if level + 1 < low else 5 * max(0, level + 1 - high)
            result = roll(level + wit, obscurity + harder, result)
        if teacher and teacher[0] > level:
            result = roll(teacher[1], 16 + level - wit, result)
        return result

    return Die([(level, xp, False)]).map(week, star=True, repeat=weeks).marginals[0]


def cthulhu(score, face, difficulty="regular", fumble_from=96, fumble_under=50):
    """-1 for a fumble, 0 for a failure, and 1 to 4 for the grades of success."""
    needed = {"easy": score * 2, "regular": score, "hard": score // 2, "extreme": score // 5}[difficulty]
    if face == 1:
        return 4
    if face == 100 or (needed < fumble_under and face >= fumble_from):
        return -1
    return 0 if face > needed else 1 + (face <= score // 2) + (face <= score // 5)


def basic_roleplaying(score, face, difficulty="regular", base=0):
    """The same, with three grades."""
    chance = {"easy": score * 2, "regular": score, "hard": (score + 1) // 2}[difficulty]
    if face == 100 or (face >= 96 and 20 * (face - 95) >= chance):
        return -1
    if face >= 96 or (face > chance and not (face <= 5 <= base)):
        return 0
    return 1 + (5 * (face - 1) < chance) + (20 * (face - 1) < chance)


def dragonbane(score, face):
    return {1: 2, 20: -1}.get(face, int(face <= score))


def kept_d100(extra):
    """Every tens die shares the units die, and 00 with 0 is 100."""

    def keep(units, *tens):
        return (min if extra > 0 else max)((10 * each + units) or 100 for each in tens)

    return icepool.map(keep, *[d(10) - 1] * (2 + abs(extra)))


def improved(score, *, die=100, gain=10, bonus=0, always=96, plus=0, ceiling=999):
    passes = d(die).map(lambda face: face + bonus > score or face + bonus >= always)
    return passes.if_else((d(gain) + score + plus).clip(0, max(ceiling, score)), score)


def best_of(count, die):
    return icepool.highest([die] * count) if count > 1 else die
