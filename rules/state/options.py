"""The options that rulesets share, and how an option is described on the rules page."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import Field, ValidationInfo, field_validator
from pydantic.fields import FieldInfo

from rules.basics import limits
from rules.basics.fields import Model, Positive, ShortName
from rules.basics.wording import count, number
from rules.calendars.choosing import CalendarChoice, calendar_of
from rules.calendars.presets import PRESETS
from rules.calendars.start_day import StartDay, read_start, start_on
from rules.calendars.timeline import EarlierTurn, Timeline, timeline_of
from rules.state.words import USUAL_WORDS, Words

# Room is left for 100,000 turns of seven days before the year 9999.
LAST_START_DATE = date(8000, 1, 1)
YEAR_ONE = StartDay(year=1)
CALENDAR_TITLES = {name: calendar.title for name, calendar in PRESETS.items()}
TIME_OPTIONS = frozenset(
    {"turn", "turn_days", "calendar", "start_date", "start_day", "earlier_turns"}
)


@dataclass(frozen=True)
class About:
    """How the rules page describes an option. Its texts can hold words: "{week}"."""

    title: str
    help: str
    # Whether the game's author is silent on it, so that the default is ours.
    house: bool = False
    choices: Mapping[str, str] | None = None
    unset: str = "none"
    # The presets under which it has any effect, if not all.
    presets: tuple[str, ...] = ()
    # For a title that makes sense only when a turn is called a week.
    title_for_other_turns: str = ""

    def worded(self, words: Words) -> Self:
        title = self.title
        if words.week != USUAL_WORDS.week:
            title = self.title_for_other_turns or title
        choices = None
        if self.choices:
            choices = {name: words.fill(text) for name, text in self.choices.items()}
        help = words.fill(self.help)
        return replace(self, title=words.fill(title), help=help, choices=choices)

    def in_words(self, value: Any) -> str:
        if value is None:
            return self.unset
        if isinstance(value, bool):
            return "on" if value else "off"
        if isinstance(value, int):
            return number(value)
        if self.choices and isinstance(value, str):
            return self.choices[value]
        return str(value)


class Options(Model):
    party_sheets: Annotated[
        bool,
        About(
            "Players see the party’s sheets",
            "When off, each player sees only their own sheets and history.",
        ),
    ] = True
    player_dice: Annotated[
        bool,
        About(
            "Players may type their own dice",
            "When off, the app rolls for any player who is asked.",
        ),
    ] = True
    turn: Annotated[
        ShortName,
        About(
            "A turn is called",
            "Time passes a turn at a time: a day, a month, a season, a year, "
            "or a word of your own.",
        ),
    ] = "week"
    turn_days: Annotated[
        Positive | None,
        About(
            "Days in a turn",
            "Left empty, a month, a season or a year follows the calendar.",
            unset="by its name",
        ),
    ] = None
    calendar: Annotated[
        CalendarChoice,
        About("Calendar", "How dates are written.", choices=CALENDAR_TITLES),
    ] = "gregorian"
    start_date: Annotated[
        Annotated[date, Field(le=LAST_START_DATE)] | None,
        About(
            "Date of {week} 1",
            "The start as a Gregorian date. Give this or `start_day`.",
            unset="no calendar",
        ),
    ] = None
    start_day: Annotated[
        StartDay | None,
        About(
            "Date of {week} 1",
            "Such as 14 March 1921 or Spring 1220. Each {week} then shows its date.",
            unset="no calendar",
        ),
        Field(validate_default=True),
    ] = None
    earlier_turns: Annotated[
        tuple[EarlierTurn, ...],
        Field(max_length=limits.CHANGES_OF_TURN),
        About("Earlier turns", "Kept as the turn changes, so that past dates hold."),
    ] = ()

    @field_validator("start_day", mode="before")
    @classmethod
    def _read_the_start(cls, value: object, info: ValidationInfo) -> object:
        if not isinstance(value, str):
            return value
        if "calendar" not in info.data:
            # The calendar is refused already, and a date means nothing without one.
            return None
        return read_start(calendar_of(info.data["calendar"]), value)

    @field_validator("start_day")
    @classmethod
    def _start_in_the_year(
        cls, given: StartDay | None, info: ValidationInfo
    ) -> StartDay | None:
        start = _start(given, info.data.get("start_date"))
        if start and "calendar" in info.data:
            days = calendar_of(info.data["calendar"]).days_in(start.year)
            if start.day > days:
                has = f"The year {number(start.year)} has {count(days, 'day')}"
                raise ValueError(f"{has}, so it has no day {start.day}.")
        return given

    @field_validator("earlier_turns")
    @classmethod
    def _in_order(cls, turns: tuple[EarlierTurn, ...]) -> tuple[EarlierTurn, ...]:
        for earlier, later in pairwise(turns):
            if earlier.before_week >= later.before_week:
                raise ValueError("Give these in order, the earliest first.")
        return turns

    @property
    def start(self) -> StartDay | None:
        """The start, by whichever of the two options it was given."""
        return _start(self.start_day, self.start_date)

    @property
    def written_start(self) -> str:
        start = self.start
        if start is None:
            return ""
        calendar = calendar_of(self.calendar)
        return calendar.write(start.in_calendar(calendar))

    @property
    def timeline(self) -> Timeline | None:
        """The campaign's dates. It has none until a start or a calendar is chosen."""
        start = self.start
        if start is None and self.calendar == "gregorian":
            return None
        return timeline_of(
            self.calendar,
            start or YEAR_ONE,
            self.earlier_turns,
            self.turn,
            self.turn_days,
        )

    @classmethod
    def about(cls, words: Words = USUAL_WORDS) -> dict[str, About]:
        """Return each option's description, by the option's name."""
        return _descriptions(cls, words)

    @classmethod
    def counting_weeks(cls) -> list[str]:
        """Return the options that are a number of weeks, or so much a week."""
        names = []
        for name, field in cls.model_fields.items():
            if name not in TIME_OPTIONS and "{" in _about(field).title:
                names.append(name)
        return names


def _start(start_day: StartDay | None, start_date: date | None) -> StartDay | None:
    if start_day is None and start_date is not None:
        return start_on(start_date)
    return start_day


@lru_cache(maxsize=64)
def _descriptions(model: type[Options], words: Words) -> dict[str, About]:
    fields = model.model_fields
    return {name: _about(field).worded(words) for name, field in fields.items()}


def _about(field: FieldInfo) -> About:
    return next(note for note in field.metadata if isinstance(note, About))


class CapacityOptions(Options):
    plans_per_character: Annotated[
        Positive,
        About(
            "Plans per character",
            "How many skills one character can work on at a time.",
            house=True,
        ),
    ] = 2
    teacher_places: Annotated[
        Positive,
        About(
            "Students per teacher",
            "Each subject counts. A teacher’s own page can differ.",
            house=True,
        ),
    ] = 3
    source_places: Annotated[
        Positive,
        About("Readers per source", "A source’s own page can differ.", house=True),
    ] = 2
