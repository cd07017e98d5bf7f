"""Why an action is turned down. A refusal is worded for players and changes nothing."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple


class Remedy(NamedTuple):
    """A way out of a refusal: the same action again, with these fields added."""

    label: str
    values: Mapping[str, str]


class Refusal(Exception):
    def __init__(
        self, message: str, field: str = "", *, remedies: Sequence[Remedy] = ()
    ) -> None:
        super().__init__(message)
        self.message = message
        self.errors: dict[str, str] = {}
        if field:
            self.errors[field] = message
        self.remedies = remedies


class BadInput(Refusal):
    """One or more fields could not be read."""

    def __init__(self, errors: dict[str, str]) -> None:
        sentences = []
        for field, why in errors.items():
            if field:
                sentences.append(f"{field}: {why}")
            else:
                sentences.append(why)
        super().__init__(" ".join(sentences))
        self.errors = errors


class Forbidden(Refusal):
    """This person may not do that."""


class Stale(Refusal):
    """The game has moved on since the asker last looked."""


class NeedsInput(Refusal):
    """Nothing is wrong, but something more must be said."""


class NeedsDie(NeedsInput):
    """The group is using real dice, and the rule needs another.

    `fill` keeps the dice that the app has rolled.
    """

    def __init__(self, message: str, field: str, fill: dict[str, str]) -> None:
        super().__init__(message, field)
        self.fill = fill


@contextmanager
def blaming(part: str, usual_field: str) -> Iterator[None]:
    """Make a refusal name the part of a larger action that caused it."""
    try:
        yield
    except Refusal as refusal:
        errors = refusal.errors or {usual_field: refusal.message}
        by_part = {f"{part}:{field}": why for field, why in errors.items()}
        raise BadInput(by_part) from None
