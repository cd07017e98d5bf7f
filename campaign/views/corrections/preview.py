"""What a correction would change, line by line."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, NamedTuple

from django.db import transaction

from campaign import models, past, services
from campaign.models import Membership
from rules.corrections import Correction
from rules.entries import Entry, Played

# Enough to read through. The changes to sheets, which are the sum of it all, have this many of their own.
LINES_SHOWN = 300
_about = attrgetter("week", "character", "skill", "kind")
_wording = attrgetter("who", "subject", "kind", "week", "dice", "working", "outcome", "text", "secret")


class Line(NamedTuple):
    """An entry as it reads now, and as it would. None is a line that is not there."""

    was: Entry | None
    now: Entry | None


class Retold(NamedTuple):
    played: Played
    lines: list[Line]


@dataclass
class Preview:
    correction: Correction
    revision: int
    withdrawn: bool
    # Later actions that can no longer be played, in order: why, and whether the GM has dropped each.
    in_the_way: list[tuple[Played, str, bool]]
    sheets: list[Entry]
    retold: list[Retold]
    unshown: int


@transaction.atomic
def preview(seat: Membership, values: dict[str, Any]) -> Preview:
    """The old entries are read under the same lock as the game, so that the two agree."""
    correction, revision = services.preview_correction(seat=seat, values=values)
    accounts = _accounts(seat.campaign, [played.id for played in correction.replayed])
    retold, room = [], LINES_SHOWN
    for played in correction.replayed:
        lines = list(_changed(accounts[played.id], played.entries))
        if lines and room > 0:
            retold.append(Retold(played, lines[:room]))
        room -= len(lines)
    # The summary opens with a line about the correction, and two for each action that it drops.
    sheets = correction.summary.entries[1 + 2 * len(correction.dropped) :]
    unshown = max(0, -room) + max(0, len(sheets) - LINES_SHOWN)
    withdrawn = values["replacement"] is None
    return Preview(
        correction, revision, withdrawn, _in_the_way(seat, correction), sheets[:LINES_SHOWN], retold, unshown
    )


def _in_the_way(seat: Membership, correction: Correction) -> list[tuple[Played, str, bool]]:
    found = {played.id: (played, why, False) for played, why in correction.illegal}
    found |= {played.id: (played, why, True) for played, why in correction.dropped}
    # Sorted here, for the reason given in `past.find`.
    places = past.standing(seat.campaign).filter(ref__in=found).order_by().values_list("place", "ref")
    return [found[id] for _, id in sorted(places)]


def _accounts(campaign: models.Campaign, ids: list[str]) -> dict[str, list[Entry]]:
    rows = models.Entry.objects.filter(action__in=past.standing(campaign).filter(ref__in=ids)).order_by("pk")
    accounts = defaultdict(list)
    for id, *values in rows.values_list("action__ref", *past.ENTRY_FIELDS):
        entry = Entry(*values)
        accounts[id].append(replace(entry, dice=tuple((sides, face) for sides, face in entry.dice)))
    return accounts


def _changed(old: Sequence[Entry], new: Sequence[Entry]) -> Iterator[Line]:
    gone: dict[object, deque[Entry]] = defaultdict(deque)
    for entry in _without(old, new):
        gone[_about(entry)].append(entry)
    for entry in _without(new, old):
        same_matter = gone[_about(entry)]
        yield Line(same_matter.popleft() if same_matter else None, entry)
    yield from (Line(entry, None) for entries in gone.values() for entry in entries)


def _without(entries: Sequence[Entry], others: Sequence[Entry]) -> Iterator[Entry]:
    left = Counter(map(_wording, others))
    for entry in entries:
        left[_wording(entry)] -= 1
        if left[_wording(entry)] < 0:
            yield entry
