"""Names and numbers as the table writes them."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache


def tidy(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


@lru_cache(maxsize=20_000)
def key(name: str) -> str:
    """Names match whatever their case and spacing, and with a phone's curly apostrophe or a keyboard's straight one."""
    return tidy(name).casefold().replace("’", "'")


@lru_cache(maxsize=20_000)
def alphabetical(name: str) -> str:
    """For sorting: an accent follows its letter, so Émile comes before Ted."""
    return unicodedata.normalize("NFD", key(name))


def number(value: int) -> str:
    return str(value) if value >= 0 else f"−{-value}"


def signed(value: int) -> str:
    return f"+{value}" if value >= 0 else f"−{-value}"


def term(value: int, what: str) -> str:
    """One part of a sum in words, such as " + 2 Wit". Nothing is said of a zero."""
    if not value:
        return ""
    return f" + {value} {what}" if value > 0 else f" − {-value} {what}"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}" if amount == 1 else f"{amount:,} {noun}s"


def listing(names: Iterable[str], last: str = "and") -> str:
    *others, final = list(names) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def spoken(outcome: str) -> str:
    return outcome.replace("_", " ")
