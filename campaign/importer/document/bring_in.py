"""An exported campaign, checked from end to end and then saved as a new one."""

import os
import shutil
from contextlib import closing
from functools import partial
from tempfile import gettempdir
from typing import IO, Any

from django.conf import settings
from django.db import transaction
from django.utils.crypto import salted_hmac

from campaign.ids import new_id
from campaign.importer import limits
from campaign.importer.document import saving, schema
from campaign.importer.document.actions import LISTS, LONG_VALUES, History
from campaign.importer.document.check_history import unwind
from campaign.importer.document.format import FORMAT, LISTED_TYPES, PLAYERS, VERSION
from campaign.importer.document.json_stream import (
    NOT_A_DOCUMENT,
    Reader,
    reading,
    unpacked_size,
)
from campaign.importer.document.records import game_of, patched, storable_size, within
from campaign.importer.document.scratch_history import Steps
from campaign.models import Membership, Role, User
from campaign.upgrades.documents import DocumentUpgrade
from rules.basics.fields import read
from rules.basics.progress_bars import UNWATCHED, ProgressBar
from rules.basics.refusals import Refusal

HEAD = {"format", "version", "campaign"}
CHECKING = "Step 1 of 2: checking the history"
# How much of a copy's id follows from the key that it was sent with.
KEYED_LETTERS = 10
# What has passed waits on disk, and then takes about twice that room in the database.
ROOM_FOR_A_BYTE = 3


def import_campaign(
    *, user: User, file: IO[bytes], key: str = "", progress_bar: ProgressBar = UNWATCHED
) -> Membership:
    """Saves a copy of the campaign, and returns the user's seat as its GM.

    A `key` that they have used before gets the first copy again.
    """
    size = file.seek(0, os.SEEK_END)
    sending = f"{user.pk} {key or new_id()} {size}"
    stem = salted_hmac("import", sending).hexdigest()[:KEYED_LETTERS]
    if seat := _first_copy(user, stem):
        return seat
    progress_bar.show(CHECKING, 0, size)
    name, history = _check(file, progress_bar)
    id = stem + new_id()[KEYED_LETTERS:]
    with saving.unfinished_campaign(id, name, history) as campaign:
        saving.write_history(campaign, history, progress_bar)
        with transaction.atomic():
            # Of two sendings with one key, the first to get here is kept.
            User.objects.select_for_update(no_key=True).get(pk=user.pk)
            if seat := _first_copy(user, stem):
                return seat
            saving.finish(campaign, history)
            return Membership.objects.create(campaign=campaign, user=user, role=Role.GM)


def _first_copy(user: User, stem: str) -> Membership | None:
    seats = Membership.objects.filter(user=user, campaign__deleted=None)
    return seats.filter(campaign__pk__startswith=stem).first()


def _check(file: IO[bytes], progress_bar: ProgressBar) -> tuple[str, History]:
    """Returns the campaign's name, and all that there is to save."""
    with reading(file) as reader:
        version, head = _head(reader)
    size = _size_if_there_is_room(file)
    with within("the campaign"):
        game = game_of(head)
    with closing(Steps()) as steps, reading(file) as reader:
        history = History(game, DocumentUpgrade(version, head.ruleset), steps)

        def show_progress() -> None:
            progress_bar.show(CHECKING, reader.offset, size)

        for name in reader.names():
            if name == "history":
                for _ in reader.items():
                    history.read_action(reader, show_progress)
            else:
                _skip(reader, name)
        reader.finish()
        if not history.action_count:
            raise Refusal(
                "That document has no history, so nothing accounts for its sheets."
            )
        history.upgrade.finish(game)
        unwind(game.records(), steps, partial(patched, game))
    return head.name, history


def _size_if_there_is_room(file: IO[bytes]) -> int:
    folders = (gettempdir(), settings.DATA_DIR)
    free = min(shutil.disk_usage(folder).free for folder in folders)
    room = free // ROOM_FOR_A_BYTE
    size = unpacked_size(file, room)
    if size > room:
        raise Refusal(
            f"That document unpacks to more than the {room // limits.MB:,} MB "
            "that this server has room for."
        )
    return size


def _skip(reader: Reader, name: str) -> None:
    """Reads past a member of the document, without ever holding a long one."""
    if name == "history":
        for _ in reader.items():
            for _part in reader.parts(LISTS, LONG_VALUES):
                pass
    elif name == "campaign":
        for _part in reader.parts(LISTED_TYPES):
            pass
    else:
        reader.value()


def _head(reader: Reader) -> tuple[int, schema.Head]:
    """Returns the document's version, and the campaign without its history."""
    found: dict[str, Any] = {}
    for name in reader.names():
        if name == "campaign":
            found[name] = _campaign(reader)
        elif name in HEAD:
            found[name] = reader.value()
        else:
            _skip(reader, name)
        if found.keys() == HEAD:
            break
    if found.get("format") != FORMAT or "campaign" not in found:
        raise Refusal(
            f"{NOT_A_DOCUMENT}. "
            "Sheets and Foundry actors are imported from inside a campaign."
        )
    version = found.get("version")
    if type(version) is not int or not 1 <= version <= VERSION:
        raise Refusal(
            f"This Sennight reads documents up to version {VERSION}. "
            "For a later one, upgrade it first."
        )
    if found["campaign"].get("view") == PLAYERS:
        raise Refusal(
            "That is a player’s export, which leaves too much out to be played on. "
            "Ask the GM for theirs."
        )
    with within("the campaign"):
        return version, read(schema.StoredCampaign, found["campaign"])


def _campaign(reader: Reader) -> dict[str, Any]:
    """Returns the campaign's members. The sheets are held whole, as for any action."""
    members: dict[str, Any] = {}
    size = 0
    items = 0
    with within("the campaign"):
        for part in reader.parts(LISTED_TYPES):
            size += storable_size(part)
            for name, value in part.items():
                if isinstance(value, list):
                    items += len(value)
                if name in members:
                    members[name] += value
                else:
                    members[name] = value
            limits.refuse_outsized(size, items)
    return members
