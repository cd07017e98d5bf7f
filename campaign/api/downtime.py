"""Plans, scheduled weeks, projects and fees, as the state's JSON gives them."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from rules.basics.wording import key
from rules.downtime import running_plans
from rules.state.game import Game
from rules.state.records import Character, Plan, Project, Source, Task


class FeeState(TypedDict):
    counter: str
    amount: int


WeeklyFee = Annotated[
    FeeState | None,
    Field(description="What a week costs. Null too if its counter is hidden from you."),
]


class TaskState(TypedDict):
    skill: str | None
    teacher: str | None
    source: str | None
    until: int | None
    project: str | None


class PlanState(TypedDict):
    character: str
    skill: str
    teacher: str | None
    source: str | None
    until: int | None
    then_teacher: str | None
    then_source: str | None
    turns: Annotated[int, Field(description="It runs in one week of this many.")]
    next_week: Annotated[int, Field(description="The next week that is its turn.")]
    waiting: Annotated[
        TaskState | None, Field(description="What is done between its turns.")
    ]


class ScheduledState(TypedDict):
    character: str
    weeks: list[int]
    plans: list[TaskState]
    away: bool


class ProjectState(TypedDict):
    name: str
    character: str
    progress: int
    needed: int
    done: bool
    standing: Annotated[
        bool, Field(description="Whether it fills the weeks that are not scheduled.")
    ]
    fee: WeeklyFee


def fee_of(game: Game, record: Character | Source | Project) -> FeeState | None:
    counter = game.counters.get(record.fee_counter)
    if counter is None:
        return None
    return FeeState(counter=counter.name, amount=record.fee)


def plans_of(game: Game) -> list[PlanState]:
    plans = running_plans.in_order(game, game.plans.values())
    return [_plan(game, plan) for plan in plans]


def _plan(game: Game, plan: Plan) -> PlanState:
    waiting = None
    if plan.tasks:
        waiting = _task(game, plan.tasks[0])
    return PlanState(
        character=game.characters[plan.character].name,
        skill=game.skills[plan.skill].name,
        teacher=_name_of_means(game, plan.teacher),
        source=_name_of_means(game, plan.source),
        until=plan.until,
        then_teacher=_name_of_means(game, plan.then_teacher),
        then_source=_name_of_means(game, plan.then_source),
        turns=plan.turns,
        next_week=game.week + (plan.turn - game.week) % plan.turns,
        waiting=waiting,
    )


def schedule_of(game: Game) -> list[ScheduledState]:
    """Returns each different thing that somebody has scheduled, with its weeks."""
    states = []
    for booking in game.bookings.values():
        state = ScheduledState(
            character=game.characters[booking.character].name,
            weeks=booking.weeks,
            plans=[_task(game, task) for task in booking.tasks],
            away=booking.away,
        )
        states.append(state)
    return sorted(states, key=lambda state: (key(state["character"]), state["weeks"]))


def _task(game: Game, task: Task) -> TaskState:
    state = TaskState(
        skill=None,
        teacher=_name_of_means(game, task.teacher),
        source=_name_of_means(game, task.source),
        until=task.until,
        project=None,
    )
    if task.project:
        state["project"] = game.projects[task.project].name
    else:
        state["skill"] = game.skills[task.skill].name
    return state


def projects_of(game: Game) -> list[ProjectState]:
    states = []
    for project in game.projects.values():
        state = ProjectState(
            name=project.name,
            character=game.characters[project.character].name,
            progress=project.progress,
            needed=project.needed,
            done=project.done,
            standing=project.standing,
            fee=fee_of(game, project),
        )
        states.append(state)
    return sorted(states, key=lambda each: (key(each["character"]), key(each["name"])))


def _name_of_means(game: Game, id: str) -> str | None:
    if not id:
        return None
    return game.means(id).name
