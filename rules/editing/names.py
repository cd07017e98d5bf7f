"""Names that are taken, and names of skills that really mean something else."""

from rules.basics.refusals import Refusal
from rules.basics.wording import key
from rules.engine.context import ActionContext
from rules.state.game import Game, Named
from rules.state.records import Skill


def refuse_taken(game: Game, kind: type[Named], name: str, *, but: str = "") -> None:
    taken = game.named(kind, name)
    if taken and taken.id != but:
        raise Refusal(f"The name “{taken.name}” is already in use here.", "name")


def field_meant(context: ActionContext, name: str) -> str:
    """Return the part of a sheet where something that is given as a skill belongs.

    People list Luck and POW among their skills, since they are rolled like skills.
    """
    game = context.game
    rules = game.rules
    skill = game.named(Skill, name)
    if (skill and not skill.retired) or context.first_made_a_skill(name):
        return "skills"
    if key(name) in {key(counter.name) for counter in rules.counters}:
        return "counters"
    rolled = rules.rolled_level(1) is not None
    if rolled and key(name) in map(key, rules.attributes):
        return "attributes"
    return "skills"
