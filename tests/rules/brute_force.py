"""The judge of the odds: every way that a roll can fall, listed one by one."""

from collections import Counter
from fractions import Fraction


def every_fall(roll, faces=()):
    """Each whole set of faces that begins with these, and its chance."""
    die = roll.sides[len(faces)] if len(faces) < len(roll.sides) else roll.another_die(faces)
    if not die:
        yield faces, Fraction(1)
        return
    possible = range(1, die + 1) if len(faces) < len(roll.sides) else roll.faces_of_another(die)
    for face in possible:
        for whole, chance in every_fall(roll, (*faces, face)):
            yield whole, chance / len(possible)


def chances_by_branch(roll, shown=()):
    found = Counter()
    for faces, chance in every_fall(roll, shown):
        found[roll.branch_key(faces)] += chance
    return {key: float(chance) for key, chance in found.items()}
