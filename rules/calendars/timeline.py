"""The date on which each week of a campaign begins."""

from bisect import bisect_right
from datetime import date
from functools import lru_cache

from rules.basics.fields import Model, Positive, ShortName, WeekNumber
from rules.calendars.choosing import OwnCalendar, calendar_of
from rules.calendars.model import WorldCalendar
from rules.calendars.paces import pace_of
from rules.calendars.presets import GREGORIAN
from rules.calendars.start_day import StartDay


class EarlierTurn(Model):
    """What a turn was before the week in which it changed. Those keep their dates."""

    before_week: WeekNumber
    turn: ShortName
    turn_days: Positive | None = None


class Timeline:
    """Stretches of weeks, each with a first week, its day, and a pace."""

    def __init__(
        self,
        calendar: WorldCalendar,
        start: StartDay,
        earlier: tuple[EarlierTurn, ...],
        turn: str,
        turn_days: int | None,
    ) -> None:
        self.calendar = calendar
        self._weeks = [1]
        self._days = [start.in_calendar(calendar)]
        self._paces = []
        for stretch in earlier:
            pace = pace_of(calendar, stretch.turn, stretch.turn_days)
            turns = stretch.before_week - self._weeks[-1]
            self._days.append(pace.after(self._days[-1], turns))
            self._weeks.append(stretch.before_week)
            self._paces.append(pace)
        self._paces.append(pace_of(calendar, turn, turn_days))

    def day_of(self, week: int) -> int:
        index = self._stretch_of(week)
        return self._paces[index].after(self._days[index], week - self._weeks[index])

    def when(self, week: int) -> str:
        return self._paces[self._stretch_of(week)].write(self.day_of(week))

    def date_of(self, week: int) -> date | None:
        """Return the date, if it is a Gregorian one in the years 1 to 9999."""
        ordinal = self.day_of(week) + 1
        if self.calendar is GREGORIAN and 1 <= ordinal <= date.max.toordinal():
            return date.fromordinal(ordinal)
        return None

    def _stretch_of(self, week: int) -> int:
        return max(0, bisect_right(self._weeks, week) - 1)


@lru_cache(maxsize=256)
def timeline_of(
    choice: str | OwnCalendar,
    start: StartDay,
    earlier: tuple[EarlierTurn, ...],
    turn: str,
    turn_days: int | None,
) -> Timeline:
    return Timeline(calendar_of(choice), start, earlier, turn, turn_days)
