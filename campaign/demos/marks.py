"""Mark and roll: five investigators, and a village rising out of a reservoir."""

from random import Random

from campaign.demos.script import Demo, Script

EDITH, ARTHUR, LEILA, COLM, WINNIE = (
    "Edith Varley",
    "Arthur Penhale",
    "Dr Leila Haddad",
    "Colm Devaney",
    "Winnie Okoro",
)
CANON, MOSS = "Canon Ashby", "Sergeant Moss"
REGISTER = "The parish register"
MANUAL = "A Manual for Divers"

# What anybody can try, under the score that they have without training.
UNTRAINED = {
    1: (
        "Chemistry, Church Latin, Diving, Forgery, Picking Locks, Ciphers, Geology, "
        "Doctoring, Wireless, Blasting"
    ),
    5: (
        "Antiques, Bookkeeping, Statutes, Play-acting, Horsemanship, Surveying, "
        "Photography, Folk Tales, Heraldry"
    ),
    10: (
        "Boating, Trailing, Reading People, Tinkering, Map Reading, Palming, "
        "Birds and Beasts, Sketching, Haggling"
    ),
    15: (
        "Bluffing, Browbeating, Flattery, Reasoning, Gossip, Etiquette, "
        "Local History, Cookery"
    ),
    20: (
        "Archives, Eavesdropping, Creeping, Scrambling, Swimming, Motoring, Revolver, "
        "Sprinting, Hurling"
    ),
    25: "Searching, Fisticuffs, Fowling Piece, Bandaging, Ducking",
}


def sheet(name: str, trained: dict[str, int]) -> dict[str, int]:
    """Return a score for every skill, with a little picked up here and there."""
    hobbies = Random(name)
    scores = {}
    for score, skills in UNTRAINED.items():
        for skill in skills.split(", "):
            scores[skill] = score + hobbies.choice((0, 0, 0, 5, 10, 15))
    return scores | trained


def play(gm: Script) -> None:
    gather(gm)
    the_drought(gm)
    the_bell(gm)
    low_water(gm)


def gather(gm: Script) -> None:
    def investigator(name: str, wits: int, notes: str, trained: dict[str, int]) -> None:
        gm.character(
            name, attributes={"INT": wits}, skills=sheet(name, trained), notes=notes
        )

    gm.do("add_skill", name="Means", never_marked=True)
    investigator(
        EDITH,
        16,
        "County archivist. "
        "Her own baptism is in the register, dated after the flooding.",
        {
            "Archives": 75,
            "Local History": 65,
            "Church Latin": 30,
            "Searching": 50,
            "Heraldry": 45,
            "Means": 30,
        },
    )
    investigator(
        ARTHUR,
        13,
        "Engineer to the water board. "
        "He signed the paper that said the churchyard had been cleared.",
        {
            "Surveying": 70,
            "Tinkering": 60,
            "Geology": 50,
            "Blasting": 40,
            "Diving": 10,
            "Motoring": 50,
            "Means": 45,
        },
    )
    investigator(
        LEILA,
        17,
        "The valley’s doctor. "
        "Three of her patients have water in their lungs, and feel quite well.",
        {
            "Doctoring": 70,
            "Bandaging": 65,
            "Chemistry": 50,
            "Reading People": 55,
            "Reasoning": 45,
            "Means": 50,
        },
    )
    investigator(
        COLM,
        11,
        "Poacher. "
        "Born in the village, and the only one who will row over it after dark.",
        {
            "Boating": 65,
            "Creeping": 60,
            "Trailing": 55,
            "Fowling Piece": 60,
            "Swimming": 45,
            "Means": 8,
        },
    )
    investigator(
        WINNIE,
        15,
        "Press photographer. One plate in every box shows the street lamps lit.",
        {
            "Photography": 70,
            "Bluffing": 55,
            "Gossip": 60,
            "Eavesdropping": 45,
            "Picking Locks": 25,
            "Means": 20,
        },
    )
    gm.npc(CANON, skills={"Church Latin": 85, "Folk Tales": 70, "Teach": 60})
    gm.npc(MOSS, skills={"Diving": 65, "Revolver": 70, "Teach": 45}, students=2)
    gm.npc(
        "The sexton",
        known=False,
        skills={"Folk Tales": 95, "Creeping": 80, "Teach": 30},
        notes="Never left. He rings the bell when the water drops, "
        "so that the others know to come up.",
    )
    gm.source(REGISTER, "Local History")
    gm.source(MANUAL, "Diving")
    gm.source(
        "The bell-ringers’ book",
        "Ciphers",
        known=False,
        notes="In the belfry, wrapped in oilcloth. "
        "The changes spell out names, and the last five are the party’s.",
    )


def the_drought(gm: Script) -> None:
    gm.check(EDITH, "Archives", dice=[31])
    gm.check(ARTHUR, "Surveying")
    gm.together("Searching", EDITH, ARTHUR, LEILA, COLM, WINNIE)
    gm.check(WINNIE, "Gossip", dice=[42])
    gm.check(COLM, "Boating", difficulty="hard")
    gm.check(LEILA, "Doctoring")
    gm.do(
        "end_scenario",
        dice=[{"character": WINNIE, "skill": "Gossip", "faces": [83, 6]}],
    )
    gm.plan(EDITH, "Church Latin", teacher=CANON)
    gm.plan(ARTHUR, "Diving", teacher=MOSS, until=40, then_source=MANUAL)
    gm.plan(LEILA, "Local History", source=REGISTER)
    gm.weeks(9)


def the_bell(gm: Script) -> None:
    gm.together("Creeping", COLM, WINNIE, EDITH)
    gm.check(WINNIE, "Bluffing", opponent={"score": 45})
    gm.check(COLM, "Swimming", dice=[22])
    gm.check(LEILA, "Bandaging", aided=True)
    gm.check(ARTHUR, "Means", dice=[18])
    gm.check(ARTHUR, "Blasting", dice=[98])
    gm.do(
        "end_scenario",
        dice=[{"character": COLM, "skill": "Swimming", "faces": [71, 8]}],
    )
    gm.plan(WINNIE, "Folk Tales", teacher=CANON)
    gm.weeks(11)


def low_water(gm: Script) -> None:
    gm.together("Eavesdropping", EDITH, LEILA, WINNIE)
    gm.check(LEILA, "Reading People", secret=True, dice=[27])
    gm.check(COLM, "Trailing", dice=[40])
    gm.check(EDITH, "Heraldry", dice=[12])
    gm.check(ARTHUR, "Tinkering")
    gm.check(WINNIE, "Photography", difficulty="hard", dice=[9])


DEMO = Demo("marks", "The Drowned Parish", {"start_date": "1921-06-06"}, play)
