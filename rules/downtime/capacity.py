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
        self,
        message: str,
        field: str,
        holders: list[str],
        remedies: Sequence[Remedy] = (),
    ) -> None:
        super().__init__(message, field, remedies=remedies)
        self.holders = holders


def places(game: Game, means: Character | Source) -> int:
    """How many plans a teacher or a source serves: their own number, or the usual."""
    if isinstance(means, Character):
        own = means.students
        usual = game.rules.capacity.teacher_places
    else:
        own = means.readers
        usual = game.rules.capacity.source_places
    return usual if own is None else own


def keep_to_own_capacity(
    context: ActionContext, student: Character, plan: Plan
) -> None:
    """Refuse a new plan that the student has no time for."""
    game = context.game
    if plan.id in game.plans:
        # Changing a plan takes no more time, even if the limit has been lowered since.
        return
    subjects = []
    for other in game.plans.values():
        if other.character == student.id:
            subjects.append(game.skills[other.skill].name)
    most = game.rules.capacity.plans_per_character
    if len(subjects) >= most:
        plans = f"{count(most, 'plan')}: {listing(sorted(subjects))}"
        raise Refusal(f"{student.name} has time for {plans}. End one first.", "skill")


def displaced(
    game: Game, action: SetPlan, means: Character | Source, holders: list[Plan]
) -> list[Plan]:
    """The named characters' plans that give up their place, and no more than needed."""
    named = {key(name) for name in action.displace}
    leaving = []
    for plan in holders:
        if key(game.characters[plan.character].name) in named:
            leaving.append(plan)
    too_many = max(0, len(holders) + 1 - places(game, means))
    return leaving[:too_many]


def find_room(
    context: ActionContext,
    action: SetPlan,
    field: str,
    means: Character | Source,
    holders: list[Plan],
) -> None:
    """If every place is held, add one where the GM asked for that, or else refuse."""
    game = context.game
    if len(holders) < places(game, means):
        return
    if not action.add_place:
        raise _no_place(context, action, field, means, holders)
    more = len(holders) + 1
    if isinstance(means, Character):
        game.put(replace(means, students=more))
    else:
        game.put(replace(means, readers=more))
    text = f"{means.name} now has {count(more, 'place')}."
    context.note("edit", text, secret=not means.known)


def _no_place(
    context: ActionContext,
    action: SetPlan,
    field: str,
    means: Character | Source,
    holders: list[Plan],
) -> NoPlace:
    names = []
    for plan in holders:
        name = name_for(context, context.game.characters[plan.character])
        if name not in names:
            names.append(name)
    held = "and none to spare"
    if names:
        held = f"held by {listing(names)}"
    student = context.character(action.character)
    capacity = count(places(context.game, means), "place")
    message = f"{means.name} has no place for {student.name}: {capacity}, {held}."
    if context.viewer.gm:
        return NoPlace(message, field, names, _remedies(action, names))
    message += " Choose another, or ask the GM to make room."
    return NoPlace(message, field, names)


def _remedies(action: SetPlan, holders: list[str]) -> list[Remedy]:
    """The GM can take any holder's place, or add one."""
    remedies = []
    for name in holders:
        displace = "\n".join([*action.displace, name])
        remedies.append(Remedy(f"Take {name}’s place", {"displace": displace}))
    displace = "\n".join(action.displace)
    remedies.append(Remedy("Add a place", {"add_place": "true", "displace": displace}))
    return remedies


def name_for(context: ActionContext, student: Character) -> str:
    """A student's name, if the asker may know of their plans."""
    if context.viewer.gm:
        return student.name
    if not student.npc and context.viewer.reads(context.game, student):
        return student.name
    return "someone else"
