"""A calendar as it is chosen: by name, or as a GM's own from the API or a form."""

import re
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from rules.basics import limits
from rules.basics.fields import TYPED_NUMBER, Model, ShortName
from rules.basics.wording import key, listing
from rules.calendars.model import Period, WorldCalendar
from rules.calendars.presets import PRESETS

# What a form sends as the calendar's name, beside the fields of an `OwnCalendar`.
OWN = "own"
OWN_TITLE = "Our own"
OWN_LABELS = {
    "periods": "Months and festivals",
    "leap_every": "A leap year in every",
    "weekdays": "Names of days",
}
PERIOD_LINE = re.compile(r"(.+?)[ ,:]+([0-9]{1,9})(?: ?/ ?([0-9]{1,9}))?")
# The comma in "Thaw 30, Frost 28", but not the one in "Moon 1, 30".
BETWEEN_PERIODS = re.compile(r"(?<=[0-9]) ?[,;](?=[^,;\n]*[^\W\d])")

Days = Annotated[int, Field(ge=0, le=limits.DAYS_IN_A_YEAR), TYPED_NUMBER]
LeapInterval = Annotated[int, Field(ge=2, le=limits.LEAP_INTERVAL), TYPED_NUMBER]


class OwnPeriod(Model):
    name: ShortName
    days: Days
    leap_days: Days | None = Field(None, description="If a leap year’s differ.")

    @property
    def period(self) -> Period:
        if self.leap_days is None:
            return Period(self.name, self.days, self.days)
        return Period(self.name, self.days, self.leap_days)

    def __str__(self) -> str:
        if self.period.leap_days == self.days:
            return f"{self.name} {self.days}"
        return f"{self.name} {self.days}/{self.leap_days}"


def _read_period(line: str) -> dict[str, Any]:
    """Read "Thaw 30", or "Frost 28/29" for one that a leap year changes."""
    text = " ".join(line.split())[:200]
    found = PERIOD_LINE.fullmatch(text)
    if not found:
        raise ValueError(f"“{text[:60]}” needs a name and its days, such as Thaw 30.")
    name, days, leap_days = found.groups()
    if len(name) > limits.SHORT_NAME_LENGTH:
        raise ValueError(f"“{name}” is over {limits.SHORT_NAME_LENGTH} characters.")
    if max(int(days), int(leap_days or 0)) > limits.DAYS_IN_A_YEAR:
        raise ValueError(f"{name} is over {limits.DAYS_IN_A_YEAR:,} days long.")
    return {"name": name, "days": days, "leap_days": leap_days}


def _periods_as_typed(value: object) -> object:
    if value is None:
        return []
    if not isinstance(value, str):
        return value
    lines = BETWEEN_PERIODS.sub("\n", value).splitlines()
    return [_read_period(line) for line in lines if line.strip()]


def _weekdays_as_typed(value: object) -> object:
    if value is None:
        return []
    if not isinstance(value, str):
        return value
    return [name for name in re.split(r"[,\n]", value) if name.strip()]


class OwnCalendar(Model):
    periods: Annotated[
        tuple[OwnPeriod, ...],
        Field(max_length=limits.PERIODS, description="Months and festivals, in order."),
        BeforeValidator(_periods_as_typed),
    ]
    leap_every: LeapInterval | None = Field(
        None,
        description="Years that this divides are leap years.",
        validate_default=True,
    )
    weekdays: Annotated[
        tuple[ShortName, ...],
        Field(max_length=limits.WEEKDAYS),
        BeforeValidator(_weekdays_as_typed),
    ] = ()

    @field_validator("periods")
    @classmethod
    def _make_a_year(cls, periods: tuple[OwnPeriod, ...]) -> tuple[OwnPeriod, ...]:
        names = set()
        for own in periods:
            if key(own.name) in names:
                raise ValueError(f"{own.name} is given twice.")
            if not own.days and not own.leap_days:
                raise ValueError(f"{own.name} has no days in any year.")
            names.add(key(own.name))
        for leap in (False, True):
            days = sum(own.period.length(leap) for own in periods)
            if not days:
                raise ValueError("Every year needs a day. Give a month, as in Thaw 30.")
            if days > limits.DAYS_IN_A_YEAR:
                most = f"the limit is {limits.DAYS_IN_A_YEAR:,}"
                raise ValueError(f"That makes a year of {days:,} days, and {most}.")
        return periods

    @field_validator("leap_every")
    @classmethod
    def _leap_years_differ(cls, every: int | None, info: ValidationInfo) -> int | None:
        if "periods" not in info.data:
            return every
        periods = info.data["periods"]
        leaping = [own for own in periods if own.period.leap_days != own.days]
        if leaping and not every:
            what = f"{leaping[0].name} changes in a leap year"
            raise ValueError(f"{what}, so say how often one comes.")
        if every and not leaping:
            how = "Give a month two lengths, as in Frost 28/29"
            raise ValueError(f"Nothing changes in a leap year. {how}.")
        return every

    def as_typed(self) -> dict[str, str]:
        return {
            "periods": "\n".join(map(str, self.periods)),
            "leap_every": str(self.leap_every or ""),
            "weekdays": ", ".join(self.weekdays),
        }

    def __str__(self) -> str:
        text = ", ".join(map(str, self.periods))
        if self.leap_every:
            text += f"; a leap year in every {self.leap_every}"
        if self.weekdays:
            text += f"; {', '.join(self.weekdays)}"
        return f"our own ({text})"


def _read_choice(value: object) -> object:
    """Read it here, so that a refusal speaks only of the kind that was meant."""
    if isinstance(value, dict | OwnCalendar):
        return OwnCalendar.model_validate(value)
    if not isinstance(value, str) or key(value) not in PRESETS:
        names = listing(PRESETS, "or")
        raise ValueError(f"Choose {names}, or give the periods of your own.")
    return key(value)


CalendarChoice = Annotated[
    Literal["gregorian", "harptos", "glorantha", "imperial", "seasons"] | OwnCalendar,
    BeforeValidator(_read_choice),
]


@lru_cache(maxsize=256)
def calendar_of(choice: str | OwnCalendar) -> WorldCalendar:
    if isinstance(choice, str):
        return PRESETS[choice]
    return WorldCalendar(
        OWN_TITLE,
        periods=tuple(own.period for own in choice.periods),
        leap_intervals=(choice.leap_every,) if choice.leap_every else (),
        weekdays=choice.weekdays,
    )
