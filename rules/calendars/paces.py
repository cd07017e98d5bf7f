"""How far the date moves as a week passes.

A turn that is called a month, a season or a year follows the calendar, so that uneven
lengths never make it drift. Any other is so many days.
"""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Protocol

from rules.basics.wording import key, number
from rules.calendars.model import WorldCalendar, YearlyCount
from rules.calendars.presets import SEASONS

DAYS_BY_NAME = {"day": 1, "tenday": 10, "fortnight": 14}
USUAL_WEEK = 7
# A year of so few periods is a year of seasons.
MOST_SEASONS = 6

# The days of the year before each of its parts, by whether it is a leap year.
Starts = dict[bool, list[int]]


class Pace(Protocol):
    def after(self, day: int, turns: int) -> int:
        """Return the day that comes so many turns after this one."""

    def write(self, day: int) -> str:
        """Write the turn that begins on this day."""


@dataclass(frozen=True)
class ByDays:
    calendar: WorldCalendar
    days: int

    def after(self, day: int, turns: int) -> int:
        return day + turns * self.days

    def write(self, day: int) -> str:
        """Name the day of the week too, unless every turn would have the same."""
        date = self.calendar.write(day)
        weekdays = self.calendar.weekdays
        if weekdays and self.days % len(weekdays):
            return f"{self.calendar.weekday(day)} {date}".lstrip()
        return date


@dataclass(frozen=True)
class ByYears:
    calendar: WorldCalendar

    def after(self, day: int, turns: int) -> int:
        date = self.calendar.date(day)
        return self.calendar.day(date._replace(year=date.year + turns))

    def write(self, day: int) -> str:
        return number(self.calendar.date(day).year)


class ByParts:
    """Each turn is `step` parts of the year. It keeps its day in the part if it can."""

    def __init__(self, calendar: WorldCalendar, starts: Starts, step: int = 1) -> None:
        self.calendar = calendar
        self.starts = starts
        self.step = step
        self.are_periods = starts == _period_starts(calendar)
        common = len(starts[False])
        self.parts = YearlyCount(common, len(starts[True]), calendar.leap_intervals)

    def after(self, day: int, turns: int) -> int:
        part = self._part_of(day)
        into_part = day - self._first_day(part)
        later = part + turns * self.step
        return min(self._first_day(later) + into_part, self._first_day(later + 1) - 1)

    def write(self, day: int) -> str:
        if self.are_periods:
            return self.calendar.write_period(self._first_day(self._part_of(day)))
        return self.calendar.write(day)

    def _part_of(self, day: int) -> int:
        year, into_year = self.calendar.days.locate(day)
        starts = self.starts[self.calendar.is_leap(year)]
        return self.parts.before(year) + bisect_right(starts, into_year) - 1

    def _first_day(self, part: int) -> int:
        year, index = self.parts.locate(part)
        starts = self.starts[self.calendar.is_leap(year)]
        return self.calendar.days.before(year) + starts[index]


def pace_of(calendar: WorldCalendar, turn: str, days: int | None) -> Pace:
    name = key(turn)
    if name == "season" and calendar is SEASONS:
        # Its seasons have days only so that shorter turns can be counted.
        return _seasons(calendar)
    if days:
        return ByDays(calendar, days)
    if name == "year":
        return ByYears(calendar)
    if name == "season":
        return _seasons(calendar)
    if name == "month" and calendar.has_months:
        return ByParts(calendar, _period_starts(calendar))
    if name == "month":
        return ByParts(calendar, _even_starts(calendar, 12))
    week = len(calendar.weekdays) or USUAL_WEEK
    return ByDays(calendar, DAYS_BY_NAME.get(name, week))


def _seasons(calendar: WorldCalendar) -> Pace:
    starts = _period_starts(calendar)
    periods = len(starts[False])
    if 1 < periods <= MOST_SEASONS:
        return ByParts(calendar, starts)
    if periods % 4 == 0 and periods == len(starts[True]):
        return ByParts(calendar, starts, step=periods // 4)
    return ByParts(calendar, _even_starts(calendar, 4))


def _period_starts(calendar: WorldCalendar) -> Starts:
    """A festival goes with the period before it, unless the year has nothing else."""
    starts = {}
    for leap, offsets in calendar.starts.items():
        months = []
        festivals = []
        for period, offset in zip(calendar.periods, offsets, strict=False):
            if period.length(leap) and period.is_festival:
                festivals.append(offset)
            elif period.length(leap):
                months.append(offset)
        starts[leap] = months or festivals
    return starts


def _even_starts(calendar: WorldCalendar, parts: int) -> Starts:
    """Cut the year into parts that differ by a day at most."""
    starts = {}
    for leap, offsets in calendar.starts.items():
        days = offsets[-1]
        starts[leap] = sorted({days * part // parts for part in range(parts)})
    return starts
