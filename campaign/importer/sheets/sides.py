"""Which side of the GM's screen a character is on, from the words around them.

A wrong guess that hides somebody is mended with a tick, but one that shows them cannot
be mended. So a character is hidden whenever there is doubt.
"""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache

from campaign.importer.sheets.cells import is_empty, plain


class Side(IntEnum):
    """From the most open to the least."""

    UNSAID = 0
    PLAYERS = 1
    # NPCs, except for a player character who also teaches.
    TEACHERS = 2
    NPCS = 3
    HIDDEN = 4


NPC = r"npcs?|non ?player(?: characters?)?"
HIDING = (
    r"hidden(?: from(?: the)? players)?|secrets?|not known"
    r"|(?:for )?(?:the )?[gd]ms?(?: eyes)? only"
)
# What a cell, a name's brackets or a divider may say, word for word.
TAGS = {
    Side.HIDDEN: re.compile(
        rf"(?:(?:{NPC}) )?(?:{HIDING})(?: (?:{NPC}|characters?|teachers?))?"
    ),
    Side.NPCS: re.compile(NPC),
}
DIVIDERS = TAGS | {
    Side.NPCS: re.compile(
        rf"{NPC}|(?:the )?(?:villains|enemies|monsters|antagonists)"
        r"|[gd]ms?(?: characters)?"
    ),
    Side.TEACHERS: re.compile(r"(?:teacher|tutor|mentor)(?:s| name)?"),
    Side.PLAYERS: re.compile(
        r"(?:the )?(?:pcs|party|players|player characters|investigators|heroes)"
    ),
}
# A longer divider, such as "Harbour Town NPCs" or "NPCs: do not show".
ABOUT_NPCS = re.compile(
    r"(?:\w+ ){0,2}(?:npcs|non ?player characters)(?: \w+)?"
    r"|npcs .*"
    r"|npc (?:name|list|sheet|stat)s?"
)
ABOUT_PLAYERS_TOO = re.compile(r"\b(?:pcs|party)\b")
IN_BRACKETS = re.compile(r"[(\[]([^()\[\]]+)[)\]]")


def _bare(cell: str) -> str:
    """Return a cell's words, without the dashes, stars and colons around them."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", plain(cell))))


def _first_match(patterns: dict[Side, re.Pattern[str]], words: str) -> Side:
    for side, pattern in patterns.items():
        if pattern.fullmatch(words):
            return side
    return Side.UNSAID


def of_title(title: str) -> Side:
    """Return the side of those under a divider, a heading or a worksheet's name."""
    words = _bare(title)
    if side := _first_match(DIVIDERS, words):
        return side
    if ABOUT_NPCS.fullmatch(words) and not ABOUT_PLAYERS_TOO.search(words):
        return Side.NPCS
    return Side.UNSAID


def of_divider(cells: Iterable[str]) -> Side:
    """Return the side that a row names, if it says one thing in all of its cells."""
    said = ""
    for cell in cells:
        if cell and cell != said and not is_empty(cell):
            if said:
                return Side.UNSAID
            said = cell
    return of_title(said)


@lru_cache(maxsize=4096)
def of_cell(cell: str) -> Side:
    return _first_match(TAGS, _bare(cell))


def of_name(name: str) -> Side:
    """Return the side that a name gives in brackets, as "The Traitor (NPC)" does."""
    return max(map(of_cell, IN_BRACKETS.findall(name[:200])), default=Side.UNSAID)
