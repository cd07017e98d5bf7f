"""Adding and editing the campaign's skills."""

from dataclasses import replace

from rules.basics.refusals import Refusal
from rules.basics.wording import key
from rules.checks.requested import drop_questions
from rules.downtime import running_plans
from rules.editing.characters import given, refuse_taken
from rules.engine.actions import AddSkill, EditSkill
from rules.engine.change_options import change_options
from rules.engine.context import ActionContext
from rules.engine.describe_changes import tell_differences
from rules.engine.stale_edits import refuse_if_stale, skill_values
from rules.state.records import Skill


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
    before = game.named(Skill, action.skill)
    if before is None:
        message = f"There is no {game.rules.words.skill} called “{action.skill}” here."
        raise Refusal(message, "skill")
    refuse_if_stale(action, skill_values(game, before))
    if action.name:
        refuse_taken(game, Skill, action.name, but=before.id)
    fields = action.model_dump(include={"name", "retired"}, exclude_none=True)
    if action.attribute and game.rules.usual_attribute:
        fields["attribute"] = context.attribute(action.attribute)
    savepoint = game.savepoint()
    after = replace(before, **fields).but(**given(game.rules.skill_tallies, action))
    game.put(after)
    context.title = f"Edited {after.name}"
    tell_differences(context, game.changes(savepoint), "edit")
    _follow_the_teaching_skill(context, before, after)
    if after.retired and not before.retired:
        why = f"{after.name} is retired."
        running_plans.withdraw(context, after.id, why)
        drop_questions(context, after.id, why)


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
