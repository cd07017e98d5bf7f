"""Levels through game time, read back from the history."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Q

from campaign import selectors, spans
from campaign.access import CampaignView
from rules.catalogue import catalogue
from rules.engine.ruleset import ruleset_of
from rules.history.spans import EVERY_WEEK, LEVEL, Difference, Span
from rules.state.game import Game

# These fill most of a history, and move no skill's level without a line that shows it.
# Every other kind is read whole, so a new kind of action is never missed.
TOLD_BY_THEIR_LINES = frozenset(
    {
        *("check", "group_check", "request_roll", "answer", "push", "spend_luck"),
        *("adjust", "set_condition", "plan", "end_plan", "pass_time"),
    }
)


class Climb(NamedTuple):
    """A level where it started, and at the end of each week in which it moved."""

    points: dict[int, float]
    start: int
    now: int

    @property
    def gained(self) -> int:
        return self.now - self.start

    @property
    def moved(self) -> bool:
        return len(set(self.points.values())) > 1


class Climbs:
    """Some characters' levels since the end of a week."""

    def __init__(self, view: CampaignView, characters: list[str], since: int) -> None:
        self.game = view.game
        self.characters = characters
        self.since = since
        self.span = _span_since(view, characters, since)

    def in_skills(self, skill: str = "") -> dict[str, dict[str, Climb]]:
        """Return the climbs by character and skill, in one skill or in all."""
        weekly: dict[tuple[str, str], dict[int, int]] = defaultdict(dict)
        for line in self.span.lines:
            if line.level_after is not None and line.level_before != line.level_after:
                weekly[line.character, line.skill][line.week] = line.level_after
        climbs: dict[str, dict[str, Climb]] = {}
        for who in self.characters:
            climbs[who] = {}
            for id, pool in self.game.sheet(who).items():
                if skill in ("", id):
                    level = self.span.level(who, id)
                    climbs[who][id] = self._climb(level, weekly[who, id], pool.level)
        return climbs

    def in_own_level(self) -> dict[str, Climb]:
        """Return the climb in each character's own level, if the rules give one."""
        if not _has_own_level(self.game):
            return {}
        climbs = {}
        for who in self.characters:
            now = self.game.characters[who][LEVEL]
            climbs[who] = self._climb(self.span.level(who), {}, now)
        return climbs

    def _climb(
        self, level: Difference | None, weekly: dict[int, int], now: int
    ) -> Climb:
        """Return one level's climb.

        `weekly` is what the history's lines say. They leave out a character's own level
        and a first sheet, which `level` supplies.
        """
        start = now
        first_week = self.since
        points: dict[int, float] = {}
        if level:
            start = level.start
            if level.written_down:
                first_week = level.moves[0].deed.week - 1
            for move in level.moves:
                if not move.steps and move.after is not None:
                    points[move.deed.week] = move.after
        points.update(weekly)
        points[first_week] = start
        points[self.game.week] = now
        return Climb(dict(sorted(points.items())), start, now)


def _span_since(view: CampaignView, characters: list[str], since: int) -> Span:
    theirs = Q(character__in=characters)
    # The week before is read too, since a ruling's line is dated back to its tie.
    moved = selectors.changes_of_level(view).filter(theirs, week__gte=since)
    kinds = []
    for kind, listing in catalogue(ruleset_of(view.game)).items():
        # An undo or a correction is not played: it strikes other actions.
        if listing.play and kind not in TOLD_BY_THEIR_LINES:
            kinds.append(kind)
    actions = view.campaign.actions.filter(kind__in=kinds, week__gt=since)
    sources = [moved, selectors.open_entries(view).filter(theirs, action__in=actions)]
    if _has_own_level(view.game):
        # Any action can move that, in a line that is about no skill.
        lines = selectors.standing_entries(view)
        sources.append(lines.filter(theirs, skill="", week__gte=since))
    return spans.behind(view, *sources, weeks=EVERY_WEEK[since:])


def _has_own_level(game: Game) -> bool:
    return any(tally.name == LEVEL for tally in game.rules.character_tallies)


def gained_in_all(
    climbs: Iterable[Climb], since: int, this_week: int
) -> dict[int, float]:
    """Return the running total of levels gained, at each week in which one moved."""
    moves: dict[int, float] = defaultdict(float, {since: 0, this_week: 0})
    for climb in climbs:
        before: float = climb.start
        for week, level in climb.points.items():
            moves[week] += level - before
            before = level
    totals = {}
    total = 0.0
    for week in sorted(moves):
        total += moves[week]
        totals[week] = total
    return totals
