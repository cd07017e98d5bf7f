"""Any new name makes a new skill, so one that looks like a slip of the finger is asked about first."""

from collections.abc import Mapping
from difflib import get_close_matches

from rules.game import Game
from rules.refusals import Query, Way
from rules.sheets import Skill
from rules.words import key, tidy

# Two letters swapped in five are this alike.
ALIKE = 0.8


def refuse_slips(typed: Mapping[str, str], game: Game) -> None:
    """`typed` is the names of skills by field."""
    for field, name in typed.items():
        if game.named(Skill, name):
            continue
        # A slip is seldom in the first letter, and Riding is not Hiding.
        known = {key(each.name): each.name for each in game.skills.values() if key(each.name)[0] == key(name)[:1]}
        for close in get_close_matches(key(name), known, 1, ALIKE):
            ways = [Way(f"Yes, {known[close]}", {field: known[close]}), Way("No, it is new", {f"new:{field}": "true"})]
            raise Query(f"“{tidy(name)}” is new here. Did you mean {known[close]}?", field, ways=ways)
