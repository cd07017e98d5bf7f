"""Taking actions, and reading them back."""

from typing import Annotated, Any

from django.http import Http404, HttpResponse
from ninja import Query, Router, Schema
from pydantic import Field
from typing_extensions import TypedDict

from campaign import history_pages, selectors, services
from campaign.access import CampaignView
from campaign.api.exchange import (
    Call,
    Key,
    about,
    answers,
    body_of,
    named,
    reply,
    takes,
    view_for,
)
from campaign.api.reports import Line, Receipt, Report, lines_of, receipt_of, report_of
from campaign.ledger import read
from campaign.selectors import LAST_PAGE, HistoryFilter
from rules.basics import limits
from rules.basics.refusals import Forbidden
from rules.catalogue import write_action
from rules.engine.entries import Played
from rules.state.records import Character, Skill

router = Router(tags=["Actions"])
ACTIONS = "/campaigns/{campaign_id}/actions"


class Narrowing(Schema):
    character: str = Field("", description="Only entries about this character.")
    skill: str = Field("", description="Only entries about this skill or counter.")
    week: int | None = Field(
        None, ge=1, le=limits.LAST_WEEK, description="Only entries from this week."
    )

    def history_filter(self, view: CampaignView, kind: str = "") -> HistoryFilter:
        character = named(view, Character, self.character)
        narrowed = HistoryFilter(character, "", self.week, kind)
        if about := narrowed.about(view.game, self.skill):
            return about
        return narrowed._replace(skill=named(view, Skill, self.skill))


class Paging(Narrowing):
    kind: str = Field(
        "",
        max_length=300,
        description="Only actions of these kinds, separated by spaces.",
    )
    page: int = Field(1, ge=1, le=LAST_PAGE)


class History(TypedDict):
    items: list[Report]
    next: Annotated[str | None, about("The path of the next page, if there is one.")]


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
        int, about("Send it with the `correct`, to save exactly this or get a 409.")
    ]
    title: str
    entries: Annotated[list[Line], about("How the sheets would differ.")]
    replacement: Annotated[list[Line], about("The corrected action’s own account.")]
    illegal: Annotated[
        list[Unplayable], about("Later actions that must be named in `drop` first.")
    ]
    dropped: list[Unplayable]
    moved: Annotated[
        list[Moved], about("Later runs of weeks that would stop elsewhere.")
    ]


@router.post(
    ACTIONS,
    response=answers(201, Receipt, 403, 404, 409, 422),
    openapi_extra=takes("Action"),
    url_name="actions",
    description="Applies one action, whole or not at all. "
    "The server rolls any dice that are left out.",
)
def take_action(request: Call, campaign_id: str, key: Key = "") -> HttpResponse:
    seat = view_for(request, campaign_id).seat
    receipt = services.act(seat=seat, values=body_of(request), key=key)
    return reply(receipt_of(receipt.told), 201)


@router.get(
    ACTIONS,
    response=answers(200, History, 404, 422),
    url_name="actions",
    description="Newest first, 30 actions a page: each with its headlines or, "
    "when narrowed, up to 50 matching entries.",
)
def read_history(request: Call, campaign_id: str, asked: Query[Paging]) -> HttpResponse:
    view = view_for(request, campaign_id)
    page = history_pages.history(
        view, asked.history_filter(view, asked.kind), asked.page
    )
    next_page = None
    if page.more:
        query = request.GET.copy()
        query["page"] = str(asked.page + 1)
        next_page = f"{request.path}?{query.urlencode()}"
    items = [report_of(report) for report in page.items]
    return reply(History(items=items, next=next_page))


@router.get(
    ACTIONS + "/{action_id}",
    response=answers(200, Report, 404, 422),
    url_name="report",
    description="One action with every entry that the caller may see, "
    "such as each roll in a run of weeks.",
)
def read_report(
    request: Call, campaign_id: str, action_id: str, asked: Query[Narrowing]
) -> HttpResponse:
    view = view_for(request, campaign_id)
    report = selectors.report(view, action_id, asked.history_filter(view))
    if report is None:
        raise Http404("There is no such action here, or none of its entries match.")
    return reply(report_of(report))


@router.get(
    ACTIONS + "/{action_id}/as-rolled",
    response=answers(200, dict[str, Any], 403, 404, 422),
    url_name="as_rolled",
    description="The action as it was asked for, with the dice that it had. "
    "Change it, and send it as a `replacement`.",
)
def read_as_rolled(request: Call, campaign_id: str, action_id: str) -> HttpResponse:
    view = view_for(request, campaign_id)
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
    seat = view_for(request, campaign_id).seat
    values = body_of(request)
    correction, revision, _ = services.preview_correction(seat=seat, values=values)
    replacement = []
    for played in correction.replayed:
        if played.id == values["action"]:
            replacement += lines_of(played.entries)
    moved = []
    for was, now in correction.moved:
        moved.append(Moved(id=was.id, was=was.title, now=now.title))
    preview = Preview(
        revision=revision,
        title=correction.summary.title,
        entries=lines_of(correction.summary.entries),
        replacement=replacement,
        illegal=_unplayable(correction.illegal),
        dropped=_unplayable(correction.dropped),
        moved=moved,
    )
    return reply(preview)


def _unplayable(reasons: list[tuple[Played, str]]) -> list[Unplayable]:
    return [
        Unplayable(id=played.id, title=played.title, why=why) for played, why in reasons
    ]
