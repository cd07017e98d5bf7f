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
    """One open page: the right by which it watches, and the revision that it was last told of."""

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
        revision = (
            seat.campaign.revision if hears_secrets else seat.campaign.public_revision
        )
        standing = (seat.role, user.password, user.sign_outs)
        return cls(
            seat.campaign_id,
            seat.pk,
            user.pk,
            session,
            standing,
            hears_secrets,
            revision,
        )


def look(
    watches: Collection[Watch], *, check_all: bool
) -> tuple[list[Watch], list[Watch]]:
    """Those that have news, and those whose right to watch has lapsed. With no news, this is one query."""
    campaigns = Campaign.objects.filter(pk__in={watch.campaign for watch in watches})
    revisions = {
        id: both
        for id, *both in campaigns.values_list("pk", "public_revision", "revision")
    }
    # A purged campaign has no revision, and no seats either.
    latest = {
        watch: revisions.get(watch.campaign, (-1, -1))[watch.hears_secrets]
        for watch in watches
    }
    behind = [watch for watch in watches if watch.revision != latest[watch]]
    # Rights are read after revisions, so nobody hears of anything that happened after they lost theirs.
    lapsed = _lapsed(watches if check_all else behind)
    for watch in behind:
        watch.revision = latest[watch]
    return [watch for watch in behind if watch not in lapsed], list(lapsed)


def _lapsed(watches: Collection[Watch]) -> set[Watch]:
    if not watches:
        return set()
    seats = Membership.objects.filter(
        pk__in={watch.seat for watch in watches},
        campaign__deleted=None,
        user__is_active=True,
    )
    standings = {
        row[0]: row[1:]
        for row in seats.values_list("pk", "role", "user__password", "user__sign_outs")
    }
    sessions = Session.objects.filter(
        pk__in={watch.session for watch in watches}, expire_date__gt=timezone.now()
    )
    signed_in = set(sessions.values_list("pk", flat=True))
    return {
        watch
        for watch in watches
        if standings.get(watch.seat) != watch.standing or watch.session not in signed_in
    }
