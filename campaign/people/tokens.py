"""API tokens. A token acts as its user."""

from campaign.models import ApiToken, User
from campaign.people.codes import digest, new_code
from rules.basics.refusals import Refusal

MOST_TOKENS = 100


def token_from(code: str) -> str:
    return f"sennight_{code}"


def issue(*, user: User, label: str, code: str = "") -> str:
    if user.tokens.count() >= MOST_TOKENS:
        raise Refusal(f"An account can have {MOST_TOKENS} tokens. Revoke one first.")
    token = token_from(code or new_code())
    ApiToken.objects.create(user=user, label=label, digest=digest(token))
    return token


def user_for(token: str) -> User | None:
    return User.objects.filter(tokens__digest=digest(token), is_active=True).first()


def revoke(*, user: User, token_id: str) -> None:
    user.tokens.filter(pk=token_id).delete()
