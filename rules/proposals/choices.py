"""The tasks that could take somebody towards a goal."""

from typing import NamedTuple

from rules.basics.refusals import Refusal
from rules.downtime import make_plans, running_plans
from rules.engine.context import ActionContext
from rules.engine.ruleset import ruleset_of
from rules.odds.outlook import next_attempt
from rules.proposals.goals import Goal
from rules.proposals.room import Room
from rules.state.game import by_name
from rules.state.records import Character, Source, Task

# For one goal, of teachers and again of sources: how many have their odds worked out,
# how many of those are tried, and how many of those are also tried in pairs.
MOST_WEIGHED = 24
MOST_TRIED = 8
MOST_PAIRED = 3


class Choices(NamedTuple):
    tasks: list[Task]
    # Whether there were too many to try them all.
    shortlisted: bool = False
    # Whether a hidden teacher or source was passed over.
    more_hidden: bool = False


class Chooser:
    """Finds each goal's choices, among those that the asker could schedule."""

    def __init__(
        self, context: ActionContext, room: Room, weeks: range, *, use_hidden: bool
    ) -> None:
        self.context = context
        self.game = context.game
        self.room = room
        self.weeks = weeks
        self.use_hidden = use_hidden
        self._characters = by_name(self.game.characters.values())
        self._sources = by_name(self.game.sources.values())
        # Hidden or not, these are no secret from the party.
        self._in_use: set[str] = set()
        for plan in self.game.every_plan():
            if not self.game.characters[plan.character].npc:
                self._in_use.update(plan.means)

    def choices_for(self, goal: Goal) -> Choices:
        if goal.project:
            return Choices([Task(project=goal.project)])
        teachers = self._teachers(goal)
        sources = self._books(goal)
        lessons = []
        for teacher in teachers:
            if self._is_allowed(teacher):
                lessons.append(Task(goal.skill, teacher=teacher.id))
        studies = []
        for source in sources:
            if self._is_allowed(source):
                studies.append(Task(goal.skill, source=source.id))
        more_hidden = len(lessons) + len(studies) < len(teachers) + len(sources)

        lessons = self._best_first(goal, lessons)
        studies = self._best_first(goal, studies)
        pairing = [task for task in lessons if self._leaves_room_to_study(goal, task)]
        tasks = lessons[:MOST_TRIED] + studies[:MOST_TRIED]
        for lesson in pairing[:MOST_PAIRED]:
            for study in studies[:MOST_PAIRED]:
                tasks.append(lesson._replace(source=study.source))
        possible = len(lessons) + len(studies) + len(pairing) * len(studies)
        return Choices(tasks, len(tasks) < possible, more_hidden)

    def _teachers(self, goal: Goal) -> list[Character]:
        """Those who could teach it now, with the best at teaching first."""
        game = self.game
        student = game.characters[goal.character]
        pool = game.pool(student.id, goal.skill)
        teachers = []
        for teacher in self._characters:
            if goal.skill not in game.sheet(teacher.id):
                continue
            try:
                make_plans.teacher_called(self.context, teacher.name, "", student, pool)
            except Refusal:
                continue
            teachers.append(teacher)
        if teaching := game.teaching_skill():
            teachers.sort(key=lambda each: -game.pool(each.id, teaching.id).level)
        return teachers

    def _books(self, goal: Goal) -> list[Source]:
        """The sources that are of use now, with the plainest first."""
        pool = self.game.pool(goal.character, goal.skill)
        sources = []
        for source in self._sources:
            if not running_plans.source_problem(self.game, source, pool):
                sources.append(source)
        return sorted(sources, key=lambda source: source.obscurity)

    def _is_allowed(self, means: Character | Source) -> bool:
        return self.use_hidden or means.known or means.id in self._in_use

    def _best_first(self, goal: Goal, tasks: list[Task]) -> list[Task]:
        """Leave out what is never to be had, and put the quickest of the rest first."""

        def can_be_had(task: Task) -> bool:
            return any(self.room.need(goal.character, task, w) for w in self.weeks)

        def pace(task: Task) -> float:
            attempt = next_attempt(self.game, task.as_plan_of(goal.character))
            return round(attempt.pace, 9)

        tasks = list(filter(can_be_had, tasks))
        if len(tasks) <= MOST_PAIRED:
            return tasks
        weighed = sorted(tasks[:MOST_WEIGHED], key=pace, reverse=True)
        return weighed + tasks[MOST_WEIGHED:]

    def _leaves_room_to_study(self, goal: Goal, lesson: Task) -> bool:
        """Whether a source adds anything, if only once the teacher is outgrown."""
        game = self.game
        if ruleset_of(game).studies_beside_lessons:
            return True
        teacher = game.characters[lesson.teacher]
        pool = game.pool(goal.character, goal.skill)
        nearly_there = pool.but(level=goal.level - 1)
        return bool(running_plans.teacher_problem(game, teacher, nearly_there))
