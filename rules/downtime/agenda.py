"""What somebody does in one week: what is scheduled, or else their standing work."""

from math import lcm
from typing import NamedTuple

from rules.basics.wording import key
from rules.state.game import Game
from rules.state.records import Plan, Project, Task


class Agenda(NamedTuple):
    # In the order of their names. A task for a skill is given as a plan.
    plans: list[Plan]
    projects: list[Project]
    # Whether this week has a booking, and whether that says that they are away.
    scheduled: bool = False
    away: bool = False

    @property
    def tasks(self) -> list[Task]:
        tasks = [plan.task for plan in self.plans]
        return tasks + [Task(project=project.id) for project in self.projects]


def agenda_of(game: Game, character: str, week: int) -> Agenda:
    """Return the week's agenda, as things stand now."""
    booking = game.booking(character, week)
    if booking:
        agenda = Agenda([], [], scheduled=True, away=booking.away)
        tasks = booking.tasks
    else:
        agenda = Agenda([], standing_projects(game, character))
        tasks = []
        for plan in sorted(game.plans_of(character), key=lambda plan: plan.skill):
            if plan.runs_in(week):
                agenda.plans.append(plan)
            else:
                tasks += plan.tasks
    for task in tasks:
        _add_once(game, agenda, character, task)
    if len(agenda.plans) > 1:
        agenda.plans.sort(key=lambda plan: key(game.skills[plan.skill].name))
    if len(agenda.projects) > 1:
        agenda.projects.sort(key=lambda project: key(project.name))
    return agenda


def _add_once(game: Game, agenda: Agenda, character: str, task: Task) -> None:
    """Nobody works twice at one thing in a week."""
    if task.project:
        project = game.projects[task.project]
        if not project.done and project not in agenda.projects:
            agenda.projects.append(project)
    elif all(plan.skill != task.skill for plan in agenda.plans):
        agenda.plans.append(task.as_plan_of(character))


def standing_projects(game: Game, character: str) -> list[Project]:
    projects = game.projects_of(character)
    return [project for project in projects if project.standing and not project.done]


def is_away(game: Game, character: str, week: int) -> bool:
    booking = game.booking(character, week)
    return booking is not None and booking.away


def every_week_is_alike(game: Game) -> bool:
    """Whether the standing plans are all that there is."""
    if game.bookings:
        return False
    return all(plan.turns == 1 for plan in game.plans.values())


def weeks_that_differ(game: Game) -> list[int]:
    """Return enough of the coming weeks to meet every agenda that they can have."""
    booked: set[int] = set()
    for booking in game.bookings.values():
        booked.update(booking.weeks)
    round_of_turns = lcm(*{plan.turns for plan in game.plans.values()})
    # One unscheduled week for each point in the round of turns.
    usual: dict[int, int] = {}
    week = game.week
    while len(usual) < round_of_turns:
        if week not in booked:
            usual.setdefault(week % round_of_turns, week)
        week += 1
    return sorted(booked.union(usual.values()))
