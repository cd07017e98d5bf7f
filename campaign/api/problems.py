"""Refusals as JSON. Anything else, such as a database that is away, goes on to the site's own handlers."""

from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError

from campaign.api.exchange import Problem, WayOut, reply
from campaign.seating import DeadLink
from campaign.views.table.page import status_of
from rules.refusals import BadInput, Refusal


def refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    ways = [WayOut(label=way.label, values=dict(way.values)) for way in refusal.ways]
    status = 404 if isinstance(refusal, DeadLink) else status_of(refusal)
    return reply(Problem(detail=refusal.message, errors=refusal.errors, ways=ways), status)


def bad_parameters(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return refused(request, BadInput({str(each["loc"][-1]): f"{each['msg']}." for each in error.errors}))


def not_found(request: HttpRequest, error: Http404) -> HttpResponse:
    return reply(Problem(detail=str(error) or "There is no such campaign, or you have no seat in it."), 404)


def no_token(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    detail = "Send a token that has not been revoked, as “Authorization: Bearer TOKEN”. The account page makes one."
    response = reply(Problem(detail=detail), 401)
    response["WWW-Authenticate"] = "Bearer"
    return response


def handle(api: NinjaAPI) -> None:
    api.exception_handler(Refusal)(refused)
    api.exception_handler(ValidationError)(bad_parameters)
    api.exception_handler(Http404)(not_found)
    api.exception_handler(AuthenticationError)(no_token)
