"""The d20 preset, which works with Dragonbane."""

from rules.engine.ruleset import Chances, Result, Rule
from rules.state.records import Counter, Skill
from rules.systems.marks.options import MarksOptions
from rules.systems.marks.preset import CRITICAL, NO_SALE, Bands, Preset

DRAGON = 1
DEMON = 20
# A skill that reaches this earns a heroic ability.
HEROIC = 18
MOST_MARKS_TO_PLACE = 6
# The untrained score for an attribute of up to each value. Above them all it is 7.
UNTRAINED = {0: 0, 5: 3, 8: 4, 12: 5, 15: 6}

SKILLS_BY_ATTRIBUTE = {
    "STR": "Axes, Brawling, Crafting, Hammers, Spears, Swords",
    "AGL": "Acrobatics, Bows, Crossbows, Evade, Hunting & Fishing, Knives, Riding, "
    "Sleight of Hand, Slings, Sneaking, Staves, Swimming",
    "INT": "Awareness, Beast Lore, Bushcraft, Healing, Languages, Myths & Legends, "
    "Seamanship, Spot Hidden",
    "CHA": "Bartering, Bluffing, Performance, Persuasion",
}


def _standard_skills() -> tuple[Skill, ...]:
    skills = []
    for attribute, names in SKILLS_BY_ATTRIBUTE.items():
        for name in names.split(", "):
            skills.append(Skill("", name, attribute))
    return tuple(skills)


class Dragonbane(Preset):
    game = "Dragonbane"
    blurb = "d20 with boons, banes and pushed rolls. Dragons and demons mark skills."
    die = 20
    gain_die = 1
    ceiling = HEROIC

    attributes = ("STR", "CON", "AGL", "INT", "WIL", "CHA")
    roll_names = {
        "Strength": "STR",
        "Constitution": "CON",
        "Agility": "AGL",
        "Intelligence": "INT",
        "Willpower": "WIL",
        "Charisma": "CHA",
    }
    counters = (Counter("", "Hit points", 0), Counter("", "Willpower points", 0))
    skills = _standard_skills()
    conditions = {
        "Exhausted": "STR",
        "Sickly": "CON",
        "Dazed": "AGL",
        "Angry": "INT",
        "Scared": "WIL",
        "Disheartened": "CHA",
    }

    own_names = {"critical": "dragon", "fumble": "demon"}
    most_extra_dice = 5
    extra_dice_names = ("boon", "bane")
    has_second_chances = True
    tiebreak_in_words = "the lower die"
    asker_wins_ties = True

    def bands(
        self, options: MarksOptions, score: int, difficulty: str, base: int
    ) -> Bands:
        return Bands(score, max(DRAGON, score), DEMON, ((CRITICAL, DRAGON),))

    def tiebreak(self, score: int, result: int) -> int:
        return -result

    def base_level(self, skill: Skill, attribute: int) -> int:
        """A base chance that the GM has set comes before the attribute's."""
        if skill["base"] or skill["base_share"]:
            return super().base_level(skill, attribute)
        for highest, score in UNTRAINED.items():
            if attribute <= highest:
                return score
        return 7

    def why_no_mark(self, options: MarksOptions, result: Result) -> str:
        if result.facts["special"]:
            return ""
        return "it takes a dragon or a demon"

    def second_chances(
        self, options: MarksOptions, result: Result, subject: Skill
    ) -> Chances:
        no_push = ""
        if result.facts.get("pushed"):
            no_push = "A roll can be pushed only once."
        elif result.outcome == "fumble":
            no_push = "A demon cannot be pushed."
        elif subject["never_pushed"]:
            no_push = f"A roll of {subject.name} cannot be pushed."
        return Chances(no_push, NO_SALE)

    def rules(self, options: MarksOptions) -> list[Rule]:
        pairs = self.conditions.items()
        conditions = ", ".join(f"{name} ({attribute})" for name, attribute in pairs)
        return [
            Rule(
                "Checks",
                "Roll a d20 at or under the score. Whatever the score, a 1 is a dragon "
                "and succeeds, and a 20 is a demon and fails. Attributes are rolled "
                "in the same way, and are never marked.",
            ),
            Rule(
                "Boons and banes",
                "They cancel one for one, and each that is left adds a d20. "
                "Keep the lowest for boons, and the highest for banes.",
            ),
            Rule(
                "Pushing",
                "A failure that is not a demon can be rolled again, once, for a "
                "condition that the character lacks.",
            ),
            Rule(
                "Conditions",
                "Until it is cleared, each is a bane on its attribute and on that "
                f"attribute’s skills: {conditions}.",
            ),
            Rule(
                "What marks",
                "A dragon or a demon marks the skill. As a session ends, the GM gives "
                f"each player up to {MOST_MARKS_TO_PLACE} more marks to place. "
                f"A skill that reaches {HEROIC} earns a heroic ability.",
            ),
            Rule(
                "Opposed rolls",
                "When both succeed, the lower die wins. The active side wins a tie.",
                house=True,
            ),
        ]
