"""Checking files, and writing them safely."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

Identity = tuple[int, int]


def identity(path: Path) -> Identity | None:
    """Return what tells a file from another that takes its name, or None if absent."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def why_read_only(*paths: Path) -> str | None:
    """Return a sentence that names the first of these that is read-only, if any."""
    for path in paths:
        if not os.access(path, os.W_OK):
            return f"{path} is read-only, so nothing could be saved."
    return None


@contextmanager
def private_draft(path: Path) -> Iterator[Path]:
    """Yield a file that only its owner can read. Once on disk, it becomes `path`."""
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".draft")
    draft = Path(name)
    try:
        try:
            yield draft
            os.fsync(handle)
        finally:
            os.close(handle)
        draft.replace(path)
        _sync_folder(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def _sync_folder(folder: Path) -> None:
    """Put a folder's new names on disk too. Windows cannot be asked to."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
