from datetime import date

import pytest

from rules.basics import limits
from rules.calendars.choosing import OwnCalendar
from tests.rules.tabletop import Tabletop, words

OWN = {
    "periods": [{"name": "Thaw", "days": 20}, {"name": "Feast", "days": 0, "leap_days": 1}, {"name": "Ice", "days": 9}],
    "leap_every": 3,
    "weekdays": ["Sun", "Moon", "Star"],
}


def whens(table, turns):
    return [table.game.when(week) for week in range(1, turns + 1)]


@pytest.mark.parametrize(
    ("calendar", "turn", "start", "expected"),
    [
        ("seasons", "season", "Autumn 1220", ["Autumn 1220", "Winter 1220", "Spring 1221"]),
        ("glorantha", "season", "Storm Season 1625", ["Storm Season 1625", "Sacred Time 1625", "Sea Season 1626"]),
        ("glorantha", "day", "1625", ["Freezeday 1 Sea Season 1625", "Waterday 2 Sea Season 1625"]),
        ("imperial", "week", "358-1105", ["358-1105", "365-1105", "007-1106"]),
        ("harptos", "month", "Flamerule 1492", ["Flamerule 1492", "Eleasis 1492", "Eleint 1492"]),
        ("harptos", "tenday", "21 Hammer 1492", ["21 Hammer 1492", "Midwinter 1492", "10 Alturiak 1492"]),
        ("gregorian", "month", "1920-01-31", ["January 1920", "February 1920", "March 1920"]),
        ("gregorian", "season", "1st December 1920", ["December 1920", "March 1921"]),
        ("gregorian", "year", "−1", ["−1", "0", "1"]),
        (OWN, "day", "20 Thaw 3", ["Star 20 Thaw 3", "Feast 3", "Sun 1 Ice 3"]),
        (OWN, "week", "8 Ice -1", ["8 Ice −1", "2 Thaw 0"]),
    ],
)
def test_each_turn_is_written_in_the_games_own_terms(calendar, turn, start, expected):
    table = Tabletop(calendar=calendar, turn=turn, start_day=start)
    assert whens(table, len(expected)) == expected


def test_a_number_of_days_is_exact_but_one_of_four_seasons_is_always_a_season():
    assert Tabletop(turn="month", turn_days=30, start_day="1921").game.date_of(2) == date(1921, 1, 31)
    assert Tabletop(turn="season", turn_days=90, calendar="seasons", start_day="1220").game.when(401) == "Spring 1320"


def test_there_are_no_dates_until_a_start_or_a_calendar_is_chosen():
    assert whens(Tabletop(turn="season"), 1) == [""]
    assert whens(Tabletop(calendar="harptos"), 1) == ["1 Hammer 1"]


def test_a_date_past_the_year_9999_is_written_though_the_api_has_none():
    game = Tabletop(turn="year", start_date="8000-01-01").game
    assert (game.when(limits.LAST_WEEK), game.date_of(limits.LAST_WEEK)) == ("107999", None)


def test_a_new_turn_applies_from_now_and_the_past_keeps_its_dates():
    table = Tabletop(turn="season", calendar="seasons", start_day="1220")
    table.do("pass_time", weeks=2)
    table.do("set_options", options={"turn": "month"})
    table.do("set_options", options={"turn": "day"})
    table.do("pass_time", weeks=2)
    table.do("set_options", options={"turn": "season"})
    assert whens(table, 6) == [
        "Spring 1220",
        "Summer 1220",
        "1 Autumn 1220",
        "2 Autumn 1220",
        "Autumn 1220",
        "Winter 1220",
    ]


def test_correcting_a_run_moves_the_change_of_turn_that_followed_it():
    table = Tabletop(start_date="1921-01-01")
    run = table.do("pass_time", weeks=2)
    table.do("set_options", options={"turn": "day"})
    table.correct(run, {"weeks": 1})
    assert [table.game.date_of(week).day for week in (1, 2, 3)] == [1, 8, 9]


def test_the_start_has_two_names_and_the_one_that_changes_holds():
    table = Tabletop(start_date="1921-03-14")
    said = words(table.do("set_options", options={"start_day": {"year": 1930, "day": 32}}))
    assert said.count("Date of week 1") == 1
    assert "14 March 1921 → 1 February 1930" in said
    assert table.game.options["start_date"] == "1930-02-01"
    table.do("set_options", options=table.game.options | {"start_date": "1940-01-02"})
    assert whens(table, 1) == ["2 January 1940"]
    table.do("set_options", options={"start_day": None})
    assert whens(table, 1) == [""]
    table.do("set_options", options={"start_day": "1950"})
    table.do("set_options", options={"start_date": None})
    assert whens(table, 1) == [""]


def test_the_gm_is_told_what_now_counts_the_new_turn():
    table = Tabletop("kore")
    assert "“Seasons that count as a month of lessons” is 4" in words(
        table.do("set_options", options={"turn": "season"})
    )
    assert "a month of lessons is 4 seasons here" in str(table.game.rules.how_it_plays())


def own(**changes):
    return {"calendar": OWN | changes}


@pytest.mark.parametrize(
    ("options", "field", "why"),
    [
        ({"calendar": "mayan"}, "calendar", "Choose gregorian, harptos"),
        ({"calendar": "own"}, "calendar:periods", "Every year needs a day"),
        (own(periods="Feast 0/1"), "calendar:periods", "Every year needs a day"),
        (own(periods="Thaw 30\nIce"), "calendar:periods", "“Ice” needs a name and its days"),
        (own(periods="Thaw 30\nthaw 1/2"), "calendar:periods", "thaw is given twice"),
        (own(periods="Thaw 30\nIce 0"), "calendar:periods", "Ice has no days in any year"),
        (own(periods="Thaw 9000\nIce 999/1000"), "calendar:periods", "10,000 days, and the limit is 9,999"),
        (own(periods="\n".join(f"M{n} 2" for n in range(61))), "calendar:periods", "at most 60"),
        (own(periods="Thaw 30"), "calendar:leap_every", "Nothing changes in a leap year"),
        (own(leap_every=None), "calendar:leap_every", "Feast changes in a leap year, so say how often"),
        (own(leap_every=0), "calendar:leap_every", "2 or more"),
        ({"calendar": "harptos", "start_day": "Shieldmeet 1493"}, "start_day", "Shieldmeet has 0 days in 1493"),
        ({"start_day": "1921-02-29"}, "start_day", "February has 28 days in 1921"),
        ({"start_day": "last Tuesday"}, "start_day", "as in 1 January 1220"),
        ({"start_day": {"year": 1921, "day": 366}}, "start_day", "1921 has 365 days, so it has no day 366"),
        ({"start_day": "1000000"}, "start_day", "Years run from"),
        ({"calendar": "glorantha", "start_date": "1921-12-01"}, "start_day", "has 294 days"),
        ({"turn_days": 0}, "turn_days", "1 or more"),
        ({"turn": " "}, "turn", "This is needed"),
    ],
)
def test_an_impossible_calendar_is_refused_beside_its_field(options, field, why):
    refusal = Tabletop().refuses(why, "set_options", options=options)
    assert list(refusal.errors) == [f"options:{field}"]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Thaw 30, Ice 9", ["Thaw 30", "Ice 9"]),
        ("Thaw 30/31;2nd Moon 9\nIce 4", ["Thaw 30/31", "2nd Moon 9", "Ice 4"]),
        ("Thaw, 30, Ice, 9", ["Thaw 30", "Ice 9"]),
        ("Moon 1, 30\nMoon 2, 9", ["Moon 1 30", "Moon 2 9"]),
    ],
)
def test_months_typed_on_one_line_are_separate_months(typed, expected):
    periods = OwnCalendar(periods=typed, leap_every=4 if "/" in typed else None).periods
    assert [str(period) for period in periods] == expected
