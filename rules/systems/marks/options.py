"""Mark and roll's presets and options."""

from typing import Annotated, Literal

from pydantic import Field

from rules.basics.fields import Count, Name, Positive
from rules.state.options import About, CapacityOptions

TOP_SCORE = 999

PRESET_NAMES = {
    "d100": "Call of Cthulhu",
    "d100_int": "Basic Roleplaying",
    "d20": "Dragonbane",
}
D100S = ("d100", "d100_int")
PRESETS_OWN = "the game’s"


class MarksOptions(CapacityOptions):
    preset: Annotated[
        Literal["d100", "d100_int", "d20"],
        About("Works with", "How checks, marks and lessons go.", choices=PRESET_NAMES),
    ] = "d100"
    criticals_teach: Annotated[
        bool,
        About(
            "Criticals teach",
            "A d100 success on doubles, or on 01 to 05, gives +1 at once.",
            presets=D100S,
        ),
    ] = False
    gain_die: Annotated[
        Annotated[Positive, Field(le=20)] | None,
        About(
            "Die for a gain",
            "Its number of sides. 1 is a flat point.",
            unset=PRESETS_OWN,
        ),
    ] = None
    always_improves: Annotated[
        Positive | None,
        About(
            "Improvement roll that always gains",
            "From this number up, it gains whatever the score.",
            unset=PRESETS_OWN,
        ),
    ] = None
    ceiling: Annotated[
        Positive | None,
        About("Highest score", "No skill is learned beyond it.", unset=PRESETS_OWN),
    ] = None
    fumble_from: Annotated[
        Positive,
        About(
            "A low chance fumbles from",
            "Any other roll fumbles only on 100.",
            presets=("d100",),
        ),
    ] = 96
    fumble_under: Annotated[
        Count,
        About(
            "A low chance is one under",
            "It is the number needed, after difficulty.",
            presets=("d100",),
        ),
    ] = 50
    luck_spending: Annotated[
        bool,
        About(
            "Luck is spent and recovers",
            "It buys down failed rolls, and is rolled for as a scenario ends.",
            presets=("d100",),
        ),
    ] = True
    penalty_die_marks: Annotated[
        bool,
        About(
            "A success with a penalty die marks",
            "One with a bonus die never does.",
            house=True,
            presets=("d100",),
        ),
    ] = True
    pushed_success_marks: Annotated[
        bool,
        About(
            "A pushed success marks",
            "One that is bought with Luck never does.",
            house=True,
            presets=("d100",),
        ),
    ] = True
    study_weeks: Annotated[
        Positive,
        About(
            "{Weeks} of study",
            "With a teacher or a source, for one improvement roll.",
            house=True,
            presets=("d100",),
        ),
    ] = 16
    band_rounding: Annotated[
        Literal["up", "nearest"],
        About(
            "Rounding of criticals and specials",
            "The reference document’s table rounds up, and its text does not.",
            house=True,
            choices={"up": "Up", "nearest": "To the nearest"},
            presets=("d100_int",),
        ),
    ] = "up"
    flat_gain: Annotated[
        Count,
        About(
            "Flat gain",
            "Taken in place of the die, if declared.",
            presets=("d100_int",),
        ),
    ] = 3
    hours_per_week: Annotated[
        Positive,
        About(
            "Hours in {a_week}",
            "A lesson takes as many hours as the score.",
            house=True,
            presets=("d100_int",),
        ),
    ] = 40
    teaching_skill: Annotated[
        Name,
        About(
            "Skill that teachers roll",
            "Renaming it changes this too.",
            presets=("d100_int",),
        ),
    ] = "Teach"
    taught_ceiling: Annotated[
        Positive,
        About(
            "Highest taught score",
            "Lessons stop here.",
            presets=("d100_int",),
        ),
    ] = 75
    fumble_die: Annotated[
        Annotated[Positive, Field(le=20)],
        About(
            "Die lost to a fumbled lesson",
            "The student’s loss.",
            presets=("d100_int",),
        ),
    ] = 3
    research_penalty: Annotated[
        Count,
        About(
            "Research penalty",
            "Taken from the gain’s die.",
            presets=("d100_int",),
        ),
    ] = 2
    teacher_minimum: Annotated[
        Count,
        About(
            "Lowest score that can teach",
            "It must beat the student’s.",
            presets=("d20",),
        ),
    ] = 15
    lesson_weeks: Annotated[
        Positive,
        About(
            "{Weeks} in a lesson",
            "For one improvement roll.",
            house=True,
            presets=("d20",),
        ),
    ] = 1
