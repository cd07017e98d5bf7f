"""Long work cut into parts of a bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batches(
    items: Iterable[T], most: int, weigh: Callable[[T], int] = lambda item: 1
) -> Iterator[list[T]]:
    """Yields the items in order, in batches that weigh no more than `most`.

    An item that weighs more than that is a batch by itself.
    """
    batch: list[T] = []
    total = 0
    for item in items:
        weight = weigh(item)
        if batch and total + weight > most:
            yield batch
            batch = []
            total = 0
        batch.append(item)
        total += weight
    if batch:
        yield batch
