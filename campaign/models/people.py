"""Accounts, seats, and what lets a person in."""

from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models, transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from campaign.ids import new_id
from campaign.models.game import Campaign
from campaign.models.names import check_username, fold


class People(UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(folded=fold(username or ""))


class User(AbstractUser):
    username = models.CharField(
        max_length=150, unique=True, validators=[check_username]
    )
    # Phones capitalise names as they are typed. A column folds them alike on both
    # databases, which LOWER() does not.
    folded = models.TextField(unique=True, editable=False)
    sign_outs = models.PositiveIntegerField(default=0)

    objects: ClassVar[People] = People()
    _password: str | None

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.folded = fold(self.username)
        # This is here because `sennight changepassword` is Django's own command.
        # Django sets `_password` only for a new password.
        if self._state.adding or self._password is None:
            return super().save(*args, **kwargs)
        with transaction.atomic():
            self.tokens.all().delete()
            PasswordTry.objects.filter(name=PasswordTry.hashed(self.folded)).delete()
            return super().save(*args, **kwargs)

    def get_session_auth_hash(self) -> str:
        """Changes with the password and on signing out everywhere, to end sessions."""
        secret = f"{self.sign_outs}:{self.password}"
        return salted_hmac("campaign.session", secret, algorithm="sha256").hexdigest()


class Role(models.TextChoices):
    GM = "gm", "GM"
    CO_GM = "co_gm", "Co-GM"
    PLAYER = "player", "Player"


class Membership(models.Model):
    """A person's seat in a campaign."""

    id = models.CharField(
        primary_key=True, max_length=16, default=new_id, editable=False
    )
    campaign = models.ForeignKey(
        Campaign, models.CASCADE, related_name="memberships", db_index=False
    )
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    # The ids of the characters that this person plays. One whose creation was undone
    # simply matches nothing.
    characters = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "user"], name="one_seat_each")
        ]

    @property
    def is_gm(self) -> bool:
        return self.role != Role.PLAYER


class Invite(models.Model):
    id = models.CharField(
        primary_key=True, max_length=16, default=new_id, editable=False
    )
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invites")
    digest = models.CharField(max_length=64, unique=True)
    role = models.CharField(max_length=10, choices=Role)
    character = models.CharField(max_length=16, blank=True)
    made_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires = models.DateTimeField()


class ApiToken(models.Model):
    id = models.CharField(
        primary_key=True, max_length=16, default=new_id, editable=False
    )
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    label = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)


class SetupCode(models.Model):
    """A link, printed at start-up, that makes the owner's account."""

    digest = models.CharField(primary_key=True, max_length=64)
    expires = models.DateTimeField()


class PasswordTry(models.Model):
    """A recent try at a password that was not right. Both texts are keyed hashes."""

    source = models.CharField(max_length=64, db_index=True)
    name = models.CharField(max_length=64)
    made = models.DateTimeField(default=timezone.now)

    @staticmethod
    def hashed(text: str) -> str:
        # People type their password into the name field.
        return salted_hmac("campaign.throttle", text, algorithm="sha256").hexdigest()


class SavedRequest(models.Model):
    """A recent write other than an action, kept so that `campaign.once` knows it."""

    key = models.CharField(primary_key=True, max_length=64)
    fingerprint = models.CharField(max_length=64)
    # With the key, which is not stored, it gives any secret that the write made.
    salt = models.CharField(max_length=32)
    answer = models.JSONField(default=dict)
    made = models.DateTimeField(default=timezone.now, db_index=True)
