"""What one cell says, as people really type it."""

import re
import unicodedata
from functools import lru_cache

from rules.basics.fields import MINUS_SIGNS
from rules.basics.refusals import Refusal

# Three zeros are left out: 1.000 is one in some countries and a thousand in others.
WHOLE = re.compile(r"'?([+-]?) ?(\d{1,12})(?:[.,](?:00?|0{4,}))? ?%?", re.ASCII)
EXPONENT = re.compile(r"[+-]?\d(\.\d{1,15})?e\+?0{0,2}\d", re.ASCII)
NUMERIC = re.compile(r"[-+(']* ?[.,]?\d[\d.,' ]*(e[-+]?\d+)?[-%)]?", re.ASCII)
SPAN = re.compile(r"(\d{1,9}) ?(?:-|to|\.\.) ?(\d{1,9})", re.ASCII)
NOTHING = frozenset({"", "-", "--", "---", "n/a", "na", "none", "null", "nan"})
YES = frozenset({"yes", "y", "true", "1", "x", "✓", "✔", "☑", "✅", "*"})
NO = frozenset({"no", "n", "false", "0", "☐"})

# A spreadsheet program runs text that starts with one of these, unless an apostrophe comes first.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
FORMULA_OPENERS = frozenset("'=+-@\t\r")
GUARDED = re.compile(r"'+[=+\-@\t\r]")


def plain(cell: str) -> str:
    """For comparing with the words and numbers that the importer knows. None of those is long."""
    return _plain(cell[:100])


@lru_cache(maxsize=4096)
def _plain(cell: str) -> str:
    return " ".join(
        unicodedata.normalize("NFKC", cell).translate(MINUS_SIGNS).casefold().split()
    ).strip("\ufe0f")


def is_empty(cell: str) -> bool:
    return plain(cell) in NOTHING


def is_number(cell: str) -> bool:
    return NUMERIC.fullmatch(plain(cell)) is not None


def is_yes_or_no(cell: str) -> bool:
    return plain(cell) in YES or plain(cell) in NO


def quoted(cell: str) -> str:
    return f"“{shown(cell)}”"


def shown(cell: str) -> str:
    """Short enough for a message, and harmless in a terminal."""
    return re.sub("[\0-\x1f\x7f-\x9f]", "�", " ".join(cell[:80].split())) + (
        "…" if len(cell) > 80 else ""
    )


def text(cell: str) -> str:
    return cell[1:] if GUARDED.match(cell) else cell


def whole(cell: str) -> int:
    if found := WHOLE.fullmatch(plain(cell)):
        return int(found[1] + found[2])
    if EXPONENT.fullmatch(plain(cell)) and float(plain(cell)).is_integer():
        return int(float(plain(cell)))
    raise Refusal(f"{quoted(cell)} is not a whole number.")


def span(cell: str) -> tuple[int, int]:
    """One level, or a range such as 2–5."""
    if found := SPAN.fullmatch(plain(cell)):
        return int(found[1]), int(found[2])
    if not WHOLE.fullmatch(plain(cell)):
        raise Refusal(f"{quoted(cell)} is not a level, or a range such as “2 to 5”.")
    return whole(cell), whole(cell)


def tick(cell: str, yes: tuple[str, ...] = (), no: tuple[str, ...] = ()) -> bool:
    said = plain(cell)
    if not (is_yes_or_no(cell) or said in yes or said in no):
        raise Refusal(
            f"{quoted(cell)} is not “{(*yes, 'yes')[0]}” or “{(*no, 'no')[0]}”."
        )
    return said in YES or said in yes
