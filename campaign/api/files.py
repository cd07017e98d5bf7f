"""Exporting and importing a whole campaign."""

import shutil
from tempfile import SpooledTemporaryFile
from typing import Annotated, Any, Literal

from django.http import HttpResponse, StreamingHttpResponse
from ninja import Router
from typing_extensions import TypedDict

from campaign.access import CampaignView
from campaign.api.exchange import Call, about, answers, reply, view_for
from campaign.api.state import State, state_of
from campaign.exports import downloads
from campaign.hosting.bodies import CHUNK
from campaign.importer.document import bring_in

router = Router(tags=["Import and export"])


class Document(TypedDict):
    format: Literal["sennight-campaign"]
    version: int
    campaign: Annotated[
        dict[str, Any],
        about("Its name, rules and week, and every record as it stands."),
    ]
    history: Annotated[
        list[dict[str, Any]], about("Every action with its entries, oldest first.")
    ]


PACKED = {"application/gzip": {"schema": {"type": "string", "format": "binary"}}}
PLAIN = {"application/json": {"schema": {"$ref": "#/components/schemas/Document"}}}


@router.post(
    "/campaigns/import",
    response=answers(201, State, 422),
    openapi_extra={"requestBody": {"required": True, "content": PLAIN | PACKED}},
    url_name="import",
    description="A GM's export, gzipped or not, "
    "becomes a new campaign with the caller as its GM.",
)
def import_campaign(request: Call) -> HttpResponse:
    key = request.headers.get("Idempotency-Key", "")
    with SpooledTemporaryFile(CHUNK) as file:
        shutil.copyfileobj(request, file)
        seat = bring_in.import_campaign(user=request.auth, file=file, key=key)
    return reply(state_of(CampaignView.of(seat)), 201)


@router.get(
    "/campaigns/{campaign_id}/export",
    response=answers(200, Document, 404, 422),
    openapi_extra={"responses": {200: {"content": PACKED}}},
    url_name="export",
    description="The campaign with its history, as far as the caller may see it. "
    "With `gzip` it is far smaller.",
)
def export_campaign(
    request: Call, campaign_id: str, gzip: bool = False
) -> StreamingHttpResponse:
    return downloads.document(view_for(request, campaign_id), packed=gzip)
