"""The day on which a campaign starts, and reading it as people type it."""

import re
from datetime import date
from functools import lru_cache
from typing import Annotated

from pydantic import Field

from rules.basics import limits
from rules.basics.fields import MINUS_SIGNS, TYPED_NUMBER, Model
from rules.basics.wording import count, key, number
from rules.calendars.model import Date, WorldCalendar
from rules.calendars.presets import GREGORIAN

YEAR = r"(?P<year>-?[0-9]{1,9})"
DAY = r"(?P<day>[0-9]{1,4})"
# "day 73 of 1921", or the year alone.
BY_NUMBER = re.compile(rf"(?:day {DAY} of )?{YEAR}")
NUMBERED_DAY = re.compile(rf"{DAY}-{YEAR}")
ISO = re.compile(rf"{YEAR}-(?P<month>0?[1-9]|1[0-2])-{DAY}")
# What comes before the year in "14 March 1921" or "Spring 1220".
NAMED = re.compile(rf"(?P<rest>.+?),? {YEAR}")
DAY_AND_PERIOD = re.compile(rf"{DAY}(?:st|nd|rd|th)? (?P<period>.+)")


class StartDay(Model):
    year: Annotated[int, Field(ge=-limits.YEAR, le=limits.YEAR), TYPED_NUMBER]
    day: Annotated[int, Field(ge=1, description="Of the year."), TYPED_NUMBER] = 1

    def in_calendar(self, calendar: WorldCalendar) -> int:
        return calendar.days.before(self.year) + self.day - 1

    def __str__(self) -> str:
        return f"day {self.day} of {number(self.year)}"


@lru_cache(maxsize=256)
def start_on(when: date) -> StartDay:
    return StartDay(year=when.year, day=when.timetuple().tm_yday)


def read_start(calendar: WorldCalendar, typed: str) -> StartDay:
    """Read a date as the calendar writes it, or raise a `ValueError` that says why."""
    text = _comparable(typed[:200])
    found = BY_NUMBER.fullmatch(text)
    if not found and calendar.numbers_days:
        found = NUMBERED_DAY.fullmatch(text)
    if found:
        return _start(int(found["year"]), int(found["day"] or 1))
    date = _read_date(calendar, text)
    if date is None:
        example = calendar.write(calendar.days.before(1220))
        raise ValueError(f"That is no date in this calendar. Write it as in {example}.")
    period = calendar.periods[date.period]
    leap = calendar.is_leap(date.year)
    if not 1 <= date.day <= period.length(leap):
        days = count(period.length(leap), "day")
        raise ValueError(f"{period.name} has {days} in {number(date.year)}.")
    return _start(date.year, calendar.starts[leap][date.period] + date.day)


def _comparable(text: str) -> str:
    return key(text).translate(MINUS_SIGNS)


def _start(year: int, day: int) -> StartDay:
    if abs(year) > limits.YEAR:
        raise ValueError(f"Years run from −{limits.YEAR:,} to {limits.YEAR:,}.")
    if day < 1:
        raise ValueError("The days of a year count from 1.")
    return StartDay(year=year, day=day)


def _read_date(calendar: WorldCalendar, text: str) -> Date | None:
    iso = ISO.fullmatch(text)
    if iso and calendar is GREGORIAN:
        return Date(int(iso["year"]), int(iso["month"]) - 1, int(iso["day"]))
    named = NAMED.fullmatch(text)
    if not named:
        return None
    year = int(named["year"])
    names = [_comparable(period.name) for period in calendar.periods]
    if named["rest"] in names:
        return Date(year, names.index(named["rest"]), 1)
    parts = DAY_AND_PERIOD.fullmatch(named["rest"])
    if parts and parts["period"] in names:
        return Date(year, names.index(parts["period"]), int(parts["day"]))
    return None
