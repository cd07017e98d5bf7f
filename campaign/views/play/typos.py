"""Any new name makes a new skill, so one that looks like a typo is queried first."""

from collections.abc import Mapping

from rules.basics.refusals import NeedsInput, Remedy
from rules.basics.wording import key, tidy
from rules.checks.sides import rolled_like_skills
from rules.engine.names import misspelt
from rules.state.game import Game
from rules.state.records import Skill


def ask_about_typos(typed: Mapping[str, str], game: Game, *, rolled: bool) -> None:
    """Ask about the first name that is close to a known one. `typed` is by field.

    A name that is to be `rolled` can also be an attribute's or a counter's.
    """
    for field, name in typed.items():
        if game.named(Skill, name):
            continue
        meant = _probably_meant(game, name, rolled)
        if not meant:
            continue
        remedies = [
            Remedy(f"Yes, {meant}", {field: meant}),
            Remedy("No, it is new", {f"new:{field}": "true"}),
        ]
        question = f"“{tidy(name)}” is new here. Did you mean {meant}?"
        raise NeedsInput(question, field, remedies=remedies)


def _probably_meant(game: Game, name: str, rolled: bool) -> str | None:
    standard = [skill.name for skill in game.rules.standard_skills]
    others = []
    if rolled:
        others = [*rolled_like_skills(game), *game.rules.roll_names]
    if key(name) in map(key, standard + others):
        return None
    # A speciality is like the standard skill that it comes under, and no typo of it.
    if family := game.rules.standard_skill(name):
        standard.remove(family.name)
    skills = [skill.name for skill in game.skills.values()]
    return misspelt(name, standard + others + skills) or _jumbled(name, others)


def _jumbled(name: str, known: list[str]) -> str | None:
    """Return the name with the same letters. POW is too short to be like PWO."""
    for candidate in known:
        if sorted(key(candidate)) == sorted(key(name)):
            return candidate
    return None
