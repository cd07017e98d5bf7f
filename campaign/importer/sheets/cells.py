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
THOUSANDS = re.compile(r"[+-]?\d{1,3}([.,' ]\d{3})+", re.ASCII)
SPAN = re.compile(r"(\d{1,9}) ?(?:-|to|\.\.) ?(\d{1,9})", re.ASCII)
# An amount, then a name: "5 Gold" or "5gp".
FEE = re.compile(r"([0-9]{1,9})(?: +|(?=[^\W\d]))(.+)")
NOTHING = frozenset({"", "-", "--", "---", "n/a", "na", "none", "null", "nan"})
YES = frozenset({"yes", "y", "true", "1", "x", "✓", "✔", "☑", "✅", "*"})
NO = frozenset({"no", "n", "false", "0", "☐"})

# A spreadsheet program runs text that starts with one of these, unless an apostrophe
# comes first.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
FORMULA_OPENERS = frozenset("'=+-@\t\r")
GUARDED = re.compile(r"'+[=+\-@\t\r]")


def plain(cell: str) -> str:
    """Return the start of a cell, in a form to compare with known words and numbers."""
    return _plain(cell[:100])


@lru_cache(maxsize=4096)
def _plain(cell: str) -> str:
    folded = unicodedata.normalize("NFKC", cell).translate(MINUS_SIGNS).casefold()
    # A tick is often followed by the code that asks for its emoji form.
    return " ".join(folded.split()).strip("\ufe0f")


def is_empty(cell: str) -> bool:
    return plain(cell) in NOTHING


def is_number(cell: str) -> bool:
    return NUMERIC.fullmatch(plain(cell)) is not None


def is_yes_or_no(cell: str) -> bool:
    return plain(cell) in YES or plain(cell) in NO


def is_value(cell: str) -> bool:
    """Whether a cell holds a number, or a yes or no, and so is not a name or a note."""
    return is_number(cell) or is_yes_or_no(cell)


def quoted(cell: str) -> str:
    return f"“{shown(cell)}”"


def shown(cell: str) -> str:
    """Return a cell short enough for a message, and harmless in a terminal."""
    start = " ".join(cell[:80].split())
    start = re.sub("[\0-\x1f\x7f-\x9f]", "�", start)
    if len(cell) > 80:
        return f"{start}…"
    return start


def text(cell: str) -> str:
    """Return a cell without the apostrophe that keeps it from running as a formula."""
    if GUARDED.match(cell):
        return cell[1:]
    return cell


def whole(cell: str) -> int:
    said = plain(cell)
    if found := WHOLE.fullmatch(said):
        return int(found[1] + found[2])
    if EXPONENT.fullmatch(said) and float(said).is_integer():
        return int(float(said))
    message = f"{quoted(cell)} is not a whole number."
    if THOUSANDS.fullmatch(said):
        message += " Write thousands with nothing between the digits."
    raise Refusal(message)


def span(cell: str) -> tuple[int, int]:
    """Return the lowest and highest level of a range such as 2–5, or of one level."""
    if found := SPAN.fullmatch(plain(cell)):
        return int(found[1]), int(found[2])
    if not WHOLE.fullmatch(plain(cell)):
        raise Refusal(f"{quoted(cell)} is not a level, or a range such as “2 to 5”.")
    return whole(cell), whole(cell)


def is_a_fee(cell: str) -> bool:
    return is_empty(cell) or FEE.fullmatch(cell.strip()) is not None


def fee(cell: str) -> dict[str, int | str] | None:
    """Return a fee's amount and counter. None takes a fee away."""
    if plain(cell) in ("none", "free", "0"):
        return None
    found = FEE.fullmatch(cell.strip())
    if found is None:
        raise Refusal(f"{quoted(cell)} is not a fee such as “5 Gold”, or “none”.")
    return {"counter": found[2], "amount": int(found[1])}


def tick(cell: str, yes: tuple[str, ...] = (), no: tuple[str, ...] = ()) -> bool:
    """Read a yes or a no. `yes` and `no` are further words for them."""
    said = plain(cell)
    if said in YES or said in yes:
        return True
    if said in NO or said in no:
        return False
    a_yes = yes[0] if yes else "yes"
    a_no = no[0] if no else "no"
    raise Refusal(f"{quoted(cell)} is not “{a_yes}” or “{a_no}”.")
