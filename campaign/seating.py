"""Who sits at a table, in what role, and playing whom. Each change is made under the campaign's lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from campaign.codes import digest, new_code
from campaign.models import Campaign, Character, Invite, Membership, Role, User
from rules.fields import Model, Name, read
from rules.refusals import Forbidden, Refusal, Stale

DAYS_A_LINK_LASTS = 7
DAYS_TO_TAKE_BACK = 30
MOST_SEATS = 500
MOST_LINKS = 500


class DeadLink(Refusal):
    """Unknown, used, revoked or expired. Which of these is nobody's business."""

    def __init__(self) -> None:
        super().__init__("This link has been used, has expired or was revoked. Ask your GM for a new one.")


class _Naming(Model):
    name: Name


def _lock(campaign_id: str) -> Campaign | None:
    return Campaign.objects.select_for_update().filter(pk=campaign_id).first()


def _refresh_open_pages(campaign_id: str) -> None:
    Campaign.objects.filter(pk=campaign_id).update(revision=F("revision") + 1, public_revision=F("public_revision") + 1)


@contextmanager
def _changing(campaign_id: str, actor: User) -> Iterator[Membership]:
    """Yields the actor's seat as it is under the lock, since they may have lost it while they waited."""
    with transaction.atomic():
        campaign = _lock(campaign_id)
        if not campaign or campaign.deleted or not (seat := campaign.memberships.filter(user=actor).first()):
            raise Forbidden("You have no seat at this table.")
        yield seat
        _refresh_open_pages(campaign_id)


def _needs_a_gm(seat: Membership) -> None:
    if not seat.is_gm:
        raise Forbidden("Only a GM can change who sits at the table.")


def _needs_the_gm(seat: Membership, deed: str) -> None:
    if seat.role != Role.GM:
        raise Forbidden(f"Only the GM can {deed}.")


def _seat(campaign_id: str, seat_id: str) -> Membership:
    if seat := Membership.objects.filter(campaign_id=campaign_id, pk=seat_id).first():
        return seat
    raise Stale("That person is no longer at the table.")


def _check_playable(campaign_id: str, character: str) -> None:
    found = Character.objects.filter(campaign_id=campaign_id, ref=character).first()
    if not found:
        raise Refusal("There is no such character in this campaign.", "character")
    if not found.known:
        raise Refusal(f"{found.name} is hidden from the players. Make them known first.", "character")


def _move_character(character: str, to: Membership) -> None:
    for seat in Membership.objects.filter(campaign_id=to.campaign_id).exclude(pk=to.pk):
        if character in seat.characters:
            seat.characters.remove(character)
            seat.save()
    if character not in to.characters:
        to.characters.append(character)
    to.save()


def open_invites() -> QuerySet[Invite]:
    return Invite.objects.filter(expires__gt=timezone.now(), campaign__deleted=None)


def invite(*, campaign_id: str, actor: User, role: str = Role.PLAYER, character: str = "") -> str:
    """Returns the link's code, which is not kept. `character` is a ref. A table has one GM, so "gm" seats a co-GM."""
    with _changing(campaign_id, actor) as own:
        _needs_a_gm(own)
        if role not in Role.values:
            raise Refusal("Invite a player or a co-GM.", "role")
        if role != Role.PLAYER:
            _needs_the_gm(own, "invite a co-GM")
            role = Role.CO_GM
        links = open_invites().filter(campaign_id=campaign_id)
        if character:
            _check_playable(campaign_id, character)
            # An older link could otherwise take the character back from whoever uses this one.
            links.filter(character=character, role=Role.PLAYER).delete()
            links.filter(character=character).update(character="")
        if links.count() >= MOST_LINKS:
            raise Refusal(f"A campaign can have {MOST_LINKS} unused links. Revoke some first.")
        code, expires = new_code(), timezone.now() + timedelta(days=DAYS_A_LINK_LASTS)
        Invite.objects.create(
            campaign_id=campaign_id, digest=digest(code), role=role, character=character, made_by=actor, expires=expires
        )
    return code


def look_up(code: str) -> tuple[Invite, Character | None]:
    """What a link offers. It dies with its character, if they have since been hidden or undone."""
    link = open_invites().select_related("campaign", "made_by").filter(digest=digest(code)).first()
    if not link:
        raise DeadLink
    character = Character.objects.filter(campaign=link.campaign, ref=link.character, known=True).first()
    if link.character and not character:
        raise DeadLink
    return link, character


@transaction.atomic
def accept(*, code: str, user: User) -> Membership:
    """Seats the user, and never lowers their role. An unsaved user gets an account only if they get the seat."""
    _lock(look_up(code)[0].campaign_id)
    # Again, now that nobody else can be using it.
    link, character = look_up(code)
    if user.pk is None:
        user.save()
    seat, new = link.campaign.memberships.get_or_create(user=user, defaults={"role": link.role})
    if new and link.campaign.memberships.count() > MOST_SEATS:
        raise Refusal(f"This table is full: it has {MOST_SEATS} seats.")
    if not seat.is_gm:
        seat.role = link.role
        seat.save()
    if character:
        _move_character(character.ref, seat)
    link.delete()
    _refresh_open_pages(link.campaign_id)
    return seat


def revoke_invite(*, campaign_id: str, actor: User, invite_id: str) -> None:
    with _changing(campaign_id, actor) as own:
        _needs_a_gm(own)
        link = Invite.objects.filter(campaign_id=campaign_id, pk=invite_id).first()
        if not link:
            raise Stale("That link was already used or revoked. Check who is at the table.")
        if link.role != Role.PLAYER:
            _needs_the_gm(own, "revoke a co-GM's link")
        link.delete()


def give_character(*, campaign_id: str, actor: User, seat_id: str, character: str) -> None:
    with _changing(campaign_id, actor) as own:
        _needs_a_gm(own)
        _check_playable(campaign_id, character)
        _move_character(character, _seat(campaign_id, seat_id))


def take_character(*, campaign_id: str, actor: User, seat_id: str, character: str) -> None:
    with _changing(campaign_id, actor) as own:
        _needs_a_gm(own)
        seat = _seat(campaign_id, seat_id)
        seat.characters = [ref for ref in seat.characters if ref != character]
        seat.save()


def _links_made_by(seat: Membership) -> QuerySet[Invite]:
    """Someone who loses a role must not keep a link that would give it back."""
    return Invite.objects.filter(campaign_id=seat.campaign_id, made_by_id=seat.user_id)


def _vacate(seat: Membership) -> None:
    if seat.role == Role.GM:
        raise Refusal(f"{seat.campaign.name} needs its GM. Hand it over or delete it first.")
    _links_made_by(seat).delete()
    seat.delete()


def unseat(*, campaign_id: str, actor: User, seat_id: str) -> None:
    with _changing(campaign_id, actor) as own:
        _needs_a_gm(own)
        seat = _seat(campaign_id, seat_id)
        if seat.is_gm:
            _needs_the_gm(own, "remove a co-GM")
        _vacate(seat)


def leave(*, campaign_id: str, actor: User) -> None:
    with _changing(campaign_id, actor) as own:
        _vacate(own)


def set_role(*, campaign_id: str, actor: User, seat_id: str, role: str) -> None:
    with _changing(campaign_id, actor) as own:
        _needs_the_gm(own, "change someone's role")
        seat = _seat(campaign_id, seat_id)
        if seat == own or role not in (Role.CO_GM, Role.PLAYER):
            raise Refusal("A campaign has one GM. To change who that is, hand it over.")
        seat.role = role
        seat.save()
        if not seat.is_gm:
            _links_made_by(seat).delete()


def hand_over(*, campaign_id: str, actor: User, seat_id: str) -> None:
    """The old GM stays on as a co-GM."""
    with _changing(campaign_id, actor) as own:
        _needs_the_gm(own, "hand the campaign over")
        heir = _seat(campaign_id, seat_id)
        if heir == own:
            raise Refusal("You are the GM already.")
        own.role, heir.role = Role.CO_GM, Role.GM
        own.save()
        heir.save()
        _links_made_by(own).filter(role=Role.CO_GM).delete()


def rename(*, campaign_id: str, actor: User, name: str) -> None:
    with _changing(campaign_id, actor) as own:
        _needs_the_gm(own, "rename the campaign")
        Campaign.objects.filter(pk=campaign_id).update(name=read(_Naming, {"name": name}).name)


def delete_campaign(*, campaign_id: str, actor: User) -> None:
    with _changing(campaign_id, actor) as own:
        _needs_the_gm(own, "delete the campaign")
        Campaign.objects.filter(pk=campaign_id).update(deleted=timezone.now())


def _too_long_ago() -> datetime:
    return timezone.now() - timedelta(days=DAYS_TO_TAKE_BACK)


def deleted_by(user: User) -> QuerySet[Campaign]:
    """The campaigns that this person can still take back."""
    return Campaign.objects.filter(memberships__user=user, memberships__role=Role.GM, deleted__gt=_too_long_ago())


@transaction.atomic
def take_back(*, campaign_id: str, actor: User) -> None:
    _lock(campaign_id)
    if not deleted_by(actor).filter(pk=campaign_id).update(deleted=None):
        raise Stale("That is not among your deleted campaigns.")
    _refresh_open_pages(campaign_id)


def purge_deleted_campaigns() -> None:
    due = Campaign.objects.filter(deleted__lte=_too_long_ago())
    for campaign_id in list(due.values_list("pk", flat=True)):
        with transaction.atomic():
            _lock(campaign_id)
            due.filter(pk=campaign_id).delete()


@transaction.atomic
def leave_every_table(*, user: User) -> None:
    """For an account that is being deleted. Campaigns that it has already deleted go for good."""
    for campaign_id in sorted(user.memberships.values_list("campaign_id", flat=True)):
        _lock(campaign_id)
    # Keeps them from starting a campaign meanwhile.
    User.objects.select_for_update().filter(pk=user.pk).first()
    for seat in user.memberships.select_related("campaign"):
        if seat.role == Role.GM and seat.campaign.deleted:
            seat.campaign.delete()
        else:
            _vacate(seat)
            _refresh_open_pages(seat.campaign_id)
