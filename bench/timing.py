"""Timing calls side by side, and counting their queries."""

from collections.abc import Callable, Iterator
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, resolve

from bench.calls import Call
from bench.stage import Stage

# A call that is slower than this is timed fewer times, to keep the run short.
SECONDS_A_ROUND = 0.07
FEWEST_ROUNDS = 5


def timer(call: Call, stage: Stage) -> Callable[[], float]:
    def once() -> float:
        request = call.request(stage)
        reply = stage.bench.wire.send(request)
        if request.method == "GET" and not reply.sent:
            raise RuntimeError(
                f"“{call.what}” answered with nothing, so there is nothing to time."
            )
        stage.reached.add(resolve(urlsplit(request.path).path).view_name)
        stage.tidy_up(undo=call.acts and not call.undoes)
        return reply.seconds

    return once


class Compared(NamedTuple):
    """Medians: of each round's ratio, and of the two times."""

    ratio: float
    yardstick: float
    own: float


def side_by_side(
    rounds: int, yardstick: Callable[[], float], own: Callable[[], float]
) -> Compared:
    """Time two things in turn, so that a change in the machine's speed affects both."""
    # The first round compiles the templates, so it counts only if it is the only one.
    first = yardstick(), own()
    taken: list[tuple[float, float]] = []
    deadline = perf_counter() + rounds * SECONDS_A_ROUND
    while len(taken) < rounds and (
        len(taken) < FEWEST_ROUNDS or perf_counter() < deadline
    ):
        taken.append((yardstick(), own()))
    return Compared(
        *map(median, zip(*((b / a, a, b) for a, b in taken or [first]), strict=True))
    )


def queries(call: Call, stage: Stage) -> int:
    """Count a request's queries, with the session, the user, BEGIN and COMMIT."""
    request = call.request(stage)
    headers = {"Host": "127.0.0.1", **request.headers}
    kind = headers.pop("Content-Type", "")
    with CaptureQueriesContext(connection) as captured:
        reply = Client().generic(
            request.method, request.path, request.body or b"", kind, headers=headers
        )
    if reply.status_code >= 400:
        raise RuntimeError(f"“{call.what}” answered {reply.status_code}.")
    count = len(captured)
    stage.tidy_up(undo=call.acts and not call.undoes)
    return count


def url_names(patterns: Any = None, prefix: str = "") -> Iterator[str]:
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(each, URLResolver):
            yield from url_names(
                each.url_patterns,
                prefix + (f"{each.namespace}:" if each.namespace else ""),
            )
        else:
            yield prefix + (each.name or str(each.pattern))
