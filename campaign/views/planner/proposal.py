"""Plan it for us: the goals, the schedule that is proposed for them, and Accept."""

import json
from dataclasses import dataclass
from hashlib import sha256
from itertools import groupby
from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpResponse

from campaign import services
from campaign.views.planner.proposal_goals import GoalsForm
from campaign.views.play.forms import UNREADABLE
from campaign.views.play.page import Visit, table_page
from campaign.views.repeats import key_of
from rules.basics.refusals import BadInput, Refusal, Stale
from rules.downtime.agenda import Agenda, agenda_of
from rules.odds.costs import Cost, costs_of
from rules.proposals.propose import Proposal, propose
from rules.state.game import Game, by_name
from rules.state.records import Character

STALE = (
    "Not saved: the campaign has changed since this was proposed. "
    "Look at the new proposal, then press again."
)


class Stretch(NamedTuple):
    """Weeks on end in which somebody does the same."""

    weeks: list[int]
    agenda: Agenda


@dataclass
class Row:
    character: Character
    stretches: list[Stretch]
    costs: list[Cost]


@table_page(acts=False)
def proposal(visit: Visit) -> HttpResponse:
    if visit.request.method == "POST":
        return _accept(visit)
    game = visit.view.game
    form = GoalsForm(visit)
    shown: dict[str, Any] = {"proposal": None, "refusals": []}
    try:
        found = propose(game, visit.view.viewer, form.wishes())
    except Refusal as refusal:
        shown["refusals"] = list(refusal.errors.values()) or [refusal.message]
    else:
        shown["proposal"] = found
        if found.action:
            shown |= {"rows": _rows(found), "seen": _digest(game)}
    return visit.render("planner/proposal.html", form=form, **shown)


def _rows(found: Proposal) -> list[Row]:
    game = found.game
    ids = {each.goal.character for each in found.goals}
    rows = []
    for character in by_name(game.characters[id] for id in ids):
        stretches = _stretches(game, character.id, found.weeks)
        costs = costs_of(game, character.id, len(found.weeks))
        rows.append(Row(character, stretches, costs))
    return rows


def _stretches(game: Game, character: str, weeks: range) -> list[Stretch]:
    def agenda_in(week: int) -> Agenda:
        return agenda_of(game, character, week)

    runs = groupby(weeks, key=agenda_in)
    return [Stretch(list(run), agenda) for agenda, run in runs]


def _digest(game: Game) -> str:
    """Return a digest of all that the viewer can see, and so of nothing secret."""
    records = sorted(map(repr, game.records()))
    return sha256("\n".join(records).encode()).hexdigest()


def _accept(visit: Visit) -> HttpResponse:
    """Book the weeks that were shown, unless the game has changed since."""
    visit.refuse_if_previewing()
    posted = visit.request.POST
    try:
        schedules = json.loads(posted.get("schedules", ""))
    except (ValueError, RecursionError):
        raise BadInput({"": UNREADABLE}) from None

    def refuse_if_stale(game: Game) -> None:
        if _digest(game) != posted.get("seen"):
            raise Stale(STALE)

    receipt = services.act(
        seat=visit.view.seat,
        values={"kind": "schedule_many", "schedules": schedules},
        key=key_of(visit.request),
        vet=refuse_if_stale,
    )
    messages.success(visit.request, f"{receipt.told.title}.")
    return visit.go("planner")
