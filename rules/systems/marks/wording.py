"""What the pages say of Mark and roll, under a campaign's options."""

from rules.basics.wording import count, number, term
from rules.engine.ruleset import Rule
from rules.state.game import Game
from rules.state.words import Words
from rules.systems.marking import Gain
from rules.systems.marks import cthulhu
from rules.systems.marks.downtime import ALREADY_TAUGHT, studied_gain, taught_gain
from rules.systems.marks.end_scenario import always_improves, gain_of
from rules.systems.marks.options import MarksOptions
from rules.systems.marks.presets import preset_of

BLURB = (
    "Roll under the score and mark the skill. "
    "Works with Call of Cthulhu, Basic Roleplaying and Dragonbane."
)
CREDIT = (
    "These numbers come from open-source implementations, open reference "
    "documents and digests, not from the rulebooks. "
    "They work with Call of Cthulhu, Basic Roleplaying and Dragonbane."
)
BASE_CHANCES = (
    "A skill that is not on a sheet is rolled at its base chance, and a mark lists it "
    "at that score. A standard skill comes with its base. Any other has 0, unless the "
    "GM sets it."
)
UNTRAINED = (
    "A skill that is not on a sheet is rolled at a score that follows its attribute: "
    "3 for up to 5, 4 for up to 8, 5 for up to 12, 6 for up to 15, and 7 above that."
)
CRITICALS_TEACH = "A success on doubles, or on 01 to 05, gives +1 at once."


def how_it_plays(options: MarksOptions, words: Words) -> list[Rule]:
    rules = preset_of(options).rules(options)
    if options.criticals_teach and options.preset != "d20":
        rules.append(Rule("Criticals teach", CRITICALS_TEACH))
    untrained = UNTRAINED if options.preset == "d20" else BASE_CHANCES
    return [
        *rules,
        Rule("Improvement", how_it_closes(options)),
        Rule("Between adventures", _how_lessons_go(options, words)),
        Rule("Base chances", untrained),
        Rule("Teachers", "A teacher must be better than the student.", house=True),
    ]


def how_it_closes(options: MarksOptions) -> str:
    ending = "session" if options.preset == "d20" else "scenario"
    text = f"As a {ending} ends, each marked skill rolls a d{preset_of(options).die}"
    if options.preset == "d100_int":
        text += ", plus half of INT,"
    text += " to beat its score"
    always = always_improves(options)
    if always is not None:
        text += f" or reach {always}"
    text += f". That gains {_gain_in_words(gain_of(options))}"
    if options.preset == "d100_int":
        text += f", or a flat {options.flat_gain} if declared first"
    text += ". The mark clears either way."
    if options.preset == "d100":
        text += (
            f" A skill that reaches {cthulhu.MASTERY} restores "
            f"{cthulhu.SANITY_FOR_MASTERY} Sanity, up to {cthulhu.HIGHEST} less "
            f"{cthulhu.MYTHOS}."
        )
    if options.preset == "d100" and options.luck_spending:
        text += f" A d100 over Luck restores {cthulhu.LUCK_RECOVERED} of it."
    return text


def _how_lessons_go(options: MarksOptions, words: Words) -> str:
    if options.preset == "d100":
        weeks = _weeks(options.study_weeks, words)
        return f"Every {weeks} with a teacher or a source earns one such roll."
    if options.preset == "d20":
        weeks = _weeks(options.lesson_weeks, words)
        return (
            f"A teacher of {options.teacher_minimum} or more gives one such roll "
            f"for every {weeks} of lessons. In the game, a lesson takes one shift, "
            f"a quarter of a day. {ALREADY_TAUGHT}"
        )
    taught = _gain_in_words(taught_gain(options))
    researched = _gain_in_words(studied_gain(options))
    return (
        f"A lesson takes as many hours as the score, at {options.hours_per_week} "
        f"{words.a_week}, and the teacher rolls {options.teaching_skill}. "
        f"A success gains {taught}, and a fumble costs 1d{options.fumble_die}. "
        f"Research takes as long, and is an improvement roll that gains {researched}."
    )


def _weeks(weeks: int, words: Words) -> str:
    """Return the words that follow "every"."""
    if weeks == 1:
        return words.week
    return count(weeks, words.week)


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
    reading = [plan for plan in game.every_plan() if plan.source or plan.then_source]
    if not reading:
        return []
    plans = count(len(reading), "plan")
    return [f"That game has no sources, so {plans} will lose theirs."]
