"""Any new name makes a new skill, so one that looks like a slip of the finger is asked about first."""

from collections.abc import Mapping

from rules.basics.refusals import NeedsInput, Remedy
from rules.basics.wording import tidy
from rules.engine.names import misspelt
from rules.state.game import Game
from rules.state.records import Skill


def refuse_slips(typed: Mapping[str, str], game: Game) -> None:
    """`typed` is the names of skills by field."""
    for field, name in typed.items():
        if game.named(Skill, name):
            continue
        if close := misspelt(name, (each.name for each in game.skills.values())):
            ways = [
                Remedy(f"Yes, {close}", {field: close}),
                Remedy("No, it is new", {f"new:{field}": "true"}),
            ]
            raise NeedsInput(
                f"“{tidy(name)}” is new here. Did you mean {close}?", field, ways=ways
            )
