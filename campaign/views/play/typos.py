"""Any new name makes a new skill, so one that looks like a typo is queried first."""

from collections.abc import Mapping

from rules.basics.refusals import NeedsInput, Remedy
from rules.basics.wording import tidy
from rules.engine.names import misspelt
from rules.state.game import Game
from rules.state.records import Skill


def ask_about_typos(typed: Mapping[str, str], game: Game) -> None:
    """Ask about the first name that is close to a skill's. `typed` is by field."""
    for field, name in typed.items():
        if game.named(Skill, name):
            continue
        meant = misspelt(name, (skill.name for skill in game.skills.values()))
        if not meant:
            continue
        remedies = [
            Remedy(f"Yes, {meant}", {field: meant}),
            Remedy("No, it is new", {f"new:{field}": "true"}),
        ]
        question = f"“{tidy(name)}” is new here. Did you mean {meant}?"
        raise NeedsInput(question, field, remedies=remedies)
