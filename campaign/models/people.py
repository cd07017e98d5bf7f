from django.contrib.auth.models import AbstractUser
from django.db import models

from campaign.ids import new_id
from campaign.models.game import Campaign


class User(AbstractUser):
    pass


class Role(models.TextChoices):
    GM = "gm", "GM"
    CO_GM = "co_gm", "Co-GM"
    PLAYER = "player", "Player"


class Membership(models.Model):
    """A seat at a campaign's table."""

    id = models.CharField(primary_key=True, max_length=16, default=new_id, editable=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="memberships", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    # Refs of the characters that this person plays. One whose creation was undone simply matches nothing.
    characters = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_seat_each")]

    @property
    def is_gm(self) -> bool:
        return self.role != Role.PLAYER


class Invite(models.Model):
    id = models.CharField(primary_key=True, max_length=16, default=new_id, editable=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invites")
    digest = models.CharField(max_length=64, unique=True)
    role = models.CharField(max_length=10, choices=Role)
    character = models.CharField(max_length=16, blank=True)
    made_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires = models.DateTimeField()


class ApiToken(models.Model):
    id = models.CharField(primary_key=True, max_length=16, default=new_id, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    label = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)
