"""How much a campaign may hold. docs/limits.md repeats these for users."""

from rules.basics.refusals import Refusal

NAME_LENGTH = 80
REASON_LENGTH = 300
NOTES_LENGTH = 10_000
NUMBER = 9_999
LARGEST_DIE = 1_000
DICE_IN_A_ROLL = 101
DICE_IN_AN_AMOUNT = 20
EXTRA_DICE = 5
COUNTER_VALUE = 999_999_999

CHARACTERS = 5_000
SKILLS = 5_000
SOURCES = 5_000
COUNTERS = 100
SKILLS_ON_A_SHEET = 500
ATTRIBUTES_ON_A_SHEET = 50
LISTED_SKILLS = 100_000
OPEN_QUESTIONS = 10_000
CHECKS_IN_A_GROUP = 200
AWARDS_AT_AN_END = 10
POINTS_TO_PLACE = 50

WEEKS_AHEAD = 520
SCHEDULED_WEEKS = 50_000
PEOPLE_TAKING_TURNS = 6
PROJECTS = 2_000
WEEKS_IN_A_RUN = 520
PLAN_WEEKS_IN_A_RUN = 120_000
LAST_WEEK = 100_000
LAST_SCENARIO = 100_000

CORRECTION_REACH = 1_000
REPLAYED_ENTRIES = 250_000


def keep_within(count: int, limit: int, what: str, field: str = "") -> None:
    if count > limit:
        message = f"That would make {count:,} {what}, and the limit is {limit:,}."
        raise Refusal(message, field)
