"""Records to rows and back, a whole table at a time.

The ORM is left out of these hot paths. A campaign's state is read in one statement,
which is also one consistent snapshot, and any number of rows is written in one call.
The columns come from each record's dataclass.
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

from campaign.models import Campaign
from campaign.models.game import MODELS
from rules.state.game import Game
from rules.state.patches import FIELD_NAMES
from rules.state.records import RECORDS, Calendar, ChosenOptions, Record
from rules.systems import RULESETS

# These are columns of the campaign's own row, as the options are.
CALENDAR_FIELDS = FIELD_NAMES[Calendar.record_type]


def load_game(campaign: Campaign) -> Game:
    """Returns the whole game, secrets included.

    Anything bound for a player goes through `rules.state.visibility.seen_by`.
    """
    with connection.cursor() as cursor:
        cursor.execute(_state_query(connection.vendor), [campaign.pk])
        return _game(campaign, *cursor.fetchone())


def lock_and_load_game(campaign: Campaign) -> Game | None:
    """Locks the campaign and returns its game, in one query.

    Returns None if the campaign has changed since its row was read, or does so while
    the lock is awaited.
    """
    query = _state_query(connection.vendor)
    query += " AND revision = %s AND public_revision = %s AND deleted IS NULL"
    # A transaction on SQLite has locked everything already.
    if connection.vendor != "sqlite":
        query += " FOR UPDATE"
    values = (campaign.pk, campaign.revision, campaign.public_revision)
    with connection.cursor() as cursor:
        cursor.execute(query, values)
        row = cursor.fetchone()
    if row is None:
        return None
    return _game(campaign, *row)


def _game(campaign: Campaign, options: str, *columns: Any) -> Game:
    """Returns the game in a row of `_state_query`."""
    calendar = columns[: len(CALENDAR_FIELDS)]
    tables = columns[len(CALENDAR_FIELDS) :]
    records: list[Record] = [Calendar(*calendar), ChosenOptions(from_json(options))]
    for record_type, table in zip(MODELS, tables, strict=True):
        if table:
            lists = _reader(record_type).validate_json(table)
            records += map(RECORDS[record_type], *lists)
    return Game(RULESETS[campaign.ruleset], records)


@cache
def _reader(record_type: str) -> TypeAdapter[tuple[list[Any], ...]]:
    """Returns a reader of one table's JSON, which holds a list for each field."""
    declared = fields(RECORDS[record_type])
    lists = tuple(list.__class_getitem__(field.type) for field in declared)
    shape: Any = tuple.__class_getitem__(lists)
    return TypeAdapter(shape)


@cache
def _state_query(vendor: str) -> str:
    columns = ["CAST(options AS text)", _quoted(CALENDAR_FIELDS)]
    for record_type in MODELS:
        columns.append(_table_as_json(record_type, vendor))
    return f"SELECT {', '.join(columns)} FROM {Campaign._meta.db_table} c WHERE id = %s"


def _table_as_json(record_type: str, vendor: str) -> str:
    """Returns SQL for a JSON list of the table's columns.

    PostgreSQL builds that twice as fast as a list of rows.
    """
    model = MODELS[record_type]
    lists = [_column_as_json(model, name, vendor) for name in FIELD_NAMES[record_type]]
    joined = " || ',' || ".join(lists)
    rows = f"{model._meta.db_table} t WHERE t.campaign_id = c.id"
    return f"(SELECT '[' || {joined} || ']' FROM {rows})"


def _column_as_json(model: type[Model], field: str, vendor: str) -> str:
    column = "ref" if field == "id" else field
    if vendor != "sqlite":
        return f'json_agg(t."{column}")::text'
    if _holds_json(model, column):
        return f'json_group_array(json(t."{column}"))'
    return f'json_group_array(t."{column}")'


def _holds_json(model: type[Model], column: str) -> bool:
    return isinstance(model._meta.get_field(column), JSONField)


def add_rows(
    model: type[Model],
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    database: str = DEFAULT_DB_ALIAS,
) -> None:
    """Inserts rows by the database's quickest way. JSON columns are given as text."""
    target = connections[database]
    into = f"{model._meta.db_table} ({_quoted(columns)})"
    # Django translates the driver's errors only around its own calls.
    with target.wrap_database_errors, target.cursor() as cursor:
        if target.vendor == "sqlite":
            insert = f"INSERT INTO {into} {_values(columns)}"
            cursor.executemany(insert, rows)  # type: ignore[arg-type]
            return
        with cursor.copy(f"COPY {into} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


def _quoted(columns: Sequence[str]) -> str:
    return ", ".join(f'"{column}"' for column in columns)


def _values(columns: Sequence[str]) -> str:
    return f"VALUES ({', '.join(['%s'] * len(columns))})"


def save_records(campaign_id: str, record_type: str, records: Sequence[Record]) -> None:
    """Writes each record, over the row with its id if there is one."""
    model = MODELS[record_type]
    table = model._meta.db_table
    own = [name for name in FIELD_NAMES[record_type] if name != "id"]
    columns = ["campaign_id", "ref", *own]
    values_of = attrgetter("id", *own)
    rows = [[campaign_id, *values_of(record)] for record in records]

    insert = f"INSERT INTO {table} ({_quoted(columns)})"
    updates = ", ".join(f'"{column}" = excluded."{column}"' for column in own)
    replacing = f"ON CONFLICT (campaign_id, ref) DO UPDATE SET {updates}"
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            _turn_json_to_text(model, columns, rows)
            cursor.executemany(f"{insert} {_values(columns)} {replacing}", rows)
            return
        # As one value, which is far quicker than a statement for each row.
        unpacked = f"json_populate_recordset(NULL::{table}, %s)"
        select = f"SELECT {_quoted(columns)} FROM {unpacked}"
        objects = [dict(zip(columns, row, strict=True)) for row in rows]
        cursor.execute(f"{insert} {select} {replacing}", [json_text(objects)])


def _turn_json_to_text(
    model: type[Model], columns: Sequence[str], rows: list[list[Any]]
) -> None:
    for index, column in enumerate(columns):
        if _holds_json(model, column):
            for row in rows:
                row[index] = json_text(row[index])


def delete_records(campaign_id: str, record_type: str, ids: Sequence[str]) -> None:
    table = MODELS[record_type]._meta.db_table
    statement = f"DELETE FROM {table} WHERE campaign_id = %s AND ref = %s"
    with connection.cursor() as cursor:
        cursor.executemany(statement, [(campaign_id, id) for id in ids])


def json_text(value: Any) -> str:
    return to_json(value).decode()
