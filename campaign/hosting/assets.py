"""Static files, served compressed from an address that changes with their content, so browsers keep them for good."""

import hashlib
import shutil
from functools import cache
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from filelock import FileLock
from servestatic.compress import Compressor

# django-htmx also ships the next major version of htmx, which no page loads.
UNUSED = [".*", "*-4.js", "*-4.min.js"]


@cache
def _sources() -> dict[str, Path]:
    found = [(name, storage) for finder in get_finders() for name, storage in finder.list(UNUSED)]
    return {Path(name).as_posix(): Path(storage.path(name)) for name, storage in reversed(found)}


@cache
def _edition() -> str:
    digest = hashlib.sha256()
    for name, source in sorted(_sources().items()):
        digest.update(name.encode() + hashlib.sha256(source.read_bytes()).digest())
    return digest.hexdigest()[:12]


def static(path: str) -> str:
    return f"/static/{_edition()}/{path}"


def collect() -> Path:
    """Copy and compress this edition into the data folder, unless it is already there."""
    root: Path = settings.DATA_DIR / "static"
    edition = root / _edition()
    with FileLock(settings.DATA_DIR / "static.lock"):
        if not edition.exists():
            shutil.rmtree(root, ignore_errors=True)
            draft = root / "draft"
            compressor = Compressor(quiet=True)
            for name, source in _sources().items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, draft / name)
                if compressor.should_compress(name):
                    compressor.compress(draft / name)
            draft.rename(edition)
    return edition
