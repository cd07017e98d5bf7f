"""The best schedule, by branch and bound, when there are few enough to go through."""

from collections.abc import Hashable
from math import inf

from rules.odds.chances import TooLarge
from rules.proposals.improve import Schedule
from rules.proposals.room import Room
from rules.proposals.tracks import Track

# In weeks. Schedules that differ by less than this are as good as each other.
CLOSE_ENOUGH = 1e-6
# The search goes one call deeper for each goal in each week.
DEEPEST = 300


class ExactSearch:
    """Looks for a schedule that costs less than `cost`. These goals hold no room."""

    def __init__(self, tracks: list[Track], room: Room, cost: float) -> None:
        self.tracks = tracks
        self.room = room
        self.cost = cost
        self.better: Schedule | None = None
        self._slots = len(tracks) * len(tracks[0].needs)
        self._points = [track.start for track in tracks]
        self._choices: list[int] = []
        self._lasting = sorted(room.lasting)
        # The least that it has cost to come to each position at a week's start.
        self._cheapest: dict[Hashable, float] = {}
        self._left = 0.0

    def run(self, allowance: float) -> bool:
        """Return whether it went through every schedule that could be better."""
        ideal = sum(track.least(track.start) for track in self.tracks)
        if self.cost <= ideal + CLOSE_ENOUGH:
            return True
        if self._slots > DEEPEST:
            return False
        self._left = allowance
        try:
            self._search(ideal)
        except TooLarge:
            return False
        return True

    def _search(self, bound: float) -> None:
        """`bound` is the cost so far, and the least that the rest can add."""
        slot = len(self._choices)
        if slot == self._slots:
            self._keep(bound)
            return
        if self._left < 0:
            raise TooLarge
        index = slot % len(self.tracks)
        if index == 0 and self._has_been_here(bound):
            return

        track = self.tracks[index]
        point = self._points[index]
        without_it = bound - track.least(point)
        for least, choice, need in track.options(point):
            self._left -= 1
            if without_it + least >= self.cost - CLOSE_ENOUGH:
                break
            if not self.room.fits(need):
                continue
            worked = track.work
            after = track.after(point, choice)
            new_bound = without_it + after.cost + track.least(after)
            self._left -= 4 + track.work - worked
            if new_bound >= self.cost - CLOSE_ENOUGH:
                continue
            self._points[index] = after
            self._choices.append(choice)
            self.room.take(need)
            try:
                self._search(new_bound)
            finally:
                self.room.give_back(need)
                self._choices.pop()
                self._points[index] = point

    def _has_been_here(self, bound: float) -> bool:
        used = [self.room.used[number] for number in self._lasting]
        self._left -= len(used) // 4
        position = (*self._points, *used)
        if self._cheapest.get(position, inf) <= bound + 1e-12:
            return True
        self._cheapest[position] = bound
        return False

    def _keep(self, cost: float) -> None:
        self.cost = cost
        self.better = {}
        for index, track in enumerate(self.tracks):
            self.better[track] = self._choices[index :: len(self.tracks)]
