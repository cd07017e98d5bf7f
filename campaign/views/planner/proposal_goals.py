"""The form that says what a proposal is for. It is kept in the page's address."""

from typing import Any, NamedTuple

from campaign.views.planner.page import span_for
from campaign.views.play.page import Visit
from rules.basics import limits
from rules.basics.fields import read
from rules.basics.refusals import Refusal
from rules.basics.wording import alphabetical, key
from rules.engine.context import ActionContext
from rules.odds.branching import BranchingDice
from rules.proposals.goals import AskedGoal, Goal, Wishes, read_goal, usual_goals
from rules.state.records import Character, pair

NEW_GOAL = ("who", "what", "level")


class Line(NamedTuple):
    """One goal, with its level as it was typed."""

    goal: Goal
    level: str

    @property
    def id(self) -> str:
        return pair(self.goal.character, self.goal.subject)


class GoalsForm:
    """Until it has been sent, it holds the goals that the present plans suggest."""

    def __init__(self, visit: Visit) -> None:
        self.game = visit.view.game
        self.viewer = visit.view.viewer
        self.query = visit.request.GET
        self.characters = list(filter(self.viewer.plays, self.game.party()))
        self.use_hidden = self.query.get("use_hidden") == "true"
        self.was_sent = "sent" in self.query
        self.weeks = self.query.get("weeks") or str(self._usual_span())
        # What is typed in the row for another goal, until that goal is taken.
        self.new = {name: self.query.get(name, "").strip() for name in NEW_GOAL}
        if self.was_sent:
            self.lines = self._ticked()
            return
        weeks = visit.number("weeks", self._usual_span(), limits.WEEKS_PROPOSED)
        goals = usual_goals(self.game, self.viewer, weeks)
        self.lines = [Line(goal, str(goal.level)) for goal in goals]

    def _usual_span(self) -> int:
        own = []
        for character in self.characters[: limits.GOALS]:
            own += self.game.plans_of(character.id)
        return span_for(self.game, own)

    def _ticked(self) -> list[Line]:
        """A goal whose character, skill or project has gone is dropped."""
        game = self.game
        own = {character.id for character in self.characters}
        lines = []
        for id in dict.fromkeys(self.query.getlist("goal")):
            character, _, subject = id.partition(":")
            if character not in own:
                continue
            project = game.projects.get(subject)
            if project and project.character == character:
                lines.append(Line(Goal(character, project=subject), ""))
            elif subject in game.skills:
                level = self.query.get(f"level:{id}", "").strip()
                lines.append(Line(Goal(character, subject), level))
        return lines

    def wishes(self) -> Wishes:
        if self.new["what"]:
            self._add_the_new_goal()
        goals = [self._asked(line) for line in self.lines]
        values = {"weeks": self.weeks, "goals": goals, "use_hidden": self.use_hidden}
        return read(Wishes, values)

    def _asked(self, line: Line) -> dict[str, Any]:
        goal = line.goal
        asked = {"character": self.game.characters[goal.character].name}
        if goal.project:
            return asked | {"project": goal.name(self.game)}
        return asked | {"skill": goal.name(self.game), "level": line.level or None}

    def _add_the_new_goal(self) -> None:
        """It takes the place of any goal that they have for the same thing."""
        character = self._chosen_character()
        what = self.new["what"]
        asked: dict[str, Any] = {"character": character.name}
        projects = self.game.projects_of(character.id)
        if any(key(project.name) == key(what) for project in projects):
            asked["project"] = what
        else:
            asked |= {"skill": what, "level": self.new["level"] or None}
        context = ActionContext(self.game, BranchingDice(), viewer=self.viewer)
        goal = read_goal(context, read(AskedGoal, asked))
        added = Line(goal, str(goal.level))
        self.lines = [line for line in self.lines if line.id != added.id] + [added]
        self.new = dict.fromkeys(NEW_GOAL, "")

    def _chosen_character(self) -> Character:
        for character in self.characters:
            if character.id == self.new["who"]:
                return character
        raise Refusal("Choose whose goal it is.", "who")

    @property
    def choices(self) -> dict[str, str]:
        return {character.id: character.name for character in self.characters}

    @property
    def subjects(self) -> list[str]:
        """The names of the projects and the skills that a goal can be about."""
        names: set[str] = set()
        for character in self.characters:
            projects = self.game.projects_of(character.id)
            names.update(project.name for project in projects if not project.done)
        if self.game.rules.has_teachers:
            skills = self.game.skills.values()
            names.update(skill.name for skill in skills if not skill.retired)
        return sorted(names, key=alphabetical)
