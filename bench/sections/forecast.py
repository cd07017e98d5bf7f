"""A 52-week tutor-and-book forecast, against icepool."""

import json
from collections.abc import Iterator
from random import Random
from statistics import median
from time import perf_counter

from bench.harness import Bench
from bench.rows import Row, duration
from campaign import services
from campaign.jinja import url
from tests.rules.odds.judge import assert_agree, pools_weeks

WEEKS, QUESTIONS = 52, 9


def measure(bench: Bench) -> Iterator[Row]:
    """Each question has its own student, tutor and book, so nothing is remembered."""
    random = Random(bench.seed)
    seat = services.start_campaign(
        user=bench.gm, values={"name": "Forecasts", "ruleset": "pools"}
    )
    ours, theirs = [], []
    for number in range(QUESTIONS + 1):
        student, tutor, book = (
            f"{what} {number}" for what in ("Student", "Tutor", "Book")
        )
        level, wit, teaching = (
            random.randint(1, 3),
            random.randint(0, 2),
            random.randint(4, 7),
        )
        tutors_level, highest, obscurity = (
            random.randint(7, 10),
            random.randint(6, 10),
            random.randint(14, 18),
        )
        for kind, fields in (
            (
                "add_character",
                {
                    "name": student,
                    "attributes": {"Wit": wit},
                    "skills": {"Lore": level},
                },
            ),
            (
                "add_character",
                {
                    "name": tutor,
                    "npc": True,
                    "skills": {"Lore": tutors_level, "Teaching": teaching},
                },
            ),
            (
                "add_source",
                {
                    "name": book,
                    "skill": "Lore",
                    "min_level": 2,
                    "max_level": highest,
                    "obscurity": obscurity,
                },
            ),
            (
                "plan",
                {
                    "character": student,
                    "skill": "Lore",
                    "teacher": tutor,
                    "source": book,
                },
            ),
        ):
            services.act(seat=seat, values={"kind": kind, **fields})
        address = url("api:forecast", seat.campaign_id)
        reply = bench.wire.send(
            bench.as_gm.api(address, character=student, skill="Lore", weeks=WEEKS)
        )
        started = perf_counter()
        judged = pools_weeks(
            level,
            0,
            WEEKS,
            teacher=(tutors_level, teaching),
            book=(2, highest, obscurity),
            wit=wit,
        )
        # The first question only warms both sides up.
        if number:
            theirs.append(perf_counter() - started)
            ours.append(reply.seconds)
        assert_agree(
            {
                int(level): chance
                for level, chance in json.loads(reply.content)["levels"].items()
            },
            judged,
        )
    detail = f"{duration(median(ours))} against {duration(median(theirs))}"
    ratio = median(slow / quick for slow, quick in zip(theirs, ours, strict=True))
    yield Row(
        "A new forecast through the API: times faster than icepool",
        ratio,
        "×",
        10,
        at_least=True,
        detail=detail,
    )
