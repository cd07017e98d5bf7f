"""Actions that start, change and end a project."""

from typing import Annotated, Literal

from pydantic import Field

from rules.basics.fields import Count, CounterValue, Model, Name, Notes, Whole, Word
from rules.engine.actions.base import Action, Edit, GoverningAttribute
from rules.engine.actions.sheets import WeeklyFee
from rules.engine.names import CharacterName, CounterName, ProjectName, SkillName

Points = Annotated[CounterValue, Field(ge=1)]


class ProjectAward(Model):
    """Of a `counter`, or of `what` as for `award`."""

    what: Word | None = None
    skill: SkillName | None = None
    attribute: GoverningAttribute = None
    counter: CounterName | None = None
    amount: CounterValue = 1


class ProjectSource(Model):
    """As for `add_source`. Without a `name`, it takes the project's."""

    name: Name | None = None
    skill: SkillName
    attribute: GoverningAttribute = None
    min_level: Count | None = None
    max_level: Count | None = None
    obscurity: Whole | None = None
    readers: Count | None = None
    notes: Notes | None = None


class ProjectCheck(Model, extra="allow"):
    """A check's fields, without its character, dice or opponent."""

    skill: SkillName


class StartProject(Action):
    """A week adds `per_week`, or with a `check` 1 for a success. The check teaches
    nothing.
    """

    kind: Literal["start_project"] = "start_project"
    character: CharacterName
    name: Name
    needed: Points
    per_week: Points = 1
    check: ProjectCheck | None = None
    fee: WeeklyFee = None
    award: ProjectAward | None = None
    source: ProjectSource | None = None
    standing: bool = Field(
        default=True, description="If false, it waits for weeks that are scheduled."
    )


class EditProject(Edit):
    """A player can change only `standing`."""

    kind: Literal["edit_project"] = "edit_project"
    for_players = True
    character: CharacterName
    project: ProjectName
    name: Name | None = None
    needed: Points | None = None
    progress: Annotated[CounterValue, Field(ge=0)] | None = None
    per_week: Points | None = None
    fee: WeeklyFee = None
    standing: bool | None = None


class EndProject(Action):
    """Takes a project away, whether it is finished or not."""

    kind: Literal["end_project"] = "end_project"
    character: CharacterName
    project: ProjectName
