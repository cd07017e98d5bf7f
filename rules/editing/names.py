"""Names that are taken, and names of skills that really mean something else."""

from rules.basics.refusals import Refusal
from rules.basics.wording import key
from rules.engine.context import ActionContext
from rules.state.game import Game, Named
from rules.state.records import Skill
from rules.state.sheet_rules import AnySheetRules


def refuse_taken(game: Game, kind: type[Named], name: str, *, but: str = "") -> None:
    taken = game.named(kind, name)
    if taken and taken.id != but:
        raise Refusal(f"The name “{taken.name}” is already in use here.", "name")


def field_meant(context: ActionContext, name: str) -> str:
    """Return the part of a sheet where something that is given as a skill belongs.

    People list Luck and POW among their skills, since they are rolled like skills.
    """
    game = context.game
    skill = game.named(Skill, name)
    if (skill and not skill.retired) or context.first_made_a_skill(name):
        return "skills"
    return usual_field(game.rules, name)


def usual_field(rules: AnySheetRules, name: str) -> str:
    """Return the part of a sheet where the game itself keeps something of this name."""
    if key(name) in {key(counter.name) for counter in rules.counters}:
        return "counters"
    if rules.rolls_attributes and key(name) in map(key, rules.attributes):
        return "attributes"
    return "skills"
