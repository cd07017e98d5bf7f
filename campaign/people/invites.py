"""Single-use links that give someone a seat in a campaign."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from campaign.models import Character, Invite, Membership, Role, User
from campaign.people.codes import digest, new_code
from campaign.people.seating import (
    changing,
    check_playable,
    lock,
    move_character,
    needs_a_gm,
    needs_the_gm,
    refresh_open_pages,
)
from rules.basics.refusals import Refusal, Stale

DAYS_A_LINK_LASTS = 7
MOST_SEATS = 500
MOST_LINKS = 500


class DeadLink(Refusal):
    """A link that is unknown, used, revoked or expired. It does not say which."""

    def __init__(self) -> None:
        super().__init__(
            "This link has been used, has expired or was revoked. "
            "Ask your GM for a new one."
        )


def open_invites() -> QuerySet[Invite]:
    return Invite.objects.filter(expires__gt=timezone.now(), campaign__deleted=None)


def invite(
    *,
    campaign_id: str,
    actor: User,
    role: str = Role.PLAYER,
    character: str = "",
    code: str = "",
) -> str:
    """Make a link and return its code, which is not kept.

    `character` is a ref. A campaign has one GM, so the role "gm" seats a co-GM.
    """
    with changing(campaign_id, actor) as own:
        needs_a_gm(own)
        if role not in Role.values:
            raise Refusal("Invite a player or a co-GM.", "role")
        if role != Role.PLAYER:
            needs_the_gm(own, "invite a co-GM")
            role = Role.CO_GM
        links = open_invites().filter(campaign_id=campaign_id)
        if character:
            check_playable(campaign_id, character)
            # An older link could otherwise take the character back from whoever uses
            # this one.
            links.filter(character=character, role=Role.PLAYER).delete()
            links.filter(character=character).update(character="")
        if links.count() >= MOST_LINKS:
            raise Refusal(
                f"A campaign can have {MOST_LINKS} unused links. Revoke some first."
            )
        code = code or new_code()
        expires = timezone.now() + timedelta(days=DAYS_A_LINK_LASTS)
        Invite.objects.create(
            campaign_id=campaign_id,
            digest=digest(code),
            role=role,
            character=character,
            made_by=actor,
            expires=expires,
        )
    return code


def look_up(code: str) -> tuple[Invite, Character | None]:
    """Return a link and its character. It is dead if they are now hidden or undone."""
    links = open_invites().select_related("campaign", "made_by")
    link = links.filter(digest=digest(code)).first()
    if not link:
        raise DeadLink
    known = Character.objects.filter(campaign=link.campaign, known=True)
    character = known.filter(ref=link.character).first()
    if link.character and not character:
        raise DeadLink
    return link, character


@transaction.atomic
def accept(*, code: str, user: User) -> Membership:
    """Seat the user, never lowering their role.

    An unsaved user gets an account only if they get the seat.
    """
    link, _ = look_up(code)
    lock(link.campaign_id)
    # Again, now that nobody else can be using it.
    link, character = look_up(code)
    if user.pk is None:
        user.save()
    seats = link.campaign.memberships
    seat, is_new = seats.get_or_create(user=user, defaults={"role": link.role})
    if is_new and seats.count() > MOST_SEATS:
        raise Refusal(f"This table is full: it has {MOST_SEATS} seats.")
    if not seat.is_gm:
        seat.role = link.role
        seat.save()
    if character:
        move_character(character.ref, seat)
    link.delete()
    refresh_open_pages(link.campaign_id)
    return seat


def revoke_invite(*, campaign_id: str, actor: User, invite_id: str) -> None:
    with changing(campaign_id, actor) as own:
        needs_a_gm(own)
        link = Invite.objects.filter(campaign_id=campaign_id, pk=invite_id).first()
        if not link:
            raise Stale(
                "That link was already used or revoked. Check who is at the table."
            )
        if link.role != Role.PLAYER:
            needs_the_gm(own, "revoke a co-GM’s link")
        link.delete()
