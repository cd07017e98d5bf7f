"""KORE's fixed numbers and its options."""

from typing import Annotated, Literal

from rules.basics.fields import Positive
from rules.state.options import About, Options
from rules.systems.marking import Gain

TOP_SCORE = 10
# What a skill that is not on the sheet counts as.
UNLISTED = 1
ONE_POINT = Gain(plus=1, ceiling=TOP_SCORE)

FLASH = {
    "standard": "The extra die must beat the score",
    "twice": "The extra die must repeat the natural face",
    "twice_then_beat": (
        "The extra die must repeat the face, and a third must beat the score"
    ),
    "off": "No flashes",
}
TRIAL = {
    "standard": "Each mark rolls to beat the score",
    "gated": "Each mark must roll a 1, then beat the score",
    "off": "No marks",
}


class KoreOptions(Options):
    flash: Annotated[
        Literal["standard", "twice", "twice_then_beat", "off"],
        About(
            "Flash of Brilliance",
            "After a success on a natural 1, or a natural 10 when opposed.",
            choices=FLASH,
        ),
    ] = "standard"
    trial: Annotated[
        Literal["standard", "gated", "off"],
        About(
            "Trial and Error",
            "A success marks the skill, and marks are rolled as a scenario ends.",
            choices=TRIAL,
        ),
    ] = "standard"
    ike_cap: Annotated[
        bool,
        About(
            "IKE limits marks",
            "A character tests no more marks than their IKE, and the player picks.",
        ),
    ] = False
    weeks_per_month: Annotated[
        Positive,
        About(
            "{Weeks} in a month",
            "A buddy’s lessons give one point a month.",
            house=True,
            title_for_other_turns="{Weeks} that count as a month of lessons",
        ),
    ] = 4
    first_month_lists: Annotated[
        bool,
        About(
            "A new skill’s first month lists it at 1",
            "When off, that month brings it to 2.",
            house=True,
        ),
    ] = True
