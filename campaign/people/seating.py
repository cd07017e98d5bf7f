"""Who has a seat in a campaign, in what role, and playing whom.

Each change is made under the campaign's lock.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F, QuerySet

from campaign.models import Campaign, Character, Invite, Membership, Role, User
from rules.basics.refusals import Forbidden, Refusal, Stale


def lock(campaign_id: str) -> Campaign | None:
    return Campaign.objects.select_for_update().filter(pk=campaign_id).first()


def refresh_open_pages(campaign_id: str) -> None:
    Campaign.objects.filter(pk=campaign_id).update(
        revision=F("revision") + 1, public_revision=F("public_revision") + 1
    )


@contextmanager
def changing(campaign_id: str, actor: User) -> Iterator[Membership]:
    """Lock the campaign and yield the actor's seat, if they still have it by then."""
    with transaction.atomic():
        campaign = lock(campaign_id)
        seat = None
        if campaign and not campaign.deleted:
            seat = campaign.memberships.filter(user=actor).first()
        if not seat:
            raise Forbidden("You have no seat at this table.")
        yield seat
        refresh_open_pages(campaign_id)


def needs_a_gm(seat: Membership) -> None:
    if not seat.is_gm:
        raise Forbidden("Only a GM can change who sits at the table.")


def needs_the_gm(seat: Membership, deed: str) -> None:
    if seat.role != Role.GM:
        raise Forbidden(f"Only the GM can {deed}.")


def _seat(campaign_id: str, seat_id: str) -> Membership:
    if seat := Membership.objects.filter(campaign_id=campaign_id, pk=seat_id).first():
        return seat
    raise Stale("That person is no longer at the table.")


def check_playable(campaign_id: str, character: str) -> None:
    found = Character.objects.filter(campaign_id=campaign_id, ref=character).first()
    if not found:
        raise Refusal("There is no such character in this campaign.", "character")
    if not found.known:
        raise Refusal(
            f"{found.name} is hidden from the players. Make them known first.",
            "character",
        )
    if found.npc:
        raise Refusal(
            f"{found.name} is an NPC, and only a GM rolls for one. "
            "Untick “An NPC” first.",
            "character",
        )


def move_character(character: str, to: Membership) -> None:
    for seat in Membership.objects.filter(campaign_id=to.campaign_id).exclude(pk=to.pk):
        if character in seat.characters:
            seat.characters.remove(character)
            seat.save()
    if character not in to.characters:
        to.characters.append(character)
    to.save()


def give_character(
    *, campaign_id: str, actor: User, seat_id: str, character: str
) -> None:
    with changing(campaign_id, actor) as own:
        needs_a_gm(own)
        check_playable(campaign_id, character)
        move_character(character, _seat(campaign_id, seat_id))


def take_character(
    *, campaign_id: str, actor: User, seat_id: str, character: str
) -> None:
    with changing(campaign_id, actor) as own:
        needs_a_gm(own)
        seat = _seat(campaign_id, seat_id)
        seat.characters = [ref for ref in seat.characters if ref != character]
        seat.save()


def _links_made_by(seat: Membership) -> QuerySet[Invite]:
    """Return someone's links, which must not give them back a role that they lose."""
    return Invite.objects.filter(campaign_id=seat.campaign_id, made_by_id=seat.user_id)


def _vacate(seat: Membership) -> None:
    if seat.role == Role.GM:
        raise Refusal(
            f"{seat.campaign.name} needs its GM. Hand it over or delete it first."
        )
    _links_made_by(seat).delete()
    seat.delete()


def unseat(*, campaign_id: str, actor: User, seat_id: str) -> None:
    with changing(campaign_id, actor) as own:
        needs_a_gm(own)
        seat = _seat(campaign_id, seat_id)
        if seat.is_gm:
            needs_the_gm(own, "remove a co-GM")
        _vacate(seat)


def leave(*, campaign_id: str, actor: User) -> None:
    with changing(campaign_id, actor) as own:
        _vacate(own)


def set_role(*, campaign_id: str, actor: User, seat_id: str, role: str) -> None:
    with changing(campaign_id, actor) as own:
        needs_the_gm(own, "change someone’s role")
        seat = _seat(campaign_id, seat_id)
        if seat == own or role not in (Role.CO_GM, Role.PLAYER):
            raise Refusal("A campaign has one GM. To change who that is, hand it over.")
        seat.role = role
        seat.save()
        if not seat.is_gm:
            _links_made_by(seat).delete()


def hand_over(*, campaign_id: str, actor: User, seat_id: str) -> None:
    """Make someone else the GM. The old GM stays on as a co-GM."""
    with changing(campaign_id, actor) as own:
        needs_the_gm(own, "hand the campaign over")
        heir = _seat(campaign_id, seat_id)
        if heir == own:
            raise Refusal("You are the GM already.")
        own.role = Role.CO_GM
        heir.role = Role.GM
        own.save()
        heir.save()
        _links_made_by(own).filter(role=Role.CO_GM).delete()


@transaction.atomic
def leave_every_table(*, user: User) -> None:
    """Give up all of an account's seats, and purge the campaigns that it deleted."""
    for campaign_id in sorted(user.memberships.values_list("campaign_id", flat=True)):
        lock(campaign_id)
    # Keeps them from starting a campaign meanwhile.
    User.objects.select_for_update().filter(pk=user.pk).first()
    for seat in user.memberships.select_related("campaign"):
        if seat.role == Role.GM and seat.campaign.deleted:
            seat.campaign.delete()
        else:
            _vacate(seat)
            refresh_open_pages(seat.campaign_id)
