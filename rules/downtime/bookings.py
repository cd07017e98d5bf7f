"""Writing bookings. A character has one for each different thing that is scheduled."""

from collections.abc import Callable, Collection
from dataclasses import replace

from rules.basics.ids import derive_id
from rules.state.game import Game
from rules.state.records import Booking, Task


def book(
    game: Game,
    character: str,
    weeks: Collection[int],
    tasks: list[Task],
    *,
    away: bool = False,
) -> None:
    """Schedule these tasks, in place of whatever was scheduled in these weeks."""
    unbook(game, character, weeks)
    tasks = sorted(tasks, key=str)
    id = derive_id(character, str(away), *map(str, tasks))
    if same := game.bookings.get(id):
        weeks = [*same.weeks, *weeks]
    work = [task.stored() for task in tasks]
    game.put(Booking(id, character, sorted(set(weeks)), work, away))


def unbook(game: Game, character: str, weeks: Collection[int]) -> None:
    """Give these weeks back to the standing plans."""
    freed = set(weeks)
    for booking in game.bookings_of(character):
        _keep_weeks(game, booking, lambda week: week not in freed)


def forget_the_past(game: Game) -> None:
    now = game.week
    for booking in list(game.bookings.values()):
        _keep_weeks(game, booking, lambda week: week >= now)


def _keep_weeks(game: Game, booking: Booking, keep: Callable[[int], bool]) -> None:
    weeks = list(filter(keep, booking.weeks))
    if not weeks:
        game.drop(booking)
    elif weeks != booking.weeks:
        game.put(replace(booking, weeks=weeks))


def without(tasks: list[Task], id: str) -> list[Task]:
    """Return what is left of the tasks without a teacher, source, skill or project."""
    left = [task.without(id) for task in tasks]
    return [task for task in left if task]


def take_out(game: Game, booking: Booking, id: str) -> bool:
    """Take a teacher, source, skill or project out of a booking. True if it was in.

    The weeks stay scheduled even if nothing is left, since the standing plans have no
    places kept for them then.
    """
    left = without(booking.tasks, id)
    if left == booking.tasks:
        return False
    book(game, booking.character, booking.weeks, left)
    return True
