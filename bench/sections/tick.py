"""Time passes, for a club."""

import re
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from bench import worlds
from bench.harness import Bench, settled
from bench.rows import Row, duration
from bench.wire import Wire
from campaign.jinja import url
from campaign.models import Campaign

CHARACTERS, WEEKS = 200, 52


class Run(NamedTuple):
    seconds: float
    baseline: float
    peak: float
    # The part of the peak that the run added to a server that had only passed one week.
    added: float


def peak_megabytes(pid: int) -> float:
    """Linux keeps each process's high-water mark."""
    found = re.search(r"VmHWM:\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    assert found
    return int(found[1]) * 1024 / 1e6


def pass_time(bench: Bench, campaign: Campaign, weeks: int, *, times: int, api: bool = False, beside: int = 0) -> Run:
    """In a server of its own, so that the peak is this run's. `beside` baseline rows are timed before each."""
    gm, actions = bench.as_gm, url("api:actions", campaign.pk)
    with bench.fresh_server() as site:
        wire = Wire(site.port)

        def once(weeks: int) -> float:
            action = {"kind": "pass_time", "weeks": weeks, "stop_early": False}
            reply = wire.send(gm.api(actions, action) if api else gm.form(url("dashboard", campaign.pk), **action))
            campaign.refresh_from_db()
            assert campaign.week == 1 + weeks
            assert campaign.actions.latest("place").entries.count() > weeks * CHARACTERS
            peaks.append(peak_megabytes(site.process.pid))
            wire.send(gm.api(actions, {"kind": "undo"}))
            return reply.seconds

        peaks: list[float] = []
        once(1)
        pairs = [(beside and bench.baseline_rows(beside), once(weeks)) for _ in range(times)]
    return Run(median(own for _, own in pairs), median(stock for stock, _ in pairs), max(peaks), max(peaks) - peaks[0])


def measure(bench: Bench) -> Iterator[Row]:
    school = settled(worlds.school(bench.gm, bench.seed, CHARACTERS))
    year = pass_time(bench, school, WEEKS, times=3, beside=CHARACTERS * WEEKS)
    reported = pass_time(bench, school, WEEKS, times=3, api=True)
    for how, run in (("from the dashboard", year), ("through the API, with every roll in the reply", reported)):
        what = f"{CHARACTERS} characters for {WEEKS} weeks, {how}"
        detail = f"{duration(run.seconds)} against {duration(year.baseline)}"
        yield Row(f"{what}: faster than row by row", year.baseline / run.seconds, "×", 4, at_least=True, detail=detail)
        yield Row(f"{what}: the server's peak memory", run.peak, "MB", 300)

    bigger = settled(worlds.school(bench.gm, bench.seed, 10 * CHARACTERS))
    for more, campaign, weeks in (("characters", bigger, WEEKS), ("weeks", school, 10 * WEEKS)):
        run = pass_time(bench, campaign, weeks, times=1)
        yield Row(f"Ten times the {more}: time", run.seconds / year.seconds, "×", 12, detail=duration(run.seconds))
        detail = f"{run.peak:.0f} MB, of which the run added {run.added:.0f} against {year.added:.0f}"
        yield Row(f"Ten times the {more}: peak memory", run.peak / year.peak, "×", 12, detail=detail)
