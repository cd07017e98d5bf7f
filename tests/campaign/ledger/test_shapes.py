"""A record's or an entry's dataclass is its one declaration.

These hold to it the two listings that cannot be derived from it: the database's columns and the API's names.
"""

from dataclasses import MISSING, fields
from types import NoneType, UnionType
from typing import Literal, get_args, get_origin

import pytest
from django.db.migrations.loader import MigrationLoader
from django.db.models import BooleanField, CharField, IntegerField, JSONField, TextField

from campaign import models
from campaign.api import downtime, questions, reports, state
from campaign.importer.document.format import defaults_of
from campaign.models.game import MODELS
from campaign.models.ledger import SparseValues
from rules.engine.entries import Entry
from rules.state import records

LAST_RELEASED_MIGRATION = ("campaign", "0002_quicker_history")
# A record goes through JSON in the history, so its fields have only these types. A tuple would come back as a list.
COLUMN_TYPES = {str: CharField | TextField, bool: BooleanField, int: IntegerField, dict: JSONField, list: JSONField}
# The columns that store no field.
OWN_COLUMNS = {
    records.Calendar: {"id", "name", "ruleset", "options", "revision", "public_revision", "created", "deleted"},
    Entry: {"id", "action", "campaign", "position"},
}
ROW_COLUMNS = {"id", "campaign", "ref"}
# What publishes each shape in the API, and the fields that it gives under another name or, with None, not at all.
# Tallies are published one by one, under each ruleset's names.
PUBLISHED = {
    records.Calendar: (state.State, {}),
    records.ChosenOptions: (state.State, {"values": "options"}),
    records.Character: (state.CharacterState, {"tallies": None, "fee_counter": "fee"}),
    records.Skill: (state.SkillState, {"id": None, "tallies": None}),
    records.Pool: (state.PoolState, {"character": None, "skill": None, "xp": None, "tallies": None}),
    records.Source: (state.SourceState, {"id": None, "fee_counter": "fee"}),
    records.Plan: (downtime.PlanState, {"turn": "next_week"}),
    records.Booking: (downtime.ScheduledState, {"id": None, "work": "plans"}),
    records.Project: (
        downtime.ProjectState,
        {"fee_counter": "fee"} | dict.fromkeys(("id", "per_week", "weekly_check", "skill", "award", "source")),
    ),
    records.Counter: (state.CounterState, {"id": None}),
    # Only what the caller could do with one is published.
    records.SecondChance: (
        questions.OpenChance,
        {"told_in": "action", "subject": "skill"}
        | dict.fromkeys(("id", "rolled_in", "number", "no_push", "no_sale", "counter", "cost_is_secret", "setup")),
    ),
    records.Pending: (questions.Question, {"facts": None, "hidden": None}),
    Entry: (
        reports.Line,
        {"character": "character_id", "who": "character", "subject": "skill"}
        | {"skill": None, "means": None, "facts": None},
    ),
}

SHAPES = [*records.RECORDS.values(), Entry]
EVERY_SHAPE = pytest.mark.parametrize("shape", SHAPES)
# The options are one JSON column.
EVERY_SHAPE_WITH_COLUMNS = pytest.mark.parametrize("shape", [s for s in SHAPES if s is not records.ChosenOptions])


def model_of(shape):
    if shape is Entry:
        return models.Entry
    if shape is records.Calendar:
        return models.Campaign
    assert shape.record_type in MODELS, f"No model in campaign/models/game.py stores {shape.__name__}."
    return MODELS[shape.record_type]


def stored_fields(shape):
    """A record's id is its row's `ref`."""
    return {field.name: field for field in fields(shape) if field.name != "id"}


def plain_type(annotation):
    if isinstance(annotation, UnionType):
        [annotation] = set(get_args(annotation)) - {NoneType}
    if get_origin(annotation) is Literal:
        return type(get_args(annotation)[0])
    return get_origin(annotation) or annotation


@EVERY_SHAPE_WITH_COLUMNS
def test_each_field_has_a_column_of_its_type_and_each_column_a_field(shape):
    model = model_of(shape)
    own = OWN_COLUMNS.get(shape, ROW_COLUMNS)
    columns = {column.name: column for column in model._meta.concrete_fields if column.name not in own}
    declared = stored_fields(shape)
    assert not columns.keys() - declared.keys(), f"{shape.__name__} has no field for these columns."
    for name, field in declared.items():
        called = f"{shape.__name__}.{name}"
        assert name in columns, f"{called} has no column in the model {model.__name__}."
        if called in ("Entry.dice", "Entry.facts"):
            # The ledger converts these two itself.
            continue
        wanted = COLUMN_TYPES.get(plain_type(field.type), ())
        assert isinstance(columns[name], wanted), f"{called} is {field.type}, which its column does not store."
        assert columns[name].null == (NoneType in get_args(field.type)), f"{called} and its column differ about None."


@EVERY_SHAPE_WITH_COLUMNS
def test_a_field_added_since_the_last_release_has_one_default_for_old_rows_and_old_history(shape):
    model = model_of(shape)
    released = MigrationLoader(None).project_state(LAST_RELEASED_MIGRATION).models
    before = released.get(("campaign", model._meta.model_name))
    for name in stored_fields(shape):
        if before is None or name in before.fields:
            continue
        called = f"{shape.__name__}.{name}"
        default = defaults_of(shape)[name]
        assert default is not MISSING, f"{called} needs a default, for the history and exports that lack it."
        column = model._meta.get_field(name)
        in_old_rows = {} if isinstance(column, SparseValues) else column.get_default()
        assert in_old_rows == default, f"{called} and its column have different defaults."


@EVERY_SHAPE
def test_each_field_is_published_by_the_api_or_is_left_out_on_purpose(shape):
    assert shape in PUBLISHED, f"Say in PUBLISHED how the API gives {shape.__name__}."
    published, exceptions = PUBLISHED[shape]
    declared = [field.name for field in fields(shape)]
    assert not exceptions.keys() - declared, f"{shape.__name__} no longer has these fields."
    for name in declared:
        given_as = exceptions.get(name, name)
        missing = f"{shape.__name__}.{name} is not in the API's {published.__name__}, nor left out in PUBLISHED."
        assert given_as is None or given_as in published.__annotations__, missing
