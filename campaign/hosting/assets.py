"""Static files, served compressed.

Their address changes with their content, so browsers can keep them for good.
"""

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

# What every page loads is joined in this order, since one file packs smaller.
STYLES = ("base", "components", "game", "counters", "pages", "rolls")
SCRIPTS = (
    "page",
    "fields",
    "morph",
    "refusals",
    "doubts",
    "act",
    "refresh",
    "combobox",
    "keys",
    "lists",
    "live",
)
BUNDLES = {
    "css/every-page.css": [f"css/{name}.css" for name in STYLES],
    "js/every-page.js": [f"js/{name}.js" for name in SCRIPTS],
}


@cache
def _files() -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for finder in get_finders():
        for name, storage in finder.list(UNUSED):
            content = Path(storage.path(name)).read_bytes()
            files.setdefault(Path(name).as_posix(), content)
    for bundle, parts in BUNDLES.items():
        files[bundle] = b"\n".join(files.pop(part) for part in parts)
    return files


@cache
def _edition() -> str:
    digest = hashlib.sha256()
    for name, content in sorted(_files().items()):
        digest.update(name.encode() + hashlib.sha256(content).digest())
    return digest.hexdigest()[:12]


def static(path: str) -> str:
    return f"/static/{_edition()}/{path}"


def collect() -> Path:
    """Copy and compress this edition into the data folder, unless it is there."""
    root: Path = settings.DATA_DIR / "static"
    edition = root / _edition()
    with FileLock(settings.DATA_DIR / "static.lock"):
        if not edition.exists():
            shutil.rmtree(root, ignore_errors=True)
            draft = root / "draft"
            compressor = Compressor(quiet=True)
            for name, content in _files().items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(content)
                if compressor.should_compress(name):
                    compressor.compress(draft / name)
            draft.rename(edition)
    return edition
