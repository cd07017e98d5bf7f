"""Starting, listing and reading campaigns, and seating people in them."""

from typing import Annotated, Literal

from django.http import HttpResponse
from django.urls import reverse
from ninja import Router
from pydantic import Field
from typing_extensions import TypedDict

from campaign import services
from campaign.api.exchange import (
    Call,
    Key,
    about,
    answers,
    attempt_of,
    body_of,
    named,
    reply,
    takes,
    view_for,
)
from campaign.api.state import State, Summary, state_of, summary_of
from campaign.once import Answer
from campaign.people import invites
from campaign.people.codes import full_link
from rules.basics.fields import Model, Name, read
from rules.basics.refusals import Forbidden
from rules.state.records import Character

router = Router(tags=["Campaigns"])


class Campaigns(TypedDict):
    items: list[Summary]


class NewInvite(Model):
    role: Literal["player", "gm"] = Field(
        default="player", description="A campaign has one GM, so `gm` seats a co-GM."
    )
    character: Name | None = None


class Invitation(TypedDict):
    code: Annotated[str, about("Shown once, and good for one use.")]
    url: Annotated[str, about("The same invite, for a browser.")]


@router.get("/campaigns", response=answers(200, Campaigns), url_name="campaigns")
def list_campaigns(request: Call) -> HttpResponse:
    """Those in which the caller has a seat, newest first."""
    seats = request.auth.memberships.filter(campaign__deleted=None)
    seats = seats.select_related("campaign").order_by("-campaign__created")
    return reply(Campaigns(items=[summary_of(seat) for seat in seats]))


@router.post(
    "/campaigns",
    response=answers(201, State, 422),
    openapi_extra=takes("NewCampaign"),
    url_name="campaigns",
)
def start_campaign(request: Call, key: Key = "") -> HttpResponse:
    """The caller is its GM."""

    def start() -> Answer:
        seat = services.start_campaign(user=request.auth, values=body_of(request))
        return Answer(campaign=seat.campaign_id)

    started = attempt_of(request, key).once(start)
    return reply(state_of(view_for(request, started.campaign)), 201)


@router.get(
    "/campaigns/{campaign_id}", response=answers(200, State, 404), url_name="state"
)
def read_state(request: Call, campaign_id: str) -> HttpResponse:
    """The campaign as it stands, as far as the caller may see it."""
    return reply(state_of(view_for(request, campaign_id)))


@router.post(
    "/campaigns/{campaign_id}/invites",
    response=answers(201, Invitation, 403, 404, 422),
    openapi_extra=takes("NewInvite"),
    url_name="invites",
    description="A single-use link that seats whoever uses it, "
    "playing `character` if one is named.",
)
def invite_someone(request: Call, campaign_id: str, key: Key = "") -> HttpResponse:
    view = view_for(request, campaign_id)
    if not view.gm:
        raise Forbidden("Only a GM can invite someone.")

    def invite(code: str) -> None:
        wanted = read(NewInvite, body_of(request))
        character = named(view, Character, wanted.character)
        invites.invite(
            campaign_id=campaign_id,
            actor=request.auth,
            role=wanted.role,
            character=character,
            code=code,
        )

    code = attempt_of(request, key).secret_once(invite)
    url = full_link(request, reverse("join", args=[code]))
    return reply(Invitation(code=code, url=url), 201)


@router.post(
    "/invites/{code}", response=answers(200, State, 404, 422), url_name="accept_invite"
)
def accept_invite(request: Call, code: str, key: Key = "") -> HttpResponse:
    """Seats the caller, and uses up the invite."""

    def accept() -> Answer:
        seat = invites.accept(code=code, user=request.auth)
        return Answer(campaign=seat.campaign_id)

    accepted = attempt_of(request, key).once(accept)
    return reply(state_of(view_for(request, accepted.campaign)))
