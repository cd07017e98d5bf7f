"""One model for every calendar. A date is a count of days from the start of year 1.

Years before 1 are numbered 0, −1 and so on, and their days count down from −1.
"""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from rules.basics.wording import number


class Period(NamedTuple):
    """A month, a season or a festival, with its length in common and leap years."""

    name: str
    days: int
    leap_days: int

    @property
    def is_festival(self) -> bool:
        """A single day is written without a number, and is no day of the week."""
        return max(self.days, self.leap_days) == 1

    def length(self, leap: bool) -> int:
        return self.leap_days if leap else self.days


class Date(NamedTuple):
    year: int
    # The index of the period in the year.
    period: int
    # The day of the period, from 1.
    day: int


class YearlyCount(NamedTuple):
    """Numbers from 0 the things that every year has so many of: days, or months."""

    common: int
    leap: int
    # Multiples of the first are leap years, but not of the second, unless of the third.
    intervals: tuple[int, ...]

    def before(self, year: int) -> int:
        """Return how many there are from the start of year 1 to that of this year."""
        past = year - 1
        leap_years = 0
        for index, interval in enumerate(self.intervals):
            leap_years += (-1) ** index * (past // interval)
        return past * self.common + leap_years * (self.leap - self.common)

    def locate(self, index: int) -> tuple[int, int]:
        """Return the year that holds the one of this index, and its index there."""
        cycle = max(self.intervals, default=1)
        # The average year gives a guess that is out by less than one leap interval.
        year = 1 + index * cycle // self.before(cycle + 1)
        while self.before(year) > index:
            year -= 1
        while self.before(year + 1) <= index:
            year += 1
        return year, index - self.before(year)


@dataclass(frozen=True)
class WorldCalendar:
    title: str
    periods: tuple[Period, ...]
    leap_intervals: tuple[int, ...] = ()
    # Year 1 begins with the first of them.
    weekdays: tuple[str, ...] = ()
    # Whether a turn of a month is one of its periods.
    has_months: bool = True
    # Whether a date is written as the day of the year and the year: 001-1105.
    numbers_days: bool = False

    def is_leap(self, year: int) -> bool:
        met = [interval for interval in self.leap_intervals if year % interval == 0]
        return len(met) % 2 == 1

    @cached_property
    def starts(self) -> dict[bool, list[int]]:
        """The days before each period, then in the year, by whether it is leap."""
        starts = {}
        for leap in (False, True):
            lengths = [period.length(leap) for period in self.periods]
            starts[leap] = list(accumulate(lengths, initial=0))
        return starts

    @cached_property
    def days(self) -> YearlyCount:
        common = self.starts[False][-1]
        return YearlyCount(common, self.starts[True][-1], self.leap_intervals)

    def days_in(self, year: int) -> int:
        return self.starts[self.is_leap(year)][-1]

    def date(self, day: int) -> Date:
        year, into_year = self.days.locate(day)
        starts = self.starts[self.is_leap(year)]
        period = bisect_right(starts, into_year) - 1
        return Date(year, period, into_year - starts[period] + 1)

    def day(self, date: Date) -> int:
        """Return the day of a date, or the last before it if that year lacks it."""
        starts = self.starts[self.is_leap(date.year)]
        into_year = min(starts[date.period] + date.day, starts[date.period + 1]) - 1
        return self.days.before(date.year) + into_year

    def weekday(self, day: int) -> str:
        """Return a day's name, if it has one."""
        date = self.date(day)
        if not self.weekdays or self.periods[date.period].is_festival:
            return ""
        festivals = [period for period in self.periods if period.is_festival]
        common = sum(period.days for period in festivals)
        leap = sum(period.leap_days for period in festivals)
        skipped = YearlyCount(common, leap, self.leap_intervals).before(date.year)
        for period in self.periods[: date.period]:
            if period.is_festival:
                skipped += period.length(self.is_leap(date.year))
        return self.weekdays[(day - skipped) % len(self.weekdays)]

    def write(self, day: int) -> str:
        """Write a date: "14 March 1921", "Midwinter 1492" or "001-1105"."""
        if self.numbers_days:
            year, into_year = self.days.locate(day)
            return f"{into_year + 1:03}-{number(year)}"
        date = self.date(day)
        if self.periods[date.period].is_festival:
            return self.write_period(day)
        return f"{date.day} {self.write_period(day)}"

    def write_period(self, day: int) -> str:
        """Write the period in which a day falls: "Spring 1220"."""
        if self.numbers_days:
            return self.write(day)
        date = self.date(day)
        return f"{self.periods[date.period].name} {number(date.year)}"
