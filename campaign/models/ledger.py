"""The history. No row is removed, and only `fate` and `struck_by` ever change."""

from json import JSONEncoder
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from pydantic_core import from_json, to_json

from campaign.models.game import Campaign


class PlainValues(JSONEncoder):
    """Writes the rules' dataclasses and named tuples as they are."""

    def encode(self, o: Any) -> str:
        return to_json(o).decode()


class LongValues(models.JSONField):
    """JSON that can run to megabytes."""

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return from_json(value)

    def get_placeholder(self, value: Any, compiler: Any, connection: Any) -> str:
        """Keeps Django from giving PostgreSQL many rows as arrays.

        The driver would escape each quote of those in Python.
        """
        return "%s"


class SparseValues(models.JSONField):
    """A JSON object that is usually empty, and is then stored as NULL at no cost."""

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        if value is None:
            return {}
        return from_json(value)


class Action(models.Model):
    class Fate(models.TextChoices):
        STANDING = "standing"
        UNDONE = "undone"
        CORRECTED = "corrected"
        # Corrected in a way that players cannot see. They know only the newer row.
        AMENDED = "amended"
        WITHDRAWN = "withdrawn"
        # A correction played it again; the newer row stands for it.
        REPLAYED = "replayed"

    campaign = models.ForeignKey(
        Campaign, models.CASCADE, related_name="actions", db_index=False
    )
    # A replayed action keeps its public id and its position in the story.
    ref = models.CharField(max_length=16)
    position = models.PositiveIntegerField()
    kind = models.CharField(max_length=30)
    title = models.TextField()
    week = models.PositiveIntegerField()
    secret = models.BooleanField()
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    actor_name = models.CharField(max_length=150)
    created = models.DateTimeField(default=timezone.now)
    key = models.CharField(max_length=64, blank=True)
    fate = models.CharField(max_length=10, choices=Fate, default=Fate.STANDING)
    # The position of the undo or correction that struck this row.
    struck_by = models.PositiveIntegerField(null=True)
    # The position of the correction that made it.
    born_of = models.PositiveIntegerField(null=True)
    # These can run to megabytes. They come last, because SQLite reads through a column
    # to reach the next.
    request = models.JSONField()
    tape = LongValues(encoder=PlainValues)
    changes = LongValues(encoder=PlainValues)
    # The id behind each name in the request and on the tape: see `rules.engine.names`.
    names = models.JSONField(default=dict)

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "position"]),
            models.Index(fields=["campaign", "ref"]),
            models.Index(fields=["campaign", "week"]),
            models.Index(fields=["campaign", "kind", "position"]),
            models.Index(fields=["campaign", "kind", "week"], name="weeks_of_a_kind"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["campaign", "key"], condition=~Q(key=""), name="applied_once"
            )
        ]


ROSE = Q(level_after__gt=F("level_before"))
FELL = Q(level_after__lt=F("level_before"))
MOVED_A_LEVEL = ROSE | FELL


class Entry(models.Model):
    """One line of an action's account, as `rules.engine.entries.Entry` describes it."""

    # PostgreSQL would check each constraint with a query for every line, which took a
    # fifth of a long run's time. Lines are only ever written with their action, in one
    # transaction, and removed with their campaign.
    action = models.ForeignKey(
        Action,
        models.DO_NOTHING,
        related_name="entries",
        db_index=False,
        db_constraint=False,
    )
    # These two are copied from the action, so that one index gives a character's or a
    # skill's history.
    campaign = models.ForeignKey(
        Campaign, models.CASCADE, related_name="+", db_index=False, db_constraint=False
    )
    position = models.PositiveIntegerField()
    kind = models.CharField(max_length=20)
    week = models.PositiveIntegerField()
    character = models.CharField(max_length=16)
    skill = models.CharField(max_length=16)
    who = models.CharField(max_length=80)
    subject = models.CharField(max_length=80)
    dice = models.JSONField()
    working = models.TextField()
    outcome = models.CharField(max_length=30)
    text = models.TextField()
    level_before = models.IntegerField(null=True)
    level_after = models.IntegerField(null=True)
    secret = models.BooleanField()
    headline = models.BooleanField()
    means = models.CharField(max_length=80)
    facts = SparseValues(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["action", "headline"]),
            models.Index(fields=["campaign", "character", "position"]),
            # In the order read, so that it is chosen for one character's skill too.
            models.Index(
                fields=["campaign", "skill", "position", "id", "character"],
                name="story_of_a_skill",
            ),
            models.Index(
                fields=["campaign", "character", "week"],
                condition=MOVED_A_LEVEL,
                name="changes_of_level",
            ),
        ]
