"""The only writer of game state and history. Callers hold the campaign's lock."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import fields
from operator import attrgetter
from typing import Any

from django.db import connection
from django.db.models import Max

from campaign.ledger import state
from campaign.models import Action, Campaign, Entry, User
from rules.basics.progress_bars import UNWATCHED, ProgressBar
from rules.engine import entries
from rules.engine.entries import Played
from rules.history.corrections import Correction, is_quiet
from rules.history.undo import CORRECTIONS
from rules.state.game import Game
from rules.state.records import Calendar, Change, ChosenOptions, Record
from rules.state.visibility import players_would_notice

Fate = Action.Fate
PLAIN_COLUMNS = [
    field.name
    for field in fields(entries.Entry)
    if field.name not in ("dice", "facts", "secret", "headline")
]
_plain_values = attrgetter(*PLAIN_COLUMNS)


def save(campaign: Campaign, game: Game, played: Played) -> None:
    """What `played` did to the game. Players' pages hear of it only if it alters something that they can see."""
    changes = game.changes()
    write_state(
        campaign,
        changes,
        public=not played.secret or players_would_notice(game, changes),
    )


def write_state(campaign: Campaign, changes: Iterable[Change], *, public: bool) -> None:
    """Save the changes and move to the next revision, which is the position of the action that made them."""
    saved: dict[str, list[Record]] = defaultdict(list)
    deleted: dict[str, list[str]] = defaultdict(list)
    updated = ["revision", "public_revision"]
    for record_type, id, _, after in changes:
        if isinstance(after, Calendar):
            campaign.week, campaign.scenario = after.week, after.scenario
            updated += ["week", "scenario"]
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
    campaign.public_revision += public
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
    told: Sequence[tuple[Action, Sequence[entries.Entry]]],
    progress_bar: ProgressBar = UNWATCHED,
) -> None:
    # In batches, so that a whole campaign is never one statement in memory.
    Action.objects.bulk_create([row for row, _ in told], batch_size=1_000)
    lines = ((row, entry) for row, account in told for entry in account)
    write_lines(
        progress_bar.through("Saving", lines, sum(len(account) for _, account in told))
    )


def copy_actions(campaign: Campaign, rows: Sequence[Action]) -> None:
    """Add rows whose JSON is text already to a campaign that nobody else can reach, and give each its key."""
    columns = [
        field.attname
        for field in Action._meta.concrete_fields
        if field.name not in ("id", "created")
    ]
    values_of, as_stored = (
        attrgetter(*columns),
        connection.ops.adapt_datetimefield_value,
    )
    before = Action.objects.aggregate(key=Max("pk", default=0))["key"]
    state.add_rows(
        Action,
        [*columns, "created"],
        ((*values_of(row), as_stored(row.created)) for row in rows),
    )
    # Not narrowed to the campaign, whose index would be gone through from its beginning for each batch.
    added = (
        Action.objects.filter(pk__gt=before)
        .order_by("pk")
        .values_list("pk", "campaign_id")
    )
    for row, key in zip(
        rows, [key for key, owner in added if owner == campaign.pk], strict=True
    ):
        row.pk = key


def write_lines(lines: Iterable[tuple[Action, entries.Entry]]) -> None:
    # Python's SQLite driver takes a slow path for a bool, and both databases read 0 and 1.
    rows = (
        (
            row.pk,
            row.campaign_id,
            row.position,
            state.json_text(each.dice),
            state.json_text(each.facts) if each.facts else None,
            int(each.secret),
            int(each.headline),
            *_plain_values(each),
        )
        for row, each in lines
    )
    columns = [
        "action_id",
        "campaign_id",
        "position",
        "dice",
        "facts",
        "secret",
        "headline",
        *PLAIN_COLUMNS,
    ]
    state.add_rows(Entry, columns, rows)


def undo(campaign: Campaign, latest: Action) -> None:
    """Strike the latest action. If it was a correction, what it replaced stands again."""
    history = campaign.actions
    history.filter(pk=latest.pk).update(fate=Fate.UNDONE, struck_by=campaign.revision)
    if latest.kind in CORRECTIONS:
        history.filter(born_of=latest.position).update(
            fate=Fate.REPLAYED, struck_by=campaign.revision
        )
        history.filter(struck_by=latest.position).update(
            fate=Fate.STANDING, struck_by=None
        )


def redo(
    campaign: Campaign,
    undone: Action,
    replaced: Sequence[Action],
    back: Sequence[Action],
    *,
    quiet: bool,
) -> None:
    """Strike the undo, and leave every other row as it was before that."""
    assert undone.struck_by
    campaign.actions.filter(position=undone.struck_by).update(
        fate=Fate.UNDONE, struck_by=campaign.revision
    )
    _strike(replaced, {row.ref for row in back}, by=undone.position, quiet=quiet)
    Action.objects.filter(pk__in=[row.pk for row in (undone, *back)]).update(
        fate=Fate.STANDING, struck_by=None
    )


def retell(
    campaign: Campaign,
    story: Sequence[Action],
    correction: Correction,
    progress_bar: ProgressBar,
) -> None:
    """Put a correction's replayed actions in the positions of those that they were, the corrected one first."""
    again = {played.id: played for played in correction.replayed}
    _strike(story, again, by=campaign.revision, quiet=is_quiet(correction.summary))
    told = []
    for was in story:
        if played := again.get(was.ref):
            same = {
                "position": was.position,
                "actor_id": was.actor_id,
                "actor_name": was.actor_name,
                "created": was.created,
            }
            told.append(
                (
                    row_for(campaign, played, born_of=campaign.revision, **same),
                    played.entries,
                )
            )
    if told:
        write_history(told, progress_bar)


def _strike(
    story: Sequence[Action], retold: Container[str], *, by: int, quiet: bool
) -> None:
    fates: dict[str, list[int]] = defaultdict(list)
    for was in story:
        if was.ref not in retold:
            fate = Fate.WITHDRAWN
        elif was is not story[0]:
            fate = Fate.REPLAYED
        else:
            fate = Fate.AMENDED if quiet else Fate.CORRECTED
        fates[fate].append(was.pk)
    for struck_as, ids in fates.items():
        Action.objects.filter(pk__in=ids).update(fate=struck_as, struck_by=by)
