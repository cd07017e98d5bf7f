"""The pages that work out odds, with none remembered, against the baseline page."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import count

from bench.harness import Bench
from bench.rows import Row, duration
from bench.stage import Stage
from bench.timing import side_by_side
from bench.wire import Request
from campaign import demos

TIMES_BASELINE = 8
DEMOS = {
    "KORE": "kore",
    "Chimera": "chimera",
    "d100": "marks",
    "d100 with INT": "basic-roleplaying",
}
DAYS = (date(1800, 1, 1) + timedelta(days) for days in count())


def stages(bench: Bench) -> Iterator[tuple[str, Stage]]:
    yield "The party", Stage(bench, bench.party)
    for name, ruleset in DEMOS.items():
        seat = demos.load(user=bench.gm, ruleset=ruleset, seed=bench.seed)
        yield name, Stage(bench, seat.campaign)


def pages(on: Stage) -> Iterator[tuple[str, Request]]:
    yield "rules lab", on.gm.page(on.url("lab"))
    if on.game.rules.has_teachers:
        yield "plan page", on.gm.page(on.own("plan"))
        yield "planner", on.gm.page(on.url("planner"))
        yield "planner, 52 weeks", on.gm.page(on.url("planner"), weeks=52)
        yield (
            "route to the next level",
            on.gm.page(on.own("forecast"), skill=on.skill.id),
        )


def for_the_first_time(on: Stage, request: Request) -> Callable[[], float]:
    """Change the start date, since odds are remembered under all of the options."""

    def once() -> float:
        on.act(
            {"kind": "set_options", "options": {"start_date": next(DAYS).isoformat()}}
        )
        seconds = on.bench.wire.send(request).seconds
        on.tidy_up(undo=True)
        return seconds

    return once


def measure(bench: Bench) -> Iterator[Row]:
    for name, stage in stages(bench):
        for what, request in pages(stage):
            ratio, baseline, own = side_by_side(
                bench.rounds, bench.baseline_page, for_the_first_time(stage, request)
            )
            detail = f"{duration(own)} against {duration(baseline)}"
            yield Row(f"{name}: {what}", ratio, "×", TIMES_BASELINE, detail=detail)
