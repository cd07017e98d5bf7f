"""Error pages. None touches the database, which may be the thing that failed."""

import sys

from django.core.exceptions import DisallowedHost, TooManyFieldsSent
from django.db import InterfaceError, InternalError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

# PostgreSQL reports a read-only database as an InternalError.
OUTAGES = (OperationalError, InterfaceError, InternalError)


def problem(
    request: HttpRequest, status: int, heading: str, detail: str
) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": f"{heading}. {detail}"}, status=status)
    context = {"status": status, "heading": heading, "detail": detail}
    page = render_to_string("errors/problem.html", context)
    return HttpResponse(page, status=status, headers={"Cache-Control": "no-store"})


def bad_request(
    request: HttpRequest, exception: Exception | None = None
) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        heading = "Sennight does not answer to this address"
        detail = (
            "Whoever runs this site can add the name to SENNIGHT_ALLOWED_HOSTS, "
            "or set SENNIGHT_URL."
        )
    elif isinstance(exception, TooManyFieldsSent):
        heading = "That form has too many fields"
        detail = "Nothing was saved. Send less at a time."
    else:
        heading = "That request could not be read"
        detail = "Nothing was saved. Go back and try again."
    return problem(request, 400, heading, detail)


def forbidden(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    detail = str(exception or "") or "Ask your GM."
    return problem(request, 403, "That is not yours to do", detail)


def out_of_date(request: HttpRequest) -> HttpResponse:
    detail = (
        "The form was out of date, or cookies are off. "
        "Go back, reload the page and try again."
    )
    return problem(request, 403, "Not saved", detail)


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    detail = "The address is wrong, or it leads to a table where you have no seat."
    return problem(request, 404, "Nothing here", detail)


def wrong_method(request: HttpRequest, allowed: str) -> HttpResponse:
    detail = f"This address answers only to {allowed}."
    response = problem(request, 405, "That cannot be done here", detail)
    response["Allow"] = allowed
    return response


def too_large(request: HttpRequest, limit: int) -> HttpResponse:
    detail = f"Nothing was saved. The limit is {limit // 2**20} MB."
    return problem(request, 413, "That is too much to send", detail)


def unavailable(request: HttpRequest) -> HttpResponse:
    heading = "Not saved"
    if request.method in ("GET", "HEAD"):
        heading = "The database is not answering"
    detail = "The database cannot be used just now. It is safe to try again shortly."
    response = problem(request, 503, heading, detail)
    response["Retry-After"] = "5"
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    # An outage that strikes in a middleware, as when a session is saved, arrives here.
    if isinstance(sys.exception(), OUTAGES):
        return unavailable(request)
    detail = "The fault is Sennight’s, and the server’s log has the details."
    return problem(request, 500, "Something went wrong", detail)
