"""A campaign's Seats page.

Each of its forms names a deed, and the service that does it decides who may do it.
"""

from typing import Literal, TypedDict

from django.contrib import messages
from django.http import HttpResponse
from django.urls import reverse

from campaign.access import CampaignView, seat_of
from campaign.models import Role, User
from campaign.once import Answer
from campaign.people import invites, lifecycle, seating
from campaign.views.play.page import Visit, table_page
from campaign.views.repeats import attempt_of, once_only, respond
from campaign.views.successors import seat_successor
from campaign.views.visitors import go_to
from rules.basics.fields import Id, Model, read
from rules.state.game import by_name


class Deed(Model):
    deed: Literal[
        "invite",
        "revoke",
        "give",
        "succeed",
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
    from_name: str = ""


class Doer(TypedDict):
    """What each deed's service is told: in which campaign, and by whom."""

    campaign_id: str
    actor: User


@once_only
@table_page(acts=False)
def seats(visit: Visit) -> HttpResponse:
    request = visit.request
    if request.method != "POST":
        return _show(visit)
    visit.refuse_if_previewing()
    typed = {name: value for name, value in request.POST.items() if value}
    typed.pop("csrfmiddlewaretoken", None)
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

    def invite(code: str) -> None:
        invites.invite(
            campaign_id=seat.campaign_id,
            actor=seat.user,
            role=asked.role,
            character=asked.character,
            code=code,
        )

    code = attempt_of(visit.request).secret_once(invite)
    # Not through `url`, whose cache would keep the code.
    return go_to(visit.request, reverse("join", args=[code]))


def _do(view: CampaignView, asked: Deed) -> Answer:
    """Do the deed. The answer has an address if it leads away from this page."""
    campaign = view.campaign
    by: Doer = {"campaign_id": campaign.pk, "actor": view.seat.user}
    match asked.deed:
        case "revoke":
            invites.revoke_invite(**by, invite_id=asked.invite)
            return Answer(message="That link no longer works.")
        case "give":
            seating.give_character(**by, seat_id=asked.seat, character=asked.character)
            return Answer(message="The character is theirs to play.")
        case "succeed":
            return _succeed(view, asked)
        case "take":
            seating.take_character(**by, seat_id=asked.seat, character=asked.character)
            return Answer(message="They no longer play that character.")
        case "role":
            seating.set_role(**by, seat_id=asked.seat, role=asked.role)
            return Answer(message="Their role is changed.")
        case "unseat":
            seating.unseat(**by, seat_id=asked.seat)
            message = "They are no longer at the table. Their characters stay."
            return Answer(message=message)
        case "hand_over":
            seating.hand_over(**by, seat_id=asked.seat)
            return Answer(message="The campaign has a new GM, and you are a co-GM.")
        case "rename":
            lifecycle.rename(**by, name=asked.name, was=asked.from_name)
            return Answer(message="The campaign is renamed.")
        case "delete":
            lifecycle.delete_campaign(**by)
            message = (
                f"{campaign.name} is deleted. You can take it back from your account "
                f"page for {lifecycle.DAYS_TO_TAKE_BACK} days."
            )
            return Answer(address=reverse("home"), message=message)
        case "leave":
            seating.leave(**by)
            message = f"You have left {campaign.name}."
            return Answer(address=reverse("home"), message=message)
    raise AssertionError(asked.deed)


def _succeed(view: CampaignView, asked: Deed) -> Answer:
    """A new character has a sheet to fill in, so the answer leads there."""
    heir = seat_successor(view, asked.seat, character=asked.character, name=asked.name)
    page = "character" if asked.character else "edit_character"
    address = reverse(page, args=[view.campaign.pk, heir.id])
    return Answer(address=address, message=f"{heir.name} is theirs to play.")


def _show(visit: Visit) -> HttpResponse:
    view = visit.view
    own = view.seat
    seats = list(view.campaign.memberships.select_related("user"))
    seats.sort(key=lambda seat: (Role.values.index(seat.role), seat.user.folded))
    played = set()
    for seat in seats:
        played.update(seat.characters)
    names = {}
    playable = []
    for character in by_name(view.game.characters.values()):
        names[character.id] = character.name
        if character.active and not character.npc:
            playable.append((character.id, character.name))
    links = invites.open_invites().filter(campaign=view.campaign)
    links = links.select_related("made_by").order_by("expires")
    return visit.render(
        "seats/seats.html",
        own=own,
        the_gm=view.gm and own.role == Role.GM,
        seats=seats,
        others=[(seat.pk, seat.user.username) for seat in seats if seat != own],
        links=links if view.gm else [],
        names=names,
        playable=playable,
        unplayed=[(id, name) for id, name in playable if id not in played],
        days_a_link_lasts=invites.DAYS_A_LINK_LASTS,
        days_to_take_back=lifecycle.DAYS_TO_TAKE_BACK,
    )
