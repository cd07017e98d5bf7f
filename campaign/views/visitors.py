"""Who is asking, and sending them somewhere else."""

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django_htmx.http import HttpResponseClientRedirect

from campaign.models import User


def signed_in(request: HttpRequest) -> User:
    """Return the user of a view that is under `login_required`."""
    assert isinstance(request.user, User)
    return request.user


def go_to(request: HttpRequest, address: str) -> HttpResponse:
    """Send the whole window to an address, whether or not htmx is asking."""
    if "HX-Request" in request.headers:
        return HttpResponseClientRedirect(address)
    return HttpResponseRedirect(address)
