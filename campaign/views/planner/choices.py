"""What the selected people could do in the selected weeks."""

from dataclasses import dataclass, field
from typing import NamedTuple

from campaign.views.planner.edits import Edits, Values
from rules.basics.refusals import Refusal
from rules.downtime.agenda import is_away
from rules.downtime.capacity import places
from rules.engine.describe_downtime import fee_in_words
from rules.odds.offers import Offer, offers_for
from rules.odds.outlook import next_attempt
from rules.odds.plan_steps import Attempt
from rules.odds.project_odds import weekly_chance
from rules.services import try_out
from rules.state.game import Game
from rules.state.records import Character, Plan, Project, Skill, Source, Task
from rules.state.visibility import Viewer

# Each choice is played out for its odds, so long lists would be slow.
SKILLS_SHOWN = 6
# How many teachers a skill shows, and as many sources.
FEW = 3
# The same, for the skill that was asked for.
MANY = 20
PEOPLE_WITH_ODDS = 4
PARTNERS_OFFERED = 3


@dataclass
class Choice:
    what: Character | Source | Project
    fee: str
    # Whether every selected week has it already.
    chosen: bool
    action: Values
    # The action that adds it to what the weeks have already.
    as_well: Values | None = None
    # The action that gives it only to those of the weeks that have nothing.
    in_free_weeks: Values | None = None
    # For a teacher or a source: by student's name, the odds of it alone.
    attempts: dict[str, Attempt] = field(default_factory=dict)
    # For a project with a check: the chance that a week adds to it.
    chance: float | None = None
    weeks_full: list[int] = field(default_factory=list)
    weeks_away: list[int] = field(default_factory=list)
    # The names of those who hold it in the weeks that are full.
    holders: list[str] = field(default_factory=list)
    # Ways to share it, by the words of their buttons.
    turns: dict[str, Values] = field(default_factory=dict)


class Subject(NamedTuple):
    skill: Skill
    choices: list[Choice]
    left_out: int


class Menu:
    """With `waiting`, the choices are for the weeks between that plan's turns."""

    def __init__(self, viewer: Viewer, edits: Edits, waiting: Plan | None) -> None:
        self.game = edits.game
        self.viewer = viewer
        self.edits = edits
        self.waiting = waiting
        self.people = [self.game.characters[id] for id in edits.people]
        self._in_use: set[str] = set()
        for tasks in edits.current.values():
            for task in tasks:
                self._in_use.update((task.skill, task.teacher, task.source))

    def subjects(self, asked: str) -> tuple[list[Subject], list[Skill]]:
        """Return the skills that are shown with their choices, and the other skills."""
        game = self.game
        if not game.rules.has_teachers or any(each.npc for each in self.people):
            return [], []
        offers = _offers_to_all(game, self.viewer, self.people)
        offers.sort(key=lambda offer: offer.skill.id not in self._in_use)
        offers.sort(key=lambda offer: offer.skill.id != asked)
        subjects = []
        for offer in offers[:SKILLS_SHOWN]:
            most = MANY if offer.skill.id == asked else FEW
            subjects.append(self._subject(offer, most))
        return subjects, [offer.skill for offer in offers[SKILLS_SHOWN:]]

    def projects(self) -> list[Choice]:
        if len(self.people) > 1:
            return []
        choices = []
        for project in self.game.projects_of(self.people[0].id):
            if project.done:
                continue
            choice = self._choice(project, Task(project=project.id))
            if project.weekly_check:
                choice.chance = weekly_chance(self.game, project)
            choices.append(choice)
        return sorted(choices, key=lambda choice: choice.what.name)

    def _subject(self, offer: Offer, most: int) -> Subject:
        skill = offer.skill
        choices = []
        for index, teacher in enumerate(offer.teachers):
            if index < most or teacher.id in self._in_use:
                choices.append(self._learning(teacher, Task(skill.id, teacher.id)))
        for index, source in enumerate(offer.sources):
            if index < most or source.id in self._in_use:
                choices.append(self._learning(source, Task(skill.id, source=source.id)))
        left_out = len(offer.teachers) + len(offer.sources) - len(choices)
        return Subject(skill, choices, left_out)

    def _choice(self, what: Character | Source | Project, task: Task) -> Choice:
        fee = fee_in_words(self.game, what)
        if self.waiting:
            action = self.edits.between_turns(self.waiting, task)
            return Choice(what, fee, _has(self.waiting.tasks, task), action)
        chosen = all(_has(tasks, task) for tasks in self.edits.current.values())
        as_well = self.edits.as_well(task)
        in_free_weeks = self.edits.in_free_weeks(task)
        return Choice(what, fee, chosen, self.edits.only(task), as_well, in_free_weeks)

    def _learning(self, means: Character | Source, task: Task) -> Choice:
        choice = self._choice(means, task)
        for student in self.people[:PEOPLE_WITH_ODDS]:
            alone = task.as_plan_of(student.id)
            choice.attempts[student.name] = next_attempt(self.game, alone)

        room = places(self.game, means)
        rivals: dict[str, str] = {}
        for week in self.edits.weeks:
            if is_away(self.game, means.id, week):
                choice.weeks_away.append(week)
            holding = [each.character for each in self.edits.holders.of(means.id, week)]
            others = [id for id in holding if id not in self.edits.people]
            all_have_it = set(holding).issuperset(self.edits.people)
            if len(others) + len(self.people) > room and not all_have_it:
                choice.weeks_full.append(week)
                rivals |= {id: self.game.characters[id].name for id in others}
        choice.holders = list(rivals.values())
        if choice.weeks_full and not self.waiting:
            choice.turns = self._ways_to_share(task, rivals)
        return choice

    def _ways_to_share(self, task: Task, rivals: dict[str, str]) -> dict[str, Values]:
        """Several weeks are shared out. One cell starts turns that go on for good."""
        words = self.game.words
        ways = {}
        if len(self.edits.weeks) > 1:
            if action := self.edits.taking_turns(task):
                ways[f"Take turns in these {words.weeks}"] = action
        elif len(self.people) == 1 and not self._takes_turns_at(task):
            for id, name in list(rivals.items())[:PARTNERS_OFFERED]:
                action = self.edits.taking_turns_for_good(task, id)
                ways[f"Take turns with {name} from now on"] = action
        return {label: way for label, way in ways.items() if self._would_work(way)}

    def _takes_turns_at(self, task: Task) -> bool:
        plan = self.game.plan(self.people[0].id, task.skill)
        if plan is None or plan.turns == 1:
            return False
        return _has([plan.task, *plan.tasks], task)

    def _would_work(self, action: Values) -> bool:
        try:
            try_out(self.game, action, self.viewer)
        except Refusal:
            return False
        return True


def _has(tasks: list[Task], wanted: Task) -> bool:
    """Whether one of the tasks has this project, or this teacher or source."""
    for task in tasks:
        same_subject = (task.skill, task.project) == (wanted.skill, wanted.project)
        same_teacher = wanted.teacher in ("", task.teacher)
        if same_subject and same_teacher and wanted.source in ("", task.source):
            return True
    return False


def _offers_to_all(game: Game, viewer: Viewer, people: list[Character]) -> list[Offer]:
    """Return the teachers and sources that every one of them could learn from."""
    offers = offers_for(game, viewer, people[0])
    for person in people[1:]:
        theirs = {offer.skill.id: offer for offer in offers_for(game, viewer, person)}
        for offer in offers:
            also = theirs[offer.skill.id]
            offer.teachers = [each for each in offer.teachers if each in also.teachers]
            offer.sources = [each for each in offer.sources if each in also.sources]
    return [offer for offer in offers if offer.teachers or offer.sources]
