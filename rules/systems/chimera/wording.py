"""What the pages say of Chimera, under a campaign's options."""

from rules.basics.wording import number
from rules.engine.ruleset import Rule
from rules.systems.chimera.options import RISKY, UNTRAINED, ChimeraOptions

BLURB = (
    "d20 Action Rolls. "
    "Risks taken in the clutch bank a bonus towards the Advancement Roll."
)
CREDIT = (
    "Chimera is The Welsh Piper’s. The mechanics are theirs, and the wording is ours."
)
ACTION_ROLLS = (
    "The ability and any modifier are taken from the TN, and a d20 at or above what "
    f"is left succeeds. An unlisted ability counts as {number(UNTRAINED)}. "
    "A natural 1 fails and a natural 20 succeeds."
)
CLUTCH_SITUATIONS = (
    "One for each level. Each one declared before a roll adds a die, and is spent "
    "whatever happens. The player chooses which die to keep, and may want the worse "
    "one. A new level renews them."
)
SECRET_ROLLS = "No Clutch can be spent on a roll that the player does not know of."
ADVANCEMENT_ROLL = (
    "As a scenario ends, each character makes an Advancement Roll: a d20 at or above "
    "AdCost plus level, less the banked bonus, earns IP equal to the level. "
    "The bonus is used up, win or lose."
)
NATURALS_AND_CLUTCHES = (
    "A natural 1 or 20 means nothing on the Advancement Roll. "
    "More Clutches on one roll do not multiply its bonus."
)


def how_it_plays(options: ChimeraOptions) -> list[Rule]:
    return [
        Rule("Action Rolls", ACTION_ROLLS),
        Rule("Criticals", _what_is_critical(options), house=True),
        Rule("Clutch Situations", CLUTCH_SITUATIONS),
        Rule("Secret rolls", SECRET_ROLLS, house=True),
        Rule("Risk bonus", _how_risk_pays(options)),
        Rule("The Advancement Roll", ADVANCEMENT_ROLL),
        Rule("Naturals, and several Clutches", NATURALS_AND_CLUTCHES, house=True),
        Rule("Spending points", _prices(options), house=True),
    ]


def _what_is_critical(options: ChimeraOptions) -> str:
    return (
        "A natural 20 is a critical success. A natural 1, or a miss by "
        f"{options.critical_margin} or more, is a critical failure."
    )


def _how_risk_pays(options: ChimeraOptions) -> str:
    if not options.risk_bonus:
        return "It is off in this campaign: only the GM’s awards bank a bonus."
    text = (
        f"An Action Roll with a Clutch, at an adjusted TN of {RISKY} or more, "
        f"banks that TN less {RISKY - 1} "
        "if the kept die is a plain success or a critical failure."
    )
    if options.halve_temporary:
        text += " For a temporary reward it is halved, to no less than 1."
    if options.bonus_cap is not None:
        text += f" One roll banks at most {options.bonus_cap}."
    return text


def _prices(options: ChimeraOptions) -> str:
    return (
        f"+1 to an ability costs {options.price_ability} IP, "
        f"a new ability at +1 costs {options.price_new_ability}, "
        f"+1 to a named number {options.price_attribute}, "
        f"and a level {options.price_level}."
    )
