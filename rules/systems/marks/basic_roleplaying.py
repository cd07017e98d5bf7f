"""The preset for a d100 with INT, which works with Basic Roleplaying."""

from math import ceil

from rules.engine.ruleset import Result, Rule
from rules.state.records import Counter
from rules.systems.marks.options import MarksOptions
from rules.systems.marks.preset import (
    CRITICAL,
    SPECIAL,
    Bands,
    Preset,
    based_on,
    standard,
)

ALWAYS_FAILS = 96
# A skill with this base chance or more always succeeds at or under it.
ALWAYS_SUCCEEDS = 5

# Left out are those whose base depends on the setting or the weapon.
SKILLS_BY_BASE = {
    0: "Language (other)",
    1: "Demolition, Disguise, Heavy Machine, Martial Arts, Pilot, Psychotherapy, "
    "Science, Strategy",
    5: "Art, Bargain, Command, Craft, Etiquette, Fast Talk, Fine Manipulation, "
    "Insight, Perform, Ride, Sleight of Hand",
    10: "Hide, Navigate, Sense, Stealth, Teach, Track",
    15: "Appraise, Persuade, Repair",
    25: "Brawl, Grapple, Jump, Listen, Research, Spot, Swim, Throw",
    40: "Climb",
}


class BasicRoleplaying(Preset):
    game = "Basic Roleplaying"
    blurb = "d100 with criticals and specials. INT helps a marked skill to rise."
    die = 100
    gain_die = 6
    always_improves = 100

    attributes = ("STR", "CON", "SIZ", "INT", "POW", "DEX", "APP")
    roll_names = {
        "Strength": "STR",
        "Constitution": "CON",
        "Size": "SIZ",
        "Dexterity": "DEX",
        "Appearance": "APP",
        "Intelligence": "INT",
        "Power": "POW",
        "Effort": "STR",
        "Stamina": "CON",
        "Idea": "INT",
        "Luck": "POW",
        "Agility": "DEX",
        "Charisma": "APP",
    }
    attribute_factor = 5
    counters = (Counter("", "Hit points"), Counter("", "Power points", 0))
    skills = (
        *standard(SKILLS_BY_BASE),
        based_on("Dodge", "DEX", 200),
        based_on("Projection", "DEX", 200),
        based_on("Language (Own)", "INT", 500),
    )

    difficulties = {"regular": "Regular", "hard": "Difficult", "easy": "Easy"}
    tiebreak_in_words = "the higher roll"

    def bands(
        self, options: MarksOptions, score: int, difficulty: str, base: int
    ) -> Bands:
        chance = {
            "easy": 2 * score,
            "regular": score,
            "hard": ceil(score / 2),
            "extreme": ceil(score / 5),
        }[difficulty]
        highest_success = min(chance, ALWAYS_FAILS - 1)
        if base >= ALWAYS_SUCCEEDS:
            highest_success = max(highest_success, ALWAYS_SUCCEEDS)
        twentieth = _part_of(options, chance, 20)
        fifth = _part_of(options, chance, 5)
        lowest_fumble = min(100, 95 + max(1, twentieth))
        grades = ((CRITICAL, twentieth), (SPECIAL, fifth))
        return Bands(chance, highest_success, lowest_fumble, grades)

    def tiebreak(self, score: int, result: int) -> int:
        return result

    def why_no_mark(self, options: MarksOptions, result: Result) -> str:
        if result.outcome != "success":
            return "it takes a success"
        if result.facts["easy"]:
            return "the check was easy"
        return ""

    def rules(self, options: MarksOptions) -> list[Rule]:
        rounded = {"up": "up", "nearest": "to the nearest"}[options.band_rounding]
        return [
            Rule(
                "Checks",
                "Roll a d100 at or under the score: twice it for easy, or half of it, "
                f"rounded up, for difficult. {ALWAYS_FAILS} and up always fails. "
                "01 to 05 always succeeds if the skill’s base chance is 5 or more. "
                "A characteristic is rolled at five times its value.",
            ),
            Rule(
                "Criticals, specials and fumbles",
                "A twentieth of the chance is a critical, and a fifth is a special, "
                f"each rounded {rounded}. Fumbles start at 95 plus that twentieth, "
                "and 100 is always one.",
                house=True,
            ),
            Rule("What marks", "Any success that was not easy marks the skill."),
            Rule(
                "Opposed rolls",
                "The better grade of success wins, and then the higher roll.",
            ),
        ]


def _part_of(options: MarksOptions, chance: int, parts: int) -> int:
    if options.band_rounding == "up":
        return ceil(chance / parts)
    # A half is rounded up.
    return (2 * chance + parts) // (2 * parts)
