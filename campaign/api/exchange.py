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


def about(description: str) -> Any:
    """Describe a field of a reply, inside `Annotated`."""
    return Field(description=description)


class Problem(TypedDict, total=False):
    detail: Required[Annotated[str, about("What went wrong, in words for the table.")]]
    errors: Annotated[
        dict[str, str],
        about("The same by field. A nested one is named like `xp:Sword`."),
    ]
    ways: Annotated[
        list[WayOut],
        about("Fields to add to the same action, each of which gets past this."),
    ]
    reused: Annotated[
        bool, about("The `Idempotency-Key` was saved with a different request.")
    ]


def attempt_of(request: Call, key: str) -> Attempt:
    """Return the means to make a write only once, where it is not an action."""
    # A script may use one key at several addresses.
    if key:
        key = f"{request.path} {key}"
    return Attempt(request.auth, key, request.body)


def view_for(request: Call, campaign_id: str) -> CampaignView:
    """Return the campaign as the caller may see it, or raise a 404."""
    return CampaignView.of(seat_of(request.auth, campaign_id))


def named(view: CampaignView, kind: type[Named], name: str | None) -> str:
    """Return the id behind a name, or "" for no name.

    To a player, a hidden thing is the same as none.
    """
    if not name:
        return ""
    if found := view.game.named(kind, name):
        return found.id
    field = kind.__name__.lower()
    shown = name[: limits.NAME_LENGTH]
    raise Refusal(f"There is no {field} called “{shown}” here.", field)


def body_of(request: HttpRequest) -> dict[str, Any]:
    """Return the body's JSON, unvalidated: its fields depend on the ruleset."""
    try:
        values = from_json(request.body.removeprefix(BOM_UTF8), allow_inf_nan=False)
    except ValueError as error:
        why = f"The body must be JSON in UTF-8, and this could not be read: {error}."
        raise Refusal(why) from None
    if not isinstance(values, dict):
        raise Refusal("The body must be one JSON object, in braces.")
    if holds_nul(request.body):
        why = "The body holds a NUL character (\\u0000), which cannot be stored."
        raise Refusal(why)
    return values


def reply(value: object, status: int = 200) -> HttpResponse:
    """Return a value as JSON. Left to ninja, it would be validated and copied first."""
    return HttpResponse(to_json(value), content_type="application/json", status=status)


def takes(schema: str) -> dict[str, Any]:
    """Return the `openapi_extra` for a body that `campaign.api.openapi` describes."""
    ref = {"$ref": f"#/components/schemas/{schema}"}
    content = {"application/json": {"schema": ref}}
    return {"requestBody": {"required": True, "content": content}}


def answers(status: int, shape: object, *refusals: int) -> dict[int, object]:
    """Return an endpoint's `response`: the shape of its reply, by status."""
    # Any call can be unreadable, lack a token, be too large or find the database away.
    failures = sorted({400, 401, 413, 503, *refusals})
    return {status: shape} | dict.fromkeys(failures, Problem)
