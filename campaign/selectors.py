"""The history as one person may read it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import (
    Exists,
    F,
    IntegerField,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Window,
)
from django.db.models.expressions import RawSQL
from django.db.models.functions import RowNumber

from campaign import models
from campaign.access import CampaignView
from campaign.ledger.read import ENTRY_FIELDS, standing
from campaign.models.ledger import MOVED_A_LEVEL
from rules.basics import limits
from rules.engine.entries import Entry
from rules.history.undo import REVERSALS, UNCORRECTABLE

Fate = models.Action.Fate
Actions = QuerySet[models.Action]
Entries = QuerySet[models.Entry]
ACTION_FIELDS = [
    "ref",
    "kind",
    "title",
    "week",
    "fate",
    "secret",
    "actor_name",
    "created",
]
JOINED_FIELDS = [f"action__{name}" for name in ACTION_FIELDS]
LAST_PAGE = 100_000
LOG_LINES = 30
ACTIONS_A_PAGE = 30
LINES_AN_ACTION = 50


@dataclass(slots=True)
class ActionReport:
    """An action, with those of its entries that were asked for and may be seen."""

    id: str
    kind: str
    title: str
    week: int
    fate: str
    secret: bool
    actor: str
    created: datetime
    entries: list[Entry] = field(default_factory=list)
    # Whether a page of the history had no room for all of those.
    cut_short: bool = False

    def __post_init__(self) -> None:
        self.fate = fate_as_told(self.fate)

    @property
    def correctable(self) -> bool:
        return self.fate == Fate.STANDING and self.kind not in UNCORRECTABLE

    @property
    def outcome(self) -> str | None:
        return next(
            (entry.outcome or None for entry in self.entries if entry.kind == "check"),
            None,
        )


class HistoryFilter(NamedTuple):
    """What the history is narrowed to. Characters and skills are given by id."""

    character: str = ""
    skill: str = ""
    week: int | None = None
    kind: str = ""

    def on_entries(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in self._asdict().items()
            if value and name != "kind"
        }

    def on_actions(self, view: CampaignView, through: str = "") -> Q:
        shown = ~Q((f"{through}fate__in", unseen_fates(view)))
        return (
            shown & Q((f"{through}kind__in", self.kind.split())) if self.kind else shown
        )


EVERYTHING = HistoryFilter()


class Page(NamedTuple):
    items: list[Any]
    more: bool


class Log(list[ActionReport]):
    # What remains of the latest run that stopped early. Weeks passed since, as with real dice, count towards it.
    weeks_left = 0


class Lately(NamedTuple):
    """The end of one character's story."""

    # Newest first, and the position of the oldest action that they reach.
    entries: list[Entry]
    since: int
    # All that the latest action says of the character, in order, if that was this week.
    latest: list[Entry]


def unseen_fates(view: CampaignView) -> list[str]:
    """A row with one of these fates is left out, because a newer one stands for it."""
    return [Fate.REPLAYED] if view.gm else [Fate.REPLAYED, Fate.AMENDED]


def fate_as_told(fate: str) -> str:
    return Fate.CORRECTED if fate == Fate.AMENDED else fate


def may_see(view: CampaignView, entries: Iterable[Entry]) -> list[Entry]:
    if view.gm:
        return list(entries)
    return [
        each
        for each in entries
        if not each.secret and (not each.character or each.character in view.readable)
    ]


def open_entries(view: CampaignView, character: str | None = None) -> Entries:
    """The same test as `may_see`, for the database."""
    entries = (
        models.Entry.objects.all()
        if view.gm
        else models.Entry.objects.filter(secret=False)
    )
    if character is None:
        return (
            entries if view.gm else entries.filter(character__in=["", *view.readable])
        )
    # Given both a list and one of its members, SQLite reads the whole list's history.
    return (
        entries.filter(character=character)
        if view.gm or character in view.readable
        else entries.none()
    )


def _grouped(entries: Entries, limit: slice = slice(None)) -> list[ActionReport]:
    return _as_told(entries.values_list("action", *JOINED_FIELDS, *ENTRY_FIELDS)[limit])


def _as_told(rows: Iterable[Sequence[Any]]) -> list[ActionReport]:
    told: dict[int, ActionReport] = {}
    width = 1 + len(JOINED_FIELDS)
    for row in rows:
        if row[0] not in told:
            told[row[0]] = ActionReport(*row[1:width])
        told[row[0]].entries.append(Entry(*row[width:]))
    return list(told.values())


def log(view: CampaignView) -> Log:
    """The latest headlines that still stand. For a GM, the first is what undo would take back."""
    entries = open_entries(view).filter(
        ~Q(action__kind__in=REVERSALS),
        action__campaign=view.campaign,
        action__fate=Fate.STANDING,
        headline=True,
    )
    # Asked with the log, since every check's reply needs both.
    entries = entries.order_by("-action__position", "-action__id", "pk").annotate(
        aim=_week_aimed_for(view)
    )
    rows = list(
        entries.values_list("action", *JOINED_FIELDS, *ENTRY_FIELDS, "aim")[:LOG_LINES]
    )
    found = Log(_as_told(row[:-1] for row in rows))
    if rows and (aim := rows[0][-1]):
        found.weeks_left = aim - view.game.week
    return found


def _week_aimed_for(view: CampaignView) -> RawSQL:
    """The week that the latest unfinished run was meant to reach. The ORM would take longer to write it than to ask."""
    weeks = (
        "json_extract(r.request, '$.weeks')"
        if connection.vendor == "sqlite"
        else "(r.request ->> 'weeks')::int"
    )
    # Other kinds of action have a "weeks" that is no number, and PostgreSQL may test conditions in any order.
    aim = f"r.week + CASE WHEN r.kind = 'pass_time' THEN {weeks} END"
    query = f"""
        SELECT {aim} FROM {models.Action._meta.db_table} r
        WHERE r.campaign_id = %s AND r.kind = 'pass_time' AND r.fate = %s AND r.week > %s AND {aim} > %s
        ORDER BY r.week DESC LIMIT 1
    """
    now = view.game.week
    return RawSQL(
        query,
        [view.campaign.pk, Fate.STANDING.value, now - limits.WEEKS_IN_A_RUN, now],
        IntegerField(),
    )


def history(
    view: CampaignView, history_filter: HistoryFilter = EVERYTHING, page: int = 1
) -> Page:
    """Newest first, with what was undone, corrected or withdrawn. Without a narrowing, headlines only."""
    narrowed = history_filter.on_entries()
    wanted = open_entries(view, history_filter.character or None).filter(
        **narrowed or {"headline": True}
    )
    find = (
        _page_by_entries if narrowed and not history_filter.week else _page_by_actions
    )
    entries, more = find(
        view,
        wanted,
        history_filter,
        slice((page - 1) * ACTIONS_A_PAGE, page * ACTIONS_A_PAGE + 1),
    )
    if narrowed:
        entries = entries.alias(
            line=Window(RowNumber(), partition_by=F("action"), order_by="pk")
        )
        entries = entries.filter(line__lte=LINES_AN_ACTION + 1)
    items = _grouped(entries.order_by("-position", "-action_id", "pk"))
    for told in items:
        told.cut_short = len(told.entries) > LINES_AN_ACTION
        del told.entries[LINES_AN_ACTION:]
    return Page(items, more)


def _page_by_actions(
    view: CampaignView, wanted: Entries, history_filter: HistoryFilter, span: slice
) -> tuple[Entries, bool]:
    actions = (
        _could_tell_of(view.campaign, history_filter.week)
        if history_filter.week
        else view.campaign.actions.all()
    )
    actions = actions.filter(
        history_filter.on_actions(view), Exists(wanted.filter(action=OuterRef("pk")))
    )
    ids = list(actions.order_by("-position", "-pk").values_list("pk", flat=True)[span])
    return wanted.filter(action__in=ids[:ACTIONS_A_PAGE]), len(ids) > ACTIONS_A_PAGE


def _page_by_entries(
    view: CampaignView, wanted: Entries, history_filter: HistoryFilter, span: slice
) -> tuple[Entries, bool]:
    """Off the character's or the skill's index, so that a rare one is found without going through every action.

    That index knows only positions, so a corrected action and its replacement count as one.
    """
    wanted = wanted.filter(
        history_filter.on_actions(view, "action__"), campaign=view.campaign
    )
    positions = list(
        wanted.order_by("-position").values_list("position", flat=True).distinct()[span]
    )
    return wanted.filter(position__in=positions[:ACTIONS_A_PAGE]), len(
        positions
    ) > ACTIONS_A_PAGE


def _could_tell_of(campaign: models.Campaign, week: int) -> QuerySet[models.Action]:
    """A week's own actions, the runs that may have passed through it, and the rulings made later on its ties."""
    actions = campaign.actions.values("pk")
    runs = actions.filter(
        kind="pass_time", week__range=(week - limits.WEEKS_IN_A_RUN, week - 1)
    )
    # A run that stands ended where the next began. One that was taken back may have gone further.
    latest = runs.filter(fate=Fate.STANDING).order_by("-week").values("week")[:1]
    ids = actions.filter(week=week).union(
        runs.filter(~Q(fate=Fate.STANDING) | Q(week=Subquery(latest))),
        actions.filter(kind="decide", week__gt=week),
        all=True,
    )
    return models.Action.objects.filter(pk__in=ids)


def report(
    view: CampaignView,
    id: str,
    history_filter: HistoryFilter = EVERYTHING,
    lines: slice = slice(None),
) -> ActionReport | None:
    """One action in full: as it stands, or else as it last stood."""
    versions = (
        view.campaign.actions.filter(ref=id)
        .exclude(fate__in=unseen_fates(view))
        .order_by("-pk")
    )
    return report_of_row(view, versions.values("pk")[:1], history_filter, lines)


def report_of_row(
    view: CampaignView,
    row: Any,
    history_filter: HistoryFilter = EVERYTHING,
    lines: slice = slice(None),
) -> ActionReport | None:
    entries = open_entries(view).filter(action=row, **history_filter.on_entries())
    return next(iter(_grouped(entries.order_by("pk"), lines)), None)


def standing_entries(view: CampaignView, character: str | None = None) -> Entries:
    return open_entries(view, character).filter(
        campaign=view.campaign, action__fate=Fate.STANDING
    )


def _runs(view: CampaignView) -> QuerySet[models.Action]:
    return view.campaign.actions.filter(fate=Fate.STANDING, kind="pass_time")


def start_of_run(view: CampaignView, week: int) -> int:
    """The first week of the run in which this one passed."""
    return (
        _runs(view)
        .filter(week__lte=week)
        .order_by("-week")
        .values_list("week", flat=True)
        .first()
        or week
    )


def is_latest_run(view: CampaignView, id: str) -> bool:
    return _runs(view).order_by("-week").values_list("ref", flat=True).first() == id


def from_action_on(view: CampaignView, id: str) -> Actions:
    """A standing action and all that has been played since."""
    actions = standing(view.campaign).order_by()
    return actions.filter(
        position__gte=Subquery(actions.filter(ref=id).values("position")[:1])
    )


def _story(view: CampaignView, character: str) -> Entries:
    return (
        standing_entries(view, character)
        .filter(~Q(kind__in=REVERSALS))
        .order_by("-position", "-pk")
    )


def story_of(
    view: CampaignView,
    character: str,
    skill: str = "",
    *,
    page: int = 1,
    size: int = 50,
) -> Page:
    """A character's entries, newest first."""
    entries = _story(view, character).filter(**{"skill": skill} if skill else {})
    rows = entries.values_list(*ENTRY_FIELDS)[(page - 1) * size : page * size + 1]
    found = [Entry(*row) for row in rows]
    return Page(found[:size], len(found) > size)


def lately(view: CampaignView, character: str, lines: int) -> Lately:
    story = _story(view, character).values_list("position", *ENTRY_FIELDS)
    rows = list(story[:lines])
    if not rows:
        return Lately([], 0, [])
    entries, newest, oldest = [Entry(*row[1:]) for row in rows], rows[0][0], rows[-1][0]
    if entries[0].week != view.game.week:
        return Lately(entries, oldest, [])
    if newest == oldest and len(rows) == lines:
        rows = list(story.filter(position=newest))
    return Lately(
        entries, oldest, [Entry(*row[1:]) for row in reversed(rows) if row[0] == newest]
    )


def changes_of_level(view: CampaignView, character: str | None = None) -> Entries:
    return standing_entries(view, character).filter(MOVED_A_LEVEL)


def changes_of_options(view: CampaignView) -> list[ActionReport]:
    actions = view.campaign.actions.filter(
        kind__in=("set_options", "decide"), fate=Fate.STANDING
    )
    return _grouped(
        open_entries(view)
        .filter(action__in=actions, kind="option")
        .order_by("-position", "pk")
    )
