"""What the pages say of Mark and roll, under a campaign's options."""

from rules.basics.wording import count, number, term
from rules.engine.ruleset import Rule
from rules.state.game import Game
from rules.systems.marking import Gain
from rules.systems.marks.downtime import ALREADY_TAUGHT, studied_gain, taught_gain
from rules.systems.marks.end_scenario import always_improves, gain_of
from rules.systems.marks.options import MarksOptions, die_of

BLURB = (
    "Roll under the score and mark the skill. "
    "Works with Call of Cthulhu, Basic Roleplaying and Dragonbane."
)
CREDIT = (
    "The presets’ numbers come from open-source implementations and digests, "
    "not from the rulebooks, so each is an option. "
    "They work with Call of Cthulhu, Basic Roleplaying and Dragonbane."
)
WHAT_MARKS = {
    "d100": "A success with no bonus die or luck marks the skill.",
    "d100_int": "Any success that was not easy marks the skill.",
    "d20": "A natural 1 or 20 marks the skill, and the GM may add marks.",
}
BASE_CHANCES = (
    "A skill that is not on a sheet is rolled at its base chance, which is 0 unless "
    "the GM sets it. A mark lists it at that score."
)
OPPONENTS_AND_TEACHERS = (
    "An opposed roll goes to the better grade of success, then to the higher score. "
    "A teacher must be better than the student."
)


def how_it_plays(options: MarksOptions) -> list[Rule]:
    return [
        Rule("Checks", _how_checks_go(options)),
        Rule("Marks", f"{_what_marks(options)} {how_it_closes(options)}"),
        Rule("Between adventures", _how_lessons_go(options)),
        Rule("Base chances", BASE_CHANCES, house=True),
        Rule("Opponents and teachers", OPPONENTS_AND_TEACHERS, house=True),
    ]


def _how_checks_go(options: MarksOptions) -> str:
    if options.preset == "d20":
        return "Roll a d20 at or under the score."
    return (
        "Roll a d100 at or under the score: twice it for easy, half for hard, "
        "a fifth for extreme. 100 is a fumble, and a score under "
        f"{options.fumble_under} fumbles from {min(100, options.fumble_from)}."
    )


def _what_marks(options: MarksOptions) -> str:
    text = WHAT_MARKS[options.preset]
    if options.criticals_teach and options.preset != "d20":
        text += " A success on doubles, or on 01 to 05, gives +1 at once."
    return text


def how_it_closes(options: MarksOptions) -> str:
    text = f"As a scenario ends, each marked skill rolls a d{die_of(options)}"
    if options.preset == "d100_int":
        text += ", plus half of INT,"
    text += " to beat its score"
    always = always_improves(options)
    if always is not None:
        text += f" or reach {always}"
    text += f". That gains {_gain_in_words(gain_of(options))}"
    if options.preset == "d100_int":
        text += f", or a flat {options.flat_gain} if declared first"
    return f"{text}. The mark clears either way."


def _how_lessons_go(options: MarksOptions) -> str:
    if options.preset == "d100":
        weeks = count(options.study_weeks, "week")
        return f"Every {weeks} with a teacher or a source earns one such roll."
    if options.preset == "d20":
        weeks = count(options.lesson_weeks, "week")
        return (
            f"A teacher of {options.teacher_minimum} or more gives one such roll "
            f"for every {weeks} of lessons. {ALREADY_TAUGHT}"
        )
    taught = _gain_in_words(taught_gain(options))
    researched = _gain_in_words(studied_gain(options))
    return (
        f"A lesson takes as many hours as the score, at {options.hours_per_week} "
        f"a week, and the teacher rolls {options.teaching_skill}. "
        f"A success gains {taught}, and a fumble costs 1d{options.fumble_die}. "
        f"Research takes as long, and is an improvement roll that gains {researched}."
    )


def _gain_in_words(gain: Gain) -> str:
    text = number(gain.plus)
    if gain.die:
        text = f"1d{gain.die}{term(gain.plus, '').rstrip()}"
    if gain.ceiling is not None:
        text += f", up to {gain.ceiling}"
    return text


def new_die_warnings(game: Game, die: int) -> list[str]:
    """What to tell a GM whose new preset rolls another die."""
    scores = [pool.level for pool in game.pools.values()]
    if not scores:
        return []
    return [
        f"No score is rescaled. Those on the sheets run from {min(scores)} to "
        f"{max(scores)}, and from now on are rolled on a d{die}."
    ]


def lost_source_warnings(game: Game) -> list[str]:
    """What to tell a GM whose new preset has no sources."""
    reading = [plan for plan in game.plans.values() if plan.source or plan.then_source]
    if not reading:
        return []
    plans = count(len(reading), "plan")
    return [f"This preset has no sources, so {plans} will lose theirs."]
