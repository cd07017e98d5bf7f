"""The history as one person may read it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import (
    IntegerField,
    Q,
    QuerySet,
    Subquery,
)
from django.db.models.expressions import RawSQL

from campaign import models
from campaign.access import CampaignView
from campaign.ledger.read import ENTRY_FIELDS, standing
from campaign.models.ledger import MOVED_A_LEVEL
from rules.basics import limits, wording
from rules.engine.entries import Entry
from rules.history.undo import REVERSALS, UNCORRECTABLE
from rules.state.game import Game
from rules.state.records import Counter, Skill

Fate = models.Action.Fate
Actions = QuerySet[models.Action]
Entries = QuerySet[models.Entry]
# In the order of `ActionReport`'s fields.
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
REPORT_COLUMNS = ["action", *JOINED_FIELDS, *ENTRY_FIELDS]
LAST_PAGE = 100_000
LOG_LINES = 30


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
        """The outcome of its first check, if that has one."""
        for entry in self.entries:
            if entry.kind == "check":
                return entry.outcome or None
        return None


class HistoryFilter(NamedTuple):
    """What the history is narrowed to. Characters and skills are given by id."""

    character: str = ""
    skill: str = ""
    week: int | None = None
    kind: str = ""
    # The name of a counter or an attribute, and the id of that counter. An entry can be
    # about either, or about the skill, which may have the same name.
    subject: str = ""
    counter: str = ""

    def about(self, game: Game, name: str) -> "HistoryFilter | None":
        """Returns this filter for the skill, counter or attribute of a name, if any."""
        skill = game.named(Skill, name)
        found = self._replace(skill=skill.id if skill else "")
        if counter := game.named(Counter, name):
            return found._replace(subject=counter.name, counter=counter.id)
        for attribute in game.attributes():
            if wording.key(attribute) == wording.key(name):
                return found._replace(subject=attribute)
        return found if skill else None

    def on_entries(self) -> Q:
        """Returns the condition on entries, which is false if it narrows nothing."""
        about = Q()
        if self.skill:
            about |= Q(skill=self.skill)
        if self.subject:
            about |= Q(skill="", subject=self.subject)
        if self.counter:
            about |= Q(skill="", facts__counter__icontains=self.counter)
            about |= Q(skill="", facts__counters__icontains=self.counter)
        if self.character:
            about &= Q(character=self.character)
        if self.week:
            about &= Q(week=self.week)
        return about

    def on_actions(self, view: CampaignView, through: str = "") -> Q:
        """Returns the condition on actions, which are reached by the path `through`."""
        condition = ~Q((f"{through}fate__in", unseen_fates(view)))
        if self.kind:
            condition &= Q((f"{through}kind__in", self.kind.split()))
        return condition


EVERYTHING = HistoryFilter()


class Page(NamedTuple):
    items: list[Any]
    more: bool


class Log(list[ActionReport]):
    # What remains of the latest run that stopped early. Weeks passed since, as with
    # real dice, count towards it.
    weeks_left = 0


class Lately(NamedTuple):
    """The end of one character's story."""

    # Newest first, and the position of the oldest action that they reach.
    entries: list[Entry]
    since: int
    # What the latest action says of the character, in order, if that was this week.
    latest: list[Entry]


def unseen_fates(view: CampaignView) -> list[str]:
    """Returns the fates of rows that are left out, since newer ones stand for them."""
    if view.gm:
        return [Fate.REPLAYED]
    return [Fate.REPLAYED, Fate.AMENDED]


def fate_as_told(fate: str) -> str:
    if fate == Fate.AMENDED:
        return Fate.CORRECTED
    return fate


def may_see(view: CampaignView, entries: Iterable[Entry]) -> list[Entry]:
    """Returns those of the entries that are open to this person."""
    if view.gm:
        return list(entries)
    seen = []
    for entry in entries:
        if entry.secret:
            continue
        if not entry.character or entry.character in view.readable:
            seen.append(entry)
    return seen


def open_entries(view: CampaignView, character: str | None = None) -> Entries:
    """Returns the stored entries that `may_see` would keep, or one character's."""
    if view.gm:
        entries = models.Entry.objects.all()
    else:
        entries = models.Entry.objects.filter(secret=False)
    if character is None:
        if view.gm:
            return entries
        return entries.filter(character__in=["", *view.readable])
    # Given both a list and one of its members, SQLite reads the whole list's history.
    if view.gm or character in view.readable:
        return entries.filter(character=character)
    return entries.none()


def grouped(entries: Entries, limit: slice = slice(None)) -> list[ActionReport]:
    return _as_reports(entries.values_list(*REPORT_COLUMNS)[limit])


def _as_reports(rows: Iterable[Sequence[Any]]) -> list[ActionReport]:
    """Gathers rows of `REPORT_COLUMNS` into one report for each action."""
    reports: dict[int, ActionReport] = {}
    width = 1 + len(JOINED_FIELDS)
    for row in rows:
        key = row[0]
        if key not in reports:
            reports[key] = ActionReport(*row[1:width])
        reports[key].entries.append(Entry(*row[width:]))
    return list(reports.values())


def log(view: CampaignView) -> Log:
    """Returns the latest headlines that stand. A GM's first is what undo takes back."""
    entries = open_entries(view).filter(
        ~Q(action__kind__in=REVERSALS),
        action__campaign=view.campaign,
        action__fate=Fate.STANDING,
        headline=True,
    )
    entries = entries.order_by("-action__position", "-action__id", "pk")
    # Asked with the log, since every check's reply needs both.
    entries = entries.annotate(aim=_week_aimed_for(view))
    rows = list(entries.values_list(*REPORT_COLUMNS, "aim")[:LOG_LINES])
    found = Log(_as_reports(row[:-1] for row in rows))
    if not rows:
        return found
    if aim := rows[0][-1]:
        found.weeks_left = aim - view.game.week
    return found


def _week_aimed_for(view: CampaignView) -> RawSQL:
    """Returns SQL for the week that the latest unfinished run was meant to reach.

    The ORM would take longer to write this query than the database takes to answer it.
    """
    if connection.vendor == "sqlite":
        weeks = "json_extract(r.request, '$.weeks')"
    else:
        weeks = "(r.request ->> 'weeks')::int"
    # Other kinds of action have a "weeks" that is no number, and PostgreSQL may test
    # conditions in any order.
    aim = f"r.week + CASE WHEN r.kind = 'pass_time' THEN {weeks} END"
    query = f"""
        SELECT {aim} FROM {models.Action._meta.db_table} r
        WHERE r.campaign_id = %s AND r.kind = 'pass_time' AND r.fate = %s
            AND r.week > %s AND {aim} > %s
        ORDER BY r.week DESC LIMIT 1
    """
    now = view.game.week
    values = [view.campaign.pk, Fate.STANDING.value, now - limits.WEEKS_IN_A_RUN, now]
    return RawSQL(query, values, IntegerField())


def report(
    view: CampaignView,
    id: str,
    history_filter: HistoryFilter = EVERYTHING,
    lines: slice = slice(None),
) -> ActionReport | None:
    """Returns one action in full: as it stands, or else as it last stood."""
    versions = view.campaign.actions.filter(ref=id).exclude(fate__in=unseen_fates(view))
    newest = versions.order_by("-pk").values("pk")[:1]
    return report_of_row(view, newest, history_filter, lines)


def report_of_row(
    view: CampaignView,
    row: Any,
    history_filter: HistoryFilter = EVERYTHING,
    lines: slice = slice(None),
) -> ActionReport | None:
    """Returns the action with this primary key, if this person may read any of it."""
    entries = open_entries(view).filter(history_filter.on_entries(), action=row)
    reports = grouped(entries.order_by("pk"), lines)
    if not reports:
        return None
    return reports[0]


def standing_entries(view: CampaignView, character: str | None = None) -> Entries:
    entries = open_entries(view, character)
    return entries.filter(campaign=view.campaign, action__fate=Fate.STANDING)


def _runs_newest_first(view: CampaignView) -> Actions:
    runs = view.campaign.actions.filter(fate=Fate.STANDING, kind="pass_time")
    return runs.order_by("-week")


def start_of_run(view: CampaignView, week: int) -> int:
    """Returns the first week of the run in which this one passed."""
    runs = _runs_newest_first(view).filter(week__lte=week)
    return runs.values_list("week", flat=True).first() or week


def is_latest_run(view: CampaignView, id: str) -> bool:
    return _runs_newest_first(view).values_list("ref", flat=True).first() == id


def from_action_on(view: CampaignView, id: str) -> Actions:
    """Returns a standing action and all that has been played since."""
    actions = standing(view.campaign).order_by()
    position = actions.filter(ref=id).values("position")[:1]
    return actions.filter(position__gte=Subquery(position))


def _story(view: CampaignView, character: str) -> Entries:
    entries = standing_entries(view, character).exclude(kind__in=REVERSALS)
    return entries.order_by("-position", "-pk")


def story_of(
    view: CampaignView,
    character: str,
    skill: str = "",
    *,
    page: int = 1,
    size: int = 50,
) -> Page:
    """Returns a page of a character's entries, newest first."""
    entries = _story(view, character)
    if skill:
        entries = entries.filter(skill=skill)
    rows = entries.values_list(*ENTRY_FIELDS)[(page - 1) * size : page * size + 1]
    found = [Entry(*row) for row in rows]
    return Page(found[:size], len(found) > size)


def lately(view: CampaignView, character: str, lines: int) -> Lately:
    """Returns the last few lines of a character's story."""
    story = _story(view, character).values_list("position", *ENTRY_FIELDS)
    rows = list(story[:lines])
    if not rows:
        return Lately([], 0, [])
    entries = [Entry(*row[1:]) for row in rows]
    newest = rows[0][0]
    oldest = rows[-1][0]
    if entries[0].week != view.game.week:
        return Lately(entries, oldest, [])
    if newest == oldest and len(rows) == lines:
        # The latest action may have more lines than were read.
        rows = list(story.filter(position=newest))
    latest = [Entry(*row[1:]) for row in reversed(rows) if row[0] == newest]
    return Lately(entries, oldest, latest)


def changes_of_level(view: CampaignView, character: str | None = None) -> Entries:
    return standing_entries(view, character).filter(MOVED_A_LEVEL)


def changes_of_options(view: CampaignView) -> list[ActionReport]:
    kinds = ("set_options", "decide")
    actions = view.campaign.actions.filter(kind__in=kinds, fate=Fate.STANDING)
    entries = open_entries(view).filter(action__in=actions, kind="option")
    return grouped(entries.order_by("-position", "pk"))
