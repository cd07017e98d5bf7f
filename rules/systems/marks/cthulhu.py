"""The d100 preset, which works with Call of Cthulhu 7e."""

from rules.engine.ruleset import Chances, Result, Rule
from rules.state.records import Counter, Skill
from rules.systems.marks.options import MarksOptions
from rules.systems.marks.preset import (
    CRITICAL,
    EXTREME,
    GRADES,
    HARD,
    Bands,
    Preset,
    based_on,
    standard,
)

LUCK = "Luck"
SANITY = "Sanity"
MYTHOS = "Cthulhu Mythos"
HIGHEST = 99
# A skill that reaches this as a scenario ends restores Sanity.
MASTERY = 90
SANITY_FOR_MASTERY = "2d6"
LUCK_RECOVERED = "1d10"

SKILLS_BY_BASE = {
    1: "Anthropology, Archaeology, Language (other), Locksmith, Medicine, "
    "Operate Heavy Machinery, Pilot, Psychoanalysis, Science",
    5: "Accounting, Appraise, Art/Craft, Disguise, Fast Talk, History, Law, Occult, "
    "Ride",
    10: "Electrical Repair, Mechanical Repair, Natural World, Navigate, Persuade, "
    "Psychology, Sleight of Hand, Survival, Track",
    15: "Charm, Intimidate",
    20: "Climb, Drive Auto, Firearms (Handgun), Jump, Library Use, Listen, Stealth, "
    "Swim, Throw",
    25: "Fighting (Brawl), Firearms (Rifle/Shotgun), Spot Hidden",
    30: "First Aid",
}


class Cthulhu(Preset):
    game = "Call of Cthulhu"
    blurb = (
        "d100 with bonus dice, pushed rolls, Luck and Sanity. Successes mark skills."
    )
    die = 100
    gain_die = 10
    always_improves = 96

    attributes = ("STR", "CON", "SIZ", "DEX", "APP", "INT", "POW", "EDU")
    roll_names = {
        "Strength": "STR",
        "Constitution": "CON",
        "Size": "SIZ",
        "Dexterity": "DEX",
        "Appearance": "APP",
        "Intelligence": "INT",
        "Power": "POW",
        "Education": "EDU",
        "Idea": "INT",
        "Know": "EDU",
    }
    counters = (
        Counter("", SANITY, 0, HIGHEST, rollable=True),
        Counter("", LUCK, 0, HIGHEST, rollable=True),
        Counter("", "Hit points", 0),
        Counter("", "Magic points", 0),
    )
    skills = (
        *standard(SKILLS_BY_BASE),
        *standard({0: f"Credit Rating, {MYTHOS}"}, never_marked=True),
        based_on("Dodge", "DEX", 50),
        based_on("Language (Own)", "EDU", 100),
    )

    difficulties = {
        "regular": "Regular",
        "hard": "Hard",
        "extreme": "Extreme",
        "easy": "Easy",
    }
    most_extra_dice = 2
    has_second_chances = True
    tiebreak_in_words = "the higher score"
    share_names = ("half", "fifth")

    def shares_of(self, score: int) -> tuple[int, int]:
        return score // 2, score // 5

    def bands(
        self, options: MarksOptions, score: int, difficulty: str, base: int
    ) -> Bands:
        half, fifth = self.shares_of(score)
        needed = {"easy": 2 * score, "regular": score, "hard": half, "extreme": fifth}
        chance = needed[difficulty]
        lowest_fumble = 100
        if chance < options.fumble_under:
            lowest_fumble = min(100, options.fumble_from)
        grades = ((CRITICAL, 1), (EXTREME, fifth), (HARD, half))
        # 01 always succeeds.
        return Bands(chance, max(1, chance), max(2, lowest_fumble), grades)

    def tiebreak(self, score: int, result: int) -> int:
        return score

    def why_no_mark(self, options: MarksOptions, result: Result) -> str:
        facts = result.facts
        if result.outcome != "success":
            return "it takes a success"
        if facts["aided"]:
            return "the roll had a bonus die or luck"
        extra_dice = facts.get("extra_dice", 0)
        if extra_dice > 0:
            return "the roll had a bonus die"
        if extra_dice < 0 and not options.penalty_die_marks:
            return "the roll had a penalty die"
        if facts.get("pushed") and not options.pushed_success_marks:
            return "the roll was pushed"
        return ""

    def second_chances(
        self, options: MarksOptions, result: Result, subject: Skill
    ) -> Chances:
        no_push = _why_no_push(result, subject)
        if no_sale := _why_no_luck(options, result, subject):
            return Chances(no_push, no_sale)
        short_by = result.facts.get("short_by", 0)
        no_sale = ""
        if not short_by:
            no_sale = "No amount of Luck would make that roll a success."
        # A critical is never bought.
        grade = GRADES[min(EXTREME, result.facts.get("grade_within_reach", 0))]
        return Chances(no_push, no_sale, LUCK, short_by, grade)

    def rules(self, options: MarksOptions) -> list[Rule]:
        lowest_fumble = min(100, options.fumble_from)
        rules = [
            Rule(
                "Checks",
                "Roll a d100 at or under the score: half of it for hard and a fifth "
                "for extreme, rounded down, or twice it for easy. 01 is a critical, "
                "and always succeeds. 100 is a fumble, and so is anything from "
                f"{lowest_fumble} when the number needed is under "
                f"{options.fumble_under}. Characteristics, Luck and Sanity are "
                "rolled in the same way, and are never marked.",
            ),
            Rule(
                "Bonus and penalty dice",
                "Each is another tens die, which shares the units die. Keep the lowest "
                "result for a bonus and the highest for a penalty. They cancel one "
                "for one, and a roll has at most two.",
            ),
            Rule(
                "Pushing",
                "A failure can be rolled again, once. A fumble cannot, and nor can an "
                "opposed roll, a roll of Luck or Sanity, or a skill that the GM has "
                "set to be never pushed.",
            ),
            Rule("What marks", _what_marks(options), house=True),
            Rule(
                "Opposed rolls",
                "The better grade of success wins, and then the higher score. "
                "Only a winner who succeeded is marked.",
            ),
        ]
        if options.luck_spending:
            luck = (
                "Luck buys down a failed roll, point for point, and the skill is not "
                "marked. It cannot be spent on a pushed roll, a fumble, or a roll of "
                "Luck or Sanity."
            )
            rules.insert(3, Rule("Spending Luck", luck))
        return rules


def _is_a_counter(subject: Skill) -> bool:
    return not subject.id and not subject.attribute


def _why_no_push(result: Result, subject: Skill) -> str:
    if result.facts.get("pushed"):
        return "A roll can be pushed only once."
    if result.outcome == "fumble":
        return "A fumble cannot be pushed."
    if result.facts.get("opposed"):
        return "An opposed roll cannot be pushed."
    if _is_a_counter(subject) or subject["never_pushed"]:
        return f"A roll of {subject.name} cannot be pushed."
    return ""


def _why_no_luck(options: MarksOptions, result: Result, subject: Skill) -> str:
    if not options.luck_spending:
        return "In this campaign Luck is not spent on rolls."
    if result.facts.get("pushed"):
        return "Luck cannot be spent on a pushed roll."
    if result.outcome == "fumble":
        return "Luck cannot be spent on a fumble."
    if _is_a_counter(subject):
        return f"Luck cannot be spent on a roll of {subject.name}."
    if not result.dice:
        return "No dice were rolled, so there is nothing to buy down."
    return ""


def _what_marks(options: MarksOptions) -> str:
    text = "A success marks the skill, unless it had a bonus die or was bought."
    for marks, what in (
        (options.penalty_die_marks, "with a penalty die"),
        (options.pushed_success_marks, "on a pushed roll"),
    ):
        text += f" A success {what} {'does too' if marks else 'does not'}."
    return text
