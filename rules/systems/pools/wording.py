"""What the pages say of Skill pools, under a campaign's options."""

from rules.basics.wording import spoken
from rules.engine.ruleset import Rule
from rules.state.words import Words
from rules.systems.pools.checks import DEGREE, OUTCOMES, why_no_xp
from rules.systems.pools.options import TIES, PoolsOptions

BLURB = (
    "2d10 checks. Each skill fills its own pool of XP through use, lessons and books."
)
CREDIT = (
    "Skill pools come from a game-design blog post whose author we have not "
    "been able to identify. The mechanics are theirs, and the wording is ours."
)
HOW_OUTCOMES_GO = (
    f"Beating or missing the target by 1 to {DEGREE - 1} is a plain success or "
    f"failure, by {DEGREE} to {2 * DEGREE - 1} a solid one, "
    f"and by {2 * DEGREE} or more a great one. "
    "In an opposed check, each side’s total is the other’s target."
)
HOW_STUDY_GOES = (
    "Each {week} the reader rolls 2d10, plus their level and Wit, against the "
    f"source’s obscurity. That is {DEGREE} higher if the level sought is below the "
    f"source’s range, and {DEGREE} higher for each level above it."
)
TUTOR_AND_BOOK = (
    "The lesson is rolled first, and the book only if the lesson earned nothing. "
    "A skill already at its limit for the {week} rolls neither."
)


def how_it_plays(options: PoolsOptions, words: Words) -> list[Rule]:
    ties = words.fill(TIES[options.ties])
    return [
        Rule("The pool", _how_the_pool_fills(options, words)),
        Rule("Checks", _how_checks_go(options)),
        Rule("Outcomes", HOW_OUTCOMES_GO, house=True),
        Rule("Lessons", _how_lessons_go(options, words)),
        Rule("Who can teach", _who_can_teach(options, words), house=True),
        Rule("Study", words.fill(HOW_STUDY_GOES)),
        Rule("Ties in lessons and study", f"{ties}.", house=True),
        Rule("Tutor and book", words.fill(TUTOR_AND_BOOK), house=True),
    ]


def _how_the_pool_fills(options: PoolsOptions, words: Words) -> str:
    return (
        "Each skill has its own pool of XP. The point that would take it above the "
        "skill’s level empties it, and the level rises. An unlisted skill is level 0. "
        f"A skill gains at most {options.weekly_cap} XP in {words.a_week}, "
        "apart from the GM’s awards."
    )


def _how_checks_go(options: PoolsOptions) -> str:
    worst = next(outcome for outcome in OUTCOMES if not why_no_xp(options, outcome))
    return (
        "2d10, plus the level, the governing attribute and any modifier, "
        "against a target. "
        f"A meaningful check earns 1 XP on a {spoken(worst)} or anything better."
    )


def _how_lessons_go(options: PoolsOptions, words: Words) -> str:
    return (
        f"Each {words.week} the teacher rolls 2d10, "
        f"plus their {options.teaching_skill} and "
        "their own modifier for the subject, against 15 plus the level sought, "
        "less the student’s modifier. Success earns 1 XP."
    )


def _who_can_teach(options: PoolsOptions, words: Words) -> str:
    teaching = options.teaching_skill
    text = (
        "Only someone whose level is above the student’s. "
        "An outgrown teacher leaves the plan. "
        f"A teacher without {teaching} rolls at 0."
    )
    if options.teaching_earns_xp:
        text += f" {words.A_week} of giving lessons earns 1 XP in {teaching}."
    return text
