"""A campaign's Seats page. Each of its forms names a deed, and the service that does it decides who may do it."""

from typing import Literal

from django.contrib import messages
from django.http import HttpResponse
from django.urls import reverse

from campaign.access import Table, seat_of
from campaign.models import Role
from campaign.people import invites, seating, shelf
from campaign.views.table.page import Visit, table_page
from campaign.views.visitors import go_to
from rules.fields import Id, Model, read
from rules.words import alphabetical


class Deed(Model):
    deed: Literal["invite", "revoke", "give", "take", "role", "unseat", "hand_over", "rename", "delete", "leave"]
    seat: Id = ""
    invite: Id = ""
    character: Id = ""
    role: str = Role.PLAYER
    name: str = ""


@table_page(acts=False)
def seats(visit: Visit) -> HttpResponse:
    if visit.request.method == "POST":
        visit.refuse_if_previewing()
        typed = {name: value for name, value in visit.request.POST.items() if value and name != "csrfmiddlewaretoken"}
        if elsewhere := _do(visit, read(Deed, typed)):
            return go_to(visit.request, elsewhere)
        visit.table = Table.of(seat_of(visit.table.seat.user, visit.table.campaign.pk))
    return _show(visit)


def _do(visit: Visit, asked: Deed) -> str | None:
    """Returns the address to go to, if the deed leads away from this page."""
    request, campaign, actor = visit.request, visit.table.campaign, visit.table.seat.user
    match asked.deed:
        case "invite":
            code = invites.invite(campaign_id=campaign.pk, actor=actor, role=asked.role, character=asked.character)
            # Not through `url`, whose cache would keep the code.
            return reverse("join", args=[code])
        case "revoke":
            invites.revoke_invite(campaign_id=campaign.pk, actor=actor, invite_id=asked.invite)
            messages.success(request, "That link no longer works.")
        case "give":
            seating.give_character(campaign_id=campaign.pk, actor=actor, seat_id=asked.seat, character=asked.character)
            messages.success(request, "The character is theirs to play.")
        case "take":
            seating.take_character(campaign_id=campaign.pk, actor=actor, seat_id=asked.seat, character=asked.character)
            messages.success(request, "They no longer play that character.")
        case "role":
            seating.set_role(campaign_id=campaign.pk, actor=actor, seat_id=asked.seat, role=asked.role)
            messages.success(request, "Their role is changed.")
        case "unseat":
            seating.unseat(campaign_id=campaign.pk, actor=actor, seat_id=asked.seat)
            messages.success(request, "They are no longer at the table. Their characters stay.")
        case "hand_over":
            seating.hand_over(campaign_id=campaign.pk, actor=actor, seat_id=asked.seat)
            messages.success(request, "The campaign has a new GM, and you are a co-GM.")
        case "rename":
            shelf.rename(campaign_id=campaign.pk, actor=actor, name=asked.name)
            messages.success(request, "The campaign is renamed.")
        case "delete":
            shelf.delete_campaign(campaign_id=campaign.pk, actor=actor)
            grace = f"You can take it back from your account page for {shelf.DAYS_TO_TAKE_BACK} days."
            messages.success(request, f"{campaign.name} is deleted. {grace}")
            return reverse("home")
        case "leave":
            seating.leave(campaign_id=campaign.pk, actor=actor)
            messages.success(request, f"You have left {campaign.name}.")
            return reverse("home")
    return None


def _show(visit: Visit) -> HttpResponse:
    table, own = visit.table, visit.table.seat
    everyone = table.campaign.memberships.select_related("user")
    seats = sorted(everyone, key=lambda seat: (Role.values.index(seat.role), seat.user.folded))
    characters = sorted(table.game.characters.values(), key=lambda each: (each.npc, alphabetical(each.name)))
    playable = [each for each in characters if each.known and each.active]
    played = {ref for seat in seats for ref in seat.characters}
    links = invites.open_invites().filter(campaign=table.campaign).select_related("made_by").order_by("expires")
    return visit.render(
        "seats/seats.html",
        own=own,
        the_gm=table.gm and own.role == Role.GM,
        seats=seats,
        others=[(seat.pk, seat.user.username) for seat in seats if seat != own],
        links=links if table.gm else [],
        names={each.id: each.name for each in characters},
        playable=[(each.id, each.name) for each in playable],
        unplayed=[(each.id, each.name) for each in playable if not each.npc and each.id not in played],
        days_a_link_lasts=invites.DAYS_A_LINK_LASTS,
        days_to_take_back=shelf.DAYS_TO_TAKE_BACK,
    )
