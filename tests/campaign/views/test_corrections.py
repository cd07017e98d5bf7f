"""The correction page, through its own form."""

import re
from html import unescape

import pytest

from campaign.views.corrections import boxes
from rules.history.undo import UNCORRECTABLE
from rules.systems import RULESETS
from tests.campaign.live.markup import Markup
from tests.campaign.live.secret_table import SecretTable
from tests.factories import Group

pytestmark = pytest.mark.django_db


class Fixing:
    """The page of one entry, open in the GM's browser."""

    def __init__(self, client, group, id, query=""):
        client.force_login(group.gm)
        self.client, self.address = client, f"{group.url}history/{id}/correct/{query}"
        self.show(client.get(self.address))
        self.typed = self.form.fields

    def show(self, reply):
        assert reply.status_code == 200
        self.html = reply.text
        [self.form] = [form for form in Markup(reply.text).forms if "later_outcomes" in form.fields]

    def type(self, **fields):
        """Returns the preview, as text."""
        self.typed |= fields
        self.show(self.client.post(self.address, self.typed))
        preview = self.html.partition('id="preview"')[2].partition("</section>")[0]
        return " ".join(unescape(re.sub(r"<svg.*?</svg>|<.*?>", " ", preview)).split())

    def save(self):
        return self.client.post(self.address, self.typed | dict(self.form.buttons))


@pytest.fixture
def group():
    group = Group(weekly_cap=9)
    group.add("Bill", skills={"Climb": 1, "Lore": 0}, xp={"Climb": 1})
    return group


@pytest.fixture
def fix(client, group):
    return lambda told, query="": Fixing(client, group, told.id, query)


def climb(group, *dice, target=12):
    return group.do("check", character="Bill", skill="Climb", target=target, dice=list(dice))


def test_a_check_opens_with_the_dice_that_the_app_rolled(group, fix):
    told = climb(group)
    faces = " ".join(str(face) for _, face in told.entries[0].dice)
    assert {"character": "Bill", "skill": "Climb", "target": "12", "dice": faces}.items() <= fix(told).typed.items()


def test_the_preview_shows_the_sheets_and_later_entries_and_saves_nothing(group, fix):
    mistyped = climb(group, 1, 2)
    climb(group, 9, 9)
    before = group.state()
    preview = fix(mistyped).type(dice="10 2")
    assert re.search(r"On the sheets Bill · Climb – XP 0 → 1. In the history", preview)
    assert re.search(r"Was .* teaches nothing.* Now .* fills the pool: level 2", preview)
    assert re.search(r"Was .* 9 \+ 9 \+ 1 level = 19.* Now .* 9 \+ 9 \+ 2 level = 20", preview)
    assert group.state() == before


def test_saving_keeps_the_original_in_the_history_and_can_be_undone(group, fix, client):
    page = fix(climb(group, 1, 2))
    before = group.state()
    page.type(dice="10 2")
    assert page.save().url == group.url
    assert group.pool("Bill", "Climb").level == 2
    history = client.get(f"{group.url}history/").text
    assert ("1 + 2 + 1 level" in history, "10 + 2 + 1 level" in history) == (True, True)
    group.do("undo")
    assert group.state() == before


def test_later_outcomes_stand_unless_the_gm_has_them_worked_out_again(group, fix):
    mistyped = climb(group, 1, 2)
    climb(group, 3, 3)
    page = fix(mistyped)
    assert "Level 1 → 2, XP 1 → 0." in page.type(dice="10 2")
    assert page.html.count('data-outcome="failure"') == 0
    assert "Level 1 → 2." in page.type(later_outcomes="recompute")
    assert page.html.count('data-outcome="failure"') == 1


def test_a_later_action_that_could_not_be_played_must_be_dropped_first(group, fix):
    added = group.add("Cora")
    check = group.do("check", character="Cora", skill="Swim", target=10)
    page = fix(added)
    assert "Drop Cora: Swim , week 1 There is nobody called “Cora” here." in page.type(withdraw="true")
    refusal = page.save()
    assert (refusal.status_code, "Drop it in the preview" in refusal.json()["detail"]) == (422, True)
    assert re.search(r"Saving withdraws these too.* On the sheets Cora.* Is no longer", page.type(drop=check.id))
    assert "Dropped" not in page.html
    assert page.save().status_code == 302
    assert group.character("Cora") is None


def study(group, **plan):
    group.add_source("Almanac", "Lore", min_level=0, max_level=99)
    group.do("plan", character="Bill", skill="Lore", source="Almanac", **plan)


def test_recomputing_lists_a_run_that_would_stop_elsewhere(group, fix):
    study(group, until=2)
    check = group.do("check", character="Bill", skill="Lore", target=12, dice=[1, 1])
    rolls = [{"week": n, "character": "Bill", "skill": "Lore", "roll": "study", "faces": [9, 9]} for n in range(1, 7)]
    group.do("pass_time", weeks=6, dice=rolls)
    page = fix(check)
    assert "stop elsewhere" not in page.type(dice="9 9")
    assert "“Weeks 1–3 pass” becomes “Weeks 1–2 pass”" in page.type(later_outcomes="recompute")


def test_saving_gives_the_new_dice_that_the_preview_showed(group, fix, client):
    study(group)
    run = group.do("pass_time", weeks=1)
    page = fix(run)
    sums = re.findall(r"Almanac: [^<]*?against 12", page.type(weeks="9"))
    assert len(sums) == 8
    page.save()
    assert re.findall(r"Almanac: [^<]*?against 12", client.get(f"{group.url}history/{run.id}/").text)[-8:] == sums


def test_a_long_runs_dice_come_a_page_at_a_time(group, fix):
    study(group)
    run = group.do("pass_time", weeks=boxes.ROLLS_A_PAGE + 5)
    page = fix(run, "?page=2")
    assert [name for name in page.typed if name.startswith("dice")] == [f"dice:{n}:faces" for n in range(60, 65)]
    assert "Bill: Lore, study" in page.html
    assert re.search(r"Now .* Week 65 · Almanac: 10 \+ 10", page.type(**{"dice:64:faces": "0 0"}))


def test_a_save_after_anything_else_has_happened_is_refused_until_previewed_again(group, fix):
    page = fix(climb(group, 1, 2))
    page.type(dice="10 2")
    climb(group, 5, 5)
    assert page.save().status_code == 409
    page.type()
    assert page.save().status_code == 302
    assert page.save().status_code == 409
    assert group.campaign.actions.filter(kind="correct").count() == 1


def test_a_face_that_the_die_lacks_is_named_in_the_preview_and_refused_beside_its_field(group, fix):
    page = fix(climb(group, 1, 2))
    assert "Dice: A d10 has no 11." in page.type(dice="11 2")
    assert list(page.save().json()["errors"]) == ["dice"]


def test_an_opponent_can_be_added_and_taken_away(group, fix):
    told = climb(group, 5, 5)
    page = fix(told)
    assert "against 9" in page.type(**{"target": "", "opponent:score": "3", "opponent:dice": "3 3"})
    page.save()
    assert "against 20" in fix(told).type(**{"target": "20", "opponent:score": "", "opponent:dice": ""})


def test_a_group_check_offers_each_characters_dice(group, fix):
    group.add("Cora")
    checks = [{"character": name, "skill": "Climb", "target": 12, "dice": [1, 1]} for name in ("Bill", "Cora")]
    page = fix(group.do("group_check", checks=checks))
    page.type(**{"checks:1:dice": "9 9"})
    page.save()
    assert (group.pool("Bill", "Climb").level, group.pool("Cora", "Climb").level) == (1, 1)


def test_a_marks_die_can_be_retyped_at_the_end_of_a_scenario(client):
    group = Group("kore")
    group.add("Odie", skills={"Occult Lore": 5}, marked={"Occult Lore": True})
    ended = group.do("end_scenario", dice=[{"character": "Odie", "skill": "Occult Lore", "faces": [1]}])
    page = Fixing(client, group, ended.id)
    assert "5 → 6" in page.type(**{"dice:0:faces": "7"})


def test_other_kinds_offer_their_own_fields(group, fix):
    page = fix(group.add("Cora", skills={"Swim: deep": 2}, notes="One\nTwo"))
    page.type(**{"skills:Swim: deep": "4", "notes": "One\r\nTwo"})
    page.save()
    assert (group.pool("Cora", "Swim: deep").level, group.character("Cora").notes) == (4, "One\nTwo")


def test_an_import_can_only_be_withdrawn(group, fix):
    page = fix(group.do("import", characters=[{"name": "Cora"}]))
    assert "nothing to retype" in page.html
    assert "Is no longer in the campaign" in page.type(withdraw="true")


def test_the_page_is_the_gms_and_says_when_an_entry_no_longer_stands(group, client):
    address = f"{group.url}history/{climb(group, 1, 2).id}/correct/"
    client.force_login(group.seat("Bill"))
    assert client.get(address).status_code == client.post(address, {"withdraw": "true"}).status_code == 403
    group.do("undo")
    client.force_login(group.gm)
    assert "Only an action that still stands" in client.get(address).text
    assert client.get(f"{group.url}history/nothing/correct/").status_code == 404


@pytest.mark.once
@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_kind_of_entry_reads_back_unchanged_and_can_be_previewed_as_withdrawn(ruleset, client):
    table = SecretTable(ruleset)
    table.hide_people_and_books()
    table.do("set_options", options={"player_dice": True, "start_date": "1921-03-14"})
    table.unmask()
    table.check("Climb", outcome="success")
    table.let_time_pass()
    table.take_secret_checks_back(*table.check_in_secret())
    table.roll_against_the_unknown()
    rows = table.campaign.actions.filter(fate="standing").exclude(kind__in=UNCORRECTABLE)
    for row in {(row.kind, *row.request): row for row in rows}.values():
        page = Fixing(client, table, row.ref)
        assert "Nothing yet" in page.type(), row.request
        assert "Nothing is different" in page.save().json()["detail"]
        assert "is struck out" in page.type(withdraw="true")
