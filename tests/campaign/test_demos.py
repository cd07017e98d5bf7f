import pytest

from campaign import demos, selectors, services
from campaign.access import CampaignView, seat_of
from campaign.ledger.read import discrepancies
from campaign.models import Campaign, Role
from rules.basics.refusals import BadInput, Refusal
from rules.checks.second_chances import offers_to
from rules.state.records import HELD, PLACING
from rules.systems import RULESETS
from tests.factories import UserFactory

pytestmark = pytest.mark.django_db


def load(ruleset, **options):
    return CampaignView.of(demos.load(user=UserFactory(), ruleset=ruleset, **options))


def sheets(game):
    return {
        (game.characters[pool.character].name, game.skills[pool.skill].name): (pool.level, pool.xp, pool.tallies)
        for pool in game.pools.values()
    }


def test_every_ruleset_has_a_demo_under_its_name_and_so_has_each_of_its_games():
    for name, ruleset in RULESETS.items():
        assert demos.DEMOS[name].ruleset == name
        chosen = [demo.options.items() for demo in demos.DEMOS.values() if demo.ruleset == name]
        assert all(any(game.options.items() <= options for options in chosen) for game in ruleset.games)


@pytest.mark.parametrize("ruleset", demos.DEMOS)
def test_every_demo_is_lived_in(ruleset):
    table = load(ruleset)
    game = table.game
    assert table.seat.role == Role.GM
    assert len(game.party()) >= 5
    assert game.week > 12
    assert game.date_of(game.week)
    assert any(not each.known and each.notes for each in game.characters.values())
    assert [each.kind for each in game.pending.values() if each.kind != PLACING] == [HELD]
    assert any(entry.level_after > entry.level_before for entry in selectors.changes_of_level(table))
    assert list(discrepancies(table.campaign)) == []


@pytest.mark.parametrize("ruleset", [name for name, ruleset in RULESETS.items() if ruleset.has_teachers])
def test_a_demo_with_downtime_shows_each_state_that_a_gm_looks_for(ruleset):
    game = load(ruleset).game
    party = {each.id for each in game.party()}
    assert party - {plan.character for plan in game.plans.values()}
    assert any(plan.then_teacher or plan.then_source for plan in game.plans.values())
    assert any(game.rules.close_to_rising(pool) for pool in game.pools.values() if pool.character in party)
    assert any(not each.known and each.notes for each in game.sources.values()) == game.rules.has_sources


def test_investigators_have_full_sheets():
    game = load("marks").game
    assert all(40 <= len(game.sheet(each.id)) <= 60 for each in game.party())


def shown_off(table):
    """The kinds of action in a demo, and the facts, grades and kinds of its lines."""
    words = set(table.campaign.actions.values_list("kind", flat=True))
    for kind, facts in selectors.standing_entries(table).values_list("kind", "facts"):
        words |= {kind, *facts, facts.get("grade")}
    return words


def test_the_cthulhu_demo_has_extra_dice_a_push_luck_and_sanity_and_ends_on_a_choice():
    table = load("marks")
    assert shown_off(table) >= {"kept", "push", "spend_luck", "adjust"}
    assert selectors.standing_entries(table).filter(kind="check", subject="Sanity").exists()
    offers = {offer.subject.name: (offer.can_push, offer.cost) for offer in offers_to(table.game, table.viewer)}
    assert offers["Locksmith"] == (True, 7)


def test_the_basic_roleplaying_demo_has_specials_lessons_and_research():
    assert shown_off(load("basic-roleplaying")) >= {"special", "critical", "opposed", "lesson", "study", "awarded"}


def test_the_dragonbane_demo_has_boons_a_condition_and_marks_to_place():
    table = load("dragonbane")
    game = table.game
    assert shown_off(table) >= {"kept", "critical", "push", "place", "lesson"}
    assert [each.conditions for each in game.party() if each.conditions] == [["Dazed"]]
    assert [each.facts["amount"] for each in game.pending.values() if each.kind == PLACING] == [2]
    assert selectors.standing_entries(table).filter(text__contains="heroic ability").exists()


@pytest.mark.once
@pytest.mark.parametrize("ruleset", demos.DEMOS)
def test_a_demo_plays_out_whatever_the_dice_and_time_can_pass_afterwards(ruleset):
    for seed in range(3):
        table = load(ruleset, seed=seed)
        receipt = services.act(seat=seat_of(table.seat.user, table.campaign.pk), values={"kind": "pass_time"})
        assert receipt.view.game.week == table.campaign.week + 1


def test_a_demo_is_the_same_each_time():
    assert sheets(load("pools").game) == sheets(load("pools").game)


def test_a_demo_that_fails_halfway_leaves_nothing(monkeypatch):
    def halfway(gm):
        gm.character("Ann")
        gm.check("Nobody", "Rowing", target=10)

    monkeypatch.setitem(demos.DEMOS, "pools", demos.DEMOS["pools"]._replace(play=halfway))
    with pytest.raises(Refusal, match="Nobody"):
        load("pools")
    assert not Campaign.objects.exists()


def test_an_unknown_ruleset_is_refused():
    with pytest.raises(BadInput, match="Choose pools"):
        load("chess")
