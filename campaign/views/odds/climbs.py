"""Levels through game time, read back from the history."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from campaign import selectors, spans
from campaign.access import CampaignView
from rules.engine.ruleset import ruleset_of
from rules.history.spans import EVERY_WEEK, LEVEL, WRITING_DOWN, Difference, Span

# These can write a skill down at its base, or move a character's own level, with no line that shows a level moving.
BY_HAND = ("award", *WRITING_DOWN)


class Climb(NamedTuple):
    """A level at the end of each week in which it moved. Its first point is where it started."""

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
        self.game, self.characters, self.since = view.game, characters, since
        self.span = _span_since(view, characters, since)

    def in_skills(self, skill: str = "") -> dict[str, dict[str, Climb]]:
        """By character, then by skill."""
        weekly: dict[tuple[str, str], dict[int, int]] = defaultdict(dict)
        for line in self.span.lines:
            if line.level_after is not None and line.level_before != line.level_after:
                weekly[line.character, line.skill][line.week] = line.level_after
        climbs: dict[str, dict[str, Climb]] = {who: {} for who in self.characters}
        for who in self.characters:
            for id, pool in self.game.sheet(who).items():
                if skill in ("", id):
                    climbs[who][id] = self._climb(
                        self.span.level(who, id), weekly[who, id], pool.level
                    )
        return climbs

    def in_own_level(self) -> dict[str, Climb]:
        """Empty unless characters have a level, as in Chimera."""
        if all(tally.name != LEVEL for tally in self.game.rules.character_tallies):
            return {}
        return {
            who: self._climb(self.span.level(who), {}, self.game.characters[who][LEVEL])
            for who in self.characters
        }

    def _climb(
        self, level: Difference | None, weekly: dict[int, int], now: int
    ) -> Climb:
        """`weekly` is what the lines say. They are silent on a character's own level, and on a first sheet."""
        start, first_week, points = now, self.since, dict(weekly)
        if level:
            start = level.start
            if level.written_down:
                first_week = level.moves[0].deed.week - 1
            points = {
                move.deed.week: move.after
                for move in level.moves
                if not move.steps and move.after is not None
            }
            points |= weekly
        points |= {first_week: start, self.game.week: now}
        return Climb(dict(sorted(points.items())), start, now)


def _span_since(view: CampaignView, characters: list[str], since: int) -> Span:
    # The week before is read too, since a ruling's line is dated back to its tie.
    moved = selectors.changes_of_level(view).filter(
        character__in=characters, week__gte=since
    )
    actions = view.campaign.actions.filter(
        kind__in=(*BY_HAND, *ruleset_of(view.game).own_kinds), week__gt=since
    )
    by_hand = selectors.open_entries(view).filter(
        action__in=actions, character__in=characters
    )
    return spans.behind(view, moved, by_hand, weeks=EVERY_WEEK[since:])


def gained_in_all(
    climbs: Iterable[Climb], since: int, this_week: int
) -> dict[int, float]:
    moves: dict[int, float] = defaultdict(float, {since: 0, this_week: 0})
    for each in climbs:
        before: float = each.start
        for week, level in each.points.items():
            moves[week] += level - before
            before = level
    total = 0.0
    return {week: (total := total + moves[week]) for week in sorted(moves)}
