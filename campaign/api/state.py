"""A campaign's state as JSON.

It is made from a `CampaignView` alone, so it holds what the caller's pages show.
"""

import datetime
from collections.abc import Mapping
from typing import Annotated, Any, Literal, NotRequired, TypeVar, cast

from pydantic import Field
from typing_extensions import TypedDict

from campaign.access import CampaignView
from campaign.api.downtime import (
    PlanState,
    ProjectState,
    ScheduledState,
    WeeklyFee,
    fee_of,
    plans_of,
    projects_of,
    schedule_of,
)
from campaign.api.questions import (
    Held,
    OpenChance,
    Question,
    held_of,
    questions_of,
    second_chances_of,
)
from campaign.jinja import url
from campaign.models import Membership
from rules.basics.wording import key
from rules.engine.stale_edits import tally_values
from rules.state.game import Game, by_name
from rules.state.records import Character, Counter, Skill, Source, Status

Shape = TypeVar("Shape", bound=Mapping[str, object])
GmNotes = Annotated[str, Field(description="Sent to GMs only.")]
OwnPlaces = Annotated[
    int | None,
    Field(description="How many plans it serves, or null for the campaign’s usual."),
]


class Summary(TypedDict):
    id: str
    name: str
    ruleset: str
    week: int
    url: Annotated[str, Field(description="The path of the campaign’s first page.")]
    role: Annotated[
        Literal["gm", "co_gm", "player"], Field(description="The caller’s.")
    ]


class PoolState(TypedDict):
    level: int


class CharacterState(TypedDict):
    id: Annotated[str, Field(description="Stays the same through a change of name.")]
    name: str
    url: Annotated[
        str | None,
        Field(description="Null for a teacher whose sheet is closed to the caller."),
    ]
    npc: bool
    known: bool
    status: Status
    yours: Annotated[
        bool, Field(description="Whether the caller may act for this character.")
    ]
    students: OwnPlaces
    fee: WeeklyFee
    attributes: dict[str, int]
    counters: dict[str, int]
    conditions: list[str]
    skills: dict[str, PoolState]
    notes: NotRequired[GmNotes]


class SkillState(TypedDict):
    name: str
    attribute: str | None
    retired: bool


class CounterState(TypedDict):
    name: str
    low: int | None
    high: int | None
    rollable: bool
    hidden: bool


class SourceState(TypedDict):
    name: str
    skill: str
    min_level: NotRequired[int]
    max_level: NotRequired[int]
    obscurity: NotRequired[int]
    readers: OwnPlaces
    fee: WeeklyFee
    known: bool
    retired: bool
    notes: NotRequired[GmNotes]


class State(Summary):
    date: Annotated[
        datetime.date | None,
        Field(description="When this week begins, if it has a Gregorian date."),
    ]
    when: Annotated[
        str, Field(description="This week as the pages write it, as in Spring 1220.")
    ]
    scenario: Annotated[
        int, Field(description="The number of the current scenario, from 1.")
    ]
    options: dict[str, Any]
    pending: Annotated[
        list[Question],
        Field(description="Every open question. Those that block come first."),
    ]
    held: Annotated[
        list[Held],
        Field(description="Secret results, oldest first. Always empty for a player."),
    ]
    second_chances: Annotated[
        list[OpenChance],
        Field(description="Failed checks that the caller can push or spend Luck on."),
    ]
    plans: list[PlanState]
    schedule: list[ScheduledState]
    projects: list[ProjectState]
    characters: list[CharacterState]
    skills: list[SkillState]
    counters: list[CounterState]
    sources: list[SourceState]


def summary_of(seat: Membership) -> Summary:
    campaign = seat.campaign
    return Summary(
        id=campaign.pk,
        name=campaign.name,
        ruleset=campaign.ruleset,
        week=campaign.week,
        url=url("dashboard", campaign.pk),
        role=cast(Any, seat.role),
    )


def state_of(view: CampaignView) -> State:
    game = view.game
    characters = by_name(game.characters.values())
    skills = by_name(game.skills.values())
    sources = by_name(game.sources.values())
    return {
        **summary_of(view.seat),
        # Read with the sheets, so the two always agree.
        "week": game.week,
        "date": game.date_of(game.week),
        "when": game.when(game.week) or f"{game.words.Week} {game.week}",
        "scenario": game.calendar.scenario,
        "options": game.rules.options.model_dump(),
        "pending": questions_of(game),
        "held": held_of(game),
        "second_chances": second_chances_of(game, view.viewer),
        "plans": plans_of(game),
        "schedule": schedule_of(game),
        "projects": projects_of(game),
        "characters": [_character(view, character) for character in characters],
        "skills": [_skill(game, skill) for skill in skills],
        "counters": [_counter(counter) for counter in by_name(game.counters.values())],
        "sources": [_source(view, source) for source in sources],
    }


def _with(shape: Shape, tallies: dict[str, int | bool]) -> Shape:
    """Returns the fixed fields with a ruleset's tallies beside them.

    `campaign.api.openapi` adds the tallies to the schemas.
    """
    return cast(Shape, {**shape, **tallies})


def _character(view: CampaignView, character: Character) -> CharacterState:
    game = view.game
    readable = character.id in view.readable
    state = CharacterState(
        id=character.id,
        name=character.name,
        url=None,
        npc=character.npc,
        known=character.known,
        status=character.status,
        yours=view.viewer.plays(character),
        students=character.students,
        fee=fee_of(game, character),
        attributes=dict(sorted(character.attributes.items())),
        counters={each.name: value for each, value in game.counters_of(character)},
        conditions=character.conditions,
        skills=_sheet(game, character, with_tallies=readable),
    )
    if view.gm:
        state["notes"] = character.notes
    if not readable:
        return state
    state["url"] = url("character", view.campaign.pk, character.id)
    return _with(state, tally_values(game.rules.character_tallies, character))


def _sheet(
    game: Game, character: Character, *, with_tallies: bool
) -> dict[str, PoolState]:
    """Returns a character's pools by the skill's name, in order."""
    tallies = game.rules.pool_tallies if with_tallies else ()
    states = {}
    for id, pool in game.sheet(character.id).items():
        state = PoolState(level=pool.level)
        states[game.skills[id].name] = _with(state, tally_values(tallies, pool))
    return {name: states[name] for name in sorted(states, key=key)}


def _skill(game: Game, skill: Skill) -> SkillState:
    state = SkillState(
        name=skill.name, attribute=skill.attribute or None, retired=skill.retired
    )
    return _with(state, tally_values(game.rules.skill_tallies, skill))


def _counter(counter: Counter) -> CounterState:
    return CounterState(
        name=counter.name,
        low=counter.low,
        high=counter.high,
        rollable=counter.rollable,
        hidden=counter.hidden,
    )


def _source(view: CampaignView, source: Source) -> SourceState:
    game = view.game
    skill = game.skills[source.skill].name
    state = SourceState(
        name=source.name,
        skill=skill,
        readers=source.readers,
        fee=fee_of(game, source),
        known=source.known,
        retired=source.retired,
    )
    if game.rules.graded_sources:
        state["min_level"] = source.min_level
        state["max_level"] = source.max_level
        state["obscurity"] = source.obscurity
    if view.gm:
        state["notes"] = source.notes
    return state
