"""Plain values to rows and back, a whole table at a time.

The ORM is left out of these hot paths. A campaign's state is read in one statement, which is also one consistent
snapshot, and any number of rows is written in one call.
"""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import cache
from operator import attrgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import JSONField, Model
from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from campaign import models
from rules.state.game import Game
from rules.state.records import (
    RECORDS,
    Calendar,
    Character,
    ChosenOptions,
    Pending,
    Plan,
    Pool,
    Record,
    Skill,
    Source,
)
from rules.systems import RULESETS

MODELS: dict[str, type[Model]] = {
    Character.record_type: models.Character,
    Skill.record_type: models.Skill,
    Pool.record_type: models.SkillPool,
    Source.record_type: models.StudySource,
    Plan.record_type: models.Plan,
    Pending.record_type: models.Pending,
}


def load_game(campaign: models.Campaign) -> Game:
    """The whole of it, secrets included. Anything bound for a player goes through `rules.state.visibility.seen_by`."""
    with connection.cursor() as cursor:
        cursor.execute(_state_query(connection.vendor), [campaign.pk])
        return _game(campaign, *cursor.fetchone())


def lock_and_load_game(campaign: models.Campaign) -> Game | None:
    """Both in one query. None if the campaign has changed since its row was read, or does while the lock is awaited."""
    unchanged = "AND revision = %s AND public_revision = %s AND deleted IS NULL"
    # A transaction on SQLite has locked everything already.
    query = f"{_state_query(connection.vendor)} {unchanged} {'' if connection.vendor == 'sqlite' else 'FOR UPDATE'}"
    with connection.cursor() as cursor:
        cursor.execute(
            query, [campaign.pk, campaign.revision, campaign.public_revision]
        )
        row = cursor.fetchone()
    return _game(campaign, *row) if row else None


def _game(
    campaign: models.Campaign,
    week: int,
    options: str,
    scenario: int,
    *tables: str | None,
) -> Game:
    records: list[Record] = [
        Calendar(week, scenario),
        ChosenOptions(from_json(options)),
    ]
    for record_type, columns in zip(MODELS, tables, strict=True):
        if columns:
            records += map(
                RECORDS[record_type], *_reader(record_type).validate_json(columns)
            )
    return Game(RULESETS[campaign.ruleset], records)


@cache
def _reader(record_type: str) -> TypeAdapter[tuple[list[Any], ...]]:
    columns = tuple(
        list.__class_getitem__(field.type) for field in fields(RECORDS[record_type])
    )
    shape: Any = tuple.__class_getitem__(columns)
    return TypeAdapter(shape)


@cache
def _state_query(vendor: str) -> str:
    """Each table comes as a JSON list of its columns, which PostgreSQL builds twice as fast as a list of rows."""

    def as_list(model: type[Model], column: str) -> str:
        if vendor != "sqlite":
            return f'json_agg(t."{column}")::text'
        return f"""json_group_array({"json" if _holds_json(model, column) else ""}(t."{column}"))"""

    def as_json(record_type: str) -> str:
        model, names = (
            MODELS[record_type],
            [field.name for field in fields(RECORDS[record_type])],
        )
        lists = " || ',' || ".join(
            as_list(model, "ref" if name == "id" else name) for name in names
        )
        return f"(SELECT '[' || {lists} || ']' FROM {model._meta.db_table} t WHERE t.campaign_id = c.id)"

    columns = ", ".join(map(as_json, MODELS))
    calendar = "week, CAST(options AS text), scenario"
    return f"SELECT {calendar}, {columns} FROM {models.Campaign._meta.db_table} c WHERE id = %s"


def _holds_json(model: type[Model], column: str) -> bool:
    return isinstance(model._meta.get_field(column), JSONField)


def add_rows(
    model: type[Model],
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    database: str = DEFAULT_DB_ALIAS,
) -> None:
    """New rows, by the quickest way that the database has. JSON columns are given as text."""
    target, into = connections[database], f"{model._meta.db_table} ({_quoted(columns)})"
    # Django translates the driver's errors only around its own calls.
    with target.wrap_database_errors, target.cursor() as cursor:
        if target.vendor == "sqlite":
            cursor.executemany(f"INSERT INTO {into} {_values(columns)}", rows)  # type: ignore[arg-type]
            return
        with cursor.copy(f"COPY {into} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


def _quoted(columns: Sequence[str]) -> str:
    return ", ".join(f'"{column}"' for column in columns)


def _values(columns: Sequence[str]) -> str:
    return f"VALUES ({', '.join(['%s'] * len(columns))})"


def save_records(campaign_id: str, record_type: str, records: Sequence[Record]) -> None:
    """Each replaces the row with its id, if there is one."""
    model = MODELS[record_type]
    own = [field.name for field in fields(RECORDS[record_type]) if field.name != "id"]
    columns, read = ["campaign_id", "ref", *own], attrgetter("id", *own)
    rows = [(campaign_id, *read(record)) for record in records]
    insert = f"INSERT INTO {model._meta.db_table} ({_quoted(columns)})"
    updates = ", ".join(f'"{column}" = excluded."{column}"' for column in own)
    replacing = f"ON CONFLICT (campaign_id, ref) DO UPDATE SET {updates}"
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            flat = [
                [
                    json_text(value) if isinstance(value, dict) else value
                    for value in row
                ]
                for row in rows
            ]
            cursor.executemany(f"{insert} {_values(columns)} {replacing}", flat)
        else:
            # As one value, which is far quicker than a statement for each row.
            given = f"SELECT {_quoted(columns)} FROM json_populate_recordset(NULL::{model._meta.db_table}, %s)"
            named = [dict(zip(columns, row, strict=True)) for row in rows]
            cursor.execute(f"{insert} {given} {replacing}", [json_text(named)])


def delete_records(campaign_id: str, record_type: str, ids: Sequence[str]) -> None:
    statement = f"DELETE FROM {MODELS[record_type]._meta.db_table} WHERE campaign_id = %s AND ref = %s"
    with connection.cursor() as cursor:
        cursor.executemany(statement, [(campaign_id, id) for id in ids])


def json_text(value: Any) -> str:
    return to_json(value).decode()
