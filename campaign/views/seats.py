"""A campaign's Seats page. Each of its forms names a deed, and the service that does it decides who may do it."""

from typing import Literal

from django.contrib import messages
from django.http import HttpResponse
from django.urls import reverse

from campaign.access import CampaignView, seat_of
from campaign.models import Role
from campaign.once import Answer
from campaign.people import invites, lifecycle, seating
from campaign.views.play.page import Visit, table_page
from campaign.views.repeats import attempt_of, once_only, respond
from campaign.views.visitors import go_to
from rules.basics.fields import Id, Model, read
from rules.basics.wording import alphabetical


class Deed(Model):
    deed: Literal[
        "invite",
        "revoke",
        "give",
        "take",
        "role",
        "unseat",
        "hand_over",
        "rename",
        "delete",
        "leave",
    ]
    seat: Id = ""
    invite: Id = ""
    character: Id = ""
    role: str = Role.PLAYER
    name: str = ""


@once_only
@table_page(acts=False)
def seats(visit: Visit) -> HttpResponse:
    request = visit.request
    if request.method != "POST":
        return _show(visit)
    visit.refuse_if_previewing()
    typed = {
        name: value
        for name, value in request.POST.items()
        if value and name != "csrfmiddlewaretoken"
    }
    asked = read(Deed, typed)
    if asked.deed == "invite":
        return _invite(visit, asked)
    answer = attempt_of(request).once(lambda: _do(visit.view, asked))
    if answer.address:
        return respond(request, answer)
    messages.success(request, answer.message)
    visit.view = CampaignView.of(seat_of(visit.view.seat.user, visit.view.campaign.pk))
    return _show(visit)


def _invite(visit: Visit, asked: Deed) -> HttpResponse:
    seat = visit.view.seat
    code = attempt_of(visit.request).secret_once(
        lambda code: invites.invite(
            campaign_id=seat.campaign_id,
            actor=seat.user,
            role=asked.role,
            character=asked.character,
            code=code,
        )
    )
    # Not through `url`, whose cache would keep the code.
    return go_to(visit.request, reverse("join", args=[code]))


def _do(view: CampaignView, asked: Deed) -> Answer:
    """The answer has an address if the deed leads away from this page."""
    campaign, actor = view.campaign, view.seat.user
    match asked.deed:
        case "revoke":
            invites.revoke_invite(
                campaign_id=campaign.pk, actor=actor, invite_id=asked.invite
            )
            return Answer(message="That link no longer works.")
        case "give":
            seating.give_character(
                campaign_id=campaign.pk,
                actor=actor,
                seat_id=asked.seat,
                character=asked.character,
            )
            return Answer(message="The character is theirs to play.")
        case "take":
            seating.take_character(
                campaign_id=campaign.pk,
                actor=actor,
                seat_id=asked.seat,
                character=asked.character,
            )
            return Answer(message="They no longer play that character.")
        case "role":
            seating.set_role(
                campaign_id=campaign.pk,
                actor=actor,
                seat_id=asked.seat,
                role=asked.role,
            )
            return Answer(message="Their role is changed.")
        case "unseat":
            seating.unseat(campaign_id=campaign.pk, actor=actor, seat_id=asked.seat)
            return Answer(
                message="They are no longer at the table. Their characters stay."
            )
        case "hand_over":
            seating.hand_over(campaign_id=campaign.pk, actor=actor, seat_id=asked.seat)
            return Answer(message="The campaign has a new GM, and you are a co-GM.")
        case "rename":
            lifecycle.rename(campaign_id=campaign.pk, actor=actor, name=asked.name)
            return Answer(message="The campaign is renamed.")
        case "delete":
            lifecycle.delete_campaign(campaign_id=campaign.pk, actor=actor)
            grace = f"You can take it back from your account page for {lifecycle.DAYS_TO_TAKE_BACK} days."
            return Answer(
                address=reverse("home"), message=f"{campaign.name} is deleted. {grace}"
            )
        case "leave":
            seating.leave(campaign_id=campaign.pk, actor=actor)
            return Answer(
                address=reverse("home"), message=f"You have left {campaign.name}."
            )
    raise AssertionError(asked.deed)


def _show(visit: Visit) -> HttpResponse:
    view, own = visit.view, visit.view.seat
    everyone = view.campaign.memberships.select_related("user")
    seats = sorted(
        everyone, key=lambda seat: (Role.values.index(seat.role), seat.user.folded)
    )
    characters = sorted(
        view.game.characters.values(), key=lambda each: alphabetical(each.name)
    )
    playable = [each for each in characters if each.active and not each.npc]
    played = {ref for seat in seats for ref in seat.characters}
    links = (
        invites.open_invites()
        .filter(campaign=view.campaign)
        .select_related("made_by")
        .order_by("expires")
    )
    return visit.render(
        "seats/seats.html",
        own=own,
        the_gm=view.gm and own.role == Role.GM,
        seats=seats,
        others=[(seat.pk, seat.user.username) for seat in seats if seat != own],
        links=links if view.gm else [],
        names={each.id: each.name for each in characters},
        playable=[(each.id, each.name) for each in playable],
        unplayed=[(each.id, each.name) for each in playable if each.id not in played],
        days_a_link_lasts=invites.DAYS_A_LINK_LASTS,
        days_to_take_back=lifecycle.DAYS_TO_TAKE_BACK,
    )
