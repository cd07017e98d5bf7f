"""The API, and the routers that make it up."""

from functools import cache
from typing import Any

from django.views.decorators.http import require_safe
from ninja import NinjaAPI
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation

from campaign.api import actions, campaigns, files, odds, problems, proposals
from campaign.api.exchange import Token
from campaign.api.openapi import describe_rulesets
from campaign.api.reference import Docs

DESCRIPTION = (
    "Whatever the pages do in a campaign, a script or a chat bot can do here.\n\n"
    "Make a token on your account page, or with `sennight token USERNAME`. "
    "It acts as you, and sees what your pages show.\n"
    "Characters, skills and sources go by name. "
    "An error has a `detail` in plain words, and changes nothing."
)


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **where: Any) -> OpenAPISchema:
        return _document()


@cache
def _document() -> OpenAPISchema:
    """Return the OpenAPI document. It is made once, since anyone may ask for it."""
    document = NinjaAPI.get_openapi_schema(api)
    describe_rulesets(document["components"]["schemas"])
    return document


api = Api(
    title="Sennight",
    version="1",
    description=DESCRIPTION,
    auth=Token(),
    docs=Docs(),
    docs_decorator=require_safe,
    urls_namespace="api",
)
problems.handle(api)
# Addresses are tried in this order, so /campaigns/import goes above /campaigns/{id}.
api.add_router("", files.router)
api.add_router("", campaigns.router)
api.add_router("", actions.router)
api.add_router("", odds.router)
api.add_router("", proposals.router)
