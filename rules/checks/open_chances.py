"""A failure leaves a second chance open, once the table has heard of it.

A secret check opens none and closes none, so that it changes nothing for the players.
"""

from operator import attrgetter

from rules.basics.wording import key
from rules.engine.actions import Check
from rules.engine.context import ActionContext
from rules.engine.ruleset import Result, Side, ruleset_of
from rules.state.pending import Setup, SideSetup
from rules.state.records import SecondChance, Skill

# A character's older failures lose theirs.
MOST_OPEN = 3
# The fields of a check that its sides already account for.
IN_THE_SIDES = {*Check.model_fields, "opponent"}


def setup_of(
    check: Check, side: Side, rival: Side | None, results: list[Result]
) -> Setup:
    """Return what it would take to roll the asker's side again."""
    left_out = IN_THE_SIDES.union(check.after_the_dice)
    own_fields = check.model_dump(mode="json", exclude=left_out, exclude_unset=True)
    theirs = None
    if rival:
        faces = [face for _, face in results[-1].dice]
        theirs = _side_setup(rival).model_copy(update={"faces": faces})
    return Setup(check=own_fields, side=_side_setup(side), rival=theirs)


def _side_setup(side: Side) -> SideSetup:
    return SideSetup.model_construct(
        level=side.level,
        modifier=side.modifier,
        extra_dice=side.extra_dice,
        hidden=side.hidden,
    )


def open_second_chance(
    context: ActionContext, result: Result, subject: Skill, rolled_in: str
) -> None:
    """Record what can be done about a player character's failure.

    A failure that allows nothing is recorded too, so that a refusal can say why.
    """
    game = context.game
    rules = ruleset_of(game)
    character = game.characters[result.character]
    if character.npc:
        return
    assert result.setup
    earlier = _drop_those_outdated(context, character.id, subject)
    if result.outcome in rules.successes:
        return
    chances = rules.second_chances(result, subject)
    rival = result.setup.rival
    setup = result.setup.model_copy(update={"grade": chances.grade})
    chance = SecondChance(
        id=context.new_id(SecondChance.record_type, character.id),
        character=character.id,
        skill=subject.id,
        subject=subject.name,
        rolled_in=rolled_in,
        told_in=context.id,
        number=max((each.number for each in earlier), default=0) + 1,
        no_push=chances.no_push,
        no_sale=chances.no_sale,
        counter=chances.counter,
        cost=chances.cost,
        cost_is_secret=bool(rival and rival.hidden and chances.counter),
        setup=setup.model_dump(exclude_defaults=True),
    )
    game.put(chance)
    for oldest in earlier[: max(0, len(earlier) + 1 - MOST_OPEN)]:
        game.drop(oldest)


def _drop_those_outdated(
    context: ActionContext, character: str, subject: Skill
) -> list[SecondChance]:
    """A new roll ends the chance of an earlier one like it. Returns the rest."""
    game = context.game
    rest = []
    for chance in list(game.second_chances.values()):
        if chance.character != character:
            continue
        same_name = key(chance.subject) == key(subject.name)
        if chance.skill == subject.id and (subject.id or same_name):
            game.drop(chance)
        else:
            rest.append(chance)
    return sorted(rest, key=attrgetter("number"))
