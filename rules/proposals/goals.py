"""What somebody wants out of the coming weeks: a level in a skill, or a project."""

from typing import Annotated, NamedTuple

from pydantic import Field

from rules.basics import limits
from rules.basics.fields import TYPED_NUMBER, Count, Model, Name
from rules.basics.refusals import Refusal, blaming
from rules.basics.wording import key
from rules.downtime.agenda import agenda_of
from rules.downtime.projects import project_called
from rules.engine.context import ActionContext
from rules.engine.names import CharacterName, SkillName
from rules.state.game import Game
from rules.state.records import Character, Skill, Task
from rules.state.visibility import Viewer

USUAL_WEEKS = 12


class AskedGoal(Model):
    """A `skill` and the `level` to reach in it, or else a `project` to finish."""

    character: CharacterName
    skill: SkillName | None = None
    level: Count | None = Field(default=None, description="If left out, the next one.")
    project: Name | None = None


class Wishes(Model):
    """What a proposal is asked to do."""

    weeks: Annotated[int, Field(ge=1, le=limits.WEEKS_PROPOSED), TYPED_NUMBER] = (
        USUAL_WEEKS
    )
    goals: Annotated[list[AskedGoal], Field(max_length=limits.GOALS)] | None = Field(
        default=None,
        description="If left out, they are taken from what each character does now.",
    )
    use_hidden: bool = Field(
        default=False,
        description="Lets the GM’s proposal use hidden teachers and sources.",
    )


class Goal(NamedTuple):
    character: str
    skill: str = ""
    level: int = 0
    project: str = ""

    @property
    def subject(self) -> str:
        """The id of the skill or the project."""
        return self.skill or self.project

    def name(self, game: Game) -> str:
        if self.project:
            return game.projects[self.project].name
        return game.skills[self.skill].name


def read_goals(context: ActionContext, asked: list[AskedGoal]) -> list[Goal]:
    goals: dict[tuple[str, str], Goal] = {}
    for index, each in enumerate(asked):
        with blaming(f"goals:{index}", "character"):
            goal = read_goal(context, each)
            if (goal.character, goal.subject) in goals:
                name = goal.name(context.game)
                raise Refusal(f"{each.character} has a goal for {name} already.")
        goals[goal.character, goal.subject] = goal
    return list(goals.values())


def read_goal(context: ActionContext, asked: AskedGoal) -> Goal:
    game = context.game
    student = context.own(asked.character)
    if student.npc:
        raise Refusal(
            f"{student.name} is an NPC, and NPCs do not advance.", "character"
        )
    if not asked.project:
        return _goal_in_a_skill(game, student, asked)
    if asked.skill or asked.level is not None:
        raise Refusal("A goal is a project or a skill, and not both.", "project")
    project = project_called(game, student, asked.project, "project")
    if project.done:
        raise Refusal(f"{project.name} is finished.", "project")
    return Goal(student.id, project=project.id)


def _goal_in_a_skill(game: Game, student: Character, asked: AskedGoal) -> Goal:
    words = game.rules.words
    if not asked.skill:
        raise Refusal(f"Name a {words.skill} or a project.", "skill")
    if not game.rules.has_teachers:
        raise Refusal(f"{game.rules.title} has no teachers, sources or plans.", "skill")
    skill = game.named(Skill, asked.skill)
    if skill is None or skill.retired:
        raise Refusal(f"No {words.skill} called “{asked.skill}” is in use.", "skill")
    now = game.pool(student.id, skill.id).level
    level = now + 1 if asked.level is None else asked.level
    if level <= now:
        at = f"{words.level} {now} in {skill.name}"
        raise Refusal(f"{student.name} is already at {at}.", "level")
    if level not in game.rules.levels:
        top = game.rules.levels[-1]
        raise Refusal(f"A {words.level} goes no higher than {top:,}.", "level")
    return Goal(student.id, skill.id, level)


def usual_goals(game: Game, viewer: Viewer, weeks: int) -> list[Goal]:
    """Return a goal for each thing that the viewer's characters do in these weeks.

    A plan's goal is the level at which it stops, or else the next one. If there are
    too many goals, the characters who come last by name are left out.
    """
    goals: list[Goal] = []
    for character in game.party():
        if not viewer.plays(character):
            continue
        own = _goals_of(game, character.id, weeks)
        if goals and len(goals) + len(own) > limits.GOALS:
            break
        goals += own
    return goals[: limits.GOALS]


def _goals_of(game: Game, character: str, weeks: int) -> list[Goal]:
    tasks = [plan.task for plan in game.plans_of(character)]
    for week in range(game.week, game.week + weeks):
        tasks += agenda_of(game, character, week).tasks
    goals: dict[str, Goal] = {}
    for task in dict.fromkeys(tasks):
        if goal := _goal_of(game, character, task):
            goals.setdefault(goal.subject, goal)
    return sorted(goals.values(), key=lambda goal: key(goal.name(game)))


def _goal_of(game: Game, character: str, task: Task) -> Goal | None:
    if task.project:
        return Goal(character, project=task.project)
    now = game.pool(character, task.skill).level
    level = task.until or now + 1
    if now < level and level in game.rules.levels:
        return Goal(character, task.skill, level)
    return None
