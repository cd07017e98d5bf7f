"""Time passes, for a club."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from bench import worlds
from bench.harness import Bench, settled
from bench.rows import Row, duration
from bench.wire import Wire
from campaign.jinja import url
from campaign.models import Campaign

CHARACTERS, WEEKS = 200, 52
ROUNDS = 3


def peak_megabytes(pid: int) -> float:
    """Linux keeps each process's high-water mark."""
    found = re.search(r"VmHWM:\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    assert found
    return int(found[1]) * 1024 / 1e6


class Clock:
    """Passes time in one campaign, on a server of its own, and takes it back."""

    def __init__(self, bench: Bench, campaign: Campaign, port: int, pid: int) -> None:
        self.gm, self.campaign, self.wire, self.pid = (
            bench.as_gm,
            campaign,
            Wire(port),
            pid,
        )
        self.run(1)
        self.idle = self.peak

    def run(self, weeks: int, *, api: bool = False) -> float:
        actions, dashboard = (
            url(name, self.campaign.pk) for name in ("api:actions", "dashboard")
        )
        action = {"kind": "pass_time", "weeks": weeks, "stop_early": False}
        reply = self.wire.send(
            self.gm.api(actions, action) if api else self.gm.form(dashboard, **action)
        )
        self.peak = peak_megabytes(self.pid)
        assert (
            self.campaign.actions.latest("position").entries.count()
            > weeks * CHARACTERS
        )
        self.wire.send(self.gm.api(actions, {"kind": "undo"}))
        return reply.seconds


@contextmanager
def clock(bench: Bench, campaign: Campaign) -> Iterator[Clock]:
    with bench.fresh_server() as site:
        yield Clock(bench, campaign, site.port, site.process.pid)


def measure(bench: Bench) -> Iterator[Row]:
    school = settled(worlds.school(bench.gm, bench.seed, CHARACTERS))
    what = f"{CHARACTERS} characters for {WEEKS} weeks"
    with clock(bench, school) as year:
        year.run(WEEKS)
        peak, added = year.peak, year.peak - year.idle
        rounds = [
            (
                bench.baseline_rows(CHARACTERS * WEEKS),
                year.run(WEEKS),
                year.run(WEEKS, api=True),
            )
            for _ in range(ROUNDS)
        ]
        stock, *times = map(median, zip(*rounds, strict=True))
        for how, own in zip(
            ("from the dashboard", "through the API, with every roll in the reply"),
            times,
            strict=True,
        ):
            detail = f"{duration(own)} against {duration(stock)}"
            yield Row(
                f"{what}, {how}: faster than row by row",
                stock / own,
                "×",
                4,
                at_least=True,
                detail=detail,
            )
        yield Row(f"{what}: the server's peak memory", year.peak, "MB", 300)

        bigger = settled(worlds.school(bench.gm, bench.seed, 10 * CHARACTERS))
        for more, campaign, weeks in (
            ("characters", bigger, WEEKS),
            ("weeks", school, 10 * WEEKS),
        ):
            with clock(bench, campaign) as tenfold:
                timed = [_between_two(year, tenfold, weeks)]
                most, idle = tenfold.peak, tenfold.idle
                timed += [_between_two(year, tenfold, weeks) for _ in range(ROUNDS - 1)]
            ratio, own = map(median, zip(*timed, strict=True))
            yield Row(
                f"Ten times the {more}: time", ratio, "×", 12, detail=duration(own)
            )
            detail = (
                f"{most:.0f} MB, "
                f"of which the run added {most - idle:.0f} against {added:.0f}"
            )
            yield Row(
                f"Ten times the {more}: peak memory",
                most / peak,
                "×",
                12,
                detail=detail,
            )


def _between_two(year: Clock, tenfold: Clock, weeks: int) -> tuple[float, float]:
    """Return a long run's ratio to the ordinary ones around it, and its seconds."""
    before, own, after = year.run(WEEKS), tenfold.run(weeks), year.run(WEEKS)
    return 2 * own / (before + after), own
