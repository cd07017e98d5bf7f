"""The actions that the chooser's buttons send, each written out whole."""

from collections import Counter
from typing import Any

from rules.downtime import bookings, running_plans
from rules.downtime.agenda import agenda_of, is_away, standing_projects
from rules.downtime.capacity import Holders, places
from rules.engine.names import Pinnable
from rules.engine.ruleset import ruleset_of
from rules.odds.offers import plan_fields
from rules.odds.states import Stage
from rules.state.game import Game
from rules.state.records import Plan, Task

Values = dict[str, Any]
# By character and week, what they are to do.
Schedule = dict[tuple[str, int], list[Task]]


class Edits:
    """Changes to these people's weeks. `named` gathers the records to be pinned."""

    def __init__(self, game: Game, people: list[str], weeks: list[int]) -> None:
        self.game = game
        self.people = people
        self.weeks = weeks
        self.named: dict[str, Pinnable] = {}
        self.holders = Holders(game)
        self.current: Schedule = {}
        for person in people:
            for week in weeks:
                self.current[person, week] = agenda_of(game, person, week).tasks

    def only(self, task: Task) -> Values:
        return self._for_everyone([self._asked(task)])

    def away(self) -> Values:
        return self._for_everyone([])

    def back_to_standing(self) -> Values:
        return self._for_everyone(None)

    def as_well(self, task: Task) -> Values | None:
        """Add the task to each week. None if there is no time, or nothing to add to."""
        most = self.game.rules.capacity.plans_per_character
        schedule = {}
        for cell, tasks in self.current.items():
            together = self._together(tasks, task)
            if len(together) > most:
                return None
            if set(together) != set(tasks):
                schedule[cell] = together
        if all(tasks == [task] for tasks in schedule.values()):
            return None
        return self._scheduling(schedule)

    def in_free_weeks(self, task: Task) -> Values | None:
        """Give the task to the free cells, as far as its places go and evenly.

        None if no cell can have it, or if all are free and `only` would do.
        """
        free = [cell for cell in self.current if self._is_free(*cell)]
        if len(free) in (0, len(self.current)):
            return None
        had: Counter[str] = Counter()
        schedule: Schedule = {}
        for week in self.weeks:
            queue = [person for person in self.people if self._is_free(person, week)]
            queue.sort(key=had.__getitem__)
            for person in queue[: self._places_left(task, week)]:
                had[person] += 1
                schedule[person, week] = [task]
        if not schedule:
            return None
        return self._scheduling(schedule)

    def _is_free(self, person: str, week: int) -> bool:
        return not (self.current[person, week] or is_away(self.game, person, week))

    def _places_left(self, task: Task, week: int) -> int:
        if task.project:
            return 1
        means = task.teacher or task.source
        if is_away(self.game, means, week):
            return 0
        room = places(self.game, self.game.means(means))
        return max(0, room - len(self.holders.of(means, week)))

    def _together(self, tasks: list[Task], added: Task) -> list[Task]:
        """A teacher and a source for one skill make one task, if the rules use both."""
        both_count = ruleset_of(self.game).studies_beside_lessons
        others = []
        for task in tasks:
            if (task.skill, task.project) != (added.skill, added.project):
                others.append(task)
            elif both_count:
                teacher = added.teacher or task.teacher
                source = added.source or task.source
                added = task._replace(teacher=teacher, source=source)
        return [*others, added]

    def taking_turns(self, task: Task) -> Values | None:
        """Share the task's teacher or source through these weeks, with its holders.

        Each week's places go to those who have had the fewest so far.
        """
        means = task.teacher or task.source
        room = places(self.game, self.game.means(means))
        had: Counter[str] = Counter()
        schedule: Schedule = {}
        for week in self.weeks:
            holding = [plan.character for plan in self.holders.of(means, week)]
            queue = sorted(dict.fromkeys(holding + self.people), key=had.__getitem__)
            had.update(queue[:room])
            given_up = []
            for person in queue[:room]:
                if person not in holding:
                    schedule[person, week] = [task]
                    given_up += self.current[person, week]
            for person in queue[room:]:
                if person in holding:
                    tasks = self._while_waiting(person, week, means, given_up)
                    schedule[person, week] = tasks
        if not schedule:
            return None
        return self._scheduling(schedule)

    def _while_waiting(
        self, person: str, week: int, lost: str, given_up: list[Task]
    ) -> list[Task]:
        """Return the rest of their week, or else take one of the tasks `given_up`."""
        left = bookings.without(agenda_of(self.game, person, week).tasks, lost)
        if left:
            return left
        for task in given_up:
            if task.project or task.teacher == person:
                continue
            if not running_plans.spent(self.game, task.as_plan_of(person)):
                given_up.remove(task)
                return [task]
        return []

    def freeing(self) -> Values:
        """Take whatever is spent out of these weeks, and keep the rest."""
        schedule: Schedule = {}
        for (person, week), tasks in self.current.items():
            schedule[person, week] = []
            for task in tasks:
                if task.project:
                    schedule[person, week].append(task)
                    continue
                left = running_plans.of_use(self.game, task.as_plan_of(person))
                if left.teacher or left.source:
                    schedule[person, week].append(left.task)
        return self._scheduling(schedule)

    def taking_turns_for_good(self, task: Task, partner: str) -> Values:
        values = {"kind": "plan", "character": self._name(self.people[0])}
        return values | self._asked(task) | {"take_turns": self._name(partner)}

    def between_turns(self, plan: Plan, task: Task | None) -> Values:
        values = self._about(plan, "while_waiting")
        return values | {"plan": task and self._asked(task)}

    def every_week(self, plan: Plan) -> Values:
        game = self.game
        for id in filter(None, plan.means):
            self._name(id)
        student = game.characters[plan.character]
        fields = plan_fields(game, student, game.skills[plan.skill], Stage.of(plan))
        return fields | self._about(plan, "plan") | {"every_week": True}

    def ending(self, plan: Plan) -> Values:
        return self._about(plan, "end_plan")

    def _about(self, plan: Plan, kind: str) -> Values:
        character = self._name(plan.character)
        return {"kind": kind, "character": character, "skill": self._name(plan.skill)}

    def _for_everyone(self, plans: list[Values] | None) -> Values:
        lines = []
        for person in self.people:
            name = self._name(person)
            lines.append({"character": name, "weeks": self.weeks, "plans": plans})
        return _as_one_action(lines)

    def _scheduling(self, schedule: Schedule) -> Values:
        """Somebody who is left with no task stays at home: they are not away."""
        weeks_of: dict[tuple[str, tuple[Task, ...]], list[int]] = {}
        for (person, week), planned in schedule.items():
            weeks_of.setdefault((person, tuple(planned)), []).append(week)
        lines = []
        for (person, tasks), weeks in weeks_of.items():
            line: Values = {"character": self._name(person), "weeks": weeks}
            line["plans"] = [self._asked(task) for task in tasks]
            if not tasks and has_standing_work(self.game, person):
                line["idle"] = True
            elif not tasks:
                line["plans"] = None
            lines.append(line)
        return _as_one_action(lines)

    def _asked(self, task: Task) -> Values:
        asked = task.stored()
        for field in ("skill", "teacher", "source", "project"):
            if field in asked:
                asked[field] = self._name(asked[field])
        return asked

    def _name(self, id: str) -> str:
        game = self.game
        record = game.skills.get(id) or game.projects.get(id) or game.means(id)
        self.named[id] = record
        return record.name


def has_standing_work(game: Game, person: str) -> bool:
    return bool(game.plans_of(person) or standing_projects(game, person))


def _as_one_action(lines: list[Values]) -> Values:
    if len(lines) == 1:
        return {"kind": "schedule"} | lines[0]
    return {"kind": "schedule_many", "schedules": lines}
