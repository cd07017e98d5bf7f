"""Changing a cell of the planner, new odds included, against the baseline page."""

import json
from collections.abc import Callable, Iterator
from itertools import combinations

from bench.harness import Bench
from bench.rows import Row, duration
from bench.sections import cold
from bench.stage import Stage
from bench.timing import side_by_side

TIMES_BASELINE = 8
WEEKS_SHOWN = 12


def stages(bench: Bench) -> Iterator[tuple[str, Stage]]:
    yield from cold.stages(bench)
    yield "The club", Stage(bench, bench.club)


def changing_a_cell(on: Stage) -> Callable[[], float]:
    """Each time makes a schedule that has not been seen, so its odds are new.

    The page is open already, so the odds of the other rows are remembered.
    """
    address = on.url("planner")
    on.bench.wire.send(on.gm.page(address))
    plans = {plan.character for plan in on.game.plans.values()}
    party = on.game.party()
    on_show = next((each for each in party if each.id in plans), party[0])
    patterns = combinations(range(on.game.week, on.game.week + WEEKS_SHOWN), 3)

    def once() -> float:
        away = {"character": on_show.name, "weeks": next(patterns), "plans": []}
        request = on.gm.form(address, whole=json.dumps({"kind": "schedule"} | away))
        seconds = on.bench.wire.send(request).seconds
        on.tidy_up(undo=True)
        return seconds

    return once


def measure(bench: Bench) -> Iterator[Row]:
    for name, stage in stages(bench):
        ratio, baseline, own = side_by_side(
            bench.rounds, bench.baseline_page, changing_a_cell(stage)
        )
        what = f"{name}: changing a cell, new odds included"
        detail = f"{duration(own)} against {duration(baseline)}"
        yield Row(what, ratio, "×", TIMES_BASELINE, detail=detail)
