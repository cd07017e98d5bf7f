"""Who has a seat where.

What a seat may see is in `rules.state.visibility`. What it may do is on each action.
"""

from dataclasses import dataclass
from functools import cached_property

from django.http import Http404

from campaign.ledger.state import load_game
from campaign.models import Campaign, Membership, User
from rules.state.game import Game
from rules.state.visibility import Viewer, seen_by


def seat_of(user: User, campaign_id: str) -> Membership:
    """Returns the user's seat. To an outsider, the campaign does not exist."""
    seats = Membership.objects.select_related("campaign")
    try:
        seat = seats.get(user=user, campaign_id=campaign_id, campaign__deleted=None)
    except Membership.DoesNotExist:
        raise Http404 from None
    seat.user = user
    return seat


def viewer_of(seat: Membership) -> Viewer:
    return Viewer(seat.is_gm, frozenset(seat.characters))


@dataclass
class CampaignView:
    """A campaign as one person sees it.

    Pages, the API and exports read the game through this and nothing else.
    """

    seat: Membership
    viewer: Viewer
    # The unfiltered game, if it is already in hand.
    _whole: Game | None = None

    @classmethod
    def of(cls, seat: Membership, game: Game | None = None) -> "CampaignView":
        return cls(seat, viewer_of(seat), game)

    @property
    def campaign(self) -> Campaign:
        return self.seat.campaign

    @property
    def gm(self) -> bool:
        return self.viewer.gm

    @cached_property
    def game(self) -> Game:
        return seen_by(self._whole or load_game(self.campaign), self.viewer)

    @cached_property
    def readable(self) -> frozenset[str]:
        """The characters whose sheets and history are open to this person."""
        game = self.game
        ids = []
        for character in game.characters.values():
            if self.viewer.reads(game, character):
                ids.append(character.id)
        return frozenset(ids)

    def as_player_of(self, character: str) -> "CampaignView":
        """Returns the view of this character's player, or of one who took them now."""
        played = [character]
        seats = self.campaign.memberships
        for characters in seats.values_list("characters", flat=True):
            if character in characters:
                played = characters
                break
        viewer = Viewer(characters=frozenset(played))
        return CampaignView(self.seat, viewer, self._whole)
