"""Keep a database and its exports as this version makes them: `uv run python -m tests.files.keep`.

Run it once for each release, and commit the new folder. A released version's folder is never made again.
"""

import json
import sqlite3
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from tests.support.site import PASSWORD, ROOT, Site

KEPT = Path(__file__).with_name("kept")


def make(folder):
    """Runs inside a new installation."""
    from campaign.exports.downloads import document
    from campaign.models import User
    from tests.files.stories import RULESETS, in_mid_play, summary

    gm, expected = User.objects.create_user("gm", password=PASSWORD, is_superuser=True), {}
    for ruleset in RULESETS:
        group = in_mid_play(ruleset, gm)
        group.seat("Ann")
        (Path(folder) / f"{ruleset}.json").write_bytes(document(group.view(), packed=False).getvalue())
        expected[ruleset] = summary(group.game)
    (Path(folder) / "expected.json").write_text(json.dumps(expected, indent=1, sort_keys=True) + "\n")


def main():
    folder = KEPT / version("sennight")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as data:
        site = Site(data, PYTHONPATH=str(ROOT))
        site.run("migrate")
        site.python(f"from tests.files.keep import make; make({str(folder)!r})")
        with closing(sqlite3.connect(Path(data) / "sennight.sqlite3")) as database:
            (folder / "site.sql").write_text("\n".join(database.iterdump()) + "\n", encoding="utf-8")
    print(f"Kept in {folder}")


if __name__ == "__main__":
    main()
