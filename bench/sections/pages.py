"""A party of 6 with 20 skills and two years of history, against the baseline page."""

from collections.abc import Iterator

from bench import calls
from bench.calls import Call
from bench.harness import Bench
from bench.rows import Row, duration
from bench.stage import Stage
from bench.timing import queries, side_by_side, timer, url_names
from campaign import demos
from rules.systems import RULESETS


def everything(bench: Bench) -> Iterator[tuple[Call, Stage]]:
    party = Stage(bench, bench.party)
    yield from ((call, party) for call in calls.AT_THE_TABLE)
    for ruleset in RULESETS:
        demo = Stage(
            bench, demos.load(user=bench.gm, ruleset=ruleset, seed=bench.seed).campaign
        )
        # Invites add seats, so they go to a demo and leave the party as it is.
        wanted = (
            calls.AROUND_THE_SITE
            if ruleset == party.campaign.ruleset
            else calls.in_a_demo(demo)
        )
        yield from ((call, demo) for call in wanted)


def measure(bench: Bench) -> Iterator[Row]:
    untimed = set(url_names()) - set(calls.LEFT_OUT)
    for call, stage in everything(bench):
        ratio, baseline, own = side_by_side(
            bench.rounds, bench.baseline_page, timer(call, stage)
        )
        untimed -= stage.reached
        asked = queries(call, stage)
        noun = "query" if asked == 1 else "queries"
        detail = f"{duration(own)} against {duration(baseline)}, {asked} {noun}"
        yield Row(call.what, ratio, "×", call.times_baseline, detail=detail)
        if call.queries:
            yield Row(f"{call.what}: queries", asked, target=call.queries)
    if untimed:
        raise RuntimeError(
            "Add to bench/calls.py, as a call or with a reason to leave it out: "
            f"{sorted(untimed)}"
        )
