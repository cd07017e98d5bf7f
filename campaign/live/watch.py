"""Who is watching a campaign, and whether they have anything new to look at."""

from collections.abc import Collection
from dataclasses import dataclass

from django.contrib.sessions.models import Session
from django.utils import timezone

from campaign.models import Campaign, Membership, User

# A seat's role, and whatever ends its holder's sessions when it changes.
Standing = tuple[str, str, int]


@dataclass(eq=False)
class Watch:
    """One open page: its right to watch, and the last revision that it heard of."""

    campaign: str
    seat: str
    user: int
    session: str
    standing: Standing
    # False for a player, and for a GM who is looking as one.
    hears_secrets: bool
    revision: int

    @classmethod
    def of(cls, seat: Membership, session: str, *, hears_secrets: bool) -> "Watch":
        user: User = seat.user
        revision = seat.campaign.public_revision
        if hears_secrets:
            revision = seat.campaign.revision
        return cls(
            campaign=seat.campaign_id,
            seat=seat.pk,
            user=user.pk,
            session=session,
            standing=(seat.role, user.password, user.sign_outs),
            hears_secrets=hears_secrets,
            revision=revision,
        )


def look(
    watches: Collection[Watch], *, check_all: bool
) -> tuple[list[Watch], list[Watch]]:
    """Return the watches that have news, and those whose right to watch has lapsed.

    With no news, this is one query.
    """
    campaigns = Campaign.objects.filter(pk__in={watch.campaign for watch in watches})
    revisions = {}
    for id, public, full in campaigns.values_list("pk", "public_revision", "revision"):
        revisions[id] = (public, full)
    behind = {}
    for watch in watches:
        # A purged campaign has no revision, and no seats either.
        public, full = revisions.get(watch.campaign, (-1, -1))
        latest = full if watch.hears_secrets else public
        if watch.revision != latest:
            behind[watch] = latest
    # Rights are read after revisions, so nobody hears of anything that happened after
    # they lost theirs.
    lapsed = _lapsed(watches if check_all else behind)
    for watch, latest in behind.items():
        watch.revision = latest
    return [watch for watch in behind if watch not in lapsed], list(lapsed)


def _lapsed(watches: Collection[Watch]) -> set[Watch]:
    if not watches:
        return set()
    seats = Membership.objects.filter(
        pk__in={watch.seat for watch in watches},
        campaign__deleted=None,
        user__is_active=True,
    )
    rows = seats.values_list("pk", "role", "user__password", "user__sign_outs")
    standings = {row[0]: row[1:] for row in rows}
    sessions = Session.objects.filter(
        pk__in={watch.session for watch in watches}, expire_date__gt=timezone.now()
    )
    signed_in = set(sessions.values_list("pk", flat=True))
    lapsed = set()
    for watch in watches:
        same_standing = standings.get(watch.seat) == watch.standing
        if not same_standing or watch.session not in signed_in:
            lapsed.add(watch)
    return lapsed
