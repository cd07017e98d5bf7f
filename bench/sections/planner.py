"""Changing a cell of the planner, new odds included, against the baseline page."""

import json
from collections.abc import Callable, Iterator

from bench.harness import Bench
from bench.rows import Row, duration
from bench.sections import cold
from bench.stage import Stage
from bench.timing import side_by_side
from campaign.ids import new_id
from rules.state.records import Character, Plan

TIMES_BASELINE = 8


def stages(bench: Bench) -> Iterator[tuple[str, Stage]]:
    yield from cold.stages(bench)
    yield "The club", Stage(bench, bench.club)


def first_student(on: Stage) -> tuple[Character, Plan | None]:
    """Return somebody on the planner's first page, with a plan if anybody has one."""
    party = on.game.party()
    for member in party:
        for plan in on.game.plans_of(member.id):
            return member, plan
    return party[0], None


def changing_a_cell(on: Stage) -> Callable[[], float]:
    """Give the second week a source that is new each time, so that its odds are too.

    Where there are no sources, it is a project. The page is open already, so the odds
    of the other rows are remembered.
    """
    address = on.url("planner")
    on.bench.wire.send(on.gm.page(address))
    student, plan = first_student(on)

    def new_task() -> dict[str, object]:
        name = new_id()
        if not (plan and on.game.rules.has_sources):
            project = {"character": student.name, "name": name, "needed": 5}
            on.act({"kind": "start_project", "standing": False} | project)
            return {"project": name}
        skill = on.game.skills[plan.skill].name
        source: dict[str, object] = {"name": name, "skill": skill}
        if on.game.rules.graded_sources:
            source |= {"max_level": 50, "obscurity": 17}
        on.act({"kind": "add_source", "known": True} | source)
        return {"skill": skill, "source": name}

    def once() -> float:
        cell = {"character": student.name, "weeks": [on.game.week + 1]}
        action = {"kind": "schedule", "plans": [new_task()]} | cell
        request = on.gm.form(address, whole=json.dumps(action))
        seconds = on.bench.wire.send(request).seconds
        on.act({"kind": "undo"})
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
