"""KORE: a junction's night staff, and a train that stops but is on no timetable."""

from campaign.demos.script import Demo, Script

MARGIT, DESMOND, YUKI, LEN, PRIYA = (
    "Margit Szabo",
    "Desmond Achebe",
    "Yuki Tarrant",
    "Len Pocock",
    "Priya Nair",
)
OAKES, WREN, PIKE = "Mrs Oakes", "Signalman Wren", "The Reverend Pike"


def play(gm: Script) -> None:
    clock_on(gm)
    lost_property(gm)
    the_tunnel(gm)
    tonight(gm)


def clock_on(gm: Script) -> None:
    gm.character(
        MARGIT,
        attributes={"IKE": 4},
        skills={
            "Timetables": 7,
            "Persuade": 5,
            "Notice": 4,
            "First Aid": 3,
            "Folklore": 1,
        },
        notes="Night supervisor. Her brother boarded the 3.07 nine years ago.",
    )
    gm.character(
        DESMOND,
        attributes={"IKE": 3},
        skills={"Engines": 8, "Brawl": 4, "Drive": 5, "Notice": 3},
        notes="Fitter. Believes in nothing that he cannot take apart.",
    )
    gm.character(
        YUKI,
        attributes={"IKE": 5},
        skills={"Folklore": 4, "Research": 6, "Sneak": 3, "Photography": 5},
        notes="Runs the tea kiosk, "
        "and is writing a thesis that nobody has agreed to supervise.",
    )
    gm.character(
        LEN,
        attributes={"IKE": 2},
        skills={"Sneak": 5, "Locks": 6, "Cards": 7, "Persuade": 2},
        notes="Porter. Has keys to doors that were bricked up before he was born.",
    )
    gm.character(
        PRIYA,
        attributes={"IKE": 4},
        skills={"Notice": 6, "Brawl": 3, "First Aid": 2, "Law": 5},
        notes="Railway police, posted here as a punishment. "
        "Keeps a second notebook for what she cannot report.",
    )
    gm.npc(OAKES, skills={"Folklore": 9, "First Aid": 8})
    gm.npc(PIKE, skills={"Folklore": 6, "Research": 7})
    gm.npc(WREN, skills={"Signals": 10, "Timetables": 8})
    gm.npc(
        "The guard of the 3.07",
        known=False,
        skills={"Folklore": 10, "Persuade": 9, "Cards": 8},
        notes="Will teach anything, to anyone who has a ticket. "
        "The lessons are given on board.",
    )


def lost_property(gm: Script) -> None:
    gm.together("Notice", MARGIT, DESMOND, PRIYA)
    gm.check(YUKI, "Folklore", dice=[1, 8])
    gm.check(LEN, "Locks", modifier=-1)
    gm.check(MARGIT, "Persuade", opponent={"score": 4})
    gm.check(YUKI, "Research")
    gm.check(DESMOND, "Brawl", opponent={"score": 3})
    gm.do("end_scenario")
    gm.plan(MARGIT, "Signals", teacher=WREN)
    gm.plan(PRIYA, "First Aid", teacher=OAKES)
    gm.plan(YUKI, "Engines", teacher=DESMOND)
    gm.weeks(8)


def the_tunnel(gm: Script) -> None:
    gm.together("Sneak", YUKI, LEN, PRIYA)
    gm.check(MARGIT, "Signals", modifier=2)
    gm.check(LEN, "Cards", opponent={"character": PRIYA, "skill": "Notice"})
    gm.check(DESMOND, "Drive", dice=[1, 3])
    gm.do(
        "award",
        character=DESMOND,
        skill="Drive",
        what="level",
        reason="Reversed a shunter out of the tunnel, blind",
    )
    gm.check(PRIYA, "Law")
    gm.check(YUKI, "Photography", modifier=-2)
    gm.do("end_scenario")
    gm.plan(PRIYA, "Folklore", teacher=PIKE, then_teacher=OAKES)
    gm.weeks(7)


def tonight(gm: Script) -> None:
    gm.check(MARGIT, "Timetables", dice=[4])
    gm.check(LEN, "Locks", dice=[3])
    gm.check(PRIYA, "Notice", secret=True, dice=[2])
    gm.check(DESMOND, "Engines")
    gm.check(LEN, "Persuade", dice=[1, 9])


DEMO = Demo(
    "kore", "Night Shift at Pellam Junction", {"start_date": "1974-01-07"}, play
)
