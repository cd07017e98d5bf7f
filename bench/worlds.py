"""Campaigns to measure, made up from a seed.

Every action is played by the rules and written by the ledger. Unlike a request, this
keeps the game in memory from one action to the next, which is what makes ten years
quick to build. `sennight verify` is run over the result.
"""

from dataclasses import dataclass, field
from random import Random
from typing import Any

from django.db import transaction

from campaign import services
from campaign.ids import new_id
from campaign.ledger import write
from campaign.ledger.state import load_game
from campaign.models import Campaign, User
from rules.basics.recording_dice import RecordingDice
from rules.catalogue import read_action
from rules.engine.entries import Played
from rules.engine.ruleset import ruleset_of
from rules.services import play

SYLLABLES = (
    "al",
    "bren",
    "cor",
    "da",
    "el",
    "fi",
    "gar",
    "hal",
    "is",
    "jo",
    "ka",
    "lin",
    "mor",
    "ne",
    "os",
    "ru",
)
ATTRIBUTES = ("Agility", "Wit", "Sense")
SKILLS = 20
# Nobody outgrows a teacher or a book, so every plan rolls in every week.
MASTERY = 60


def names(random: Random, count: int, words: int) -> list[str]:
    found: dict[str, None] = {}
    while len(found) < count:
        name = " ".join(
            "".join(random.choices(SYLLABLES, k=random.randint(2, 3)))
            for _ in range(words)
        )
        found[name.title()] = None
    return list(found)


@dataclass
class Chronicle:
    """A Skill pools campaign being written."""

    gm: User
    name: str
    size: int
    seed: int
    unsaved: list[Played] = field(default_factory=list)

    def __post_init__(self) -> None:
        options = {
            "teacher_places": self.size * 2,
            "source_places": self.size * 2,
            "start_date": "1720-01-01",
        }
        values = {"name": self.name, "ruleset": "pools", "options": options}
        self.campaign = services.start_campaign(user=self.gm, values=values).campaign
        self.game, self.random = load_game(self.campaign), Random(self.seed)
        self.skills = names(self.random, SKILLS, 1)
        people = names(self.random, 3 + self.size, 2)
        self.teachers, self.party = people[:3], people[3:]
        for skill in self.skills:
            self.do("add_skill", name=skill, attribute=self.random.choice(ATTRIBUTES))
            book = {
                "min_level": 1,
                "max_level": MASTERY,
                "obscurity": self.random.randint(13, 19),
                "known": True,
            }
            self.do("add_source", name=f"The Book of {skill}", skill=skill, **book)
        for teacher in self.teachers:
            skills = dict.fromkeys(self.skills, MASTERY) | {
                "Teaching": self.random.randint(5, 9)
            }
            self.do("add_character", name=teacher, npc=True, known=True, skills=skills)
        self.do(
            "add_character",
            name="The Stranger",
            npc=True,
            skills={self.skills[0]: 9},
            notes="Not yet met.",
        )
        for name in self.party:
            self.do("add_character", name=name, **self.sheet())

    def do(self, kind: str, **fields: Any) -> None:
        action = read_action(ruleset_of(self.game), {"kind": kind, **fields})
        self.unsaved.append(
            play(self.game, action, RecordingDice(self.random), id=new_id())
        )

    def sheet(self) -> dict[str, Any]:
        levels = {skill: self.random.randint(0, 5) for skill in self.skills}
        return {
            "attributes": {name: self.random.randint(-1, 2) for name in ATTRIBUTES},
            "skills": levels,
            "xp": {
                skill: self.random.randint(0, level) for skill, level in levels.items()
            },
        }

    def start_afresh(self, seed: int) -> None:
        """Start new sheets and dice, so that what follows depends on `seed` alone."""
        self.random = Random(seed)
        for name in self.party:
            self.do(
                "edit_character",
                character=name,
                reason="A new age begins",
                **self.sheet(),
            )

    def make_plans(self, each: int) -> None:
        """A third are lessons, a third study, and a third both."""
        for plan in list(self.game.plans.values()):
            character, skill = (
                self.game.characters[plan.character],
                self.game.skills[plan.skill],
            )
            self.do("end_plan", character=character.name, skill=skill.name)
        for name in self.party:
            for subject in self.random.sample(self.skills, each):
                teacher, source = (
                    {"teacher": self.random.choice(self.teachers)},
                    {"source": f"The Book of {subject}"},
                )
                self.do(
                    "plan",
                    character=name,
                    skill=subject,
                    **self.random.choice([teacher, source, teacher | source]),
                )

    def play_a_year(self, *, plans: int, checks: int, weeks: int) -> None:
        """Evenings of so many checks, with so many weeks between them."""
        self.make_plans(plans)
        for _ in range(52 // weeks):
            self.do("pass_time", weeks=weeks, stop_early=False)
            for _ in range(checks):
                who, skill = (
                    self.random.choice(self.party),
                    self.random.choice(self.skills),
                )
                secret = self.random.random() < 0.05
                self.do(
                    "check",
                    character=who,
                    skill=skill,
                    target=self.random.randint(12, 22),
                    secret=secret,
                )
        self.save()

    @transaction.atomic
    def save(self) -> Campaign:
        campaign, by = self.campaign, {"actor": self.gm, "actor_name": self.gm.username}
        positions = enumerate(self.unsaved, campaign.revision + 1)
        write.write_history(
            [
                (write.row_for(campaign, each, position=n, **by), each.entries)
                for n, each in positions
            ]
        )
        campaign.revision += len(self.unsaved)
        write.write_state(campaign, self.game.changes(), public=True)
        self.game, self.unsaved = load_game(campaign), []
        return campaign


def party(gm: User, seed: int, *, ages: int = 1) -> Campaign:
    """Six characters, and two years in each age. The last age is always the same."""
    chronicle = Chronicle(gm, "The party", 6, seed)
    for age in reversed(range(ages)):
        chronicle.start_afresh(seed + age)
        for _ in range(2):
            chronicle.play_a_year(plans=2, checks=8, weeks=1)
    return chronicle.campaign


def club(gm: User, seed: int) -> Campaign:
    chronicle = Chronicle(gm, "The club", 200, seed)
    for _ in range(10):
        chronicle.play_a_year(plans=1, checks=30, weeks=4)
    return chronicle.campaign


def school(gm: User, seed: int, size: int) -> Campaign:
    """Characters with one plan each and no past."""
    chronicle = Chronicle(gm, "The school", size, seed)
    chronicle.make_plans(1)
    return chronicle.save()
