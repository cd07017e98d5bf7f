"""A club of 200 with ten years of history, against the baseline page."""

from collections.abc import Iterator

from bench import calls
from bench.harness import Bench
from bench.rows import Row, duration
from bench.stage import Stage
from bench.timing import queries, side_by_side, timer

ROUNDS = 3


def measure(bench: Bench) -> Iterator[Row]:
    party, club = Stage(bench, bench.party), Stage(bench, bench.club)
    rows, grown = [], []
    for call in calls.AT_THE_TABLE:
        rounds = 0 if call.whole else min(ROUNDS, bench.rounds)
        ratio, _, own = side_by_side(rounds, bench.baseline_page, timer(call, club))
        rows.append(Row(call.what, ratio, "×", detail=duration(own)))
        # An action takes a query for each table that it happens to change, so the tests
        # compare those, like for like.
        if (
            not (call.whole or call.acts)
            and (more := queries(call, club) - queries(call, party)) > 0
        ):
            grown.append(f"{call.what} +{more}")
    yield Row(
        "Pages that make more queries than for the party",
        len(grown),
        target=0,
        detail="; ".join(grown),
    )
    yield from sorted(rows, key=lambda row: -row.value)
