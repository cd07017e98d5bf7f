"""Spans of the history, read for one viewer.

Each costs two queries, whatever came before or after it.
"""

from collections import defaultdict
from typing import Any

from django.db.models import Q

from campaign import models, selectors
from campaign.access import CampaignView
from campaign.ledger.read import ENTRY_FIELDS, read_changes
from campaign.selectors import Actions, Entries, Fate
from rules.catalogue import catalogue
from rules.engine.entries import Entry
from rules.engine.ruleset import ruleset_of
from rules.history.spans import EVERY_WEEK, Deed, Span

# Well under the number of values that SQLite takes in one statement.
ACTIONS_A_QUERY = 20_000
EVERY_LINE = Q()


def of_actions(
    view: CampaignView,
    actions: Actions,
    lines: Q = EVERY_LINE,
    weeks: range = EVERY_WEEK,
) -> Span:
    """Returns what these actions did. `lines` narrows what is read of them."""
    entries = selectors.open_entries(view).filter(lines, action__in=actions)
    return behind(view, entries, weeks=weeks)


def of_weeks(view: CampaignView, first: int, last: int) -> Span:
    """Returns what happened from the week `first` to the week `last`."""
    began = selectors.start_of_run(view, first)
    actions = view.campaign.actions.filter(week__range=(began, last))
    # A ruling's line is dated back to its tie, but the sheet changed when it was made.
    wanted = Q(week__range=(first, last)) | Q(kind="ruling")
    return of_actions(view, actions, wanted, range(first, last + 1))


def behind(view: CampaignView, *sources: Entries, weeks: range = EVERY_WEEK) -> Span:
    """Returns what the standing actions behind these lines did to their characters."""
    lines = _by_action(view, sources)
    keys = list(lines)
    rows: list[tuple[int, int, str, int, Any]] = []
    for start in range(0, len(keys), ACTIONS_A_QUERY):
        batch = keys[start : start + ACTIONS_A_QUERY]
        actions = models.Action.objects.filter(pk__in=batch, fate=Fate.STANDING)
        rows += actions.values_list("position", "pk", "kind", "week", "changes")
    ruleset = ruleset_of(view.game)
    span = Span(ruleset, weeks)
    listings = catalogue(ruleset)
    for position, key, kind, week, stored in sorted(rows):
        cause = ""
        if kind in listings:
            cause = listings[kind].model.gains_come_from
        span.add(Deed(position, kind, week, read_changes(stored), lines[key], cause))
    return span


def _by_action(
    view: CampaignView, sources: tuple[Entries, ...]
) -> dict[int, list[Entry]]:
    """Returns the lines that this person may read, in order, by their action's key."""
    rows = {}
    for source in sources:
        for row in source.values_list("pk", "action", *ENTRY_FIELDS):
            rows[row[0]] = row
    lines: dict[int, list[Entry]] = defaultdict(list)
    # Sorted here: given the order, the database would walk every entry to keep it.
    for key in sorted(rows):
        _, action, *fields = rows[key]
        for line in selectors.may_see(view, [Entry(*fields)]):
            lines[action].append(line)
    return lines
