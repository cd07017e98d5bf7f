import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

Identity = tuple[int, int]


def identity(path: Path) -> Identity | None:
    """What tells the file at `path` from another that takes its name. None if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def why_read_only(*paths: Path) -> str | None:
    """A sentence that names the first of these that cannot be written to, if any."""
    for path in paths:
        if not os.access(path, os.W_OK):
            return f"{path} is read-only, so nothing could be saved."
    return None


@contextmanager
def private_draft(path: Path) -> Iterator[Path]:
    """A file that only its owner can read, which becomes `path` once it is complete and on disk."""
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
    """Puts a new name on disk too. Windows cannot be asked to."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
