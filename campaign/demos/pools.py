"""Skill pools: a survey ship's crew, frozen in for the winter with time to spare."""

from campaign.demos.script import Demo, Script

ISOLDE, TOBIAS, NKECHI, PIM, DAGNY = (
    "Isolde Marr",
    "Tobias Quill",
    "Nkechi Obi",
    "Pim",
    "Dagny Holt",
)
SUNNIVA, FERREIRA = "Old Sunniva", "Mr Ferreira"
RUTTER, DAYBOOK, PRIMER = (
    "The Pilot’s Rutter",
    "The late surgeon’s daybook",
    "A child’s primer",
)
SKILLS = {
    "Agility": ["Climbing", "Harpoon", "Sledging", "Carpentry"],
    "Sense": ["Ice Lore", "Fiddle", "Tracking", "Command", "Cookery"],
    "Wit": ["Navigation", "Surgery", "Letters", "Teaching", "Old Script"],
}
GOVERNS = {skill: attribute for attribute, skills in SKILLS.items() for skill in skills}


def play(gm: Script) -> None:
    muster(gm)
    freeze_in(gm)
    long_night(gm)
    first_light(gm)


def muster(gm: Script) -> None:
    gm.character(
        ISOLDE,
        attributes={"Wit": 2, "Sense": 1},
        skills={
            "Navigation": 5,
            "Command": 3,
            "Letters": 4,
            "Teaching": 3,
            "Ice Lore": 1,
            "Climbing": 1,
        },
        xp={"Navigation": 2, "Command": 1},
        governs=GOVERNS,
        notes="First mate, and captain since the fever. "
        "She has not told the crew how little coal is left.",
    )
    gm.character(
        TOBIAS,
        attributes={"Agility": -1, "Wit": 2},
        skills={"Surgery": 2, "Letters": 5, "Cookery": 1, "Fiddle": 2},
        xp={"Letters": 3},
        governs=GOVERNS,
        notes="Signed on as a surgeon’s mate after one term of lectures. "
        "Faints less than he did.",
    )
    gm.character(
        NKECHI,
        attributes={"Agility": 2, "Sense": 1, "Wit": -1},
        skills={
            "Harpoon": 5,
            "Tracking": 3,
            "Sledging": 2,
            "Climbing": 3,
            "Teaching": 1,
        },
        xp={"Harpoon": 4},
        governs=GOVERNS,
        notes="Harpooner. "
        "Has seen the light on the headland twice, and has said nothing.",
    )
    gm.character(
        PIM,
        attributes={"Agility": 2, "Sense": 1},
        skills={"Climbing": 4, "Cookery": 1, "Letters": 0, "Fiddle": 0},
        governs=GOVERNS,
        notes="Stowaway, about thirteen. Wants to write home without help.",
    )
    gm.character(
        DAGNY,
        attributes={"Agility": 1, "Wit": 1, "Sense": -1},
        skills={"Carpentry": 6, "Sledging": 3, "Climbing": 2, "Command": 1},
        xp={"Carpentry": 1},
        governs=GOVERNS,
        notes="Carpenter. Too busy keeping the hull whole to sit still for lessons.",
    )
    gm.npc(
        SUNNIVA,
        attributes={"Sense": 3},
        skills={"Ice Lore": 8, "Tracking": 6, "Teaching": 5},
        students=2,
    )
    gm.npc(
        FERREIRA,
        attributes={"Sense": 2},
        skills={"Fiddle": 7, "Cookery": 5, "Teaching": 4},
    )
    gm.npc(
        "The keeper of the cairn",
        known=False,
        attributes={"Wit": 3},
        skills={"Old Script": 9, "Ice Lore": 9, "Teaching": 2},
        notes="The last of the previous expedition. "
        "He will teach anyone who brings him tobacco and asks no questions.",
    )
    gm.source(RUTTER, "Navigation", min_level=1, max_level=7, obscurity=20)
    gm.source(DAYBOOK, "Surgery", min_level=2, max_level=6, obscurity=17, readers=1)
    gm.source(PRIMER, "Letters", min_level=1, max_level=2, obscurity=11)
    gm.source(
        "Carvings in the sea cave",
        "Old Script",
        known=False,
        min_level=1,
        max_level=4,
        obscurity=15,
        notes="Reachable only at the spring tides. "
        "At level 3 a reader sees that they are sailing directions.",
    )


def freeze_in(gm: Script) -> None:
    gm.check(ISOLDE, "Navigation", target=20)
    gm.check(PIM, "Climbing", target=16)
    gm.check(DAGNY, "Carpentry", target=18, modifier=-2)
    gm.check(ISOLDE, "Command", opponent={"character": DAGNY})
    gm.plan(ISOLDE, "Ice Lore", teacher=SUNNIVA)
    gm.plan(TOBIAS, "Surgery", source=DAYBOOK)
    gm.plan(NKECHI, "Tracking", teacher=SUNNIVA)
    gm.plan(PIM, "Letters", teacher=ISOLDE, source=PRIMER)
    gm.weeks(4)


def long_night(gm: Script) -> None:
    gm.together("Sledging", NKECHI, DAGNY, PIM, target=14)
    gm.check(NKECHI, "Tracking", target=17)
    gm.check(TOBIAS, "Surgery", target=15, modifier=-1)
    gm.do(
        "award",
        character=TOBIAS,
        skill="Surgery",
        what="xp",
        reason="Saved the bosun’s foot by one candle",
    )
    gm.plan(PIM, "Fiddle", teacher=FERREIRA)
    gm.weeks(5)
    gm.check(TOBIAS, "Fiddle", target=12, meaningful=False)
    gm.check(DAGNY, "Carpentry", target=21)
    gm.check(ISOLDE, "Ice Lore", target=15)
    gm.check(PIM, "Cookery", target=13)
    gm.weeks(4)
    gm.together("Climbing", ISOLDE, NKECHI, PIM, DAGNY, target=15)
    gm.check(ISOLDE, "Command", target=16)
    gm.plan(ISOLDE, "Navigation", source=RUTTER)
    gm.plan(TOBIAS, "Navigation", teacher=ISOLDE, until=2, then_source=RUTTER)
    gm.weeks(2)


def first_light(gm: Script) -> None:
    gm.check(DAGNY, "Sledging", target=15)
    gm.check(NKECHI, "Harpoon", target=19, dice=[7, 6])
    gm.check(PIM, "Tracking", target=12, secret=True, dice=[9, 4])
    gm.check(TOBIAS, "Cookery", target=12)
    gm.do(
        "award",
        character=DAGNY,
        skill="Command",
        what="xp",
        reason="Talked the watch out of burning the boats",
    )
    gm.do(
        "start_project",
        character=DAGNY,
        name="A sledge-boat",
        needed=4,
        check={"skill": "Carpentry", "target": 18},
        award={"what": "xp", "skill": "Sledging", "amount": 2},
    )
    gm.check(ISOLDE, "Letters", target=15, dice=[8, 5])


DEMO = Demo(
    "pools", "The Wintering of the Marigold", {"start_date": "1787-10-01"}, play
)
