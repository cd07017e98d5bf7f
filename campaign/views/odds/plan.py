"""One character's downtime plans, with the odds of each choice."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.http import HttpResponse

from campaign.views.odds.drafts import form_values
from campaign.views.planner.page import span_for
from campaign.views.play.page import Visit, table_page
from campaign.views.play.sheets import names_of, plans_by_character
from campaign.views.play.teachers import with_downtime
from rules.basics.fields import read
from rules.basics.refusals import Refusal
from rules.downtime.agenda import every_week_is_alike
from rules.downtime.capacity import NoPlace
from rules.downtime.fees import any_fees
from rules.engine.actions import SetPlan
from rules.odds.offers import (
    Choice,
    Offer,
    choices_in,
    offers_for,
    plan_fields,
    would_refuse,
)
from rules.odds.outlook import next_attempt, outlook, outlook_for
from rules.odds.plan_steps import Attempt
from rules.odds.states import Stage
from rules.state.game import Game
from rules.state.records import Character, Plan, Skill, Source

# Each choice is played out for its odds, so a long list would be slow.
SKILLS_SHOWN = 10
# How many teachers a skill shows, and as many sources.
FEW = 3
# The same, for the skill that was asked for.
MANY = 20
# How far the schedule is followed for a plan's next attempt.
WEEKS_AHEAD = 26
# The type of record that each field of a plan names.
NAMED: dict[str, Any] = {
    "character": Character,
    "skill": Skill,
    "teacher": Character,
    "source": Source,
    "then_teacher": Character,
    "then_source": Source,
}


class Row(NamedTuple):
    offer: Offer
    # The plan as it stands, of which a choice replaces one half.
    fields: dict[str, object]
    choices: list[Choice]

    @property
    def left_out(self) -> int:
        return len(self.offer.teachers) + len(self.offer.sources) - len(self.choices)


@table_page()
def plan(visit: Visit, id: str) -> HttpResponse:
    game = with_downtime(visit)
    viewer = visit.view.viewer
    student = visit.own_character(id)
    asked = visit.request.GET.get("skill")
    offers = offers_for(game, viewer, student)
    usable = []
    out_of_reach = []
    for offer in sorted(offers, key=lambda offer: offer.skill.id != asked):
        if offer.teachers or offer.sources:
            usable.append(offer)
        elif offer.unable:
            out_of_reach.append(offer)
    out_of_reach.sort(key=lambda offer: not offer.unable[0][0].npc)

    rows = []
    others = []
    teachers = {}
    sources = {}
    for index, offer in enumerate(usable):
        skill = offer.skill
        teachers[skill.name] = names_of(offer.teachers)
        sources[skill.name] = names_of(offer.sources)
        current = game.plan(id, skill.id)
        if index >= SKILLS_SHOWN and not current:
            others.append(skill)
            continue
        most = MANY if skill.id == asked else FEW
        choices = choices_in(game, viewer, student, offer, most)
        fields = plan_fields(game, student, skill, Stage.of(current))
        rows.append(Row(offer, with_records(game, fields), choices))
    plans = plans_by_character(game)[id]
    return visit.render(
        "odds/plan.html",
        character=student,
        current=[(line, _next_attempt(game, line.plan)) for line in plans],
        taking_turns=_taking_turns(game, student),
        asked=asked,
        rows=rows,
        others=others,
        out_of_reach=out_of_reach,
        by_chance=not student.npc and _any_by_chance(rows),
        in_the_way=_in_the_way(rows),
        teachers=teachers,
        sources=sources,
    )


def _next_attempt(game: Game, plan: Plan) -> Attempt:
    """Follow turns, scheduled weeks and fees, if there are any."""
    if every_week_is_alike(game) and not any_fees(game):
        return next_attempt(game, plan)
    student = game.characters[plan.character]
    return outlook_for(game, student, game.skills[plan.skill], WEEKS_AHEAD).attempt


def _taking_turns(game: Game, student: Character) -> dict[str, dict[str, Any]]:
    """Return the fields of each of their plans that takes turns, by its id."""
    fields = {}
    for plan in game.plans_of(student.id):
        if plan.turns > 1:
            named = plan_fields(game, student, game.skills[plan.skill], Stage.of(plan))
            fields[plan.id] = with_records(game, named)
    return fields


def with_records(game: Game, fields: dict[str, Any]) -> dict[str, Any]:
    """Return a plan's fields with a record in place of each name, for a form."""
    records = dict(fields)
    for field, record_type in NAMED.items():
        if field in fields:
            records[field] = game.named(record_type, fields[field])
    return records


def _all_choices(rows: list[Row]) -> Iterator[Choice]:
    for row in rows:
        yield from row.choices


def _any_by_chance(rows: list[Row]) -> bool:
    return any(0 < choice.attempt.chance < 1 for choice in _all_choices(rows))


def _in_the_way(rows: list[Row]) -> list[str]:
    """Return each reason that rules out several teachers or sources.

    Such a reason is the student's own, so the page says it once.
    """
    ruled_out = defaultdict(set)
    for choice in _all_choices(rows):
        if choice.refusal:
            ruled_out[choice.refusal.message].add(choice.means.id)
    return [why for why, means in ruled_out.items() if len(means) > 1]


@table_page(acts=False)
def draft(visit: Visit) -> HttpResponse:
    """Show the odds of the plan that is being typed, once each name in it is whole."""
    game = visit.view.game
    viewer = visit.view.viewer
    try:
        action = read(SetPlan, form_values(visit, "plan"))
    except Refusal:
        return HttpResponse()
    planned = _as_typed(game, action)
    if not planned:
        return HttpResponse()
    student = game.characters[planned.character]
    if not viewer.plays(student):
        return HttpResponse()
    refusal = would_refuse(game, viewer, action.model_dump())
    # A plan that only lacks a place is still worth knowing about.
    possible = refusal is None or isinstance(refusal, NoPlace)
    seen = None
    if possible and not student.npc:
        seen = outlook(game, planned, span_for(game, [planned]))
    return visit.render(
        "odds/draft_plan.html",
        refusal=refusal,
        plan=planned,
        outlook=seen,
    )


def _as_typed(game: Game, action: SetPlan) -> Plan | None:
    """Return the plan, unless a name is half typed or it has nothing to learn from."""
    if not action.teacher and not action.source:
        return None
    ids: dict[str, Any] = {}
    for field, record_type in NAMED.items():
        name = getattr(action, field)
        if not name:
            continue
        found = game.named(record_type, name)
        if not found:
            return None
        ids[field] = found.id
    return Plan(until=action.until, **ids)
