"""Commands, start to finish, against stock Django starting and stopping."""

import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from time import perf_counter

from django.core.management import get_commands
from django.db import connection

from bench.harness import Bench
from bench.rows import Row, duration
from bench.stage import Stage
from campaign.ids import new_id
from campaign.models import Campaign, Entry
from tests.support.site import Site


def timed(work: Callable[[], object]) -> float:
    began = perf_counter()
    work()
    return perf_counter() - began


def empty_installation(folder: Path) -> Site:
    name, url = f"site_{new_id()}", os.environ["DATABASE_URL"]
    if url:
        with connection.cursor() as cursor:
            cursor.execute(f"CREATE DATABASE {name}")
    return Site(folder / name, url and f"{url.rpartition('/')[0]}/{name}")


def on_a_new_site(bench: Bench, folder: Path) -> Iterator[tuple[str, float]]:
    site = empty_installation(folder)
    bench.cleanup.callback(site.kill)
    yield "`serve`, the first time, until it answers", timed(site.start)
    site.stop()
    yield "`migrate`, with nothing to do", timed(lambda: site.run("migrate"))
    yield "`demo`", timed(lambda: site.run("demo"))
    yield "`token`", timed(lambda: bench.installation().run("token", bench.gm.username))


def with_campaign(
    bench: Bench, folder: Path, campaign: Campaign
) -> Iterator[tuple[str, float]]:
    site, stage = bench.installation(), Stage(bench, campaign)
    sheet, backup = folder / "sheet.tsv", folder / f"backup-{campaign.pk}"
    sheet.write_text(stage.sheet(), encoding="utf-8")
    yield (
        f"`importsheet`, six sheets into {campaign.name.lower()}",
        timed(lambda: site.run("importsheet", campaign.pk, sheet)),
    )
    stage.tidy_up(undo=True)
    holding = f"a site with {Entry.objects.count():,} entries"
    yield f"`verify`, {holding}", timed(lambda: site.run("verify"))
    yield f"`backup`, {holding}", timed(lambda: site.run("backup", backup))
    elsewhere = empty_installation(folder)
    yield f"`restore`, {holding}", timed(lambda: elsewhere.run("restore", backup))


def measure(bench: Bench) -> Iterator[Row]:
    stock = median(timed(lambda: bench.baseline_rows(0)) for _ in range(3))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        times = [
            *on_a_new_site(bench, folder),
            *with_campaign(bench, folder, bench.party),
        ]
        times += with_campaign(bench, folder, bench.club)
    yield from (
        Row(what, seconds / stock, "×", detail=duration(seconds))
        for what, seconds in times
    )
    ours = {command for command, app in get_commands().items() if app == "campaign"}
    if untimed := ours - {what.split("`")[1] for what, _ in times}:
        raise RuntimeError(f"These commands are not timed: {sorted(untimed)}")
