"""A person's row of the planner: what they do each week, and where it leads."""

from typing import NamedTuple

from campaign.views.planner.edits import Edits, Values
from rules.basics.wording import runs_of
from rules.downtime import running_plans
from rules.downtime.agenda import agenda_of, is_away, standing_projects
from rules.downtime.capacity import Holders
from rules.engine.describe_downtime import plan_in_words
from rules.engine.names import Pinnable
from rules.odds.costs import Cost, costs_of
from rules.odds.outlook import Outlook, outlook_for
from rules.odds.project_odds import Progress, project_outlook
from rules.odds.states import Stage
from rules.state.game import Game
from rules.state.records import Character, Plan, Project, Source

# Stands for a figure that can turn out too many ways to follow.
UNKNOWN = "?"


class Work(NamedTuple):
    """One thing that is done in a week, and how it stands as the week ends."""

    # The teacher and the source, or the project. Empty once it has probably ended.
    what: str
    # The skill's name. A project has none.
    subject: str
    figure: str
    rises: bool = False
    # Why the week will bring less than it should.
    trouble: str = ""


class Cell(NamedTuple):
    week: int
    work: list[Work]
    scheduled: bool
    away: bool
    # Whether a standing plan is waiting for its turn.
    waiting: bool
    # The names of those whom they teach, in a week with no work of their own.
    students: list[str]


class Waste(NamedTuple):
    """Scheduled weeks with something that is spent already, and how to free them."""

    when: str
    why: str
    action: Values
    pins: list[Pinnable]


class Row(NamedTuple):
    character: Character
    cells: list[Cell]
    # Each standing plan, in words and with where it leads.
    standing: list[tuple[Plan, str, Outlook]]
    projects: list[Project]
    costs: list[Cost]
    waste: Waste | None
    # Whether every figure can turn out only one way.
    certain: bool
    has_unknowns: bool


def row_for(game: Game, character: Character, weeks: range, holders: Holders) -> Row:
    ahead = _Ahead(game, character, weeks.stop - game.week)
    cells = [ahead.cell(week, holders) for week in weeks]
    standing = []
    for plan in running_plans.in_order(game, game.plans_of(character.id)):
        standing.append((plan, plan_in_words(game, plan), ahead.outlook(plan.skill)))
    return Row(
        character,
        cells,
        standing,
        standing_projects(game, character.id),
        ahead.costs,
        _waste(game, character),
        certain=ahead.certain,
        has_unknowns=ahead.has_unknowns,
    )


def _waste(game: Game, character: Character) -> Waste | None:
    """It covers every scheduled week, whether or not it is on the page."""
    weeks: set[int] = set()
    reasons: set[str] = set()
    for booking in game.bookings_of(character.id):
        for task in booking.tasks:
            if task.project:
                continue
            if spent := running_plans.spent(game, task.as_plan_of(character.id)):
                _, why = spent
                weeks.update(booking.weeks)
                reasons.add(why)
    if not weeks:
        return None
    edits = Edits(game, [character.id], sorted(weeks))
    action = edits.freeing()
    when = runs_of(game.words.week, weeks)
    return Waste(when, " ".join(sorted(reasons)), action, list(edits.named.values()))


class _Ahead:
    """One character's forecasts, each worked out when a cell first needs it."""

    def __init__(self, game: Game, character: Character, weeks: int) -> None:
        self.game = game
        self.character = character
        self.weeks = weeks
        self.costs = costs_of(game, character.id, weeks)
        self.has_unknowns = False
        self._plans = game.plans_of(character.id)
        self._runs_out = {cost.counter.id: cost.runs_out for cost in self.costs}
        self._outlooks: dict[str, Outlook] = {}
        self._progress: dict[str, list[Progress]] = {}

    @property
    def certain(self) -> bool:
        if any(self.game.projects[id].weekly_check for id in self._progress):
            return False
        return all(outlook.certain for outlook in self._outlooks.values())

    def outlook(self, skill: str) -> Outlook:
        if skill not in self._outlooks:
            subject = self.game.skills[skill]
            found = outlook_for(self.game, self.character, subject, self.weeks)
            self._outlooks[skill] = found
        return self._outlooks[skill]

    def cell(self, week: int, holders: Holders) -> Cell:
        agenda = agenda_of(self.game, self.character.id, week)
        work = [self._learning(plan, week) for plan in agenda.plans]
        work += [self._working(project, week) for project in agenda.projects]
        waiting = not all(plan.runs_in(week) for plan in self._plans)
        students = []
        if not work:
            students = self._students(holders.of(self.character.id, week))
        return Cell(week, work, agenda.scheduled, agenda.away, waiting, students)

    def _students(self, holding: list[Plan]) -> list[str]:
        """A follow-up holds a place too, but its lessons have not begun."""
        names = []
        for plan in holding:
            name = self.game.characters[plan.character].name
            if plan.teacher == self.character.id and name not in names:
                names.append(name)
        return names

    def _learning(self, plan: Plan, week: int) -> Work:
        game = self.game
        prospects = self.outlook(plan.skill).weeks
        index = week - game.week
        level = game.pool(plan.character, plan.skill).level
        stage = Stage.of(plan)
        is_standing = game.plans.get(plan.id) is plan
        if index and prospects:
            before = prospects[min(index, len(prospects)) - 1]
            level = before.level
            if is_standing:
                # By then it may have gone on to its follow-up, or ended.
                stage = before.stage
        means = [game.means(id) for id in (stage.teacher, stage.source) if id]
        what = " + ".join(each.name for each in means)
        subject = game.skills[plan.skill].name

        trouble = ""
        if stage.teacher and is_away(game, stage.teacher, week):
            trouble = "teacher away"
        elif any(self._is_short_for(each, week) for each in means):
            trouble = "purse short"
        elif not is_standing and self._has_outgrown(plan, level):
            trouble = "outgrown"
        if index >= len(prospects):
            self.has_unknowns = True
            return Work(what, subject, UNKNOWN, trouble=trouble)
        after = prospects[index].level
        return Work(what, subject, str(after), after > level, trouble)

    def _has_outgrown(self, plan: Plan, level: int) -> bool:
        if not plan.teacher:
            return False
        teacher = self.game.characters[plan.teacher]
        pool = self.game.pool(plan.character, plan.skill).but(level=level)
        return bool(running_plans.teacher_problem(self.game, teacher, pool))

    def _working(self, project: Project, week: int) -> Work:
        if project.id not in self._progress:
            found = project_outlook(self.game, project, self.weeks)
            self._progress[project.id] = found
        progress = self._progress[project.id]
        index = week - self.game.week
        if index >= len(progress):
            self.has_unknowns = True
            return Work(project.name, "", UNKNOWN)
        after = progress[index].progress
        figure = f"{after:,}/{project.needed:,}"
        if index and progress[index - 1].progress >= project.needed:
            return Work("", "", figure)
        trouble = ""
        if self._is_short_for(project, week):
            trouble = "purse short"
        return Work(project.name, "", figure, after >= project.needed, trouble)

    def _is_short_for(self, charging: Character | Source | Project, week: int) -> bool:
        """Whether it has a fee, and the purse that pays it has run out by then."""
        runs_out = self._runs_out.get(charging.fee_counter)
        return runs_out is not None and week >= runs_out
