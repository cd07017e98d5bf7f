"""For Basic Roleplaying: a salt caravan, and wells that have begun to move."""

from campaign.demos.script import Demo, Script, options_for

TAMSIN = "Tamsin Rook"
IDRIS = "Idris Kal"
YEVA = "Yeva Stroud"
BAKO = "Bako"
PERRIN = "Perrin Ash"
OUMA = "Old Ouma"
FACTOR = "Factor Delacourt"
ROAD_BOOK = "The road book"


def play(gm: Script) -> None:
    gather(gm)
    the_town(gm)
    the_outward_road(gm)
    the_seventh_well(gm)
    the_road_home(gm)


def drover(
    gm: Script,
    name: str,
    characteristics: tuple[int, ...],
    notes: str,
    skills: dict[str, int],
) -> None:
    attributes = dict(zip(gm.game.rules.attributes, characteristics, strict=True))
    counters = {
        "Hit points": (attributes["CON"] + attributes["SIZ"] + 1) // 2,
        "Power points": attributes["POW"],
        "Silver": 20,
    }
    sheet = {"attributes": attributes, "counters": counters, "skills": skills}
    gm.character(name, notes=notes, **sheet)


def gather(gm: Script) -> None:
    gm.do("add_counter", name="Silver", low=0)
    drover(
        gm,
        TAMSIN,
        (11, 13, 12, 15, 12, 11, 13),
        "Caravan master. She has borrowed against this load twice.",
        {"Command": 65, "Bargain": 60, "Ride": 55, "Insight": 45, "Navigate": 30},
    )
    drover(
        gm,
        IDRIS,
        (10, 14, 10, 13, 14, 16, 10),
        "Scout. He has met his own tracks going the other way, and told nobody.",
        {"Track": 70, "Spot": 60, "Navigate": 55, "Stealth": 50, "Ride": 45},
    )
    drover(
        gm,
        YEVA,
        (9, 10, 11, 17, 13, 12, 12),
        "Surveyor. Her instruments are right, which frightens her.",
        {"Science (Stars)": 60, "Research": 55, "Repair": 40, "Navigate": 35},
    )
    drover(
        gm,
        BAKO,
        (16, 15, 16, 10, 9, 11, 9),
        "Well-digger. He can hear water, and lately it hears him.",
        {"Climb": 65, "Listen": 60, "Brawl": 55, "Craft (Wells)": 70, "Swim": 25},
    )
    drover(
        gm,
        PERRIN,
        (10, 11, 9, 14, 11, 15, 16),
        "Cook, under a borrowed name. The factor knew the last owner.",
        {"Fast Talk": 60, "Sleight of Hand": 50, "Appraise": 35, "Bargain": 20},
    )


def the_town(gm: Script) -> None:
    gm.npc(OUMA, skills={"Navigate": 90, "Track": 85, "Teach": 70})
    gm.npc(FACTOR, skills={"Bargain": 80, "Appraise": 75, "Teach": 35}, students=1)
    gm.npc(
        "The water-seller",
        known=False,
        skills={"Persuade": 85, "Hide": 70, "Teach": 50},
        notes="Always one day ahead. She moves the wells by night, on a handcart.",
    )
    gm.source(ROAD_BOOK, "Navigate")
    gm.source(
        "The well-wardens’ tally",
        "Craft (Wells)",
        known=False,
        notes="At the bottom of the seventh well. It counts eight.",
    )


def the_outward_road(gm: Script) -> None:
    gm.check(IDRIS, "Track", dice=[11])
    gm.together("Ride", TAMSIN, IDRIS, YEVA, BAKO, PERRIN)
    gm.check(TAMSIN, "Bargain", dice=[52], opponent={"character": FACTOR, "die": 38})
    gm.check(YEVA, "Repair", difficulty="easy")
    gm.check(BAKO, "STR")
    gm.do(
        "end_scenario",
        awards=[{"counter": "Silver", "amount": "3d6", "reason": "The salt is sold"}],
        dice=[{"character": IDRIS, "skill": "Track", "faces": [66, 4]}],
    )
    gm.plan(TAMSIN, "Navigate", teacher=OUMA, until=60, then_source=ROAD_BOOK)
    gm.plan(PERRIN, "Bargain", teacher=FACTOR)
    gm.weeks(7)


def the_seventh_well(gm: Script) -> None:
    gm.check(BAKO, "Climb", difficulty="hard", dice=[2])
    gm.check(BAKO, "Swim", dice=[98])
    gm.adjust(BAKO, "Hit points", "-1d6", "The water came up to meet him")
    gm.check(YEVA, "Science (Stars)", dice=[44])
    gm.check(PERRIN, "Fast Talk", opponent={"score": 50})
    # Yeva takes the flat gain in place of the die.
    stars = {"character": YEVA, "skill": "Science (Stars)", "faces": [58], "flat": True}
    gm.do("end_scenario", dice=[stars])
    gm.plan(YEVA, "Navigate", source=ROAD_BOOK)
    gm.weeks(7)


def the_road_home(gm: Script) -> None:
    gm.together("Listen", BAKO, IDRIS, PERRIN)
    gm.check(TAMSIN, "Insight", secret=True, dice=[30])
    gm.check(YEVA, "INT", dice=[61])
    gm.check(TAMSIN, "Command", dice=[40])
    gm.check(IDRIS, "Spot", dice=[9])


OPTIONS = options_for("marks", "Basic Roleplaying") | {"start_date": "1788-03-03"}
DEMO = Demo("marks", "The Salt Road", OPTIONS, play)
