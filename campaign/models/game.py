"""The working state of a campaign. Only `campaign.ledger` writes it.

Each table stores one record of `rules.state.records`, with a column for each field.
Rows name each other by `ref`, which is unique within a campaign. So undo can remove a
row and put it back, and a copied campaign keeps its history unchanged.
"""

from typing import ClassVar

from django.db import models
from django.db.models import F, Q

from campaign.ids import new_id
from rules.state import records


class Campaign(models.Model):
    """Its row also stores the calendar and the options."""

    id = models.CharField(
        primary_key=True, max_length=16, default=new_id, editable=False
    )
    name = models.CharField(max_length=80)
    ruleset = models.CharField(max_length=20)
    week = models.PositiveIntegerField(default=1)
    scenario = models.PositiveIntegerField(default=1)
    options = models.JSONField(default=dict)
    # Both are raised under the campaign's lock. A secret action raises only the first.
    revision = models.PositiveIntegerField(default=0)
    public_revision = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)
    deleted = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name


class GameRow(models.Model):
    """A subclass names the record that it stores, and the ledger finds it by that."""

    stores: ClassVar[type[records.Record]]

    campaign = models.ForeignKey(
        Campaign, models.CASCADE, related_name="+", db_index=False
    )
    ref = models.CharField(max_length=40)

    class Meta:
        abstract = True
        constraints: ClassVar[list[models.BaseConstraint]] = [
            models.UniqueConstraint(
                fields=["campaign", "ref"], name="one_%(class)s_per_ref"
            )
        ]


class Character(GameRow):
    """A player character or an NPC. Either can teach."""

    stores = records.Character

    name = models.CharField(max_length=80)
    npc = models.BooleanField()
    known = models.BooleanField()
    status = models.CharField(max_length=10)
    students = models.PositiveIntegerField(null=True)
    notes = models.TextField()
    attributes = models.JSONField()
    tallies = models.JSONField()
    counters = models.JSONField(default=dict)
    conditions = models.JSONField(default=list)
    fee = models.PositiveIntegerField(default=0)
    fee_counter = models.CharField(max_length=16, default="")


class Skill(GameRow):
    stores = records.Skill

    name = models.CharField(max_length=80)
    attribute = models.CharField(max_length=80)
    retired = models.BooleanField()
    tallies = models.JSONField()


class Counter(GameRow):
    stores = records.Counter

    name = models.CharField(max_length=80)
    low = models.IntegerField(null=True, default=None)
    high = models.IntegerField(null=True, default=None)
    rollable = models.BooleanField(default=False)
    hidden = models.BooleanField(default=False)


class SkillPool(GameRow):
    """A character's level and progress in one skill."""

    stores = records.Pool

    character = models.CharField(max_length=16)
    skill = models.CharField(max_length=16)
    level = models.IntegerField()
    xp = models.PositiveIntegerField()
    tallies = models.JSONField()


class StudySource(GameRow):
    stores = records.Source

    name = models.CharField(max_length=80)
    skill = models.CharField(max_length=16)
    min_level = models.IntegerField()
    max_level = models.IntegerField()
    obscurity = models.IntegerField()
    readers = models.PositiveIntegerField(null=True)
    known = models.BooleanField()
    retired = models.BooleanField()
    notes = models.TextField()
    fee = models.PositiveIntegerField(default=0)
    fee_counter = models.CharField(max_length=16, default="")

    class Meta(GameRow.Meta):
        constraints = [
            *GameRow.Meta.constraints,
            models.CheckConstraint(
                condition=Q(min_level__lte=F("max_level")),
                name="source_levels_run_upwards",
            ),
        ]


class Plan(GameRow):
    stores = records.Plan

    character = models.CharField(max_length=16)
    skill = models.CharField(max_length=16)
    teacher = models.CharField(max_length=16)
    source = models.CharField(max_length=16)
    until = models.IntegerField(null=True)
    then_teacher = models.CharField(max_length=16)
    then_source = models.CharField(max_length=16)
    turns = models.PositiveIntegerField(default=1)
    turn = models.PositiveIntegerField(default=0)
    waiting = models.JSONField(default=dict)

    class Meta(GameRow.Meta):
        constraints = [
            *GameRow.Meta.constraints,
            models.CheckConstraint(
                condition=~Q(teacher="", source=""), name="plan_has_teacher_or_source"
            ),
        ]


class Booking(GameRow):
    """What a character does in some weeks, in place of their standing plans."""

    stores = records.Booking

    character = models.CharField(max_length=16)
    weeks = models.JSONField()
    work = models.JSONField(default=list)
    away = models.BooleanField(default=False)


class Project(GameRow):
    stores = records.Project

    character = models.CharField(max_length=16)
    name = models.CharField(max_length=80)
    needed = models.PositiveIntegerField()
    progress = models.PositiveIntegerField(default=0)
    per_week = models.PositiveIntegerField(default=1)
    weekly_check = models.JSONField(default=dict)
    skill = models.CharField(max_length=16, default="")
    standing = models.BooleanField(default=True)
    fee = models.PositiveIntegerField(default=0)
    fee_counter = models.CharField(max_length=16, default="")
    award = models.JSONField(default=dict)
    source = models.JSONField(default=dict)


class Pending(GameRow):
    """An open question, such as a tie, a requested roll or held learning."""

    stores = records.Pending

    kind = models.CharField(max_length=20)
    character = models.CharField(max_length=16)
    skill = models.CharField(max_length=16)
    week = models.PositiveIntegerField()
    facts = models.JSONField()
    hidden = models.JSONField()


class SecondChance(GameRow):
    stores = records.SecondChance

    character = models.CharField(max_length=16)
    skill = models.CharField(max_length=16)
    subject = models.CharField(max_length=80)
    rolled_in = models.CharField(max_length=80)
    told_in = models.CharField(max_length=80)
    number = models.PositiveIntegerField()
    no_push = models.TextField(default="")
    no_sale = models.TextField(default="")
    counter = models.TextField(default="")
    cost = models.PositiveIntegerField(default=0)
    cost_is_secret = models.BooleanField(default=False)
    setup = models.JSONField(default=dict)


# The model for each record type that has a table of its own.
MODELS = {model.stores.record_type: model for model in GameRow.__subclasses__()}
