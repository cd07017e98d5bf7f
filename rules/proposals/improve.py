"""A good schedule: clear some weeks of a few goals, fill them again, keep the better.

The changes to try are drawn from a fixed seed and the work is counted, so the same
question always gets the same answer.
"""

from random import Random

from rules.proposals.rivals import Rivals
from rules.proposals.room import Room
from rules.proposals.tracks import Option, Point, Track

# For each goal, its choice in each week.
Schedule = dict[Track, list[int]]

MOST_CLEARED = 3
# It stops after this many tries for each goal have brought nothing.
PATIENCE = 120
ROUNDING = 1e-13


class Improver:
    """Keeps the `Room` in step with its schedule, which begins empty."""

    def __init__(self, tracks: list[Track], rivals: Rivals, room: Room) -> None:
        self.tracks = tracks
        self.rivals = rivals
        self.room = room
        self.weeks = len(tracks[0].needs)
        self.schedule: Schedule = {track: [0] * self.weeks for track in tracks}
        self._costs = {track: track.cost(self.schedule[track]) for track in tracks}
        self._random = Random(0)
        self._work = 0

    @property
    def cost(self) -> float:
        return sum(self._costs.values())

    def fill(self) -> None:
        """Begin by serving first whoever can be done soonest."""
        in_order = sorted(self.tracks, key=lambda track: track.least(track.start))
        self._try(in_order, range(self.weeks), self.weeks, {})

    def adopt(self, schedule: Schedule) -> None:
        """Take another schedule for these goals, in place of the one so far."""
        self._replace(schedule, range(self.weeks))
        for track, choices in schedule.items():
            self._costs[track] = track.cost(choices)

    def improve(self, allowance: float) -> None:
        ideal = sum(track.least(track.start) for track in self.tracks)
        limit = self._spent() + allowance
        fruitless = 0
        while fruitless < PATIENCE * len(self.tracks) and self._spent() < limit:
            if self.cost <= ideal + ROUNDING:
                return
            before = self.cost
            self._try_something()
            fruitless += 1
            if self.cost < before - ROUNDING:
                fruitless = 0

    def _spent(self) -> int:
        return self._work + sum(track.work for track in self.tracks)

    def _try_something(self) -> None:
        random = self._random
        first = random.choice(self.tracks)
        rivals = self.rivals[first]
        others = min(len(rivals), random.randrange(1, MOST_CLEARED))
        cleared = [first, *random.sample(rivals, others)]
        length = random.choice((1, 2, random.randint(1, self.weeks), self.weeks))
        start = random.randint(0, max(0, self.weeks - length))
        weeks = range(start, min(self.weeks, start + length))
        favourites = {}
        if random.random() < 0.5:
            favourites[first] = random.randrange(len(first.tasks))
        self._try(cleared, weeks, random.randint(start + 1, weeks.stop), favourites)

    def _try(
        self, tracks: list[Track], weeks: range, turn: int, favourites: dict[Track, int]
    ) -> None:
        """Fill these weeks afresh, and keep the result unless it is worse.

        The goals choose in order, each taking its favourite if it can. From the week
        `turn`, they choose in the opposite order and have no favourites.
        """
        before = {track: self.schedule[track] for track in tracks}
        points = {}
        for track in tracks:
            choices = list(before[track])
            points[track] = track.points(choices[: weeks.start])[-1]
            for week in weeks:
                self.room.give_back(track.needs[week][choices[week]])
            self.schedule[track] = choices
        for week in weeks:
            if week == turn:
                tracks = tracks[::-1]
                favourites = {}
            for track in tracks:
                option = self._choose(track, points[track], favourites.get(track))
                self.room.take(option.need)
                self.schedule[track][week] = option.choice
                points[track] = track.after(points[track], option.choice)
        self._work += 10 + 5 * len(tracks) * len(weeks)

        costs = {track: track.cost(self.schedule[track]) for track in tracks}
        change = sum(costs[track] - self._costs[track] for track in tracks)
        if change > ROUNDING:
            self._replace(before, weeks)
        else:
            self._costs.update(costs)

    def _choose(self, track: Track, point: Point, favourite: int | None) -> Option:
        options = track.options(point)
        if favourite is not None:
            options = sorted(options, key=lambda option: option.choice != favourite)
        # Doing nothing is always among them, and always fits.
        return next(option for option in options if self.room.fits(option.need))

    def _replace(self, schedule: Schedule, weeks: range) -> None:
        for track, choices in schedule.items():
            for week in weeks:
                self.room.give_back(track.needs[week][self.schedule[track][week]])
                self.room.take(track.needs[week][choices[week]])
            self.schedule[track] = choices
