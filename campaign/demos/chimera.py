"""Chimera: a company carries the post over a mountain road that the empire gave up."""

from campaign.demos.script import Demo, Script

BRANNOCH, SEFA, ODO, WILLA, TAM = (
    "Brannoch",
    "Sefa of the Reeds",
    "Brother Odo",
    "Willa Thorne",
    "Tam Two-Coats",
)


def play(gm: Script) -> None:
    sign_on(gm)
    the_toll_bridge(gm)
    the_dead_letter(gm)
    the_high_pass(gm)


def sign_on(gm: Script) -> None:
    gm.character(
        BRANNOCH,
        level=3,
        adcost=11,
        attributes={"WL": 4},
        skills={"Fight": 3, "Ride": 2, "Endure": 2},
        notes="Deserted from the garrison that once kept this road. "
        "The new captain knows his face.",
    )
    gm.character(
        SEFA,
        level=2,
        adcost=10,
        attributes={"WL": 2},
        skills={"Sneak": 3, "Shoot": 2, "Notice": 2, "Swim": 1},
        notes="Scout. Reads every letter before she delivers it.",
    )
    gm.character(
        ODO,
        level=2,
        adcost=12,
        attributes={"WL": 2},
        skills={"Heal": 3, "Lore": 2, "Parley": 1},
        notes="Walking off a vow, one league for each lie. He is losing ground.",
    )
    gm.character(
        WILLA,
        level=2,
        adcost=9,
        attributes={"WL": 3},
        skills={"Ride": 3, "Parley": 2, "Mend": 1},
        notes="Holds the post charter, which expired with the last emperor.",
    )
    gm.character(
        TAM,
        level=1,
        adcost=8,
        attributes={"WL": 2},
        skills={"Climb": 2, "Filch": 2},
        notes="Came with the mules.",
    )
    gm.npc("Postmistress Hale", level=5, skills={"Parley": 4, "Lore": 3})
    gm.npc(
        "The Grey Addressee",
        known=False,
        level=8,
        skills={"Sneak": 6, "Lore": 6},
        notes="Every undeliverable letter in the bag is for her. "
        "She is a day behind the company, and gaining.",
    )


def the_toll_bridge(gm: Script) -> None:
    gm.check(WILLA, "Parley", target=12)
    gm.check(
        SEFA, "Sneak", target=20, clutch=1, dice=[6, 18], keep=18, reward="temporary"
    )
    gm.check(BRANNOCH, "Fight", target=16, clutch=1, dice=[15, 9], keep=15)
    gm.check(BRANNOCH, "Fight", action_roll=False, sides=8, modifier=1)
    gm.together("Ride", BRANNOCH, WILLA, ODO, target=8)
    rolls = {BRANNOCH: 14, SEFA: 11, TAM: 16}
    gm.do(
        "end_scenario",
        dice=[{"character": name, "faces": [face]} for name, face in rolls.items()],
    )
    gm.do("spend", character=BRANNOCH, on="skill", name="Fight")
    gm.do("spend", character=BRANNOCH, on="attribute", name="WL")
    gm.do("spend", character=SEFA, on="skill", name="Climb")
    gm.do("spend", character=TAM, on="level")
    gm.weeks(5)


def the_dead_letter(gm: Script) -> None:
    gm.check(ODO, "Lore", target=16)
    gm.check(TAM, "Filch", target=12)
    # The worse die, kept on purpose: a critical failure banks the bonus too.
    gm.check(ODO, "Fight", target=12, clutch=1, dice=[11, 3], keep=3)
    gm.check(SEFA, "Shoot", target=12, modifier=-2)
    gm.check(WILLA, "Ride", target=20, clutch=1, dice=[17, 12], keep=17)
    gm.do(
        "award",
        character=WILLA,
        what="bonus",
        amount=1,
        reason="Delivered the letter, to the grave",
    )
    rolls = {ODO: 12, WILLA: 9}
    gm.do(
        "end_scenario",
        dice=[{"character": name, "faces": [face]} for name, face in rolls.items()],
    )
    gm.do("spend", character=ODO, on="skill", name="Heal")
    gm.do("spend", character=WILLA, on="level")
    gm.do("adjust", character=WILLA, counter="Silver", amount=40, reason="Postage")
    gm.do(
        "start_project",
        character=WILLA,
        name="Rebuild the post coach",
        needed=10,
        fee={"counter": "Silver", "amount": 3},
        award={"what": "bonus", "amount": 1},
    )
    gm.weeks(7)


def the_high_pass(gm: Script) -> None:
    gm.together("Endure", BRANNOCH, SEFA, ODO, WILLA, TAM, target=8)
    gm.check(SEFA, "Notice", target=16, secret=True)
    gm.check(WILLA, "Mend", target=12)
    gm.check(
        BRANNOCH, "Ride", target=16, clutch=1, dice=[14, 5], keep=14, reward="temporary"
    )
    gm.check(TAM, "Climb", target=20, clutch=1, dice=[7, 19], keep=19)


DEMO = Demo("chimera", "The Last Post to Karrow", {"start_date": "1312-04-04"}, play)
