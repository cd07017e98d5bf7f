"""Adding and editing the campaign's study sources."""

from dataclasses import replace

from rules.basics import limits
from rules.basics.refusals import Refusal
from rules.basics.wording import listing
from rules.downtime import fees, leaving
from rules.editing.names import refuse_taken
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
    total = len(game.sources) + 1
    limits.keep_within(total, limits.SOURCES, "sources in one campaign", "name")
    # A source that is given only one end of its range covers that one level.
    level = action.min_level
    if level is None:
        level = action.max_level
    if game.rules.graded_sources:
        if level is None:
            message = "Give the level, or range of levels, that it covers."
            raise Refusal(message, "min_level")
        if action.obscurity is None:
            raise Refusal("Give its obscurity: the target for reading it.", "obscurity")
    skill = context.skill(action.skill, action.attribute)
    id = context.id_for(Source.record_type, action.name)
    level = level or 0
    blank = Source(id, action.name, skill.id, min_level=level, max_level=level)
    return fill_in_source(context, blank, action)


def edit_source(context: ActionContext, action: EditSource) -> None:
    game = context.game
    before = context.source(action.source)
    refuse_if_stale(action, source_values(game, before))
    if action.name:
        refuse_taken(game, Source, action.name, but=before.id)
    savepoint = game.savepoint()
    source = replace(before, name=action.name or before.name)
    if action.skill:
        skill = context.skill(action.skill, action.attribute)
        if skill.id != before.skill:
            context.refuse_if_retired(skill, "skill")
        source = replace(source, skill=skill.id)
    after = fill_in_source(context, source, action)
    context.title = f"Edited {after.name}"
    if not before.known and after == replace(before, known=True):
        context.title = f"{after.name} is made known"
    tell_differences(context, game.changes(savepoint), "edit")
    follow_through_source(context, before, after)


def follow_through_source(
    context: ActionContext, before: Source, after: Source
) -> None:
    """Bring plans into line with an edited source."""
    if before.known and not after.known:
        _refuse_hiding_what_is_used(context.game, after)
    if after.retired and not before.retired:
        leaving.withdraw(context, after.id, f"{after.name} is retired.")
    elif after.skill != before.skill:
        why = f"{after.name} is now about something else."
        leaving.withdraw(context, after.id, why)


def _refuse_hiding_what_is_used(game: Game, source: Source) -> None:
    readers = set()
    for plan in game.every_plan():
        student = game.characters[plan.character]
        if plan.uses(source.id) and not student.npc:
            readers.add(student.name)
    if readers:
        names = listing(sorted(readers))
        message = f"{source.name} cannot be hidden while in a plan of {names}’s."
        raise Refusal(message, "known")


def fill_in_source(
    context: ActionContext, source: Source, fields: SourceFields
) -> Source:
    """Write the fields that were given onto a source, and into the game."""
    plain_fields = SourceFields.model_fields.keys() - {"fee"}
    values = fields.model_dump(include=plain_fields, exclude_none=True)
    if "fee" in fields.model_fields_set:
        source = fees.with_fee(context, source, fields.fee)
    if "readers" in fields.model_fields_set:
        values["readers"] = fields.readers
    source = replace(source, **values)
    if "max_level" in fields.model_fields_set and fields.max_level is None:
        # With no highest level, it covers only its lowest.
        source = replace(source, max_level=source.min_level)
    if source.min_level > source.max_level:
        message = f"The highest level cannot be below the lowest, {source.min_level}."
        raise Refusal(message, "max_level")
    context.game.put(source)
    return source
