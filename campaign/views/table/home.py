from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from campaign import demos, services
from campaign.jinja import url
from campaign.views.refusals import refused
from campaign.views.table.forms import Form
from campaign.views.visitors import go_to, signed_in
from rules.refusals import Refusal
from rules.systems import RULESETS


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if request.method != "POST":
        seats = (
            user.memberships.filter(campaign__deleted=None).select_related("campaign").order_by("-campaign__created")
        )
        return render(request, "table/home.html", {"seats": seats, "rulesets": RULESETS})
    try:
        if (demo := request.POST.get("demo")) in RULESETS:
            seat = demos.load(user=user, ruleset=demo)
        else:
            seat = services.start_campaign(user=user, values=Form.posted(request.POST).values)
    except Refusal as refusal:
        return refused(refusal)
    return go_to(request, url("dashboard", seat.campaign_id))
