"""Adding and editing the campaign's study sources."""

from dataclasses import replace
from typing import Any

from rules.basics import limits
from rules.basics.refusals import Refusal
from rules.basics.wording import listing
from rules.downtime import running_plans
from rules.editing.characters import refuse_taken
from rules.engine.actions import AddSource, EditSource, SourceFields
from rules.engine.context import ActionContext
from rules.engine.describe_changes import tell_differences
from rules.engine.stale_edits import refuse_if_stale, source_values
from rules.state.game import Game
from rules.state.records import Source


def add_source(context: ActionContext, action: AddSource) -> None:
    savepoint = context.game.savepoint()
    source = create_source(context, action)
    context.refuse_if_retired(context.game.skills[source.skill], "skill")
    context.title = f"Added {source.name}"
    tell_differences(context, context.game.changes(savepoint), "source")


def create_source(context: ActionContext, action: AddSource) -> Source:
    game = context.game
    if not game.rules.has_sources:
        raise Refusal("This campaign’s rules have no study sources.")
    refuse_taken(game, Source, action.name)
    limits.keep_within(
        len(game.sources) + 1, limits.SOURCES, "sources in one campaign", "name"
    )
    levels = [
        level for level in (action.min_level, action.max_level) if level is not None
    ]
    if game.rules.graded_sources:
        if not levels:
            raise Refusal(
                "Give the level, or range of levels, that it covers.", "min_level"
            )
        if action.obscurity is None:
            raise Refusal("Give its obscurity: the target for reading it.", "obscurity")
    only = levels[0] if levels else 0
    skill = context.skill(action.skill, action.attribute)
    blank = Source(
        context.id_for(Source.record_type, action.name),
        action.name,
        skill.id,
        only,
        only,
    )
    return fill_in_source(context, blank, action)


def edit_source(context: ActionContext, action: EditSource) -> None:
    game = context.game
    before = context.source(action.source)
    refuse_if_stale(action, source_values(game, before))
    if action.name:
        refuse_taken(game, Source, action.name, but=before.id)
    savepoint = game.savepoint()
    skill = (
        context.skill(action.skill, action.attribute).id
        if action.skill
        else before.skill
    )
    if skill != before.skill:
        context.refuse_if_retired(game.skills[skill], "skill")
    after = fill_in_source(
        context, replace(before, name=action.name or before.name, skill=skill), action
    )
    context.title = f"Edited {after.name}"
    tell_differences(context, game.changes(savepoint), "edit")
    follow_through_source(context, before, after)


def follow_through_source(
    context: ActionContext, before: Source, after: Source
) -> None:
    if before.known and not after.known:
        _refuse_hiding_what_is_used(context.game, after)
    if after.retired and not before.retired:
        running_plans.withdraw(context, after.id, f"{after.name} is retired.")
    elif after.skill != before.skill:
        running_plans.withdraw(
            context, after.id, f"{after.name} is now about something else."
        )


def _refuse_hiding_what_is_used(game: Game, source: Source) -> None:
    students = [
        game.characters[plan.character]
        for plan in game.plans.values()
        if plan.uses(source.id)
    ]
    if names := sorted({student.name for student in students if not student.npc}):
        raise Refusal(
            f"{source.name} cannot be hidden while in a plan of {listing(names)}’s.",
            "known",
        )


def fill_in_source(
    context: ActionContext, source: Source, fields: SourceFields
) -> Source:
    values: dict[str, Any] = fields.model_dump(
        include=set(SourceFields.model_fields), exclude_none=True
    )
    if "readers" in fields.model_fields_set:
        values["readers"] = fields.readers
    source = replace(source, **values)
    if "max_level" in fields.model_fields_set and fields.max_level is None:
        # With no top level, it covers the one.
        source = replace(source, max_level=source.min_level)
    if source.min_level > source.max_level:
        raise Refusal(
            f"The highest level cannot be below the lowest, {source.min_level}.",
            "max_level",
        )
    context.game.put(source)
    return source
