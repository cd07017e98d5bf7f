"""One goal through the weeks: what each choice costs, given those before it.

The cost of a schedule is the expected number of weeks that end short of the goal. Two
far smaller terms break ties: being nearer to it, and then working, with as few teachers
and sources as will do.
"""

from collections.abc import Hashable
from typing import NamedTuple

from rules.odds.chances import Effort, advance, expected, tidy
from rules.proposals.chains import IDLE, Chain
from rules.proposals.goals import Goal
from rules.proposals.room import NO_NEED, Need, Room
from rules.state.records import Task

FOR_DISTANCE = 1e-7
FOR_IDLING = 1e-10
FOR_A_PAIR = 1e-11
# Every state that has reached the goal has this number, and costs nothing more.
REACHED = -1

# The chance of each state, by its number.
Chances = dict[int, float]


class Option(NamedTuple):
    """A task for one week. `least` is the least that the rest can cost with it."""

    least: float
    choice: int
    need: Need


class Point:
    """How a goal stands as a week begins. Schedules that come to the same share one."""

    __slots__ = ("after", "chances", "cost", "options", "week")

    def __init__(self, week: int, chances: Chances, cost: float) -> None:
        # Counted from 0. The chances leave out having reached the goal.
        self.week = week
        self.chances = chances
        # The cost of the week that has just ended.
        self.cost = cost
        self.after: dict[int, Point] = {}
        self.options: list[Option] = []


class Track:
    """A choice is an index in `tasks`, and choice 0 is to do nothing."""

    def __init__(
        self, goal: Goal, chain: Chain, tasks: list[Task], room: Room, weeks: range
    ) -> None:
        self.goal = goal
        self.chain = chain
        self.tasks = [IDLE, *tasks]
        self.fuss = [FOR_IDLING]
        for task in tasks:
            self.fuss.append(FOR_A_PAIR if task.teacher and task.source else 0.0)
        # For each week, the choices that are not ruled out from the start.
        self.needs = [self._needs_in(room, week) for week in weeks]
        # Multiplications so far. The searches stop by this count.
        self.work = 0
        self._states: list[Hashable] = []
        self._numbers: dict[Hashable, int] = {}
        self._costs: list[float] = []
        self._steps: dict[tuple[int, int], Chances] = {}
        self._points: dict[Hashable, Point] = {}
        # For each week and state, the least cost after each useful choice.
        self._least: list[dict[int, dict[int, float]]] = []
        first = self._number(chain.start)
        self.start = Point(0, {} if first == REACHED else {first: 1.0}, 0.0)

    def _needs_in(self, room: Room, week: int) -> dict[int, Need]:
        needs = {0: NO_NEED}
        for choice, task in enumerate(self.tasks[1:], 1):
            if need := room.need(self.goal.character, task, week):
                needs[choice] = need
        return needs

    def _number(self, state: Hashable) -> int:
        if state not in self._numbers:
            distance = self.chain.still_to_go(state)
            self._numbers[state] = len(self._states) if distance else REACHED
            if distance:
                self._states.append(state)
                self._costs.append(1 + FOR_DISTANCE * distance)
        return self._numbers[state]

    def _step(self, state: int, choice: int) -> Chances:
        if (state, choice) not in self._steps:
            chances = {}
            ends = self.chain.step(self._states[state], self.tasks[choice])
            for after, chance in ends.items():
                number = self._number(after)
                if number != REACHED:
                    chances[number] = chance
            self._steps[state, choice] = chances
        return self._steps[state, choice]

    def look_ahead(self, effort: Effort) -> None:
        """Work out the least cost from each state, for somebody who shares nothing.

        They also choose each week after seeing the dice, so no schedule does better.
        """
        reachable = [list(self.start.chances)]
        for needs in self.needs:
            states: Chances = {}
            for state in reachable[-1]:
                for choice in needs:
                    step = self._step(state, choice)
                    effort.spend(1 + len(step))
                    states.update(step)
            reachable.append(list(states))

        values = list(self._costs)
        for week in reversed(range(len(self.needs))):
            least: dict[int, dict[int, float]] = {}
            for state in reachable[week]:
                least[state] = {}
                for choice in self.needs[week]:
                    rest = expected(self._steps[state, choice], values)
                    least[state][choice] = self.fuss[choice] + rest
            for state, by_choice in least.items():
                values[state] = self._costs[state] + min(by_choice.values())
            self._least.insert(0, least)

    def after(self, point: Point, choice: int) -> Point:
        """Return where a week of this choice leads."""
        found = point.after.get(choice)
        if found is None:
            chances = advance(point.chances, lambda state: self._steps[state, choice])
            self.work += 4 + 3 * len(chances)
            rounded = [(state, round(chance, 14)) for state, chance in chances.items()]
            alike = (point.week, frozenset(rounded))
            fresh = Point(point.week + 1, chances, expected(chances, self._costs))
            found = self._points.setdefault(alike, fresh)
            point.after[choice] = found
        return found

    def options(self, point: Point) -> list[Option]:
        """Return the week's choices that can make a difference, the best first."""
        if point.options:
            return point.options
        least = self._least[point.week]
        for choice, need in self.needs[point.week].items():
            if choice and not self._makes_a_difference(point, choice):
                continue
            cost = 0.0
            for state, chance in point.chances.items():
                cost += chance * least[state][choice]
            point.options.append(Option(cost, choice, need))
            self.work += 2 + len(point.chances)
        point.options.sort(key=lambda option: round(option.least, 12))
        return point.options

    def _makes_a_difference(self, point: Point, choice: int) -> bool:
        steps = self._steps
        return any(steps[state, choice] != steps[state, 0] for state in point.chances)

    def least(self, point: Point) -> float:
        """Return the least that the weeks from this point on can cost."""
        if point.week == len(self.needs):
            return 0.0
        return self.options(point)[0].least

    def points(self, choices: list[int]) -> list[Point]:
        """Return the point before each week, and the one after the last."""
        points = [self.start]
        for choice in choices:
            points.append(self.after(points[-1], choice))
        return points

    def chances_of_reaching(self, choices: list[int]) -> tuple[float, ...]:
        """Return the chance of having reached the goal as each week ends."""
        short = [sum(point.chances.values()) for point in self.points(choices)[1:]]
        return tuple(tidy(max(0.0, 1 - chance)) for chance in short)

    def cost(self, choices: list[int]) -> float:
        total = 0.0
        point = self.start
        for choice in choices:
            if not point.chances:
                break
            point = self.after(point, choice)
            total += point.cost + self.fuss[choice]
        self.work += len(choices)
        return total
