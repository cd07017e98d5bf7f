"""For Call of Cthulhu: five investigators, and a village rising out of a reservoir."""

from random import Random

from campaign.demos.script import Demo, Script, options_for
from rules.state.records import Character

EDITH = "Edith Varley"
ARTHUR = "Arthur Penhale"
LEILA = "Dr Leila Haddad"
COLM = "Colm Devaney"
WINNIE = "Winnie Okoro"
CANON = "Canon Ashby"
MOSS = "Sergeant Moss"
REGISTER = "The parish register"
MANUAL = "A Manual for Divers"
LATIN = "Language (Latin)"
# These stand for a choice of speciality, so no sheet lists them as they are.
FAMILIES = ("Art/Craft", "Language (other)", "Pilot", "Science")


def play(gm: Script) -> None:
    gather(gm)
    the_valley(gm)
    the_drought(gm)
    the_bell(gm)
    low_water(gm)


def investigator(
    gm: Script,
    name: str,
    characteristics: tuple[int, ...],
    luck: int,
    notes: str,
    trained: dict[str, int],
) -> None:
    """Add somebody with every standard skill, and a little picked up here and there."""
    rules = gm.game.rules
    attributes = dict(zip(rules.attributes, characteristics, strict=True))
    untrained = Character("", name, attributes=attributes)
    hobbies = Random(name)
    skills = {}
    for skill in rules.standard_skills:
        if skill.name in FAMILIES:
            continue
        skills[skill.name] = rules.base_level(untrained, skill)
        if rules.has_progress(skill):
            skills[skill.name] += hobbies.choice((0, 0, 0, 5, 10, 15))
    counters = {
        "Sanity": attributes["POW"],
        "Luck": luck,
        "Hit points": (attributes["CON"] + attributes["SIZ"]) // 10,
        "Magic points": attributes["POW"] // 5,
    }
    sheet = {"attributes": attributes, "counters": counters, "skills": skills | trained}
    gm.character(name, notes=notes, **sheet)


def gather(gm: Script) -> None:
    investigator(
        gm,
        EDITH,
        (40, 50, 45, 55, 50, 80, 65, 80),
        55,
        "County archivist. "
        "Her own baptism is in the register, dated after the flooding.",
        {"Library Use": 75, "History": 65, LATIN: 30, "Credit Rating": 30},
    )
    investigator(
        gm,
        ARTHUR,
        (65, 60, 70, 50, 45, 65, 50, 70),
        45,
        "Engineer to the water board. "
        "He signed the paper that said the churchyard had been cleared.",
        {"Navigate": 70, "Mechanical Repair": 60, "Diving": 10, "Credit Rating": 45},
    )
    investigator(
        gm,
        LEILA,
        (45, 55, 50, 65, 60, 85, 70, 85),
        60,
        "The valley’s doctor. "
        "Three of her patients have water in their lungs, and feel quite well.",
        {"Medicine": 70, "First Aid": 65, "Psychology": 55, "Credit Rating": 50},
    )
    investigator(
        gm,
        COLM,
        (70, 75, 65, 70, 40, 55, 55, 45),
        70,
        "Poacher. "
        "Born in the village, and the only one who will row over it after dark.",
        {"Pilot (Boat)": 65, "Track": 55, "Swim": 45, "Credit Rating": 8},
    )
    investigator(
        gm,
        WINNIE,
        (45, 60, 50, 75, 70, 75, 60, 60),
        65,
        "Press photographer. One plate in every box shows the street lamps lit.",
        {
            "Art/Craft (Photography)": 70,
            "Fast Talk": 55,
            "Charm": 60,
            "Locksmith": 35,
            "Credit Rating": 20,
        },
    )


def the_valley(gm: Script) -> None:
    gm.npc(CANON, skills={LATIN: 85, "Occult": 70})
    gm.npc(MOSS, skills={"Diving": 65, "Firearms (Handgun)": 70}, students=2)
    gm.npc(
        "The sexton",
        known=False,
        skills={"Occult": 95, "Stealth": 80},
        notes="Never left. He rings the bell when the water drops, "
        "so that the others know to come up.",
    )
    gm.source(REGISTER, "History")
    gm.source(MANUAL, "Diving")
    gm.source(
        "The bell-ringers’ book",
        "Ciphers",
        known=False,
        notes="In the belfry, wrapped in oilcloth. "
        "The changes spell out names, and the last five are the party’s.",
    )
    gm.do("add_counter", name="Tolls heard", low=0, high=9, hidden=True)


def the_drought(gm: Script) -> None:
    gm.check(EDITH, "Library Use", dice=[31])
    gm.check(ARTHUR, "Navigate")
    gm.together("Spot Hidden", EDITH, ARTHUR, LEILA, COLM, WINNIE)
    gm.check(WINNIE, "Charm", dice=[42])
    gm.check(COLM, "Pilot (Boat)", difficulty="hard")
    gm.do("spend_luck", action=gm.check(LEILA, "Medicine", dice=[74]))
    charm = {"character": WINNIE, "skill": "Charm", "faces": [83, 6]}
    gm.do("end_scenario", dice=[charm])
    gm.plan(EDITH, LATIN, teacher=CANON)
    gm.plan(ARTHUR, "Diving", teacher=MOSS, until=40, then_source=MANUAL)
    gm.plan(LEILA, "History", source=REGISTER)
    gm.weeks(9)


def the_bell(gm: Script) -> None:
    gm.together("Stealth", COLM, WINNIE, EDITH)
    gm.check(WINNIE, "Fast Talk", opponent={"score": 45})
    gm.do("push", action=gm.check(COLM, "Swim", dice=[68]), dice=[22])
    gm.check(COLM, "Sanity", dice=[81])
    gm.adjust(COLM, "Sanity", "-1d6", "The pews are full")
    gm.adjust(COLM, "Tolls heard", 3, "He was under water when it rang")
    gm.check(LEILA, "First Aid", extra_dice=1, dice=[84, 30])
    gm.check(ARTHUR, "Credit Rating", dice=[18])
    swim = {"character": COLM, "skill": "Swim", "faces": [71, 8]}
    gm.do("end_scenario", dice=[swim])
    gm.plan(WINNIE, "Occult", teacher=CANON)
    gm.weeks(11)


def low_water(gm: Script) -> None:
    gm.together("Listen", EDITH, LEILA, WINNIE)
    gm.check(LEILA, "Psychology", secret=True, dice=[27])
    gm.check(COLM, "Track", extra_dice=-1, dice=[14, 40])
    gm.check(EDITH, "History", dice=[12])
    gm.check(EDITH, "Sanity", dice=[77])
    gm.adjust(EDITH, "Sanity", "-1d4", "Her own name, in wet ink")
    gm.check(ARTHUR, "POW", dice=[23])
    gm.check(WINNIE, "Art/Craft (Photography)", extra_dice=1, dice=[79, 0])
    # It is left open, to be pushed or bought with Luck.
    gm.check(WINNIE, "Locksmith", dice=[42])


OPTIONS = options_for("marks", "Call of Cthulhu") | {"start_date": "1921-06-06"}
DEMO = Demo("marks", "The Drowned Parish", OPTIONS, play)
