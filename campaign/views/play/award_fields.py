"""The controls for an award to the party: what they offer, and how they are read.

The choice of what to award is a way and a name, as in `place:xp` or `counter:Luck`.
"""

from typing import Any, NamedTuple

from rules.awards.award import tally_called
from rules.basics import limits
from rules.basics.refusals import BadInput
from rules.state.game import Game
from rules.state.records import Character, Counter, Tally

NEW_COUNTER = "counter:"


class AwardChoices(NamedTuple):
    # The label for each thing that can be awarded, the likeliest first.
    things: dict[str, str]
    counters: list[Counter]
    # Empty for a party that is too large to list.
    members: list[Character]


def award_choices(game: Game) -> AwardChoices:
    rules = game.rules
    things = {}
    own = [tally.name for tally in rules.character_tallies]
    for tally in reversed(rules.character_tallies):
        things[f"own:{tally.name}"] = _capitalised(tally.label)

    level = tally_called(rules, "level", in_a_skill=True)
    for tally in (*rules.pool_tallies[:1], level):
        label = _plural(tally)
        if tally is level:
            label += f" of {tally.label}"
        # With no skill named, an award of this name would go to the character's own.
        if tally.name not in own:
            things[f"place:{tally.name}"] = f"{label}, for each player to place"
        things[f"skill:{tally.name}"] = f"{label}, in one {rules.words.skill}"

    counters = game.counters_on_offer()
    for counter in counters:
        things[f"counter:{counter.name}"] = counter.name
    things[NEW_COUNTER] = "A new counter, such as gold"

    members = game.party()
    if len(members) > limits.CHECKS_IN_A_GROUP:
        members = []
    return AwardChoices(things, [each for each in counters if each.id], members)


def _plural(tally: Tally) -> str:
    if tally.nouns:
        return _capitalised(tally.nouns[1])
    return _capitalised(tally.label)


def _capitalised(label: str) -> str:
    """Unlike `str.capitalize`, this leaves XP as it is."""
    return label[:1].upper() + label[1:]


def read_award(columns: dict[str, str], boxes: str) -> dict[str, Any]:
    """Return an award's fields. `boxes` is how its controls' names begin."""
    award: dict[str, Any] = {}
    ticked = []
    for name, value in columns.items():
        if name.startswith("who:"):
            ticked.append(value)
        else:
            award[name] = value
    if award.pop("listed", None):
        if not ticked:
            raise BadInput({f"{boxes}who": "Tick at least one character."})
        award["characters"] = ticked

    way, _, name = str(award.pop("of", "")).partition(":")
    if way != "counter":
        award["what"] = name or None
    elif name:
        award["counter"] = name
    if way == "skill" and "skill" not in award:
        raise BadInput({f"{boxes}skill": "Say which one it is for."})
    return award
