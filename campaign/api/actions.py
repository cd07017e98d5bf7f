"""Taking actions, and reading them back."""

from typing import Annotated, Any

from django.http import Http404, HttpResponse
from ninja import Query, Router, Schema
from pydantic import Field
from typing_extensions import TypedDict

from campaign import selectors, services
from campaign.access import CampaignView
from campaign.api.exchange import (
    Call,
    Key,
    answers,
    body_of,
    named,
    reply,
    table_for,
    takes,
)
from campaign.api.reports import Line, Receipt, Report, lines_of, receipt_of, report_of
from campaign.ledger import read
from campaign.selectors import LAST_PAGE
from rules.basics import limits
from rules.basics.refusals import Forbidden
from rules.catalogue import write_action
from rules.engine.entries import Played
from rules.state.records import Character, Skill

router = Router(tags=["Actions"])
ACTIONS = "/campaigns/{campaign_id}/actions"


class Narrowing(Schema):
    character: str = Field("", description="Only entries about this character.")
    skill: str = Field("", description="Only entries about this skill.")
    week: int | None = Field(
        None, ge=1, le=limits.LAST_WEEK, description="Only entries from this week."
    )

    def narrowing(self, view: CampaignView, kind: str = "") -> selectors.HistoryFilter:
        return selectors.HistoryFilter(
            named(view, Character, self.character),
            named(view, Skill, self.skill),
            self.week,
            kind,
        )


class Paging(Narrowing):
    kind: str = Field(
        "",
        max_length=300,
        description="Only actions of these kinds, separated by spaces.",
    )
    page: int = Field(1, ge=1, le=LAST_PAGE)


class History(TypedDict):
    items: list[Report]
    next: Annotated[
        str | None, Field(description="The path of the next page, if there is one.")
    ]


class Unplayable(TypedDict):
    id: str
    title: str
    why: str


class Moved(TypedDict):
    id: str
    was: str
    now: str


class Preview(TypedDict):
    revision: Annotated[
        int,
        Field(
            description="Send it with the `correct`, to save exactly this or get a 409."
        ),
    ]
    title: str
    entries: Annotated[list[Line], Field(description="How the sheets would differ.")]
    replacement: Annotated[
        list[Line], Field(description="The corrected action’s own account.")
    ]
    illegal: Annotated[
        list[Unplayable],
        Field(description="Later actions that must be named in `drop` first."),
    ]
    dropped: list[Unplayable]
    moved: Annotated[
        list[Moved], Field(description="Later runs of weeks that would stop elsewhere.")
    ]


@router.post(
    ACTIONS,
    response=answers(201, Receipt, 403, 404, 409, 422),
    openapi_extra=takes("Action"),
    url_name="actions",
)
def take_action(request: Call, campaign_id: str, key: Key = "") -> HttpResponse:
    """Applies one action, whole or not at all. The server rolls any dice that are left out."""
    receipt = services.act(
        seat=table_for(request, campaign_id).seat, values=body_of(request), key=key
    )
    return reply(receipt_of(receipt.told), 201)


@router.get(ACTIONS, response=answers(200, History, 404, 422), url_name="actions")
def read_history(request: Call, campaign_id: str, asked: Query[Paging]) -> HttpResponse:
    """Newest first, 30 actions a page: each with its headlines or, when narrowed, up to 50 matching entries."""
    view = table_for(request, campaign_id)
    page = selectors.history(view, asked.narrowing(view, asked.kind), asked.page)
    onward = request.GET.copy()
    onward["page"] = str(asked.page + 1)
    next = f"{request.path}?{onward.urlencode()}" if page.more else None
    return reply(History(items=[report_of(told) for told in page.items], next=next))


@router.get(
    ACTIONS + "/{action_id}", response=answers(200, Report, 404, 422), url_name="report"
)
def read_report(
    request: Call, campaign_id: str, action_id: str, asked: Query[Narrowing]
) -> HttpResponse:
    """One action with every entry that the caller may see, such as each roll in a run of weeks."""
    view = table_for(request, campaign_id)
    told = selectors.report(view, action_id, asked.narrowing(view))
    if told is None:
        raise Http404("There is no such action here, or none of its entries match.")
    return reply(report_of(told))


@router.get(
    ACTIONS + "/{action_id}/as-rolled",
    response=answers(200, dict[str, Any], 403, 404, 422),
    url_name="as_rolled",
)
def read_as_rolled(request: Call, campaign_id: str, action_id: str) -> HttpResponse:
    """The action as it was asked for, with the dice that it had. Change it, and send it as a `replacement`."""
    view = table_for(request, campaign_id)
    if not view.gm:
        raise Forbidden("Only the GM can do that.")
    return reply(write_action(read.as_rolled(view.campaign, view.game, action_id)))


@router.post(
    "/campaigns/{campaign_id}/preview",
    response=answers(200, Preview, 403, 404, 409, 422),
    openapi_extra=takes("Correct"),
    url_name="preview",
)
def preview_correction(request: Call, campaign_id: str) -> HttpResponse:
    """What a `correct` action would do. Nothing is saved."""
    seat = table_for(request, campaign_id).seat
    values = body_of(request)
    correction, revision, _ = services.preview_correction(seat=seat, values=values)
    replaced = [
        played for played in correction.replayed if played.id == values["action"]
    ]
    return reply(
        Preview(
            revision=revision,
            title=correction.summary.title,
            entries=lines_of(correction.summary.entries),
            replacement=lines_of(
                entry for played in replaced for entry in played.entries
            ),
            illegal=_unplayable(correction.illegal),
            dropped=_unplayable(correction.dropped),
            moved=[
                Moved(id=was.id, was=was.title, now=now.title)
                for was, now in correction.moved
            ],
        )
    )


def _unplayable(reasons: list[tuple[Played, str]]) -> list[Unplayable]:
    return [
        Unplayable(id=played.id, title=played.title, why=why) for played, why in reasons
    ]
