"""The coming weeks as they are scheduled, set out for a forecast."""

from dataclasses import replace
from typing import NamedTuple

from rules.basics import limits
from rules.basics.dice import Dice
from rules.downtime import turns
from rules.engine.context import ActionContext
from rules.engine.entries import Entry
from rules.odds import links
from rules.odds.chances import Effort
from rules.odds.links import Link, Links, Thread
from rules.odds.plan_steps import PlanSteps
from rules.odds.sandbox import Sandbox
from rules.odds.states import Stage, State
from rules.odds.timetable import Timetable, timetable_of
from rules.state.game import Game
from rules.state.records import Character, Plan, Skill

# Stands in for the skill, when the question is about a project or a purse.
NO_SKILL = Skill("-", "")


class PlayedWeek(NamedTuple):
    state: State
    entries: list[Entry]


class Course(NamedTuple):
    sandbox: Sandbox
    timetable: Timetable
    start: State
    # For the weeks that have nothing scheduled.
    unscheduled: Sandbox

    def steps(self, effort: Effort | None = None) -> PlanSteps:
        return PlanSteps(self.sandbox, effort, self.timetable, self.unscheduled)

    def played_once(self, dice: Dice, weeks: int) -> list[PlayedWeek]:
        """Where these dice lead, week by week."""
        beat = 0
        played = []
        with self.sandbox.in_state(self.start) as game:
            for _ in range(weeks):
                context = ActionContext(game, dice)
                self.sandbox.take_up(game, self.timetable.duty(beat))
                state = self.sandbox.pass_week(context)
                played.append(PlayedWeek(state, context.entries))
                beat = self.timetable.after(beat)
        return played


def course_of(game: Game, thread: Thread, weeks: int, *others: Link) -> Course:
    """The course of one character's skill, which holds for so many weeks."""
    found = links.over(game, weeks, thread, *others)
    student = game.characters[thread.character]
    stage = Stage.of(game.plan(student.id, thread.skill))
    sandbox = Sandbox(game, student, game.skills[thread.skill], stage, found)
    teachers = []
    for plan in found.plans:
        teachers += Stage.of(plan).teachers
    start = sandbox.reviewed(sandbox.starting_state(game, teachers))
    timetable = timetable_of(game, found, weeks)
    return Course(sandbox, timetable, start, _unscheduled(game, sandbox, stage, found))


def _unscheduled(game: Game, sandbox: Sandbox, stage: Stage, found: Links) -> Sandbox:
    """The sandbox without the teachers and sources that only scheduled weeks use.

    The plays that are remembered for the other weeks then outlast a change of schedule.
    """
    standing = [plan for plan in found.plans if game.plans.get(plan.id) == plan]
    if sandbox.is_linked or found.sharing or standing == found.plans:
        return sandbox
    fewer = replace(found, plans=standing)
    return Sandbox(game, sandbox.student, sandbox.skill, stage, fewer)


def course_with(game: Game, plan: Plan, weeks: int) -> Course:
    """The course of a skill, if this were its standing plan."""
    savepoint = game.savepoint()
    game.put(turns.kept_from(game.plans.get(plan.id), plan))
    course = course_of(game, Thread(plan.character, plan.skill), weeks)
    game.rewind(savepoint)
    return course


def course_about(game: Game, character: str, weeks: int, *about: Link) -> Course:
    """The course of a character's projects or purses. The first of them comes first."""
    savepoint = game.savepoint()
    game.put(NO_SKILL)
    course = course_of(game, Thread(character, NO_SKILL.id), weeks, *about)
    game.rewind(savepoint)
    return course


def runs_as_usual(game: Game, student: Character, skill: Skill) -> bool:
    """Whether no turn, scheduled week, fee or project can alter the plan's course."""
    course = course_of(game, Thread(student.id, skill.id), limits.WEEKS_AHEAD)
    sandbox = course.sandbox
    return not (course.timetable.duties or sandbox.purses or sandbox.projects)
