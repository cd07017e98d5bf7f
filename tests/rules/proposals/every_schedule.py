"""The judge of proposals: every schedule that the real action allows, played by the real week on the whole game."""

from collections import Counter
from itertools import product

from rules.basics.fields import read
from rules.basics.refusals import Refusal
from rules.downtime import bookings, week
from rules.downtime.schedule import schedule_many
from rules.engine.actions import ScheduleMany
from rules.engine.context import ActionContext
from rules.odds.branching import BranchingDice, every_way
from rules.state.game import Game
from rules.state.records import Character, Skill, Source


class Judge:
    def __init__(self, game, goals):
        self.game, self.goals = game, goals
        self.people = sorted({goal["character"] for goal in goals})
        self.worlds, self.numbers, self.outcomes = [], {}, {}

    def number(self, game):
        records = sorted(game.records(), key=lambda record: (record.record_type, record.id))
        name = repr(records)
        if name not in self.numbers:
            self.numbers[name] = len(self.worlds)
            self.worlds.append((records, sum(not self.is_reached(game, goal) for goal in self.goals)))
        return self.numbers[name]

    def is_reached(self, game, goal):
        character = game.named(Character, goal["character"]).id
        if "project" in goal:
            return all(project.done for project in game.projects_of(character) if project.name == goal["project"])
        return game.pool(character, game.named(Skill, goal["skill"]).id).level >= goal["level"]

    def tasks(self, goal):
        if "project" in goal:
            return [None, {"project": goal["project"]}]
        teachers = [None, *(each.name for each in self.game.characters.values())]
        sources = [None, *(each.name for each in self.game.sources.values())]
        found = [None]
        for teacher, source in product(teachers, sources):
            task = {"skill": goal["skill"], "teacher": teacher, "source": source, "until": goal["level"]}
            line = {"character": goal["character"], "weeks": [self.game.week], "plans": [task]}
            if self.booked([line], add_place=True) is not None:
                found.append(task)
        return found

    def booked(self, lines, **room):
        """The game after the action, or None if it is refused."""
        game = Game(self.game.rules, self.game.records())
        try:
            schedule_many(ActionContext(game, BranchingDice()), read(ScheduleMany, {"schedules": lines, **room}))
        except Refusal:
            return None
        return game

    def ways_to_spend(self, number):
        """Each allowed way to spend this week: everybody's booking, and what it might cost them."""
        ways = {}
        for tasks in product(*map(self.tasks, self.goals)):
            lines, fees = [], Counter()
            for name in self.people:
                booking = self.game.booking(self.game.named(Character, name).id, number)
                if booking and booking.away:
                    continue
                own = [task for goal, task in zip(self.goals, tasks, strict=True) if task and goal["character"] == name]
                lines.append({"character": name, "weeks": [number], "plans": own, "idle": not own})
                fees[name] = sum(map(self.fee, own))
            if game := self.booked(lines):
                made = [game.booking(game.named(Character, name).id, number) for name in self.people]
                ways[repr(made)] = made, fees
        return list(ways.values())

    def fee(self, task):
        means = self.game.named(Character, task.get("teacher") or ""), self.game.named(Source, task.get("source") or "")
        return sum(each.fee for each in means if each)

    def after(self, chances, made):
        then = Counter()
        name = repr(made)
        for world, chance in chances.items():
            if (world, name) not in self.outcomes:
                game = Game(self.game.rules, self.worlds[world][0])
                for booking in made:
                    bookings.book(game, booking.character, [game.week], booking.tasks, away=booking.away)
                self.outcomes[world, name] = every_way(game, self.pass_week).chances
            for later, share in self.outcomes[world, name].items():
                then[later] += chance * share
        return then

    def pass_week(self, context):
        week.pass_week(context)
        bookings.forget_the_past(context.game)
        return self.number(context.game)

    def short(self, chances):
        return sum(chance * self.worlds[world][1] for world, chance in chances.items())

    def as_it_stands(self, weeks):
        """The expected weeks short of the goals, with nothing changed."""
        chances, total = {self.number(self.game): 1.0}, 0
        for _ in range(weeks):
            chances = self.after(chances, [])
            total += self.short(chances)
        return total

    def best(self, weeks):
        """The least of that over every schedule that can surely be paid for."""
        ways = [self.ways_to_spend(self.game.week + ahead) for ahead in range(weeks)]
        purses = Counter({name: sum(self.game.named(Character, name).counters.values()) for name in self.people})

        def least(chances, ahead, spent):
            if ahead == weeks:
                return 0
            totals = []
            for made, fees in ways[ahead]:
                if spent + fees <= purses:
                    then = self.after(chances, made)
                    totals.append(self.short(then) + least(then, ahead + 1, spent + fees))
            return min(totals)

        return least({self.number(self.game): 1.0}, 0, Counter())
