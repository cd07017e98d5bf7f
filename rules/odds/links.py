"""What else must be played for a forecast to come out right.

Most of a campaign has no bearing on one student's skill. What does is found here: a
classmate, a plan whose turns it waits between, a purse that may run short, or a project
that ends in an award.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rules.downtime import fees, running_plans
from rules.engine.ruleset import ruleset_of
from rules.odds.states import Stage
from rules.state.game import Game
from rules.state.records import Counter, Plan, Project, Task


@dataclass(frozen=True)
class Thread:
    """One character's progress in one skill."""

    character: str
    skill: str


@dataclass(frozen=True)
class Purse:
    character: str
    counter: str


@dataclass(frozen=True)
class Undertaking:
    project: str


@dataclass(frozen=True)
class Lessons:
    """All the lessons that somebody gives or takes."""

    character: str


Link = Thread | Purse | Undertaking | Lessons


@dataclass
class Links:
    # What is played, beginning with the thread that was asked about.
    threads: list[Thread]
    # All that the threads may do, with each scheduled task as a plan.
    plans: list[Plan]
    # Standing plans that only keep their place in a class.
    bystanders: list[Plan] = field(default_factory=list)
    # The standing plans among both that take turns.
    sharing: list[Plan] = field(default_factory=list)
    projects: list[Project] = field(default_factory=list)
    # For each, an amount beyond which more makes no difference to a week, if any does.
    purses: dict[Purse, int | None] = field(default_factory=dict)

    def covers(self, character: str, task: Task) -> bool:
        """Whether this task is one of the things that are played."""
        if task.project:
            return any(project.id == task.project for project in self.projects)
        return Thread(character, task.skill) in self.threads


def in_a_usual_week(game: Game, own: Plan, *, follow_class: bool) -> Links:
    """The links of a plan that runs every week and is always paid for."""
    links = Links([Thread(own.character, own.skill)], [own])
    if not ruleset_of(game).classmates_matter:
        return links
    for plan in _class_of(game, own):
        if follow_class and not game.characters[plan.character].npc:
            links.threads.append(Thread(plan.character, plan.skill))
            links.plans.append(plan)
        else:
            links.bystanders.append(plan)
    return links


def _class_of(game: Game, own: Plan) -> list[Plan]:
    """The other plans that share a teacher with this one, or with one of those."""
    teachers = set(Stage.of(own).teachers)
    others = [plan for plan in game.plans.values() if plan.id != own.id]
    found: list[Plan] = []
    while joining := [plan for plan in others if teachers.intersection(plan.means)]:
        for plan in joining:
            others.remove(plan)
            teachers.update(Stage.of(plan).teachers)
        found += joining
    return running_plans.in_order(game, found)


def over(game: Game, weeks: int, first: Thread, *others: Link) -> Links:
    """These, and all that they depend on in so many weeks as they are scheduled."""
    search = _Search(game, weeks)
    found: list[Link] = [first, *others]
    seen = set(found)
    for link in found:
        for needed in search.add(link):
            if needed not in seen:
                seen.add(needed)
                found.append(needed)
    return search.links


class _Search:
    def __init__(self, game: Game, weeks: int) -> None:
        self.game = game
        self.weeks = weeks
        self.links = Links([], [])
        # Every plan, under its student and under each of its teachers.
        self._lessons: dict[str, list[Plan]] = {}
        self._classmates_matter = ruleset_of(game).classmates_matter
        if self._classmates_matter:
            for plan in game.every_plan():
                for id in (plan.character, *Stage.of(plan).teachers):
                    self._lessons.setdefault(id, []).append(plan)

    def add(self, link: Link) -> Iterator[Link]:
        """Take it in, and yield what it depends on."""
        if isinstance(link, Thread):
            return self._thread(link)
        if isinstance(link, Purse):
            return self._purse(link)
        if isinstance(link, Undertaking):
            return self._project(self.game.projects[link.project])
        return self._class(link.character)

    def _thread(self, thread: Thread) -> Iterator[Link]:
        game = self.game
        character = thread.character
        self.links.threads.append(thread)
        self._note_turns(game.plan(character, thread.skill))
        for plan in game.every_plan_of(character):
            if plan.skill != thread.skill or plan in self.links.plans:
                continue
            self.links.plans.append(plan)
            for means in _means_of(game, plan):
                yield from self._if_it_may_run_short(character, means)
            if self._classmates_matter:
                yield from map(Lessons, (character, *Stage.of(plan).teachers))
        for plan in game.plans_of(character):
            if plan.waiting.get("skill") == thread.skill:
                yield Thread(character, plan.skill)
        for project in _unfinished(game, character):
            if project.reward.skill == thread.skill:
                yield Undertaking(project.id)

    def _note_turns(self, plan: Plan | None) -> None:
        if plan and plan.turns > 1:
            self.links.sharing.append(plan)

    def _class(self, character: str) -> Iterator[Link]:
        game = self.game
        for plan in self._lessons.get(character, ()):
            if not game.characters[plan.character].npc:
                yield Thread(plan.character, plan.skill)
            elif game.plans.get(plan.id) is plan and plan not in self.links.bystanders:
                self.links.bystanders.append(plan)
                self._note_turns(plan)

    def _project(self, project: Project) -> Iterator[Link]:
        game = self.game
        character = project.character
        self.links.projects.append(project)
        yield from self._if_it_may_run_short(character, project)
        for plan in game.plans_of(character):
            if plan.waiting.get("project") == project.id:
                yield Thread(character, plan.skill)
        if not project.weekly_check:
            return
        yield Lessons(character)
        if project.skill:
            yield Thread(character, project.skill)
        if counter := _counter_rolled(game, project):
            yield Purse(character, counter)
        for other in _unfinished(game, character):
            if other.reward.what and not other.reward.skill:
                yield Undertaking(other.id)

    def _purse(self, purse: Purse) -> Iterator[Link]:
        game = self.game
        floor = fees.floor_of(game.counters[purse.counter])
        self.links.purses[purse] = floor + _most_in_a_week(game, purse)
        for plan in game.every_plan_of(purse.character):
            if _cost_of(game, plan, purse):
                yield Thread(purse.character, plan.skill)
        for project in _unfinished(game, purse.character):
            uses = (project.reward.counter, _counter_rolled(game, project))
            if purse.counter in uses:
                self.links.purses[purse] = None
            if purse.counter in (project.fee_counter, *uses):
                yield Undertaking(project.id)

    def _if_it_may_run_short(
        self, character: str, charging: fees.Charging
    ) -> Iterator[Link]:
        game = self.game
        if not charging.fee:
            return
        purse = Purse(character, charging.fee_counter)
        most = self.weeks * _most_in_a_week(game, purse)
        for project in _unfinished(game, character):
            if project.reward.counter == purse.counter:
                most += max(0, -project.reward.amount)
        if most > fees.can_spend(game, character, purse.counter):
            yield purse


def purses_paid_from(game: Game, character: str) -> list[Purse]:
    charging: list[fees.Charging] = [*_unfinished(game, character)]
    for plan in game.every_plan_of(character):
        charging += _means_of(game, plan)
    counters = {each.fee_counter for each in charging if each.fee}
    return [Purse(character, counter) for counter in sorted(counters)]


def _most_in_a_week(game: Game, purse: Purse) -> int:
    dearest: dict[str, int] = {}
    for plan in game.every_plan_of(purse.character):
        cost = _cost_of(game, plan, purse)
        dearest[plan.skill] = max(cost, dearest.get(plan.skill, 0))
    for project in _unfinished(game, purse.character):
        if project.fee_counter == purse.counter:
            dearest[project.id] = project.fee
    return sum(dearest.values())


def _cost_of(game: Game, plan: Plan, purse: Purse) -> int:
    every = _means_of(game, plan)
    return sum(means.fee for means in every if means.fee_counter == purse.counter)


def _means_of(game: Game, plan: Plan) -> list[fees.Charging]:
    return [game.means(id) for id in plan.means if id]


def _unfinished(game: Game, character: str) -> list[Project]:
    return [project for project in game.projects_of(character) if not project.done]


def _counter_rolled(game: Game, project: Project) -> str:
    if project.skill or not project.weekly_check:
        return ""
    counter = game.named(Counter, project.weekly_check["skill"])
    return counter.id if counter else ""
