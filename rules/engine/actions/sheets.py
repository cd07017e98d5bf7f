"""Actions that edit skills, characters, sources and the campaign's options."""

from typing import Annotated, Any, Literal

from pydantic import Field

from rules.basics import limits
from rules.basics.fields import (
    ONE_TO_A_LINE,
    Count,
    CounterValue,
    Model,
    Name,
    Notes,
    Reason,
    Whole,
)
from rules.engine.actions.base import Action, Edit, GoverningAttribute
from rules.engine.names import CharacterName, CounterName, SkillName, SourceName
from rules.state.records import Status

ONE_PER_ATTRIBUTE = Field(max_length=limits.ATTRIBUTES_ON_A_SHEET)
ONE_PER_SKILL = Field(max_length=limits.SKILLS_ON_A_SHEET)

Attributes = Annotated[dict[Name, Whole | None], ONE_PER_ATTRIBUTE]
Levels = Annotated[dict[SkillName, Whole | None], ONE_PER_SKILL]
Values = Annotated[
    dict[CounterName, CounterValue | None], Field(max_length=limits.COUNTERS)
]
Conditions = Annotated[list[Name], ONE_PER_ATTRIBUTE, ONE_TO_A_LINE]
AttributeBySkill = Annotated[dict[SkillName, Name], ONE_PER_SKILL]


class Fee(Model):
    """What each week costs."""

    counter: CounterName
    amount: Annotated[CounterValue, Field(ge=1)]


WeeklyFee = Annotated[Fee | None, Field(description="Null takes a fee away.")]


class AddSkill(Action):
    kind: Literal["add_skill"] = "add_skill"
    name: SkillName
    attribute: Name | None = None


class EditSkill(Edit):
    kind: Literal["edit_skill"] = "edit_skill"
    skill: SkillName
    name: Name | None = None
    attribute: Name | None = None
    retired: bool | None = None


class ConvertSkill(Action):
    """Turns a skill into a counter or an attribute, on every sheet that has it."""

    kind: Literal["convert_skill"] = "convert_skill"
    gains_come_from = "the GM’s edit"
    skill: SkillName
    to: Literal["counter", "attribute"]


class CounterFields(Model):
    """A null bound takes it away."""

    low: CounterValue | None = None
    high: CounterValue | None = None
    rollable: bool | None = None
    hidden: bool | None = None


class AddCounter(CounterFields, Action):
    kind: Literal["add_counter"] = "add_counter"
    name: CounterName


class EditCounter(CounterFields, Edit):
    kind: Literal["edit_counter"] = "edit_counter"
    counter: CounterName
    name: Name | None = None


class Sheet(Model):
    """A character's fields. A null attribute, counter or skill comes off the sheet."""

    npc: bool | None = None
    known: bool | None = None
    status: Status | None = None
    students: Count | None = None
    fee: WeeklyFee = None
    notes: Notes | None = None
    attributes: Attributes | None = None
    counters: Values | None = None
    conditions: Conditions | None = None
    skills: Levels | None = None
    governs: AttributeBySkill = Field(
        default={},
        description=(
            "The attribute for each of these skills that is new to the campaign."
        ),
    )


class AddCharacter(Sheet, Action):
    kind: Literal["add_character"] = "add_character"
    name: CharacterName


class EditCharacter(Sheet, Edit):
    kind: Literal["edit_character"] = "edit_character"
    gains_come_from = "the GM’s edit"
    character: CharacterName
    name: Name | None = None
    reason: Reason = ""


class SourceFields(Model):
    min_level: Count | None = None
    max_level: Count | None = None
    obscurity: Whole | None = None
    readers: Count | None = None
    fee: WeeklyFee = None
    known: bool | None = None
    retired: bool | None = None
    notes: Notes | None = None


class AddSource(SourceFields, Action):
    kind: Literal["add_source"] = "add_source"
    name: SourceName
    skill: SkillName
    attribute: GoverningAttribute = None


class EditSource(SourceFields, Edit):
    kind: Literal["edit_source"] = "edit_source"
    source: SourceName
    name: Name | None = None
    skill: SkillName | None = None
    attribute: GoverningAttribute = None


class SetOptions(Edit):
    kind: Literal["set_options"] = "set_options"
    options: dict[str, Any] = {}
