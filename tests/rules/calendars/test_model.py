"""The one model, against `datetime` and against counting the days one by one."""

from datetime import date
from itertools import islice, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.basics import limits
from rules.calendars.model import Date, Period, WorldCalendar, YearlyCount
from rules.calendars.paces import pace_of
from rules.calendars.presets import GLORANTHA, GREGORIAN, HARPTOS, IMPERIAL, PRESETS, SEASONS
from rules.calendars.start_day import read_start

QUICK = settings(max_examples=60, deadline=None, derandomize=True)
TURNS = st.sampled_from(["day", "week", "month", "season", "year"])


@st.composite
def calendars(draw):
    lengths = draw(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)).filter(any), max_size=13))
    lengths.insert(draw(st.integers(0, len(lengths))), (draw(st.integers(1, 6)), draw(st.integers(1, 6))))
    periods = tuple(Period(f"Moon {index}", *days) for index, days in enumerate(lengths))
    return WorldCalendar("Any", periods, (draw(st.integers(2, 9)),), tuple("abcde"[: draw(st.integers(0, 5))]))


def dates_from(calendar, year):
    """Every date from the start of this year, by walking through the periods."""
    while True:
        leap = bool(calendar.leap_intervals) and year % calendar.leap_intervals[0] == 0
        for index, period in enumerate(calendar.periods):
            for day in range(period.leap_days if leap else period.days):
                yield Date(year, index, day + 1)
        year += 1


def assert_counts_day_by_day(calendar):
    walked = list(islice(dates_from(calendar, -5), 12 * max(calendar.days[:2])))
    zero = next(index for index, each in enumerate(walked) if each.year == 1)
    named = []
    for day, each in enumerate(walked, -zero):
        assert (calendar.date(day), calendar.day(each)) == (each, day)
        assert read_start(calendar, calendar.write(day)).in_calendar(calendar) == day
        if calendar.weekdays and not calendar.periods[each.period].is_festival:
            named.append(calendar.weekdays.index(calendar.weekday(day)))
    assert all((today + 1) % len(calendar.weekdays) == tomorrow for today, tomorrow in pairwise(named))


@pytest.mark.parametrize("calendar", [HARPTOS, GLORANTHA, IMPERIAL, SEASONS], ids=lambda each: each.title)
def test_a_preset_agrees_with_counting_day_by_day_from_before_year_1(calendar):
    assert_counts_day_by_day(calendar)


@QUICK
@given(calendars())
def test_any_calendar_agrees_with_counting_day_by_day(calendar):
    assert_counts_day_by_day(calendar)


@settings(QUICK, max_examples=300)
@given(st.dates() | st.sampled_from([date(1900, 3, 1), date(2000, 2, 29), date(2000, 12, 31), date.min, date.max]))
def test_gregorian_dates_are_those_of_datetime(when):
    day = when.toordinal() - 1
    assert GREGORIAN.date(day) == (when.year, when.month - 1, when.day)
    assert f"{GREGORIAN.weekday(day)} {GREGORIAN.write(day)}" == f"{when:%A} {when.day} {when:%B} {when.year}"
    assert read_start(GREGORIAN, when.isoformat()).in_calendar(GREGORIAN) == day


@QUICK
@given(st.dates(max_value=date(1000, 1, 1)), st.integers(0, limits.LAST_WEEK))
def test_a_gregorian_month_keeps_its_day_or_takes_the_months_last(start, turns):
    later = date.fromordinal(pace_of(GREGORIAN, "month", None).after(start.toordinal() - 1, turns) + 1)
    assert (later.year - start.year) * 12 + later.month - start.month == turns
    is_last = date.fromordinal(later.toordinal() + 1).day == 1
    assert later.day == start.day or (later.day < start.day and is_last)


@QUICK
@given(calendars(), TURNS, st.integers(-300, 300))
def test_any_turn_starts_on_the_first_day_and_never_goes_back(calendar, turn, start):
    days = [pace_of(calendar, turn, None).after(start, turns) for turns in range(40)]
    assert days[0] == start
    assert all(earlier < later for earlier, later in pairwise(days))


@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.parametrize("turn", ["month", "season", "year"])
def test_a_turn_that_follows_the_calendar_is_back_on_new_years_day_after_thousands_of_years(name, turn):
    calendar = PRESETS[name]
    a_year = {"month": 12, "season": 6 if calendar is GLORANTHA else 4, "year": 1}[turn]
    start = calendar.days.before(-40)
    assert pace_of(calendar, turn, None).after(start, 8001 * a_year) == calendar.days.before(7961)


def test_the_last_turn_takes_no_more_sums_than_the_second(monkeypatch):
    sums, before = [], YearlyCount.before
    monkeypatch.setattr(YearlyCount, "before", lambda self, year: sums.append(year) or before(self, year))
    pace = pace_of(GREGORIAN, "month", None)
    pace.after(700_040, 1)
    second = len(sums)
    pace.after(700_040, limits.LAST_WEEK)
    assert len(sums) - second <= second + 2


def test_the_presets_have_the_years_that_their_games_give():
    lengths = {name: (calendar.days_in(1491), calendar.days_in(1492)) for name, calendar in PRESETS.items()}
    assert lengths == {
        "gregorian": (365, 366),
        "harptos": (365, 366),
        "glorantha": (294, 294),
        "imperial": (365, 365),
        "seasons": (364, 364),
    }
    assert [IMPERIAL.weekday(IMPERIAL.days.before(1105) + day) for day in (0, 1, 364)] == ["", "Wonday", "Senday"]
