"""A refusal as JSON, for the API and for static/js/refusals.js."""

from collections.abc import Mapping
from typing import Any

from django.http import JsonResponse

from campaign.once import KeyReused
from campaign.people.invites import DeadLink
from rules.basics.refusals import Forbidden, NeedsDie, NeedsInput, Refusal, Stale

STATUSES = {Forbidden: 403, DeadLink: 404, Stale: 409}


def refused(refusal: Refusal, box_names: Mapping[str, str] = {}) -> JsonResponse:
    """Return a refusal's reply. `box_names` gives the form's own names for fields."""

    def by_box(by_field: Mapping[str, str]) -> dict[str, str]:
        return {box_names.get(name, name): text for name, text in by_field.items()}

    body: dict[str, Any] = {
        "detail": refusal.message,
        "errors": by_box(refusal.errors),
        "ways": [remedy._asdict() for remedy in refusal.remedies],
    }
    if isinstance(refusal, NeedsInput):
        body["ask"] = True
    if isinstance(refusal, KeyReused):
        body["reused"] = True
    if isinstance(refusal, NeedsDie):
        body["fill"] = by_box(refusal.fill)
    return JsonResponse(body, status=STATUSES.get(type(refusal), 422))
