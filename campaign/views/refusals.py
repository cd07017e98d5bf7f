"""A refusal as JSON, for the API and for static/js/refusals.js."""

from collections.abc import Mapping
from typing import Any

from django.http import JsonResponse

from campaign.once import KeyReused
from campaign.people.invites import DeadLink
from rules.basics.refusals import Forbidden, NeedsDie, NeedsInput, Refusal, Stale

STATUSES = {Forbidden: 403, DeadLink: 404, Stale: 409}


def refused(refusal: Refusal, box_names: Mapping[str, str] = {}) -> JsonResponse:
    """`places` says where a field of the action is in the form, when it goes by another name there."""
    body: dict[str, Any] = {
        "detail": refusal.message,
        "errors": {
            box_names.get(field, field): why for field, why in refusal.errors.items()
        },
        "ways": [way._asdict() for way in refusal.ways],
    }
    if isinstance(refusal, NeedsInput):
        body["ask"] = True
    if isinstance(refusal, KeyReused):
        body["reused"] = True
    if isinstance(refusal, NeedsDie):
        body["fill"] = {
            box_names.get(field, field): faces for field, faces in refusal.fill.items()
        }
    return JsonResponse(body, status=STATUSES.get(type(refusal), 422))
