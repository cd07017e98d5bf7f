"""What the pages say of KORE, under a campaign's options."""

from rules.basics.wording import count
from rules.engine.ruleset import Rule
from rules.state.words import USUAL_WORDS, Words
from rules.systems.kore.options import TOP_SCORE, UNLISTED, KoreOptions

BLURB = (
    "Roll a d10 under the score. "
    "Skills rise by flashes of brilliance, trial and error, and a buddy’s lessons."
)
CREDIT = "KORE is Kevin’s (korpg.com). The mechanics are his, and the wording is ours."
HOW_CHECKS_GO = (
    f"Scores run from 1 to {TOP_SCORE}, and a d10 at or under the score succeeds. "
    f"An unlisted skill counts as {UNLISTED}, and a success lists it."
)
MODIFIERS_AND_OPPONENTS = (
    "A modifier moves the score for one roll, and a natural 1 always succeeds. "
    "When opposed, each side adds a d10 to its score; the higher wins, "
    "and a tie is no success."
)
A_FLASH = "A success on a natural 1, or a natural 10 when opposed, rolls another d10."
HOW_A_FLASH_GOES = {
    "standard": f"{A_FLASH} If that is above the score, the skill rises at once.",
    "twice": (
        f"{A_FLASH} If that shows the same face, the skill rises at once, "
        "whatever the score."
    ),
    "twice_then_beat": (
        f"{A_FLASH} If that shows the same face, and a third is above the score, "
        "the skill rises."
    ),
    "off": "It is off in this campaign: a natural face means nothing more.",
}
HOW_A_MARK_IS_TESTED = {
    "standard": (
        "Each marked skill rolls a d10 to beat its score, "
        "and the mark clears either way."
    ),
    "gated": (
        "Each marked skill must roll a 1 on a d10, then beat its score on another. "
        "The mark clears either way."
    ),
    "off": "Trial and Error is off, so any marks clear with no roll.",
}
HOW_LESSONS_GO = (
    "Someone with a score above 5 can teach up to half of it, a point a month, "
    "with no roll. Nobody teaches and learns in the same month, "
    "and both are out of action meanwhile."
)


def how_it_plays(options: KoreOptions, words: Words) -> list[Rule]:
    return [
        Rule("Checks", HOW_CHECKS_GO),
        Rule("Modifiers and opponents", MODIFIERS_AND_OPPONENTS, house=True),
        Rule("Flash of Brilliance", HOW_A_FLASH_GOES[options.flash]),
        Rule("Trial and Error", _how_marks_go(options)),
        Rule("Learning from a buddy", HOW_LESSONS_GO),
        Rule("Months", _how_months_go(options, words), house=True),
    ]


def _how_marks_go(options: KoreOptions) -> str:
    if options.trial == "off":
        return "It is off in this campaign: a success leaves no mark."
    closing = how_it_closes(options)
    return f"Any success marks the skill, until the scenario ends. {closing}"


def how_it_closes(options: KoreOptions) -> str:
    text = HOW_A_MARK_IS_TESTED[options.trial]
    if options.ike_cap and options.trial != "off":
        text += " A character tests no more marks than their IKE."
    return text


def _how_months_go(options: KoreOptions, words: Words) -> str:
    first_score = 1 if options.first_month_lists else 2
    month = count(options.weeks_per_month, words.week)
    length = f"A month is {month}."
    if words.week != USUAL_WORDS.week:
        length = f"What KORE calls a month of lessons is {month} here."
    return (
        f"{length} "
        f"{words.Weeks} of lessons are banked on the skill and survive an "
        "interruption. "
        "A student has one lesson, and a teacher one student. "
        f"A new skill’s first month brings it to {first_score}."
    )
