"""Somebody's coming weeks in words, for a sheet or a card."""

from rules.basics.wording import alphabetical, capital, runs_of
from rules.downtime.agenda import agenda_of, standing_projects
from rules.engine.describe_downtime import week_in_words
from rules.state.game import Game
from rules.state.records import Character, Project


def unusual_week(game: Game, character: Character) -> str:
    """Return what they do this week, unless that is just their standing work."""
    if not game.booking(character.id, game.week):
        plans = game.plans_of(character.id)
        if all(plan.runs_in(game.week) for plan in plans):
            return ""
    agenda = agenda_of(game, character.id, game.week)
    if not (agenda.tasks or agenda.scheduled):
        return "waiting for their turn"
    return week_in_words(game, agenda.tasks, away=agenda.away)


def scheduled_weeks(game: Game, character: Character) -> list[tuple[str, str]]:
    """Return when and what for each thing that is scheduled, the soonest first."""
    lines = []
    for booking in sorted(game.bookings_of(character.id), key=lambda each: each.weeks):
        when = capital(runs_of(game.words.week, booking.weeks))
        lines.append((when, week_in_words(game, booking.tasks, away=booking.away)))
    return lines


def has_other_work(game: Game, character: Character) -> bool:
    """Whether this week is accounted for, though they may have no standing plan."""
    booking = game.booking(character.id, game.week)
    return bool(booking or standing_projects(game, character.id))


def projects_in_order(game: Game, character: Character) -> list[Project]:
    """Return their projects: those under way, those that wait, then those done."""

    def order(project: Project) -> tuple[bool, bool, str]:
        return project.done, not project.standing, alphabetical(project.name)

    return sorted(game.projects_of(character.id), key=order)


def project_status(game: Game, project: Project) -> str:
    """Return a word or two, or nothing for a project that is simply under way."""
    if project.done:
        return "Finished"
    if project.standing:
        return ""
    for booking in game.bookings_of(project.character):
        if any(task.project == project.id for task in booking.tasks):
            return "Scheduled"
    for plan in game.plans_of(project.character):
        if any(task.project == project.id for task in plan.tasks):
            return "Between turns"
    return "Paused"
