"""Every page, as its GM on a laptop and its player on a phone, in light and in dark."""

import pytest

from campaign import demos
from campaign.ledger.state import load_game
from rules.systems import RULESETS
from tests.campaign.views.play.addresses import ADDRESSES, address_of
from tests.factories import SeatFactory, UserFactory
from tests.support.browser import assert_accessible

NOT_PAGES = {
    "healthz",
    "progress_bar",
    "saved",
    "events",
    "check_odds",
    "plan_odds",
    "option_effect",
    "calendar_preview",
    "planner_choices",
    "export_document",
    "export_table",
}
# These look the same in every ruleset, so one is enough.
DRAWN_BY_THE_RULESET = {"dashboard", "character", "edit_character", "scenario", "spend", "rules", "correct", "lab"}
PAGES = sorted(ADDRESSES.keys() - NOT_PAGES)
# One ruleset has every page, dealt out to several tests, which workers can share.
VISITS = [pytest.param("pools", PAGES[share::3], id=f"pools-{share}") for share in range(3)]
VISITS += [pytest.param(name, sorted(DRAWN_BY_THE_RULESET), id=name) for name in RULESETS if name != "pools"]


@pytest.mark.once
@pytest.mark.parametrize(("ruleset", "names"), VISITS)
def test_axe_finds_nothing_and_nothing_scrolls_sideways(visit, ruleset, names):
    gm = UserFactory()
    campaign = demos.load(user=gm, ruleset=ruleset).campaign
    game = load_game(campaign)
    player = SeatFactory(campaign=campaign, plays=game.party()[:1]).user
    laptop, phone = visit("/", gm), visit("/", player, width=360, color_scheme="dark")
    gms_phone = visit("/", gm, width=360, color_scheme="dark")
    looked_at = 0
    for name in names:
        (for_gm, for_player, *_), address = ADDRESSES[name][0], address_of(name, campaign, game, gm)
        for page in (laptop, phone if for_player == 200 else gms_phone) if for_gm == 200 else ():
            if page.goto(address).ok:
                assert_accessible(page)
                looked_at += 1
    assert looked_at >= 12
