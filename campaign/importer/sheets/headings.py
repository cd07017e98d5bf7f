"""What a heading means, in one ruleset's own words."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from campaign.importer.sheets.cells import plain, text
from rules.basics.wording import tidy
from rules.state.game import Game
from rules.state.records import Skill, Tally

# The roles that a column can have. Any other is a field's own name, or one of the
# prefixes below and a tally's name.
SKIP = "skip"
NAME = "name"
SKILL = "skill"
ATTRIBUTE = "attribute"
COUNTER = "counter"
HIDDEN_COUNTER = "hidden counter"
CONDITIONS = "conditions"
SKILL_NAME = "skill_name"
LEVEL = "level"
GOVERNS = "governs"

# A tally kept for a character's skill, for a character, and for a skill.
POOL = "pool."
OWN = "own."
OF_SKILL = "skill."


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split(","))


CHARACTER_WORDS = _words(
    "character,character name,characters,char,pc,pc name,player character,"
    "investigator,hero,who"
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
    "notes,note,comments,comment,remarks,remark,description,player,player name,"
    "played by,id,#,no,number,index,row,age,total,totals,sum,average,date,updated"
)
FLAGS = {
    "npc": _words("npc,is npc,type,kind,role,pc/npc,npc/pc,pc or npc"),
    "known": _words(
        "known,is known,known to players,known to the players,"
        "visible,visible to players,public,revealed"
    ),
    "hidden": _words(
        "hidden,is hidden,hidden from players,hidden from the players,"
        "secret,is secret,gm only,dm only"
    ),
    "status": _words("status"),
    "students": _words("students,places"),
    "fee": _words("fee,fees"),
    "notes": _words("gm notes,gm's notes,gm’s notes,gm note"),
}
# Exports use these, so they keep their meaning even where a skill or an attribute has
# the same name.
RESERVED = _words("npc,known,status,students,fee,gm notes")
SOURCE_FIELDS = {
    SKILL_NAME: SKILL_WORDS,
    "levels": _words("level,levels,range,level range"),
    "min_level": _words("min level,lowest level,min,minimum,from,from level"),
    "max_level": _words("max level,highest level,max,maximum,to,to level"),
    "obscurity": _words("obscurity"),
    "readers": _words("readers,places"),
    "fee": FLAGS["fee"],
    "retired": _words("retired"),
    GOVERNS: GOVERNS_WORDS,
    "known": FLAGS["known"],
    "hidden": FLAGS["hidden"],
    "notes": FLAGS["notes"],
}
SOURCE_CHOICES = {
    SKIP: "Skip",
    NAME: "Source’s name",
    SKILL_NAME: "Subject",
    "levels": "Range of levels",
    "min_level": "Lowest level",
    "max_level": "Highest level",
    "obscurity": "Obscurity",
    "readers": "Readers",
    "retired": "Retired",
}
COUNTER_WORDS = _words("counter,counters,counter name")
COUNTER_FIELDS = {
    "low": _words("lowest,low,min,minimum"),
    "high": _words("highest,high,max,maximum"),
    "rollable": _words("rollable,can be rolled,rolled"),
    "hidden": FLAGS["hidden"],
}
# Each of these is one counter, whichever of its names the campaign uses.
SAME_COUNTER = (
    _words("sanity,san,sanity points"),
    _words("luck,lck,luck points"),
    _words("hit points,hitpoints,hp"),
    _words("magic points,mp"),
    _words("power points,pp"),
    _words("willpower points,wp"),
    _words("gold,gp,gold pieces"),
)
# A sheet often has "Current HP" beside "Max HP". Only the first is the counter's value.
NOW = re.compile(r"^current | \(?current\)?$")
NOT_NOW = re.compile(r"^(max|maximum|starting) | \(?(max|maximum|starting)\)?$")
WRITTEN_OUT = {
    "STR": "strength",
    "CON": "constitution",
    "SIZ": "size",
    "DEX": "dexterity",
    "APP": "appearance",
    "INT": "intelligence",
    "POW": "power",
    "EDU": "education",
    "AGL": "agility",
    "WIL": "willpower",
    "CHA": "charisma",
}
# Three of these together are a percentile game's characteristics, not skills.
CHARACTERISTICS = _words("str,con,siz,dex,app,int,pow,edu,cha,agl,wil")
# The brackets can be full-width, as East Asian keyboards type them.
BRACKETED = re.compile(r"(.*\S) ?[(\uff08]([^()\uff08\uff09]+)[)\uff09]")
PUNCTUATION = re.compile(r"(?<=\w)[_\-.]|[:?*]+$|^#(?=.)")


class Meaning(NamedTuple):
    role: str
    # The skill, attribute or counter that the column is about.
    subject: str = ""
    # That skill's attribute, if the heading gives it.
    governed_by: str = ""


def word(heading: str) -> str:
    """Return a heading without its case or punctuation: "GM_Notes:" is "gm notes"."""
    return " ".join(PUNCTUATION.sub(" ", plain(heading)).split())


def _roles_by_word(prefix: str, tallies: Iterable[Tally]) -> dict[str, str]:
    """Return each tally's role, under every word for that tally."""
    roles = {}
    for tally in tallies:
        for name in (tally.name, tally.label, *tally.also_called):
            roles[word(name)] = prefix + tally.name
    return roles


def _attributes_by_word(game: Game, headings: Iterable[str]) -> dict[str, str]:
    attributes = {}
    characteristics = CHARACTERISTICS.intersection(map(word, headings))
    if len(characteristics) > 2:
        for short in characteristics:
            attributes[short] = short.upper()
    for name in game.rules.attributes:
        if name in WRITTEN_OUT and not game.named(Skill, WRITTEN_OUT[name]):
            attributes[WRITTEN_OUT[name]] = name
    for name in game.attributes():
        attributes[word(name)] = name
    return attributes


def counters_by_word(game: Game, listed: Iterable[str] = ()) -> dict[str, str]:
    """Return each counter's name, under every word for it. `listed` are a file's."""
    names = {}
    for standard in game.rules.counters:
        # The campaign may have renamed it.
        names[word(standard.name)] = (game.counter(standard.name) or standard).name
    for name in listed:
        names[word(name)] = name
    for counter in game.counters.values():
        names[word(counter.name)] = counter.name
    others: dict[str, str] = {}
    for words in SAME_COUNTER:
        if known := sorted(words.intersection(names)):
            others |= dict.fromkeys(words, names[known[0]])
    return others | names


class Vocabulary:
    """The words that a file may use for the things on one campaign's sheets."""

    def __init__(
        self, game: Game, headings: Iterable[str] = (), counters: Iterable[str] = ()
    ) -> None:
        self.game = game
        self.rules = game.rules
        self.attributes = _attributes_by_word(game, headings)
        self.counters = counters_by_word(game, counters)
        self.pool = _roles_by_word(POOL, self.rules.pool_tallies)
        self.own = _roles_by_word(OWN, self.rules.character_tallies)
        self.of_skill = _roles_by_word(OF_SKILL, self.rules.skill_tallies)
        self.flags: dict[str, str] = {}
        for flag, words in FLAGS.items():
            self.flags |= dict.fromkeys(words, flag)
        if self.rules.conditions:
            self.flags |= dict.fromkeys(("condition", CONDITIONS), CONDITIONS)
        # "Sword XP", "Sword (XP)" and "XP: Sword" all mean the same.
        names = sorted([*self.pool, "level", self.rules.words.level], key=len)
        parts = "|".join(re.escape(name).replace(r"\ ", "[ _-]") for name in names)
        after = rf"(?P<skill>.+?)[ _:\-–(\[]+(?P<part>{parts})[)\]?]?"
        before = rf"(?P<part>{parts})(?:: ?| in )(?P<skill>.+)"
        self._after = re.compile(after, re.IGNORECASE)
        self._before = re.compile(before, re.IGNORECASE)

    def label(self, heading: str) -> Meaning:
        """Return the meaning of a column's heading, or of a name under "Skill"."""
        name = tidy(text(heading))[:200]
        said = word(heading)
        stem = name
        bracket = ""
        if found := BRACKETED.fullmatch(name):
            stem, bracket = found.groups()
        if word(bracket) in (SKILL, self.rules.words.skill):
            return Meaning(SKILL, stem)
        if word(bracket) in (ATTRIBUTE, self.rules.words.attribute):
            return Meaning(ATTRIBUTE, stem)
        if word(bracket) in (COUNTER, HIDDEN_COUNTER):
            return Meaning(word(bracket), stem)
        if said in self.own:
            return Meaning(self.own[said], name)
        if said in self.attributes:
            return Meaning(ATTRIBUTE, self.attributes[said])
        skill = self.game.named(Skill, name)
        counter = self.counters.get(said) or self.counters.get(NOW.sub("", said))
        if skill and not (skill.retired and counter):
            return Meaning(SKILL, name)
        if said in self.pool:
            return Meaning(self.pool[said])
        if counter:
            return Meaning(COUNTER, counter)
        if NOT_NOW.sub("", said) in self.counters:
            return Meaning(SKIP, name)
        if self.rules.attributes_govern and word(bracket) in self.attributes:
            return Meaning(SKILL, stem, self.attributes[word(bracket)])
        if found := self._after.fullmatch(name) or self._before.fullmatch(name):
            about = self.label(found["skill"])
            return about._replace(role=self.pool.get(word(found["part"]), about.role))
        return Meaning(SKILL, name)

    def recognises(self, heading: str) -> bool:
        """Whether this is plainly something on a sheet, and not a character's name."""
        if self.label(heading).role != SKILL:
            return True
        return self.game.named(Skill, heading) is not None

    def choices(self, sources: bool = False) -> dict[str, str]:
        """Return each role that the GM may give to a column, with its label."""
        choices = dict(SOURCE_CHOICES) if sources else self._character_choices()
        choices["known"] = "Known to players"
        choices["hidden"] = "Hidden from players"
        choices["notes"] = "GM notes"
        if self.rules.has_teachers:
            choices["fee"] = f"Fee for {self.rules.words.a_week}"
        if self.rules.attributes_govern:
            choices[GOVERNS] = f"Governing {self.rules.words.attribute}"
        return choices

    def _character_choices(self) -> dict[str, str]:
        words = self.rules.words
        choices = {
            SKIP: "Skip",
            NAME: "Character’s name",
            SKILL: words.skill.title(),
            ATTRIBUTE: words.attribute.capitalize(),
            COUNTER: "A counter",
            HIDDEN_COUNTER: "A counter, hidden from players",
        }
        progress = f"{titled(words.skill)}’s progress"
        for tally in self.rules.pool_tallies:
            choices[POOL + tally.name] = f"{progress}: {tally.label}"
        for tally in self.rules.character_tallies:
            choices[OWN + tally.name] = f"Character’s {tally.label}"
        choices[SKILL_NAME] = f"Name of the row’s {words.skill}"
        choices[LEVEL] = f"{words.level.title()} in the row’s {words.skill}"
        choices["npc"] = "NPC or not"
        choices["status"] = "Status"
        if self.rules.conditions:
            choices[CONDITIONS] = "Conditions"
        choices["students"] = "Places for students"
        for tally in self.rules.skill_tallies:
            choices[OF_SKILL + tally.name] = titled(tally.label)
        choices["retired"] = f"Retired {words.skill}"
        return choices


def titled(label: str) -> str:
    return label[:1].upper() + label[1:]
