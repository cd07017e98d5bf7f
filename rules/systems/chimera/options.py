"""Chimera's fixed numbers and its options."""

from typing import Annotated

from rules.basics import limits
from rules.basics.fields import Count, Positive
from rules.state.options import About, Options

# What an ability that is not on the sheet counts as.
UNTRAINED = -4
# The lowest adjusted TN that earns a risk bonus.
RISKY = 12
# Each level is a Clutch, and each Clutch can be one more die in a roll.
TOP_LEVEL = limits.DICE_IN_A_ROLL - 1
USUAL_TARGETS = {
    4: "very easy",
    8: "easy",
    12: "difficult",
    16: "hard",
    20: "very hard",
    24: "unlikely",
    28: "extraordinary",
}


class ChimeraOptions(Options):
    risk_bonus: Annotated[
        bool,
        About(
            "Risk bonus",
            "A risky Action Roll made with a Clutch banks a bonus "
            "for the Advancement Roll.",
        ),
    ] = True
    halve_temporary: Annotated[
        bool,
        About(
            "Halve the bonus for temporary rewards", "Rounded down, to no less than 1."
        ),
    ] = True
    bonus_cap: Annotated[
        Positive | None,
        About(
            "Most bonus from one roll",
            "Counted after any halving.",
            house=True,
            unset="no limit",
        ),
    ] = None
    critical_margin: Annotated[
        Positive,
        About(
            "Critical failure margin",
            "A miss by this much is a critical failure.",
            house=True,
        ),
    ] = 10
    price_ability: Annotated[
        Count, About("Price of +1 to an ability", "In Improvement Points.", house=True)
    ] = 1
    price_new_ability: Annotated[
        Count, About("Price of a new ability", "It starts at +1.", house=True)
    ] = 2
    price_attribute: Annotated[
        Count, About("Price of +1 to a named number", "Such as WL.", house=True)
    ] = 1
    price_level: Annotated[
        Count,
        About("Price of a level", "It resets Clutch to the new level.", house=True),
    ] = 1
