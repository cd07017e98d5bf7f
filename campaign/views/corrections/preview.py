"""What a correction would change, line by line."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

from campaign import services
from campaign.models import Action, Membership
from rules.basics.progress_bars import ProgressBar
from rules.engine.entries import Entry, Played
from rules.history.corrections import Correction

# Enough to read through. The changes to sheets have this many of their own.
LINES_SHOWN = 300
_about = attrgetter("week", "character", "skill", "kind")
_words = attrgetter(
    "who", "subject", "kind", "week", "working", "outcome", "text", "secret"
)


class ComparedEntry(NamedTuple):
    """An entry as it reads now, and as it would. None is a line that is not there."""

    was: Entry | None
    now: Entry | None


class Retold(NamedTuple):
    played: Played
    lines: list[ComparedEntry]


@dataclass
class Preview:
    correction: Correction
    revision: int
    withdrawn: bool
    # Later actions that can no longer be played, in order, each with the reason and
    # whether the GM has dropped it.
    in_the_way: list[tuple[Played, str, bool]]
    sheets: list[Entry]
    retold: list[Retold]
    unshown: int


def preview(
    seat: Membership, values: dict[str, Any], progress_bar: ProgressBar
) -> Preview:
    correction, revision, story = services.preview_correction(
        seat=seat, values=values, progress_bar=progress_bar
    )
    progress_bar.show("Comparing it with the history")
    entries_before = {played.id: played.entries for played in correction.story}
    retold = []
    room = LINES_SHOWN
    for played in correction.replayed:
        lines = list(_changed(entries_before[played.id], played.entries))
        if lines and room > 0:
            retold.append(Retold(played, lines[:room]))
        room -= len(lines)
    sheets = correction.differences
    return Preview(
        correction=correction,
        revision=revision,
        withdrawn=values["replacement"] is None,
        in_the_way=_in_the_way(story, correction),
        sheets=sheets[:LINES_SHOWN],
        retold=retold,
        unshown=max(0, -room) + max(0, len(sheets) - LINES_SHOWN),
    )


def _in_the_way(
    story: list[Action], correction: Correction
) -> list[tuple[Played, str, bool]]:
    found = {}
    for played, why in correction.illegal:
        found[played.id] = (played, why, False)
    for played, why in correction.dropped:
        found[played.id] = (played, why, True)
    return [found[row.ref] for row in story if row.ref in found]


def _changed(old: Sequence[Entry], new: Sequence[Entry]) -> Iterator[ComparedEntry]:
    """Yield the entries that differ, pairing old and new about the same matter."""
    gone: dict[object, deque[Entry]] = defaultdict(deque)
    for entry in _without(old, new):
        gone[_about(entry)].append(entry)
    for entry in _without(new, old):
        same_matter = gone[_about(entry)]
        was = same_matter.popleft() if same_matter else None
        yield ComparedEntry(was, entry)
    for unpaired in gone.values():
        for entry in unpaired:
            yield ComparedEntry(entry, None)


def _wording(entry: Entry) -> object:
    # The database gives lists where the rules make tuples.
    return _words(entry), tuple(map(tuple, entry.dice))


def _without(entries: Sequence[Entry], others: Sequence[Entry]) -> Iterator[Entry]:
    """Yield the entries that have no twin among `others`, counting repeats."""
    left = Counter(map(_wording, others))
    for entry in entries:
        wording = _wording(entry)
        left[wording] -= 1
        if left[wording] < 0:
            yield entry
