"""The calendars that a campaign can choose by name."""

from rules.calendars.model import Period, WorldCalendar


def _periods(days: int, *names: str) -> list[Period]:
    return [Period(name, days, days) for name in names]


GREGORIAN = WorldCalendar(
    "Gregorian",
    periods=(
        *_periods(31, "January"),
        Period("February", 28, 29),
        *_periods(31, "March"),
        *_periods(30, "April"),
        *_periods(31, "May"),
        *_periods(30, "June"),
        *_periods(31, "July", "August"),
        *_periods(30, "September"),
        *_periods(31, "October"),
        *_periods(30, "November"),
        *_periods(31, "December"),
    ),
    leap_intervals=(4, 100, 400),
    weekdays=(
        "Monday",
        "Tuesday",
        "Wednesday",
        "Thursday",
        "Friday",
        "Saturday",
        "Sunday",
    ),
)
HARPTOS = WorldCalendar(
    "Harptos (Forgotten Realms)",
    periods=(
        *_periods(30, "Hammer"),
        *_periods(1, "Midwinter"),
        *_periods(30, "Alturiak", "Ches", "Tarsakh"),
        *_periods(1, "Greengrass"),
        *_periods(30, "Mirtul", "Kythorn", "Flamerule"),
        *_periods(1, "Midsummer"),
        Period("Shieldmeet", 0, 1),
        *_periods(30, "Eleasis", "Eleint"),
        *_periods(1, "Highharvestide"),
        *_periods(30, "Marpenoth", "Uktar"),
        *_periods(1, "Feast of the Moon"),
        *_periods(30, "Nightal"),
    ),
    leap_intervals=(4,),
)
GLORANTHA = WorldCalendar(
    "Glorantha",
    periods=(
        *_periods(56, "Sea Season", "Fire Season", "Earth Season"),
        *_periods(56, "Dark Season", "Storm Season"),
        *_periods(14, "Sacred Time"),
    ),
    weekdays=(
        "Freezeday",
        "Waterday",
        "Clayday",
        "Windsday",
        "Fireday",
        "Wildday",
        "Godsday",
    ),
    has_months=False,
)
IMPERIAL = WorldCalendar(
    "Imperial (Traveller)",
    periods=(*_periods(1, "Holiday"), *_periods(364, "Numbered days")),
    weekdays=("Wonday", "Tuday", "Thirday", "Forday", "Fiday", "Sixday", "Senday"),
    has_months=False,
    numbers_days=True,
)
# Thirteen weeks each, so that weeks and seasons begin together.
SEASONS = WorldCalendar(
    "Four seasons",
    periods=tuple(_periods(91, "Spring", "Summer", "Autumn", "Winter")),
    has_months=False,
)

PRESETS = {
    "gregorian": GREGORIAN,
    "harptos": HARPTOS,
    "glorantha": GLORANTHA,
    "imperial": IMPERIAL,
    "seasons": SEASONS,
}
