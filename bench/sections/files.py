"""Importing sheets, and a club's ten years leaving and coming back."""

import gzip
import time
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from random import Random

from bench import worlds
from bench.harness import Bench
from bench.rows import Row, duration
from bench.timing import side_by_side
from campaign import services
from campaign.access import CampaignView, seat_of
from campaign.exports import downloads
from campaign.importer.document.bring_in import import_campaign
from campaign.importer.limits import MB
from campaign.importer.sheets.preview import preview, save
from campaign.ledger.state import load_game

TRIES = 5


def measure(bench: Bench) -> Iterator[Row]:
    ratio, small, large = side_by_side(
        TRIES,
        partial(_import_sheets, bench, 200),
        partial(_import_sheets, bench, 2_000),
    )
    detail = f"{duration(large)} and {duration(small)}"
    yield Row("Importing 2,000 characters, against 200", ratio, "×", 12, detail=detail)
    yield from _move_the_club(bench)


def _import_sheets(bench: Bench, size: int) -> float:
    """Return the seconds from a CSV file's bytes to saved sheets.

    Each sheet has 3 attributes, and 20 skills with their XP.
    """
    random = Random(bench.seed)
    skills = [
        f"Skill {number}{part}"
        for number in range(worlds.SKILLS)
        for part in ("", " XP")
    ]
    lines = [["Name", *worlds.ATTRIBUTES, *skills]]
    for name in worlds.names(random, size, 2):
        levels = [random.randint(0, 5) for _ in range(worlds.SKILLS)]
        numbers = [
            *random.choices(range(-1, 3), k=3),
            *(n for top in levels for n in (top, random.randint(0, top))),
        ]
        lines.append([name, *map(str, numbers)])
    content = "\n".join(map(",".join, lines)).encode()
    seat = services.start_campaign(
        user=bench.gm, values={"name": "Imported", "ruleset": "pools"}
    )
    began = time.perf_counter()
    receipt = save(seat=seat, seen=preview(load_game(seat.campaign), content, {}))
    seconds = time.perf_counter() - began
    assert receipt
    assert len(receipt.view.game.pools) == size * worlds.SKILLS
    return seconds


def _move_the_club(bench: Bench) -> Iterator[Row]:
    view = CampaignView.of(seat_of(bench.gm, bench.club.pk))
    began = time.perf_counter()
    content = downloads.document(view, packed=True).getvalue()
    exported = time.perf_counter()
    copy = import_campaign(user=bench.gm, file=BytesIO(content)).campaign
    imported = time.perf_counter()
    assert load_game(copy).pools == view.game.pools
    sizes = (
        f"{len(gzip.decompress(content)) / MB:.0f} MB, "
        f"or {len(content) / MB:.1f} MB gzipped"
    )
    yield Row(
        "Exporting a club of 200 with ten years of history",
        exported - began,
        "s",
        detail=sizes,
    )
    yield Row("Importing that club as a new campaign", imported - exported, "s")
