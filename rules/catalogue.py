"""Every action that a ruleset accepts: its model, with that ruleset's own fields, and the function that plays it."""

from typing import Annotated, Any, NamedTuple
from weakref import WeakKeyDictionary

from pydantic import Field, create_model

from rules.basics import limits
from rules.basics.fields import TYPED_NUMBER, read
from rules.basics.refusals import BadInput
from rules.basics.wording import listing
from rules.checks import requested, resolve, secret
from rules.downtime import end_scenario, make_plans, tick
from rules.editing import awards, characters, imports, skills, sources
from rules.engine import actions, change_options
from rules.engine.names import Rename, SkillName
from rules.engine.ruleset import AnyRuleset, Handler
from rules.state.records import Tally


class Listing(NamedTuple):
    model: type[actions.Action]
    # None for the actions that work on the history: see `rules.history.undo` and `rules.history.corrections`.
    play: Handler | None


_catalogues: WeakKeyDictionary[AnyRuleset, dict[str, Listing]] = WeakKeyDictionary()


def catalogue(ruleset: AnyRuleset) -> dict[str, Listing]:
    """By kind. It is built once, and kept for as long as its ruleset is."""
    if ruleset.original not in _catalogues:
        _catalogues[ruleset.original] = _build(ruleset)
    return _catalogues[ruleset.original]


def _build(ruleset: AnyRuleset) -> dict[str, Listing]:
    sheet = {tally.name: _single(tally) for tally in ruleset.character_tallies}
    sheet |= {tally.name: _by_skill(tally) for tally in ruleset.pool_tallies}
    skill = {tally.name: _single(tally) for tally in ruleset.skill_tallies}
    fields = ruleset.Check.model_fields
    declared = {
        name: (fields[name].annotation, fields[name]) for name in ruleset.declared
    }

    def extended(model: Any, extra: dict[str, Any]) -> Any:
        name = ruleset.name.title() + model.__name__.partition("[")[0]
        return create_model(name, __base__=model, __doc__=model.__doc__, **extra)

    add_character, edit_skill = (
        extended(actions.AddCharacter, sheet),
        extended(actions.EditSkill, skill),
    )
    handlers: dict[Any, Handler | None] = {
        extended(actions.AddSkill, skill): skills.add_skill,
        edit_skill: skills.edit_skill,
        add_character: characters.add_character,
        extended(actions.EditCharacter, sheet): characters.edit_character,
        actions.Award: awards.award,
        actions.AddSource: sources.add_source,
        actions.EditSource: sources.edit_source,
        extended(
            imports.Import.__class_getitem__((add_character, edit_skill)), {}
        ): imports.bring_in,
        actions.SetOptions: change_options.set_options,
        actions.SetPlan: make_plans.set_plan,
        actions.EndPlan: make_plans.end_plan,
        ruleset.Check: resolve.resolve_check,
        extended(
            actions.GroupCheck.__class_getitem__(ruleset.Check), {}
        ): resolve.resolve_group_check,
        extended(
            actions.AskForRolls.__class_getitem__(ruleset.Check), {}
        ): requested.ask_for_rolls,
        extended(actions.Answer, declared): requested.answer,
        actions.Dismiss: requested.dismiss,
        actions.Reveal: secret.reveal,
        actions.Discard: secret.discard,
        actions.Decide: tick.decide,
        actions.PassTime: tick.pass_time,
        extended(
            actions.EndScenario.__class_getitem__(ruleset.ClosingDice), {}
        ): end_scenario.end_scenario,
        extended(
            actions.RollOwed.__class_getitem__(ruleset.ClosingDice), {}
        ): end_scenario.roll_owed,
        actions.Undo: None,
        actions.Redo: None,
        actions.Correct: None,
        actions.Regrade: None,
    } | dict(ruleset.own_actions)
    return {
        model.model_fields["kind"].default: Listing(model, play)
        for model, play in handlers.items()
    }


def _value(tally: Tally) -> Any:
    return (
        bool
        if tally.tick
        else Annotated[int, Field(ge=tally.low, le=tally.high), TYPED_NUMBER]
    )


def _single(tally: Tally) -> tuple[Any, None]:
    return _value(tally) | None, None


def _by_skill(tally: Tally) -> tuple[Any, None]:
    by_skill: Any = dict.__class_getitem__((SkillName, _value(tally) | None))
    return Annotated[by_skill, Field(max_length=limits.SKILLS_ON_A_SHEET)] | None, None


def read_action(ruleset: AnyRuleset, values: object) -> actions.Action:
    listings = catalogue(ruleset)
    kind = values.get("kind") if isinstance(values, dict) else None
    if not isinstance(kind, str) or kind not in listings:
        raise BadInput(
            {
                "kind": f"In {ruleset.title}, an action’s kind is {listing(listings, 'or')}."
            }
        )
    return read(listings[kind].model, values)


def write_action(
    action: actions.Action, rename: Rename | None = None
) -> dict[str, Any]:
    """As `read_action` will read it back. Each name of a character, a skill or a source goes through `rename`."""
    return {"kind": action.kind} | action.model_dump(
        mode="json", exclude_unset=True, context=rename
    )
