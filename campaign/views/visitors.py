"""Who is asking, and sending them somewhere else."""

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django_htmx.http import HttpResponseClientRedirect

from campaign.models import User


def signed_in(request: HttpRequest) -> User:
    """For a view under `login_required`."""
    assert isinstance(request.user, User)
    return request.user


def go_to(request: HttpRequest, address: str) -> HttpResponse:
    return (
        HttpResponseClientRedirect
        if "HX-Request" in request.headers
        else HttpResponseRedirect
    )(address)
