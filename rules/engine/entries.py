"""What an action leaves: an account for people, and what undo and replay need."""

from dataclasses import dataclass, field
from typing import Any

from rules.basics.dice import Die, Tape
from rules.engine.names import Legend
from rules.state.patches import Patch

HEADLINES = 24


@dataclass(slots=True)
class Entry:
    """One line of an action's account."""

    kind: str
    week: int
    text: str
    character: str = ""
    skill: str = ""
    # The character's and the skill's names at the time.
    who: str = ""
    subject: str = ""
    dice: tuple[Die, ...] = ()
    working: str = ""
    outcome: str = ""
    level_before: int | None = None
    level_after: int | None = None
    secret: bool = False
    # The log shows headlines; the action's report shows everything.
    headline: bool = True
    # The teacher of a lesson, or the source studied.
    means: str = ""
    # Values that pages and programs need, so that nothing has to parse the text:
    #   weeks_left   of a run that stopped early
    #   opposed      for a check against an opponent
    #   grade        of a success, where the ruleset has grades
    #   called       the game's own word for the outcome, where it has one
    #   heading, sum for a roll that follows from a check and is shown apart from it
    #   counter      the id of a counter that moved, with its value `before` and `after`
    #   awarded      for a counter that moved by an award to the party
    #   counters     the ids, between spaces, of the open counters that an edit changed
    #   pushed       for a check that is a second roll
    #   bought       for a success that was paid for
    #   kept         the result that counts, of a roll with extra dice
    #   fee          for a counter that paid one; `finishing` for a project's award
    #   project      the id of a project, with its `progress`. A week's work has the
    #                `points` added and those `needed`. Other lines may say that it is
    #                `begun`, `finished` or `given_up`
    #   own_level    the level of their own that a character has just reached
    facts: dict[str, int | str] = field(default_factory=dict, compare=False)


@dataclass(slots=True)
class Played:
    """An action as it was played."""

    id: str
    kind: str
    week: int
    # It names nothing hidden unless every entry is secret.
    title: str
    request: dict[str, Any]
    entries: list[Entry]
    tape: Tape
    changes: list[Patch]
    secret: bool
    names: Legend = field(default_factory=dict)


def trim_headlines(entries: list[Entry]) -> None:
    """Leave only the first few entries as headlines.

    Secret ones are counted apart, so they never push out what a player would see.
    """
    shown = {True: 0, False: 0}
    for entry in entries:
        if entry.headline:
            shown[entry.secret] += 1
            entry.headline = shown[entry.secret] <= HEADLINES
