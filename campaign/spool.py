"""Values that wait on disk, because there may be more of them than memory holds."""

import pickle
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile
from typing import Generic, TypeVar
from weakref import finalize

T = TypeVar("T")
BYTES_IN_MEMORY = 2**20


class Spool(Generic[T]):
    """Is filled a batch at a time, and then read back in the same order.

    Its file has no name, and goes when the spool does.
    """

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(BYTES_IN_MEMORY)  # noqa: SIM115
        self._batches = 0
        finalize(self, self._file.close)

    def add(self, batch: Iterable[T]) -> None:
        pickle.dump(list(batch), self._file)
        self._batches += 1

    def __iter__(self) -> Iterator[T]:
        self._file.seek(0)
        for _ in range(self._batches):
            yield from pickle.load(self._file)
