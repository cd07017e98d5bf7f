"""Choosing and changing a campaign's options."""

from typing import Any

from rules.basics import limits
from rules.basics.fields import read
from rules.basics.refusals import BadInput
from rules.engine import change_time
from rules.engine.actions import SetOptions
from rules.engine.context import ActionContext
from rules.engine.describe_changes import tell_differences
from rules.engine.ruleset import AnyRuleset, ruleset_of
from rules.engine.stale_edits import option_values, refuse_if_stale
from rules.state.game import Game
from rules.state.records import ChosenOptions


def read_options(ruleset: AnyRuleset, options: dict[str, Any]) -> dict[str, Any]:
    """Validate options, and return all of them as they are stored.

    Defaults are stored too, so a later change of default never alters a campaign.
    """
    try:
        chosen = read(ruleset.Options, options)
    except BadInput as bad:
        errors = {f"options:{field}": why for field, why in bad.errors.items()}
        raise BadInput(errors) from None
    return change_time.with_start_date(chosen).model_dump(mode="json")


def options_after(game: Game, changed: dict[str, Any]) -> dict[str, Any]:
    """Return the options that a game would store if these were changed now."""
    rules = ruleset_of(game)
    values = read_options(rules, change_time.merged(game.options, changed))
    after = rules.under(values).options
    turns = change_time.earlier_turns(rules.options, after, game.week)
    limits.keep_within(
        len(turns), limits.CHANGES_OF_TURN, "changes of turn", "options:turn"
    )
    return values | {"earlier_turns": turns}


def set_options(context: ActionContext, action: SetOptions) -> None:
    refuse_if_stale(action, option_values(context.game))
    context.title = "The rules change"
    change_options(context, action.options)
    if not context.entries:
        context.note("options", "The options are as they were.", secret=True)


def change_options(context: ActionContext, options: dict[str, Any]) -> None:
    game = context.game
    earlier = ruleset_of(game)
    values = options_after(game, options)
    savepoint = game.savepoint()
    game.put(ChosenOptions(values))
    if changes := game.changes(savepoint):
        # They were worked out under the earlier rules.
        game.drop_second_chances()
        tell_differences(context, changes, "option")
    warnings = ruleset_of(game).warnings(game, earlier)
    for warning in (*warnings, *change_time.warnings(earlier, game.rules)):
        # A warning counts hidden sheets too, so it is for the GM alone.
        context.note("notice", warning, secret=True)
