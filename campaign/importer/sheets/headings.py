"""What a heading means, in one ruleset's own words."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from campaign.importer.sheets.cells import plain, text
from rules.basics.wording import tidy
from rules.state.game import Game
from rules.state.records import Skill, Tally

# Roles. The rest are a field's own name, or one of these prefixes and a tally's.
SKIP, NAME, SKILL, ATTRIBUTE, SKILL_NAME, LEVEL, GOVERNS = (
    "skip", "name", "skill", "attribute", "skill_name", "level", "governs",
)  # fmt: skip
POOL, OWN, OF_SKILL = "pool.", "own.", "skill."


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split(","))


CHARACTER_WORDS = _words(
    "character,character name,characters,char,pc,pc name,player character,investigator,hero,who"
)
TEACHER_WORDS = _words(
    "teacher,teachers,teacher name,tutor,tutors,mentor,npc,npcs,npc name"
)
SOURCE_WORDS = _words("source,sources,study source,source name,book,books,tome,title")
SKILL_WORDS = _words("skill,skills,skill name,subject,ability,abilities,trait,stat")
NAME_WORDS = _words("name,names,full name")
LEVEL_WORDS = _words("level,lvl,score,value,rank,rating,%,bonus,skill level")
GOVERNS_WORDS = _words("attribute,governed by,governing attribute,governs,attr")
NOTE_WORDS = _words(
    "notes,note,comments,comment,remarks,remark,description,player,player name,played by,"
    "id,#,no,number,index,row,age,total,totals,sum,average,date,updated"
)
FLAGS = {
    "npc": _words("npc,is npc,type,kind,role,pc/npc,npc/pc,pc or npc"),
    "known": _words(
        "known,is known,known to players,known to the players,visible,visible to players,public,revealed"
    ),
    "hidden": _words(
        "hidden,is hidden,hidden from players,hidden from the players,secret,is secret,gm only,dm only"
    ),
    "status": _words("status"),
    "students": _words("students,places"),
    "notes": _words("gm notes,gm's notes,gm’s notes,gm note"),
}
# Exports use these, so they keep their meaning even where a skill or an attribute has the same name.
RESERVED = _words("npc,known,status,students,gm notes")
SOURCE_FIELDS = {
    SKILL_NAME: SKILL_WORDS,
    "levels": _words("level,levels,range,level range"),
    "min_level": _words("min level,lowest level,min,minimum,from,from level"),
    "max_level": _words("max level,highest level,max,maximum,to,to level"),
    "obscurity": _words("obscurity"),
    "readers": _words("readers,places"),
    "retired": _words("retired"),
    GOVERNS: GOVERNS_WORDS,
} | {flag: FLAGS[flag] for flag in ("known", "hidden", "notes")}
# Where three of these stand together they are a percentile game's characteristics, not skills.
CHARACTERISTICS = _words("str,con,siz,dex,app,int,pow,edu,cha,agl,wil")
BRACKETED = re.compile(r"(.*\S) ?\(([^()]+)\)")


class Meaning(NamedTuple):
    """`subject` is the skill or attribute that a column is about, and `governed_by` that skill's attribute."""

    role: str
    subject: str = ""
    governed_by: str = ""


def word(heading: str) -> str:
    return " ".join(
        re.sub(r"(?<=\w)[_\-.]|[:?*]+$|^#(?=.)", " ", plain(heading)).split()
    )


def _called(tally: Tally) -> frozenset[str]:
    return frozenset(map(word, (tally.name, tally.label, *tally.also_called)))


class Vocabulary:
    def __init__(self, game: Game, headings: Iterable[str] = ()) -> None:
        self.game, self.rules = game, game.rules
        rules = game.rules
        characteristics = CHARACTERISTICS.intersection(map(word, headings))
        self.attributes = (
            {each: each.upper() for each in characteristics}
            if len(characteristics) > 2
            else {}
        )
        self.attributes |= {word(name): name for name in game.attributes()}
        self.pool = {
            called: POOL + each.name
            for each in rules.pool_tallies
            for called in _called(each)
        }
        self.own = {
            called: OWN + each.name
            for each in rules.character_tallies
            for called in _called(each)
        }
        self.of_skill = {
            called: OF_SKILL + each.name
            for each in rules.skill_tallies
            for called in _called(each)
        }
        self.flags = {called: flag for flag, words in FLAGS.items() for called in words}
        # "Sword XP", "Sword (XP)" and "XP: Sword" all mean the same.
        parts = "|".join(
            re.escape(each).replace(r"\ ", "[ _-]")
            for each in sorted([*self.pool, "level", rules.words.level], key=len)
        )
        self._after = re.compile(
            rf"(?P<skill>.+?)[ _:\-–(\[]+(?P<part>{parts})[)\]?]?", re.IGNORECASE
        )
        self._before = re.compile(
            rf"(?P<part>{parts})(?:: ?| in )(?P<skill>.+)", re.IGNORECASE
        )

    def label(self, heading: str) -> Meaning:
        """A column's heading in a row per character, or a cell under "Skill" in a row per character and skill."""
        name, said = tidy(text(heading))[:200], word(heading)
        stem, bracket = (
            found.groups() if (found := BRACKETED.fullmatch(name)) else (name, "")
        )
        if word(bracket) in (SKILL, self.rules.words.skill):
            return Meaning(SKILL, stem)
        if word(bracket) in (ATTRIBUTE, self.rules.words.attribute):
            return Meaning(ATTRIBUTE, stem)
        if said in self.own:
            return Meaning(self.own[said], name)
        if said in self.attributes:
            return Meaning(ATTRIBUTE, self.attributes[said])
        if self.game.named(Skill, name):
            return Meaning(SKILL, name)
        if said in self.pool:
            return Meaning(self.pool[said])
        if self.rules.usual_attribute and word(bracket) in self.attributes:
            return Meaning(SKILL, stem, self.attributes[word(bracket)])
        if found := self._after.fullmatch(name) or self._before.fullmatch(name):
            about = self.label(found["skill"])
            return about._replace(role=self.pool.get(word(found["part"]), about.role))
        return Meaning(SKILL, name)

    def recognises(self, heading: str) -> bool:
        """Whether this is evidently something on a sheet, and so not a character's name."""
        return (
            self.label(heading).role != SKILL
            or self.game.named(Skill, heading) is not None
        )

    def choices(self, sources: bool = False) -> dict[str, str]:
        """Each role that the GM may give to a column."""
        rules, words = self.rules, self.rules.words
        shared = {
            "known": "Known to players",
            "hidden": "Hidden from players",
            "notes": "GM notes",
        }
        if rules.usual_attribute:
            shared[GOVERNS] = f"Governing {words.attribute}"
        if sources:
            levels = {
                "levels": "Range of levels",
                "min_level": "Lowest level",
                "max_level": "Highest level",
            }
            own = {"obscurity": "Obscurity", "readers": "Readers", "retired": "Retired"}
            return (
                {SKIP: "Skip", NAME: "Source’s name", SKILL_NAME: "Subject"}
                | levels
                | own
                | shared
            )
        return (
            {
                SKIP: "Skip",
                NAME: "Character’s name",
                SKILL: words.skill.title(),
                ATTRIBUTE: words.attribute.capitalize(),
            }
            | {
                POOL + each.name: f"{titled(words.skill)}’s progress: {each.label}"
                for each in rules.pool_tallies
            }
            | {
                OWN + each.name: f"Character’s {each.label}"
                for each in rules.character_tallies
            }
            | {
                SKILL_NAME: f"Name of the row’s {words.skill}",
                LEVEL: f"{words.level.title()} in the row’s {words.skill}",
            }
            | {
                "npc": "NPC or not",
                "status": "Status",
                "students": "Places for students",
            }
            | {OF_SKILL + each.name: titled(each.label) for each in rules.skill_tallies}
            | {"retired": f"Retired {words.skill}"}
            | shared
        )


def titled(label: str) -> str:
    return label[:1].upper() + label[1:]
