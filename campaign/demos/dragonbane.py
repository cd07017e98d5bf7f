"""For Dragonbane: five toll-keepers, and a bridge that something wants back."""

from campaign.demos.script import Demo, Script, options_for
from rules.state.records import OWED, PLACING

HILD = "Hild Anvilsdottir"
SORREL = "Sorrel"
BRAM = "Bram Tallow"
NIM = "Nim Quickfoot"
OSKA = "Oska the Grey"
CAPTAIN = "Captain Wrenna"
EEL_WIFE = "The eel-wife"


def play(gm: Script) -> None:
    gather(gm)
    the_village(gm)
    the_first_toll(gm)
    under_the_arches(gm)
    the_keystone(gm)


def keeper(
    gm: Script, name: str, scores: tuple[int, ...], notes: str, skills: dict[str, int]
) -> None:
    attributes = dict(zip(gm.game.rules.attributes, scores, strict=True))
    counters = {"Hit points": attributes["CON"], "Willpower points": attributes["WIL"]}
    sheet = {"attributes": attributes, "counters": counters, "skills": skills}
    gm.character(name, notes=notes, **sheet)


def gather(gm: Script) -> None:
    keeper(
        gm,
        HILD,
        (17, 15, 10, 11, 13, 9),
        "Mason. Her grandmother’s mark is on the keystone, upside down.",
        {"Hammers": 14, "Crafting": 17, "Brawling": 12, "Awareness": 5, "Swords": 7},
    )
    keeper(
        gm,
        SORREL,
        (10, 12, 17, 14, 11, 10),
        "Hunter. The deer have stopped crossing the river, and she knows why.",
        {"Bows": 14, "Sneaking": 14, "Bushcraft": 12, "Awareness": 12, "Evade": 7},
    )
    keeper(
        gm,
        BRAM,
        (12, 13, 11, 12, 10, 16),
        "Chandler and talker. He has sold the bridge to two different barons.",
        {"Bartering": 14, "Bluffing": 14, "Persuasion": 12, "Swimming": 5},
    )
    keeper(
        gm,
        NIM,
        (8, 10, 18, 13, 12, 13),
        "Thief. Took one coin from under the third arch, and it keeps coming back.",
        {"Acrobatics": 14, "Sleight of Hand": 14, "Knives": 12, "Spot Hidden": 12},
    )
    keeper(
        gm,
        OSKA,
        (9, 11, 10, 17, 16, 12),
        "Scholar. Has read the builders’ contract, and the loan falls due this year.",
        {"Myths & Legends": 14, "Languages": 14, "Healing": 12, "Staves": 10},
    )


def the_village(gm: Script) -> None:
    gm.npc(CAPTAIN, skills={"Swords": 16, "Evade": 15})
    gm.npc(EEL_WIFE, skills={"Swimming": 17, "Healing": 15}, students=2)
    gm.npc(
        "The lender",
        known=False,
        skills={"Bartering": 18, "Awareness": 13},
        notes="A troll. He lent the stone for a hundred years, and has the receipt.",
    )


def place(gm: Script, character: str, *skills: str) -> None:
    gm.do("place", pending=gm.question(character, PLACING), skills=skills)


def roll_marks(gm: Script, character: str, **faces: int) -> None:
    dice = []
    for skill, face in faces.items():
        dice.append({"character": character, "skill": skill, "faces": [face]})
    gm.do("roll_owed", pending=gm.question(character, OWED), dice=dice)


def the_first_toll(gm: Script) -> None:
    gm.check(SORREL, "Bows", extra_dice=1, dice=[16, 1])
    gm.check(BRAM, "Bluffing", dice=[6], opponent={"score": 12, "die": 9})
    lift = gm.check(HILD, "STR", dice=[19])
    gm.do("push", action=lift, condition="Angry", dice=[8])
    gm.check(NIM, "Acrobatics", dice=[20])
    gm.adjust(NIM, "Hit points", "-1d6", "Off the parapet")
    marks = {"what": "marked", "reason": "The bridge still stands"}
    gm.do("end_scenario", awards=[marks])
    place(gm, HILD, "Crafting")
    roll_marks(gm, HILD, Crafting=19)
    for character, skill in (
        (SORREL, "Sneaking"),
        (BRAM, "Persuasion"),
        (NIM, "Knives"),
        (OSKA, "Languages"),
    ):
        place(gm, character, skill)
        roll_marks(gm, character)
    gm.do("set_condition", character=HILD, condition="Angry", present=False)
    gm.plan(BRAM, "Swimming", teacher=EEL_WIFE)
    gm.plan(HILD, "Swords", teacher=CAPTAIN)
    gm.weeks(8)


def under_the_arches(gm: Script) -> None:
    gm.check(BRAM, "Swimming", extra_dice=-1, dice=[3, 4])
    gm.check(OSKA, "Myths & Legends", dice=[1])
    legends = {"character": OSKA, "skill": "Myths & Legends", "faces": [17]}
    gm.do("end_scenario", dice=[legends])
    gm.weeks(6)
    gm.plan(SORREL, "Evade", teacher=CAPTAIN)
    gm.plan(OSKA, "Healing", teacher=EEL_WIFE)


def the_keystone(gm: Script) -> None:
    gm.together("Awareness", HILD, SORREL, OSKA)
    gm.check(NIM, "Spot Hidden", secret=True, dice=[7])
    gm.check(HILD, "Hammers", extra_dice=1, dice=[1, 12])
    creep = gm.check(SORREL, "Sneaking", dice=[18])
    gm.do("push", action=creep, condition="Dazed", dice=[5])
    # Being Dazed is a bane on this.
    gm.check(SORREL, "Bows", dice=[4, 11])
    gm.adjust(OSKA, "Willpower points", -3, "Reading the contract aloud")
    marks = {"what": "marked", "amount": 2, "reason": "They found the lender’s door"}
    gm.do("award_party", characters=[BRAM, NIM], **marks)
    place(gm, NIM, "Sleight of Hand", "Sneaking")
    # Bram's marks are left to place, and this to push.
    gm.check(BRAM, "Bartering", dice=[16])


OPTIONS = options_for("marks", "Dragonbane") | {"start_date": "1204-04-05"}
DEMO = Demo("marks", "The Borrowed Bridge", OPTIONS, play)
