"""Every action that a ruleset accepts.

Each has a model, with that ruleset's own fields, and a function that plays it.
"""

from typing import Annotated, Any, NamedTuple
from weakref import WeakKeyDictionary

from pydantic import Field, create_model

from rules.awards import adjust, award, party
from rules.basics import limits
from rules.basics.fields import TYPED_NUMBER, read
from rules.basics.refusals import BadInput
from rules.basics.wording import listing
from rules.checks import requested, resolve, second_chances, secret
from rules.downtime import end_scenario, make_plans, schedule, tick
from rules.editing import characters, counters, imports, projects, skills, sources
from rules.engine import actions, change_options
from rules.engine.names import Rename, SkillName
from rules.engine.ruleset import AnyRuleset, Handler
from rules.state.records import Tally


class Listing(NamedTuple):
    model: type[actions.Action]
    # None for the actions that work on the history: see `rules.history`.
    play: Handler | None


# Fields to add to a model, by name: each a type and a default.
ExtraFields = dict[str, Any]

_catalogues: WeakKeyDictionary[AnyRuleset, dict[str, Listing]] = WeakKeyDictionary()


def catalogue(ruleset: AnyRuleset) -> dict[str, Listing]:
    """Return a ruleset's actions by kind. They are built once for each ruleset."""
    if ruleset.original not in _catalogues:
        _catalogues[ruleset.original] = _build(ruleset)
    return _catalogues[ruleset.original]


def _build(ruleset: AnyRuleset) -> dict[str, Listing]:
    listings = {}
    for model, play in _handlers(ruleset).items():
        kind = model.model_fields["kind"].default
        listings[kind] = Listing(model, play)
    return listings


def _handlers(ruleset: AnyRuleset) -> dict[Any, Handler | None]:
    """Return the function that plays each of the ruleset's models."""
    sheet_fields = _sheet_fields(ruleset)
    skill_fields = _tally_fields(ruleset.skill_tallies)
    add_skill = _extended(ruleset, actions.AddSkill, skill_fields)
    edit_skill = _extended(ruleset, actions.EditSkill, skill_fields)
    add_character = _extended(ruleset, actions.AddCharacter, sheet_fields)
    edit_character = _extended(ruleset, actions.EditCharacter, sheet_fields)
    answer = _extended(ruleset, actions.Answer, _declared_fields(ruleset))

    import_sheets = _filled_in(ruleset, imports.Import, add_character, edit_skill)
    group_check = _filled_in(ruleset, actions.GroupCheck, ruleset.Check)
    ask_for_rolls = _filled_in(ruleset, actions.AskForRolls, ruleset.Check)
    end_of_scenario = _filled_in(ruleset, actions.EndScenario, ruleset.ClosingDice)
    roll_owed = _filled_in(ruleset, actions.RollOwed, ruleset.ClosingDice)

    handlers: dict[Any, Handler | None] = {
        add_skill: skills.add_skill,
        edit_skill: skills.edit_skill,
        add_character: characters.add_character,
        edit_character: characters.edit_character,
        actions.ConvertSkill: skills.convert_skill,
        actions.AddCounter: counters.add_counter,
        actions.EditCounter: counters.edit_counter,
        actions.Award: award.award,
        actions.AwardParty: party.award_party,
        actions.Place: party.place,
        actions.Adjust: adjust.adjust,
        actions.SetCondition: adjust.change_condition,
        actions.AddSource: sources.add_source,
        actions.EditSource: sources.edit_source,
        import_sheets: imports.bring_in,
        actions.SetOptions: change_options.set_options,
        actions.SetPlan: make_plans.set_plan,
        actions.EndPlan: make_plans.end_plan,
        actions.WhileWaiting: schedule.while_waiting,
        actions.Schedule: schedule.schedule,
        actions.ScheduleMany: schedule.schedule_many,
        actions.StartProject: projects.start_project,
        actions.EditProject: projects.edit_project,
        actions.EndProject: projects.end_project,
        ruleset.Check: resolve.resolve_check,
        group_check: resolve.resolve_group_check,
        ask_for_rolls: requested.ask_for_rolls,
        answer: requested.answer,
        actions.Push: second_chances.push,
        actions.SpendLuck: second_chances.spend_luck,
        actions.Dismiss: requested.dismiss,
        actions.Reveal: secret.reveal,
        actions.Discard: secret.discard,
        actions.Decide: tick.decide,
        actions.PassTime: tick.pass_time,
        end_of_scenario: end_scenario.end_scenario,
        roll_owed: end_scenario.roll_owed,
        actions.Undo: None,
        actions.Redo: None,
        actions.Correct: None,
        actions.Regrade: None,
    }
    handlers.update(ruleset.own_actions)
    return handlers


def _extended(ruleset: AnyRuleset, model: Any, extra: ExtraFields) -> Any:
    """Return a subclass with more fields, named for the ruleset: `PoolsAddSkill`."""
    name = ruleset.name.title() + model.__name__.partition("[")[0]
    return create_model(name, __base__=model, __doc__=model.__doc__, **extra)


def _filled_in(ruleset: AnyRuleset, generic: Any, *parts: Any) -> Any:
    """Return a generic model with the ruleset's own models as its parts."""
    return _extended(ruleset, generic[parts], {})


def _declared_fields(ruleset: AnyRuleset) -> ExtraFields:
    """Return the fields of a check that a player declares when asked to roll."""
    fields = {}
    for name in ruleset.declared:
        field = ruleset.Check.model_fields[name]
        fields[name] = (field.annotation, field)
    return fields


def _sheet_fields(ruleset: AnyRuleset) -> ExtraFields:
    """Return a field for each character tally, and one by skill for each pool tally."""
    fields = _tally_fields(ruleset.character_tallies)
    for tally in ruleset.pool_tallies:
        by_skill: Any = dict.__class_getitem__((SkillName, _tally_type(tally) | None))
        limited: Any = Annotated[by_skill, Field(max_length=limits.SKILLS_ON_A_SHEET)]
        fields[tally.name] = (limited | None, None)
    return fields


def _tally_fields(tallies: tuple[Tally, ...]) -> ExtraFields:
    return {tally.name: (_tally_type(tally) | None, None) for tally in tallies}


def _tally_type(tally: Tally) -> Any:
    if tally.tick:
        return bool
    return Annotated[int, Field(ge=tally.low, le=tally.high), TYPED_NUMBER]


def read_action(ruleset: AnyRuleset, values: object) -> actions.Action:
    """Validate values as the kind of action that they name."""
    listings = catalogue(ruleset)
    kind = None
    if isinstance(values, dict):
        kind = values.get("kind")
    if not isinstance(kind, str) or kind not in listings:
        kinds = listing(listings, "or")
        raise BadInput({"kind": f"In {ruleset.title}, an action’s kind is {kinds}."})
    return read(listings[kind].model, values)


def write_action(
    action: actions.Action, rename: Rename | None = None
) -> dict[str, Any]:
    """Return an action as JSON values, which `read_action` can read back.

    Each name of a character, a skill or a source goes through `rename`.
    """
    values = action.model_dump(mode="json", exclude_unset=True, context=rename)
    return {"kind": action.kind} | values
