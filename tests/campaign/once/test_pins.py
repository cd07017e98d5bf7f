"""A form acts on the records that its page showed, whatever they are called by the time it is saved."""

import json
import re
from html import unescape

import pytest
from django.http import QueryDict

from rules.state.records import Skill, Source
from tests.campaign.live.markup import Markup
from tests.campaign.once.forms import FORMS, Stage
from tests.factories import Group
from tests.support.site import ROOT

pytestmark = pytest.mark.django_db
POSTED_FORM = re.compile(r"<form\b[^>]*hx-post.*?</form>", re.DOTALL)
CONTROL = re.compile(r"<(?:input|button)\b[^>]*>")
PINS = re.compile(r'name="pins" value="([^"]*)"')


@pytest.fixture
def group(client):
    group = Group()
    group.add("Pim", skills={"Climb": 2, "Swim": 1})
    group.add("Dagny", skills={"Climb": 4}, notes="A spy")
    group.add("Pierre", npc=True, known=True, skills={"Climb": 8, "Teaching": 4})
    for name in ("Knots", "Ropes"):
        group.do("add_source", name=name, skill="Climb", min_level=1, max_level=6, obscurity=15, known=True)
    client.force_login(group.gm)
    return group


def opened(client, path, id):
    """Returns a function that sends the form as it is now, with some more fields."""
    (html,) = [form for form in POSTED_FORM.findall(client.get(path).text) if f'id="{id}"' in form.partition(">")[0]]

    def send(typed, key=""):
        data = QueryDict(mutable=True)
        data.update(Markup(html).forms[0].fields | typed)
        data.setlist("pins", [unescape(pins) for pins in PINS.findall(html)])
        return client.post(path, dict(data.lists()), headers={"Idempotency-Key": key})

    return send


def pass_on(group, kind, name, heir):
    """Gives a record a new name, and its old one to another."""
    group.do(f"edit_{kind}", **{kind: name}, name=f"Old {name}")
    group.do(f"edit_{kind}", **{kind: heir}, name=name)


def test_an_award_goes_to_the_character_on_the_page_and_only_once(client, group):
    send = opened(client, group.page_of("Pim") + "edit/", "award")
    pass_on(group, "character", "Pim", "Dagny")
    award = {"skill": "Climb", "reason": "A fine climb"}
    assert send(award, key="one").status_code == 302
    assert (group.pool("Old Pim", "Climb").xp, group.pool("Pim", "Climb").xp) == (1, 0)
    group.do("edit_character", character="Old Pim", name="Pimlico")
    assert send(award, key="one").status_code == 302
    assert group.pool("Pimlico", "Climb").xp == 1


def test_a_sheet_edit_follows_its_character_and_its_skills(client, group):
    send = opened(client, group.page_of("Pim") + "edit/", "edit")
    pass_on(group, "character", "Pim", "Dagny")
    pass_on(group, "skill", "Climb", "Swim")
    assert send({"skills:Climb": "3", "notes": "Brave", "reason": "A slip"}).status_code == 302
    assert (group.pool("Old Pim", "Old Climb").level, group.pool("Old Pim", "Climb").level) == (3, 1)
    assert (group.character("Old Pim").notes, group.character("Pim").notes) == ("Brave", "A spy")


def test_a_skill_form_is_saved_after_the_skill_is_renamed(client, group):
    send = opened(client, f"{group.url}skills/{group.game.named(Skill, 'Climb').id}/", "edit")
    group.do("edit_skill", skill="Climb", name="Climbs")
    assert send({"retired": "true"}).status_code == 302
    assert group.game.named(Skill, "Climbs").retired


def test_a_players_choice_of_plan_follows_the_source(client, group):
    client.force_login(group.seat("Pim"))
    send = opened(client, group.page_of("Pim") + "plan/", f"offer-{group.game.named(Skill, 'Climb').id}")
    pass_on(group, "source", "Knots", "Ropes")
    assert send({"source": "Knots"}).status_code == 200
    assert [plan.source for plan in group.game.plans.values()] == [group.game.named(Source, "Old Knots").id]


def test_a_new_name_that_is_hidden_is_not_told_to_a_player(client, group):
    client.force_login(group.seat("Pim"))
    send = opened(client, group.page_of("Pim") + "plan/", f"offer-{group.game.named(Skill, 'Climb').id}")
    group.do("edit_character", character="Pierre", known=False, name="The duke")
    reply = send({"teacher": "Pierre"})
    assert reply.status_code == 409
    assert "duke" not in reply.text


def test_a_form_about_someone_who_was_undone_spares_their_namesake(client, group):
    group.add("Cora")
    send = opened(client, group.page_of("Cora") + "edit/", "award")
    group.do("undo")
    group.add("Cora")
    reply = send({"skill": "Climb", "reason": "A fine climb"})
    assert (reply.status_code, reply.json()["detail"]) == (409, "Not saved: Cora has gone since this page was drawn.")


def test_a_number_typed_under_a_skills_new_name_is_not_dropped(client, group):
    send = opened(client, group.page_of("Pim") + "edit/", "edit")
    group.do("edit_skill", skill="Climb", name="Scaling")
    reply = send({"skills:Climb": "3", "rows:0:name": "Scaling", "rows:0:skills": "5", "reason": "A slip"})
    assert (reply.status_code, reply.json()["detail"]) == (409, "Not saved: Climb is now called Scaling.")


@pytest.mark.parametrize("pins", ["{", "[]", '{"characters": {"a": 1}}', '{"plans": {"a": "Pim"}}'])
def test_pins_that_cannot_be_read_are_refused(client, group, pins):
    assert client.post(group.url, {"kind": "pass_time", "pins": pins}).status_code == 422


def supplied_by(form):
    """Yields each part of a field's name, and each value that nobody can type over."""
    for control in CONTROL.findall(form):
        given = {name: unescape(value) for name, value in re.findall(r'([\w-]+)="([^"]*)"', control)}
        yield from given.get("name", "").split(":")
        if "name" in given and given.get("type") != "text":
            yield from given.get("value", "").splitlines()


def test_every_name_that_a_form_supplies_is_pinned(client):
    loose, pinned_somewhere = set(), set()
    for number, (name, make_ready) in enumerate(FORMS.items()):
        if name.startswith(("accounts/", "seats/")):
            continue
        stage = Stage(number)
        path = make_ready(stage).path
        if not path.startswith("/c/"):
            continue
        client.force_login(stage.user)
        for form in POSTED_FORM.findall(client.get(path, follow=True).text):
            legends = [json.loads(unescape(pins)) for pins in PINS.findall(form)]
            pinned = {name for legend in legends for names in legend.values() for name in names.values()}
            supplied = set(supplied_by(form)) & {"Bill", "Pierre", "Climb", "Teaching", "Knots"}
            loose |= {(form.partition(">")[0], name) for name in supplied - pinned}
            pinned_somewhere |= supplied & pinned
    assert loose == set()
    assert pinned_somewhere == {"Bill", "Pierre", "Climb", "Teaching", "Knots"}


def test_no_template_gives_a_hidden_field_a_name_in_place_of_its_record():
    bare = re.compile(r'hidden\(.*(?<!campaign)\.name\b.*\) }}|type="hidden"[^>]*value="[^"]*\.name\b')
    templates = (ROOT / "templates").rglob("*.html")
    assert [path.name for path in templates if bare.search(path.read_text(encoding="utf-8"))] == []
