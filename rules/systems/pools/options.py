"""The options of Skill pools."""

from typing import Annotated, Literal

from rules.basics.fields import Name, Positive
from rules.state.options import About, CapacityOptions

TIES = {
    "succeed": "A tie earns the XP",
    "fail": "A tie earns nothing",
    "slow": "A tie earns the XP, but the skill sits out the next {week}",
    "ask": "A tie waits for the GM",
}
XP_FROM = {
    "near_miss": "Anything better than a solid failure",
    "success": "Only a success",
}


class PoolsOptions(CapacityOptions):
    weekly_cap: Annotated[
        Positive,
        About(
            "XP a skill can gain in {a_week}",
            "From checks, lessons and study together. The GM’s awards ignore it.",
        ),
    ] = 1
    xp_from: Annotated[
        Literal["near_miss", "success"],
        About(
            "Checks that earn XP", "Only meaningful checks ever do.", choices=XP_FROM
        ),
    ] = "near_miss"
    ties: Annotated[
        Literal["succeed", "fail", "slow", "ask"],
        About(
            "Ties in lessons and study",
            "The author leaves this to each group.",
            house=True,
            choices=TIES,
        ),
    ] = "succeed"
    teaching_earns_xp: Annotated[
        bool,
        About(
            "Giving lessons earns Teaching XP",
            "One point for {a_week} of teaching.",
            house=True,
        ),
    ] = False
    teaching_skill: Annotated[
        Name, About("Skill that teachers add", "Renaming it changes this too.")
    ] = "Teaching"
