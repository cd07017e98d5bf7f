"""How much a student has time for, and how many a teacher or a source serves.

Places are counted week by week. A change is made first, and then `take_places` finds a
place for whatever is new in it, or refuses.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rules.basics.refusals import Forbidden, Refusal, Remedy
from rules.basics.wording import count, key, listing
from rules.downtime import bookings
from rules.downtime.agenda import agenda_of, every_week_is_alike, standing_projects
from rules.downtime.running_plans import in_order, lose, tell
from rules.engine.actions import MakingRoom
from rules.engine.context import ActionContext
from rules.state.game import Game
from rules.state.records import Character, Plan, Source

MEANS_FIELDS = ("teacher", "source", "then_teacher", "then_source")
# A week, a skill, and the teacher or source that is used for it then.
Claims = set[tuple[int, str, str]]


class Clash(NamedTuple):
    """A plan that wants a place in a week in which all of them are held."""

    week: int
    plan: Plan
    # Which of the plan's fields names the teacher or source.
    field: str
    means: Character | Source
    holders: list[Plan]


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


def refuse_if_no_time(
    game: Game, student: Character, field: str, remedies: Sequence[Remedy] = ()
) -> None:
    """Refuse one more standing plan or project, if they have no time for it."""
    subjects = [game.skills[plan.skill].name for plan in game.plans_of(student.id)]
    subjects += [project.name for project in standing_projects(game, student.id)]
    most = game.rules.capacity.plans_per_character
    if len(subjects) >= most:
        plans = f"{count(most, 'plan')}: {listing(sorted(subjects))}"
        message = f"{student.name} has time for {plans}. End one first."
        raise Refusal(message, field, remedies=remedies)


def claims_of(game: Game, character: str, weeks: Iterable[int]) -> Claims:
    """The places that a character holds. A follow-up holds its own from the start."""
    claims: Claims = set()
    for week in weeks:
        for plan in agenda_of(game, character, week).plans:
            claims.update((week, plan.skill, id) for id in plan.means if id)
    return claims


class Holders:
    """Finds who holds a teacher's or a source's places, for many weeks in turn.

    It remembers its answers, so make a new one after giving anybody a new place.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self._found: dict[tuple[str, int], list[Plan]] = {}
        self._users: dict[str, set[str]] = {}
        for plan in game.every_plan():
            for id in plan.means:
                self._users.setdefault(id, set()).add(plan.character)

    def of(self, means: str, week: int) -> list[Plan]:
        if (means, week) not in self._found:
            self._found[means, week] = self._find(means, week)
        return self._found[means, week]

    def _find(self, means: str, week: int) -> list[Plan]:
        holders = []
        for character in self._users.get(means, ()):
            for plan in agenda_of(self.game, character, week).plans:
                if plan.uses(means):
                    holders.append(plan)
        return in_order(self.game, holders)

    def forget(self) -> None:
        """Call this when somebody has lost a place."""
        self._found.clear()


def clashes(
    holders: Holders, character: str, weeks: Iterable[int], held_before: Claims
) -> Iterator[Clash]:
    """Yield each place that the character newly wants, and that is not to be had.

    A place that was held before is kept, even if there are fewer now.
    """
    game = holders.game
    for week in weeks:
        for plan in agenda_of(game, character, week).plans:
            for field, id in zip(MEANS_FIELDS, plan.means, strict=True):
                if not id or (week, plan.skill, id) in held_before:
                    continue
                means = game.means(id)
                everybody = holders.of(id, week)
                if len(everybody) > places(game, means):
                    others = [each for each in everybody if each.id != plan.id]
                    yield Clash(week, plan, field, means, others)


def take_places(
    context: ActionContext,
    weeks_of: Mapping[str, Sequence[int]],
    held_before: Mapping[str, Claims],
    room: MakingRoom,
    *,
    for_good: bool,
) -> Clash | None:
    """Make the room that was asked for, and return the first clash that is left.

    `weeks_of` gives the weeks that have changed, by character. A standing plan that is
    displaced loses its place `for_good`, or only in that week.
    """
    game = context.game
    named = {key(name) for name in room.displace}
    told: set[str] = set()
    holders = Holders(game)
    for character, weeks in weeks_of.items():
        for clash in clashes(holders, character, weeks, held_before[character]):
            staying = list(clash.holders)
            for holder in clash.holders:
                is_named = key(game.characters[holder.character].name) in named
                if is_named and len(staying) >= places(game, clash.means):
                    staying.remove(holder)
                    _displace(context, clash, holder, told, for_good=for_good)
                    holders.forget()
            if len(staying) < places(game, clash.means):
                continue
            if not room.add_place:
                return clash._replace(holders=staying)
            _add_a_place(context, clash.means, len(staying) + 1)
    return None


def _displace(
    context: ActionContext,
    clash: Clash,
    holder: Plan,
    told: set[str],
    *,
    for_good: bool,
) -> None:
    game = context.game
    lost = clash.means.id
    why = f"The place with {clash.means.name} goes to somebody else"
    agenda = agenda_of(game, holder.character, clash.week)
    if for_good and game.plans.get(holder.id) is holder:
        lose(context, holder, lost, f"{why}.")
    elif for_good and not agenda.scheduled:
        for plan in game.plans_of(holder.character):
            lose_while_waiting(context, plan, lost, f"{why}.")
    else:
        left = bookings.without(agenda.tasks, lost)
        bookings.book(game, holder.character, [clash.week], left)
        if holder.id not in told:
            told.add(holder.id)
            when = f"in some {game.words.weeks}, from {game.words.week} {clash.week}"
            tell(context, holder, f"{why} {when}.")


def lose_while_waiting(context: ActionContext, plan: Plan, lost: str, why: str) -> None:
    """Take a teacher, a source or a skill out of what is done between turns."""
    left = bookings.without(plan.tasks, lost)
    if left == plan.tasks:
        return
    waiting = left[0].stored() if left else {}
    context.game.put(replace(plan, waiting=waiting))
    weeks = context.game.words.weeks
    tell(context, plan, f"{why} The {weeks} between turns lose that.")


def _add_a_place(context: ActionContext, means: Character | Source, more: int) -> None:
    if isinstance(means, Character):
        context.game.put(replace(means, students=more))
    else:
        context.game.put(replace(means, readers=more))
    text = f"{means.name} now has {count(more, 'place')}."
    context.note("edit", text, secret=not means.known)


def no_place(
    context: ActionContext,
    clash: Clash,
    room: MakingRoom,
    field: str,
    sharing: Sequence[Remedy] = (),
) -> NoPlace:
    """The refusal for a clash. `sharing` are remedies to offer before the others."""
    game = context.game
    names = []
    for plan in clash.holders:
        name = name_for(context, game.characters[plan.character])
        if name not in names:
            names.append(name)
    held = "and none to spare"
    if names:
        held = f"held by {listing(names)}"
    student = game.characters[clash.plan.character].name
    if not every_week_is_alike(game):
        student += f" {game.words.during_week(clash.week)}"
    capacity = count(places(game, clash.means), "place")
    message = f"{clash.means.name} has no place for {student}: {capacity}, {held}."
    if context.viewer.gm:
        return NoPlace(message, field, names, [*sharing, *_remedies(room, names)])
    message += " Choose another, or ask the GM to make room."
    return NoPlace(message, field, names)


def _remedies(room: MakingRoom, holders: list[str]) -> list[Remedy]:
    """The GM can take any holder's place, or add one."""
    remedies = []
    for name in holders:
        displace = "\n".join([*room.displace, name])
        remedies.append(Remedy(f"Take {name}’s place", {"displace": displace}))
    displace = "\n".join(room.displace)
    remedies.append(Remedy("Add a place", {"add_place": "true", "displace": displace}))
    return remedies


def refuse_players_making_room(context: ActionContext, room: MakingRoom) -> None:
    if not context.viewer.gm and (room.displace or room.add_place):
        raise Forbidden("Only the GM can make room with a teacher or a source.")


def name_for(context: ActionContext, student: Character) -> str:
    """A student's name, if the asker may know of their plans."""
    if context.viewer.gm:
        return student.name
    if not student.npc and context.viewer.reads(context.game, student):
        return student.name
    return "someone else"
