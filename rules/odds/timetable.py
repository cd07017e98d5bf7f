"""How the coming weeks differ from each other, for the things that a forecast plays."""

from math import lcm
from typing import NamedTuple

from rules.odds.links import Links
from rules.odds.states import Stage
from rules.state.game import Game
from rules.state.records import Task


class Booked(NamedTuple):
    character: str
    tasks: tuple[Task, ...]
    away: bool


class Duty(NamedTuple):
    """What sets one week apart."""

    booked: tuple[Booked, ...]
    # The ids of the plans whose turn it is not.
    resting: tuple[str, ...]


class Timetable(NamedTuple):
    """A duty for each beat. A beat is a week, until the weeks begin to repeat."""

    duties: tuple[Duty, ...] = ()
    # The beat that follows the last. If that is past the end, usual weeks follow.
    repeats_from: int = 0

    def duty(self, beat: int) -> Duty | None:
        """None once every week is a usual one."""
        if beat < len(self.duties):
            return self.duties[beat]
        return None

    def after(self, beat: int) -> int:
        if beat + 1 < len(self.duties):
            return beat + 1
        return self.repeats_from


USUAL_WEEKS = Timetable()


def timetable_of(game: Game, links: Links, weeks: int) -> Timetable:
    """Bookings beyond so many weeks are left out."""
    booked = _booked(game, links, range(game.week, game.week + weeks))
    scheduled = max(booked, default=game.week - 1) + 1 - game.week
    round_of_turns = 0
    if links.sharing:
        round_of_turns = lcm(*(plan.turns for plan in links.sharing))
    duties = []
    for week in range(game.week, game.week + scheduled + round_of_turns):
        resting = [plan.id for plan in links.sharing if not plan.runs_in(week)]
        duties.append(Duty(tuple(booked.get(week, ())), tuple(resting)))
    return Timetable(tuple(duties), scheduled)


def _booked(game: Game, links: Links, weeks: range) -> dict[int, list[Booked]]:
    if not game.bookings:
        return {}
    played = {thread.character for thread in links.threads}
    teachers: set[str] = set()
    for plan in links.plans:
        teachers.update(Stage.of(plan).teachers)
    booked: dict[int, list[Booked]] = {}
    for id in sorted(played | teachers):
        for booking in game.bookings_of(id):
            if id not in played and not booking.away:
                continue
            tasks = [task for task in booking.tasks if links.covers(id, task)]
            line = Booked(id, tuple(tasks), booking.away)
            for week in booking.weeks:
                if week in weeks:
                    booked.setdefault(week, []).append(line)
    return booked
