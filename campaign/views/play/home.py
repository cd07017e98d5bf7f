"""A person's campaigns, and the forms that start another."""

from typing import NamedTuple

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.text import slugify
from django.views.decorators.http import require_http_methods

from campaign import demos, services
from campaign.demos.script import Demo
from campaign.jinja import url
from campaign.models import Campaign, User
from campaign.once import Answer
from campaign.views.play.forms import Form
from campaign.views.refusals import refused
from campaign.views.repeats import once_only, save_once
from campaign.views.visitors import signed_in
from rules.basics.refusals import Refusal
from rules.engine.ruleset import NamedGame
from rules.systems import RULESETS


class Offer(NamedTuple):
    """A game in which a campaign can be started."""

    ruleset: str
    game: NamedGame
    # Whether it is somebody else's game, which a ruleset of ours works with.
    works_with: bool


@once_only
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if request.method != "POST":
        seats = user.memberships.filter(campaign__deleted=None)
        seats = seats.select_related("campaign").order_by("-campaign__created")
        context = {
            "seats": seats,
            "offers": _offers(),
            "demos": demos.DEMOS,
            "game_of": _game_of,
        }
        return render(request, "play/home.html", context)
    try:
        return save_once(request, lambda: _start(user, request.POST))
    except Refusal as refusal:
        return refused(refusal)


def _offers() -> dict[str, Offer]:
    """Return every game, by the value that the form sends for it."""
    offers = {}
    for name, ruleset in RULESETS.items():
        if not ruleset.games:
            offers[name] = Offer(name, ruleset.game, works_with=False)
        for game in ruleset.games:
            offers[slugify(game.title)] = Offer(name, game, works_with=True)
    return offers


def _game_of(campaign: Campaign | Demo) -> str:
    return RULESETS[campaign.ruleset].under(campaign.options).game.title


def _start(user: User, posted: QueryDict) -> Answer:
    demo = posted.get("demo", "")
    if demo in demos.DEMOS:
        seat = demos.load(user=user, ruleset=demo)
    else:
        values = Form.posted(posted).values
        offer = _offers().get(posted.get("ruleset", ""))
        if offer and offer.works_with:
            values |= {"ruleset": offer.ruleset, "options": offer.game.options}
        seat = services.start_campaign(user=user, values=values)
    return Answer(address=url("dashboard", seat.campaign_id))
