"""What an account may be called, and when two names are the same."""

import unicodedata

from django.core.exceptions import ValidationError

SIGNS = "'’.@+-_·・"
# Persian and the scripts of India need these between letters. They draw nothing.
JOINERS = "\u200c\u200d"
ALIKE = str.maketrans("’", "'", JOINERS)


def fold(username: str) -> str:
    return unicodedata.normalize("NFKC", username).casefold().translate(ALIKE)


def check_username(username: str) -> None:
    if not all(map(_is_a_word, username.split(" "))):
        raise ValidationError("Use letters, digits, single spaces and ' . @ + - _")


def _is_a_word(word: str) -> bool:
    if not word or _only_follows(word[0]):
        return False
    return all(map(_is_allowed, word))


def _is_allowed(character: str) -> bool:
    return character.isalnum() or character in SIGNS or _only_follows(character)


def _only_follows(character: str) -> bool:
    """Returns whether it is an accent, a vowel sign or a joiner."""
    return character in JOINERS or unicodedata.category(character).startswith("M")
