"""The parts of the OpenAPI document that depend on the rulesets.

They are taken from the models that read the requests.
"""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from campaign.api.campaigns import NewInvite
from campaign.services import NewCampaign
from rules.basics.wording import tidy
from rules.catalogue import catalogue
from rules.engine.ruleset import AnyRuleset
from rules.proposals.goals import Wishes
from rules.systems import RULESETS

Schemas = dict[str, dict[str, Any]]
PREFIX = "#/components/schemas/"
# Where each of a ruleset's lists of tallies shows in the state.
TALLIES = {
    "CharacterState": "character_tallies",
    "PoolState": "pool_tallies",
    "SkillState": "skill_tallies",
}


class Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def describe_rulesets(schemas: Schemas) -> None:
    """Add every ruleset's actions, options and tallies to the document's schemas."""
    rulesets = RULESETS.values()
    schemas.update(_request_schemas())
    for ruleset in rulesets:
        _describe_actions(ruleset, schemas)
        _describe_options(ruleset, schemas)
        _describe_tallies(ruleset, schemas)

    for name in ("NewCampaign", "Action"):
        schemas[name] = _any_of(own_name(ruleset, name) for ruleset in rulesets)
    schemas["Check"] = _any_of(ruleset.Check.__name__ for ruleset in rulesets)
    options = [ruleset.Options.__name__ for ruleset in rulesets]
    for name in ("SetOptions", "State"):
        schemas[name]["properties"]["options"] = _any_of(options)


def _request_schemas() -> Schemas:
    models: list[type[BaseModel]] = [NewCampaign, NewInvite, Wishes]
    for ruleset in RULESETS.values():
        models.append(ruleset.Options)
        for listing in catalogue(ruleset).values():
            if listing.model not in models:
                models.append(listing.model)
    _, found = models_json_schema(
        [(model, "validation") for model in models],
        ref_template=PREFIX + "{model}",
        schema_generator=Untitled,
    )
    schemas: Schemas = found["$defs"]
    return schemas


def _ref(name: str) -> dict[str, str]:
    return {"$ref": PREFIX + name}


def _any_of(names: Iterable[str]) -> dict[str, Any]:
    return {"anyOf": [_ref(name) for name in names]}


def own_name(ruleset: AnyRuleset, name: str) -> str:
    return ruleset.name.title() + name


def _describe_actions(ruleset: AnyRuleset, schemas: Schemas) -> None:
    refs = []
    by_kind = {}
    for kind, listing in catalogue(ruleset).items():
        model = listing.model
        refs.append(_ref(model.__name__))
        by_kind[kind] = PREFIX + model.__name__
        asker = "For GMs."
        if model.for_players:
            asker = "Players may, for their own characters."
        description = f"{model.__doc__ or ''} {asker}"
        schemas[model.__name__]["description"] = tidy(description)
    schemas[own_name(ruleset, "Action")] = {
        "title": f"An action in {ruleset.title}",
        "type": "object",
        "required": ["kind"],
        "oneOf": refs,
        "discriminator": {"propertyName": "kind", "mapping": by_kind},
    }
    check = schemas[ruleset.Check.__name__]["properties"]
    check["outcome"] = {"enum": [*ruleset.outcomes, None], "default": None}


def _describe_options(ruleset: AnyRuleset, schemas: Schemas) -> None:
    options = schemas[ruleset.Options.__name__]["properties"]
    for name, about in ruleset.Options.about().items():
        options[name]["description"] = f"{about.title}. {about.help}"
    general = schemas["NewCampaign"]
    properties = general["properties"] | {
        "ruleset": {"type": "string", "const": ruleset.name},
        "options": _ref(ruleset.Options.__name__),
    }
    own = {"title": ruleset.title, "properties": properties}
    schemas[own_name(ruleset, "NewCampaign")] = general | own


def _describe_tallies(ruleset: AnyRuleset, schemas: Schemas) -> None:
    for shape, tallies in TALLIES.items():
        for tally in getattr(ruleset, tallies):
            schemas[shape]["properties"][tally.name] = {
                "type": "boolean" if tally.tick else "integer",
                "description": "Only in rulesets that keep it.",
            }
