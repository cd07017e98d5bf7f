"""Whatever is typed into a page's forms, the server answers it or refuses it, and never fails."""

from random import Random
from urllib.parse import urljoin

import pytest
from django.db import connection
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from rules.systems import RULESETS
from tests.campaign.live.crawler import Crawler, addresses
from tests.campaign.live.markup import Markup
from tests.campaign.live.secret_table import SecretTable
from tests.proof.load import SOAK

pytestmark = pytest.mark.soak

EXAMPLES = 500 if SOAK else 40
NAMES = ["Bill", "bill ", "Cora", "Pierre", "XqzzySpy", "Climb", "Lore", "Almanac", "Everyone", "true", "false"]
ODDITIES = [
    "\0",
    "a\0b",
    "−",
    "+",
    "²",
    "٣",
    "1e3",
    "1.5",
    "NaN",
    "9" * 5000,
    "x" * 81,
    "{}",
    "[1]",
    '{"a": 1}',
    "\r\n",
]
numbers = st.one_of(st.integers(-1, 21), st.sampled_from([100, 520, 1000, 9999, -9999, 10**5, 2**31, 2**63]))
faces = st.builds(
    lambda faces, gap: gap.join(map(str, faces)),
    st.lists(st.one_of(st.integers(0, 10), numbers), max_size=5),
    st.sampled_from([" ", ",", "+", " , ", "", "-", "d", "\t"]),
)
typed_dice = st.one_of(faces, faces, st.text("0123456789 ,+-−./d", max_size=12), st.sampled_from(ODDITIES), st.text())
anything = st.one_of(st.just(""), st.sampled_from(NAMES), numbers.map(str), typed_dice)
examples = settings(
    max_examples=EXAMPLES,
    deadline=None,
    database=None,
    # The game moves on with each example, so a failure is reported as it was found.
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


def forms_at(table, user):
    """One of each form that this person is shown, with the address that it goes to."""
    pages = Crawler(user).crawl(one_of_each_page(table), follow=lambda address: False)
    forms = {}
    for address, page in pages.items():
        for form in Markup(page).forms:
            form.address = urljoin(address, form.address)
            # The Seats page could end the test's own seat, and has tests of its own.
            if form.address.startswith(table.url) and "/seats/" not in form.address:
                forms[form.posts, form.fields.get("kind"), *form.fields, *dict(form.buttons)] = form
    return list(forms.values())


def one_of_each_page(table):
    pages = [address for address in addresses(table) if address.startswith(table.url) and "?" not in address]
    bill, climb = table.character("Bill").id, table.pool("Bill", "Climb").skill
    others = (table.game.characters.keys() | table.game.skills.keys()) - {bill, climb}
    return [address for address in pages if others.isdisjoint(address.split("/"))]


class Typist:
    def __init__(self, ruleset, server, cookies_for):
        self.table = table = SecretTable(ruleset)
        table.hide_people_and_books()
        table.let_time_pass()
        table.check_in_secret()
        table.roll_against_the_unknown()
        headers = {"X-CSRFToken": "t" * 32, "HX-Request": "true"}
        people = (table.gm, table.player)
        self.clients = [server.client(cookies=cookies_for(user), headers=headers) for user in people]
        seen = zip(self.clients, people, strict=True)
        self.forms = [(client, form) for client, user in seen for form in forms_at(table, user)]
        self.start, self.statuses = table.view().campaign.revision, []

    def send(self, client, form, fields):
        # The forms were read once, so the numbers that keep them from going stale are brought up to date here.
        self.table.campaign.refresh_from_db()
        for name, now in (("from_week", self.table.campaign.week), ("revision", self.table.campaign.revision)):
            if name in fields and fields[name] == (form.fields | dict(form.buttons)).get(name):
                fields[name] = now
        reply = client.post(form.address, data=fields) if form.posts else client.get(form.address, params=fields)
        assert reply.status_code < 500, (form.address, fields)
        self.statuses.append(reply.status_code)


@pytest.mark.parametrize("ruleset", RULESETS if SOAK or connection.vendor == "sqlite" else ["pools"])
def test_no_typing_in_any_form_causes_a_server_error(ruleset, server, cookies_for):
    typist = Typist(ruleset, server, cookies_for)
    table = typist.table
    with_dice = [pair for pair in typist.forms if any(name.endswith(("dice", "faces")) for name in pair[1].fields)]

    def sensible(form, random):
        """Enough to get past the first refusal, so that what is odd reaches the rules."""
        plain = {"character": "Bill", "skill": "Climb", "target": "12", "name": "New", "reason": "Because"}
        fields = {name: value or plain.get(name, "") for name, value in form.fields.items()}
        if random.random() < 0.8:
            fields = {name: value for name, value in fields.items() if not name.startswith("group:")}
        return fields | dict(random.sample(form.buttons, min(len(form.buttons), random.choice([0, 1, 1, 1]))))

    @seed(8)
    @examples
    @given(st.integers(), st.lists(typed_dice, min_size=1, max_size=3))
    def type_dice(choice, texts):
        random = Random(choice)
        client, form = random.choice(with_dice)
        boxes = [name for name in form.fields if name.endswith(("dice", "faces"))]
        typist.send(client, form, sensible(form, random) | {random.choice(boxes): text for text in texts})

    @seed(8)
    @examples
    @given(st.integers(), st.lists(anything, max_size=3))
    def type_anything(choice, texts):
        random = Random(choice)
        client, form = random.choice(typist.forms)
        fields = sensible(form, random) | dict(random.sample(form.offers, min(len(form.offers), random.randrange(3))))
        typist.send(client, form, fields | {random.choice([*fields, "other"]): text for text in texts})

    with typist.clients[0], typist.clients[1]:
        type_dice()
        type_anything()
    saved = table.view().campaign.revision - typist.start
    assert saved > 0
    assert 422 in typist.statuses
    table.assert_verified()
    print(f"\n{ruleset}: {len(typist.statuses)} requests to {len(typist.forms)} forms, {saved} saved, no server error")
