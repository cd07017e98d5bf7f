"""Refusals as JSON. Any other error, such as an outage, goes to the site's handlers."""

from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError

from campaign.api.exchange import Problem, reply
from campaign.views.refusals import refused
from rules.basics.refusals import BadInput, Refusal


def bad_parameters(request: HttpRequest, error: ValidationError) -> HttpResponse:
    messages = {}
    for fault in error.errors:
        parameter = str(fault["loc"][-1])
        messages[parameter] = f"{fault['msg']}."
    return refused(BadInput(messages))


def not_found(request: HttpRequest, error: Http404) -> HttpResponse:
    detail = str(error) or "There is no such campaign, or you have no seat in it."
    return reply(Problem(detail=detail), 404)


def no_token(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    detail = (
        "Send a token that has not been revoked, as “Authorization: Bearer TOKEN”. "
        "The account page makes one."
    )
    response = reply(Problem(detail=detail), 401)
    response["WWW-Authenticate"] = "Bearer"
    return response


def handle(api: NinjaAPI) -> None:
    api.exception_handler(Refusal)(lambda request, refusal: refused(refusal))
    api.exception_handler(ValidationError)(bad_parameters)
    api.exception_handler(Http404)(not_found)
    api.exception_handler(AuthenticationError)(no_token)
