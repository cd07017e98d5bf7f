"""What follows from a change to the turn, the calendar or the start."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from rules.basics.wording import listing
from rules.calendars.choosing import OWN
from rules.calendars.timeline import EarlierTurn
from rules.state.options import LAST_START_DATE, Options
from rules.state.sheet_rules import AnySheetRules

Values = dict[str, Any]


def merged(stored: Values, changed: Values) -> Values:
    """Return the stored options with some changed, ready to be validated."""
    changed = _with_calendar_whole(stored, changed)
    values = stored | changed
    # The start has two names, and the one that was changed holds.
    new_day = values.get("start_day") != stored.get("start_day")
    new_date = values.get("start_date") != stored.get("start_date")
    only_the_day = "start_day" in changed and "start_date" not in changed
    if new_date and not new_day:
        values["start_day"] = None
    elif only_the_day or (new_day and not new_date):
        values["start_date"] = None
    return values


def _with_calendar_whole(stored: Values, changed: Values) -> Values:
    """Gather a form's `calendar:periods` and the like. It sends only what changed."""
    whole = {}
    parts = {}
    for name, value in changed.items():
        if name.startswith("calendar:"):
            parts[name.removeprefix("calendar:")] = value
        else:
            whole[name] = value
    if whole.get("calendar", OWN) != OWN or not (parts or "calendar" in whole):
        return whole
    own = stored.get("calendar")
    if not isinstance(own, dict):
        own = {"periods": []}
    return whole | {"calendar": own | parts}


def with_start_date(options: Options) -> Options:
    """Make `start_date` say what `start_day` does, where a date can."""
    start = options.start_day
    if start is None:
        return options
    start_date = None
    if options.calendar == "gregorian" and 1 <= start.year < LAST_START_DATE.year:
        new_year = date(start.year, 1, 1)
        start_date = date.fromordinal(new_year.toordinal() + start.day - 1)
    return options.model_copy(update={"start_date": start_date})


def earlier_turns(before: Options, after: Options, week: int) -> list[Values]:
    """Return `earlier_turns` as it must be for this week and the past to keep dates."""
    turns = list(after.earlier_turns)
    if before.calendar != after.calendar or after.timeline is None:
        turns = []
    elif _turn_changes(before, after):
        last_change = turns[-1].before_week if turns else 1
        if before.start != after.start:
            # The new start was chosen with the new turn in mind.
            turns = []
        elif week > last_change:
            ended = EarlierTurn(
                before_week=week, turn=before.turn, turn_days=before.turn_days
            )
            turns.append(ended)
    return [turn.model_dump() for turn in turns]


def _turn_changes(before: Options, after: Options) -> bool:
    return (before.turn, before.turn_days) != (after.turn, after.turn_days)


def warnings(before: AnySheetRules, after: AnySheetRules) -> Iterator[str]:
    """Yield a word on the options that now count a different turn."""
    if not _turn_changes(before.options, after.options):
        return
    settings = []
    for name in after.Options.counting_weeks():
        about = after.about_options[name]
        if not about.presets or after.options.preset in about.presets:
            settings.append(f"“{about.title}” is {getattr(after.options, name)}")
    if settings:
        yield f"No number is rescaled for the new turn: {listing(settings)}."
