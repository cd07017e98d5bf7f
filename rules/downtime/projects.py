"""A week's work on a project, and what a finished one brings."""

from dataclasses import replace
from typing import Any, NamedTuple

from rules.awards import award
from rules.basics import limits
from rules.basics.dice import Die, Label
from rules.basics.fields import read
from rules.basics.refusals import Refusal
from rules.basics.wording import key
from rules.checks.sides import own_side
from rules.downtime import bookings, fees
from rules.engine.actions import Check
from rules.engine.context import ActionContext
from rules.engine.counters import move_counter
from rules.engine.entries import Entry
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game
from rules.state.records import Character, Project, Skill, Source

PROJECT = "project"


class Work(NamedTuple):
    points: int
    dice: tuple[Die, ...] = ()
    working: str = ""
    outcome: str = ""


def project_called(game: Game, character: Character, name: str, field: str) -> Project:
    for project in game.projects_of(character.id):
        if key(project.name) == key(name):
            return project
    raise Refusal(f"{character.name} has no project called “{name}”.", field)


def check_of(game: Game, project: Project) -> Check:
    """Return the check that a project makes each week, under today's names."""
    named = {"character": game.characters[project.character].name}
    if project.skill:
        named["skill"] = game.skills[project.skill].name
    return read(ruleset_of(game).Check, project.weekly_check | named)


def weeks_work(context: ActionContext, project: Project) -> Work:
    """Return what a week adds. This changes nothing, so the odds can ask it too."""
    if not project.weekly_check:
        return Work(project.per_week)
    game = context.game
    rules = ruleset_of(game)
    check = check_of(game, project)
    # The GM set the check, whoever it is that passes the time.
    as_the_gm = ActionContext(game, context.dice)
    side = own_side(as_the_gm, check, "open", "")
    if side.unseen:
        raise Refusal("Its check rolls something that is hidden.", "skill")
    label = Label(game.week, side.label.character, key(project.name), PROJECT)
    result, *_ = rules.roll(as_the_gm, check, side._replace(label=label), None)
    assert side.skill
    working = f"{side.skill.name}: {result.working}"
    succeeded = result.outcome in rules.successes
    return Work(int(succeeded), result.dice, working, result.outcome)


def work_on(context: ActionContext, project: Project) -> bool:
    """Do and pay for one week's work. True if that finishes the project."""
    game = context.game
    try:
        work = weeks_work(context, project)
    except Refusal as refusal:
        if refusal.errors.keys() - {"skill", "target", "difficulty", "extra_dice"}:
            raise
        note(context, project, f"No progress. {refusal.message}", headline=False)
        return False
    before = project.progress
    project = replace(project, progress=min(project.needed, before + work.points))
    game.put(project)
    text = f"{project.progress:,} of {project.needed:,}."
    if project.done:
        text = f"Finished: {text}"
    elif not work.points:
        text = f"No progress: {text}"
    entry = note(context, project, text, headline=project.done)
    entry.dice = work.dice
    entry.working = work.working
    entry.outcome = work.outcome
    entry.facts |= {"points": project.progress - before, "needed": project.needed}
    if project.done:
        entry.facts["finished"] = True
    fees.pay(context, project.character, project)
    if project.done:
        finish(context, project)
    return project.done


def note(
    context: ActionContext, project: Project, text: str, *, headline: bool = True
) -> Entry:
    """Write an entry about a project. An NPC's is secret."""
    character = context.game.characters[project.character]
    subject = Skill("", project.name)
    entry = context.note(PROJECT, text, character, subject, headline=headline)
    entry.secret = entry.secret or character.npc
    entry.facts = {"project": project.id, "progress": project.progress}
    return entry


def finish(context: ActionContext, project: Project) -> None:
    """Give what the project ends in, once."""
    game = context.game
    game.put(replace(project, award={}, source={}))
    try:
        _give_the_award(context, project)
    except Refusal as refusal:
        note(context, project, f"Its award is not given. {refusal.message}")
    if project.source:
        _add_the_source(context, project)


def _give_the_award(context: ActionContext, project: Project) -> None:
    game = context.game
    character = game.characters[project.character]
    reward = project.reward
    reason = f"For finishing {project.name}"
    if reward.counter:
        counter = game.counters[reward.counter]
        entry = move_counter(context, character, counter, reward.amount, working=reason)
        entry.facts["finishing"] = True
    elif reward.what:
        skill = game.skills.get(reward.skill)
        tally = award.tally_called(game.rules, reward.what, in_a_skill=bool(skill))
        award.give(context, character, skill, tally, reward.amount, reason)


def _add_the_source(context: ActionContext, project: Project) -> None:
    game = context.game
    if len(game.sources) >= limits.SOURCES:
        note(context, project, "The campaign has no room for another source.")
        return
    name = project.source["name"]
    copy = 1
    while game.named(Source, name):
        copy += 1
        name = f"{project.source['name'][: limits.NAME_LENGTH - 7].strip()} ({copy})"
    known = not game.characters[project.character].npc
    fields: dict[str, Any] = project.source | {"name": name, "known": known}
    game.put(Source(context.id_for(Source.record_type, name), **fields))
    note(context, project, f"{name} can now be studied.")


def unschedule(game: Game, project: Project) -> None:
    """Take a project out of its character's weeks."""
    for booking in game.bookings_of(project.character):
        if booking.id in game.bookings:
            bookings.take_out(game, game.bookings[booking.id], project.id)
    for plan in game.plans_of(project.character):
        if plan.waiting.get("project") == project.id:
            game.put(replace(plan, waiting={}))
