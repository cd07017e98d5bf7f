"""How many plans a student has time for, and how many a teacher or a source serves."""

from collections.abc import Sequence
from dataclasses import replace

from rules.basics.refusals import Refusal, Remedy
from rules.basics.wording import count, key, listing
from rules.engine.actions import SetPlan
from rules.engine.context import ActionContext
from rules.state.game import Game
from rules.state.records import Character, Plan, Source


class NoPlace(Refusal):
    """A teacher or a source is full. `holders` are named as the asker may know them."""

    def __init__(
        self, message: str, field: str, holders: list[str], ways: Sequence[Remedy] = ()
    ) -> None:
        super().__init__(message, field, ways=ways)
        self.holders = holders


def places(game: Game, means: Character | Source) -> int:
    own = means.students if isinstance(means, Character) else means.readers
    usual = (
        game.rules.capacity.teacher_places
        if isinstance(means, Character)
        else game.rules.capacity.source_places
    )
    return usual if own is None else own


def keep_to_own_capacity(
    context: ActionContext, student: Character, plan: Plan
) -> None:
    game = context.game
    if plan.id in game.plans:
        # Changing a plan takes no more time, even if the limit has been lowered since.
        return
    others = [each for each in game.plans.values() if each.character == student.id]
    if len(others) >= (most := game.rules.capacity.plans_per_character):
        subjects = listing(sorted(game.skills[each.skill].name for each in others))
        raise Refusal(
            f"{student.name} has time for {count(most, 'plan')}: {subjects}. End one first.",
            "skill",
        )


def displaced(
    game: Game, action: SetPlan, means: Character | Source, holders: list[Plan]
) -> list[Plan]:
    """The plans that give up their place: those of the characters named, and no more than it takes."""
    named = {key(name) for name in action.displace}
    too_many = max(0, len(holders) + 1 - places(game, means))
    return [
        each for each in holders if key(game.characters[each.character].name) in named
    ][:too_many]


def find_room(
    context: ActionContext,
    action: SetPlan,
    field: str,
    means: Character | Source,
    holders: list[Plan],
) -> None:
    game = context.game
    if len(holders) < places(game, means):
        return
    if action.add_place:
        more = len(holders) + 1
        game.put(
            replace(means, students=more)
            if isinstance(means, Character)
            else replace(means, readers=more)
        )
        context.note(
            "edit",
            f"{means.name} now has {count(more, 'place')}.",
            secret=not means.known,
        )
        return
    raise _clash(
        context,
        action,
        field,
        means,
        [game.characters[each.character] for each in holders],
    )


def _clash(
    context: ActionContext,
    action: SetPlan,
    field: str,
    means: Character | Source,
    holders: list[Character],
) -> NoPlace:
    names = list(dict.fromkeys(name_for(context, holder) for holder in holders))
    student = context.character(action.character).name
    held = f"held by {listing(names)}" if names else "and none to spare"
    message = f"{means.name} has no place for {student}: {count(places(context.game, means), 'place')}, {held}."
    if not context.viewer.gm:
        return NoPlace(
            f"{message} Choose another, or ask the GM to make room.", field, names
        )
    ways = [
        Remedy(
            f"Take {name}’s place", {"displace": "\n".join([*action.displace, name])}
        )
        for name in names
    ]
    ways.append(
        Remedy(
            "Add a place", {"add_place": "true", "displace": "\n".join(action.displace)}
        )
    )
    return NoPlace(message, field, names, ways)


def name_for(context: ActionContext, student: Character) -> str:
    """A student's name, if the asker may know of their plans."""
    known = context.viewer.gm or (
        not student.npc and context.viewer.reads(context.game, student)
    )
    return student.name if known else "someone else"
