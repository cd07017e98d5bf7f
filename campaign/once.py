"""A request sent again with the same key is applied once, and gets its first answer.

An action keeps its key on its own row, which costs a check no query: see
`campaign.services.act`. Every other write goes through an `Attempt`, which keeps the
key in the same transaction as the write.
"""

import secrets
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import timedelta
from hashlib import sha256

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from campaign.models import Action, Campaign, SavedRequest, User
from campaign.people.codes import CODE_LENGTH
from rules.basics.refusals import Refusal

DAYS_A_KEY_IS_KEPT = 7


class KeyReused(Refusal):
    """The key was saved with another request, and this one has changed nothing."""


@dataclass(frozen=True)
class Answer:
    """What it takes to answer a request again. It is stored, so it holds no secret."""

    campaign: str = ""
    # For a page: where the browser goes, what it is told, and whose session it gets.
    address: str = ""
    message: str = ""
    signs_in: int | None = None
    session_hash: str = ""


def stored_key(user: User | None, key: str) -> str:
    """Returns a key as it is stored, which is different for each person."""
    if not key:
        return ""
    owner = user.pk if user else ""
    return sha256(f"{owner} {key}".encode(errors="replace")).hexdigest()


def actions_with(user: User, key: str) -> QuerySet[Action]:
    # The index of keys leaves out the empty ones, and serves only a query that does.
    return Action.objects.filter(key=stored_key(user, key)).exclude(key="")


@transaction.atomic
def was_saved(*, user: User, key: str, campaign_id: str = "") -> bool:
    """Returns whether this person has saved anything with this key."""
    # The lock comes first, so that a long run still in hand is not reported as unsaved.
    locked = Campaign.objects.select_for_update(of=["self"])
    locked.filter(pk=campaign_id, memberships__user=user).exists()
    if actions_with(user, key).filter(campaign_id=campaign_id).exists():
        return True
    return SavedRequest.objects.filter(pk=stored_key(user, key)).exists()


@dataclass(frozen=True)
class Attempt:
    """One sending of a request. With no key it is simply applied."""

    user: User | None
    key: str
    content: bytes

    def first_answer(self) -> Answer | None:
        if not self.key:
            return None
        saved = SavedRequest.objects.filter(pk=stored_key(self.user, self.key)).first()
        if saved is None:
            return None
        return self._answer_in(saved)

    def once(self, write: Callable[[], Answer]) -> Answer:
        """Makes the write, unless an earlier sending has.

        A write that raises leaves the key unused.
        """
        return self._answer_in(self._save(lambda saved: write()))

    def secret_once(self, write: Callable[[str], object]) -> str:
        """Does the same for a write that makes a secret, such as a token.

        Only the key can give that secret again.
        """

        def write_secret(saved: SavedRequest) -> Answer:
            write(self._secret_of(saved))
            return Answer()

        saved = self._save(write_secret)
        self._refuse_if_different(saved)
        return self._secret_of(saved)

    def _save(self, write: Callable[[SavedRequest], Answer]) -> SavedRequest:
        columns = {"fingerprint": self._fingerprint(), "salt": secrets.token_hex(16)}
        if not self.key:
            unkept = SavedRequest(**columns)
            unkept.answer = asdict(write(unkept))
            return unkept
        _forget_old_keys()
        key = stored_key(self.user, self.key)
        with transaction.atomic():
            # A second sending waits here until the first is saved or refused.
            saved, new = SavedRequest.objects.get_or_create(pk=key, defaults=columns)
            if new:
                saved.answer = asdict(write(saved))
                saved.save(update_fields=["answer"])
        return saved

    def _answer_in(self, saved: SavedRequest) -> Answer:
        self._refuse_if_different(saved)
        return Answer(**saved.answer)

    def _refuse_if_different(self, saved: SavedRequest) -> None:
        if saved.fingerprint != self._fingerprint():
            raise KeyReused(
                "That Idempotency-Key has been used for a different request."
            )

    def _fingerprint(self) -> str:
        """Returns a keyed hash of the request, which may hold a password."""
        return self._signed("fingerprint", self.content)

    def _secret_of(self, saved: SavedRequest) -> str:
        return self._signed("secret", saved.salt.encode())[:CODE_LENGTH]

    def _signed(self, purpose: str, content: bytes) -> str:
        message = self.key.encode(errors="replace") + b"\0" + content
        salt = f"campaign.once.{purpose}"
        return salted_hmac(salt, message, algorithm="sha256").hexdigest()


def _forget_old_keys() -> None:
    too_old = timezone.now() - timedelta(days=DAYS_A_KEY_IS_KEPT)
    SavedRequest.objects.filter(made__lte=too_old).delete()
