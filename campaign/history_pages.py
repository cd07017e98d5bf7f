"""The whole history, a page of actions at a time, as one person may read it."""

from django.db.models import Exists, F, OuterRef, Q, Subquery, Window
from django.db.models.functions import RowNumber

from campaign import models
from campaign.access import CampaignView
from campaign.selectors import (
    EVERYTHING,
    Actions,
    Entries,
    Fate,
    HistoryFilter,
    Page,
    grouped,
    open_entries,
)
from rules.basics import limits

ACTIONS_A_PAGE = 30
LINES_AN_ACTION = 50


def history(
    view: CampaignView, history_filter: HistoryFilter = EVERYTHING, page: int = 1
) -> Page:
    """Returns a page of actions, newest first, with those that were struck.

    Unless the filter narrows the entries, only headlines are given.
    """
    narrowed = history_filter.on_entries()
    lines = narrowed or Q(headline=True)
    wanted = open_entries(view, history_filter.character or None).filter(lines)
    # One more than a page, to learn whether there is another.
    limit = slice((page - 1) * ACTIONS_A_PAGE, page * ACTIONS_A_PAGE + 1)
    if narrowed and not history_filter.week:
        entries, more = _page_by_entries(view, wanted, history_filter, limit)
    else:
        entries, more = _page_by_actions(view, wanted, history_filter, limit)
    if narrowed:
        line = Window(RowNumber(), partition_by=F("action"), order_by="pk")
        entries = entries.alias(line=line).filter(line__lte=LINES_AN_ACTION + 1)
    reports = grouped(entries.order_by("-position", "-action_id", "pk"))
    for action in reports:
        action.cut_short = len(action.entries) > LINES_AN_ACTION
        del action.entries[LINES_AN_ACTION:]
    return Page(reports, more)


def _page_by_actions(
    view: CampaignView, wanted: Entries, history_filter: HistoryFilter, limit: slice
) -> tuple[Entries, bool]:
    """Returns a page's entries, and whether more follow, by going through actions."""
    if history_filter.week:
        actions = _could_tell_of(view.campaign, history_filter.week)
    else:
        actions = view.campaign.actions.all()
    has_a_line = Exists(wanted.filter(action=OuterRef("pk")))
    actions = actions.filter(history_filter.on_actions(view), has_a_line)
    newest_first = actions.order_by("-position", "-pk").values_list("pk", flat=True)
    keys = list(newest_first[limit])
    more = len(keys) > ACTIONS_A_PAGE
    return wanted.filter(action__in=keys[:ACTIONS_A_PAGE]), more


def _page_by_entries(
    view: CampaignView, wanted: Entries, history_filter: HistoryFilter, limit: slice
) -> tuple[Entries, bool]:
    """Returns the same from the character's or the skill's index.

    So a rare one is found without going through every action. That index knows only
    positions, so a corrected action and its replacement count as one.
    """
    shown = history_filter.on_actions(view, "action__")
    wanted = wanted.filter(shown, campaign=view.campaign)
    newest_first = wanted.order_by("-position").values_list("position", flat=True)
    positions = list(newest_first.distinct()[limit])
    more = len(positions) > ACTIONS_A_PAGE
    return wanted.filter(position__in=positions[:ACTIONS_A_PAGE]), more


def _could_tell_of(campaign: models.Campaign, week: int) -> Actions:
    """Returns a week's actions, the runs that may cross it, and later rulings."""
    actions = campaign.actions.values("pk")
    earlier_weeks = (week - limits.WEEKS_IN_A_RUN, week - 1)
    runs = actions.filter(kind="pass_time", week__range=earlier_weeks)
    # A run that stands ended where the next began. A struck one may have gone further.
    latest = runs.filter(fate=Fate.STANDING).order_by("-week").values("week")[:1]
    crossing = runs.filter(~Q(fate=Fate.STANDING) | Q(week=Subquery(latest)))
    rulings = actions.filter(kind="decide", week__gt=week)
    keys = actions.filter(week=week).union(crossing, rulings, all=True)
    return models.Action.objects.filter(pk__in=keys)
