"""The same party with ten times the history, against itself with two years."""

from collections.abc import Iterator

from bench import calls
from bench.harness import Bench
from bench.rows import Row, duration
from bench.stage import Stage
from bench.timing import side_by_side, timer


def measure(bench: Bench) -> Iterator[Row]:
    young, old = Stage(bench, bench.party), Stage(bench, bench.old_party)
    for call in calls.AT_THE_TABLE:
        ratio, _, long = side_by_side(
            bench.rounds, timer(call, young), timer(call, old)
        )
        yield Row(
            call.what, ratio, "×", 12 if call.whole else 1.2, detail=duration(long)
        )
