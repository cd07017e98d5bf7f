"""Starting, changing and ending projects."""

from dataclasses import asdict, replace
from random import Random
from typing import Any

from rules.awards import award
from rules.basics import limits
from rules.basics.fields import read
from rules.basics.recording_dice import RecordingDice
from rules.basics.refusals import Forbidden, Refusal, Remedy, blaming
from rules.basics.wording import key
from rules.checks.sides import subject_of
from rules.downtime import fees, projects
from rules.downtime.capacity import refuse_if_no_time
from rules.editing.sources import create_source
from rules.engine.actions import (
    AddSource,
    EditProject,
    EndProject,
    ProjectAward,
    ProjectCheck,
    ProjectSource,
    StartProject,
)
from rules.engine.context import ActionContext
from rules.engine.describe_changes import tell_differences
from rules.engine.describe_downtime import project_in_words
from rules.engine.ruleset import ruleset_of
from rules.engine.stale_edits import project_values, refuse_if_stale
from rules.state.downtime_invariants import StoredSource, unfit_for_a_project
from rules.state.game import Game
from rules.state.records import Character, Project, Reward


def start_project(context: ActionContext, action: StartProject) -> None:
    game = context.game
    character = context.in_play(action.character)
    _refuse_taken(game, character, action.name)
    total = len(game.projects) + 1
    limits.keep_within(total, limits.PROJECTS, "projects in one campaign", "name")
    if action.standing:
        label = f"Start it, for scheduled {game.words.weeks} only"
        remedy = Remedy(label, {"standing": "false"})
        refuse_if_no_time(game, character, "name", [remedy])
    id = context.new_id(Project.record_type)
    project = Project(id, character.id, action.name, action.needed)
    project = replace(project, per_week=action.per_week, standing=action.standing)
    project = fees.with_fee(context, project, action.fee)
    if action.check:
        if action.per_week != 1:
            raise Refusal("With a check, each success adds 1.", "per_week")
        with blaming("check", "skill"):
            project = _with_check(context, project, action.check)
    if action.award:
        with blaming("award", "what"):
            project = replace(project, award=_award(context, action.award))
    if action.source:
        with blaming("source", "skill"):
            source = _source(context, action.source, action.name)
        project = replace(project, source=source)
    game.put(project)
    text = f"Begins. {project_in_words(game, project)}"
    projects.note(context, project, text).facts["begun"] = True
    context.title = f"{character.name} begins {project.name}"


def _refuse_taken(game: Game, character: Character, name: str, but: str = "") -> None:
    for project in game.projects_of(character.id):
        if key(project.name) == key(name) and project.id != but:
            message = f"{character.name} has a project called “{project.name}” already."
            raise Refusal(message, "name")


def _with_check(
    context: ActionContext, project: Project, asked: ProjectCheck
) -> Project:
    game = context.game
    rules = ruleset_of(game)
    character = game.characters[project.character]
    given = asked.model_dump(exclude_none=True)
    check = read(rules.Check, given | {"character": character.name})
    if field := unfit_for_a_project(rules, check):
        raise Refusal("A project’s check cannot have that.", field)
    subject = subject_of(context, character, check)
    stored = check.model_dump(mode="json", exclude_unset=True, exclude={"character"})
    project = replace(project, weekly_check=stored, skill=subject.skill.id)
    # Tried now, so that any refusal is met here and not in the middle of a run.
    projects.weeks_work(ActionContext(game, RecordingDice(Random(0))), project)
    return project


def _award(context: ActionContext, asked: ProjectAward) -> dict[str, Any]:
    if not asked.amount:
        raise Refusal("Give an amount other than 0.", "amount")
    if asked.counter:
        if asked.what or asked.skill:
            raise Refusal("Award a counter or something else, not both.", "counter")
        return Reward(asked.amount, counter=context.counter(asked.counter).id).stored()
    if not asked.what:
        raise Refusal("Say what the award is of.", "what")
    if abs(asked.amount) > limits.NUMBER:
        raise Refusal(f"Give at most {limits.NUMBER:,}.", "amount")
    tally = award.tally_called(
        context.game.rules, asked.what, in_a_skill=bool(asked.skill)
    )
    skill = ""
    if asked.skill:
        skill = context.usable_skill(asked.skill, asked.attribute).id
    return Reward(asked.amount, tally.name, skill).stored()


def _source(context: ActionContext, asked: ProjectSource, name: str) -> dict[str, Any]:
    """Make the source as `add_source` would, and keep its fields for later."""
    fields = {"name": name} | asked.model_dump(exclude_none=True)
    source = create_source(context, read(AddSource, fields))
    context.game.drop(source)
    values = asdict(source)
    return {field: values[field] for field in StoredSource.model_fields}


def edit_project(context: ActionContext, action: EditProject) -> None:
    game = context.game
    character = context.own(action.character)
    before = projects.project_called(game, character, action.project, "project")
    numbers = {"name", "needed", "progress", "per_week"}
    if not context.viewer.gm and action.model_fields_set & {"fee", *numbers}:
        raise Forbidden("Only the GM can change that.")
    refuse_if_stale(action, project_values(game, before))
    if action.name:
        _refuse_taken(game, character, action.name, but=before.id)
    if before.weekly_check and action.per_week not in (None, 1):
        raise Refusal("With a check, each success adds 1.", "per_week")
    given = action.model_dump(include={"standing", *numbers}, exclude_none=True)
    after = replace(before, **given)
    if "fee" in action.model_fields_set:
        after = fees.with_fee(context, after, action.fee)
    took_time = before.standing and not before.done
    if after.standing and not after.done and not took_time:
        refuse_if_no_time(game, character, "standing")

    savepoint = game.savepoint()
    game.put(after)
    tell_differences(context, game.changes(savepoint), "edit")
    if after.done and not before.done:
        projects.note(context, after, "Finished.").facts["finished"] = True
        projects.finish(context, after)
    context.title = f"{character.name}: {after.name}"


def end_project(context: ActionContext, action: EndProject) -> None:
    game = context.game
    character = context.character(action.character)
    project = projects.project_called(game, character, action.project, "project")
    projects.unschedule(game, project)
    game.drop(project)
    text = "Is put away." if project.done else "Is given up."
    projects.note(context, project, text).facts["given_up"] = not project.done
    context.title = f"{character.name} ends {project.name}"
