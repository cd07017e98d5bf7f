"""One character's downtime plans, with the odds of each choice."""

from collections import defaultdict
from typing import Any, NamedTuple

from django.http import HttpResponse

from campaign.views.odds.drafts import form_values
from campaign.views.odds.planner import span_for
from campaign.views.play.page import Visit, table_page
from campaign.views.play.sheets import plans_by_character
from campaign.views.play.teachers import with_downtime
from rules.basics.fields import read
from rules.basics.refusals import Refusal
from rules.downtime.capacity import NoPlace
from rules.engine.actions import SetPlan
from rules.odds.offers import (
    Choice,
    Offer,
    choices_in,
    offers_for,
    plan_fields,
    would_refuse,
)
from rules.odds.outlook import next_attempt, outlook
from rules.odds.states import Stage
from rules.state.game import Game
from rules.state.records import Character, Plan, Skill, Source

# Each choice is played out for its odds, so a long list would be slow as well as hard to read.
SKILLS_SHOWN = 10
# Teachers, and as many sources: for any skill, and for the one that was asked for.
FEW, MANY = 3, 20
# What each name in a plan is the name of.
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
    game, student, asked = (
        with_downtime(visit),
        visit.own_character(id),
        visit.request.GET.get("skill"),
    )
    offers = sorted(
        offers_for(game, visit.view.viewer, student),
        key=lambda offer: offer.skill.id != asked,
    )
    usable = [offer for offer in offers if offer.teachers or offer.sources]
    out_of_reach = [
        offer
        for offer in offers
        if offer.unable and not (offer.teachers or offer.sources)
    ]
    rows, others = [], []
    for index, offer in enumerate(usable):
        current = game.plan(id, offer.skill.id)
        if index < SKILLS_SHOWN or current:
            choices = choices_in(
                game,
                visit.view.viewer,
                student,
                offer,
                MANY if offer.skill.id == asked else FEW,
            )
            rows.append(
                Row(
                    offer,
                    plan_fields(game, student, offer.skill, Stage.of(current)),
                    choices,
                )
            )
        else:
            others.append(offer.skill)
    return visit.render(
        "odds/plan.html",
        character=student,
        current=[
            (line, next_attempt(game, line.plan))
            for line in plans_by_character(game)[id]
        ],
        asked=asked,
        rows=rows,
        others=others,
        out_of_reach=sorted(out_of_reach, key=lambda offer: not offer.unable[0][0].npc),
        by_chance=not student.npc
        and any(0 < each.attempt.chance < 1 for row in rows for each in row.choices),
        in_the_way=_in_the_way(rows),
        teachers={
            offer.skill.name: [each.name for each in offer.teachers] for offer in usable
        },
        sources={
            offer.skill.name: [each.name for each in offer.sources] for offer in usable
        },
    )


def _in_the_way(rows: list[Row]) -> list[str]:
    """A reason that rules out different teachers or sources is the student's own, and is said once."""
    ruled_out = defaultdict(set)
    for choice in (choice for row in rows for choice in row.choices):
        if choice.refusal:
            ruled_out[choice.refusal.message].add(choice.means.id)
    return [why for why, means in ruled_out.items() if len(means) > 1]


@table_page(acts=False)
def draft(visit: Visit) -> HttpResponse:
    """For the form of a whole plan, once every name in it is whole."""
    game, viewer = visit.view.game, visit.view.viewer
    try:
        action = read(SetPlan, form_values(visit, "plan"))
    except Refusal:
        return HttpResponse()
    if not (planned := _as_typed(game, action)) or not viewer.plays(
        student := game.characters[planned.character]
    ):
        return HttpResponse()
    refusal = would_refuse(game, viewer, action.model_dump())
    worth_knowing = not student.npc and (
        refusal is None or isinstance(refusal, NoPlace)
    )
    seen = outlook(game, planned, span_for(game, [planned])) if worth_knowing else None
    return visit.render(
        "odds/draft_plan.html", refusal=refusal, plan=planned, outlook=seen
    )


def _as_typed(game: Game, action: SetPlan) -> Plan | None:
    """None while a name is only half typed, or there is nothing to learn from."""
    ids: dict[str, Any] = {}
    for field, kind in NAMED.items():
        if name := getattr(action, field):
            if not (found := game.named(kind, name)):
                return None
            ids[field] = found.id
    return Plan(until=action.until, **ids) if action.teacher or action.source else None
