"""What the pages say of extra dice, attribute rolls, second chances and party awards, and what their forms send."""

import json
import re
from html import unescape

import pytest

from rules.state.records import Skill
from tests.campaign.live.markup import Markup
from tests.campaign.views.play.tables import basic_roleplaying, cthulhu, dragonbane
from tests.factories import Group

pytestmark = pytest.mark.django_db
SPOT = {"character": "Ida", "skill": "Spot Hidden"}
SWORDS = {"character": "Krisanna", "skill": "Swords"}


@pytest.fixture
def keeper(client):
    group = cthulhu()
    client.force_login(group.gm)
    return group


@pytest.fixture
def vale(client):
    group = dragonbane()
    client.force_login(group.gm)
    return group


def words(reply):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", reply.text)).split())


def badges(reply):
    return set(re.findall(r'class="outcome"[^>]*>([^<]*)', reply.text))


def dice_drawn(reply):
    return list(dict.fromkeys(re.findall(r'<svg class="die[^>]*aria-label="([^"]*)"', reply.text)))


def roll(client, group, **fields):
    return client.post(group.url, {"kind": "check"} | fields)


def test_the_picker_offers_the_sheet_then_what_else_is_rolled_then_the_standard_skills(client, keeper):
    (names,) = re.findall(r"<template id=\"skills\" data-names='([^']*)'", client.get(keeper.url).text)
    lists = json.loads(names)
    assert lists["Ida"] == ["Spot Hidden"]
    assert lists[""][:11] == ["STR", "CON", "SIZ", "DEX", "APP", "INT", "POW", "EDU", "Sanity", "Luck", "Accounting"]
    assert "Library Use" in lists[""]
    assert "Hit points" not in lists[""]


@pytest.mark.parametrize("name", ["pow", "Idea", "Luck", "Library Use", "Language (Greek)", "Juggle"])
def test_a_name_that_the_game_knows_or_a_quite_new_one_is_not_queried(client, keeper, name):
    keeper.do("add_skill", name="Lucky")
    assert roll(client, keeper, character="Ida", skill=name).status_code == 200


@pytest.mark.parametrize(
    ("typed", "meant"), [("Sanety", "Sanity"), ("PWO", "POW"), ("Strenght", "Strength"), ("Libary Use", "Library Use")]
)
def test_a_near_miss_of_one_is(client, keeper, typed, meant):
    assert roll(client, keeper, character="Ida", skill=typed).json()["ways"][0]["label"] == f"Yes, {meant}"


def test_each_game_offers_its_own_difficulties_and_extra_dice(client):
    def offered(group, name):
        client.force_login(group.gm)
        found = re.search(rf'<select name="{name}".*?</select>', client.get(group.url).text, re.S)
        return re.findall(r">([^<]+)</option>", found[0]) if found else []

    brp, vale = basic_roleplaying(), dragonbane()
    assert offered(brp, "difficulty") == ["Regular", "Difficult", "Easy"]
    assert offered(brp, "extra_dice") == offered(vale, "difficulty") == offered(Group(), "extra_dice") == []
    assert offered(vale, "extra_dice")[3:8] == ["2 boons", "A boon", "No extra dice", "A bane", "2 banes"]


@pytest.mark.parametrize(
    ("typed", "extra", "drawn"),
    [
        ("74 20", 1, ["d100 showing 74, dropped", "tens die showing 20, kept"]),
        ("74 24", -1, ["d100 showing 74, kept", "tens die showing 20, dropped"]),
        ("74 00", 1, ["d100 showing 74, dropped", "tens die showing 00, kept"]),
        ("70 00", 1, ["d100 showing 70, kept", "tens die showing 00, dropped"]),
        ("74 70", 1, ["d100 showing 74, kept", "tens die showing 70, dropped"]),
    ],
)
def test_extra_dice_are_drawn_as_they_lay(client, keeper, typed, extra, drawn):
    assert dice_drawn(roll(client, keeper, **SPOT, dice=typed, extra_dice=extra)) == drawn
    assert dice_drawn(client.get(f"{keeper.url}history/")) == drawn


@pytest.mark.parametrize("secret", ["true", "false"])
def test_a_missing_tens_die_is_asked_for_by_name(client, keeper, secret):
    reply = roll(client, keeper, **SPOT, dice="74", extra_dice=1, secret=secret)
    assert reply.json()["errors"] == {"dice": "Roll another tens die and add it here."}


@pytest.mark.parametrize(
    ("table", "check", "face", "called"),
    [
        (cthulhu, SPOT, 50, "Success"),
        (cthulhu, SPOT, 20, "Hard success"),
        (cthulhu, SPOT | {"skill": "POW"}, 1, "Critical success"),
        (basic_roleplaying, {"character": "Orlan", "skill": "Spot"}, 9, "Special success"),
        (dragonbane, SWORDS, 1, "Dragon"),
        (dragonbane, SWORDS | {"skill": "WIL"}, 20, "Demon"),
    ],
)
@pytest.mark.parametrize("secret", [False, True])
def test_a_result_has_the_games_own_word_wherever_it_is_drawn(client, table, check, face, called, secret):
    group = table()
    client.force_login(group.gm)
    done = group.do("check", **check, dice=[face], secret=secret)
    for path in (group.url, group.page_of(check["character"]), f"{group.url}history/{done.id}/"):
        assert badges(client.get(path)) == {called}, path


def test_a_held_attribute_roll_is_no_advancement_in_a_report(client, keeper):
    keeper.do("check", character="Ida", skill="POW", dice=[5], secret=True)
    ended = keeper.do("pass_time")
    assert "advances" not in client.get(f"{keeper.url}history/{ended.id}/").text


def test_the_odds_count_extra_dice_and_say_what_a_condition_does(client, keeper):
    odds = client.get(f"{keeper.url}odds/check/", SPOT | {"extra_dice": 1})
    # With a units die of 1 to 7, six tens succeed. With any other, five do.
    assert f"{round(100 * (1 - 0.7 * 0.4**2 - 0.3 * 0.5**2))}% to succeed" in words(odds)
    vale = dragonbane()
    client.force_login(vale.gm)
    vale.do("set_condition", character="Krisanna", condition="Exhausted")
    odds = words(client.get(f"{vale.url}odds/check/", SWORDS))
    assert "49% to succeed" in odds
    assert "A bane: roll 2d20, and the highest counts. That allows for a bane for being Exhausted." in odds


@pytest.mark.parametrize("hidden", [False, True])
def test_a_request_says_which_dice_to_roll(client, keeper, hidden):
    keeper.do("request_roll", checks=[{"character": "Ida", "skill": "Sanity", "extra_dice": -2}], hidden_target=hidden)
    client.force_login(keeper.seat("Ida"))
    card = words(client.get(keeper.page_of("Ida")))
    assert "Ida, roll Sanity" in card
    assert "2 penalty dice: roll a d100 and 2 tens dice, and the highest counts." in card


def buttons(reply):
    """Those of the second chances that are on show, leaving out the folded list of earlier ones."""
    shown = re.sub(r'<details class="earlier.*?</details>', "", reply.text, flags=re.S)
    return re.findall(r">(Push|Spend \d+ Luck)</button>", shown)


@pytest.mark.parametrize(
    ("check", "offered"),
    [
        ({"dice": [64]}, ["Push", "Spend 7 Luck"]),
        ({"dice": [99], "difficulty": "hard"}, []),
        ({"dice": [90], "difficulty": "hard"}, ["Push"]),
        ({"dice": [90], "skill": "Sanity"}, []),
        ({"dice": [70], "skill": "POW"}, ["Push", "Spend 5 Luck"]),
        ({"dice": [64], "secret": True}, []),
        ({"dice": [12]}, []),
        ({"outcome": "failure"}, ["Push"]),
    ],
)
def test_a_result_offers_only_what_is_legal_and_only_to_the_gm_and_its_player(client, keeper, check, offered):
    keeper.do("check", **SPOT | check)
    assert buttons(client.get(keeper.url)) == offered
    for path in (keeper.page_of("Ida"), f"{keeper.url}party/"):
        client.force_login(keeper.seat("Ida"))
        assert buttons(client.get(path)) == offered
        client.force_login(keeper.seat("Harvey"))
        assert "chance-" not in client.get(path).text


def test_one_push_leaves_the_rest_of_a_group_on_show_until_the_next_check(client, keeper):
    failed = keeper.do("group_check", checks=[SPOT | {"dice": [64]}, SPOT | {"character": "Harvey", "dice": [30]}])
    assert buttons(client.get(keeper.url)) == ["Push", "Spend 7 Luck", "Push", "Spend 5 Luck"]
    pushed = client.post(keeper.url, {"kind": "push", "action": failed.id, "character": "Ida", "dice": "80"})
    assert buttons(pushed) == ["Push", "Spend 5 Luck"]
    later = roll(client, keeper, **SPOT, dice="12")
    assert buttons(later) == []
    assert "1 earlier failure with a second chance" in later.text


def test_a_push_can_be_regraded(client, keeper):
    pushed = keeper.do("push", action=keeper.do("check", **SPOT, dice=[64]).id, dice=[80])
    (form,) = [form for form in Markup(client.get(keeper.url).text).forms if form.fields.get("kind") == "regrade"]
    assert form.fields["action"] == pushed.id
    assert "regraded from failure" in client.post(keeper.url, form.fields | {"outcome": "success"}).text
    assert keeper.pool("Ida", "Spot Hidden")["marked"]


def award(client, group, **columns):
    fields = {f"awards:0:{name}": value for name, value in columns.items()}
    return client.post(f"{group.url}award/", {"kind": "award_party"} | fields)


@pytest.mark.parametrize("ruleset", ["pools", "kore", "chimera", "marks"])
def test_everything_that_the_award_form_offers_can_be_given(client, ruleset):
    group = Group(ruleset)
    group.add("Ann", skills={"Climb": 2}, counters={"Gold": 1})
    client.force_login(group.gm)
    assert f"{group.url}award/" in client.get(group.url).text
    choices = re.search(r'name="awards:0:of".*?</select>', client.get(f"{group.url}award/").text, re.S)[0]
    for choice in re.findall(r'value="([^"]*)"', choices):
        more = (
            {"skill": "Climb"} if choice.startswith("skill:") else {"counter": "Glory"} if choice == "counter:" else {}
        )
        before = group.state()
        assert award(client, group, of=choice, amount=1, **more).status_code == 302, choice
        assert group.state() != before
        assert bool(group.game.pending) == choice.startswith("place:")
        group.do("undo")


def test_an_award_goes_only_to_those_ticked_and_is_refused_beside_its_box(client, keeper):
    sanity = {"of": "counter:Sanity", "amount": "1d6", "listed": "true"}
    assert award(client, keeper, **sanity).json()["errors"] == {"awards:0:who": "Tick at least one character."}
    sanity["who:a"] = "Ida"
    assert list(award(client, keeper, **sanity, dice="7").json()["errors"]) == ["awards:0:dice"]
    assert list(award(client, keeper, **sanity | {"amount": "lots"}).json()["errors"]) == ["awards:0:amount"]
    award(client, keeper, **sanity, dice="4")
    sanity = keeper.game.counter("Sanity").id
    assert [keeper.character(name).counters[sanity] for name in ("Harvey", "Ida")] == [65, 69]


def test_several_points_can_be_placed_on_one_skill(client):
    group = Group()
    group.add("Ann", skills={"Lore: Elves": 5, "Climb": 5})
    group.do("award_party", what="xp", amount=3)
    client.force_login(group.seat("Ann"))
    form = {"kind": "place", "pending": next(iter(group.game.pending)), "place:Lore: Elves": "2"}
    assert client.post(group.page_of("Ann"), form).json()["detail"] == "That leaves 1 XP to place."
    assert client.post(group.page_of("Ann"), form | {"place:Climb": "x"}).status_code == 422
    client.post(group.page_of("Ann"), form | {"place:Climb": "1"})
    assert (group.pool("Ann", "Lore: Elves").xp, group.pool("Ann", "Climb").xp) == (2, 1)


def test_the_sheets_own_skills_come_first_for_placing_and_are_pinned(client, vale):
    vale.do("award_party", characters=["Krisanna"], what="marked")
    client.force_login(vale.seat("Krisanna"))
    page = client.get(vale.page_of("Krisanna"))
    assert "Evade 10 Swords 14 Other skills Axes 7" in words(page)
    (form,) = [form for form in Markup(page.text).forms if form.fields.get("kind") == "place"]
    vale.do("edit_skill", skill="Evade", name="Duck")
    client.post(vale.page_of("Krisanna"), form.fields | {"place:Evade": "1"})
    assert vale.pool("Krisanna", "Duck")["marked"]


def test_a_scenarios_end_shows_lucks_chance_and_where_dice_run_on_to_sanity(client, keeper):
    marks = {"skills": {"Listen": 80, "Climb": 79}, "marked": {"Listen": True, "Climb": True}}
    keeper.do("edit_character", character="Ida", counters={"Luck": 35}, **marks, reason="Earlier play")
    ending = client.get(f"{keeper.url}scenario/", follow=True)
    keeper.do("end_scenario", wait=["Ida"])
    client.force_login(keeper.seat("Ida"))
    for page in (ending, client.get(keeper.page_of("Ida"))):
        assert "Climb 79 21% to rise Listen 80 20% to rise. If it reaches 90, its dice run on to 2d6" in words(page)
        assert "Luck 35 65% to recover some" in words(page)
        assert "Ida’s dice for Luck" in page.text


def fix_form(client, group, done):
    path = f"{group.url}history/{done.id}/correct/"
    page = client.get(path)
    (form,) = [form for form in Markup(page.text).forms if "later_outcomes" in form.fields]
    boxes = {name: value for name, value in form.fields.items() if name not in ("withdraw", "later_outcomes")}

    def save(**retyped):
        fields = boxes | {"revision": f"{group.view().campaign.revision}:"} | retyped
        return client.post(path, fields)

    return boxes, save


def test_fix_shows_tens_dice_as_they_lay_and_finds_nothing_changed(client, keeper):
    boxes, save = fix_form(client, keeper, keeper.do("check", **SPOT, extra_dice=1, dice=[74, 0]))
    assert boxes["dice"] == "74 00"
    assert "Nothing is different yet" in save(extra_dice="1").json()["detail"]
    assert save(extra_dice="-1").status_code == 302
    assert "Failure" in badges(client.get(keeper.url))


def test_fix_retypes_a_push_and_its_condition(client, vale):
    pushed = vale.do("push", action=vale.do("check", **SWORDS, dice=[18]).id, dice=[19], condition="Dazed")
    boxes, save = fix_form(client, vale, pushed)
    assert set(boxes) == {"dice", "condition", "outcome"}
    assert save(dice="1", condition="Angry", outcome="").status_code == 302
    assert (vale.character("Krisanna").conditions, vale.pool("Krisanna", "Swords")["marked"]) == (["Angry"], 1)


def test_fix_retypes_a_placing_and_a_scenarios_award(client, vale):
    ended = vale.do("end_scenario", awards=[{"counter": "Hit points", "amount": "1d6", "dice": [1, 2]}])
    assert fix_form(client, vale, ended)[1](**{"awards:0:dice": "6 2"}).status_code == 302
    assert vale.character("Krisanna").counters[vale.game.counter("Hit points").id] == 20
    vale.do("award_party", characters=["Krisanna"], what="marked", amount=2)
    placed = vale.do("place", pending=next(iter(vale.game.pending)), skills=["Swords", "Evade"])
    assert fix_form(client, vale, placed)[1](skills="Swords\r\nBows").status_code == 302
    assert (vale.pool("Krisanna", "Bows")["marked"], vale.pool("Krisanna", "Evade")["marked"]) == (1, 0)


def test_fix_opens_on_every_new_action_and_changes_nothing_unasked(client, keeper):
    keeper.add("Bo", skills={"Grit": 40})
    for done in [
        keeper.do("spend_luck", action=keeper.do("check", **SPOT, dice=[64]).id),
        keeper.do("adjust", characters=["Ida", "Harvey"], counter="Sanity", amount="-1d6"),
        keeper.do("award_party", what="marked", skill="Listen"),
        keeper.do("add_counter", name="Gold", low=0),
        keeper.do("edit_counter", counter="Gold", hidden=True),
        keeper.do("convert_skill", skill="Grit", to="counter"),
        keeper.do("group_check", checks=[SPOT | {"extra_dice": 2, "dice": [5, 0, 10]}]),
        keeper.do("end_scenario"),
    ]:
        assert "Nothing is different yet" in fix_form(client, keeper, done)[1]().json()["detail"], done.kind
    assert "<span>Luck</span>" in client.get(f"{keeper.url}history/{done.id}/correct/").text
    assert keeper.game.named(Skill, "Luck") is None
