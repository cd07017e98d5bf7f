"""Parties with something to quarrel over, made from a seed."""

from contextlib import suppress
from random import Random

from rules.basics.fields import read
from rules.basics.refusals import Refusal
from rules.proposals.goals import Wishes
from rules.proposals.propose import propose
from rules.state.visibility import GM, seen_by
from tests.rules.tabletop import Tabletop

GAMES = ("pools", "kore", "d100", "d100_int", "d20")
NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal")


def proposal_for(table, weeks, goals=None, by=GM, **more):
    return propose(seen_by(table.game, by), by, read(Wishes, {"weeks": weeks, "goals": goals, **more}))


def goal(character, level, skill="Lore"):
    return {"character": character, "skill": skill, "level": level}


def accept(table, proposal, by=GM):
    fields = dict(proposal.action)
    return table.do(fields.pop("kind"), by=by, **fields)


def empty_table(game, random):
    if game == "pools":
        ties = random.choice(["succeed", "fail", "slow"])
        return Tabletop("pools", ties=ties, plans_per_character=random.choice([1, 2]))
    if game == "kore":
        return Tabletop("kore", weeks_per_month=2)
    # Rolls come often and gain little, so that few weeks are enough and the judge can follow them.
    quick = {
        "d100": {"study_weeks": random.choice([1, 2]), "gain_die": 3},
        "d100_int": {"hours_per_week": 60, "gain_die": 3},
        "d20": {"lesson_weeks": random.choice([1, 2])},
    }
    return Tabletop("marks", preset=game, **quick[game])


def levels_in(game, random):
    """A student's level, how far off their goal is, and a teacher's level."""
    if game == "pools":
        return random.randint(0, 1), random.randint(1, 2), random.randint(2, 4)
    if game == "kore":
        return random.randint(1, 2), random.randint(1, 2), random.randint(6, 10)
    if game == "d20":
        return random.randint(5, 12), random.randint(1, 2), 17
    return random.randint(40, 43), random.randint(1, 3), random.choice([44, 80])


def party(game, seed, people, weeks, skills=("Lore",)):
    """Returns a table and its goals. Some have fees, weeks away, standing plans, a project or a teacher among them."""
    random = Random(f"{game} {seed}")
    table = empty_table(game, random)
    goals = []
    # They begin level, so that no teacher is a student of the same skill: forecasts suppose that teachers stay put.
    sheet = {skill: levels_in(game, random)[0] for skill in skills}
    for name in NAMES[:people]:
        goals += [goal(name, sheet[skill] + levels_in(game, random)[1], skill) for skill in skills]
        table.add(name, skills=sheet, counters={"Gold": random.randint(1, weeks + 1)})
    for skill in skills:
        add_teacher_and_book(table, game, skill, random)
    with suppress(Refusal):
        add_a_complication(table, game, goals, weeks, random)
    for name in NAMES[:people]:
        with suppress(Refusal):
            if random.random() < 0.3:
                table.plan(name, "Lore", teacher="Lore Master")
    if random.random() < 0.4:
        table.do(
            "schedule", character=random.choice(["Ann", "Lore Master"]), weeks=[random.randint(1, weeks)], plans=[]
        )
    return table, goals


def add_teacher_and_book(table, game, skill, random):
    sheet = {skill: levels_in(game, random)[2]}
    if teaching := table.game.rules.teaching_skill:
        sheet[teaching] = random.randint(4, 8) if game == "pools" else random.randint(40, 80)
    fee = {"fee": {"counter": "Gold", "amount": 1}} if random.random() < 0.4 else {}
    table.add(f"{skill} Master", npc=True, known=True, students=1, skills=sheet, **fee)
    if table.game.rules.has_sources:
        grade = {"min_level": 1, "max_level": 3, "obscurity": random.randint(9, 14)} if game == "pools" else {}
        table.do("add_source", name=f"{skill} Book", skill=skill, readers=1, known=True, **grade)


def add_a_complication(table, game, goals, weeks, random):
    what = random.choice(["project", "rival", "pupil", "nothing"])
    if what == "project":
        table.do("start_project", character="Ann", name="Raft", needed=random.randint(1, 2))
        goals.append({"character": "Ann", "project": "Raft"})
    elif what == "rival":
        table.add("Rival", npc=random.random() < 0.5, skills={"Lore": table.pool("Ann", "Lore").level})
        table.do("schedule", character="Rival", weeks=[random.randint(1, weeks)], plans=[LESSON])
    elif what == "pupil":
        # Ann teaches Bo, which under KORE keeps her from her own lessons.
        student, further, teacher = levels_in(game, random)
        table.do("edit_character", character="Ann", skills={"Knots": teacher}, reason="For the test")
        table.do("edit_character", character="Bo", skills={"Knots": student}, reason="For the test")
        goals[1] = goal("Bo", student + further, "Knots")


LESSON = {"skill": "Lore", "teacher": "Lore Master"}
