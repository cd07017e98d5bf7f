"""Choosing and changing a campaign's options."""

from typing import Any

from rules.basics.fields import read
from rules.basics.refusals import BadInput
from rules.engine.actions import SetOptions
from rules.engine.context import ActionContext
from rules.engine.describe_changes import tell_differences
from rules.engine.ruleset import AnyRuleset, ruleset_of
from rules.engine.stale_edits import option_values, refuse_if_stale
from rules.state.records import ChosenOptions


def read_options(ruleset: AnyRuleset, options: dict[str, Any]) -> dict[str, Any]:
    """Every option is stored, so a later change of default never alters a campaign."""
    try:
        values: dict[str, Any] = read(ruleset.Options, options).model_dump(mode="json")
    except BadInput as bad:
        raise BadInput(
            {f"options:{field}": why for field, why in bad.errors.items()}
        ) from None
    return values


def set_options(context: ActionContext, action: SetOptions) -> None:
    refuse_if_stale(action, option_values(context.game))
    context.title = "The rules change"
    change_options(context, action.options)
    if not context.entries:
        context.note("options", "The options are as they were.", secret=True)


def change_options(context: ActionContext, options: dict[str, Any]) -> None:
    game = context.game
    savepoint, earlier = game.savepoint(), ruleset_of(game)
    game.put(ChosenOptions(read_options(ruleset_of(game), game.options | options)))
    tell_differences(context, game.changes(savepoint), "option")
    for warning in ruleset_of(game).warnings(game, earlier):
        # They count hidden sheets too.
        context.note("notice", warning, secret=True)
