"""Actions that make plans, pass time and end a scenario."""

from typing import Annotated, Generic, Literal, Self, TypeVar, get_args

from pydantic import Field, SerializationInfo, field_serializer

from rules.basics import limits
from rules.basics.fields import (
    TYPED_FACES,
    TYPED_NUMBER,
    Count,
    Faces,
    Id,
    Model,
    Name,
    WeekNumber,
)
from rules.basics.wording import key
from rules.engine.actions.awards import AMOUNT, PartyAward
from rules.engine.actions.base import Action, CharacterNames, Rolled
from rules.engine.actions.checks import faces_for
from rules.engine.names import (
    CharacterName,
    ProjectName,
    SkillName,
    SourceName,
    renamed,
)
from rules.state.records import Project, Skill


class MakingRoom(Model):
    displace: CharacterNames = []
    add_place: bool = False


class SetPlan(MakingRoom, Action):
    """`displace` takes places from those characters, `add_place` makes one more, and
    `take_turns` shares one. All are the GM's.
    """

    kind: Literal["plan"] = "plan"
    for_players = True
    character: CharacterName
    skill: SkillName
    teacher: CharacterName | None = None
    source: SourceName | None = None
    until: Count | None = None
    then_teacher: CharacterName | None = None
    then_source: SourceName | None = None
    take_turns: CharacterName | None = Field(
        default=None, description="Whose place to share, week and week about."
    )
    every_week: bool = Field(default=False, description="Stops taking turns.")
    make_known: bool = Field(
        default=False,
        description="Shows the players a hidden teacher’s whole sheet. The GM’s.",
    )


class AskedTask(Model):
    """A skill with a teacher, a source or both; or else one of their projects."""

    skill: SkillName | None = None
    teacher: CharacterName | None = None
    source: SourceName | None = None
    until: Count | None = None
    project: ProjectName | None = None


class WhileWaiting(MakingRoom, Action):
    """What somebody who takes turns at `skill` does in the other weeks, if anything."""

    kind: Literal["while_waiting"] = "while_waiting"
    for_players = True
    character: CharacterName
    skill: SkillName
    plan: AskedTask | None


SomeWeeks = Annotated[
    list[WeekNumber], Field(min_length=1, max_length=limits.WEEKS_AHEAD), TYPED_FACES
]


class Weeks(Model):
    """As for `schedule`."""

    character: CharacterName
    weeks: SomeWeeks
    plans: Annotated[list[AskedTask], Field(max_length=20)] | None
    idle: bool = Field(
        default=False, description="With no plans: they do nothing, but are not away."
    )

    def later(self, weeks: int) -> Self:
        return self.model_copy(update={"weeks": [week + weeks for week in self.weeks]})


class Schedule(Weeks, MakingRoom, Action):
    """What a character does in these weeks, in place of their standing plans.

    An empty list of `plans` is away, and null goes back to the standing plans.
    """

    kind: Literal["schedule"] = "schedule"
    for_players = True

    def moved(self, weeks: int) -> Self:
        return self.later(weeks)


class ScheduleMany(MakingRoom, Action):
    """Several schedules at once. Places are counted when all of them are made."""

    kind: Literal["schedule_many"] = "schedule_many"
    for_players = True
    schedules: Annotated[list[Weeks], Field(min_length=1, max_length=limits.CHARACTERS)]

    def moved(self, weeks: int) -> Self:
        schedules = [schedule.later(weeks) for schedule in self.schedules]
        return self.model_copy(update={"schedules": schedules})


class EndPlan(Action):
    kind: Literal["end_plan"] = "end_plan"
    for_players = True
    character: CharacterName
    skill: SkillName


# The purposes of the rolls that a week makes, as `WeekDice.roll` names them.
Purpose = Literal["lesson", "study", "project"]
DOWNTIME: dict[str, Purpose] = {purpose: purpose for purpose in get_args(Purpose)}


def subject_type(purpose: str) -> str:
    """Return the type of record that the `skill` of a roll's label names."""
    if purpose == "project":
        return Project.record_type
    return Skill.record_type


class WeekDice(Model):
    week: WeekNumber
    character: CharacterName
    skill: Annotated[Name, Field(description="For a project, its name.")]
    roll: Purpose
    faces: Faces = []

    @field_serializer("skill")
    def _write_the_subject(self, name: str, info: SerializationInfo) -> str:
        return renamed(subject_type(self.roll), name, info)


RunDice = Annotated[list[WeekDice], Field(max_length=2 * limits.PLAN_WEEKS_IN_A_RUN)]


class PassTime(Action):
    kind: Literal["pass_time"] = "pass_time"
    weeks: Annotated[int, Field(ge=1, le=limits.WEEKS_IN_A_RUN), TYPED_NUMBER] = 1
    from_week: Annotated[int, TYPED_NUMBER] | None = Field(default=None, exclude=True)
    stop_early: bool = True
    anyway: bool = Field(
        default=False,
        exclude=True,
        description="On a page: though somebody’s plan has run out.",
    )
    dice: RunDice = []

    def with_dice(self, rolled: Rolled) -> Self:
        dice = []
        for (week, character, skill, purpose), faces in rolled.items():
            if purpose not in DOWNTIME:
                continue
            line = WeekDice.model_construct(
                week=week,
                character=character,
                skill=skill,
                roll=DOWNTIME[purpose],
                faces=faces,
            )
            dice.append(line)
        return self.model_copy(update={"dice": dice})

    def moved(self, weeks: int) -> Self:
        dice = []
        for line in self.dice:
            week = line.week + weeks
            if week > 0:
                dice.append(line.model_copy(update={"week": week}))
        return self.model_copy(update={"dice": dice})


class ClosingDice(Model):
    """Faces for one of the rolls that close a scenario.

    A ruleset adds whatever is declared before it.
    """

    character: CharacterName
    skill: SkillName | None = None
    faces: Faces = []

    def declared(self) -> list[str]:
        """Return the ruleset's own fields in which something has been declared."""
        common = ClosingDice.model_fields
        return [name for name, value in self if value and name not in common]


D = TypeVar("D", bound=ClosingDice)


class Closing(Action, Generic[D]):
    dice: Annotated[list[D], Field(max_length=limits.LISTED_SKILLS)] = []

    def with_dice(self, rolled: Rolled) -> Self:
        (line_model,) = get_args(type(self).model_fields["dice"].annotation)
        lines = {}
        for line in self.dice:
            lines[key(line.character), key(line.skill or "")] = line
        for (_, character, skill, purpose), faces in rolled.items():
            if purpose != "closing":
                continue
            # A line that was given keeps whatever it declared.
            blank = line_model.model_construct(character=character, skill=skill or None)
            line = lines.get((character, skill), blank)
            lines[character, skill] = line.model_copy(update={"faces": faces})
        return self.model_copy(update={"dice": list(lines.values())})


class EndScenario(Closing[D], Generic[D]):
    """Characters named in `wait` keep their rolls for later.

    `awards` are given first. Whoever has one to place makes their rolls after that.
    """

    kind: Literal["end_scenario"] = "end_scenario"
    wait: CharacterNames = []
    awards: Annotated[list[PartyAward], Field(max_length=limits.AWARDS_AT_AN_END)] = []
    from_scenario: Annotated[int, TYPED_NUMBER] | None = Field(
        default=None,
        exclude=True,
        description=(
            "Refuses the action with a 409 unless this is the current scenario."
        ),
    )

    def with_dice(self, rolled: Rolled) -> Self:
        ending = super().with_dice(rolled)
        if not self.awards:
            return ending
        awards = []
        for index, award in enumerate(self.awards):
            faces = faces_for(rolled, f"{AMOUNT} {index}")
            awards.append(award.model_copy(update={"dice": faces}))
        return ending.model_copy(update={"awards": awards})


class RollOwed(Closing[D], Generic[D]):
    kind: Literal["roll_owed"] = "roll_owed"
    for_players = True
    pending: Id
