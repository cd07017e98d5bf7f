"""Learning from a buddy: a point for each month of lessons, with no roll."""

from rules.downtime.agenda import agenda_of
from rules.downtime.capacity import name_for
from rules.engine.context import ActionContext
from rules.engine.ruleset import Week
from rules.state.game import Game
from rules.state.options import CapacityOptions
from rules.state.records import Character, Plan, Pool
from rules.systems.kore.options import KoreOptions

ONE_TO_ONE = CapacityOptions(plans_per_character=1, teacher_places=1)
ONE_AT_A_TIME = "nobody teaches and learns at once"


def teachers_ceiling(score: int) -> int:
    """Someone with a score above 5 can teach up to half of it."""
    if score > 5:
        return score // 2
    return 0


def teacher_problem(teacher: Character, score: int, pool: Pool) -> str:
    """Why a teacher with this score can take the student no further."""
    ceiling = teachers_ceiling(score)
    if not ceiling:
        return f"A teacher needs a score above 5, and {teacher.name} has {score}."
    if pool.level >= ceiling:
        return f"{teacher.name} can teach up to {ceiling} and no further."
    return ""


def plan_problem(context: ActionContext, student: Character, teacher: Character) -> str:
    """Why these two cannot start: the teacher is learning, or the student teaching."""
    for plan in context.game.plans.values():
        if plan.character == teacher.id:
            return f"{teacher.name} is busy, and {ONE_AT_A_TIME}."
        if plan.uses(student.id):
            pupil = name_for(context, context.game.characters[plan.character])
            return f"{student.name} is teaching {pupil}, and {ONE_AT_A_TIME}."
    return ""


def out_of_action(game: Game, character: Character) -> bool:
    """Whether they give or take a player character's lessons this week."""
    for plan in game.every_plan():
        takes_part = character.id in (plan.character, plan.teacher)
        if not takes_part or game.characters[plan.character].npc:
            continue
        if plan in agenda_of(game, plan.character, game.week).plans:
            return True
    return False


def train(context: ActionContext, options: KoreOptions, plan: Plan, week: Week) -> None:
    """Bank a week of lessons, and raise the score once they make a month."""
    game = context.game
    student = game.characters[plan.character]
    teacher = game.characters[plan.teacher]
    skill = game.skills[plan.skill]
    month = options.weeks_per_month
    month_began = game.week - (game.week - 1) % month
    if why_not := _why_no_lesson(student, teacher, month_began):
        context.note("rest", why_not, student, skill, headline=False)
        return

    game.put(student.but(learned_week=game.week))
    game.put(teacher.but(taught_week=game.week))
    pool = game.pool(student.id, skill.id)
    banked = pool["weeks"] + 1
    if banked < month:
        game.put(pool.but(weeks=banked))
        text = f"{game.words.Week} {banked} of {month} banked."
    else:
        level = pool.level + 1
        if pool.level == 0 and not options.first_month_lists:
            level = 2
        game.put(pool.but(level=level, weeks=0))
        text = f"A month of lessons: now {level}."

    ceiling = teachers_ceiling(week.level(game, teacher.id, skill))
    context.note(
        "lesson",
        text,
        student,
        skill,
        working=f"With {teacher.name}, who can teach up to {ceiling}",
        was=pool,
        headline=False,
        means=teacher.name,
    )


def _why_no_lesson(student: Character, teacher: Character, month_began: int) -> str:
    """Nobody teaches and learns in the same month."""
    if student["taught_week"] >= month_began:
        return f"No lesson: {student.name} taught earlier this month."
    if teacher["learned_week"] >= month_began:
        return f"No lesson: {teacher.name} had lessons earlier this month."
    return ""
