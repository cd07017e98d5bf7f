"""People, and a table to play at through the real services."""

from random import Random

import factory

from campaign import services
from campaign.access import CampaignView, seat_of
from campaign.ledger.read import discrepancies
from campaign.ledger.state import load_game
from campaign.models import Membership, Role, User
from rules.state.records import Character, Skill


class UserFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = User

    username = factory.Sequence(lambda number: f"person{number}")


class Group:
    """A campaign with its GM. `group.do("check", character=…)` acts as the GM, or `by=` somebody else."""

    def __init__(self, ruleset="pools", name="Harbour Town", gm=None, **options):
        self.gm = gm or UserFactory()
        seat = services.start_campaign(user=self.gm, values={"name": name, "ruleset": ruleset, "options": options})
        self.campaign, self.id = seat.campaign, seat.campaign_id
        self.url = f"/c/{self.id}/"
        self.random = Random(7)

    def do(self, kind, /, by=None, key="", ask=False, **fields):
        seat = seat_of(by or self.gm, self.id)
        return services.act(seat=seat, values={"kind": kind, **fields}, key=key, ask=ask, random=self.random).told

    def add(self, name, **fields):
        return self.do("add_character", name=name, **fields)

    def seat(self, *names, role=Role.PLAYER):
        """A new person at the table, playing these characters."""
        user, characters = UserFactory(), [self.character(name).id for name in names]
        Membership.objects.create(campaign_id=self.id, user=user, role=role, characters=characters)
        return user

    def view(self, user=None):
        return CampaignView.of(seat_of(user or self.gm, self.id))

    @property
    def game(self):
        return load_game(self.campaign)

    def state(self):
        return {(record.record_type, record.id): record for record in self.game.records()}

    def character(self, name):
        return self.game.named(Character, name)

    def pool(self, name, skill):
        game = self.game
        return game.pool(game.named(Character, name).id, game.named(Skill, skill).id)

    def page_of(self, name):
        return f"{self.url}characters/{self.character(name).id}/"

    def assert_verified(self):
        assert list(discrepancies(self.campaign)) == []
