"""What there is to share out: time, places and money."""

from collections import Counter
from collections.abc import Collection
from math import inf
from typing import NamedTuple

from rules.downtime import fees
from rules.downtime.agenda import agenda_of, is_away
from rules.downtime.capacity import Holders, places
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game
from rules.state.records import Task

# A character's time and a teacher's or a source's places are counted for each week.
TIME, PLACES = "time", "places"
# These last longer: a purse for all the weeks, and a role for one cycle of the rules.
PURSE, TEACHES, LEARNS = "purse", "teaches", "learns"


class Resource(NamedTuple):
    kind: str
    owner: str
    # A week, a cycle, or for a purse the id of its counter.
    part: int | str


class Need(NamedTuple):
    """What one task takes in one week, and what nobody else may then have taken."""

    takes: tuple[tuple[int, int], ...] = ()
    excludes: tuple[int, ...] = ()


NO_NEED = Need()


class Room:
    """What is left for the characters who are planned for, once the rest have theirs.

    A resource goes by its number, which is far quicker to look up.
    """

    def __init__(self, game: Game, planned: Collection[str], weeks: range) -> None:
        self.game = game
        self.supply: list[float] = []
        self.used: list[int] = []
        # The resources that one week hands on to the next.
        self.lasting: set[int] = set()
        self._numbers: dict[Resource, int] = {}
        self._planned = planned
        self._holders = Holders(game)
        self._has_roles = ruleset_of(game).classmates_matter
        self._others_roles: set[Resource] = set()
        if self._has_roles:
            self._note_the_others_roles(weeks)

    def need(self, character: str, task: Task, week: int) -> Need | None:
        """Return what the task takes, or None if it can never be done in that week."""
        game = self.game
        if is_away(game, character, week) or is_away(game, task.teacher, week):
            return None
        takes = Counter({Resource(TIME, character, week): 1})
        charging: list[fees.Charging] = []
        if task.project:
            charging.append(game.projects[task.project])
        for id in (task.teacher, task.source):
            if id:
                takes[Resource(PLACES, id, week)] = 1
                charging.append(game.means(id))
        for record in charging:
            if record.fee:
                takes[Resource(PURSE, character, record.fee_counter)] += record.fee

        excluded: list[Resource] = []
        if task.teacher and self._has_roles:
            takes.update(self._roles(task.teacher, character, week))
            excluded = self._roles(character, task.teacher, week)
            if not self._others_roles.isdisjoint(excluded):
                return None
        amounts = [(self._number(each), amount) for each, amount in takes.items()]
        if any(amount > self.supply[number] for number, amount in amounts):
            return None
        return Need(tuple(amounts), tuple(map(self._number, excluded)))

    def fits(self, need: Need) -> bool:
        used = self.used
        for number, amount in need.takes:
            if used[number] + amount > self.supply[number]:
                return False
        return not (need.excludes and any(used[each] for each in need.excludes))

    def take(self, need: Need) -> None:
        for number, amount in need.takes:
            self.used[number] += amount

    def give_back(self, need: Need) -> None:
        for number, amount in need.takes:
            self.used[number] -= amount

    def _roles(self, teacher: str, student: str, week: int) -> list[Resource]:
        """Where one lesson can prevent another, everybody keeps one role in a cycle."""
        cycle = (week - 1) // self.game.rules.cycle
        return [Resource(TEACHES, teacher, cycle), Resource(LEARNS, student, cycle)]

    def _note_the_others_roles(self, weeks: range) -> None:
        game = self.game
        for id in {plan.character for plan in game.every_plan()}:
            if id in self._planned or game.characters[id].npc:
                continue
            for week in weeks:
                for plan in agenda_of(game, id, week).plans:
                    if plan.teacher and not is_away(game, plan.teacher, week):
                        self._others_roles.update(self._roles(plan.teacher, id, week))

    def _number(self, resource: Resource) -> int:
        if resource not in self._numbers:
            number = len(self.supply)
            self._numbers[resource] = number
            self.supply.append(self._supply_of(resource))
            self.used.append(0)
            if resource.kind not in (TIME, PLACES):
                self.lasting.add(number)
        return self._numbers[resource]

    def _supply_of(self, resource: Resource) -> float:
        game = self.game
        kind, owner, part = resource
        if kind == TIME:
            return game.rules.capacity.plans_per_character
        if kind == PURSE:
            return fees.can_spend(game, owner, str(part))
        if kind == PLACES:
            holders = self._holders.of(owner, int(part))
            held = sum(plan.character not in self._planned for plan in holders)
            return places(game, game.means(owner)) - held
        return inf
