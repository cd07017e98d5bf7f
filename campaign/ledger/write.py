"""The only writer of game state and history. Callers hold the campaign's lock."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from operator import attrgetter
from typing import Any

from django.db import connection
from django.db.models import Max

from campaign.ledger import state
from campaign.ledger.bookkeeping import Fate, fate_in_a_correction
from campaign.ledger.read import ENTRY_FIELDS
from campaign.models import Action, Campaign, Entry, User
from rules.basics.progress_bars import UNWATCHED, ProgressBar
from rules.engine import entries
from rules.engine.entries import Played
from rules.history.corrections import Correction, is_quiet
from rules.state.game import Game
from rules.state.records import Calendar, Change, ChosenOptions, Record
from rules.state.visibility import players_would_notice

# `write_lines` converts these fields of an entry, and writes the others as they are.
CONVERTED_FIELDS = ["dice", "facts", "secret", "headline"]
PLAIN_FIELDS = [name for name in ENTRY_FIELDS if name not in CONVERTED_FIELDS]
_plain_values = attrgetter(*PLAIN_FIELDS)


def save(campaign: Campaign, game: Game, played: Played) -> None:
    """Writes what `played` did to the game.

    Players' pages hear of it only if it alters something that they can see.
    """
    changes = game.changes()
    public = not played.secret or players_would_notice(game, changes)
    write_state(campaign, changes, public=public)


def write_state(campaign: Campaign, changes: Iterable[Change], *, public: bool) -> None:
    """Saves an action's changes, and moves to the next revision: its position."""
    saved: dict[str, list[Record]] = defaultdict(list)
    deleted: dict[str, list[str]] = defaultdict(list)
    updated = ["revision", "public_revision"]
    for record_type, id, _, after in changes:
        if isinstance(after, Calendar):
            for name in state.CALENDAR_FIELDS:
                setattr(campaign, name, getattr(after, name))
                updated.append(name)
        elif isinstance(after, ChosenOptions):
            campaign.options = after.values
            updated.append("options")
        elif after is None:
            deleted[record_type].append(id)
        else:
            saved[record_type].append(after)
    for record_type, ids in deleted.items():
        state.delete_records(campaign.pk, record_type, ids)
    for record_type, records in saved.items():
        state.save_records(campaign.pk, record_type, records)
    campaign.revision += 1
    if public:
        campaign.public_revision += 1
    campaign.save(update_fields=updated)


def row_for(campaign: Campaign, played: Played, **columns: Any) -> Action:
    return Action(
        campaign=campaign,
        ref=played.id,
        kind=played.kind,
        title=played.title,
        week=played.week,
        secret=played.secret,
        request=played.request,
        tape=played.tape,
        changes=played.changes,
        names=played.names,
        **columns,
    )


def append(
    campaign: Campaign,
    played: Played,
    *,
    actor: User,
    key: str = "",
    progress_bar: ProgressBar = UNWATCHED,
) -> None:
    """Adds an action to the end of the history."""
    row = row_for(
        campaign,
        played,
        position=campaign.revision,
        actor=actor,
        actor_name=actor.username,
        key=key,
    )
    write_history([(row, played.entries)], progress_bar)


def write_history(
    actions: Sequence[tuple[Action, Sequence[entries.Entry]]],
    progress_bar: ProgressBar = UNWATCHED,
) -> None:
    """Inserts each action's row, and its entries."""
    # In batches, so that a whole campaign is never one statement in memory.
    Action.objects.bulk_create([row for row, _ in actions], batch_size=1_000)
    lines = ((row, entry) for row, account in actions for entry in account)
    total = sum(len(account) for _, account in actions)
    write_lines(progress_bar.through("Saving", lines, total))


def copy_actions(campaign: Campaign, rows: Sequence[Action]) -> None:
    """Inserts rows whose JSON is text already, and gives each its primary key.

    Nobody else may be able to reach the campaign.
    """
    columns = []
    for field in Action._meta.concrete_fields:
        if field.name not in ("id", "created"):
            columns.append(field.attname)
    values_of = attrgetter(*columns)
    as_stored = connection.ops.adapt_datetimefield_value
    values = ((*values_of(row), as_stored(row.created)) for row in rows)

    last_key = Action.objects.aggregate(key=Max("pk", default=0))["key"]
    state.add_rows(Action, [*columns, "created"], values)
    # Narrowed to the campaign, each batch would go through its index from the start.
    added = Action.objects.filter(pk__gt=last_key).order_by("pk")
    owners = added.values_list("pk", "campaign_id")
    keys = [key for key, owner in owners if owner == campaign.pk]
    for row, key in zip(rows, keys, strict=True):
        row.pk = key


def write_lines(lines: Iterable[tuple[Action, entries.Entry]]) -> None:
    """Inserts entries, each given with its action's row."""
    columns = ["action_id", "campaign_id", "position", *CONVERTED_FIELDS, *PLAIN_FIELDS]
    rows = (
        (
            row.pk,
            row.campaign_id,
            row.position,
            state.json_text(entry.dice),
            state.json_text(entry.facts) if entry.facts else None,
            # SQLite's driver is slow with a bool, and both databases read 0 and 1.
            int(entry.secret),
            int(entry.headline),
            *_plain_values(entry),
        )
        for row, entry in lines
    )
    state.add_rows(Entry, columns, rows)


def undo(
    campaign: Campaign,
    latest: Action,
    leaving: Sequence[Action],
    returning: Sequence[Action],
) -> None:
    """Strikes the latest action, and makes the swap of `bookkeeping.undoing`."""
    replayed = [row for row in leaving if row != latest]
    _set_fate([latest], Fate.UNDONE, struck_by=campaign.revision)
    _set_fate(replayed, Fate.REPLAYED, struck_by=campaign.revision)
    _set_fate(returning, Fate.STANDING, struck_by=None)


def redo(
    campaign: Campaign,
    undone: Action,
    leaving: Sequence[Action],
    returning: Sequence[Action],
    *,
    quiet: bool,
) -> None:
    """Strikes the undo, and leaves every other row as it was before that."""
    assert undone.struck_by
    the_undo = campaign.actions.filter(position=undone.struck_by)
    the_undo.update(fate=Fate.UNDONE, struck_by=campaign.revision)
    replayed = {row.ref for row in returning}
    _strike_corrected(leaving, replayed, by=undone.position, quiet=quiet)
    _set_fate([undone, *returning], Fate.STANDING, struck_by=None)


def retell(
    campaign: Campaign,
    story: Sequence[Action],
    correction: Correction,
    progress_bar: ProgressBar,
) -> None:
    """Strikes a corrected story, and writes each replayed action where it was."""
    replayed = {played.id: played for played in correction.replayed}
    quiet = is_quiet(correction.summary)
    _strike_corrected(story, replayed, by=campaign.revision, quiet=quiet)
    actions = []
    for old in story:
        if played := replayed.get(old.ref):
            row = row_for(
                campaign,
                played,
                born_of=campaign.revision,
                position=old.position,
                actor_id=old.actor_id,
                actor_name=old.actor_name,
                created=old.created,
            )
            actions.append((row, played.entries))
    if actions:
        write_history(actions, progress_bar)


def _strike_corrected(
    story: Sequence[Action], replayed: Container[str], *, by: int, quiet: bool
) -> None:
    by_fate: dict[Fate, list[Action]] = defaultdict(list)
    for row in story:
        fate = fate_in_a_correction(
            first=row is story[0], replayed=row.ref in replayed, quiet=quiet
        )
        by_fate[fate].append(row)
    for fate, rows in by_fate.items():
        _set_fate(rows, fate, struck_by=by)


def _set_fate(rows: Sequence[Action], fate: Fate, *, struck_by: int | None) -> None:
    if rows:
        keys = [row.pk for row in rows]
        Action.objects.filter(pk__in=keys).update(fate=fate, struck_by=struck_by)
