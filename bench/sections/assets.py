"""Scripts and styles on the dashboard."""

import re
from collections.abc import Iterator

from bench.harness import Bench
from bench.rows import Row
from bench.wire import Request
from campaign.jinja import url

ONCE = True
ADDRESS = re.compile(r'(?:src|href)="(/static/[^"]+\.(?:js|css))"')


def measure(bench: Bench) -> Iterator[Row]:
    page = bench.wire.send(bench.as_gm.page(url("dashboard", bench.party.pk)))
    files = [
        bench.wire.send(Request(address))
        for address in set(ADDRESS.findall(page.content.decode()))
    ]
    if not files or not all(
        "immutable" in file.headers["Cache-Control"] for file in files
    ):
        raise RuntimeError(
            "The dashboard's scripts and styles must all be cached for good."
        )
    unpacked = sum(len(file.content) for file in files)
    plain = f"{len(files)} files, {unpacked / 1000:.0f} kB unpacked"
    yield Row(
        "Scripts and styles, as sent with gzip",
        sum(len(file.sent) for file in files) / 1000,
        "kB",
        45,
        detail=plain,
    )
    yield Row(
        "The page itself, as sent",
        len(page.sent) / 1000,
        "kB",
        detail=f"{len(page.content) / 1000:.0f} kB unpacked",
    )
