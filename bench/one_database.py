"""Runs sections over the database that the environment names.

Django takes its settings once, so each database has a process of its own.
"""

import json
import os
import signal
import sys
import traceback
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from time import perf_counter
from typing import Any

import django
from django.core.management import call_command


def main(
    results: Path, seed: int, rounds: int, sections: list[str], first: bool
) -> None:
    # As for Ctrl-C, so that the servers are stopped on the way out.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    os.environ["DJANGO_SETTINGS_MODULE"] = "campaign.settings"
    django.setup()
    call_command("migrate", verbosity=0)
    from bench.harness import Bench

    found: dict[str, dict[str, Any]] = {}
    failed = False
    with ExitStack() as cleanup:
        bench = Bench(seed, rounds, cleanup)
        for name in sections:
            section = import_module(f"bench.sections.{name}")
            if first or not getattr(section, "ONCE", False):
                began = perf_counter()
                found[name] = {
                    "title": str(section.__doc__).splitlines()[0],
                    "rows": [],
                }
                try:
                    found[name]["rows"].extend(section.measure(bench))
                except Exception:
                    # The other sections' figures are still worth having.
                    traceback.print_exc()
                    failed = True
                print(f"  {name}: {perf_counter() - began:.0f} s", file=sys.stderr)
    results.write_text(json.dumps(found), encoding="utf-8")
    sys.exit(failed)


if __name__ == "__main__":
    main(Path(sys.argv[1]), **json.loads(sys.argv[2]))
