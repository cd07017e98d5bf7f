"""What tests set up again and again: people, campaigns and their seats, and a table to play at.

Game state is made only by the real services. `SourceFactory` and `TeacherFactory` give the values for an action.
"""

from random import Random

import factory
from django.contrib.auth.hashers import make_password

from campaign import services
from campaign.access import CampaignView, seat_of
from campaign.ledger.read import discrepancies
from campaign.ledger.state import load_game
from campaign.models import Membership, Role, User
from campaign.people import invites, tokens
from rules.state.records import Character, Skill
from tests.support.site import PASSWORD


class UserFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = User

    username = factory.Sequence(lambda number: f"person{number}")
    password = factory.Transformer(PASSWORD, transform=make_password)


def _start_campaign(gm, **values):
    return services.start_campaign(user=gm, values=values).campaign


class CampaignFactory(factory.Factory):
    """An empty campaign, with its GM seated."""

    class Meta:
        model = _start_campaign

    gm = factory.SubFactory(UserFactory)
    name = "Harbour Town"
    ruleset = "pools"
    options = factory.LazyFunction(dict)


class SeatFactory(factory.django.DjangoModelFactory):
    """`SeatFactory(campaign=…, plays=[a character])` seats a new player."""

    class Meta:
        model = Membership

    class Params:
        plays = ()

    campaign = factory.SubFactory(CampaignFactory)
    user = factory.SubFactory(UserFactory)
    role = Role.PLAYER
    characters = factory.LazyAttribute(lambda seat: [character.id for character in seat.plays])


class InviteFactory(factory.Factory):
    """The code of a link that the campaign's GM has made."""

    class Meta:
        model = invites.invite

    class Params:
        campaign = factory.SubFactory(CampaignFactory)

    campaign_id = factory.SelfAttribute("campaign.pk")
    actor = factory.LazyAttribute(lambda link: link.campaign.memberships.get(role=Role.GM).user)


class TokenFactory(factory.Factory):
    """An API token, as its owner is shown it."""

    class Meta:
        model = tokens.issue

    user = factory.SubFactory(UserFactory)
    label = "Dice bot"


def bearer(user):
    """The header with which a script acts as this user."""
    return {"Authorization": f"Bearer {TokenFactory(user=user)}"}


class TeacherFactory(factory.DictFactory):
    """The sheet of an NPC whom the players know of."""

    name = factory.Sequence(lambda number: f"Teacher {number}")
    npc = True
    known = True


class SourceFactory(factory.DictFactory):
    """A book that the players have not found, for a ruleset that grades its sources."""

    name = factory.Sequence(lambda number: f"Book {number}")
    skill = "Lore"
    min_level = 1
    obscurity = 12


class Group:
    """A campaign with its GM. `group.do("check", character=…)` acts as the GM, or `by=` somebody else."""

    def __init__(self, ruleset="pools", name="Harbour Town", gm=None, **options):
        self.gm = gm or UserFactory()
        self.campaign = CampaignFactory(gm=self.gm, name=name, ruleset=ruleset, options=options)
        self.id = self.campaign.pk
        self.url = f"/c/{self.id}/"
        self.random = Random(7)

    def do(self, kind, /, by=None, key="", ask=False, **fields):
        seat = seat_of(by or self.gm, self.id)
        return services.act(seat=seat, values={"kind": kind, **fields}, key=key, ask=ask, random=self.random).told

    def add(self, name, **fields):
        return self.do("add_character", name=name, **fields)

    def add_teacher(self, name, **fields):
        return self.do("add_character", **TeacherFactory(name=name, **fields))

    def add_source(self, name, skill, **fields):
        return self.do("add_source", **SourceFactory(name=name, skill=skill, **fields))

    def seat(self, *names, role=Role.PLAYER):
        """A new person at the table, playing these characters."""
        return SeatFactory(campaign=self.campaign, role=role, plays=[self.character(name) for name in names]).user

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
