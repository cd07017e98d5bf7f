"""A short campaign in each ruleset, left in the middle of everything."""

from tests.factories import Group

RULESETS = ["pools", "kore", "chimera", "marks"]
SECRET = "Zzyzx"

# By ruleset: a student's and a teacher's level, a check that succeeds, and other dice that do too.
NUMBERS = {
    "pools": (2, 9, {"target": 10, "dice": [9, 9]}, [8, 8]),
    "kore": (2, 10, {"dice": [2]}, [1, 1]),
    "chimera": (2, 6, {"target": 12, "dice": [18]}, [17]),
    "marks": (40, 90, {"dice": [12]}, [13]),
}


def success(ruleset):
    return NUMBERS[ruleset][2]


def in_mid_play(ruleset, gm=None):
    """Ann is in mid-lesson. There are hidden things, held learning, corrections, an undo and open questions."""
    student, teacher, wins, other_dice = NUMBERS[ruleset]
    group = Group(ruleset, name=f"Harbour Town ({ruleset})", gm=gm, start_date="1921-03-14")
    rules = group.game.rules
    if rules.usual_attribute:
        group.do("add_skill", name="Rowing", attribute="Agility")
    sheet = {"Rowing": student, "Pâtisserie": student, "Sword": student}
    group.add("Ann", skills=sheet, attributes={rules.attributes[0]: 2, "Luck": -1}, notes=f"Owes {SECRET}\na favour")
    group.add("Björn", skills=sheet, **{"level": 3} if ruleset == "chimera" else {})
    group.add("Ferryman", npc=True, known=True, skills={"Rowing": teacher})
    group.add(f"{SECRET} the Smuggler", npc=True, skills={f"{SECRET} lore": teacher})
    if rules.has_sources:
        graded = {"min_level": 1, "max_level": 6, "obscurity": 12} if rules.graded_sources else {}
        group.do("add_source", name="Cakes of the Coast", skill="Pâtisserie", known=True, **graded)
        group.do("add_source", name=f"The {SECRET} Papers", skill=f"{SECRET} lore", notes=SECRET, **graded)
        group.do("plan", character="Björn", skill="Pâtisserie", source="Cakes of the Coast")
    if rules.has_teachers:
        group.do("plan", character="Ann", skill="Rowing", teacher="Ferryman")
    first = group.do("check", character="Ann", skill="Sword", **wins)
    group.do("pass_time", weeks=5, stop_early=False)
    group.do("check", character="Björn", skill="Rowing", **wins)
    replacement = {"kind": "check", "character": "Ann", "skill": "Sword"} | wins | {"dice": other_dice}
    group.do("correct", action=first.id, replacement=replacement)
    group.do("correct", action=first.id, replacement=None)
    group.do("undo")
    group.add("Mistake")
    group.do("undo")
    if ruleset == "pools":
        # Björn's book needs 12, and the dice with his level make just that.
        group.do("set_options", options={"ties": "ask"})
        level = group.pool("Björn", "Pâtisserie").level
        tie = {"week": 6, "character": "Björn", "skill": "Pâtisserie", "roll": "study", "faces": [1, 11 - level]}
        group.do("pass_time", dice=[tie])
    if rules.has_scenarios:
        group.do("end_scenario", wait=["Björn"])
    group.do("check", character="Ann", skill="Pâtisserie", **wins)
    group.do("check", character="Björn", skill="Sword", secret=True, **wins)
    group.do("check", character="Ann", skill=f"{SECRET} sense", secret=True, **wins)
    target = {name: value for name, value in wins.items() if name != "dice"}
    group.do("request_roll", checks=[{"character": "Ann", "skill": "Sword"} | target], hidden_target=True)
    if ruleset == "chimera":
        group.do("check", character="Björn", skill="Sword", target=16, clutch=1, dice=[8, 17])
    return group


def with_second_chances(preset):
    """Mark and roll, with counters that have moved, marks to place, and failures that can be pushed."""
    group = Group("marks", preset=preset)
    score, miss = (12, 15) if preset == "d20" else (40, 47)
    group.do("add_counter", name=SECRET, hidden=True)
    group.do("add_counter", name="gold", low=0)
    for name in ("Ann", "Bo"):
        counters = {"Luck": 50, SECRET: 3}
        group.add(name, skills={"Law": score}, attributes={"STR": score}, counters=counters)
    if group.game.rules.conditions:
        group.do("set_condition", character="Bo", condition="Dazed")
    awards = [{"counter": "gold", "amount": "2d6"}, {"what": "marked", "amount": 2}]
    group.do("end_scenario", awards=awards)
    group.do("check", character="Ann", skill="STR", dice=[miss])
    group.do("check", character="Bo", skill="Law", dice=[miss])
    return group


def summary(game):
    """What an upgrade must not lose, by name and in plain JSON values."""
    names = {each.id: each.name for table in (game.characters, game.skills, game.sources) for each in table.values()}
    rules = game.rules
    return {
        "week": game.week,
        "characters": {
            each.name: [
                each.npc,
                each.known,
                each.notes,
                each.attributes,
                *(each[t.name] for t in rules.character_tallies),
            ]
            for each in game.characters.values()
        },
        "pools": {
            f"{names[each.character]}: {names[each.skill]}": [each.level, *(each[t.name] for t in rules.pool_tallies)]
            for each in game.pools.values()
        },
        "sources": {each.name: [names[each.skill], each.known] for each in game.sources.values()},
        "plans": sorted(
            [names.get(id, "") for id in (p.character, p.skill, p.teacher, p.source)] for p in game.plans.values()
        ),
        "questions": sorted([each.kind, names[each.character]] for each in game.pending.values()),
    }
