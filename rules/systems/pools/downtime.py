"""Lessons and study: a roll each week for a point of XP, and what a tie comes to."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rules.basics.dice import Die
from rules.basics.refusals import Forbidden, Refusal
from rules.basics.wording import number, term
from rules.checks.resolve import remark
from rules.downtime import running_plans
from rules.engine.actions import Decide
from rules.engine.change_options import change_options
from rules.engine.context import ActionContext
from rules.engine.ruleset import Week
from rules.state.game import Game
from rules.state.pending import Facts, Text
from rules.state.records import Character, Pending, Plan, Pool, Skill, Source
from rules.systems.pools.checks import DEGREE, TWO_D10, CheckRoll, sum_in_words
from rules.systems.pools.options import TIES, PoolsOptions
from rules.systems.pools.xp import at_the_cap, earn, gained_in

# What is rolled


def lesson_target(level: int, students_modifier: int) -> int:
    sought = level + 1
    return 15 + sought - students_modifier


def study_target(source: Source, level: int) -> int:
    """The obscurity, made harder if the level sought is outside the source's range.

    Below the range it is one degree harder. Above it, one degree for each level.
    """
    sought = level + 1
    if sought < source.min_level:
        return source.obscurity + DEGREE
    return source.obscurity + DEGREE * max(0, sought - source.max_level)


@dataclass(frozen=True, slots=True)
class TrainingRoll(CheckRoll):
    """A lesson's or a study's roll, which has no degrees of success."""

    ties: str
    # The campaign's word for a week.
    week: str

    def outcome(self, faces: Sequence[int]) -> str:
        total = sum(faces)
        if total > self.needed:
            return "success"
        if total < self.needed:
            return "failure"
        return "tie"

    def succeeds(self, outcome: str) -> bool:
        if outcome == "tie":
            return self.ties in ("succeed", "slow")
        return outcome == "success"

    @property
    def footnote(self) -> str:
        can_tie = len(TWO_D10) <= self.needed <= sum(TWO_D10)
        if can_tie and self.ties in ("slow", "ask"):
            return f"{self.needed} ties. {TIES[self.ties].format(week=self.week)}."
        return ""

    def branch_key(self, faces: Sequence[int]) -> Hashable:
        """A tie that simply succeeds or fails needs no branch of its own."""
        outcome = self.outcome(faces)
        if outcome == "tie" and self.ties == "succeed":
            return "success"
        if outcome == "tie" and self.ties == "fail":
            return "failure"
        return outcome


class Task(NamedTuple):
    """A week's lesson or study: 2d10 and a bonus against a target."""

    lead: str
    bonus: int
    bonus_in_words: str
    target: int
    target_in_words: str

    def working(self, dice: tuple[Die, ...] = ()) -> str:
        """The whole sum in words, with the dice if they have been rolled."""
        if dice:
            rolled = sum_in_words(dice, self.bonus_in_words, self.bonus)
        else:
            rolled = f"2d10{self.bonus_in_words}"
        target = number(self.target)
        return f"{self.lead}: {rolled}, against {target}{self.target_in_words}"


def lesson(
    teacher: Character,
    teaching_level: int,
    teaching_skill: str,
    student: Character,
    skill: Skill,
    level: int,
) -> Task:
    """The teacher adds their teaching and their modifier for the subject."""
    attribute = skill.attribute
    teachers_modifier = teacher.attributes.get(attribute, 0)
    students_modifier = student.attributes.get(attribute, 0)
    bonus = teaching_level + teachers_modifier
    terms = term(teaching_level, teaching_skill) + term(teachers_modifier, attribute)
    target = lesson_target(level, students_modifier)
    made_of = f" (15 + {level + 1} level sought{term(-students_modifier, attribute)})"
    return Task(f"{teacher.name} teaches", bonus, terms, target, made_of)


def study(source: Source, student: Character, level: int) -> Task:
    """The reader adds their level and Wit."""
    wit = student.attributes.get("Wit", 0)
    terms = term(level, "level") + term(wit, "Wit")
    target = study_target(source, level)
    made_of = ""
    if target != source.obscurity:
        why = "too advanced" if level + 1 < source.min_level else "outgrown"
        harder = term(target - source.obscurity, why)
        made_of = f" ({number(source.obscurity)} obscurity{harder})"
    return Task(source.name, level + wit, terms, target, made_of)


def tasks(
    game: Game, options: PoolsOptions, plan: Plan, week: Week
) -> Iterator[tuple[str, str, Task]]:
    """A plan's lesson, then its study, each with its kind and its teacher or source."""
    student = game.characters[plan.character]
    skill = game.skills[plan.skill]
    level = game.pool(student.id, skill.id).level
    if plan.teacher:
        teacher = game.characters[plan.teacher]
        teaching = week.level(game, plan.teacher, game.teaching_skill())
        task = lesson(teacher, teaching, options.teaching_skill, student, skill, level)
        yield "lesson", plan.teacher, task
    if plan.source:
        yield "study", plan.source, study(game.sources[plan.source], student, level)


def teacher_problem(
    teacher: Character, teacher_level: int, student: Character, pool: Pool
) -> str:
    """Why the teacher is no use, unless their level is above the student's."""
    if teacher_level > pool.level:
        return ""
    who = f"{teacher.name} (level {teacher_level})"
    return f"{who} has nothing to teach a student of level {pool.level}."


# A week


def train(
    context: ActionContext, options: PoolsOptions, plan: Plan, week: Week
) -> None:
    """Resolve one week of one plan.

    A tutor and a book are two chances, never two points: the book is opened only if
    the lesson earned nothing.
    """
    game = context.game
    student = game.characters[plan.character]
    skill = game.skills[plan.skill]
    pool = game.pool(student.id, skill.id)
    if why_not := _why_no_roll(game, options, pool):
        context.note("rest", why_not, student, skill, headline=False)
        return

    tied = []
    for kind, means, task in tasks(game, options, plan, week):
        if kind == "lesson":
            week.taught.add(means)
        roll = TrainingRoll(task.target - task.bonus, options.ties, game.words.week)
        throw = context.dice.throw(context.label(student, skill, kind), roll)
        working = task.working(throw.dice)
        if context.weeks_narrated is not None:
            working += remark(roll, throw)

        earns = roll.succeeds(throw.outcome)
        if earns:
            text = _earn_by_training(game, options, pool, throw.outcome)
        elif throw.outcome == "tie" and options.ties == "ask":
            text = "A tie is the GM’s to rule on."
            tied.append(working)
        else:
            text = "No XP."
        context.note(
            kind,
            text,
            student,
            skill,
            dice=throw.dice,
            working=working,
            outcome=throw.outcome,
            was=pool,
            headline=False,
            means=game.means(means).name,
        )
        if earns:
            week.earned[plan.id] += 1
            return

    if tied:
        id = _tie_id(context, pool)
        game.put(Pending(id, "tie", student.id, skill.id, game.week, {"rolls": tied}))
        context.note("tie", "The tie waits for the GM’s ruling.", student, skill)


def _why_no_roll(game: Game, options: PoolsOptions, pool: Pool) -> str:
    if pool.tallies.get("resting_week") == game.week:
        return f"No roll: sitting out {game.words.a_week} after a tie."
    if gained_in(pool, game.week) >= options.weekly_cap:
        return f"No roll: already gained this {game.words.week}."
    return ""


def _earn_by_training(
    game: Game, options: PoolsOptions, pool: Pool, outcome: str
) -> str:
    if outcome == "tie" and options.ties == "slow":
        text = earn(game, pool.but(resting_week=game.week + 1))
        return f"{text} The skill sits out next {game.words.week}."
    return earn(game, pool)


def reward_teachers(context: ActionContext, options: PoolsOptions, week: Week) -> None:
    """With the option on, a player character who gave a lesson earns Teaching XP."""
    if not options.teaching_earns_xp:
        return
    for teacher in context.game.party():
        if teacher.id in week.taught:
            skill = context.skill(options.teaching_skill)
            if skill.retired:
                return
            _reward_teacher(context, options, week, teacher, skill)


def _reward_teacher(
    context: ActionContext,
    options: PoolsOptions,
    week: Week,
    teacher: Character,
    skill: Skill,
) -> None:
    game = context.game
    pool = game.pool(teacher.id, skill.id)
    gained = gained_in(pool, game.week) + week.earned[pool.id]
    room = options.weekly_cap - gained
    text = at_the_cap(game)
    if room > 0:
        text = earn(game, pool)
    why = "For giving lessons"
    context.note(
        "teaching", text, teacher, skill, working=why, was=pool, headline=False
    )
    # If that point reached the cap, a tie in their own training can earn nothing.
    tie = game.pending.get(_tie_id(context, pool))
    if tie and room == 1:
        game.drop(tie)
        text = f"The tie needs no ruling: this {game.words.week}’s XP is earned."
        context.note("tie", text, teacher, skill)


# Ties that wait for the GM


class TiedRolls(Facts):
    rolls: list[Text] = []


def _tie_id(context: ActionContext, pool: Pool) -> str:
    """A tie's id, from its week within the run.

    A ruling then still finds it when a correction moves the run.
    """
    week_of_the_run = context.game.week - context.first_week
    return context.new_id("tie", str(week_of_the_run), pool.id)


def rule_on_tie(context: ActionContext, tie: Pending, decision: Decide) -> None:
    if not context.viewer.gm:
        raise Forbidden("A tie is the GM’s to rule on.")
    if decision.choice not in ("succeed", "fail") or decision.outcome:
        raise Refusal("Rule the tie as “succeed” or “fail”.", "choice")
    game = context.game
    student = game.characters[tie.character]
    skill = game.skills[tie.skill]
    pool = game.pool(student.id, skill.id)
    context.title = f"Ruling on {student.name}’s tie in {skill.name}"
    if decision.choice == "succeed":
        outcome = "success"
        text = earn(game, pool)
    else:
        outcome = "failure"
        text = "No XP."
    entry = context.note("ruling", text, student, skill, outcome=outcome, was=pool)
    entry.working = "The GM’s ruling"
    # The point belongs to the week that was rolled, so this week's cap ignores it.
    entry.week = tie.week
    if plan := game.plan(student.id, skill.id):
        running_plans.review(context, plan)
    if decision.remember:
        change_options(context, {"ties": decision.choice})
