"""Between adventures: weeks with a teacher or a source are banked towards a roll."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import ceil

from rules.basics.dice import Label
from rules.checks.resolve import remark
from rules.engine.context import ActionContext
from rules.engine.ruleset import Week
from rules.state.records import Character, Plan, Pool
from rules.systems.marking import Gain, roll_gain, try_to_improve
from rules.systems.marks.end_scenario import gain_of, improvement, note_a_heroic_ability
from rules.systems.marks.options import TOP_SCORE, MarksOptions
from rules.systems.marks.presets import ceiling_of, preset_of
from rules.systems.marks.rolls import RollUnder

ALREADY_TAUGHT = (
    "After a taught gain, the skill must rise by experience before a teacher helps "
    "again."
)


@dataclass(frozen=True, slots=True)
class TeachRoll(RollUnder):
    """A teacher's roll, which has no grades of success."""

    def branch_key(self, faces: Sequence[int]) -> Hashable:
        return self.outcome(faces)


def teacher_problem(
    options: MarksOptions, teacher: Character, score: int, pool: Pool
) -> str:
    """Why a teacher with this score can take the student no further."""
    if score <= pool.level:
        who = f"{teacher.name} (score {score})"
        return f"{who} is no better than a student at {pool.level}."
    if options.preset == "d100_int" and pool.level >= options.taught_ceiling:
        return f"Lessons go no higher than {options.taught_ceiling}."
    if options.preset == "d20":
        least = options.teacher_minimum
        if score < least:
            return f"A teacher needs {least} or more, and {teacher.name} has {score}."
        if pool["taught"]:
            return ALREADY_TAUGHT
    return study_problem(options, pool)


def study_problem(options: MarksOptions, pool: Pool) -> str:
    top = min(ceiling_of(options) or TOP_SCORE, TOP_SCORE)
    if pool.level >= top:
        return f"A score goes no higher than {top}."
    return ""


def weeks_needed(options: MarksOptions, score: int) -> int:
    """How many weeks earn one roll."""
    if options.preset == "d100":
        return options.study_weeks
    if options.preset == "d20":
        return options.lesson_weeks
    # It takes as many hours as the score.
    return max(1, ceil(score / options.hours_per_week))


def bank_ahead(options: MarksOptions, pool: Pool) -> tuple[int, Pool]:
    """The weeks still to bank before the one that rolls, and the pool after them."""
    weeks = weeks_needed(options, pool.level) - 1 - pool["weeks"]
    if weeks <= 0:
        return 0, pool
    return weeks, pool.but(weeks=pool["weeks"] + weeks)


def train(
    context: ActionContext, options: MarksOptions, plan: Plan, week: Week
) -> None:
    """Bank a week, and roll once there are enough.

    A plan with both uses its teacher, and its source once they are outgrown.
    """
    game = context.game
    student = game.characters[plan.character]
    skill = game.skills[plan.skill]
    means = game.means(plan.teacher or plan.source).name
    if plan.teacher:
        kind = "lesson"
        lead = f"With {means}"
    else:
        kind = "study"
        lead = means

    pool = game.pool(student.id, skill.id)
    banked = pool["weeks"] + 1
    needed = weeks_needed(options, pool.level)
    if banked < needed:
        game.put(pool.but(weeks=banked))
        text = f"{game.words.Week} {banked} of {needed} banked."
        context.note(
            kind, text, student, skill, working=lead, headline=False, means=means
        )
        return

    pool = pool.but(weeks=0)
    game.put(pool)
    label = context.label(student, skill, kind)
    if options.preset == "d100_int" and plan.teacher:
        teaching = week.level(game, plan.teacher, game.teaching_skill())
        _teach(context, options, label, pool, teaching, means)
        return

    how = improvement(options, student, studied_gain(options))
    lead += ": "
    rose = try_to_improve(context, kind, label, pool, how, lead=lead, means=means)
    if rose and options.preset == "d20":
        game.put(game.pool(student.id, skill.id).but(taught=True))
        note_a_heroic_ability(context, pool)


def studied_gain(options: MarksOptions) -> Gain:
    """What an improvement roll gains in downtime. Research has a penalty."""
    if options.preset == "d100_int":
        return gain_of(options, plus=-options.research_penalty)
    return gain_of(options)


def taught_gain(options: MarksOptions) -> Gain:
    """What the student gains when a teacher's own roll succeeds."""
    return gain_of(options, up_to=options.taught_ceiling)


def _teach(
    context: ActionContext,
    options: MarksOptions,
    label: Label,
    pool: Pool,
    teaching: int,
    teacher: str,
) -> None:
    """The teacher rolls under `teaching`. A success gains, and a fumble costs."""
    preset = preset_of(options)
    skill = context.game.teaching_skill()
    bands = preset.bands(options, teaching, "regular", skill["base"] if skill else 0)
    roll = TeachRoll(preset.die, preset, teaching, bands)
    throw = context.dice.throw(label, roll)
    if throw.outcome == "success":
        gain_dice, text = roll_gain(context, label, pool, taught_gain(options))
    elif throw.outcome == "fumble":
        gain_dice, text = roll_gain(context, label, pool, Gain(-options.fumble_die))
    else:
        gain_dice = ()
        text = f"Stays at {pool.level}."

    needing = f"needing {options.teaching_skill} {teaching} or under"
    context.note(
        "lesson",
        text,
        context.game.characters[pool.character],
        context.game.skills[pool.skill],
        dice=throw.dice + gain_dice,
        working=f"With {teacher}: {throw.face}, {needing}{remark(roll, throw)}",
        outcome=throw.outcome,
        was=pool,
        headline=False,
        means=teacher,
    )
