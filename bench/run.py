"""Times Sennight through its real server, and prints the figures as Markdown.

docs/figures.md gives the method.
"""

import json
import os
import pkgutil
import platform
import secrets
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
# In place of this folder, whose modules would hide others of the same name.
sys.path[0] = str(ROOT)

from bench.rows import Row, table  # noqa: E402
from tests.support.network import free_port  # noqa: E402
from tests.support.postgres import Postgres, find_programs  # noqa: E402

FOUND = [module.name for module in pkgutil.iter_modules([str(ROOT / "bench/sections")])]
# Commands work on the whole site, so they go before other sections fill it.
SECTIONS = list(dict.fromkeys(["commands", "pages", "history", "club", *FOUND]))
DATABASES = {"sqlite": "SQLite", "postgresql": "PostgreSQL"}


@contextmanager
def database_url(database: str) -> Iterator[str]:
    if database == "sqlite":
        yield ""
        return
    with Postgres(free_port()) as cluster:
        # The tests' cluster does not wait for the disk. A real one does, and so does
        # our SQLite.
        cluster.execute("ALTER SYSTEM SET fsync = on")
        cluster.execute("SELECT pg_reload_conf()")
        yield cluster.new_database()


def measure(database: str, asked: dict[str, Any]) -> tuple[dict[str, Any], bool]:
    """Measure a throwaway installation. Returns the figures, and whether all ran."""
    print(f"{DATABASES[database]}…", file=sys.stderr)
    with (
        tempfile.TemporaryDirectory(prefix="sennight-bench-") as folder,
        database_url(database) as url,
    ):
        results = Path(folder, "results.json")
        results.write_text("{}")
        env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("SENNIGHT_")
        }
        env |= {"SENNIGHT_DATA_DIR": str(Path(folder, "data")), "DATABASE_URL": url}
        # An installed program starts from compiled files, even where the shell asks for
        # none to be written.
        env |= {
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": str(ROOT / ".tools/pycache"),
        }
        command = [
            sys.executable,
            "-m",
            "bench.one_database",
            str(results),
            json.dumps(asked),
        ]
        done = subprocess.run(command, cwd=ROOT, env=env, stdout=sys.stderr)
        return json.loads(results.read_text(encoding="utf-8")), done.returncode == 0


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "sections",
        nargs="*",
        metavar="SECTION",
        help=f"any of {', '.join(SECTIONS)}; all by default",
    )
    parser.add_argument("--database", choices=DATABASES, help="both by default")
    parser.add_argument(
        "--seed",
        type=int,
        default=secrets.randbelow(10_000),
        help="a new one each time by default",
    )
    parser.add_argument(
        "--rounds",
        type=int,
        default=15,
        help="how many times each quick request is timed",
    )
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(
            f"there is no section called {', '.join(unknown)}; "
            f"choose from {', '.join(SECTIONS)}"
        )
    if options.rounds < 1:
        parser.error("--rounds must be 1 or more")
    databases = [options.database] if options.database else list(DATABASES)
    if "postgresql" in databases and not find_programs():
        parser.error(
            "PostgreSQL is not installed (no initdb was found); add --database sqlite"
        )

    sections = [name for name in SECTIONS if name in (options.sections or SECTIONS)]
    asked = {"seed": options.seed, "rounds": options.rounds, "sections": sections}
    found = {}
    complete = {}
    for name in databases:
        first = name == databases[0]
        found[DATABASES[name]], complete[name] = measure(name, asked | {"first": first})

    machine = (
        f"{os.cpu_count()} cores ({platform.machine()}), {platform.system()}, "
        f"Python {platform.python_version()}"
    )
    print(
        f"Seed {options.seed}, {options.rounds} rounds, on {machine}. "
        "A figure in bold misses its target."
    )
    for section in sections:
        rows = {}
        for database, results in found.items():
            if section in results:
                title = results[section]["title"].rstrip(".")
                rows[database] = [Row(*row) for row in results[section]["rows"]]
        if rows:
            print(f"\n### {title}\n\n{table(rows)}")
    if not all(complete.values()):
        sys.exit("\nA section failed, for the reason given above the figures.")


if __name__ == "__main__":
    main()
