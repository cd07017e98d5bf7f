import pytest
from django.test import Client

from campaign import demos
from campaign.ledger.state import load_game
from tests.campaign.views.play.addresses import ADDRESSES, ROLES, RULESET_FOR, address_of, url_names
from tests.factories import SeatFactory, UserFactory

pytestmark = pytest.mark.django_db


class Demo:
    """A demo campaign, and a browser for each role."""

    def __init__(self, ruleset):
        self.gm = UserFactory()
        self.campaign = demos.load(user=self.gm, ruleset=ruleset).campaign
        self.game = load_game(self.campaign)
        people = [self.gm, UserFactory(), UserFactory(), UserFactory(), None]
        for player, character in zip(people[1:3], self.game.party(), strict=False):
            SeatFactory(campaign=self.campaign, user=player, plays=[character])
        self.people = dict(zip(ROLES, people, strict=True))

    def client(self, role):
        client = Client()
        if self.people[role]:
            client.force_login(self.people[role])
        return client

    def address(self, name):
        return address_of(name, self.campaign, self.game, self.gm)

    def state(self):
        return list(load_game(self.campaign).records()), self.campaign.actions.count()


def status(reply):
    # Reading a download closes its file.
    reply.getvalue()
    return reply.status_code


def test_every_url_is_listed():
    assert sorted(url_names()) == sorted(ADDRESSES)


def test_every_url_answers_each_role_as_it_should_and_changes_nothing():
    tables = {ruleset: Demo(ruleset) for ruleset in {"pools", *RULESET_FOR.values()}}
    before = [demo.state() for demo in tables.values()]
    answers = {}
    for name in ADDRESSES:
        demo = tables[RULESET_FOR.get(name, "pools")]
        address = demo.address(name)
        answers[name] = tuple(status(demo.client(role).get(address)) for role in ROLES)
    assert answers == {name: statuses for name, (statuses, _) in ADDRESSES.items()}
    assert [demo.state() for demo in tables.values()] == before


def test_no_url_lets_anyone_but_the_gm_make_the_gms_moves():
    demo = Demo("pools")
    before, own = demo.state(), demo.game.party()[0].name
    moves = [
        {"kind": "pass_time"},
        {"kind": "undo"},
        {"kind": "award", "character": own, "skill": "Luck", "what": "xp", "reason": "I deserve it"},
    ]
    for name in ADDRESSES:
        address = demo.address(name)
        for role in ROLES[1:]:
            client = demo.client(role)
            assert all(status(client.post(address, move)) < 500 for move in moves)
    assert demo.state() == before


def test_an_id_from_another_campaign_finds_nothing():
    mine, theirs = Demo("pools"), Demo("pools")
    client = mine.client("gm")
    for name, (_, arguments) in ADDRESSES.items():
        if isinstance(arguments, tuple) and {"character", "source", "run", "check"} & set(arguments):
            address = theirs.address(name).replace(theirs.campaign.pk, mine.campaign.pk)
            assert client.get(address).status_code == 404, name


@pytest.mark.parametrize(
    ("ruleset", "absent", "words"),
    [
        ("pools", ["scenario", "spend"], ["Clutch", "marked"]),
        ("kore", ["spend"], ["XP", "pips", "Clutch"]),
        ("chimera", ["library", "plan", "week"], ["XP", "eacher", "No plan"]),
    ],
)
def test_a_campaign_shows_only_what_its_ruleset_has(ruleset, absent, words):
    demo = Demo(ruleset)
    client = demo.client("gm")
    assert {client.get(demo.address(name)).status_code for name in absent} == {404}
    for name in ("dashboard", "character", "edit_character", "history"):
        text = client.get(demo.address(name)).text
        assert [word for word in words if word in text] == []
