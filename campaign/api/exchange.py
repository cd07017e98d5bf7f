"""What every endpoint shares: who is asking, what they sent, and how to answer."""

from codecs import BOM_UTF8
from typing import Annotated, Any, Required

from django.http import HttpRequest, HttpResponse
from ninja.params.functions import Header
from ninja.security import HttpBearer
from pydantic import Field
from pydantic_core import from_json, to_json
from typing_extensions import TypedDict

from campaign.access import CampaignView, seat_of
from campaign.hosting.bodies import holds_nul
from campaign.models import User
from campaign.once import Attempt
from campaign.people import tokens
from rules.basics import limits
from rules.basics.refusals import Refusal
from rules.state.game import Named

Key = Annotated[
    str,
    Header(
        alias="Idempotency-Key",
        description="A repeat with the same key gets the first reply.",
    ),
]


class Call(HttpRequest):
    """A request whose token has been accepted."""

    auth: User


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return tokens.user_for(token.strip())


class WayOut(TypedDict):
    label: str
    values: dict[str, str]


class Problem(TypedDict, total=False):
    detail: Required[
        Annotated[str, Field(description="What went wrong, in words for the table.")]
    ]
    errors: Annotated[
        dict[str, str],
        Field(description="The same by field. A nested one is named like `xp:Sword`."),
    ]
    ways: Annotated[
        list[WayOut],
        Field(
            description="Fields to add to the same action, each of which gets past this."
        ),
    ]
    reused: Annotated[
        bool,
        Field(description="The `Idempotency-Key` was saved with a different request."),
    ]


def attempt_of(request: Call, key: str) -> Attempt:
    """For a write that is not an action. A script may use one key at several addresses."""
    if key:
        key = f"{request.path} {key}"
    return Attempt(request.auth, key, request.body)


def table_for(request: Call, campaign_id: str) -> CampaignView:
    """The campaign as the caller may see it, or a 404."""
    return CampaignView.of(seat_of(request.auth, campaign_id))


def named(view: CampaignView, kind: type[Named], name: str | None) -> str:
    """The id behind a name, or "" for no name. To a player, a hidden thing is the same as none."""
    if not name:
        return ""
    if found := view.game.named(kind, name):
        return found.id
    field = kind.__name__.lower()
    raise Refusal(
        f"There is no {field} called “{name[: limits.NAME_LENGTH]}” here.", field
    )


def body_of(request: HttpRequest) -> dict[str, Any]:
    """Read but not validated: which fields an action has depends on the campaign's ruleset."""
    try:
        values = from_json(request.body.removeprefix(BOM_UTF8), allow_inf_nan=False)
    except ValueError as error:
        raise Refusal(
            f"The body must be JSON in UTF-8, and this could not be read: {error}."
        ) from None
    if not isinstance(values, dict):
        raise Refusal("The body must be one JSON object, in braces.")
    if holds_nul(request.body):
        raise Refusal(
            "The body holds a NUL character (\\u0000), which cannot be stored."
        )
    return values


def reply(value: object, status: int = 200) -> HttpResponse:
    """Straight to bytes. Left to ninja, a long run's report would be validated and copied first."""
    return HttpResponse(to_json(value), content_type="application/json", status=status)


def takes(schema: str) -> dict[str, Any]:
    """For `openapi_extra`: the body is the schema of this name, from `campaign.api.openapi`."""
    content = {
        "application/json": {"schema": {"$ref": f"#/components/schemas/{schema}"}}
    }
    return {"requestBody": {"required": True, "content": content}}


def answers(status: int, shape: object, *refusals: int) -> dict[int, object]:
    """For `response`. Any call can lack a token, be unreadable or too large, or find the database away."""
    return {status: shape} | dict.fromkeys(
        sorted({400, 401, 413, 503, *refusals}), Problem
    )
