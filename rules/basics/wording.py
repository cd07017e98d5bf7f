"""Names, numbers and lists as people write them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache


def tidy(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


@lru_cache(maxsize=20_000)
def key(name: str) -> str:
    """Return a name as it is matched: ignoring case, spacing and curly apostrophes."""
    return tidy(name).casefold().replace("’", "'")


@lru_cache(maxsize=20_000)
def alphabetical(name: str) -> str:
    """Return a sort key in which accents follow their letters: Émile before Ted."""
    return unicodedata.normalize("NFD", key(name))


def number(value: int) -> str:
    """Write a number, with a true minus sign if it is negative."""
    if value < 0:
        return f"−{-value}"
    return str(value)


def signed(value: int) -> str:
    if value < 0:
        return f"−{-value}"
    return f"+{value}"


def term(value: int, what: str) -> str:
    """Write one part of a sum, such as " + 2 Wit", or nothing for a zero."""
    if not value:
        return ""
    if value < 0:
        return f" − {-value} {what}"
    return f" + {value} {what}"


@lru_cache(maxsize=1_000)
def plural(noun: str) -> str:
    """Return a regular noun's plural: days, watches, centuries."""
    if noun.endswith(("s", "x", "z", "ch", "sh")):
        return f"{noun}es"
    if re.search(r"[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    return f"{noun}s"


def with_article(noun: str) -> str:
    if re.match(r"[aeiou]|hour", noun, re.IGNORECASE):
        return f"an {noun}"
    return f"a {noun}"


def capital(text: str) -> str:
    """Make the first letter a capital, and leave the rest as it is."""
    return f"{text[:1].upper()}{text[1:]}"


def count(amount: int, noun: str) -> str:
    if amount == 1:
        return f"{amount:,} {noun}"
    return f"{amount:,} {plural(noun)}"


def listing(names: Iterable[str], last: str = "and") -> str:
    """Join names as in "Ann, Bob and Cy"."""
    words = list(names)
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def sentence(text: str) -> str:
    return f"{capital(text)}."


def spoken(outcome: str) -> str:
    return outcome.replace("_", " ")


def runs_of(noun: str, numbers: Iterable[int]) -> str:
    """Write numbers in runs, as in "week 3" or "weeks 1–4, 6 and 9"."""
    runs: list[list[int]] = []
    for value in sorted(set(numbers)):
        if runs and runs[-1][-1] == value - 1:
            runs[-1].append(value)
        else:
            runs.append([value])
    if len(runs) == 1 and len(runs[0]) == 1:
        return f"{noun} {runs[0][0]}"
    parts = []
    for first, *rest in runs:
        parts.append(f"{first}–{rest[-1]}" if rest else str(first))
    return f"{plural(noun)} {listing(parts)}"
