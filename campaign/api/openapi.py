"""The parts of the OpenAPI document that depend on the rulesets, taken from the models that read the requests."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from campaign.api.campaigns import NewInvite
from campaign.services import NewCampaign
from rules.basics.wording import tidy
from rules.catalogue import catalogue
from rules.engine.ruleset import AnyRuleset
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
    rulesets = RULESETS.values()
    actions = dict.fromkeys(
        listing.model for ruleset in rulesets for listing in catalogue(ruleset).values()
    )
    models: list[type[BaseModel]] = [
        *actions,
        *(ruleset.Options for ruleset in rulesets),
        NewCampaign,
        NewInvite,
    ]
    _, found = models_json_schema(
        [(model, "validation") for model in models],
        ref_template=PREFIX + "{model}",
        schema_generator=Untitled,
    )
    schemas.update(found["$defs"])
    for ruleset in rulesets:
        _describe(ruleset, schemas)

    for name in ("NewCampaign", "Action"):
        schemas[name] = {
            "anyOf": [
                {"$ref": PREFIX + own_name(ruleset, name)} for ruleset in rulesets
            ]
        }
    schemas["Check"] = _any_of(ruleset.Check for ruleset in rulesets)
    schemas["SetOptions"]["properties"]["options"] = _any_of(
        ruleset.Options for ruleset in rulesets
    )
    schemas["State"]["properties"]["options"] = _any_of(
        ruleset.Options for ruleset in rulesets
    )


def _ref(model: type[BaseModel]) -> dict[str, str]:
    return {"$ref": PREFIX + model.__name__}


def _any_of(models: Iterable[type[BaseModel]]) -> dict[str, Any]:
    return {"anyOf": [_ref(model) for model in models]}


def own_name(ruleset: AnyRuleset, name: str) -> str:
    return ruleset.name.title() + name


def _describe(ruleset: AnyRuleset, schemas: Schemas) -> None:
    refs = {kind: _ref(listing.model) for kind, listing in catalogue(ruleset).items()}
    schemas[own_name(ruleset, "Action")] = {
        "title": f"An action in {ruleset.title}",
        "type": "object",
        "required": ["kind"],
        "oneOf": list(refs.values()),
        "discriminator": {
            "propertyName": "kind",
            "mapping": {kind: ref["$ref"] for kind, ref in refs.items()},
        },
    }
    schemas[own_name(ruleset, "NewCampaign")] = _new_campaign(
        ruleset, schemas["NewCampaign"]
    )
    for listing in catalogue(ruleset).values():
        schema = schemas[listing.model.__name__]
        asker = (
            "Players may, for their own characters."
            if listing.model.for_players
            else "For GMs."
        )
        schema["description"] = tidy(f"{listing.model.__doc__ or ''} {asker}")
    schemas[ruleset.Check.__name__]["properties"]["outcome"] = {
        "enum": [*ruleset.outcomes, None],
        "default": None,
    }
    for name, about in ruleset.Options.about().items():
        schemas[ruleset.Options.__name__]["properties"][name]["description"] = (
            f"{about.title}. {about.help}"
        )
    for shape, tallies in TALLIES.items():
        for tally in getattr(ruleset, tallies):
            described = {
                "type": "boolean" if tally.tick else "integer",
                "description": "Only in rulesets that keep it.",
            }
            schemas[shape]["properties"][tally.name] = described


def _new_campaign(ruleset: AnyRuleset, general: dict[str, Any]) -> dict[str, Any]:
    own = {
        "ruleset": {"type": "string", "const": ruleset.name},
        "options": _ref(ruleset.Options),
    }
    return general | {"title": ruleset.title, "properties": general["properties"] | own}
