"""How far a long piece of work has got.

Whoever asks for the work supplies the bar: a page's or a terminal's.
"""

from collections.abc import Iterable, Iterator
from typing import Self, TypeVar

T = TypeVar("T")


class ProgressBar:
    """The base class, which shows nothing. Leaving a `with` block clears the bar."""

    def show(self, stage: str, done: int = 0, total: int = 0) -> None:
        """Report progress. This is cheap enough to call for every row.

        Leave out the total for a stage whose length is not known.
        """

    def clear(self) -> None:
        pass

    def through(self, stage: str, items: Iterable[T], total: int) -> Iterator[T]:
        """Yield the items, and show progress as each is taken."""
        for done, item in enumerate(items):
            self.show(stage, done, total)
            yield item

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()


UNWATCHED = ProgressBar()
