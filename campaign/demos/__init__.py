"""Lived-in campaigns to look around in, one for each game."""

from random import Random

from django.db import transaction

from campaign import services
from campaign.demos import basic_roleplaying, chimera, cthulhu, dragonbane, kore, pools
from campaign.demos.script import Demo, Script
from campaign.ids import new_id
from campaign.models import Campaign, Membership, User
from rules.basics.refusals import BadInput
from rules.basics.wording import listing

# A ruleset's name gives the demo of its usual options.
DEMOS: dict[str, Demo] = {
    "pools": pools.DEMO,
    "kore": kore.DEMO,
    "chimera": chimera.DEMO,
    "marks": cthulhu.DEMO,
    "basic-roleplaying": basic_roleplaying.DEMO,
    "dragonbane": dragonbane.DEMO,
}


@transaction.atomic
def load(*, user: User, ruleset: str = "pools", seed: int = 7) -> Membership:
    """Play a new copy of one of `DEMOS`, whole or not at all, with `user` as GM."""
    if ruleset not in DEMOS:
        raise BadInput({"ruleset": f"Choose {listing(DEMOS, 'or')}."})
    demo = DEMOS[ruleset]
    seat = services.start_campaign(
        user=user,
        values={"name": demo.name, "ruleset": demo.ruleset, "options": demo.options},
    )
    script = Script(seat, Random(seed))
    demo.play(script)
    return script.seat


@transaction.atomic
def load_for_the_owner(*, ruleset: str) -> Campaign:
    """Load a demo with no seats, which `accounts.make_owner` will give to the owner."""
    stand_in = User.objects.create_user(f"demo-{new_id()}", is_active=False)
    # Only the history keeps this name.
    stand_in.username = "The GM"
    campaign = load(user=stand_in, ruleset=ruleset).campaign
    stand_in.delete()
    return campaign
