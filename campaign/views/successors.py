"""Players whose character has died or retired, and who might take their seat."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db import transaction

from campaign import services
from campaign.access import CampaignView
from campaign.models import Membership
from campaign.people import seating
from rules.basics.refusals import Refusal
from rules.state.records import Character

HEIRS_OFFERED = 6


class Vacancy(NamedTuple):
    seat: Membership
    gone: Character
    # Members of the party whom nobody plays.
    heirs: list[Character]


def vacancies(view: CampaignView, among: Iterable[Character]) -> list[Vacancy]:
    """Return, for the GM, each seat that has lost one of these and plays nobody."""
    gone = {each.id: each for each in among if not (each.active or each.npc)}
    if not (view.gm and gone):
        return []
    seats = list(view.campaign.memberships.select_related("user"))
    played = set()
    for seat in seats:
        played.update(seat.characters)
    party = {member.id: member for member in view.game.party()}
    heirs = [member for id, member in party.items() if id not in played]
    found = []
    for seat in sorted(seats, key=lambda seat: seat.user.folded):
        lost = [gone[id] for id in seat.characters if id in gone]
        if lost and party.keys().isdisjoint(seat.characters):
            found.append(Vacancy(seat, lost[-1], heirs[:HEIRS_OFFERED]))
    return found


def seat_successor(
    view: CampaignView, seat_id: str, *, character: str, name: str
) -> Character:
    """Give a seat the character of this id, or else a new one of this name."""
    game = view.game
    with transaction.atomic():
        if not character:
            if not name:
                raise Refusal("Give the new character a name.", "name")
            adding = {"kind": "add_character", "name": name}
            receipt = services.act(seat=view.seat, values=adding)
            game = receipt.view.game
            character = receipt.told.entries[0].character
        seating.give_character(
            campaign_id=view.campaign.pk,
            actor=view.seat.user,
            seat_id=seat_id,
            character=character,
        )
    return game.characters[character]
