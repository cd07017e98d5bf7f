"""Adding and editing the campaign's skills."""

from dataclasses import replace

from rules.basics.refusals import Refusal
from rules.basics.wording import key
from rules.checks.requested import drop_questions
from rules.downtime import leaving
from rules.editing.characters import given
from rules.editing.names import refuse_taken
from rules.engine.actions import AddSkill, ConvertSkill, EditSkill
from rules.engine.change_options import change_options
from rules.engine.context import ActionContext
from rules.engine.describe_changes import tell_differences
from rules.engine.stale_edits import refuse_if_stale, skill_values
from rules.state.game import by_name
from rules.state.records import Character, Counter, Skill


def add_skill(context: ActionContext, action: AddSkill) -> None:
    game = context.game
    refuse_taken(game, Skill, action.name)
    skill = context.skill(action.name, action.attribute)
    skill = skill.but(**given(game.rules.skill_tallies, action))
    game.put(skill)
    context.title = f"Added {skill.name}"
    text = "Joins the campaign"
    if skill.attribute:
        text += f", governed by {skill.attribute}"
    # Players meet a skill on a sheet or a source. Until then its name may be a spoiler.
    context.note("skill", f"{text}.", skill=skill, secret=True)


def edit_skill(context: ActionContext, action: EditSkill) -> None:
    game = context.game
    before = _existing(context, action.skill)
    refuse_if_stale(action, skill_values(game, before))
    if action.name:
        refuse_taken(game, Skill, action.name, but=before.id)
    fields = action.model_dump(include={"name", "retired"}, exclude_none=True)
    if action.attribute and game.rules.attributes_govern:
        fields["attribute"] = context.attribute(action.attribute)
    elif "attribute" in action.model_fields_set and not game.rules.usual_attribute:
        # Where a skill needs no attribute, a null takes it away.
        fields["attribute"] = ""
    savepoint = game.savepoint()
    after = replace(before, **fields).but(**given(game.rules.skill_tallies, action))
    game.put(after)
    context.title = f"Edited {after.name}"
    tell_differences(context, game.changes(savepoint), "edit")
    _follow_the_teaching_skill(context, before, after)
    if after.retired and not before.retired:
        why = f"{after.name} is retired."
        leaving.withdraw(context, after.id, why)
        drop_questions(context, after.id, why)


def _existing(context: ActionContext, name: str) -> Skill:
    game = context.game
    skill = game.named(Skill, name)
    if skill is None:
        message = f"There is no {game.rules.words.skill} called “{name}” here."
        raise Refusal(message, "skill")
    return skill


def convert_skill(context: ActionContext, action: ConvertSkill) -> None:
    """Move each level to a counter or an attribute, and retire the skill.

    Somebody who has that counter or attribute already keeps its value.
    """
    game = context.game
    skill = _existing(context, action.skill)
    if action.to == "counter" and game.named(Counter, skill.name) is None:
        # It was rolled as a skill, so it can still be rolled.
        game.put(replace(context.counter(skill.name), rollable=True))
    savepoint = game.savepoint()
    for character in by_name(game.characters.values()):
        if pool := game.sheet(character.id).get(skill.id):
            game.drop(pool)
            _carry_over(context, character, skill.name, pool.level, action.to)
    kind = "a counter" if action.to == "counter" else "an attribute"
    why = f"{skill.name} is now {kind}"
    tell_differences(context, game.changes(savepoint), "edit", because=why)
    game.put(replace(skill, retired=True))
    context.note("edit", f"Is retired, and is now {kind}.", skill=skill, secret=True)
    leaving.withdraw(context, skill.id, f"{why}.")
    drop_questions(context, skill.id, f"{why}.")
    context.title = why


def _carry_over(
    context: ActionContext, character: Character, name: str, level: int, to: str
) -> None:
    if to == "counter":
        counters = {context.counter(name).id: level} | character.counters
        context.game.put(replace(character, counters=counters))
    else:
        attributes = {context.attribute(name): level} | character.attributes
        context.game.put(replace(character, attributes=attributes))


def _follow_the_teaching_skill(
    context: ActionContext, before: Skill, after: Skill
) -> None:
    """Teachers go on rolling it under a new name, and stop while it is retired."""
    rules = context.game.rules
    if key(getattr(rules.options, "teaching_skill", "")) != key(before.name):
        return
    if after.name != before.name:
        change_options(context, {"teaching_skill": after.name})
    if after.retired != before.retired and rules.teaching_skill:
        text = "Teachers roll with it again."
        if after.retired:
            text = "Teachers now roll without it."
        context.note("notice", text, skill=after)
