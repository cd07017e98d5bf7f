"""A person's campaigns, and the forms that start another."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from campaign import demos, services
from campaign.jinja import url
from campaign.models import User
from campaign.once import Answer
from campaign.views.play.forms import Form
from campaign.views.refusals import refused
from campaign.views.repeats import once_only, save_once
from campaign.views.visitors import signed_in
from rules.basics.refusals import Refusal
from rules.systems import RULESETS


@once_only
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if request.method != "POST":
        seats = user.memberships.filter(campaign__deleted=None)
        seats = seats.select_related("campaign").order_by("-campaign__created")
        return render(request, "play/home.html", {"seats": seats, "rulesets": RULESETS})
    try:
        return save_once(request, lambda: _start(user, request.POST))
    except Refusal as refusal:
        return refused(refusal)


def _start(user: User, posted: QueryDict) -> Answer:
    demo = posted.get("demo", "")
    if demo in RULESETS:
        seat = demos.load(user=user, ruleset=demo)
    else:
        seat = services.start_campaign(user=user, values=Form.posted(posted).values)
    return Answer(address=url("dashboard", seat.campaign_id))
